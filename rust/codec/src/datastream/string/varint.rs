//! Seven bits in each byte, low bits first, with the top bit set on every byte but the last.

use super::ascii::HIGH_BITS;
use crate::datastream::Reader;
use crate::error::Result;

pub(super) const MORE: u8 = 0x80;

#[inline]
pub(super) fn read(reader: &mut Reader<'_>) -> Result<u32> {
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

#[inline]
pub(super) fn read_unit(reader: &mut Reader<'_>) -> Result<u16> {
    // Flink casts to `char`, which drops any higher bits.
    Ok(read(reader)? as u16)
}

/// Steps over `count` of them, by counting their last bytes.
pub(super) fn skip(reader: &mut Reader<'_>, mut count: usize) -> Result<()> {
    while let (8.., Some(word)) = (count, reader.rest().first_chunk()) {
        count -= (!u64::from_ne_bytes(*word) & HIGH_BITS).count_ones() as usize;
        reader.take(word.len())?;
    }
    while count > 0 {
        count -= usize::from(reader.byte()? < MORE);
    }
    Ok(())
}

#[inline(always)]
pub(super) fn write(mut value: u32, mut push: impl FnMut(u8)) {
    while value >= u32::from(MORE) {
        push(value as u8 | MORE);
        value >>= 7;
    }
    push(value as u8);
}
