//! The report on what Flink does with saved state whose type has changed.

use std::collections::HashMap;
use std::fmt::{self, Display};

use crate::report::mismatch::shown;

/// Notes that say the same share a line, which names this many of their fields.
const MAX_PATHS_SHOWN: usize = 5;

/// The answer of Flink's `resolveSchemaCompatibility`. A type gets the greatest of its parts'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Compatibility {
    /// Flink goes on with the new serializer.
    AsIs,
    /// Flink adjusts the new serializer to the old bytes.
    Reconfigured,
    /// Flink reads with the old serializer and writes with the new, which it never does to a key.
    AfterMigration,
    /// It is for a serializer that Ferrow does not know to say.
    Unknown,
    /// The restore fails.
    Incompatible,
}

impl Display for Compatibility {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AsIs => "as-is",
            Self::Reconfigured | Self::AfterMigration => "migrates",
            Self::Unknown => "unknown",
            Self::Incompatible => "refuses",
        })
    }
}

/// What a note is about, gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// Why Flink refuses.
    Refused,
    /// What keeps Ferrow from knowing.
    Unknown,
    /// Flink accepts the change, and the values are wrong afterwards.
    Misread,
    /// What becomes of the saved values.
    Changed,
    /// A use of the type, or a version of Flink, where the restore fails after all.
    Exception,
    /// What the verdict takes for granted, since the types do not tell.
    Assumed,
}

impl Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Refused => "refused",
            Self::Unknown => "unknown",
            Self::Misread => "misread",
            Self::Changed => "changed",
            Self::Exception => "exception",
            Self::Assumed => "assumed",
        })
    }
}

/// One reason for a verdict, or one limit to it.
#[derive(Clone, Debug)]
pub struct Note {
    /// What it is about.
    pub topic: Topic,
    /// The field's path, which is empty for the type as a whole.
    pub path: String,
    /// The note itself.
    pub text: String,
}

/// What a restore does, and why.
#[derive(Clone, Debug)]
pub struct Restore {
    /// Flink's answer.
    pub compatibility: Compatibility,
    /// Gravest first.
    pub notes: Vec<Note>,
}

impl Restore {
    pub(crate) fn new(compatibility: Compatibility, mut notes: Vec<Note>) -> Self {
        if compatibility == Compatibility::Incompatible {
            notes.retain(|note| note.topic == Topic::Refused);
        }
        notes.sort_by_key(|note| note.topic);
        Self { compatibility, notes }
    }

    /// Takes note of a reason to refuse that the types themselves do not show.
    pub fn refuse(&mut self, reason: &str) {
        let mut notes = std::mem::take(&mut self.notes);
        notes.push(Note { topic: Topic::Refused, path: String::new(), text: reason.to_owned() });
        *self = Self::new(Compatibility::Incompatible, notes);
    }

    /// Whether the state is restored, and holds the right values then.
    pub fn is_fine(&self) -> bool {
        self.compatibility < Compatibility::Unknown && !self.has(Topic::Misread)
    }

    fn has(&self, topic: Topic) -> bool {
        self.notes.iter().any(|note| note.topic == topic)
    }

    /// The first note with each text, and the paths of all that have it.
    fn grouped(&self) -> Vec<(&Note, Vec<&str>)> {
        let (mut groups, mut places) = (Vec::new(), HashMap::new());
        for note in &self.notes {
            let place = *places.entry(&note.text).or_insert_with(|| {
                groups.push((note, Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(shown(&note.path));
        }
        groups
    }
}

impl Display for Restore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.compatibility.fmt(f)?;
        if self.compatibility < Compatibility::Unknown {
            if self.has(Topic::Misread) {
                f.write_str(", but with wrong values: Flink does not notice the change")?;
            } else if self.has(Topic::Assumed) {
                f.write_str(", as far as the types tell")?;
            }
        }
        for (Note { topic, text, .. }, paths) in self.grouped() {
            let (named, others) = paths.split_at(paths.len().min(MAX_PATHS_SHOWN));
            write!(f, "\n  {topic}: ")?;
            match (named, others.len()) {
                ([whole], 0) if *whole == shown("") => {}
                (_, 0) => write!(f, "{}: ", named.join(", "))?,
                (_, more) => write!(f, "{} and {more} more: ", named.join(", "))?,
            }
            f.write_str(text)?;
        }
        if self.compatibility == Compatibility::Incompatible {
            f.write_str(
                "\n  fix: keep the writer's type for this state, and copy its values to a state of another name",
            )?;
        }
        Ok(())
    }
}
