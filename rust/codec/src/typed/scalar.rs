//! Values with no parts.

use std::borrow::Cow;
use std::sync::Arc;

use super::heap::allocation;
use super::{Decode, Encode, Typed};
use crate::bind::{Layout, Leaf, Shape};
use crate::datastream::collection::{read_packed, write_bytes};
use crate::datastream::primitive::Fixed;
use crate::datastream::{BareNull, Reader, number, string, time};
use crate::error::{Error, ErrorKind, Result};
use crate::schema::{Primitive, Scalar};
use crate::table::{Cell, SqlValue, Written};
use crate::types::{
    BigDecimal, BigInteger, Instant, LocalDate, LocalDateTime, LocalTime, Pickled, Void,
};

/// Implements `Typed` and `Encode` for a type. `sql` gives the value that a Table holds for it,
/// and `heap` the size of what it has allocated.
macro_rules! writable {
    (
        $type:ty => $shape:expr,
        |$value:ident, $out:ident, $layout:pat_param| $write:expr
        $(, sql: $sql:expr)?
        $(, heap: $heap:expr)?
    ) => {
        impl Typed for $type {
            fn shape() -> Shape {
                $shape
            }
        }

        impl Encode for $type {
            #[inline(always)]
            fn encode(&self, $out: &mut Vec<u8>, $layout: &Layout) -> Result<()> {
                let $value = self;
                $write
            }

            $(fn to_cell(&self, out: &mut Vec<u8>, layout: &Layout) -> Result<Written> {
                let $value = self;
                SqlValue::to_cell($sql, layout.column(), out)
            })?

            $(fn heap_bytes(&self) -> usize {
                let $value = self;
                allocation($heap)
            })?
        }
    };
}

/// Implements `Decode` for a type. `sql` names the value that a Table holds for it.
macro_rules! readable {
    (
        $type:ty $(where $borrow:lifetime)?,
        |$reader:ident, $layout:pat_param| $read:expr
        $(, sql: $sql:ty)?
    ) => {
        impl<'de $(: $borrow, $borrow)?> Decode<'de> for $type {
            #[inline(always)]
            fn decode($reader: &mut Reader<'de>, $layout: &Layout) -> Result<Self> {
                $read
            }

            $(fn from_cell(cell: Cell<'de>, _: &Layout) -> Result<Self> {
                <$sql as SqlValue>::from_cell(cell).map(Into::into)
            })?
        }
    };
}

/// Implements all three for types whose writing cannot fail.
macro_rules! fixed {
    ($($type:ty => $shape:expr, $read:path, $write:path;)+) => {$(
        writable!($type => $shape, |value, out, _| {
            $write(*value, out);
            Ok(())
        }, sql: value);
        readable!($type, |reader, _| $read(reader), sql: Self);
    )+};
}

fixed! {
    bool => Shape::Primitive(Primitive::Boolean), Fixed::read, Fixed::write;
    i8 => Shape::Primitive(Primitive::Byte), Fixed::read, Fixed::write;
    i16 => Shape::Primitive(Primitive::Short), Fixed::read, Fixed::write;
    i32 => Shape::Primitive(Primitive::Integer), Fixed::read, Fixed::write;
    i64 => Shape::Primitive(Primitive::Long), Fixed::read, Fixed::write;
    f32 => Shape::Primitive(Primitive::Float), Fixed::read, Fixed::write;
    f64 => Shape::Primitive(Primitive::Double), Fixed::read, Fixed::write;
    LocalDate => Shape::Scalar(Scalar::LocalDate), time::read_date, time::write_date;
    LocalTime => Shape::Scalar(Scalar::LocalTime), time::read_time, time::write_time;
    LocalDateTime => Shape::Scalar(Scalar::LocalDateTime), time::read_date_time, time::write_date_time;
}

writable!(char => Shape::Primitive(Primitive::Character), |value, out, _| {
    let unit = u16::try_from(*value).map_err(|_| Error::new(ErrorKind::WideChar, out.len()))?;
    unit.write(out);
    Ok(())
});
readable!(char, |reader, _| {
    let start = reader.offset();
    char::from_u32(u16::read(reader)?.into())
        .ok_or_else(|| Error::new(ErrorKind::LoneSurrogate, start))
});

macro_rules! writable_text {
    (|$text:ident| $($type:ty => $heap:expr),+) => {$(
        writable!(
            $type => Shape::String, |$text, out, _| string::write_str($text, out),
            sql: &&$text[..], heap: $heap
        );
    )+};
}

writable_text!(
    |text| str => text.len(),
    String => text.capacity(),
    Cow<'_, str> => text.len(),
    Box<str> => text.len(),
    Arc<str> => text.len() + 2 * size_of::<usize>()
);
readable!(&'a str where 'a, |reader, _| string::read_str(reader), sql: &str);
readable!(Cow<'a, str> where 'a, |reader, _| string::read_cow(reader), sql: &str);
readable!(String, |reader, _| string::read_cow(reader).map(Cow::into_owned), sql: &str);
readable!(Box<str>, |reader, _| string::read_cow(reader).map(Box::from), sql: &str);
readable!(Arc<str>, |reader, _| string::read_cow(reader).map(Arc::from), sql: &str);

writable!([u8] => Shape::Bytes, |bytes, out, _| write_bytes(bytes, out), sql: &bytes);
readable!(&'a [u8] where 'a, |reader, _| read_packed(reader, 1), sql: &[u8]);
readable!(Vec<u8>, |reader, _| read_packed(reader, 1).map(<[u8]>::to_vec), sql: &[u8]);

writable!(Pickled => Shape::Pickled, |pickle, out, _| write_bytes(&pickle.0, out), heap: pickle.0.capacity());
readable!(Pickled, |reader, layout| Vec::decode(reader, layout).map(Pickled));

writable!(BigInteger => Shape::Scalar(Scalar::BigInteger), |value, out, _| {
    number::write_integer(value, out)
}, heap: value.0.bits() as usize / 8);
readable!(BigInteger, |reader, _| number::read_integer(reader));

writable!(BigDecimal => Shape::Scalar(Scalar::BigDecimal), |value, out, _| {
    number::write_decimal(value, out)
}, sql: value, heap: value.unscaled.0.bits() as usize / 8);
readable!(BigDecimal, |reader, _| number::read_decimal(reader), sql: Self);

writable!(Instant => Shape::Scalar(Scalar::Instant), |value, out, layout| {
    time::write_instant(serializer(layout), *value, out)
}, sql: value);
readable!(Instant, |reader, layout| time::read_instant(serializer(layout), reader), sql: Self);

fn serializer(instant: &Layout) -> Scalar {
    match instant.leaf {
        Leaf::Instant(scalar) => scalar,
        _ => unreachable!("the layout was bound to an Instant"),
    }
}

impl Typed for Void {
    fn shape() -> Shape {
        Shape::Scalar(Scalar::Void)
    }
}

impl Decode<'_> for Void {
    fn decode(reader: &mut Reader<'_>, _: &Layout) -> Result<Self> {
        reader.byte().map(|_| Self)
    }

    fn null() -> Option<Self> {
        Some(Self)
    }
}

impl Encode for Void {
    fn encode(&self, out: &mut Vec<u8>, _: &Layout) -> Result<()> {
        BareNull::VOID.write(out)
    }

    fn is_null(&self) -> bool {
        true
    }
}
