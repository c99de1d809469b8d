//! Rust types for the Flink types that Rust's standard library lacks.
//!
//! Each holds every value of its Java class, and does little else. For arithmetic, turn on the
//! feature named after a decimal or time crate: `bigdecimal`, `num-bigint`, `rust_decimal`,
//! `chrono`, `jiff` or `time`. That crate's types can then be fields, and convert to and from these.

macro_rules! debug_as_display {
    ($($type:ty),*) => {$(
        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    )*};
}

mod calendar;
mod number;
mod time;
mod time_text;

pub use number::{BigDecimal, BigInteger};
pub use time::{Instant, LocalDate, LocalDateTime, LocalTime};

/// Flink's `Either`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Either<L, R> {
    /// `Either.Left`
    Left(L),
    /// `Either.Right`
    Right(R),
}

/// Java's `Void`, whose only value is null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Void;

/// A value that PyFlink has pickled. Ferrow never looks inside it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pickled(pub Vec<u8>);

/// A value that only Java can read, on its way through a function.
///
/// It binds to a field that has Kryo, a custom `TypeSerializer` or SQL's `RAW`, and can be written
/// only to a field of the type that it came from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opaque {
    /// A hash of the type that it was read as.
    pub(crate) origin: u64,
    pub(crate) bytes: Vec<u8>,
}

impl Opaque {
    /// What the field's serializer wrote.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// Text or parts that do not make a value of one of these types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {0}")]
pub struct InvalidValue(pub(crate) &'static str);
