//! What goes wrong while reading or writing a record, and where.

use std::fmt;

use crate::path::{self, Step};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A record that could not be read or written. It holds no field values, so it is safe to log.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    offset: usize,
    /// Innermost first: each level adds its step as the error travels up, so success pays nothing.
    steps: Vec<Step>,
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ends inside a value.
    #[error("the input ends too soon; it is cut short, or was written with another type")]
    UnexpectedEnd,
    /// The record ends before the input does; holds the number of bytes left.
    #[error("{0} bytes are left over; the record was written with another type, or more follow it")]
    TrailingBytes(usize),
    /// A length that is negative, or more than the input holds.
    #[error(
        "a length of {0} does not fit the input; it is cut short, or was written with another type"
    )]
    InvalidLength(i32),
    /// A null where the Rust type has no place for one.
    #[error("the value is null, but its Rust type is not an Option; make it one")]
    UnexpectedNull,
    /// A null where Flink's layout has no place for one.
    #[error("Flink cannot write a null here; put the value in a Row or an object array")]
    UnwritableNull,
    /// Half of a UTF-16 surrogate pair, which Java allows in text and Rust does not.
    #[error("the text holds a lone UTF-16 surrogate, which Rust text cannot; mend it upstream")]
    LoneSurrogate,
    /// A `char` above U+FFFF, which does not fit a Java `Character`.
    #[error("the char is above U+FFFF and does not fit a Character; use a String")]
    WideChar,
    /// A string or collection longer than Java allows.
    #[error("the value has more elements than Java allows; split it")]
    TooLong,
    /// A POJO that is neither null nor of its declared class; holds the header byte.
    #[error(
        "POJO header {0:#04x} does not mark the declared class; declare the subclass, or use a Row"
    )]
    PojoHeader(u8),
    /// A [`Value`](crate::Value) that does not fit its schema.
    #[error("the schema has {expected}, but the value is {found}")]
    WrongValue {
        /// The type that the schema has here.
        expected: String,
        /// The kind of value given.
        found: String,
    },
    /// A type whose bytes Ferrow can neither read nor skip.
    #[error("Ferrow cannot read, write or skip the bytes of {0}; declare a supported type")]
    Unsupported(String),
}

impl Error {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, offset: usize) -> Self {
        let steps = Vec::new();
        Self(Box::new(Details { kind, offset, steps }))
    }

    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The field's path, such as `items[2].price`. It is empty for the record as a whole.
    pub fn path(&self) -> String {
        path::join(self.0.steps.iter().rev())
    }

    /// The byte at fault: counted from the start of the input when reading, and from the start of
    /// the record when writing.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn within(mut self, step: Step) -> Self {
        self.0.steps.push(step);
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn in_field(self, name: &str) -> Self {
        self.within(Step::Field(name.to_owned()))
    }

    #[cold]
    pub(crate) fn counted_from(mut self, start: usize) -> Self {
        self.0.offset -= start;
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.steps.is_empty() {
            write!(f, "field {}, ", self.path())?;
        }
        write!(f, "byte {}: {}", self.0.offset, self.0.kind)
    }
}

impl std::error::Error for Error {}
