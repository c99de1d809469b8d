//! A line of hex or base64, as people paste it.

use anyhow::{Result, anyhow, bail, ensure};
use base64::{DecodeError, Engine};
use ferrow_text::BASE64;

/// A way to spell bytes as text.
pub(super) struct Encoding {
    pub parse: fn(&str) -> Result<Vec<u8>>,
    /// The widths that the usual tools wrap it at.
    pub usual_widths: &'static [usize],
    /// The command that turns it into bytes, whatever its lines.
    pub undo: &'static str,
}

/// As `xxd -p` wraps it.
pub(super) const HEX: Encoding = Encoding { parse: hex, usual_widths: &[60], undo: "xxd -r -p" };
/// As `base64` and `openssl base64` wrap it.
pub(super) const BASE_64: Encoding =
    Encoding { parse: base64, usual_widths: &[76, 64], undo: "base64 -d" };

/// Each run of digits must be whole bytes, so that `0x1 0x2` is not taken for `12`.
fn hex(line: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(line.len() / 2);
    let mut rest = line.trim_start_matches(is_separator);
    while !rest.is_empty() {
        let run_start = line.len() - rest.len();
        let run = rest.strip_prefix("0x").or(rest.strip_prefix("0X")).unwrap_or(rest);
        let (digits, after) = run.split_at(digit_count(run));
        if after.starts_with(|c: char| !is_separator(c) && c != '0') {
            return Err(stray(line, line.len() - after.len(), "hex"));
        }
        ensure!(
            !digits.is_empty() && digits.len().is_multiple_of(2),
            "column {}: a byte takes two hex digits, but the run that starts here has {}",
            column(line, run_start),
            digits.len()
        );
        // As xxd, tcpdump and debuggers start their lines.
        ensure!(
            !(bytes.is_empty() && digits.len() > 2 && after.starts_with(':')),
            "the line starts with an address, as in a hex dump; remove that, and put each record on one line"
        );
        let filled = bytes.len();
        bytes.resize(filled + digits.len() / 2, 0);
        hex::decode_to_slice(digits, &mut bytes[filled..])?;
        rest = after.trim_start_matches(is_separator);
    }
    Ok(bytes)
}

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ':'
}

/// The digits that `text` starts with, without the zero of a `0x` that follows them.
fn digit_count(text: &str) -> usize {
    let count = text.bytes().take_while(u8::is_ascii_hexdigit).count();
    count - usize::from(text[..count].ends_with('0') && text[count..].starts_with(['x', 'X']))
}

fn base64(line: &str) -> Result<Vec<u8>> {
    let text = line.trim_start();
    match BASE64.decode(text) {
        Ok(bytes) => Ok(bytes),
        Err(DecodeError::InvalidByte(at, _)) => {
            Err(stray(line, line.len() - text.len() + at, "base64"))
        }
        Err(_) => bail!("the base64 is cut short"),
    }
}

fn stray(line: &str, offset: usize, format: &str) -> anyhow::Error {
    let column = column(line, offset);
    let found = line.chars().nth(column - 1).unwrap_or_default();
    anyhow!("column {column}: {found:?} does not belong in {format}")
}

/// The number, from 1, of the character that holds the byte at `offset`.
fn column(line: &str, offset: usize) -> usize {
    line.char_indices().take_while(|(start, _)| *start <= offset).count()
}
