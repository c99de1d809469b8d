//! Functions that fail on purpose.

use std::cell::Cell;
use std::num::ParseIntError;
use std::sync::Mutex;

use ferrow::{Params, Setup, SetupError};

#[derive(Debug, thiserror::Error)]
#[error("the count is unreadable")]
pub(crate) struct BadCount(#[from] ParseIntError);

#[ferrow::map]
pub(crate) fn check(count: &str) -> Result<i64, BadCount> {
    Ok(count.parse()?)
}

struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("dropped");
    }
}

#[ferrow::map]
pub(crate) fn explode(text: &str) -> &str {
    match text {
        "fine" => text,
        "payload" => std::panic::panic_any(Bomb),
        _ => panic!("boom: {text}"),
    }
}

#[ferrow::map(batch)]
pub(crate) fn short_batch(mut numbers: Vec<i64>) -> Vec<i64> {
    numbers.pop();
    numbers
}

pub(crate) struct Fragile {
    _bomb: Bomb,
}

impl Setup for Fragile {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        assert!(params.optional::<String>("early")?.is_none(), "set up badly");
        Ok(Self { _bomb: Bomb })
    }
}

#[ferrow::map]
pub(crate) fn panic_on_drop(_: &Fragile, number: i64) -> i64 {
    number
}

/// A parameter, which no call can change.
pub(crate) struct Dividend(i64);

impl Setup for Dividend {
    fn setup(_: &Params) -> Result<Self, SetupError> {
        Ok(Self(12))
    }
}

#[ferrow::map]
pub(crate) fn divide(divisor: i64) -> i64 {
    12 / divisor
}

#[ferrow::map]
pub(crate) fn divide_shared(dividend: &Dividend, divisor: i64) -> i64 {
    dividend.0 / divisor
}

#[ferrow::map]
pub(crate) async fn divide_later(divisor: i64) -> i64 {
    tokio::task::yield_now().await;
    12 / divisor
}

#[ferrow::flat_map]
pub(crate) fn divide_lazily(divisor: i64) -> impl Iterator<Item = i64> {
    std::iter::once_with(move || 12 / divisor)
}

#[ferrow::map(batch)]
pub(crate) fn divide_all(divisors: &[i64]) -> Vec<i64> {
    divisors.iter().map(|divisor| 12 / divisor).collect()
}

#[ferrow::map(batch)]
pub(crate) async fn divide_all_later(divisors: &[i64]) -> Vec<i64> {
    divide_all(divisors)
}

#[ferrow::map]
pub(crate) fn divide_in_place(dividend: &mut Dividend, divisor: i64) -> i64 {
    dividend.0 /= divisor;
    dividend.0
}

pub(crate) struct Inside<T>(T);

impl<T: Default + Send + 'static> Setup for Inside<T> {
    fn setup(_: &Params) -> Result<Self, SetupError> {
        Ok(Self(T::default()))
    }
}

#[ferrow::map]
pub(crate) async fn divide_in_cell(calls: &Inside<Cell<i64>>, divisor: i64) -> i64 {
    calls.0.replace(calls.0.get() + 1) / divisor
}

#[ferrow::map]
pub(crate) fn divide_in_lock(total: &Inside<Mutex<i64>>, divisor: i64) -> i64 {
    let mut total = total.0.lock().unwrap();
    *total += 12 / divisor;
    *total
}

#[ferrow::map]
pub(crate) fn divide_in_checked_lock(
    total: &Inside<Mutex<i64>>,
    divisor: i64,
) -> Result<i64, String> {
    let mut total = total.0.lock().map_err(|error| error.to_string())?;
    *total += 12 / divisor;
    Ok(*total)
}
