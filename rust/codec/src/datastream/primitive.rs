//! `IntSerializer`, `LongSerializer` and their kin: fixed width, big-endian.

use byteorder::{BigEndian, ByteOrder};

use super::Reader;
use crate::error::Result;

/// A value that Flink writes at a fixed width.
pub(crate) trait Fixed: Copy {
    fn read(reader: &mut Reader<'_>) -> Result<Self>;
    fn write(self, out: &mut Vec<u8>);
}

macro_rules! fixed {
    ($($type:ty: $read:expr, $bits:expr;)*) => {$(
        impl Fixed for $type {
            #[inline]
            fn read(reader: &mut Reader<'_>) -> Result<Self> {
                reader.take(size_of::<Self>()).map($read)
            }

            #[inline]
            fn write(self, out: &mut Vec<u8>) {
                out.extend_from_slice(&$bits(self).to_be_bytes());
            }
        }
    )*};
}

/// Java's `floatToIntBits`, which gives every NaN the same bits.
#[inline]
pub(crate) fn float_bits(x: f32) -> u32 {
    if x.is_nan() { 0x7fc0_0000 } else { x.to_bits() }
}

/// Java's `doubleToLongBits`, which does the same.
#[inline]
pub(crate) fn double_bits(x: f64) -> u64 {
    if x.is_nan() { 0x7ff8_0000_0000_0000 } else { x.to_bits() }
}

fixed! {
    bool: |bytes| bytes[0] != 0, u8::from;
    i8: |bytes| bytes[0].cast_signed(), i8::from;
    i16: BigEndian::read_i16, i16::from;
    u16: BigEndian::read_u16, u16::from;
    i32: BigEndian::read_i32, i32::from;
    i64: BigEndian::read_i64, i64::from;
    f32: BigEndian::read_f32, float_bits;
    f64: BigEndian::read_f64, double_bits;
}
