//! Mistakes in type text, and how they are shown.

use std::fmt::{self, Display};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::report::terminal::harmless;

/// What to paste in place of a stream's type that says too little.
pub(super) const PASTE_TYPE: &str = "paste what `stream.getType().toString()` gives";
/// What to paste in place of a table's type that says too little.
pub(super) const PASTE_SCHEMA: &str =
    "paste what the table's `print_schema()` or `printSchema()` prints";

/// How many characters are shown on each side of a mistake.
const WINDOW_REACH: usize = 48;
/// How many characters of the text a message quotes.
const QUOTE_LENGTH: usize = 48;

pub(super) type Parsed<T> = Result<T, Mistake>;

pub(super) struct Mistake {
    /// The byte offset of the caret.
    pub at: usize,
    pub problem: String,
}

impl Mistake {
    pub fn new(at: usize, problem: impl Into<String>) -> Self {
        Self { at, problem: problem.into() }
    }

    /// `word` is none of the `known` type names.
    pub fn unknown_type(at: usize, word: &str, known: impl Iterator<Item = &'static str>) -> Self {
        if word.is_empty() {
            return Self::new(at, "expected a type");
        }
        let word = abridged(word);
        let distance =
            |name: &str| strsim::osa_distance(&name.to_lowercase(), &word.to_lowercase());
        let nearest = known.min_by_key(|name| distance(name));
        match nearest.filter(|name| distance(name) <= name.len().div_ceil(4)) {
            Some(name) => Self::new(at, format!("unknown type `{word}`; did you mean `{name}`?")),
            None => Self::new(at, format!("unknown type `{word}`")),
        }
    }

    /// Of two readings that failed, the one that got further is likelier to be what was meant.
    pub fn or_further(self, other: Self) -> Self {
        if other.at > self.at { other } else { self }
    }
}

pub(super) fn refuse<T>(at: usize, problem: impl Into<String>) -> Parsed<T> {
    Err(Mistake::new(at, problem))
}

/// `text`, cut to a length that suits a message.
pub(super) fn abridged(text: &str) -> String {
    crate::report::path::abridged(text, QUOTE_LENGTH)
}

/// Text that does not spell a [`Schema`](crate::Schema). It shows as the problem, then the line of
/// text with a caret under the spot.
#[derive(Clone, Debug)]
pub struct ParseSchemaError {
    problem: String,
    offset: usize,
    line_number: usize,
    before_caret: String,
    from_caret: String,
}

impl ParseSchemaError {
    pub(super) fn new(text: &str, mistake: Mistake) -> Self {
        // A mistake at the very end belongs after the last word, not on an empty line below it.
        let offset = mistake.at.min(text.trim_end().len());
        let (before, after) = text.split_at(offset);
        let line_ends = ['\n', '\r'];
        let line_number = 1 + before.matches(line_ends).count() - before.matches("\r\n").count();
        let before = before.rsplit(line_ends).next().unwrap_or_default();
        let after = after.split(line_ends).next().unwrap_or_default();
        let before_caret = match before.char_indices().nth_back(WINDOW_REACH) {
            Some((start, _)) => format!("...{}", harmless(&before[start..])),
            None => harmless(before),
        };
        let from_caret = match after.char_indices().nth(WINDOW_REACH) {
            Some((end, _)) => format!("{}...", harmless(&after[..end])),
            None => harmless(after),
        };
        // A problem may quote the text, and is still one line.
        let problem = harmless(&mistake.problem).replace('\n', r"\u{a}");
        Self { problem, offset, line_number, before_caret, from_caret }
    }

    /// A problem at a byte offset of any text, such as a file that holds types.
    #[doc(hidden)]
    pub fn at(text: &str, offset: usize, problem: &str) -> Self {
        Self::new(text, Mistake::new(offset, problem))
    }

    /// The byte offset of the caret.
    #[doc(hidden)]
    pub fn offset(&self) -> usize {
        self.offset
    }

    #[doc(hidden)]
    pub fn problem(&self) -> &str {
        &self.problem
    }
}

impl Display for ParseSchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let caret = self.before_caret.len();
        let snippet = Snippet::source(format!("{}{}", self.before_caret, self.from_caret))
            .line_start(self.line_number)
            .annotation(AnnotationKind::Primary.span(caret..caret));
        // The line is already cut to a window, so the renderer must not cut it again.
        let renderer = Renderer::plain().term_width(u16::MAX.into());
        let line = renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]);
        write!(f, "{}\n{line}", self.problem)
    }
}

impl std::error::Error for ParseSchemaError {}
