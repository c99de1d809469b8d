//! `EitherSerializer` and `EnumSerializer`: which of several things a value is.

use super::primitive::Fixed;
use super::{BareNull, Reader};
use crate::error::{Error, ErrorKind, Result};
use crate::report::path::Step;

/// The side of an Either that holds its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        Ok(if bool::read(reader)? { Self::Left } else { Self::Right })
    }

    pub(crate) fn pick<T>(self, left: T, right: T) -> T {
        if self == Self::Left { left } else { right }
    }

    pub(crate) fn step(self) -> Step {
        self.pick(Step::Left, Step::Right)
    }

    /// The error for a side that is null at `offset`.
    pub(crate) fn null_at(offset: usize) -> Error {
        Error::new(ErrorKind::Invalid("an Either's value"), offset)
    }

    /// Writes this side and its value. Java's Either cannot hold null, even as a String.
    pub(crate) fn write(
        self,
        is_null: bool,
        out: &mut Vec<u8>,
        write: impl FnOnce(&mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        (self == Self::Left).write(out);
        let written = if is_null { BareNull::IMPOSSIBLE.write(out) } else { write(out) };
        written.map_err(|error| error.within(self.step()))
    }
}

/// Whether an enum with `count` constants has this ordinal. A count of none means unknown.
pub(crate) fn has_ordinal(count: usize, ordinal: u32) -> bool {
    ordinal.cast_signed() >= 0 && (count == 0 || (ordinal as usize) < count)
}

pub(crate) fn read_ordinal(count: usize, reader: &mut Reader<'_>) -> Result<u32> {
    let start = reader.offset();
    Some(i32::read(reader)?.cast_unsigned())
        .filter(|ordinal| has_ordinal(count, *ordinal))
        .ok_or_else(|| Error::new(ErrorKind::Invalid("one of the enum's constants"), start))
}

pub(crate) fn write_ordinal(ordinal: u32, out: &mut Vec<u8>) {
    ordinal.cast_signed().write(out);
}
