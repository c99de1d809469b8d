//! Operator state: a line for each subtask.

use std::ops::Range;

use ferrow_codec::Schema;

use super::Share;
use super::lines::{Lines, MapForm};
use super::values::Values;
use crate::error::Result;
use crate::folder::OpenRegion;
use crate::operator::Offsets;
use crate::state::{MILLISECONDS, is_readable};

pub(super) fn write(share: Share, index: &[(String, Offsets)], lines: &mut Lines) -> Result<()> {
    let Share { folder, handle, state, .. } = share;
    let mut file = handle.region.open(folder)?;
    let offsets = index.iter().find(|(name, _)| *name == state.name).map(|(_, offsets)| offsets);
    let bytes = offsets.and_then(|offsets| offsets.first).map(|first| first..handle.end_of(first));
    lines.put(format!(r#"{{"key":null,"subtask":{},"value":"#, handle.subtask));
    let written = match (offsets, &state.map_key, bytes) {
        (Some(offsets), None, bytes) => {
            list(share, offsets, bytes.map_or(0, |bytes| bytes.end), &mut file, lines)
        }
        (_, Some(key), Some(bytes)) => broadcast(share, key, bytes, &mut file, lines),
        _ => Err(file.whole()?.expected("the metadata to have offsets for each state here")),
    };
    written.map_err(|error| error.within(format_args!("subtask {}", handle.subtask)))?;
    lines.end_line()
}

fn list(
    share: Share,
    offsets: &Offsets,
    end: u64,
    file: &mut OpenRegion,
    lines: &mut Lines,
) -> Result<()> {
    lines.put("[");
    let mut count = 0;
    offsets.for_each(share.folder, end, |index, bytes| {
        let mut section = file.section(bytes, share.is_compressed)?;
        let values = &mut Values::new(&mut section, None, share.max_record_bytes);
        lines.separate(count)?;
        count += 1;
        let written = lines.item(share.state, values).and_then(|()| values.finish());
        written.map_err(|error| error.within(format_args!("element [{index}]")))
    })?;
    if count != u64::from(offsets.count) {
        return Err(file.whole()?.expected("the metadata to have an offset for each element here"));
    }
    lines.put("]");
    Ok(())
}

fn broadcast(
    share: Share,
    key: &Schema,
    bytes: Range<u64>,
    file: &mut OpenRegion,
    lines: &mut Lines,
) -> Result<()> {
    let Share { state, is_compressed, max_record_bytes, .. } = share;
    if !is_readable(key) || !is_readable(&state.item) {
        let mut section = file.section(bytes, is_compressed)?;
        return lines.bytes(&mut Values::new(&mut section, None, max_record_bytes));
    }
    let mut form = if MapForm::depends_on_keys(key) { MapForm::Object } else { MapForm::Pairs };
    if form == MapForm::Object {
        for_each_entry(share, bytes.clone(), file, |_, values| {
            form = form.with(&values.next(key)?);
            state.has_ttl.then(|| values.next(&MILLISECONDS)).transpose()?;
            values.next(&state.item).map(drop)
        })?;
    }
    lines.put(form.pick("{", "["));
    for_each_entry(share, bytes, file, |index, values| {
        lines.separate(index.into())?;
        lines.entry(
            form,
            values,
            |lines, values| lines.next_value(key, values),
            |lines, values| lines.item(state, values),
        )
    })?;
    lines.put(form.pick("}", "]"));
    Ok(())
}

/// Broadcast state is a count, then keys and values with no flags or lengths.
fn for_each_entry(
    share: Share,
    bytes: Range<u64>,
    file: &mut OpenRegion,
    mut read: impl FnMut(u32, &mut Values) -> Result<()>,
) -> Result<()> {
    let mut section = file.section(bytes, share.is_compressed)?;
    let count = section.count()?;
    let values = &mut Values::new(&mut section, None, share.max_record_bytes);
    for index in 0..count {
        read(index, values).map_err(|error| error.within(format_args!("entry [{index}]")))?;
    }
    values.finish()
}
