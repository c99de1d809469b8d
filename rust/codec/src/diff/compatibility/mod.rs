//! What Flink does when state that was saved under one type is restored under another.
//!
//! It follows `resolveSchemaCompatibility`, which compares serializers and never looks at bytes.

mod classes;
mod composite;
mod exceptions;
mod serializer;
mod table;

use self::classes::Enums;
use self::serializer::{Serializer, Snapshot};
use super::Both;
use super::value::{contrast_in_full, other_type};
use crate::report::mismatch::Effect;
use crate::report::path::{self, Step};
use crate::report::restore::{Compatibility, Note, Restore, Topic};
use crate::schema::{Scalar, Schema};

pub(super) fn restore(writer: &Schema, reader: &Schema) -> Restore {
    let mut resolver = Resolver::new(reader);
    let compatibility = resolver.types([writer, reader]);
    if compatibility < Compatibility::Unknown {
        resolver.exceptions([writer, reader], compatibility);
    }
    Restore::new(compatibility, resolver.notes)
}

struct Resolver<'a> {
    path: Vec<Step>,
    notes: Vec<Note>,
    readers_enums: Enums<'a>,
}

impl<'a> Resolver<'a> {
    fn new(reader: &'a Schema) -> Self {
        Self { path: Vec::new(), notes: Vec::new(), readers_enums: classes::enums_in(reader) }
    }

    fn types(&mut self, types: Both<&Schema>) -> Compatibility {
        self.serializers(types.map(Serializer::of).each_ref())
    }

    fn serializers(&mut self, serializers: Both<&Serializer>) -> Compatibility {
        use Snapshot::*;
        let types = serializers.map(|serializer| serializer.schema);
        match serializers.map(|serializer| &serializer.snapshot) {
            [Custom, _] | [_, Custom] => self.custom(types),
            [Simple(written), Simple(read)] if written == read => self.simple(types),
            [Composite(old, written), Composite(new, read)] => {
                self.composite(types, [*old, *new], [written, read])
            }
            [Pojo(old, written), Pojo(new, read)] if old == new => self.pojo([written, read]),
            [Enum(old, written), Enum(new, read)] if old == new => {
                self.constants(old, [written, read])
            }
            [Kryo(old), Kryo(new)] if old == new => self.assume(
                "the class, Kryo's registrations and Flink's major version are unchanged; Flink does not check the fields that Kryo wrote",
            ),
            [Pojo(old, _), Pojo(new, _)] | [Enum(old, _), Enum(new, _)] | [Kryo(old), Kryo(new)] => {
                self.other_class([old, new])
            }
            [RowData(written), RowData(read)] => self.row_data([written, read]),
            [ArrayData(written), ArrayData(read)] => self.array_data([written, read]),
            [MapData(key, value), MapData(read_key, read_value)] => {
                self.map_data([key, read_key], [value, read_value])
            }
            _ => self.other_serializer(types),
        }
    }

    /// Two types with one serializer, which may still mean different things by its bytes.
    fn simple(&mut self, types: Both<&Schema>) -> Compatibility {
        if *types[0] == Schema::Scalar(Scalar::Date) {
            self.assume("it is java.util.Date on both sides, or java.sql.Date on both");
        }
        let outcome = other_type(types).and_then(|finding| finding.outcome);
        if let Some((_, outcome)) = outcome.filter(|(effect, _)| *effect != Effect::Harmless) {
            self.note(Topic::Misread, format!("both have one serializer, so {outcome}"));
        }
        Compatibility::AsIs
    }

    fn custom(&mut self, types: Both<&Schema>) -> Compatibility {
        if types[0] == types[1] {
            return self.assume("its class and its own serializer are unchanged");
        }
        let text = "a serializer that Ferrow does not know decides; try the restore";
        self.note(Topic::Unknown, format!("{}, and {text}", contrast_in_full(types)));
        Compatibility::Unknown
    }

    fn other_serializer(&mut self, types: Both<&Schema>) -> Compatibility {
        self.refuse(format!("{} in its place", contrast_in_full(types)))
    }

    fn within<T>(&mut self, steps: &[Step], judge: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.path.len();
        self.path.extend(steps.iter().map(|step| match step {
            Step::Field(name) => Step::abridged(name),
            other => other.clone(),
        }));
        let result = judge(self);
        self.path.truncate(depth);
        result
    }

    fn in_field<T>(&mut self, name: &str, judge: impl FnOnce(&mut Self) -> T) -> T {
        self.within(&[Step::Field(name.to_owned())], judge)
    }

    fn note(&mut self, topic: Topic, text: impl Into<String>) {
        self.notes.push(Note { topic, path: path::join(&self.path), text: text.into() });
    }

    fn refuse(&mut self, reason: impl Into<String>) -> Compatibility {
        self.note(Topic::Refused, reason);
        Compatibility::Incompatible
    }

    fn assume(&mut self, assumption: impl Into<String>) -> Compatibility {
        self.note(Topic::Assumed, assumption);
        Compatibility::AsIs
    }
}

/// Takes every answer, so that all the notes are made.
fn greatest(answers: impl IntoIterator<Item = Compatibility>) -> Compatibility {
    answers.into_iter().max().unwrap_or(Compatibility::AsIs)
}
