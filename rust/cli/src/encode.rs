//! `ferrow encode`: JSON Lines or Arrow to records.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use ferrow_text::json;

use crate::arrow;
use crate::decode::ValueFormat;
use crate::records::{Expected, Format, Records, advise};
use crate::size::RecordLimit;
use crate::stream::{Input, Lines, Output, Source};
use crate::type_text::TypeOption;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    record_type: TypeOption,
    /// What to read
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    input: ValueFormat,
    /// How to store the records
    #[arg(long, value_name = "FORMAT", default_value = "raw")]
    output: Format,
    #[command(flatten)]
    limit: RecordLimit,
    /// The file to read, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let (schema, max_bytes) = (&options.record_type.schema()?, options.limit.bytes);
    let source = Source::open(&options.file)?;
    let mut output = match options.output {
        Format::Raw => Output::binary("--output hex")?,
        Format::Hex | Format::Base64 => Output::text(),
    };
    let mut write = Records { schema, format: options.output, max_bytes }.writer(output.clone());
    let outcome = match options.input {
        ValueFormat::Json => {
            let mut input = Input::new(source, output.clone());
            Lines::new(&mut input, max_bytes)
                .for_each(|line| write(&json::read(schema, line)?))
                .map_err(|error| advise(error, Expected::Json, input.head()))
        }
        ValueFormat::Arrow => arrow::read(schema, source, max_bytes, write),
    };
    outcome.and(output.flush().map_err(Into::into))
}
