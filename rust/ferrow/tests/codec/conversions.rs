//! Other crates' numbers and times convert exactly, or fail.

use std::fmt::Debug;
use std::str::FromStr;

use ferrow::types::{BigDecimal, Instant, LocalDate, LocalDateTime, LocalTime};

use crate::{decode, encode, holds, misfits, parsed};

const LAST_OF_1969: &str = "ffffffffffffffff 3b9ac9ff";
const LAST_INSTANT: &str = "00701cd2fa9578ff 3b9ac9ff";
const LEAP_DAY: &str = "000007e8021d 0c22382f072f40";
const END_OF_DAY: &str = "173b3b3b9ac9ff";

/// Checks that `Theirs` holds each of `inside` exactly, and refuses each of `outside`.
#[track_caller]
fn spans<Ours, Theirs>(inside: [&str; 2], outside: [&str; 2])
where
    Ours: FromStr<Err: Debug> + TryFrom<Theirs> + PartialEq + Debug,
    Theirs: TryFrom<Ours>,
{
    for text in inside {
        let theirs = Theirs::try_from(parsed(text)).ok();
        assert_eq!(theirs.and_then(|theirs| Ours::try_from(theirs).ok()), Some(parsed(text)));
    }
    for text in outside {
        assert!(Theirs::try_from(parsed(text)).is_err(), "{text}");
    }
}

#[test]
fn with_num_bigint() {
    let number = -(num_bigint::BigInt::from(1) << 128_u8);
    holds("BigInteger", number, "00000015 ff00000000000000000000000000000000");
}

#[test]
fn with_bigdecimal() {
    let tenth_power = |scale| bigdecimal::BigDecimal::new(1.into(), scale);
    holds("BigDecimal", tenth_power(i32::MAX.into()), "00000002 7fffffff");
    holds("DECIMAL(10, 2)", parsed::<bigdecimal::BigDecimal>("19.99"), "00000000000007cf");
    misfits(encode("BigDecimal", &tenth_power(1 << 31)), "", "Java's BigDecimal");
}

#[test]
fn with_rust_decimal() {
    use rust_decimal::Decimal;
    spans::<BigDecimal, Decimal>(
        ["-79228162514264337593543950335", "1E-28"],
        ["-79228162514264337593543950336", "1E-29"],
    );
    holds("BigDecimal", Decimal::new(100, 2), "00000005 64 00000002");
    assert_eq!(decode::<Decimal>("BigDecimal", "00000003 ffffffff").unwrap(), 100.into());
    // This fits in 96 bits only without its trailing zeros.
    holds(
        "DECIMAL(38, 18)",
        parsed::<Decimal>("123456789012345.5"),
        "0000000e06163e665beb7a2b0d280df60000",
    );
    let tiny = decode::<Decimal>("BigDecimal", "00000002 7fffffff");
    misfits(tiny, "", "rust_decimal::Decimal; use ferrow::types::BigDecimal");
}

#[test]
fn with_chrono() {
    use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Utc};
    holds("Instant", DateTime::from_timestamp_nanos(-1), LAST_OF_1969);
    holds("LocalTime", parsed::<NaiveTime>("23:59:59.999999999"), END_OF_DAY);
    holds("LocalDateTime", parsed::<NaiveDateTime>("2024-02-29T12:34:56.789"), LEAP_DAY);
    spans::<LocalDate, NaiveDate>(
        ["-262143-01-01", "+262142-12-31"],
        ["-262144-12-31", "+262143-01-01"],
    );
    misfits(decode::<DateTime<Utc>>("Instant", LAST_INSTANT), "", "use ferrow::types::Instant");

    let leap_second = parsed::<NaiveDateTime>("2016-12-31T23:59:60");
    assert!(LocalTime::try_from(leap_second.time()).is_err());
    misfits(encode("Instant", &leap_second.and_utc()), "", "Java's Instant");
}

#[test]
fn with_jiff() {
    use jiff::{Timestamp, civil};
    holds("Instant", Timestamp::from_nanosecond(-1).unwrap(), LAST_OF_1969);
    holds("LocalTime", civil::Time::MAX, END_OF_DAY);
    holds("LocalDateTime", civil::date(2024, 2, 29).at(12, 34, 56, 789_000_000), LEAP_DAY);
    spans::<Instant, Timestamp>(
        ["-9999-01-02T01:59:59Z", "9999-12-30T22:00:00.999999999Z"],
        ["-9999-01-02T01:59:58.999999999Z", "9999-12-30T22:00:01Z"],
    );
    // The second of those outside is 2024 if it is cut to 16 bits.
    spans::<LocalDate, civil::Date>(
        ["-9999-01-01", "9999-12-31"],
        ["-10000-12-31", "+67560-01-01"],
    );
}

#[test]
fn with_time() {
    use time::{Date, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcOffset};
    let utc = OffsetDateTime::from_unix_timestamp_nanos(-1).unwrap();
    holds("Instant", utc.to_offset(UtcOffset::from_hms(8, 0, 0).unwrap()), LAST_OF_1969);
    holds("LocalTime", Time::from_hms_nano(23, 59, 59, 999_999_999).unwrap(), END_OF_DAY);
    let leap_day = Date::from_calendar_date(2024, Month::February, 29).unwrap();
    holds("LocalDateTime", leap_day.with_hms_milli(12, 34, 56, 789).unwrap(), LEAP_DAY);
    spans::<LocalDateTime, PrimitiveDateTime>(
        ["-9999-01-01T00:00", "9999-12-31T23:59:59.999999999"],
        ["-10000-12-31T23:59:59.999999999", "+10000-01-01T00:00"],
    );
    misfits(decode::<OffsetDateTime>("Instant", LAST_INSTANT), "", "use ferrow::types::Instant");
}

#[test]
fn decimals_that_only_java_tells_apart_are_never_merged() {
    use std::collections::{BTreeMap, BTreeSet};

    use ferrow::{Decoder, Scratch};
    use rust_decimal::Decimal;

    // 1.0 and 1.00, each after `flag` and before `value`.
    let two = |flag: &str, value: &str| {
        hex::decode(format!(
            "00000002{flag}000000050a00000001{value}{flag}000000056400000002{value}"
        ))
        .unwrap()
    };
    let (map, set, list, scratch) = (two("", "0001"), two("00", ""), two("", ""), Scratch::new());
    let maps =
        Decoder::<BTreeMap<Decimal, bool>>::new(&"Map<BigDecimal, Boolean>".parse().unwrap());
    let sets = |schema: &str| Decoder::<BTreeSet<Decimal>>::new(&schema.parse().unwrap()).unwrap();
    let errors = [
        maps.unwrap().decode(&map, &scratch).unwrap_err(),
        sets("Set<BigDecimal>").decode(&set, &scratch).unwrap_err(),
    ];
    assert!(errors.iter().all(|it| it.to_string().contains("one scale")), "{errors:?}");
    assert_eq!(sets("List<BigDecimal>").decode(&list, &scratch).unwrap().len(), 1);
}
