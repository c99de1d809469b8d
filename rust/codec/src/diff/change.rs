//! A change of type with both of its verdicts, which often differ.

use std::fmt::{self, Display};

use super::compatibility::restore;
use super::diff;
use crate::report::mismatch::Mismatch;
use crate::report::restore::Restore;
use crate::schema::Schema;

/// What comes of a change of type.
#[derive(Clone, Debug)]
pub struct Change {
    /// What happens if the reader's serializer is given the writer's bytes, as from a topic.
    pub bytes: Mismatch,
    /// What happens if state that was saved with the writer's type is restored with the reader's.
    pub restore: Restore,
}

impl Change {
    /// Judges the change from `writer` to `reader`.
    pub fn new(writer: &Schema, reader: &Schema) -> Self {
        Self { bytes: diff(writer, reader), restore: restore(writer, reader) }
    }

    /// Whether both verdicts are fine.
    pub fn is_fine(&self) -> bool {
        !self.bytes.matters() && self.restore.is_fine()
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bytes, restore } = self;
        let gap = if bytes.is_empty() { "\n" } else { "\n\n" };
        write!(f, "{bytes}{gap}reading the bytes: {}\nrestoring state: {restore}", bytes.worst())
    }
}
