//! The Gregorian calendar over all of Java's two billion years, which no Rust time crate covers.
//!
//! The sums count from 1 March, so that a leap day is the last of its year, and in eras of 400
//! years, after which the calendar repeats.

const DAYS_IN_ERA: i64 = 146_097;
/// From 1 March of year 0 to 1 January 1970.
const EPOCH: i64 = 719_468;

/// A year, a month from 1 and a day from 1.
pub(super) type Civil = (i32, u8, u8);

pub(super) fn is_valid((year, month, day): Civil) -> bool {
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let length = match month {
        1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
        4 | 6 | 9 | 11 => 30,
        2 => 28 + u8::from(is_leap),
        _ => 0,
    };
    (1..=length).contains(&day)
}

fn days_before_year(year_of_era: i64) -> i64 {
    365 * year_of_era + year_of_era / 4 - year_of_era / 100 + year_of_era / 400
}

/// From March on, every five months have 153 days.
fn days_before_month(months_since_march: i64) -> i64 {
    (153 * months_since_march + 2) / 5
}

/// The days since 1 January 1970.
pub(super) fn epoch_day((year, month, day): Civil) -> i64 {
    let year = i64::from(year) - i64::from(month < 3);
    let day_of_year = days_before_month((i64::from(month) + 9) % 12) + i64::from(day) - 1;
    year.div_euclid(400) * DAYS_IN_ERA + days_before_year(year.rem_euclid(400)) + day_of_year
        - EPOCH
}

/// The date of a day, if its year fits.
pub(super) fn civil(epoch_day: i64) -> Option<Civil> {
    let days = epoch_day.checked_add(EPOCH)?;
    let day_of_era = days.rem_euclid(DAYS_IN_ERA);
    // Leap days make this guess at most one too high.
    let guess = day_of_era / 365;
    let year_of_era = guess - i64::from(days_before_year(guess) > day_of_era);
    let day_of_year = day_of_era - days_before_year(year_of_era);
    let months_since_march = (5 * day_of_year + 2) / 153;
    let month = (months_since_march + 2) % 12 + 1;
    let year = days.div_euclid(DAYS_IN_ERA) * 400 + year_of_era + i64::from(month < 3);
    let day = day_of_year - days_before_month(months_since_march) + 1;
    Some((year.try_into().ok()?, month as u8, day as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_every_day_of_three_eras() {
        let dates = (-400..800)
            .flat_map(|year| {
                (1..=12).flat_map(move |month| (1..=31).map(move |d| (year, month, d)))
            })
            .filter(|date| is_valid(*date));
        // LocalDate.of(-400, 1, 1).toEpochDay()
        for (date, day) in dates.zip(-865_625..) {
            assert_eq!((epoch_day(date), civil(day)), (day, Some(date)));
        }
    }
}
