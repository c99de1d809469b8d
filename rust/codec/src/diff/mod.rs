//! What happens when bytes of one Flink type are read as another. A [`Change`] adds what a restore does.
//!
//! Fields are paired as binding pairs them, and the report is the one that binding gives. But Flink
//! reads by position, so here a field's place matters too.

mod align;
mod change;
mod compatibility;
mod extent;
mod record;
mod restore;
mod value;

pub use change::Change;
pub use restore::misread_state;

use crate::report::mismatch::{Finding, Mismatch, heading};
use crate::report::path::{self, Step};
use crate::schema::{Form, Schema};

/// The writer's thing, and the reader's.
type Both<T> = [T; 2];

/// Compares the type that wrote some bytes with the type that is to read them.
pub fn diff(writer: &Schema, reader: &Schema) -> Mismatch {
    let report = Mismatch::between(["writer", "reader"]);
    let mut differ = Differ { path: Vec::new(), is_across_layouts: false, report };
    differ.value([writer, reader], [writer, reader].map(heading), Vec::new());
    differ.report
}

struct Differ {
    path: Vec<Step>,
    /// Below a Table row and a DataStream one, every type has other bytes. That is said once.
    is_across_layouts: bool,
    report: Mismatch,
}

impl Differ {
    /// Adds a value's line, with what its record has `found` about it, and then its parts' lines.
    fn value(&mut self, types: Both<&Schema>, cells: Both<String>, found: Vec<Finding>) {
        self.line(cells, found);
        let was_across = self.is_across_layouts;
        let [writer, reader] = types;
        if was_across {
            self.blame(value::other_form(types));
        } else if writer.is_table() != reader.is_table() {
            self.is_across_layouts = true;
            self.blame(Some(value::other_layout(types)));
        } else {
            self.blame(value::other_type(types));
            self.blame(value::other_nullability(types, self.path.is_empty()));
        }
        self.parts(types);
        self.is_across_layouts = was_across;
    }

    fn parts(&mut self, types: Both<&Schema>) {
        // As `byte[]`, a list's items are bytes, and have a line only beside another list's.
        let forms = types.map(Schema::form);
        let is_list = |form: &Form| matches!(form, Form::List(_));
        let has_list = forms.iter().any(is_list) && !self.is_across_layouts;
        match if has_list && !types.contains(&&Schema::Pickled) {
            types.map(extent::items)
        } else {
            forms
        } {
            [Form::List(writer), Form::List(reader)] => self.part(Step::Each, [writer, reader]),
            [Form::Map(key, value), Form::Map(read_key, read_value)] => {
                self.path.push(Step::Each);
                self.part(Step::Key, [key, read_key]);
                self.part(Step::Value, [value, read_value]);
                self.path.pop();
            }
            [Form::Either(left, right), Form::Either(read_left, read_right)] => {
                self.part(Step::Left, [left, read_left]);
                self.part(Step::Right, [right, read_right]);
            }
            [Form::Option(writer), Form::Option(reader)] => self.part(Step::Get, [writer, reader]),
            _ => {
                if let [Some(writer), Some(reader)] = types.map(Schema::fields) {
                    self.record(types, [&writer, &reader]);
                }
            }
        }
    }

    fn part(&mut self, step: Step, types: Both<&Schema>) {
        self.path.push(step);
        self.value(types, types.map(heading), Vec::new());
        self.path.pop();
    }

    fn line(&mut self, cells: Both<String>, found: impl IntoIterator<Item = Finding>) {
        self.report.add_line(path::join(&self.path), cells);
        self.blame(found);
    }

    fn blame(&mut self, found: impl IntoIterator<Item = Finding>) {
        found.into_iter().for_each(|finding| self.report.blame(finding));
    }
}
