//! The serializers of lists, sets, maps and arrays: a count, then the items.
//!
//! The callbacks that read an item are told whether a flag has already marked it as null.

use std::ops::Deref;

use super::Reader;
use super::primitive::Fixed;
use crate::error::{Error, ErrorKind, Result};
use crate::report::path::Step;
use crate::schema::Schema;

/// A count may be wrong and an item far larger in memory than in the bytes, so a vector starts no
/// larger than this and grows only as items really arrive.
const MAX_PREALLOCATION: usize = 16 * 1024;

/// The byte before an item that says whether it is null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flag {
    None,
    TrueIfPresent,
    TrueIfNull,
}

impl Flag {
    /// The flag before each value of every sort of map.
    pub(crate) const MAP_VALUE: Self = Self::TrueIfNull;

    /// The flag that starts a Scala `Option`, where `None` stands for null.
    pub(crate) const OPTION: Self = Self::TrueIfPresent;

    /// Whether the item is marked as null.
    #[inline]
    pub(crate) fn read(self, reader: &mut Reader<'_>) -> Result<bool> {
        Ok(self != Self::None && bool::read(reader)? == (self == Self::TrueIfNull))
    }

    /// Marks the item as null or not, and says whether its value must follow.
    #[inline]
    pub(crate) fn announce(self, is_null: bool, out: &mut Vec<u8>) -> bool {
        if self == Self::None {
            return true;
        }
        (is_null == (self == Self::TrueIfNull)).write(out);
        !is_null
    }
}

/// The layout of a list, set, map or array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Collection {
    /// Whether a flag comes first, which is true if the whole is null.
    pub has_own_flag: bool,
    /// The flag before each element or key.
    pub item_flag: Flag,
    /// Flink's list reader takes a count of -1 for an empty list.
    is_list: bool,
    /// Whether Java has told its elements apart.
    pub is_set: bool,
}

/// A value that a collection can hold.
pub(crate) trait Item {
    fn is_null(&self) -> bool;
}

impl Collection {
    pub(crate) const PLAIN: Self =
        Self { has_own_flag: false, item_flag: Flag::None, is_list: false, is_set: false };

    pub(crate) fn of(schema: &Schema) -> Self {
        let has_own_flag = is_nullable(schema);
        let item_flag = match schema {
            // String[] has a serializer of its own, which writes no flags.
            Schema::BasicArray(element) if **element == Schema::String => Flag::None,
            Schema::BasicArray(_) | Schema::ObjectArray(_) | Schema::Traversable { .. } => {
                Flag::TrueIfPresent
            }
            Schema::Set(_) | Schema::NullableSet(_) => Flag::TrueIfNull,
            // NullableSerializer does not wrap one of its own kind again.
            Schema::NullableList(item) | Schema::NullableMap(item, _) if !is_nullable(item) => {
                Flag::TrueIfNull
            }
            _ => Flag::None,
        };
        let is_list = matches!(schema, Schema::List(_) | Schema::NullableList(_));
        let is_set = matches!(schema, Schema::Set(_) | Schema::NullableSet(_));
        Self { has_own_flag, item_flag, is_list, is_set }
    }

    /// Whether both put the same bytes round their items.
    pub(crate) fn has_flags_like(self, other: Self) -> bool {
        (self.has_own_flag, self.item_flag) == (other.has_own_flag, other.item_flag)
    }

    /// Reads up to the first item, and gives the count.
    #[inline]
    pub(crate) fn begin(self, reader: &mut Reader<'_>) -> Result<usize> {
        let start = reader.offset();
        if self.has_own_flag && bool::read(reader)? {
            return Err(Error::new(ErrorKind::UnexpectedNull, start));
        }
        if self.is_list && reader.rest().starts_with(&[0xff; 4]) {
            return reader.take(4).map(|_| 0);
        }
        // No Flink value takes less than a byte.
        read_count(reader, 1)
    }

    #[inline]
    pub(crate) fn read<'a, T>(
        self,
        reader: &mut Reader<'a>,
        mut element: impl FnMut(&mut Reader<'a>, bool) -> Result<T>,
    ) -> Result<Vec<T>> {
        collect(self.begin(reader)?, |_| {
            let is_null = self.item_flag.read(reader)?;
            element(reader, is_null)
        })
    }

    pub(crate) fn read_map<'a, K, V>(
        self,
        reader: &mut Reader<'a>,
        mut key: impl FnMut(&mut Reader<'a>, bool) -> Result<K>,
        mut value: impl FnMut(&mut Reader<'a>, bool) -> Result<V>,
    ) -> Result<Vec<(K, V)>> {
        collect(self.begin(reader)?, |_| {
            let key = self.item_flag.read(reader).and_then(|is_null| key(reader, is_null));
            let key = key.map_err(|error| error.within(Step::Key))?;
            let value = Flag::MAP_VALUE.read(reader).and_then(|is_null| value(reader, is_null));
            Ok((key, value.map_err(|error| error.within(Step::Value))?))
        })
    }

    #[inline]
    pub(crate) fn write<T: Item>(
        self,
        elements: impl ExactSizeIterator<Item = impl Deref<Target = T>>,
        out: &mut Vec<u8>,
        write: impl Fn(&T, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        self.write_items(elements, out, |element, out| {
            write_flagged(self.item_flag, &*element, out, &write)
        })
    }

    pub(crate) fn write_map<K: Item, V: Item>(
        self,
        entries: impl ExactSizeIterator<Item = (impl Deref<Target = K>, impl Deref<Target = V>)>,
        out: &mut Vec<u8>,
        write_key: impl Fn(&K, &mut Vec<u8>) -> Result<()>,
        write_value: impl Fn(&V, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        self.write_items(entries, out, |(key, value), out| {
            write_flagged(self.item_flag, &*key, out, &write_key)
                .map_err(|error| error.within(Step::Key))?;
            write_flagged(Flag::MAP_VALUE, &*value, out, &write_value)
                .map_err(|error| error.within(Step::Value))
        })
    }

    #[inline]
    fn write_items<T>(
        self,
        items: impl ExactSizeIterator<Item = T>,
        out: &mut Vec<u8>,
        write: impl Fn(T, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        if self.has_own_flag {
            false.write(out);
        }
        java_length(items.len(), out)?.write(out);
        for (index, item) in items.enumerate() {
            write(item, out).map_err(|error| error.within(Step::Index(index)))?;
        }
        Ok(())
    }
}

fn is_nullable(schema: &Schema) -> bool {
    matches!(schema, Schema::NullableList(_) | Schema::NullableSet(_) | Schema::NullableMap(..))
}

#[inline]
fn write_flagged<T: Item>(
    flag: Flag,
    item: &T,
    out: &mut Vec<u8>,
    write: impl Fn(&T, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    if flag.announce(item.is_null(), out) { write(item, out) } else { Ok(()) }
}

/// An empty vector for what may prove to be `count` items.
#[inline]
pub(crate) fn room_for<T>(count: usize) -> Vec<T> {
    Vec::with_capacity(count.min(MAX_PREALLOCATION / size_of::<T>().max(1)))
}

/// Gathers `count` items, and names the index of one that fails.
#[inline]
pub(crate) fn collect<T>(count: usize, mut item: impl FnMut(usize) -> Result<T>) -> Result<Vec<T>> {
    let mut items = room_for(count);
    for index in 0..count {
        items.push(item(index).map_err(|error| error.within(Step::Index(index)))?);
    }
    Ok(items)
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
pub(crate) fn java_length(length: usize, out: &[u8]) -> Result<i32> {
    i32::try_from(length).map_err(|_| Error::new(ErrorKind::TooLong, out.len()))
}
