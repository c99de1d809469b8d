//! Async functions.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use ferrow::{Params, Setup, SetupError};
use tokio::task::yield_now;
use tokio::time::sleep;

/// Counts the calls that are open.
pub(crate) struct Open(Cell<i32>);

impl Setup for Open {
    fn setup(_: &Params) -> Result<Self, SetupError> {
        Ok(Self(Cell::new(0)))
    }
}

/// Gives its input after as many milliseconds, with the number of calls that were open at its start.
#[ferrow::map]
pub(crate) async fn nap(open: &Open, millis: i64) -> Result<(i64, i32), &'static str> {
    assert!(millis != -2, "a bad dream");
    let time = Duration::from_millis(millis.try_into().map_err(|_| "time is negative")?);
    let at_start = open.0.replace(open.0.get() + 1) + 1;
    yield_now().await;
    sleep(time).await;
    open.0.set(open.0.get() - 1);
    Ok((millis, at_start))
}

#[ferrow::flat_map]
pub(crate) async fn nap_words(line: &str) -> impl Iterator<Item = &str> {
    sleep(Duration::from_millis(1)).await;
    line.split(' ')
}

#[ferrow::filter]
pub(crate) async fn is_even_later(number: &i64) -> bool {
    yield_now().await;
    number % 2 == 0
}

#[ferrow::map(batch)]
pub(crate) async fn nap_together(millis: &[i64]) -> Vec<i64> {
    let total = millis.iter().sum::<i64>();
    sleep(Duration::from_millis(total.unsigned_abs())).await;
    vec![total; millis.len()]
}

/// A count that a task of its own keeps raising.
pub(crate) struct Clock(Arc<AtomicI64>);

impl Setup for Clock {
    fn setup(_: &Params) -> Result<Self, SetupError> {
        let ticks = Arc::new(AtomicI64::new(0));
        let clock = Self(ticks.clone());
        tokio::spawn(async move {
            loop {
                ticks.fetch_add(1, Ordering::Relaxed);
                sleep(Duration::from_millis(1)).await;
            }
        });
        Ok(clock)
    }
}

/// Waits until the clock has come this far.
#[ferrow::map]
pub(crate) async fn tick(clock: &Clock, ticks: i64) -> i64 {
    while clock.0.load(Ordering::Relaxed) < ticks {
        sleep(Duration::from_millis(1)).await;
    }
    ticks
}
