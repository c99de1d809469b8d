//! The `_metadata` file: the operators, and where each subtask's state is.

use crate::error::{Error, Result};
use crate::folder::{Folder, Region, Section};
use crate::names::stored_types;
use crate::operator::{Handle, Index, Offsets, Operator};
use crate::snapshot::java;

const MAGIC: [u8; 4] = [0x49, 0x60, 0x67, 0x2d];
const MASTER_STATE_MAGIC: [u8; 4] = [0xc9, 0x6b, 0x16, 0x96];
const OLDEST_VERSION: i32 = 3;
const FIRST_VERSION_WITH_PROPERTIES: i32 = 4;
const FIRST_VERSION_WITH_NAMES: i32 = 5;
const NEWEST_VERSION: i32 = 6;
const MAX_KEY_GROUPS: u32 = 1 << 15;

/// The byte that leads a state handle.
mod tag {
    pub const NONE: u8 = 0;
    pub const INLINE: u8 = 1;
    pub const FILE: u8 = 2;
    pub const OLD_KEY_GROUPS: u8 = 3;
    pub const OPERATOR_STATE: u8 = 4;
    pub const RELATIVE_FILE: u8 = 6;
    pub const CANONICAL_KEY_GROUPS: u8 = 7;
    pub const KEY_GROUPS: u8 = 12;
}

/// Reads the operators of the savepoint in `folder`.
pub fn read(folder: &dyn Folder) -> Result<Vec<Operator<'_>>> {
    let region = Region::metadata(folder)?;
    let mut file = region.open(folder)?;
    let input = &mut file.whole()?;
    if input.array().ok() != Some(MAGIC) {
        return Err(input.refuse("this does not start as the metadata of a Flink savepoint does"));
    }
    let version = input.int()?;
    if !(OLDEST_VERSION..=NEWEST_VERSION).contains(&version) {
        return Err(input.refuse(format_args!(
            "the metadata has version {version}, and Ferrow reads {OLDEST_VERSION} to {NEWEST_VERSION}"
        )));
    }
    let _checkpoint_id = input.offset()?;
    for _ in 0..input.count()? {
        input.constant(MASTER_STATE_MAGIC, "the state of a checkpoint hook")?;
        input.count().and_then(|size| input.skip(size.into()))?;
    }
    let operators = (0..input.count()?).map(|_| operator(folder, version, input));
    let operators = operators.collect::<Result<_>>()?;
    if version >= FIRST_VERSION_WITH_PROPERTIES {
        java::read(input)?;
    }
    input.finish("the metadata")?;
    Ok(operators)
}

fn operator<'a>(folder: &'a dyn Folder, version: i32, input: &mut Section) -> Result<Operator<'a>> {
    let mut label = || match version >= FIRST_VERSION_WITH_NAMES {
        true => input.text().map(|text| Some(text).filter(|text| !text.is_empty())),
        false => Ok(None),
    };
    let mut operator = Operator {
        name: label()?,
        uid: label()?,
        id: hex::encode(input.array::<16>()?),
        parallelism: input.count()?,
        max_parallelism: input.count()?,
        coordinator_bytes: region(input)?.map_or(0, |region| region.size),
        raw_bytes: 0,
        stored_types: Vec::new(),
        handles: Vec::new(),
        folder,
    };
    // An operator that has finished has a negative count, and such a subtask a negative index.
    for _ in 0..input.int()? {
        if let Ok(index) = input.int()?.try_into() {
            subtask(index, &mut operator, input)?;
        }
    }
    // A stable order, where Flink's is that of a hash map.
    operator.handles.sort_by_key(|handle| handle.subtask);
    Ok(operator)
}

fn subtask(subtask: u32, operator: &mut Operator, input: &mut Section) -> Result<()> {
    let (managed, mut raw) = (operator_state(input)?, operator_state(input)?);
    let keyed = keyed_state(&[tag::CANONICAL_KEY_GROUPS], operator.max_parallelism, input)?;
    let raw_tags = [tag::KEY_GROUPS, tag::OLD_KEY_GROUPS];
    let raw_keyed = keyed_state(&raw_tags, operator.max_parallelism, input)?;
    for _direction in ["input", "output"] {
        if input.count()? > 0 {
            return Err(Error::NotCanonical("an unaligned checkpoint"));
        }
    }
    let handles = [managed, keyed].into_iter().flatten();
    operator.handles.extend(handles.map(|(index, region)| Handle { subtask, index, region }));
    if let Some(types) = raw.as_ref().and_then(|(_, region)| stored_types(region, operator.folder))
    {
        (operator.stored_types, raw) = (types, None);
    }
    for (_, region) in [raw, raw_keyed].into_iter().flatten() {
        operator.raw_bytes = operator.raw_bytes.saturating_add(region.size);
    }
    Ok(())
}

fn operator_state(input: &mut Section) -> Result<Option<(Index, Region)>> {
    match if input.int()? == 0 { tag::NONE } else { input.byte()? } {
        tag::NONE => return Ok(None),
        tag::OPERATOR_STATE => {}
        other => return Err(unexpected(other, input)),
    }
    let states = (0..input.count()?).map(|_| {
        let (name, _distribution) = (input.text()?, input.byte()?);
        Ok((name, offsets(input.count()?, input)?))
    });
    let index = Index::States(states.collect::<Result<_>>()?);
    Ok(region(input)?.map(|region| (index, region)))
}

fn keyed_state(tags: &[u8], groups: u32, input: &mut Section) -> Result<Option<(Index, Region)>> {
    let tag = match input.byte()? {
        tag::NONE => return Ok(None),
        tag if tags.contains(&tag) => tag,
        other => return Err(unexpected(other, input)),
    };
    let (first, count) = (input.count()?, input.count()?);
    if groups > MAX_KEY_GROUPS || first + count > groups {
        return Err(input.expected("key groups within the operator's maximum parallelism"));
    }
    let index = Index::KeyGroups { first, offsets: offsets(count, input)? };
    let region = region(input)?;
    if tag == tag::KEY_GROUPS {
        let _handle_id = input.text()?;
    }
    Ok(region.map(|region| (index, region)))
}

fn offsets(count: u32, input: &mut Section) -> Result<Offsets> {
    let (start, mut first) = (input.position(), None);
    for _ in 0..count {
        let offset = input.offset()?;
        first = first.or(Some(offset).filter(|offset| *offset != Offsets::EMPTY));
    }
    Ok(Offsets { table: Region::inline(start..input.position()), count, first })
}

fn region(input: &mut Section) -> Result<Option<Region>> {
    Ok(Some(match input.byte()? {
        tag::NONE => return Ok(None),
        tag::INLINE => {
            let (_name, size, start) = (input.text()?, input.count()?, input.position());
            input.skip(size.into())?;
            Region::inline(start..input.position())
        }
        tag::FILE => {
            let size = input.offset()?;
            Region::file(&input.text()?, size)
        }
        tag::RELATIVE_FILE => Region::file(&input.text()?, input.offset()?),
        other => return Err(unexpected(other, input)),
    }))
}

/// The error for a handle that no canonical savepoint has here.
fn unexpected(tag: u8, input: &Section) -> Error {
    Error::NotCanonical(match tag {
        tag::KEY_GROUPS | tag::OLD_KEY_GROUPS => "a native-format savepoint or a checkpoint",
        5 | 11 => "an incremental checkpoint or a native-format savepoint, of RocksDB's own files",
        8..=10 | 13 | 14 => "a checkpoint of the changelog state backend",
        15..=17 => "a checkpoint with merged files",
        _ => return input.expected("a state handle"),
    })
}
