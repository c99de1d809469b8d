//! The start of a subtask's state, which declares each state with its serializers.
//!
//! A serializer's snapshot has no length, so after one that Ferrow does not know, the next
//! declaration is found by the constant words in it.

use std::collections::HashMap;

use ferrow_codec::Schema;

use crate::error::Result;
use crate::folder::{Folder, SNAPPY_HEADER};
use crate::input::Input;
use crate::operator::{Handle, Index};
use crate::snapshot::{Parser, Snapshot};
use crate::state::{Kind, State};

pub(crate) const MAX_HEADER_BYTES: u64 = 16 << 20;

const VERSION: i32 = 6;
const OPERATOR_VERSION_WITHOUT_COMPRESSION: i32 = 5;
const SNAPSHOT_FORMAT: [u8; 4] = [0, 0, 0, 2];

/// What follows a state's name: its sort, a count of options, and the first constant word.
const AFTER_NAME: [&[u8]; 4] = [
    b"\0\0\0\0\0\0\0\x01\0\x10KEYED_STATE_TYPE",
    b"\0\0\0\x01\0\0\0\x01\0\x20OPERATOR_STATE_DISTRIBUTION_MODE",
    b"\0\0\0\x02\0\0\0\x01\0\x20OPERATOR_STATE_DISTRIBUTION_MODE",
    b"\0\0\0\x03\0\0\0\0\0\0\0\x01\0\x10VALUE_SERIALIZER",
];
/// What leads each of a state's serializers: its role, and the format of snapshots.
const ROLES: [&[u8]; 3] = [
    b"\0\x0eKEY_SERIALIZER\0\0\0\x02",
    b"\0\x14NAMESPACE_SERIALIZER\0\0\0\x02",
    b"\0\x10VALUE_SERIALIZER\0\0\0\x02",
];

pub(crate) struct Header {
    pub is_compressed: bool,
    /// Keyed data names a state by its index here.
    pub states: Vec<State>,
}

impl Header {
    pub fn read(handle: &Handle, folder: &dyn Folder) -> Result<Self> {
        let size = handle.end_of(0);
        let mut file = handle.region.open(folder)?;
        let mut section = file.section(0..size, false)?;
        if size > MAX_HEADER_BYTES {
            return Err(section.refuse(format_args!(
                "the declarations of a subtask's states take more than the limit of {} MiB",
                MAX_HEADER_BYTES >> 20
            )));
        }
        let (start, mut bytes) = (section.place().clone(), Vec::new());
        section.append(size, &mut bytes)?;
        let parser = &mut Parser::new(Input::new(&bytes, start));
        let header = match handle.index {
            Index::KeyGroups { .. } => Self::of_keyed_state(parser)?,
            Index::States(_) => Self::of_operator_state(parser)?,
        };
        let rest = parser.input.rest();
        let is_whole = match parser.is_lost {
            true => find(&AFTER_NAME, rest).is_none(),
            false => rest.is_empty() || rest == SNAPPY_HEADER,
        };
        if is_whole { Ok(header) } else { Err(parser.input.expected("the last declaration here")) }
    }

    fn of_keyed_state(parser: &mut Parser) -> Result<Self> {
        parser.input.constant(VERSION.to_be_bytes(), "version 6 of keyed state")?;
        let is_compressed = parser.input.flag()?;
        let key = serializer(parser)?.into_schema();
        Ok(Self { is_compressed, states: states(Some(&key), parser)? })
    }

    fn of_operator_state(parser: &mut Parser) -> Result<Self> {
        let is_compressed = match parser.input.int()? {
            VERSION => parser.input.flag()?,
            OPERATOR_VERSION_WITHOUT_COMPRESSION => false,
            _ => return Err(parser.input.expected("version 5 or 6 of operator state")),
        };
        let (lists, broadcasts) = (states(None, parser)?, states(None, parser)?);
        Ok(Self { is_compressed, states: [lists, broadcasts].concat() })
    }
}

/// Reads a count and that many states.
fn states(key: Option<&Schema>, parser: &mut Parser) -> Result<Vec<State>> {
    if parser.is_lost {
        let Some(first) = next_state(parser.input.rest()) else { return Ok(Vec::new()) };
        parser.resume(first.checked_sub(size_of::<u16>()))?;
    }
    let key_size = key.map_or(0, |key| key.to_string().len());
    let states = (0..parser.input.short()?).map(|_| {
        if parser.is_lost {
            parser.resume(next_state(parser.input.rest()))?;
        }
        // Each state gets a copy of the key's type.
        parser.spend(key_size)?;
        state(key, parser)
    });
    states.collect()
}

fn state(key: Option<&Schema>, parser: &mut Parser) -> Result<State> {
    let name = parser.input.text()?;
    let kind = kind(&mut parser.input)?;
    let mut serializers = HashMap::new();
    for _ in 0..parser.input.count()? {
        if parser.is_lost {
            parser.resume(find(&ROLES, parser.input.rest()))?;
        }
        serializers.insert(parser.input.text()?, serializer(parser)?);
    }
    let state = State::new(name, kind, key.cloned(), |role| serializers.remove(role));
    state.ok_or_else(|| parser.input.expected(format_args!("the serializers of {kind} state")))
}

fn kind(input: &mut Input<&[u8]>) -> Result<Kind> {
    let sort = input.int()?;
    let option = match input.count()? {
        0 => String::new(),
        1 => input.text().and_then(|_name| input.text())?,
        _ => return Err(input.expected("at most one option")),
    };
    Ok(match (sort, option.as_str()) {
        (0, "VALUE") => Kind::Value,
        (0, "REDUCING") => Kind::Reducing,
        (0, "AGGREGATING" | "FOLDING") => Kind::Aggregating,
        (0, "LIST") => Kind::List,
        (0, "MAP") => Kind::Map,
        (1, "SPLIT_DISTRIBUTE") => Kind::OperatorList,
        (1, "UNION") => Kind::UnionList,
        (2, "BROADCAST") => Kind::Broadcast,
        (3, "") => Kind::Timers,
        _ => return Err(input.expected("a kind of state")),
    })
}

fn serializer(parser: &mut Parser) -> Result<Snapshot> {
    parser.input.constant(SNAPSHOT_FORMAT, "a serializer's snapshot")?;
    parser.snapshot()
}

fn find(landmarks: &[&[u8]], bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|at| landmarks.iter().any(|mark| bytes[*at..].starts_with(mark)))
}

/// Where the length of the next state's name is. A name has no zero byte to be mistaken for it.
fn next_state(bytes: &[u8]) -> Option<usize> {
    let before = &bytes[..find(&AFTER_NAME, bytes)?];
    let mut pairs = before.windows(size_of::<u16>()).enumerate().rev().zip(0..=u16::MAX);
    pairs.find(|((_, pair), length)| *pair == length.to_be_bytes()).map(|((at, _), _)| at)
}
