//! Keyed state: a line for each key and namespace, or for each timer.

use std::ops::Range;

use ferrow_codec::internal::abridged;
use ferrow_codec::{Schema, Value};

use super::Share;
use super::entries::{Entries, Group};
use super::keys::{Key, Owner};
use super::lines::{Lines, MapForm};
use super::values::Values;
use crate::error::Result;
use crate::folder::OpenRegion;
use crate::operator::Offsets;
use crate::state::{Kind, MILLISECONDS, State, is_readable};

const LIST_SEPARATOR: u8 = b',';

pub(super) fn write(share: Share, first: Group, groups: &Offsets, lines: &mut Lines) -> Result<()> {
    let Share { folder, handle, state, .. } = share;
    let mut file = handle.region.open(folder)?;
    // A map's form depends on all of its keys, so a second reader runs one map ahead.
    let needs_scout = state.map_key.as_ref().is_some_and(MapForm::depends_on_keys);
    let mut scout_file = needs_scout.then(|| handle.region.open(folder)).transpose()?;
    groups.for_each(folder, handle.region.size, |index, bytes| {
        let group = first.plus(index);
        let mut entries = open(share, group, &mut file, bytes.clone())?;
        let scout = scout_file.as_mut().map(|file| open(share, group, file, bytes));
        let mut scout = scout.transpose()?;
        while entries.key().is_some() {
            line(state, &mut entries, scout.as_mut(), lines)?;
        }
        Ok(())
    })
}

fn open<'a>(
    share: Share,
    group: Group,
    file: &'a mut OpenRegion,
    bytes: Range<u64>,
) -> Result<Entries<'a>> {
    Entries::new(file.section(bytes, share.is_compressed)?, group, share.max_record_bytes)
}

/// Writes one line, and moves past the entries that make it.
fn line(
    state: &State,
    entries: &mut Entries,
    scout: Option<&mut Entries>,
    lines: &mut Lines,
) -> Result<()> {
    let (stored, start) = (entries.key().unwrap_or_default(), entries.place());
    let mut key = Key { rest: stored, place: start.clone() };
    let in_key = |error: crate::Error| error.within("a key");
    let time = (state.kind == Kind::Timers).then(|| key.next(&MILLISECONDS));
    let time = time.transpose().map_err(in_key)?;
    let owner = key.owner(state).map_err(in_key)?;
    let map_key = state.map_key.as_ref().filter(|_| !owner.is_opaque);
    begin(&owner, lines);
    let written = if let Some(map_key) = map_key {
        let prefix = stored[..stored.len() - key.rest.len()].to_vec();
        let form = scout.map_or(Ok(MapForm::Pairs), |scout| form(&prefix, map_key, scout));
        form.and_then(|form| map(state, map_key, &prefix, form, entries, lines))
    } else {
        key.finish().map_err(in_key)?;
        let values = &mut entries.value();
        match (time, state.kind) {
            // The sign is flipped, so that the bytes sort by time.
            (Some(Value::Long(time)), _) => {
                lines.value(&MILLISECONDS, &Value::Long(time ^ i64::MIN), start)
            }
            (_, Kind::List) => list(state, values, lines),
            (_, Kind::Map) => map_value(state, values, lines),
            _ => lines.item(state, values).and_then(|()| values.finish()),
        }
    };
    written.map_err(|error| {
        error.within(format_args!("key {}", abridged(&String::from_utf8_lossy(&owner.key), 100)))
    })?;
    lines.end_line()?;
    if map_key.is_some() { Ok(()) } else { entries.advance() }
}

fn begin(owner: &Owner, lines: &mut Lines) {
    lines.put(r#"{"key":"#);
    lines.put(&owner.key);
    if !owner.namespace.is_empty() {
        lines.put(r#","namespace":"#);
        lines.put(&owner.namespace);
    }
    lines.put(r#","value":"#);
}

fn list(state: &State, values: &mut Values, lines: &mut Lines) -> Result<()> {
    // An element may hold commas too, so only its serializer can tell where it ends.
    if !is_readable(&state.item) {
        return lines.bytes(values);
    }
    lines.put("[");
    let mut index = 0;
    while !values.is_empty()? {
        lines.separate(index)?;
        let separated = if index == 0 { Ok(()) } else { values.expect(LIST_SEPARATOR) };
        separated
            .and_then(|()| lines.item(state, values))
            .map_err(|error| error.within(format_args!("element [{index}]")))?;
        index += 1;
    }
    lines.put("]");
    Ok(())
}

/// What follows `prefix` in the next stored key, if that belongs to the same map.
fn next_in_map<'a>(prefix: &[u8], entries: &'a Entries) -> Option<Key<'a>> {
    let rest = entries.key().filter(|key| key.starts_with(prefix))?;
    let mut key = Key { rest, place: entries.place() };
    key.skip(prefix.len());
    Some(key)
}

fn form(prefix: &[u8], map_key: &Schema, scout: &mut Entries) -> Result<MapForm> {
    let mut form = MapForm::Object;
    while let Some(key) = next_in_map(prefix, scout) {
        // The reader that follows will say what is wrong with a key.
        form = key.map_key(map_key).map_or(form, |(_, key)| form.with(&key));
        scout.advance()?;
    }
    Ok(form)
}

fn map(
    state: &State,
    map_key: &Schema,
    prefix: &[u8],
    form: MapForm,
    entries: &mut Entries,
    lines: &mut Lines,
) -> Result<()> {
    lines.put(form.pick("{", "["));
    let mut index = 0;
    while let Some(key) = next_in_map(prefix, entries) {
        let (start, key) = (key.place.clone(), key.map_key(map_key));
        lines.separate(index)?;
        let written = lines.entry(
            form,
            entries,
            |lines, _| key.and_then(|(schema, key)| lines.value(schema, &key, start)),
            |lines, entries| map_value(state, &mut entries.value(), lines),
        );
        written.map_err(|error| error.within(format_args!("entry [{index}]")))?;
        entries.advance()?;
        index += 1;
    }
    lines.put(form.pick("}", "]"));
    Ok(())
}

fn map_value(state: &State, values: &mut Values, lines: &mut Lines) -> Result<()> {
    // After the flag of a null comes whatever the serializer made of it, which Flink ignores too.
    if values.flag()? {
        lines.put("null");
        return Ok(());
    }
    lines.item(state, values).and_then(|()| values.finish())
}
