//! How the host is told to turn a saved state into one of today's type.

use bytes::{Buf, BufMut};
use ferrow_codec::internal::{MAX_DEPTH, Migration, Source};

use crate::frame::{ProtocolError, Result, get_bytes, get_list, get_str, put_bytes, put_list};

const KEEP: u8 = 0;
const WIDEN: u8 = 1;
const PARTS: u8 = 2;
const ROW: u8 = 3;
/// These stand for a field's saved position.
const NULL: i32 = -1;
const DEFAULT: i32 = -2;

/// A state's name, and its migration.
pub(crate) fn put_named((name, migration): &(String, Migration), out: &mut Vec<u8>) {
    put_bytes(name, out);
    put(migration, out);
}

pub(crate) fn get_named(input: &mut &[u8]) -> Result<(String, Migration)> {
    Ok((get_str(input)?.to_owned(), get(input, 0)?))
}

fn put(migration: &Migration, out: &mut Vec<u8>) {
    match migration {
        Migration::Keep => out.put_u8(KEEP),
        Migration::Widen => out.put_u8(WIDEN),
        Migration::Parts(parts) => {
            out.put_u8(PARTS);
            put_list(parts, out, put);
        }
        Migration::Row(sources) => {
            out.put_u8(ROW);
            put_list(sources, out, put_source);
        }
    }
}

fn put_source(source: &Source, out: &mut Vec<u8>) {
    match source {
        Source::Saved(position, migration) => {
            out.put_i32(*position as i32);
            put(migration, out);
        }
        Source::Added(None) => out.put_i32(NULL),
        Source::Added(Some(bytes)) => {
            out.put_i32(DEFAULT);
            put_bytes(bytes, out);
        }
    }
}

fn get(input: &mut &[u8], depth: usize) -> Result<Migration> {
    let source = |input: &mut &[u8]| {
        Ok(match input.try_get_i32()? {
            NULL => Source::Added(None),
            DEFAULT => Source::Added(Some(get_bytes(input)?.to_vec())),
            position => Source::Saved(position as usize, get(input, depth + 1)?),
        })
    };
    Ok(match input.try_get_u8()? {
        KEEP => Migration::Keep,
        WIDEN => Migration::Widen,
        PARTS if depth <= MAX_DEPTH => Migration::Parts(get_list(input, |it| get(it, depth + 1))?),
        ROW if depth <= MAX_DEPTH => Migration::Row(get_list(input, source)?),
        _ => return Err(ProtocolError::Malformed("a migration is unknown, or nests too deep")),
    })
}
