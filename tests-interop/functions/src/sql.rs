//! SQL functions.

use std::collections::BTreeMap;

use ferrow::types::{BigDecimal, Instant, LocalDate, LocalDateTime, LocalTime};
use ferrow::{Params, Setup, SetupError};

#[ferrow::scalar]
pub(crate) fn repeated(text: Option<&str>, times: i64) -> Result<Option<String>, &'static str> {
    let times = usize::try_from(times).map_err(|_| "times is negative")?;
    Ok(text.map(|text| text.repeat(times)))
}

#[ferrow::scalar]
pub(crate) fn process_id() -> i64 {
    std::process::id().into()
}

#[ferrow::scalar(fold)]
pub(crate) fn folded(number: f64) -> f64 {
    number * 2.0
}

#[ferrow::scalar(decimal(6, 2))]
pub(crate) fn tenfold_price(price: BigDecimal) -> Result<BigDecimal, &'static str> {
    Ok(BigDecimal::new(10 * price.unscaled_at(3).ok_or("too fine")?, 3))
}

#[derive(ferrow::Row)]
pub(crate) struct Transfer<'a> {
    payer: &'a str,
    payee: &'a str,
}

#[ferrow::scalar]
pub(crate) fn reversed(transfer: Option<Transfer<'_>>) -> Option<Transfer<'_>> {
    transfer.map(|Transfer { payer, payee }| Transfer { payer: payee, payee: payer })
}

#[ferrow::scalar]
pub(crate) fn second_of(pair: (i32, &str)) -> &str {
    pair.1
}

#[derive(ferrow::Row)]
pub(crate) struct Mixed {
    flag: bool,
    bytes: Vec<u8>,
    numbers: Vec<Option<i32>>,
    counts: BTreeMap<String, Vec<i64>>,
    #[ferrow(decimal(30, 4))]
    wide: BigDecimal,
    on_day: LocalDate,
    at_time: LocalTime,
    local_at: LocalDateTime,
    instant_at: Instant,
}

#[ferrow::scalar]
pub(crate) fn echo_mixed(mixed: Mixed) -> Mixed {
    mixed
}

pub(crate) struct Greeting(String);

impl Setup for Greeting {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        Ok(Self(params.get("greeting")?))
    }
}

#[ferrow::scalar]
pub(crate) fn greet(Greeting(greeting): &Greeting, names: &[&str]) -> String {
    format!("{greeting} {}", names.join(" and "))
}

#[derive(ferrow::Row)]
pub(crate) struct Token<'a> {
    word: &'a str,
    place: i32,
}

#[ferrow::table]
pub(crate) fn tokens(text: Option<&str>) -> impl Iterator<Item = Token<'_>> {
    let words = text.into_iter().flat_map(str::split_whitespace);
    words.zip(1..).map(|(word, place)| Token { word, place })
}

#[ferrow::table]
pub(crate) fn up_to(last: i64) -> std::ops::RangeInclusive<i64> {
    1..=last
}

/// The most frequent text, and of those the last in order.
#[derive(ferrow::Row, Default)]
pub(crate) struct Favourite {
    counts: BTreeMap<String, i64>,
}

#[ferrow::aggregate]
impl Favourite {
    fn accumulate(&mut self, text: Option<&str>) {
        self.add(text, 1);
    }

    fn retract(&mut self, text: Option<&str>) {
        self.add(text, -1);
    }

    fn merge(&mut self, other: Self) {
        other.counts.iter().for_each(|(text, count)| self.add(Some(text), *count));
    }

    fn value(&self) -> Option<&str> {
        let seen = self.counts.iter().filter(|(_, count)| **count > 0);
        seen.max_by_key(|(_, count)| **count).map(|(text, _)| text.as_str())
    }

    fn add(&mut self, text: Option<&str>, count: i64) {
        if let Some(text) = text {
            *self.counts.entry(text.to_owned()).or_default() += count;
        }
    }
}

/// It can neither retract nor merge.
#[derive(ferrow::Row, Default)]
pub(crate) struct CheckedProduct {
    product: Option<i64>,
}

#[ferrow::aggregate]
impl CheckedProduct {
    fn accumulate(&mut self, factor: i64) -> Result<(), &'static str> {
        self.product = Some(self.value().checked_mul(factor).ok_or("the product overflows")?);
        Ok(())
    }

    fn value(&self) -> i64 {
        self.product.unwrap_or(1)
    }
}

/// After the prefix `co`, it has the name of one of Flink's functions.
#[ferrow::scalar]
pub(crate) fn unt() -> bool {
    true
}

#[ferrow::scalar(deterministic)]
pub(crate) fn halved(number: i64) -> i64 {
    number / 2
}

/// Counts its calls in one subtask.
#[derive(Default)]
pub(crate) struct Calls(i64);

impl Setup for Calls {
    fn setup(_: &Params) -> Result<Self, SetupError> {
        Ok(Self::default())
    }
}

#[ferrow::scalar]
pub(crate) fn ticket(calls: &mut Calls, _row: i64) -> i64 {
    calls.0 += 1;
    calls.0
}

#[ferrow::table(deterministic)]
pub(crate) fn twice(number: i64) -> [i64; 2] {
    [number; 2]
}

#[derive(ferrow::Row, Default)]
pub(crate) struct Mean {
    sum: i64,
    rows: i64,
}

#[ferrow::aggregate(deterministic)]
impl Mean {
    fn accumulate(&mut self, number: i64) {
        self.merge(Self { sum: number, rows: 1 });
    }

    fn retract(&mut self, number: i64) {
        self.merge(Self { sum: -number, rows: -1 });
    }

    fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.rows += other.rows;
    }

    fn value(&self) -> Option<f64> {
        (self.rows > 0).then(|| self.sum as f64 / self.rows as f64)
    }
}

#[derive(ferrow::Row)]
pub(crate) struct Boxed {
    x: i64,
}

#[ferrow::scalar]
pub(crate) fn boxed(x: i64) -> Boxed {
    Boxed { x }
}
