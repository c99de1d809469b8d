//! The `java.time` classes that Flink has serializers for.

use std::ops::RangeInclusive;

use super::calendar;

const NANOS_IN_SECOND: u32 = 1_000_000_000;
pub(super) const SECONDS_IN_DAY: i64 = 86_400;
const NANOS_IN_MILLI: u32 = 1_000_000;

/// A point in time. It binds to `Instant`, `Date`, `Time`, `Timestamp` and `TIMESTAMP_LTZ`.
///
/// It prints and parses as in `2024-02-29T12:34:56.789Z`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant {
    seconds: i64,
    nanos: u32,
}

impl Instant {
    /// A billion years each way.
    const SECONDS: RangeInclusive<i64> = -31_557_014_167_219_200..=31_556_889_864_403_199;

    /// The instant this long after the start of 1970 in UTC, if Java has it.
    pub fn new(seconds: i64, nanos: u32) -> Option<Self> {
        (Self::SECONDS.contains(&seconds) && nanos < NANOS_IN_SECOND)
            .then_some(Self { seconds, nanos })
    }

    /// The instant this many milliseconds after the start of 1970 in UTC.
    pub fn from_epoch_millis(millis: i64) -> Self {
        let nanos = millis.rem_euclid(1000) as u32 * NANOS_IN_MILLI;
        Self { seconds: millis.div_euclid(1000), nanos }
    }

    /// The instant this many nanoseconds after the start of 1970 in UTC, if Java has it.
    pub fn from_epoch_nanos(nanos: i128) -> Option<Self> {
        let second = NANOS_IN_SECOND.into();
        Self::new(nanos.div_euclid(second).try_into().ok()?, nanos.rem_euclid(second) as u32)
    }

    /// The nanoseconds since 1970.
    pub fn epoch_nanos(self) -> i128 {
        i128::from(self.seconds) * i128::from(NANOS_IN_SECOND) + i128::from(self.nanos)
    }

    /// The whole seconds since 1970, rounded down.
    pub fn epoch_second(self) -> i64 {
        self.seconds
    }

    /// The nanoseconds into that second.
    pub fn nanosecond(self) -> u32 {
        self.nanos
    }

    /// The whole milliseconds since 1970, rounded down, if they fit.
    pub fn epoch_millis(self) -> Option<i64> {
        self.epoch_nanos().div_euclid(NANOS_IN_MILLI.into()).try_into().ok()
    }

    /// What [`epoch_millis`](Self::epoch_millis) leaves out.
    pub(crate) fn nano_of_milli(self) -> u32 {
        self.nanos % NANOS_IN_MILLI
    }

    pub(crate) fn from_millis_and_nanos(millis: i64, nano_of_milli: u32) -> Option<Self> {
        let Self { seconds, nanos } = Self::from_epoch_millis(millis);
        (nano_of_milli < NANOS_IN_MILLI).then(|| Self { seconds, nanos: nanos + nano_of_milli })
    }

    /// The day since 1970, and the time of that day, in UTC.
    pub(crate) fn day_and_time(self) -> (i64, LocalTime) {
        let second = self.seconds.rem_euclid(SECONDS_IN_DAY) as u32;
        (self.seconds.div_euclid(SECONDS_IN_DAY), LocalTime { second, nanos: self.nanos })
    }
}

/// A date with no time zone. It binds to `LocalDate` and SQL's `DATE`.
///
/// It prints and parses as in `2024-02-29`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalDate(pub(super) calendar::Civil);

impl LocalDate {
    const MAX_YEAR: u32 = 999_999_999;

    /// The date, if it exists. Months and days count from 1.
    pub fn new(year: i32, month: u8, day: u8) -> Option<Self> {
        let civil = (year, month, day);
        (year.unsigned_abs() <= Self::MAX_YEAR && calendar::is_valid(civil)).then_some(Self(civil))
    }

    /// The date this many days after 1 January 1970, if Java has it.
    pub fn from_epoch_day(days: i64) -> Option<Self> {
        let (year, month, day) = calendar::civil(days)?;
        Self::new(year, month, day)
    }

    /// The days since 1 January 1970.
    pub fn epoch_day(self) -> i64 {
        calendar::epoch_day(self.0)
    }

    /// The year. Year 0 is 1 BC.
    pub fn year(self) -> i32 {
        self.0.0
    }

    /// From 1 to 12.
    pub fn month(self) -> u8 {
        self.0.1
    }

    /// The day of the month, from 1.
    pub fn day(self) -> u8 {
        self.0.2
    }
}

/// A time of day with no time zone. It binds to `LocalTime` and SQL's `TIME`.
///
/// It prints and parses as in `12:34:56.789`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalTime {
    /// Since midnight.
    second: u32,
    nanos: u32,
}

impl LocalTime {
    /// The time, if it exists. Java has no leap seconds.
    pub fn new(hour: u8, minute: u8, second: u8, nanos: u32) -> Option<Self> {
        let is_valid = hour < 24 && minute < 60 && second < 60 && nanos < NANOS_IN_SECOND;
        let second = u32::from(hour) * 3600 + u32::from(minute) * 60 + u32::from(second);
        is_valid.then_some(Self { second, nanos })
    }

    /// From 0 to 23.
    pub fn hour(self) -> u8 {
        (self.second / 3600) as u8
    }

    /// From 0 to 59.
    pub fn minute(self) -> u8 {
        (self.second / 60 % 60) as u8
    }

    /// From 0 to 59.
    pub fn second(self) -> u8 {
        (self.second % 60) as u8
    }

    /// The nanoseconds into the second.
    pub fn nanosecond(self) -> u32 {
        self.nanos
    }

    /// This time on 1 January 1970 in UTC.
    #[doc(hidden)]
    pub fn on_epoch_day(self) -> Instant {
        Instant { seconds: self.second.into(), nanos: self.nanos }
    }

    /// The reverse of [`on_epoch_day`](Self::on_epoch_day).
    #[doc(hidden)]
    pub fn from_epoch_day_instant(instant: Instant) -> Option<Self> {
        let (day, time) = instant.day_and_time();
        (day == 0).then_some(time)
    }
}

/// A date and time with no time zone. It binds to `LocalDateTime` and SQL's `TIMESTAMP`.
///
/// It prints and parses as in `2024-02-29T12:34:56.789`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalDateTime {
    /// The date.
    pub date: LocalDate,
    /// The time of that day.
    pub time: LocalTime,
}

impl LocalDateTime {
    /// What a clock in UTC shows at `instant`, if Java has that year.
    pub fn from_utc(instant: Instant) -> Option<Self> {
        let (day, time) = instant.day_and_time();
        Some(Self { date: LocalDate::from_epoch_day(day)?, time })
    }

    /// The instant at which a clock in UTC shows this.
    pub fn to_utc(self) -> Instant {
        let Instant { seconds, nanos } = self.time.on_epoch_day();
        Instant { seconds: self.date.epoch_day() * SECONDS_IN_DAY + seconds, nanos }
    }
}
