//! Numbers, text and bytes.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Decode, Encode, Typed};
use crate::bind::{Layout, Shape};
use crate::error::{Error, ErrorKind, Result};
use crate::schema::Primitive;
use crate::wire::collection::{read_packed, write_bytes};
use crate::wire::primitive::Fixed;
use crate::wire::{Reader, string};

/// Implements `Typed` and `Encode` for types that share a shape and a way of writing.
macro_rules! writable {
    ($($type:ty),+ => $shape:expr, |$value:ident, $out:ident| $write:expr) => {$(
        impl Typed for $type {
            fn shape() -> Shape {
                $shape
            }
        }

        impl Encode for $type {
            #[inline(always)]
            fn encode(&self, $out: &mut Vec<u8>, _: &Layout) -> Result<()> {
                let $value = self;
                $write
            }
        }
    )+};
}

macro_rules! readable {
    ($type:ty $(where $borrow:lifetime)?, |$reader:ident| $read:expr) => {
        impl<'de $(: $borrow, $borrow)?> Decode<'de> for $type {
            #[inline(always)]
            fn decode($reader: &mut Reader<'de>, _: &Layout) -> Result<Self> {
                $read
            }
        }
    };
}

macro_rules! primitives {
    ($($type:ty => $primitive:ident),+) => {$(
        writable!($type => Shape::Primitive(Primitive::$primitive), |value, out| {
            value.write(out);
            Ok(())
        });
        readable!($type, |reader| Fixed::read(reader));
    )+};
}

primitives!(bool => Boolean, i8 => Byte, i16 => Short, i32 => Integer, i64 => Long);
primitives!(f32 => Float, f64 => Double);

writable!(char => Shape::Primitive(Primitive::Character), |value, out| {
    let unit = u16::try_from(*value).map_err(|_| Error::new(ErrorKind::WideChar, out.len()))?;
    unit.write(out);
    Ok(())
});
readable!(char, |reader| {
    let start = reader.offset();
    char::from_u32(u16::read(reader)?.into())
        .ok_or_else(|| Error::new(ErrorKind::LoneSurrogate, start))
});

writable!(str, String, Cow<'_, str>, Box<str>, Arc<str> => Shape::String, |text, out| string::write_str(text, out));
readable!(&'a str where 'a, |reader| string::read_str(reader));
readable!(Cow<'a, str> where 'a, |reader| string::read_cow(reader));
readable!(String, |reader| string::read_cow(reader).map(Cow::into_owned));
readable!(Box<str>, |reader| string::read_cow(reader).map(Box::from));
readable!(Arc<str>, |reader| string::read_cow(reader).map(Arc::from));

writable!([u8] => Shape::Bytes, |bytes, out| write_bytes(bytes, out));
readable!(&'a [u8] where 'a, |reader| read_packed(reader, 1));
readable!(Vec<u8>, |reader| read_packed(reader, 1).map(<[u8]>::to_vec));
