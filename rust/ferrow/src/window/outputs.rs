//! Tells a window function's one output from none or many, by its type. Method lookup tries these
//! from the most references to the fewest, as in [`outcome`](crate::engine::outcome).

use std::iter::{self, Once};

use ferrow_codec::Encode;

use crate::engine::outcome::Probe;

/// Converts `$value` to something that gives each output.
#[doc(hidden)]
#[macro_export]
macro_rules! __outputs {
    ($value:expr) => {
        match $value {
            value => {
                use $crate::window::outputs::*;
                (&&&$crate::internal::outcome::probe(&value)).ferrow_outputs(value)
            }
        }
    };
}

/// Chosen for an `Option` or a `Vec`, though either could be one record. Bytes are one.
pub trait Several<T> {
    /// Converts the value.
    #[inline(always)]
    fn ferrow_outputs(&self, value: T) -> T {
        value
    }
}

impl<T> Several<Option<T>> for &&Probe<Option<T>> {}
impl<T: Encode> Several<Vec<T>> for &&Probe<Vec<T>> {}

/// Chosen for any other record.
pub trait Single<T> {
    /// Converts the value.
    #[inline(always)]
    fn ferrow_outputs(&self, value: T) -> Once<T> {
        iter::once(value)
    }
}

impl<T: Encode> Single<T> for &Probe<T> {}

/// Chosen for anything else.
pub trait Iterable<T> {
    /// Converts the value.
    #[inline(always)]
    fn ferrow_outputs(&self, value: T) -> T {
        value
    }
}

impl<T> Iterable<T> for Probe<T> {}
