//! Values whose type is known only at run time.

mod decode;
mod encode;

use crate::error::Result;
use crate::schema::Schema;
use crate::wire::{self, Reader, RowKind, Scratch};

/// A Flink value, as a [`Schema`] describes it. Names are in the schema.
///
/// ```
/// # use ferrow_codec::{Schema, Value};
/// let schema: Schema = "Java Tuple2<Integer, String>".parse()?;
/// let value = Value::decode(&schema, b"\0\0\0\x07\x03hi")?;
/// assert_eq!(value, Value::Tuple(vec![Value::Integer(7), Value::String("hi".into())]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Java's `null`.
    Null,
    /// A `Boolean`.
    Boolean(bool),
    /// A `Byte`.
    Byte(i8),
    /// A `Short`.
    Short(i16),
    /// An `Integer`.
    Integer(i32),
    /// A `Long`.
    Long(i64),
    /// A `Float`.
    Float(f32),
    /// A `Double`.
    Double(f64),
    /// A `Character`: one UTF-16 unit.
    Character(u16),
    /// A `String`.
    String(String),
    /// A `String` with a lone surrogate, which Rust text cannot hold, as its UTF-16 units.
    Utf16(Vec<u16>),
    /// A `byte[]`, or pickled bytes.
    Bytes(Vec<u8>),
    /// A List, or any array but `byte[]`.
    List(Vec<Value>),
    /// A Map's entries, in wire order.
    Map(Vec<(Value, Value)>),
    /// A Tuple's fields.
    Tuple(Vec<Value>),
    /// A Row's kind and fields.
    Row(RowKind, Vec<Value>),
    /// A POJO's fields, in wire order.
    Pojo(Vec<Value>),
}

impl Value {
    /// Decodes `bytes`, which must be exactly one record.
    pub fn decode(schema: &Schema, bytes: &[u8]) -> Result<Self> {
        let scratch = Scratch::new();
        let mut reader = Reader::new(bytes, &scratch);
        let value = Self::read(schema, &mut reader)?;
        reader.finish()?;
        Ok(value)
    }

    /// Reads the next of several records.
    pub fn read(schema: &Schema, reader: &mut Reader<'_>) -> Result<Self> {
        decode::read(schema, reader)
    }

    /// Appends the bytes that Flink would write. After an error `out` is as it was.
    pub fn encode(&self, schema: &Schema, out: &mut Vec<u8>) -> Result<()> {
        wire::write_whole(out, |out| encode::write(self, schema, out))
    }
}
