//! The report on two types that differ: a failed binding's, or `diff`'s.

use std::fmt::{self, Display};

use crate::report::columns::aligned;
use crate::report::terminal::Printable;
use crate::schema::{Schema, SqlKind, SqlType};

/// The cell of a field that its side does not have.
pub(crate) const ABSENT: &str = "-";

/// The kind of finding for a record whose fields have names on one side only.
pub const NAMES_LOST: &str = "names lost";

/// Two types that do not fit.
///
/// It prints both side by side, then each field at fault with its fix.
#[derive(Clone, Debug)]
pub struct Mismatch {
    sides: [&'static str; 2],
    lines: Vec<Line>,
    findings: Vec<Finding>,
}

#[derive(Clone, Debug)]
struct Line {
    path: String,
    types: [String; 2],
}

/// One difference, and how to mend it.
#[derive(Clone, Debug)]
pub struct Finding {
    line: usize,
    /// A word or two for its kind, such as `moved`.
    pub kind: &'static str,
    /// What differs.
    pub problem: String,
    /// What reading would do. A binding has none, because it is refused first.
    pub outcome: Option<(Effect, String)>,
    /// How to mend it. It is empty if there is no need.
    pub fix: String,
}

/// What a difference does to the reader, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Wrong values, and no error.
    Silent,
    /// Wrong values for some records, and an error for others.
    Unpredictable,
    /// No wrong value, but something fails.
    Error,
    /// The same values.
    Harmless,
}

impl Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Silent => "silent corruption",
            Self::Unpredictable => "corruption or error",
            Self::Error => "error",
            Self::Harmless => "harmless",
        })
    }
}

impl Finding {
    pub(crate) fn new(
        kind: &'static str,
        problem: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { line: 0, kind, problem: problem.into(), outcome: None, fix: fix.into() }
    }

    pub(crate) fn causing(self, effect: Effect, outcome: impl Into<String>) -> Self {
        Self { outcome: Some((effect, outcome.into())), ..self }
    }

    fn effect(&self) -> Effect {
        self.outcome.as_ref().map_or(Effect::Error, |(effect, _)| *effect)
    }
}

impl Mismatch {
    /// The paths of the fields at fault. The record as a whole has the empty path.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.findings().map(|(path, _)| path)
    }

    /// Each finding with its path, worst first.
    #[doc(hidden)]
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| finding.effect());
        findings.into_iter().map(|finding| (self.lines[finding.line].path.as_str(), finding))
    }

    #[doc(hidden)]
    pub fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    /// Whether any difference is more than harmless.
    #[doc(hidden)]
    pub fn matters(&self) -> bool {
        self.worst() != Effect::Harmless
    }

    /// The worst that any difference does.
    #[doc(hidden)]
    pub fn worst(&self) -> Effect {
        self.findings.iter().map(Finding::effect).min().unwrap_or(Effect::Harmless)
    }

    /// The same report, less the findings of one kind.
    #[doc(hidden)]
    #[must_use]
    pub fn without(mut self, kind: &str) -> Self {
        self.findings.retain(|finding| finding.kind != kind);
        self
    }

    /// An empty report, with these headings for its columns.
    pub(crate) fn between(sides: [&'static str; 2]) -> Self {
        Self { sides, lines: Vec::new(), findings: Vec::new() }
    }

    pub(crate) fn add_line(&mut self, path: String, types: [String; 2]) {
        self.lines.push(Line { path, types });
    }

    /// Adds a finding about the line last added.
    pub(crate) fn blame(&mut self, finding: Finding) {
        self.findings.push(Finding { line: self.lines.len() - 1, ..finding });
    }
}

/// A type without its parts, which have lines of their own.
pub fn heading(schema: &Schema) -> String {
    match schema {
        Schema::Row(_) => "Row".to_owned(),
        Schema::LegacyRow(_) => "LegacyRow".to_owned(),
        Schema::Tuple(fields) => format!("Tuple{}", fields.len()),
        Schema::Pojo { class, .. } => format!("POJO {}", Printable(class)),
        Schema::CaseClass { class, .. } => format!("case class {}", Printable(class)),
        Schema::Traversable { class, .. } => Printable(class).to_string(),
        Schema::Option(_) => "Option".to_owned(),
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

/// A path as a report shows it.
pub fn shown(path: &str) -> &str {
    if path.is_empty() { "(record)" } else { path }
}

impl Mismatch {
    /// The two types side by side, without the findings and their fixes.
    #[doc(hidden)]
    pub fn table(&self) -> String {
        let mut rows =
            vec![["  field", self.sides[0], self.sides[1], "difference"].map(str::to_owned)];
        let mut by_line = self.findings.chunk_by(|a, b| a.line == b.line).peekable();
        for (index, Line { path, types: [left, right] }) in self.lines.iter().enumerate() {
            let findings = by_line.next_if(|found| found[0].line == index).unwrap_or_default();
            let mark = match findings.iter().map(Finding::effect).min() {
                None => ' ',
                Some(Effect::Harmless) => '~',
                Some(_) => '!',
            };
            let kinds: Vec<_> = findings.iter().map(|finding| finding.kind).collect();
            let field = format!("{mark} {}", shown(path));
            rows.push([field, left.clone(), right.clone(), kinds.join(", ")]);
        }
        aligned(&rows, 3)
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.table())?;
        for (path, Finding { problem, outcome, fix, .. }) in self.findings() {
            write!(f, "\n{}: {problem}", shown(path))?;
            if let Some((effect, outcome)) = outcome {
                write!(f, "\n  {effect}: {outcome}")?;
            }
            if !fix.is_empty() {
                write!(f, "\n  fix: {fix}")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Mismatch {}
