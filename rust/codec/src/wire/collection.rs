//! `ListSerializer`, `MapSerializer` and the array serializers: a count, then the items.
//!
//! The callbacks that read an item are told whether a flag has already marked it as null.

use super::Reader;
use super::primitive::Fixed;
use crate::error::{Error, ErrorKind, Result};
use crate::path::Step;

/// A count may be wrong and an item far larger in memory than on the wire, so a vector starts no
/// larger than this and grows only as items really arrive.
const MAX_PREALLOCATION: usize = 16 * 1024;

/// The layout of a list or array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sequence {
    List,
    BareArray,
    /// Each element follows a flag that is true if it is present.
    FlaggedArray,
}

impl Sequence {
    #[inline]
    pub(crate) fn read<'a, T>(
        self,
        reader: &mut Reader<'a>,
        mut element: impl FnMut(&mut Reader<'a>, bool) -> Result<T>,
    ) -> Result<Vec<T>> {
        // Flink's list reader takes -1 for an empty list.
        if self == Self::List && reader.rest().starts_with(&[0xff; 4]) {
            return reader.take(4).map(|_| Vec::new());
        }
        read_items(reader, |reader| {
            let is_null = self == Self::FlaggedArray && !bool::read(reader)?;
            element(reader, is_null)
        })
    }

    #[inline]
    pub(crate) fn write<T>(
        self,
        elements: &[T],
        out: &mut Vec<u8>,
        is_null: impl Fn(&T) -> bool,
        write: impl Fn(&T, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        write_items(elements.iter(), out, |element, out| {
            if self == Self::FlaggedArray {
                let is_present = !is_null(element);
                is_present.write(out);
                if !is_present {
                    return Ok(());
                }
            }
            write(element, out)
        })
    }
}

/// Reads a map's entries. Each value follows a flag that is true if it is null.
pub(crate) fn read_map<'a, K, V>(
    reader: &mut Reader<'a>,
    mut key: impl FnMut(&mut Reader<'a>) -> Result<K>,
    mut value: impl FnMut(&mut Reader<'a>, bool) -> Result<V>,
) -> Result<Vec<(K, V)>> {
    read_items(reader, |reader| {
        let key = key(reader).map_err(|error| error.within(Step::Key))?;
        let value = bool::read(reader).and_then(|is_null| value(reader, is_null));
        Ok((key, value.map_err(|error| error.within(Step::Value))?))
    })
}

/// Writes a map's entries, of which a null value is `None`.
pub(crate) fn write_map<K, V>(
    entries: impl ExactSizeIterator<Item = (K, Option<V>)>,
    out: &mut Vec<u8>,
    write_key: impl Fn(K, &mut Vec<u8>) -> Result<()>,
    write_value: impl Fn(V, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    write_items(entries, out, |(key, value), out| {
        write_key(key, out).map_err(|error| error.within(Step::Key))?;
        value.is_none().write(out);
        value.map_or(Ok(()), |value| {
            write_value(value, out).map_err(|error| error.within(Step::Value))
        })
    })
}

/// Reads a primitive array whose elements are `width` bytes each, without decoding them.
#[inline]
pub(crate) fn read_packed<'a>(reader: &mut Reader<'a>, width: usize) -> Result<&'a [u8]> {
    let count = read_count(reader, width)?;
    reader.take(count * width)
}

#[inline]
pub(crate) fn write_bytes(bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
    java_length(bytes.len(), out)?.write(out);
    out.extend_from_slice(bytes);
    Ok(())
}

#[inline]
fn read_items<'a, T>(
    reader: &mut Reader<'a>,
    mut item: impl FnMut(&mut Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    // No Flink value takes less than a byte.
    let count = read_count(reader, 1)?;
    let mut items = Vec::with_capacity(count.min(MAX_PREALLOCATION / size_of::<T>().max(1)));
    for index in 0..count {
        items.push(item(reader).map_err(|error| error.within(Step::Index(index)))?);
    }
    Ok(items)
}

#[inline]
fn write_items<T>(
    items: impl ExactSizeIterator<Item = T>,
    out: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    java_length(items.len(), out)?.write(out);
    for (index, item) in items.enumerate() {
        write(item, out).map_err(|error| error.within(Step::Index(index)))?;
    }
    Ok(())
}

#[inline]
fn read_count(reader: &mut Reader<'_>, width: usize) -> Result<usize> {
    let start = reader.offset();
    checked_length(i32::read(reader)?, width, reader, start)
}

/// Refuses a `length`, read at `start`, unless the input still holds `width` bytes for each item.
#[inline]
pub(super) fn checked_length(
    length: i32,
    width: usize,
    reader: &Reader<'_>,
    start: usize,
) -> Result<usize> {
    usize::try_from(length)
        .ok()
        .filter(|&length| length <= reader.rest().len() / width)
        .ok_or_else(|| Error::new(ErrorKind::InvalidLength(length), start))
}

#[inline]
pub(super) fn java_length(length: usize, out: &[u8]) -> Result<i32> {
    i32::try_from(length).map_err(|_| Error::new(ErrorKind::TooLong, out.len()))
}

impl crate::Schema {
    pub(crate) fn as_sequence(&self) -> Option<(Sequence, &Self)> {
        Some(match self {
            Self::List(element) => (Sequence::List, element),
            Self::PrimitiveArray(element) => (Sequence::BareArray, element.schema()),
            // String[] has a serializer of its own, which writes no flags.
            Self::BasicArray(element) if **element == Self::String => {
                (Sequence::BareArray, element)
            }
            Self::BasicArray(element) | Self::ObjectArray(element) => {
                (Sequence::FlaggedArray, element)
            }
            _ => return None,
        })
    }
}
