//! Window functions in the harness. `tests-interop` holds the windows themselves to Flink's.

use std::time::Duration;

use ferrow::window::{Harness, Windows};
use ferrow::{Params, Setup, SetupError, Window};

const TEN: Duration = Duration::from_millis(10);

#[derive(ferrow::Row, Debug, PartialEq)]
struct Spend {
    cents: i64,
}

#[derive(ferrow::Row, Default)]
struct Total {
    cents: i64,
}

#[ferrow::aggregate(commutative)]
impl Total {
    fn accumulate(&mut self, spend: &Spend) -> Result<(), &'static str> {
        self.cents += spend.cents;
        if spend.cents < 0 { Err("a refund") } else { Ok(()) }
    }

    fn merge(&mut self, other: Self) {
        self.cents += other.cents;
    }
}

#[ferrow::window]
fn report(card: &str, window: Window, total: Total) -> (&str, i64, i64, i64) {
    (card, window.start(), window.end(), total.cents)
}

type Report = (&'static str, i64, i64, i64);

fn spend(job: &mut Harness<report>, time: i64, cents: i64) {
    job.process("ann", Some(time), Spend { cents }).unwrap();
}

#[test]
fn sliding_windows_fire_in_order_with_their_last_time() {
    let mut job = Harness::<report>::new(Windows::sliding(2 * TEN, TEN).with_offset(1)).unwrap();
    spend(&mut job, -3, 1);
    spend(&mut job, 4, 2);
    job.advance_watermark(10).unwrap();
    let fired = job.take_timed_outputs::<Report>().into_iter().map(|it| (it.value, it.timestamp));
    let expected = [(("ann", -19, 1, 1), Some(0)), (("ann", -9, 11, 3), Some(10))];
    assert_eq!(fired.collect::<Vec<_>>(), expected);
}

#[test]
fn a_late_record_fires_again_or_is_set_aside() {
    let mut job =
        Harness::<report>::new(Windows::tumbling(TEN).with_allowed_lateness(TEN)).unwrap();
    for (watermark, cents) in [(0, 1), (9, 2), (19, 4)] {
        job.advance_watermark(watermark).unwrap();
        spend(&mut job, 5, cents);
    }
    assert_eq!(job.take_outputs::<Report>(), [("ann", 0, 10, 1), ("ann", 0, 10, 3)]);
    assert_eq!(job.take_late_records::<Spend>(), [Spend { cents: 4 }]);
}

#[test]
fn a_record_joins_two_sessions_unless_it_fails() {
    let mut job = Harness::<report>::new(Windows::sessions(TEN)).unwrap();
    [(0, 1), (20, 2), (50, 4)].into_iter().for_each(|(time, cents)| spend(&mut job, time, cents));
    let error = job.process("ann", Some(10), Spend { cents: -1 }).unwrap_err();
    assert!(error.to_string().ends_with("returned an error: a refund"), "{error}");
    job.process_with_gap("ann", Some(25), Spend { cents: 8 }, 3 * TEN).unwrap();
    job.advance_watermark(i64::MAX).unwrap();
    assert_eq!(job.take_outputs::<Report>(), [("ann", 0, 10, 1), ("ann", 20, 60, 14)]);
}

#[test]
fn a_continuous_trigger_follows_the_clock() {
    let windows = Windows::tumbling(3 * TEN).with_continuous_trigger(TEN).in_processing_time();
    let mut job = Harness::<report>::new(windows.purging()).unwrap();
    for (now, cents) in [(1, 1), (12, 2), (13, 4), (100, 8)] {
        job.advance_processing_time(now).unwrap();
        job.process("ann", None, Spend { cents }).unwrap();
    }
    assert_eq!(job.take_outputs::<Report>(), [("ann", 0, 30, 1), ("ann", 0, 30, 6)]);
}

struct Least(i64);

impl Setup for Least {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        Ok(Self(params.get("least")?))
    }
}

#[ferrow::window]
fn large(least: &Least, _: Window, spends: &[Spend]) -> Vec<i64> {
    spends.iter().map(|it| it.cents).filter(|cents| *cents >= least.0).collect()
}

#[test]
fn a_sliding_count_window_has_the_last_records() {
    let params = Params::new().with("least", "3");
    let mut job = Harness::<large>::with_params(Windows::sliding_count(3, 2), &params).unwrap();
    (1..=6).for_each(|cents| job.process((), None, Spend { cents }).unwrap());
    assert_eq!(job.take_outputs::<i64>(), [3, 4, 4, 5, 6]);
}

fn larger(one: Spend, other: Spend) -> Spend {
    if other.cents > one.cents { other } else { one }
}

#[ferrow::window(reduce = larger)]
fn largest(_: i32, _: Window, spend: Spend) -> Result<Vec<u8>, std::num::TryFromIntError> {
    Ok(vec![spend.cents.try_into()?; 2])
}

#[test]
fn bytes_are_one_output_and_an_error_fails_the_job() {
    let mut job = Harness::<largest>::new(Windows::count(2)).unwrap();
    [7, 5, 300].into_iter().for_each(|cents| job.process(1, None, Spend { cents }).unwrap());
    assert_eq!(job.take_outputs::<Vec<u8>>(), [[7, 7]]);
    assert!(
        job.process(1, None, Spend { cents: 1 }).unwrap_err().to_string().contains("out of range")
    );
}

#[test]
fn a_key_of_another_type_is_refused() {
    let mut job = Harness::<report>::new(Windows::tumbling(TEN)).unwrap();
    assert!(
        job.process(1, Some(1), Spend { cents: 1 }).unwrap_err().to_string().contains("String")
    );
}
