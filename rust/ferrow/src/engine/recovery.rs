//! Whether a panic fails only its record, as an `Err` does, or the job.
//!
//! It fails only the record if the function has no state that the panic could leave half changed.

use std::marker::PhantomData;
use std::panic::RefUnwindSafe;

use super::outcome::Stop;
use super::panic;

/// What a function's panic fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PanicFails {
    /// The function has no mutable state.
    Record,
    /// The function must be set up again.
    Job,
}

impl PanicFails {
    /// Runs the user's code.
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> Result<T, Stop>) -> Result<T, Stop> {
        panic::catch(work).unwrap_or_else(|panicked| Err(self.stop(panicked)))
    }

    #[cold]
    fn stop(self, panicked: String) -> Stop {
        if self == Self::Job || tells_of_poison(&panicked) {
            Stop::Batch(panicked)
        } else {
            Stop::Record(panicked)
        }
    }
}

/// Whether an error is the standard library's for a lock or a cell that a panic has poisoned. Such
/// a state passes for unwind safe, but would fail every later record.
pub(super) fn tells_of_poison(error: &str) -> bool {
    ["PoisonError", "poisoned lock", "previously been poisoned"].iter().any(|it| error.contains(it))
}

/// Stands for a state that is taken as `&S`. Method lookup on a reference to it asks whether `S`
/// is unwind safe, which a `Cell` or a `RefCell` is not.
pub struct Shared<S>(pub PhantomData<S>);

/// Chosen for a state that no panic can leave half changed unseen.
pub trait Sound {
    /// The verdict.
    fn ferrow_panic_fails(&self) -> PanicFails {
        PanicFails::Record
    }
}

impl<S: RefUnwindSafe> Sound for Shared<S> {}

/// Chosen for any other.
pub trait Fragile {
    /// The verdict.
    fn ferrow_panic_fails(&self) -> PanicFails {
        PanicFails::Job
    }
}

impl<S> Fragile for &Shared<S> {}
