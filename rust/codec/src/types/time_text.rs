//! Dates and times in ISO 8601, as Java prints them but with the seconds always shown.

use std::fmt::{self, Display};
use std::str::FromStr;

use winnow::combinator::{alt, opt, preceded};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::stream::{AsChar, Range};
use winnow::token::{one_of, take_while};

use super::calendar::{self, Civil};
use super::time::SECONDS_IN_DAY;
use super::{Instant, InvalidValue, LocalDate, LocalDateTime, LocalTime};

fn write_date((year, month, day): Civil, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match year {
        0..=9999 => write!(f, "{year:04}-{month:02}-{day:02}"),
        _ => write!(f, "{year:+05}-{month:02}-{day:02}"),
    }
}

impl Display for LocalDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_date(self.0, f)
    }
}

impl Display for LocalTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}:{:02}", self.hour(), self.minute(), self.second())?;
        match self.nanosecond() {
            0 => Ok(()),
            nanos if nanos % 1_000_000 == 0 => write!(f, ".{:03}", nanos / 1_000_000),
            nanos if nanos % 1000 == 0 => write!(f, ".{:06}", nanos / 1000),
            nanos => write!(f, ".{nanos:09}"),
        }
    }
}

impl Display for LocalDateTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}T{}", self.date, self.time)
    }
}

impl Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Not through LocalDateTime, which lacks the first and the last year.
        let (day, time) = self.day_and_time();
        write_date(calendar::civil(day).expect("an instant's year fits"), f)?;
        write!(f, "T{time}Z")
    }
}

debug_as_display!(Instant, LocalDate, LocalTime, LocalDateTime);

type Parsed<T> = winnow::Result<T, EmptyError>;

fn digits<'a>(count: impl Into<Range>) -> impl Parser<&'a str, &'a str, EmptyError> {
    take_while(count, AsChar::is_dec_digit)
}

fn two_digits(input: &mut &str) -> Parsed<u8> {
    digits(2).parse_to().parse_next(input)
}

fn civil(input: &mut &str) -> Parsed<Civil> {
    let year = (opt(one_of(['+', '-'])), digits(4..)).take().parse_to();
    (year, preceded('-', two_digits), preceded('-', two_digits))
        .verify(|date| calendar::is_valid(*date))
        .parse_next(input)
}

fn date(input: &mut &str) -> Parsed<LocalDate> {
    civil.verify_map(|(year, month, day)| LocalDate::new(year, month, day)).parse_next(input)
}

fn time(input: &mut &str) -> Parsed<LocalTime> {
    let nanos = digits(1..=9).verify_map(|digits| format!("{digits:0<9}").parse().ok());
    let seconds = preceded(':', (two_digits, opt(preceded('.', nanos))));
    let (hour, _, minute, rest) = (two_digits, ':', two_digits, opt(seconds)).parse_next(input)?;
    let (second, nanos) = rest.unwrap_or_default();
    LocalTime::new(hour, minute, second, nanos.unwrap_or(0)).ok_or(EmptyError)
}

/// SQL and Python put a space where ISO 8601 has a `T`.
fn then_time(input: &mut &str) -> Parsed<LocalTime> {
    preceded(one_of(['T', 't', ' ']), time).parse_next(input)
}

fn date_time(input: &mut &str) -> Parsed<LocalDateTime> {
    (date, then_time).map(|(date, time)| LocalDateTime { date, time }).parse_next(input)
}

/// The seconds by which a zone is ahead of UTC.
fn offset(input: &mut &str) -> Parsed<i64> {
    let sign = alt(('+'.value(1), '-'.value(-1)));
    let distance = (two_digits, opt(preceded(opt(':'), two_digits)))
        .verify_map(|(hours, minutes)| LocalTime::new(hours, minutes.unwrap_or(0), 0, 0));
    let signed = (sign, distance).map(|(sign, time)| sign * time.on_epoch_day().epoch_second());
    alt((one_of(['Z', 'z']).value(0), signed)).parse_next(input)
}

fn instant(input: &mut &str) -> Parsed<Instant> {
    let (date, time, offset) = (civil, then_time, offset).parse_next(input)?;
    let seconds = calendar::epoch_day(date) * SECONDS_IN_DAY + time.on_epoch_day().epoch_second();
    Instant::new(seconds - offset, time.nanosecond()).ok_or(EmptyError)
}

macro_rules! from_str {
    ($($type:ty: $parser:ident, $expected:literal;)*) => {$(
        impl FromStr for $type {
            type Err = InvalidValue;

            fn from_str(text: &str) -> Result<Self, InvalidValue> {
                $parser.parse(text).map_err(|_| InvalidValue($expected))
            }
        }
    )*};
}

from_str! {
    LocalDate: date, "a real date, such as 2024-02-29";
    LocalTime: time, "a time of day, such as 12:34:56.789";
    LocalDateTime: date_time, "a real date and time with no zone, such as 2024-02-29T12:34:56.789";
    Instant: instant, "a real date and time with its zone, such as 2024-02-29T12:34:56.789Z";
}
