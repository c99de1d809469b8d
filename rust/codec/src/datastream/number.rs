//! `BigIntSerializer` and `BigDecSerializer`.

use super::Reader;
use super::collection::{checked_length, java_length};
use super::primitive::Fixed;
use crate::error::{Error, ErrorKind, Result};
use crate::types::{BigDecimal, BigInteger};

pub(super) const NULL: &[u8] = &[0; 4];
/// The numbers that the headers 1 to 3 stand for. Each later header is a length plus four.
const SHORT_FORMS: [&[u8]; 3] = [&[0], &[1], &[10]];
const LENGTH_BIAS: i32 = 4;

/// Reads a number's two's complement bytes.
pub(super) fn read_magnitude<'a>(reader: &mut Reader<'a>) -> Result<&'a [u8]> {
    let start = reader.offset();
    match i32::read(reader)? {
        0 => Err(Error::new(ErrorKind::UnexpectedNull, start)),
        header @ 1..LENGTH_BIAS => Ok(SHORT_FORMS[header as usize - 1]),
        LENGTH_BIAS => Err(Error::new(ErrorKind::Invalid("a big number"), start)),
        header => {
            let length = checked_length(header.saturating_sub(LENGTH_BIAS), 1, reader, start)?;
            reader.take(length)
        }
    }
}

pub(crate) fn read_integer(reader: &mut Reader<'_>) -> Result<BigInteger> {
    read_magnitude(reader).map(BigInteger::from_be_bytes)
}

/// Flink writes the short forms for Java's own constants, which `valueOf` and decimals use.
pub(crate) fn write_integer(number: &BigInteger, out: &mut Vec<u8>) -> Result<()> {
    let bytes = number.to_be_bytes();
    match SHORT_FORMS.iter().zip(1_i32..).find(|(short, _)| **short == bytes) {
        Some((_, header)) => header.write(out),
        None => {
            java_length(bytes.len() + LENGTH_BIAS as usize, out)?.write(out);
            out.extend_from_slice(&bytes);
        }
    }
    Ok(())
}

pub(crate) fn read_decimal(reader: &mut Reader<'_>) -> Result<BigDecimal> {
    Ok(BigDecimal::new(read_integer(reader)?, i32::read(reader)?))
}

pub(crate) fn write_decimal(number: &BigDecimal, out: &mut Vec<u8>) -> Result<()> {
    write_integer(number.unscaled(), out)?;
    number.scale().write(out);
    Ok(())
}
