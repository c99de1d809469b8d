//! Rust types that read and write Flink's bytes by following a [`Layout`].

mod bound;
mod collection;
mod fields;
mod scalar;
mod tuple;

pub use bound::{Decoder, Encoder, decode_record, encode_record};
pub use fields::{DirectReader, DirectWriter, FieldReader, FieldWriter};

use crate::bind::{Layout, Shape};
use crate::error::{ErrorKind, Result};
use crate::schema::{MAX_DEPTH, Schema};
use crate::wire::Reader;

/// A Rust type that stands for a Flink type. Derive it with `ferrow::Row`; do not implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no Flink type",
    note = "use bool, i8 to i64, f32, f64, char, text, bytes, Option, Vec, a map, a tuple, or a struct with #[derive(ferrow::Row)]",
    note = "Java has no unsigned numbers, and a RowKind field needs #[ferrow(kind)]"
)]
pub trait Typed {
    /// Being a constant, this makes a type that contains itself a compile error.
    #[doc(hidden)]
    const DEPTH: usize = 0;

    #[doc(hidden)]
    fn shape() -> Shape;

    /// The Flink type that this type is written as, unless another is chosen.
    fn schema() -> Schema {
        Self::shape().default_schema()
    }
}

/// A type that can be read from bytes that live for `'de`. See [`Decoder`].
pub trait Decode<'de>: Typed + Sized {
    #[doc(hidden)]
    fn decode(reader: &mut Reader<'de>, layout: &Layout) -> Result<Self>;

    /// The value for a null that the parent has marked.
    #[doc(hidden)]
    #[inline]
    fn null() -> Option<Self> {
        None
    }
}

/// A type that can be written. See [`Encoder`].
pub trait Encode: Typed {
    #[doc(hidden)]
    fn encode(&self, out: &mut Vec<u8>, layout: &Layout) -> Result<()>;

    #[doc(hidden)]
    #[inline]
    fn is_null(&self) -> bool {
        false
    }
}

/// The depth of a type whose parts have these depths.
pub const fn depth_around(mut parts: &[usize]) -> usize {
    let mut depth = 0;
    while let [part, rest @ ..] = parts {
        if *part >= depth {
            depth = *part + 1;
        }
        parts = rest;
    }
    assert!(depth <= MAX_DEPTH, "this type nests deeper than Ferrow allows");
    depth
}

#[inline(always)]
fn decode_unless<'de, T: Decode<'de>>(
    is_null: bool,
    reader: &mut Reader<'de>,
    layout: &Layout,
) -> Result<T> {
    if is_null {
        T::null().ok_or_else(|| reader.error(ErrorKind::UnexpectedNull))
    } else {
        T::decode(reader, layout)
    }
}

impl<T: Typed> Typed for Option<T> {
    const DEPTH: usize = T::DEPTH;

    fn shape() -> Shape {
        Shape::Option(Box::new(T::shape().required().clone()))
    }
}

impl<'de, T: Decode<'de>> Decode<'de> for Option<T> {
    #[inline(always)]
    fn decode(reader: &mut Reader<'de>, layout: &Layout) -> Result<Self> {
        if layout.null.take(reader) { Ok(None) } else { T::decode(reader, layout).map(Some) }
    }

    #[inline]
    fn null() -> Option<Self> {
        Some(None)
    }
}

impl<T: Encode> Encode for Option<T> {
    #[inline(always)]
    fn encode(&self, out: &mut Vec<u8>, layout: &Layout) -> Result<()> {
        match self {
            Some(value) => value.encode(out, layout),
            None => layout.null.write(out),
        }
    }

    #[inline]
    fn is_null(&self) -> bool {
        self.as_ref().is_none_or(T::is_null)
    }
}

impl<T: Typed + ?Sized> Typed for &T {
    const DEPTH: usize = T::DEPTH;

    fn shape() -> Shape {
        T::shape()
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    #[inline(always)]
    fn encode(&self, out: &mut Vec<u8>, layout: &Layout) -> Result<()> {
        T::encode(self, out, layout)
    }

    #[inline]
    fn is_null(&self) -> bool {
        T::is_null(self)
    }
}
