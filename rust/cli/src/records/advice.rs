//! Guesses, after a failure, that the input is in another format than the caller said.

use anyhow::{Error, anyhow};

use super::{Format, pasted};
use crate::{arrow, stream};

#[derive(Clone, Copy)]
pub(crate) enum Expected {
    Records(Format),
    Json,
}

/// Adds to `error` the option that suits an input which starts with `head`.
pub(crate) fn advise(error: Error, expected: Expected, head: &[u8]) -> Error {
    // A failure to read or write says nothing about the format.
    let is_about_data = !error.chain().any(|cause| cause.is::<std::io::Error>());
    match hint(expected, head).filter(|_| is_about_data) {
        Some(advice) => anyhow!("{error:#}\nhint: the input looks like {advice}"),
        None => error,
    }
}

/// What an input that starts with `head` looks like, if not what was expected.
pub(crate) fn hint(expected: Expected, head: &[u8]) -> Option<&'static str> {
    if head.starts_with(arrow::MAGIC) {
        return Some(match expected {
            Expected::Json => "an Arrow file; use --input arrow",
            Expected::Records(_) => "an Arrow file, which `ferrow encode --input arrow` reads",
        });
    }
    let text = stream::text(head).ok()?;
    let first_line = text.trim().lines().next()?;
    // The head may end in the middle of a byte, so it need not parse.
    let is_hex = |c: char| c.is_ascii_hexdigit() || pasted::is_separator(c) || "xX".contains(c);
    match expected {
        Expected::Json => matches!(first_line, "[" | "{")
            .then_some("indented JSON; put each record on one line, as `jq -c` does"),
        Expected::Records(format) if text.chars().all(is_hex) => {
            (format != Format::Hex).then_some("hex text; use --input hex")
        }
        Expected::Records(_) if first_line.starts_with("{\"") => {
            Some("JSON, which `ferrow encode` reads")
        }
        Expected::Records(format) => (format == Format::Raw && pasted::base64(first_line).is_ok())
            .then_some("base64 text; use --input base64"),
    }
}
