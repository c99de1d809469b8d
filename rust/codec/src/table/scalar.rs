//! The values that cells hold.
//!
//! Flink rounds a value that is too fine for its column's bytes, and makes null a decimal that is
//! too large. Here both are errors.

use byteorder::{BigEndian, ByteOrder};

use super::{Cell, Column, Storage, WIDE_DECIMAL_BYTES, Written};
use crate::datastream::string::ascii_str;
use crate::error::{Error, ErrorKind, Result};
use crate::schema::SqlKind;
use crate::types::{BigDecimal, BigInteger, Instant, LocalDate, LocalDateTime, LocalTime};

/// A value with no parts, which a cell can hold.
pub(crate) trait SqlValue<'a>: Sized {
    fn from_cell(cell: Cell<'a>) -> Result<Self>;
    fn to_cell(&self, column: Column, out: &mut Vec<u8>) -> Result<Written>;
}

macro_rules! numbers {
    ($($type:ty: $from:expr, $to:expr;)*) => {$(
        impl SqlValue<'_> for $type {
            fn from_cell(cell: Cell<'_>) -> Result<Self> {
                Ok($from(cell.number))
            }

            fn to_cell(&self, _: Column, _: &mut Vec<u8>) -> Result<Written> {
                Ok(Written::Number($to(*self)))
            }
        }
    )*};
}

numbers! {
    bool: |number| number != 0, i64::from;
    i8: |number| number as i8, i64::from;
    i16: |number| number as i16, i64::from;
    i32: |number| number as i32, i64::from;
    i64: i64::from, i64::from;
    f32: |bits| f32::from_bits(bits as u32), |x: f32| i64::from(x.to_bits());
    f64: |bits| f64::from_bits(bits as u64), |x: f64| x.to_bits().cast_signed();
}

impl<'a> SqlValue<'a> for &'a [u8] {
    fn from_cell(cell: Cell<'a>) -> Result<Self> {
        Ok(cell.bytes)
    }

    fn to_cell(&self, _: Column, out: &mut Vec<u8>) -> Result<Written> {
        out.extend_from_slice(self);
        Ok(Written::Appended)
    }
}

impl<'a> SqlValue<'a> for &'a str {
    fn from_cell(cell: Cell<'a>) -> Result<Self> {
        ascii_str(cell.bytes).map_or_else(|| str::from_utf8(cell.bytes), Ok).map_err(|error| {
            Error::new(ErrorKind::Invalid("UTF-8 text"), cell.offset + error.valid_up_to())
        })
    }

    fn to_cell(&self, column: Column, out: &mut Vec<u8>) -> Result<Written> {
        self.as_bytes().to_cell(column, out)
    }
}

fn has_precision(unscaled: i128, column: Column) -> bool {
    unscaled.unsigned_abs() < 10_u128.pow(column.precision.into())
}

impl SqlValue<'_> for BigDecimal {
    fn from_cell(cell: Cell<'_>) -> Result<Self> {
        let unscaled = match (cell.column.storage, cell.bytes.len()) {
            (Storage::Fixed(_), _) => Some(cell.number.into()),
            (_, size @ 1..=WIDE_DECIMAL_BYTES) => Some(BigEndian::read_int128(cell.bytes, size)),
            _ => None,
        };
        let unscaled = unscaled.filter(|unscaled| has_precision(*unscaled, cell.column));
        let unscaled = unscaled.ok_or_else(|| cell.invalid("a decimal of this precision"))?;
        Ok(Self::new(unscaled, cell.column.scale.into()))
    }

    fn to_cell(&self, column: Column, out: &mut Vec<u8>) -> Result<Written> {
        let Column { precision, scale, .. } = column;
        let unscaled = self.unscaled_at(scale.into());
        let Some(unscaled) = unscaled.filter(|unscaled| has_precision(*unscaled, column)) else {
            let fix = match unscaled.is_none() && self.scale() > scale.into() {
                true => "round it to that scale, or declare a wider type",
                false => "declare a wider type",
            };
            return Err(Error::does_not_fit(SqlKind::Decimal { precision, scale }, fix, out.len()));
        };
        match column.storage {
            Storage::Fixed(_) => Ok(Written::Number(unscaled as i64)),
            _ => BigInteger::from(unscaled).to_be_bytes().as_slice().to_cell(column, out),
        }
    }
}

impl SqlValue<'_> for Instant {
    fn from_cell(cell: Cell<'_>) -> Result<Self> {
        Self::from_millis_and_nanos(cell.number, cell.nanos)
            .ok_or_else(|| cell.invalid("a timestamp of this precision"))
    }

    fn to_cell(&self, column: Column, out: &mut Vec<u8>) -> Result<Written> {
        let misfit = |fix| {
            let timestamp = format_args!("a timestamp of precision {}", column.precision);
            Err(Error::does_not_fit(timestamp, fix, out.len()))
        };
        match (self.epoch_millis(), self.nano_of_milli(), column.storage) {
            (None, ..) => misfit("keep it within 292 million years of 1970"),
            (Some(millis), 0, Storage::Fixed(_)) => Ok(Written::Number(millis)),
            (_, _, Storage::Fixed(_)) => {
                misfit("round it to milliseconds, or declare a higher precision")
            }
            (Some(millis), nanos, _) => Ok(Written::WideTimestamp(millis, nanos)),
        }
    }
}

impl SqlValue<'_> for LocalDateTime {
    fn from_cell(cell: Cell<'_>) -> Result<Self> {
        Self::from_utc(Instant::from_cell(cell)?).ok_or_else(|| cell.invalid("a timestamp"))
    }

    fn to_cell(&self, column: Column, out: &mut Vec<u8>) -> Result<Written> {
        self.to_utc().to_cell(column, out)
    }
}

impl SqlValue<'_> for LocalDate {
    fn from_cell(cell: Cell<'_>) -> Result<Self> {
        Self::from_epoch_day(cell.number).ok_or_else(|| cell.invalid("a date"))
    }

    fn to_cell(&self, column: Column, out: &mut Vec<u8>) -> Result<Written> {
        let fix = "keep it within 5 million years of 1970";
        i32::try_from(self.epoch_day())
            .map_err(|_| Error::does_not_fit(SqlKind::Date, fix, out.len()))?
            .to_cell(column, out)
    }
}

/// Whatever its precision, a `TIME` is the millisecond of the day.
impl SqlValue<'_> for LocalTime {
    fn from_cell(cell: Cell<'_>) -> Result<Self> {
        Self::from_epoch_day_instant(Instant::from_epoch_millis(cell.number))
            .ok_or_else(|| cell.invalid("a time of day"))
    }

    fn to_cell(&self, _: Column, out: &mut Vec<u8>) -> Result<Written> {
        let time = self.on_epoch_day();
        let millis = time.epoch_millis().filter(|_| time.nano_of_milli() == 0);
        let fix = "round it to milliseconds";
        millis.map(Written::Number).ok_or_else(|| Error::does_not_fit("TIME", fix, out.len()))
    }
}
