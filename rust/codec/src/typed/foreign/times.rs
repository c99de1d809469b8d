//! `chrono`, `jiff` and `time`. All have fewer years than Java.

#[cfg(feature = "chrono")]
mod with_chrono {
    use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, Timelike};

    use crate::types::{Instant, LocalDate, LocalDateTime, LocalTime};

    convert!(
        Instant,
        chrono::DateTime<chrono::Utc>,
        |x| DateTime::from_timestamp(x.epoch_second(), x.nanosecond()),
        |x| Instant::new(x.timestamp(), x.timestamp_subsec_nanos()),
    );
    convert!(
        LocalDate,
        chrono::NaiveDate,
        |x| NaiveDate::from_ymd_opt(x.year(), x.month().into(), x.day().into()),
        |x| LocalDate::new(x.year(), x.month() as u8, x.day() as u8),
    );
    convert!(
        LocalTime,
        chrono::NaiveTime,
        |x| {
            let [hour, minute, second] = [x.hour(), x.minute(), x.second()].map(u32::from);
            NaiveTime::from_hms_nano_opt(hour, minute, second, x.nanosecond())
        },
        |x| LocalTime::new(x.hour() as u8, x.minute() as u8, x.second() as u8, x.nanosecond()),
    );
    convert!(
        LocalDateTime,
        chrono::NaiveDateTime,
        |x| Some(NaiveDate::try_from(x.date).ok()?.and_time(x.time.try_into().ok()?)),
        |x| LocalDateTime::from_parts(x.date(), x.time()),
    );
}

#[cfg(feature = "jiff")]
mod with_jiff {
    use jiff::Timestamp;
    use jiff::civil::{Date, Time};

    use crate::types::{Instant, LocalDate, LocalDateTime, LocalTime};

    convert!(
        Instant,
        jiff::Timestamp,
        |x| Timestamp::new(x.epoch_second(), x.nanosecond().cast_signed()).ok(),
        |x| Instant::from_epoch_nanos(x.as_nanosecond()),
    );
    convert!(
        LocalDate,
        jiff::civil::Date,
        |x| Date::new(x.year().try_into().ok()?, x.month() as i8, x.day() as i8).ok(),
        |x| LocalDate::new(x.year().into(), x.month() as u8, x.day() as u8),
    );
    convert!(
        LocalTime,
        jiff::civil::Time,
        |x| {
            let [hour, minute, second] = [x.hour(), x.minute(), x.second()].map(u8::cast_signed);
            Time::new(hour, minute, second, x.nanosecond().cast_signed()).ok()
        },
        |x| {
            let [hour, minute, second] = [x.hour(), x.minute(), x.second()].map(i8::cast_unsigned);
            LocalTime::new(hour, minute, second, x.subsec_nanosecond().cast_unsigned())
        },
    );
    convert!(
        LocalDateTime,
        jiff::civil::DateTime,
        |x| Some(Date::try_from(x.date).ok()?.to_datetime(x.time.try_into().ok()?)),
        |x| LocalDateTime::from_parts(x.date(), x.time()),
    );
}

#[cfg(feature = "time")]
mod with_time {
    use time::{Date, OffsetDateTime, Time};

    use crate::types::{Instant, LocalDate, LocalDateTime, LocalTime};

    convert!(
        Instant,
        time::OffsetDateTime,
        |x| OffsetDateTime::from_unix_timestamp_nanos(x.epoch_nanos()).ok(),
        |x| Instant::from_epoch_nanos(x.unix_timestamp_nanos()),
    );
    convert!(
        LocalDate,
        time::Date,
        |x| Date::from_calendar_date(x.year(), x.month().try_into().ok()?, x.day()).ok(),
        |x| LocalDate::new(x.year(), x.month().into(), x.day()),
    );
    convert!(
        LocalTime,
        time::Time,
        |x| Time::from_hms_nano(x.hour(), x.minute(), x.second(), x.nanosecond()).ok(),
        |x| LocalTime::new(x.hour(), x.minute(), x.second(), x.nanosecond()),
    );
    convert!(
        LocalDateTime,
        time::PrimitiveDateTime,
        |x| Some(Date::try_from(x.date).ok()?.with_time(x.time.try_into().ok()?)),
        |x| LocalDateTime::from_parts(x.date(), x.time()),
    );
}

#[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
mod parts {
    use crate::types::{LocalDate, LocalDateTime, LocalTime};

    impl LocalDateTime {
        pub(in crate::typed::foreign) fn from_parts(
            date: impl TryInto<LocalDate>,
            time: impl TryInto<LocalTime>,
        ) -> Option<Self> {
            Some(Self { date: date.try_into().ok()?, time: time.try_into().ok()? })
        }
    }
}
