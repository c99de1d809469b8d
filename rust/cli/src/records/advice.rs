//! Guesses that the input is in another format than the caller said.

use anyhow::{Error, Result, anyhow, bail};
use ferrow_codec::Schema;

use super::{Format, pasted};
use crate::failure::WrongCall;
use crate::{arrow, stream};

/// Fewer bytes than this may all be printable by chance.
const LEAST_TEXT_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) enum Expected {
    Records(Format),
    Json,
}

/// Refuses text where nobody has said that the input is raw, since many types read any bytes.
pub(super) fn refuse_text(schema: &Schema, head: &[u8]) -> Result<()> {
    let is_string = starts_with_string(schema);
    // A short String's length is the code of a tab or a line end.
    if is_string && head.first().is_some_and(u8::is_ascii_control) {
        return Ok(());
    }
    let advice = match hint(Expected::Records(Format::Raw), head) {
        Some(advice) => advice,
        None if !is_string && is_text(head) => {
            "text; keep only its hex or base64, and use --input hex or --input base64"
        }
        None if is_utf16(head) => {
            "UTF-16 text; save it as UTF-8, and use --input hex or --input base64"
        }
        None => return Ok(()),
    };
    bail!(WrongCall(format!(
        "the input looks like {advice}\nhint: if these really are Flink's bytes, say so with --input raw"
    )))
}

fn starts_with_string(schema: &Schema) -> bool {
    match schema {
        Schema::Tuple(_) | Schema::CaseClass { .. } => {
            schema.parts().first().is_some_and(|first| starts_with_string(first))
        }
        _ => *schema == Schema::String,
    }
}

fn is_text(head: &[u8]) -> bool {
    let is_plain = |c: char| !c.is_control() || c.is_ascii_whitespace();
    head.len() >= LEAST_TEXT_BYTES && head_text(head).is_some_and(|text| text.chars().all(is_plain))
}

/// As PowerShell writes a file.
fn is_utf16(head: &[u8]) -> bool {
    let is_ascii =
        |units: &[u8]| units.chunks_exact(2).all(|unit| matches!(unit, [b'\t'..=b'~', 0]));
    head.len() >= LEAST_TEXT_BYTES && head.strip_prefix(b"\xff\xfe").is_some_and(is_ascii)
}

/// The head may end in the middle of a character.
fn head_text(head: &[u8]) -> Option<&str> {
    let whole = match str::from_utf8(head) {
        Err(error) if error.error_len().is_none() && head.len() >= LEAST_TEXT_BYTES => {
            error.valid_up_to()
        }
        _ => head.len(),
    };
    stream::text(&head[..whole]).ok()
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
    let text = head_text(head)?;
    let first_line = text.trim().lines().next()?;
    // The head may end in the middle of a byte, so it need not parse.
    let is_hex = |c: char| c.is_ascii_hexdigit() || pasted::is_separator(c) || "xX".contains(c);
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    // One character spells no byte.
    let is_long = first_line.len() > 1;
    match expected {
        Expected::Json => matches!(first_line, "[" | "{")
            .then_some("indented JSON; put each record on one line, as `jq -c` does"),
        Expected::Records(format) if is_long && text.chars().all(is_hex) => {
            (format != Format::Hex).then_some("hex text; use --input hex")
        }
        Expected::Records(_) if first_line.starts_with("{\"") => {
            Some("JSON, which `ferrow encode` reads")
        }
        Expected::Records(format) => {
            let mut lines = text.split(['\n', '\r']);
            (format == Format::Raw
                && is_long
                && lines.all(|line| line.trim().chars().all(is_base64)))
            .then_some("base64 text; use --input base64")
        }
    }
}
