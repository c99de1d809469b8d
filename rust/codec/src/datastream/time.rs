//! The serializers of dates and times. Each spells null as a value that cannot occur.

use super::Reader;
use super::primitive::Fixed;
use crate::error::{Error, ErrorKind, Result};
use crate::schema::Scalar;
use crate::types::{Instant, LocalDate, LocalDateTime, LocalTime};

pub(super) const NULL_MILLIS: &[u8] = &i64::MIN.to_be_bytes();
pub(super) const NULL_INSTANT: &[u8] = b"\x80\0\0\0\0\0\0\0\x80\0\0\0";
pub(super) const NULL_DATE: &[u8] = b"\x80\0\0\0\x80\0";
pub(super) const NULL_TIME: &[u8] = b"\x80\x80\0\x80\0\0\0";
pub(super) const NULL_DATE_TIME: &[u8] = b"\x80\0\0\0\x80\0\x80\x80\0\x80\0\0\0";

/// Reads a value that is not `null`, from parts that may not make one.
fn read_checked<'a, T>(
    reader: &mut Reader<'a>,
    null: &[u8],
    name: &'static str,
    read: impl FnOnce(&mut Reader<'a>) -> Result<Option<T>>,
) -> Result<T> {
    if reader.rest().starts_with(null) {
        return Err(reader.error(ErrorKind::UnexpectedNull));
    }
    let start = reader.offset();
    read(reader)?.ok_or_else(|| Error::new(ErrorKind::Invalid(name), start))
}

/// Reads a `Date`, `Time`, `Timestamp` or `Instant`, as `scalar` says.
pub(crate) fn read_instant(scalar: Scalar, reader: &mut Reader<'_>) -> Result<Instant> {
    match scalar {
        Scalar::Instant => read_checked(reader, NULL_INSTANT, "an Instant", |reader| {
            let (seconds, nanos) = (i64::read(reader)?, i32::read(reader)?);
            // Flink carries nanoseconds that are out of range into the seconds.
            Ok(Instant::new(seconds, nanos.cast_unsigned()).or_else(|| {
                Instant::from_epoch_nanos(i128::from(seconds) * 1_000_000_000 + i128::from(nanos))
            }))
        }),
        Scalar::Timestamp if reader.rest().starts_with(NULL_MILLIS) => {
            Err(reader.error(ErrorKind::NullTimestamp))
        }
        Scalar::Timestamp => read_checked(reader, NULL_MILLIS, "a Timestamp", |reader| {
            // The milliseconds are in both numbers, and those in the nanoseconds win.
            let (millis, nanos) = (i64::read(reader)?, i32::read(reader)?);
            let instant = Instant::new(millis.div_euclid(1000), nanos.cast_unsigned());
            Ok(instant.filter(|instant| millis_of(*instant).is_some()))
        }),
        _ => read_checked(reader, NULL_MILLIS, "a Date", |reader| {
            Ok(Some(Instant::from_epoch_millis(i64::read(reader)?)))
        }),
    }
}

/// The least number is no value, because it reads back as null.
fn millis_of(instant: Instant) -> Option<i64> {
    instant.epoch_millis().filter(|millis| *millis != i64::MIN)
}

pub(crate) fn write_instant(scalar: Scalar, instant: Instant, out: &mut Vec<u8>) -> Result<()> {
    let misfit = |fix, out: &[u8]| Error::does_not_fit(scalar, fix, out.len());
    if scalar == Scalar::Instant {
        instant.epoch_second().write(out);
    } else {
        let millis = millis_of(instant).ok_or_else(|| misfit("use an Instant", out))?;
        if scalar != Scalar::Timestamp && instant.nano_of_milli() != 0 {
            return Err(misfit("round it to milliseconds, or use a Timestamp", out));
        }
        millis.write(out);
    }
    if matches!(scalar, Scalar::Instant | Scalar::Timestamp) {
        instant.nanosecond().cast_signed().write(out);
    }
    Ok(())
}

pub(crate) fn read_date(reader: &mut Reader<'_>) -> Result<LocalDate> {
    read_checked(reader, NULL_DATE, "a LocalDate", date_parts)
}

fn date_parts(reader: &mut Reader<'_>) -> Result<Option<LocalDate>> {
    Ok(LocalDate::new(i32::read(reader)?, reader.byte()?, reader.byte()?))
}

pub(crate) fn write_date(date: LocalDate, out: &mut Vec<u8>) {
    date.year().write(out);
    out.extend([date.month(), date.day()]);
}

pub(crate) fn read_time(reader: &mut Reader<'_>) -> Result<LocalTime> {
    read_checked(reader, NULL_TIME, "a LocalTime", time_parts)
}

fn time_parts(reader: &mut Reader<'_>) -> Result<Option<LocalTime>> {
    let (hour, minute, second) = (reader.byte()?, reader.byte()?, reader.byte()?);
    Ok(LocalTime::new(hour, minute, second, i32::read(reader)?.cast_unsigned()))
}

pub(crate) fn write_time(time: LocalTime, out: &mut Vec<u8>) {
    out.extend([time.hour(), time.minute(), time.second()]);
    time.nanosecond().cast_signed().write(out);
}

pub(crate) fn read_date_time(reader: &mut Reader<'_>) -> Result<LocalDateTime> {
    read_checked(reader, NULL_DATE_TIME, "a LocalDateTime", |reader| {
        let parts = date_parts(reader)?.zip(time_parts(reader)?);
        Ok(parts.map(|(date, time)| LocalDateTime { date, time }))
    })
}

pub(crate) fn write_date_time(value: LocalDateTime, out: &mut Vec<u8>) {
    write_date(value.date, out);
    write_time(value.time, out);
}
