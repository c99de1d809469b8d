//! Collections that are checked and then left as bytes, to be decoded an item at a time.
//!
//! A null field takes one bit of a Row's mask and 40 bytes as a value, so a long list of Rows can
//! take hundreds of times its size. The Table layout has no such bits without slots, and is never packed.

use std::borrow::Cow;

use super::trace::Trace;
use super::{Value, decode};
use crate::datastream::collection::{Collection, Flag};
use crate::datastream::{Reader, Scratch};
use crate::error::Result;
use crate::schema::{Form, Schema};

/// A collection that ends further than this into its record, or into a packed item, is packed.
const UNPACKED_BYTES: usize = 8 << 10;

const CHECKED: &str = "a collection is packed only after it has been read with this type";

/// Makes a decoder pack the collections of a large record.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    from_offset: usize,
}

impl Packing {
    pub fn of_record_at(reader: &Reader<'_>) -> Self {
        Self { from_offset: reader.offset() + UNPACKED_BYTES }
    }
}

impl Trace<'_> for Packing {
    fn keeps_items_at(&self, offset: usize) -> bool {
        offset <= self.from_offset
    }
}

impl Value {
    /// As [`read`](Self::read), but the collections of a large record are [`Self::Packed`].
    #[doc(hidden)]
    pub fn read_packed(schema: &Schema, reader: &mut Reader<'_>) -> Result<Self> {
        let mut packing = Packing::of_record_at(reader);
        reader.record(|reader| decode::read(schema, reader, &mut packing))
    }

    /// The elements of a list of type `schema`, packed or not. Any other value has none.
    #[doc(hidden)]
    pub fn elements<'a>(
        &'a self,
        schema: &'a Schema,
    ) -> impl ExactSizeIterator<Item = Cow<'a, Self>> {
        let (held, mut packed) = match self {
            Self::List(held) => (&held[..], Unpacker::EMPTY),
            _ => (&[][..], Unpacker::of(self, schema)),
        };
        let form = schema.form();
        (0..held.len() + packed.count).map(move |index| match (held.get(index), form) {
            (Some(element), _) => Cow::Borrowed(element),
            (None, Form::List(element)) => packed.next(packed.item_flag, element),
            _ => unreachable!("{CHECKED}"),
        })
    }

    /// The same, for a map's keys and values.
    #[doc(hidden)]
    pub fn entries<'a>(
        &'a self,
        schema: &'a Schema,
    ) -> impl ExactSizeIterator<Item = (Cow<'a, Self>, Cow<'a, Self>)> {
        let (held, mut packed) = match self {
            Self::Map(held) => (&held[..], Unpacker::EMPTY),
            _ => (&[][..], Unpacker::of(self, schema)),
        };
        let form = schema.form();
        (0..held.len() + packed.count).map(move |index| match (held.get(index), form) {
            (Some((key, value)), _) => (Cow::Borrowed(key), Cow::Borrowed(value)),
            (None, Form::Map(key, value)) => {
                (packed.next(packed.item_flag, key), packed.next(Flag::MAP_VALUE, value))
            }
            _ => unreachable!("{CHECKED}"),
        })
    }
}

struct Unpacker<'a> {
    rest: &'a [u8],
    count: usize,
    item_flag: Flag,
}

impl<'a> Unpacker<'a> {
    const EMPTY: Self = Self { rest: &[], count: 0, item_flag: Flag::None };

    fn of(value: &'a Value, schema: &Schema) -> Self {
        let Value::Packed(bytes) = value else { return Self::EMPTY };
        let (collection, scratch) = (Collection::of(schema), Scratch::new());
        let mut reader = Reader::new(bytes, &scratch);
        let count = collection.begin(&mut reader).expect(CHECKED);
        Self { rest: &bytes[reader.offset()..], count, item_flag: collection.item_flag }
    }

    fn next(&mut self, flag: Flag, schema: &Schema) -> Cow<'a, Value> {
        let scratch = Scratch::new();
        let mut reader = Reader::new(self.rest, &scratch);
        let mut packing = Packing::of_record_at(&reader);
        let value = decode::read_flagged(|at| flag.read(at), schema, &mut reader, &mut packing);
        self.rest = &self.rest[reader.offset()..];
        Cow::Owned(value.expect(CHECKED))
    }
}
