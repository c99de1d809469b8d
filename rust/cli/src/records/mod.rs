//! Flink's records in a file: back to back, or as lines of hex or base64.

mod advice;
mod options;
mod pasted;
mod raw;
mod sample;
mod text;
mod wrapped;

use std::io::Write;

pub(crate) use advice::{Expected, advise, hint};
use anyhow::{Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ferrow_codec::{Error, ErrorKind, Reader, Schema, Scratch, Value};
pub(crate) use options::RecordOptions;
use pasted::Encoding;
pub(crate) use sample::Sample;

use crate::stream::Input;

/// A record of no bytes could be neither counted nor found again.
const NO_BYTES: &str = "a record of this type takes no bytes, so a file cannot hold one";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Records back to back
    Raw,
    /// One record on each line, as hex
    Hex,
    /// One record on each line, as base64
    Base64,
}

impl Format {
    fn encoding(self) -> Option<&'static Encoding> {
        match self {
            Self::Raw => None,
            Self::Hex => Some(&pasted::HEX),
            Self::Base64 => Some(&pasted::BASE_64),
        }
    }
}

/// What a file of records holds, and how.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a> {
    pub schema: &'a Schema,
    pub format: Format,
    pub max_bytes: usize,
}

impl Records<'_> {
    /// Calls `take` with each record of `input`, and adds the record's place to an error.
    pub fn read(self, input: &mut Input, mut take: impl FnMut(&Value) -> Result<()>) -> Result<()> {
        self.read_with_bytes(input, |_, value| take(&value?))
    }

    /// The same, with each record's bytes, and with a record that fails. Where that one ends is
    /// not known in raw input, so its bytes are all that have been read.
    pub fn read_with_bytes(
        self,
        input: &mut Input,
        take: impl FnMut(&[u8], Result<Value, Error>) -> Result<()>,
    ) -> Result<()> {
        match self.format.encoding() {
            Some(encoding) => text::read(self, encoding, input, take),
            None => raw::read(self, input, take),
        }
    }

    fn reader<'a>(self, bytes: &'a [u8], scratch: &'a Scratch) -> Reader<'a> {
        Reader::new(bytes, scratch).with_max_record_bytes(self.max_bytes)
    }

    /// A function that writes one record to `output`.
    pub fn writer(self, mut output: impl Write) -> impl FnMut(&Value) -> Result<()> {
        let mut bytes = Vec::new();
        move |value| {
            bytes.clear();
            value.encode(self.schema, &mut bytes)?;
            ensure!(!bytes.is_empty(), NO_BYTES);
            ensure!(bytes.len() <= self.max_bytes, ErrorKind::RecordTooLarge(self.max_bytes));
            Ok(match self.format {
                Format::Raw => output.write_all(&bytes),
                Format::Hex => writeln!(output, "{}", hex::encode(&bytes)),
                Format::Base64 => writeln!(output, "{}", BASE64_STANDARD.encode(&bytes)),
            }?)
        }
    }
}
