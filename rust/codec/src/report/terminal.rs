//! Users' text, made safe to print.

use std::fmt::{self, Display, Write};

/// Whether `c` is a control character, or one that breaks or reorders a line.
pub fn steers_terminals(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text with its control characters escaped, so that it cannot steer a terminal.
pub struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\\' => f.write_str(r"\\"),
            c if steers_terminals(c) => write!(f, "{}", c.escape_unicode()),
            c => f.write_char(c),
        })
    }
}

/// A message whose tabs and line breaks stay, and whose other control characters are escaped.
pub fn harmless(message: &str) -> String {
    let shown = |c: char| match steers_terminals(c) && !matches!(c, '\n' | '\t') {
        true => c.escape_unicode().to_string(),
        false => c.to_string(),
    };
    message.chars().map(shown).collect()
}
