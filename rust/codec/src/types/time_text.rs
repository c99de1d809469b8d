//! Dates and times in ISO 8601, as Java prints them but with the seconds always shown.

use std::fmt::{self, Display};
use std::ops::RangeBounds;
use std::str::FromStr;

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

/// SQL and Python put a space where ISO 8601 has a `T`.
const BEFORE_TIME: [char; 3] = ['T', 't', ' '];

fn digits(text: &str, count: impl RangeBounds<usize>) -> Option<&str> {
    (count.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())).then_some(text)
}

fn two_digits(text: &str) -> Option<u8> {
    digits(text, 2..=2)?.parse().ok()
}

fn civil(text: &str) -> Option<Civil> {
    let (rest, day) = text.rsplit_once('-')?;
    let (year, month) = rest.rsplit_once('-')?;
    digits(year.strip_prefix(['+', '-']).unwrap_or(year), 4..)?;
    let date = (year.parse().ok()?, two_digits(month)?, two_digits(day)?);
    calendar::is_valid(date).then_some(date)
}

fn date(text: &str) -> Option<LocalDate> {
    let (year, month, day) = civil(text)?;
    LocalDate::new(year, month, day)
}

fn time(text: &str) -> Option<LocalTime> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, rest) = rest.split_once(':').unwrap_or((rest, "00"));
    let (second, fraction) = rest.split_once('.').unwrap_or((rest, "0"));
    let nanos =
        digits(fraction, 1..=9)?.parse::<u32>().ok()? * 10_u32.pow(9 - fraction.len() as u32);
    LocalTime::new(two_digits(hour)?, two_digits(minute)?, two_digits(second)?, nanos)
}

fn date_time(text: &str) -> Option<LocalDateTime> {
    let (day, time_of_day) = text.split_once(BEFORE_TIME)?;
    Some(LocalDateTime { date: date(day)?, time: time(time_of_day)? })
}

/// The seconds by which a zone is ahead of UTC.
fn offset(zone: &str) -> Option<i64> {
    let (sign, distance) = match zone.split_at_checked(1)? {
        ("Z" | "z", "") => return Some(0),
        ("+", distance) => (1, distance),
        ("-", distance) => (-1, distance),
        _ => return None,
    };
    let (hours, minutes) = match distance.split_at_checked(2)? {
        (hours, "") => (hours, "00"),
        (hours, rest) => (hours, rest.strip_prefix(':').unwrap_or(rest)),
    };
    let distance = LocalTime::new(two_digits(hours)?, two_digits(minutes)?, 0, 0)?;
    Some(sign * distance.on_epoch_day().epoch_second())
}

fn instant(text: &str) -> Option<Instant> {
    let (day, rest) = text.split_once(BEFORE_TIME)?;
    let (time_of_day, zone) = rest.split_at(rest.find(['Z', 'z', '+', '-'])?);
    let (date, time) = (civil(day)?, time(time_of_day)?);
    let seconds = calendar::epoch_day(date) * SECONDS_IN_DAY + time.on_epoch_day().epoch_second();
    Instant::new(seconds - offset(zone)?, time.nanosecond())
}

macro_rules! from_str {
    ($($type:ty: $parser:ident, $expected:literal;)*) => {$(
        impl FromStr for $type {
            type Err = InvalidValue;

            fn from_str(text: &str) -> Result<Self, InvalidValue> {
                $parser(text).ok_or(InvalidValue($expected))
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
