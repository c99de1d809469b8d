//! `StringSerializer`: a varint of the UTF-16 length plus one, then each unit as a varint.

use std::borrow::Cow;

use super::{Reader, ascii};
use crate::error::{Error, ErrorKind, Result};

pub(super) const NULL: u8 = 0;
const MORE: u8 = 0x80;

/// Reads text, from the input itself if it is ASCII and otherwise through the scratch area.
#[inline(always)]
pub(crate) fn read_str<'a>(reader: &mut Reader<'a>) -> Result<&'a str> {
    match take_short_ascii(reader) {
        Some(text) => Ok(text),
        None => reader.out_of_line(read_any_str),
    }
}

#[inline(always)]
fn take_short_ascii<'a>(reader: &mut Reader<'a>) -> Option<&'a str> {
    let [prefix @ 1..MORE, rest @ ..] = reader.rest() else {
        return None;
    };
    let text = ascii::as_str(rest.get(..usize::from(prefix - 1))?)?;
    reader.take(1 + text.len()).ok()?;
    Some(text)
}

fn read_any_str<'a>(reader: &mut Reader<'a>) -> Result<&'a str> {
    let units = read_length(reader)?;
    if let Some(text) = take_ascii(reader, units) {
        return Ok(text);
    }
    let mut text =
        bumpalo::collections::String::with_capacity_in(utf8_bound(units), reader.arena());
    read_chars(reader, units, |c| text.push(c))?;
    Ok(text.into_bump_str())
}

/// Reads text without using the scratch area.
#[inline]
pub(crate) fn read_cow<'a>(reader: &mut Reader<'a>) -> Result<Cow<'a, str>> {
    let units = read_length(reader)?;
    if let Some(text) = take_ascii(reader, units) {
        return Ok(Cow::Borrowed(text));
    }
    let mut text = String::with_capacity(utf8_bound(units));
    read_chars(reader, units, |c| text.push(c))?;
    Ok(Cow::Owned(text))
}

/// Reads text as Java holds it, lone surrogates included.
pub(crate) fn read_units(reader: &mut Reader<'_>) -> Result<Vec<u16>> {
    (0..read_length(reader)?).map(|_| read_unit(reader)).collect()
}

pub(super) fn skip(reader: &mut Reader<'_>) -> Result<()> {
    let units = read_length(reader)?;
    if take_ascii(reader, units).is_none() {
        for _ in 0..units {
            read_unit(reader)?;
        }
    }
    Ok(())
}

fn utf8_bound(units: usize) -> usize {
    units.saturating_mul(3)
}

#[inline]
fn take_ascii<'a>(reader: &mut Reader<'a>, units: usize) -> Option<&'a str> {
    let text = ascii::as_str(reader.rest().get(..units)?)?;
    reader.take(units).ok()?;
    Some(text)
}

/// Reads the number of UTF-16 units, which is never more than the bytes that are left.
#[inline]
fn read_length(reader: &mut Reader<'_>) -> Result<usize> {
    let start = reader.offset();
    if reader.take_if(NULL) {
        return Err(Error::new(ErrorKind::UnexpectedNull, start));
    }
    let length = read_varint(reader)?.cast_signed().wrapping_sub(1);
    super::collection::checked_length(length, 1, reader, start)
}

#[inline]
fn read_chars(reader: &mut Reader<'_>, mut units: usize, mut push: impl FnMut(char)) -> Result<()> {
    while units > 0 {
        let start = reader.offset();
        let unit = read_unit(reader)?;
        let c = match char::from_u32(unit.into()) {
            None if units > 1 => {
                char::decode_utf16([unit, read_unit(reader)?]).next().and_then(Result::ok)
            }
            c => c,
        };
        let c = c.ok_or_else(|| Error::new(ErrorKind::LoneSurrogate, start))?;
        units -= c.len_utf16();
        push(c);
    }
    Ok(())
}

#[inline]
fn read_unit(reader: &mut Reader<'_>) -> Result<u16> {
    // Flink casts to `char`, which drops any higher bits.
    Ok(read_varint(reader)? as u16)
}

#[inline]
fn read_varint(reader: &mut Reader<'_>) -> Result<u32> {
    let (mut value, mut shift) = (0, 0_u32);
    loop {
        let byte = reader.byte()?;
        // Java's shift wraps too, so an overlong varint means here what it means to Flink.
        value |= u32::from(byte & !MORE).wrapping_shl(shift);
        if byte < MORE {
            return Ok(value);
        }
        shift = shift.wrapping_add(7);
    }
}

#[inline(always)]
pub(crate) fn write_str(text: &str, out: &mut Vec<u8>) -> Result<()> {
    if !ascii::is_ascii(text.as_bytes()) {
        return write_units(text.encode_utf16(), out);
    }
    write_length(text.len(), out)?;
    out.extend_from_slice(text.as_bytes());
    Ok(())
}

#[inline(never)]
pub(crate) fn write_units(
    units: impl Iterator<Item = u16> + Clone,
    out: &mut Vec<u8>,
) -> Result<()> {
    write_length(units.clone().count(), out)?;
    units.for_each(|unit| write_varint(unit.into(), out));
    Ok(())
}

#[inline(always)]
fn write_length(units: usize, out: &mut Vec<u8>) -> Result<()> {
    let prefix = super::collection::java_length(units + 1, out)?;
    write_varint(prefix.cast_unsigned(), out);
    Ok(())
}

#[inline(always)]
fn write_varint(mut value: u32, out: &mut Vec<u8>) {
    while value >= u32::from(MORE) {
        out.push(value as u8 | MORE);
        value >>= 7;
    }
    out.push(value as u8);
}
