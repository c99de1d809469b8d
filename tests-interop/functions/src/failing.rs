//! Functions that fail on purpose.

use std::num::ParseIntError;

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
