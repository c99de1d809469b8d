//! Bytes that pass through unread. They follow their length, as a `byte[]` does.

use super::{Decode, Encode, Typed};
use crate::bind::{Layout, Leaf, Shape};
use crate::datastream::Reader;
use crate::error::{Error, ErrorKind, Result};
use crate::table::{Cell, Written};
use crate::types::Opaque;

fn origin(layout: &Layout) -> u64 {
    match layout.leaf {
        Leaf::Opaque(origin) => origin,
        _ => unreachable!("the layout was bound to an Opaque"),
    }
}

impl Typed for Opaque {
    fn shape() -> Shape {
        Shape::Opaque
    }
}

impl Decode<'_> for Opaque {
    fn decode(reader: &mut Reader<'_>, layout: &Layout) -> Result<Self> {
        if layout.null.comes_next(reader) {
            return Err(reader.error(ErrorKind::UnexpectedNull));
        }
        Ok(Self { origin: origin(layout), bytes: Vec::decode(reader, layout)? })
    }

    fn from_cell(cell: Cell<'_>, layout: &Layout) -> Result<Self> {
        Ok(Self { origin: origin(layout), bytes: Vec::from_cell(cell, layout)? })
    }
}

impl Opaque {
    /// Another type's serializer would make nonsense of the bytes, and might not notice.
    fn bytes_for(&self, layout: &Layout, out: &[u8]) -> Result<&[u8]> {
        let fix = "write an Opaque only to a field of the type that it was read from";
        (self.origin == origin(layout))
            .then_some(self.as_bytes())
            .ok_or_else(|| Error::does_not_fit("this field's serializer", fix, out.len()))
    }
}

impl Encode for Opaque {
    fn encode(&self, out: &mut Vec<u8>, layout: &Layout) -> Result<()> {
        self.bytes_for(layout, out)?.encode(out, layout)
    }

    fn to_cell(&self, out: &mut Vec<u8>, layout: &Layout) -> Result<Written> {
        self.bytes_for(layout, out)?.to_cell(out, layout)
    }

    fn heap_bytes(&self) -> usize {
        self.bytes.heap_bytes()
    }
}
