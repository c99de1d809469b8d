//! Window functions of each kind, and the steps that feed them.

use std::collections::BTreeMap;

use ferrow::Window;
use ferrow::types::Instant;

#[derive(ferrow::Row)]
pub(crate) struct Reading {
    key: i32,
    value: i64,
    gap: i64,
    time: i64,
}

#[derive(ferrow::Row)]
pub(crate) struct Value {
    value: i64,
}

#[ferrow::map]
pub(crate) fn reading(reading: Reading) -> Reading {
    reading
}

#[ferrow::filter]
pub(crate) fn has_value(_: Value) -> bool {
    true
}

#[ferrow::map(batch)]
pub(crate) fn values_at_once(values: Vec<Value>) -> Vec<i32> {
    vec![values.len() as i32; values.len()]
}

#[derive(ferrow::Row)]
pub(crate) struct Dated {
    at: Option<Instant>,
}

#[ferrow::map]
pub(crate) fn dated(millis: i64) -> Dated {
    Dated { at: (millis != 0).then(|| Instant::from_epoch_millis(millis)) }
}

fn line(key: i32, window: Window, contents: impl std::fmt::Display) -> String {
    format!("{key} {} {} {contents}", window.start(), window.max_timestamp())
}

/// Shows the order of its records. It fails for -1 and panics for -2, once it has changed.
#[derive(ferrow::Row, Default)]
pub(crate) struct Trail {
    text: String,
}

#[ferrow::aggregate]
impl Trail {
    fn accumulate(&mut self, Value { value }: Value) -> Result<(), &'static str> {
        self.text += &format!("{value},");
        assert_ne!(value, -2);
        if value == -1 { Err("it is negative") } else { Ok(()) }
    }

    fn merge(&mut self, other: Self) {
        self.text += &other.text;
    }
}

#[ferrow::window]
pub(crate) fn trail(key: i32, window: Window, trail: Trail) -> String {
    line(key, window, trail.text)
}

#[derive(ferrow::Row, Default)]
pub(crate) struct Tally {
    count: i32,
    sum: i64,
}

#[ferrow::aggregate(commutative)]
impl Tally {
    fn accumulate(&mut self, Value { value }: Value) {
        assert_ne!(value, -2);
        self.merge(Self { count: 1, sum: value });
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
    }
}

#[ferrow::window]
pub(crate) fn summed(key: i32, window: Window, tally: &Tally) -> String {
    line(key, window, format!("{}:{}", tally.count, tally.sum))
}

#[ferrow::window]
pub(crate) fn tally_all(
    window: Window,
    Tally { count, sum }: Tally,
) -> Result<String, &'static str> {
    if sum < 0 { Err("the sum is negative") } else { Ok(line(0, window, format!("{count}:{sum}"))) }
}

/// `Tally` in a later release. It cannot merge.
#[derive(ferrow::Row, Default)]
pub(crate) struct LaterTally {
    largest: Option<i64>,
    sum: i64,
    count: i64,
}

#[ferrow::aggregate]
impl LaterTally {
    fn accumulate(&mut self, Value { value }: Value) {
        *self = Self {
            largest: self.largest.max(Some(value)),
            sum: self.sum + value,
            count: self.count + 1,
        };
    }
}

#[ferrow::window]
pub(crate) fn later_tally(key: i32, window: Window, tally: LaterTally) -> String {
    line(key, window, format!("{}:{}:{:?}", tally.count, tally.sum, tally.largest))
}

fn mix(so_far: Reading, next: Reading) -> Reading {
    Reading { value: (so_far.value * 31 + next.value) % 1_000_003, ..next }
}

#[ferrow::window(reduce = mix)]
pub(crate) fn mixed(key: i32, window: Window, reading: Reading) -> Option<String> {
    (reading.value % 5 != 0).then(|| line(key, window, reading.value))
}

/// Gives a line for each three records or fewer.
#[ferrow::window]
pub(crate) fn listed(key: i32, window: Window, readings: Vec<Reading>) -> Vec<String> {
    let values: Vec<_> = readings.iter().map(|it| it.value).collect();
    values.chunks(3).map(|some| line(key, window, format!("{some:?}"))).collect()
}

#[ferrow::window]
pub(crate) fn values(_: Window, values: &[Value]) -> impl Iterator<Item = i64> {
    values.iter().map(|it| it.value)
}

/// For the cluster's job, which must give the double of each number once. Eight numbers are a group.
#[derive(ferrow::Row)]
pub(crate) struct Grouped {
    key: i64,
    group: i64,
    number: i64,
}

impl Grouped {
    fn of(number: i64) -> Self {
        let group = (number - 1) / 8;
        Self { key: group % 64, group, number }
    }
}

#[ferrow::map]
pub(crate) fn grouped(number: i64) -> Grouped {
    Grouped::of(number)
}

#[derive(ferrow::Row, Default)]
pub(crate) struct Numbers {
    counts: BTreeMap<i64, i32>,
}

#[ferrow::aggregate(commutative)]
impl Numbers {
    fn accumulate(&mut self, record: Grouped) {
        *self.counts.entry(record.number).or_default() += 1;
    }

    fn merge(&mut self, other: Self) {
        other
            .counts
            .into_iter()
            .for_each(|(it, count)| *self.counts.entry(it).or_default() += count);
    }
}

/// Each number is its own time, and is in two windows. The earlier gives it, if its group is whole.
#[ferrow::window]
pub(crate) fn whole_groups(window: Window, Numbers { counts }: Numbers) -> Vec<Grouped> {
    let middle = window.start().midpoint(window.end());
    let is_whole =
        |number: i64| (1..=8).all(|it| counts.contains_key(&((number - 1) / 8 * 8 + it)));
    let given = counts.range(middle..).filter(|(number, _)| is_whole(**number));
    given.flat_map(|(number, count)| (0..*count).map(|_| Grouped::of(*number))).collect()
}

#[ferrow::window]
pub(crate) fn doubles(_: Window, group: Vec<Grouped>) -> impl Iterator<Item = i64> {
    group.into_iter().map(|it| 2 * it.number)
}
