//! Places in a contract's text, and mistakes at them.

use anyhow::anyhow;
use ferrow_codec::ParseSchemaError;

pub(super) type Parsed<T> = Result<T, Mistake>;

pub(super) struct Mistake {
    /// A byte offset in the file's text.
    pub at: usize,
    pub problem: String,
}

pub(super) fn refuse<T>(at: usize, problem: impl Into<String>) -> Parsed<T> {
    Err(Mistake { at, problem: problem.into() })
}

impl Mistake {
    /// The problem, with the line of `file` that has it.
    pub fn shown_in(&self, file: &str) -> anyhow::Error {
        let shown = ParseSchemaError::at(file, self.at, &self.problem);
        let line = 1 + file[..shown.offset()].matches('\n').count();
        anyhow!("line {line}: {shown}")
    }
}

/// A TOML string, or a key.
pub(super) struct Text<'a> {
    pub value: String,
    /// Where it begins in the file.
    pub at: usize,
    /// As it stands there, with its quotes and escapes.
    pub raw: &'a str,
}

impl Text<'_> {
    /// Where the byte at `offset` of the value lies in the file.
    pub fn locate(&self, offset: usize) -> usize {
        let openings = ["'''\n", "\"\"\"\n", "'''", "\"\"\"", "'", "\""];
        let mut rest = openings.iter().find_map(|it| self.raw.strip_prefix(it)).unwrap_or(self.raw);
        if self.raw.starts_with('"') {
            rest = after_joined_lines(rest);
            for character in self.value[..offset].chars() {
                let length = escape_length(rest).unwrap_or(character.len_utf8());
                rest = after_joined_lines(&rest[length..]);
            }
        } else {
            rest = &rest[offset..];
        }
        self.at + self.raw.len() - rest.len()
    }
}

/// A backslash at the end of a line takes away the white space that follows it.
fn after_joined_lines(mut raw: &str) -> &str {
    const BLANKS: [char; 3] = [' ', '\t', '\n'];
    while let Some(after) = raw.strip_prefix('\\').filter(|after| after.starts_with(BLANKS)) {
        raw = after.trim_start_matches(BLANKS);
    }
    raw
}

fn escape_length(raw: &str) -> Option<usize> {
    match raw.as_bytes() {
        [b'\\', b'U', ..] => Some(10),
        [b'\\', b'u', ..] => Some(6),
        [b'\\', b'x', ..] => Some(4),
        [b'\\', ..] => Some(2),
        _ => None,
    }
}
