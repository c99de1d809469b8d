//! A Rust type bound to one Flink type, ready to read or write records.

use std::marker::PhantomData;

use super::{Decode, Encode, Typed, decode_unless, encode_any, null_at};
use crate::bind::{Layout, Matching, Usage, bind};
use crate::datastream::{self, Reader, Scratch};
use crate::error::Result;
use crate::report::mismatch::Mismatch;
use crate::schema::Schema;

/// Reads Flink's bytes as `T`. One decoder serves any number of buffers.
#[derive(Clone, Debug)]
pub struct Decoder<T> {
    layout: Layout,
    output: PhantomData<fn() -> T>,
}

impl<T: Typed> Decoder<T> {
    /// Binds `T` by name to `schema`, the type that the bytes were written with.
    pub fn new(schema: &Schema) -> Result<Self, Mismatch> {
        Self::bind(schema, Matching::ByName)
    }

    /// Like [`new`](Self::new), but pairs fields in order where only one side has names.
    pub fn by_position(schema: &Schema) -> Result<Self, Mismatch> {
        Self::bind(schema, Matching::ByPosition)
    }

    fn bind(schema: &Schema, matching: Matching) -> Result<Self, Mismatch> {
        let (_, layout) = bind(schema, &T::shape(), Usage::Read, matching)?;
        Ok(Self { layout, output: PhantomData })
    }

    /// Decodes `bytes`, which must be exactly one record.
    #[inline]
    pub fn decode<'de>(&self, bytes: &'de [u8], scratch: &'de Scratch) -> Result<T>
    where
        T: Decode<'de>,
    {
        let mut reader = Reader::new(bytes, scratch);
        let value = self.read(&mut reader)?;
        reader.finish()?;
        Ok(value)
    }

    /// Reads the next of several records.
    #[inline]
    pub fn read<'de>(&self, reader: &mut Reader<'de>) -> Result<T>
    where
        T: Decode<'de>,
    {
        reader.record(
            #[inline(always)]
            |reader| decode_unless(false, reader, &self.layout),
        )
    }
}

/// Writes `T` as Flink would.
#[derive(Clone, Debug)]
pub struct Encoder<T> {
    layout: Layout,
    // Covariant, so that one encoder takes records that borrow for any lifetime.
    input: PhantomData<fn() -> T>,
}

impl<T: Encode> Encoder<T> {
    /// Binds `T` by name to `schema`, the type to write. [`Typed::schema`] gives the default.
    pub fn new(schema: &Schema) -> Result<Self, Mismatch> {
        Self::bind(schema, Matching::ByName)
    }

    /// Like [`new`](Self::new), but pairs fields in order where only one side has names.
    pub fn by_position(schema: &Schema) -> Result<Self, Mismatch> {
        Self::bind(schema, Matching::ByPosition)
    }

    fn bind(schema: &Schema, matching: Matching) -> Result<Self, Mismatch> {
        let (_, layout) = bind(schema, &T::shape(), Usage::Write, matching)?;
        Ok(Self { layout, input: PhantomData })
    }

    /// Appends one record. After an error `out` is as it was.
    #[inline]
    pub fn encode(&self, value: &T, out: &mut Vec<u8>) -> Result<()> {
        encode_record(value, out, &self.layout)
    }
}

/// [`Decoder::decode`], for a layout that was bound to `T`'s shape, and with no limit.
#[inline(always)]
pub fn decode_record<'de, T: Decode<'de>>(
    bytes: &'de [u8],
    scratch: &'de Scratch,
    layout: &Layout,
) -> Result<T> {
    let mut reader = Reader::new(bytes, scratch);
    let value = decode_unless(false, &mut reader, layout)?;
    reader.finish()?;
    Ok(value)
}

/// The value for a record that the host has marked as null.
pub fn decode_null<'de, T: Decode<'de>>() -> Result<T> {
    null_at(0)
}

/// The bytes of a field's default under the type that a job gives the field, or `None` for a null.
pub fn encode_default<T: Encode>(value: T, schema: &Schema) -> Result<Option<Vec<u8>>, String> {
    let (_, layout) = bind(schema, &T::shape(), Usage::WriteResults, Matching::ByName)
        .map_err(|mismatch| mismatch.to_string())?;
    let mut bytes = Vec::new();
    let written = (!value.is_null()).then(|| encode_record(&value, &mut bytes, &layout));
    Ok(written.transpose().map_err(|error| error.to_string())?.map(|()| bytes))
}

/// [`Encoder::encode`], for a layout that was bound to `T`'s shape.
#[inline(always)]
pub fn encode_record<T: Encode>(value: &T, out: &mut Vec<u8>, layout: &Layout) -> Result<()> {
    datastream::write_whole(out, |out| encode_any(value, out, layout))
}
