//! Windows, for a [`window`](macro@crate::window) function.
//!
//! The job chooses the windows, with Flink's own assigners and triggers. The state is that of Flink's
//! `WindowOperator`, so a Java twin restores the same savepoints. A [`Harness`] runs a function with no JVM.
//!
//! ```
//! use std::time::Duration;
//! use ferrow::window::{Harness, Window, Windows};
//!
//! #[derive(ferrow::Row, Default)]
//! struct Total { cents: i64 }
//!
//! #[ferrow::aggregate]
//! impl Total {
//!     fn accumulate(&mut self, cents: i64) { self.cents += cents }
//! }
//!
//! #[ferrow::window]
//! fn report(card: &str, window: Window, total: Total) -> (&str, i64, i64) {
//!     (card, window.end(), total.cents)
//! }
//!
//! let mut job = Harness::<report>::new(Windows::tumbling(Duration::from_secs(10)))?;
//! job.process("ann", Some(1_000), 250_i64)?;
//! job.process("ann", Some(2_000), 100_i64)?;
//! job.advance_watermark(10_000)?;
//! assert_eq!(job.take_outputs::<(&str, i64, i64)>(), [("ann", 10_000, 350)]);
//! # Ok::<(), ferrow::SetupError>(())
//! ```

pub(crate) mod contents;
pub(crate) mod function;
mod harness;
#[doc(hidden)]
pub mod outputs;
mod windows;

pub use harness::Harness;
pub use windows::Windows;

/// A stretch of time, in milliseconds since 1970. A count window has all of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Window {
    pub(crate) start: i64,
    pub(crate) last: i64,
}

impl Window {
    pub(crate) const GLOBAL: Self = Self { start: i64::MIN, last: i64::MAX };

    /// The window from `start` up to but not including `end`.
    pub fn new(start: i64, end: i64) -> Self {
        Self { start, last: end.wrapping_sub(1) }
    }

    /// Its first time.
    pub fn start(self) -> i64 {
        self.start
    }

    /// The first time after it.
    pub fn end(self) -> i64 {
        self.last.saturating_add(1)
    }

    /// Its last time, which is the timestamp of its results.
    pub fn max_timestamp(self) -> i64 {
        self.last
    }
}
