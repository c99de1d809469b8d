//! How a saved state becomes one of today's type. Fields go by name, and nothing is guessed.

mod fields;
mod hints;

pub use hints::{FieldHint, Hints};

use crate::bind::Shape;
use crate::diff::misread_state;
use crate::report::mismatch::heading;
use crate::report::path::{self, Step};
use crate::schema::{Form, Primitive, Schema};

/// What turns a saved value into one of the declared type. A null stays null.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Migration {
    /// It is one already.
    Keep,
    /// A number becomes the same number of a wider type.
    Widen,
    /// One for each part: an element; a key and a value; two sides; or a Tuple's fields.
    Parts(Vec<Migration>),
    /// Where each of the declared Row's fields comes from.
    Row(Vec<Source>),
}

/// Where a field's value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// The saved Row's field in this position.
    Saved(usize, Migration),
    /// These bytes, or a null.
    Added(Option<Vec<u8>>),
}

/// The way from `saved` to `declared`, to which `shape` is bound by name. An error has a sentence
/// for each thing that is in the way, with what mends it.
pub fn plan_migration(
    saved: &Schema,
    declared: &Schema,
    shape: &Shape,
) -> Result<Migration, Vec<String>> {
    let mut planner = Planner::default();
    let migration = planner.value(saved, declared, shape);
    if planner.refusals.is_empty() { Ok(migration) } else { Err(planner.refusals) }
}

#[derive(Default)]
struct Planner {
    path: Vec<Step>,
    /// Whether this is inside a map's key or a set's element, where two must not become one.
    is_in_key: bool,
    refusals: Vec<String>,
}

impl Planner {
    fn value(&mut self, saved: &Schema, declared: &Schema, shape: &Shape) -> Migration {
        if misread_state(saved, declared).is_none() {
            return Migration::Keep;
        }
        let is_plain = !saved.is_table() && !declared.is_table();
        match (saved.form(), declared.form(), shape.required()) {
            (Form::Primitive(from), Form::Primitive(to), _) if is_plain && widens(from, to) => {
                Migration::Widen
            }
            (Form::Row(from), Form::Row(to), Shape::Struct(shape)) if is_plain => {
                Migration::Row(self.fields(from, to, shape))
            }
            (Form::List(_), Form::List(_), Shape::Vec(element))
                if is_plain && (is_set(saved) || !is_set(declared)) =>
            {
                self.parts(saved, declared, [&**element])
            }
            (Form::Map(..), Form::Map(..), Shape::Map(one, other))
            | (Form::Either(..), Form::Either(..), Shape::Either(one, other))
                if is_plain =>
            {
                self.parts(saved, declared, [&**one, &**other])
            }
            (Form::Tuple(from), Form::Tuple(to), Shape::Tuple(shapes))
                if from.len() == to.len() =>
            {
                self.parts(saved, declared, shapes)
            }
            _ => {
                let (from, to) = (heading(saved), heading(declared));
                self.refuse(&format!(
                    "was {from} and is now {to}, which cannot be made from it without loss or a guess. Give it its old type back"
                ));
                Migration::Keep
            }
        }
    }

    fn parts<'a>(
        &mut self,
        saved: &Schema,
        declared: &Schema,
        shapes: impl IntoIterator<Item = &'a Shape>,
    ) -> Migration {
        let was_in_key = self.is_in_key;
        let parts = parts_of(saved).into_iter().zip(parts_of(declared)).zip(shapes);
        let parts = parts.map(|(((_, from), (step, to)), shape)| {
            self.is_in_key = was_in_key || matches!(step, Step::Key) || is_set(declared);
            self.within(step, |planner| planner.value(from, to, shape))
        });
        let migration = Migration::Parts(parts.collect());
        self.is_in_key = was_in_key;
        migration
    }

    fn within<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let outcome = work(self);
        self.path.pop();
        outcome
    }

    /// Adds a sentence about the value at hand.
    fn refuse(&mut self, predicate: &str) {
        self.refusals.push(match &self.path[..] {
            [] => format!("The value {predicate}."),
            path => format!("The field {} {predicate}.", path::join(path)),
        });
    }
}

fn parts_of(schema: &Schema) -> Vec<(Step, &Schema)> {
    match schema.form() {
        Form::List(element) => vec![(Step::Each, element)],
        Form::Map(key, value) => vec![(Step::Key, key), (Step::Value, value)],
        _ => schema.children().into_iter().map(|child| (child.step, child.schema)).collect(),
    }
}

fn is_set(schema: &Schema) -> bool {
    matches!(schema, Schema::Set(_) | Schema::NullableSet(_))
}

/// Whether every number of one type is one of the other. A `Long` may not fit a `Double`.
fn widens(from: Primitive, to: Primitive) -> bool {
    use Primitive::{Byte, Double, Float, Integer, Long, Short};
    matches!(
        (from, to),
        (Byte, Short)
            | (Byte | Short, Integer | Float)
            | (Byte | Short | Integer, Long | Double)
            | (Float, Double)
    )
}
