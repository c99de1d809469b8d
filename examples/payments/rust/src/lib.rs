//! Totals each card's approved payments in euros, for each window.

use ferrow::Window;

#[derive(ferrow::Row, serde::Deserialize)]
struct Payment<'a> {
    card: i64,
    cents: i64,
    currency: &'a str,
    approved: bool,
    time: i64,
}

#[derive(ferrow::Row)]
struct Spend {
    card: i64,
    cents: i64,
}

#[derive(ferrow::Row, Default)]
struct Total {
    count: i64,
    cents: i64,
}

#[derive(ferrow::Row, Debug, PartialEq)]
struct Report {
    card: i64,
    end: i64,
    count: i64,
    cents: i64,
}

#[ferrow::map]
fn parse(message: &[u8]) -> serde_json::Result<Payment<'_>> {
    serde_json::from_slice(message)
}

#[ferrow::filter]
fn approved(payment: Payment<'_>) -> bool {
    payment.approved
}

#[ferrow::map]
fn in_euros(Payment { card, cents, currency, .. }: Payment<'_>) -> Result<Spend, String> {
    let per_hundred = match currency {
        "EUR" => 100,
        "GBP" => 117,
        "USD" => 92,
        other => return Err(format!("there is no rate for {other}")),
    };
    Ok(Spend { card, cents: cents * per_hundred / 100 })
}

#[ferrow::aggregate(commutative)]
impl Total {
    fn accumulate(&mut self, spend: Spend) {
        self.count += 1;
        self.cents += spend.cents;
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.cents += other.cents;
    }
}

#[ferrow::window]
fn report(card: i64, window: Window, Total { count, cents }: Total) -> Report {
    Report { card, end: window.end(), count, cents }
}

ferrow::export!(parse, approved, in_euros, report);

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ferrow::window::{Harness, Windows};

    use super::*;

    #[test]
    fn a_window_is_reported_once_the_watermark_passes_it() -> Result<(), ferrow::SetupError> {
        let mut job = Harness::<report>::new(Windows::tumbling(Duration::from_secs(10)))?;
        for (time, cents) in [(9_000, 250), (11_000, 999), (1_000, 100)] {
            job.process(7_i64, Some(time), Spend { card: 7, cents })?;
        }
        job.advance_watermark(10_000)?;
        assert_eq!(
            job.take_outputs::<Report>(),
            [Report { card: 7, end: 10_000, count: 2, cents: 350 }]
        );
        Ok(())
    }
}
