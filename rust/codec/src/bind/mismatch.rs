//! The report of a failed binding.

use std::fmt::{self, Display};

use crate::columns::aligned;
use crate::path::Printable;
use crate::schema::{Schema, SqlKind, SqlType};

/// A Flink type and a Rust type that do not fit.
///
/// It prints both side by side, then each field at fault with its fix.
#[derive(Clone, Debug, Default)]
pub struct Mismatch {
    lines: Vec<Line>,
    findings: Vec<Finding>,
}

#[derive(Clone, Debug)]
struct Line {
    is_at_fault: bool,
    /// The path, the Flink type and the Rust type.
    cells: [String; 3],
}

#[derive(Clone, Debug)]
struct Finding {
    path: String,
    advice: Advice,
}

/// What is wrong with a field, and how to mend it.
#[derive(Clone, Debug)]
pub(super) struct Advice {
    pub problem: String,
    pub fix: String,
}

impl Mismatch {
    /// The paths of the fields at fault. The record as a whole has the empty path.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.findings.iter().map(|finding| finding.path.as_str())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    pub(super) fn add_line(&mut self, path: String, flink: String, rust: String) {
        self.lines.push(Line { is_at_fault: false, cells: [path, flink, rust] });
    }

    /// Marks the line last added as at fault.
    pub(super) fn blame(&mut self, advice: Advice) {
        if let Some(line) = self.lines.last_mut() {
            line.is_at_fault = true;
            let path = line.cells[0].clone();
            self.findings.push(Finding { path, advice });
        }
    }
}

/// A type without its parts, which have lines of their own.
pub fn heading(schema: &Schema) -> String {
    match schema {
        Schema::Row(_) => "Row".to_owned(),
        Schema::LegacyRow(_) => "LegacyRow".to_owned(),
        Schema::Tuple(fields) => format!("Tuple{}", fields.len()),
        Schema::Pojo { class, .. } => format!("POJO {}", Printable(class)),
        Schema::Enum { class, .. } => format!("enum {}", Printable(class)),
        Schema::List(_) | Schema::NullableList(_) => "List".to_owned(),
        Schema::Set(_) | Schema::NullableSet(_) => "Set".to_owned(),
        Schema::Map(..) | Schema::NullableMap(..) => "Map".to_owned(),
        Schema::Multiset(_) => "Multiset".to_owned(),
        Schema::Either(..) => "Either".to_owned(),
        Schema::BasicArray(_) | Schema::ObjectArray(_) => "array".to_owned(),
        Schema::Table(SqlType { kind, .. }) => match kind {
            SqlKind::Row(_) => "ROW".to_owned(),
            SqlKind::Array(_) => "ARRAY".to_owned(),
            SqlKind::Map(..) => "MAP".to_owned(),
            SqlKind::Multiset(_) => "MULTISET".to_owned(),
            _ => schema.to_string(),
        },
        other => other.to_string(),
    }
}

fn shown(path: &str) -> &str {
    if path.is_empty() { "(record)" } else { path }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![["  field", "Flink", "Rust"].map(str::to_owned)];
        for Line { is_at_fault, cells: [path, flink, rust] } in &self.lines {
            let mark = if *is_at_fault { '!' } else { ' ' };
            rows.push([format!("{mark} {}", shown(path)), flink.clone(), rust.clone()]);
        }
        f.write_str(&aligned(&rows, 3))?;
        for Finding { path, advice } in &self.findings {
            write!(f, "\n{}: {}\n  fix: {}", shown(path), advice.problem, advice.fix)?;
        }
        Ok(())
    }
}

impl std::error::Error for Mismatch {}
