//! `ferrow decode`: records to JSON Lines or Arrow.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use ferrow_text::json;

use crate::arrow::{self, ExtraColumns};
use crate::failure::WrongCall;
use crate::records::{Expected, Format, Records, advise};
use crate::size::RecordLimit;
use crate::stream::{Input, Output, Source};
use crate::type_text::TypeOption;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    record_type: TypeOption,
    /// How the records are stored
    #[arg(long, value_name = "FORMAT", default_value = "raw")]
    input: Format,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    output: ValueFormat,
    #[command(flatten)]
    extra_columns: ExtraColumns,
    #[command(flatten)]
    limit: RecordLimit,
    /// The file to read, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

/// The forms that decoded values take.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ValueFormat {
    /// One JSON value on each line
    Json,
    /// An Arrow IPC file, which pandas calls Feather
    Arrow,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let schema = &options.record_type.schema()?;
    let records = Records { schema, format: options.input, max_bytes: options.limit.bytes };
    let source = Source::open(&options.file)?;
    let mut output = match options.output {
        ValueFormat::Json => Output::text(),
        ValueFormat::Arrow => Output::binary("--output json")?,
    };
    let mut input = Input::new(source, output.clone());
    let outcome = match options.output {
        ValueFormat::Json => {
            ensure!(
                options.extra_columns == ExtraColumns::default(),
                WrongCall("--kind-column and --null-column need --output arrow".into())
            );
            to_json(records, &mut input, output.clone())
        }
        ValueFormat::Arrow => to_arrow(records, options.extra_columns, &mut input, output.clone()),
    };
    let flushed = output.flush();
    outcome.map_err(|error| advise(error, Expected::Records(options.input), input.head()))?;
    Ok(flushed?)
}

fn to_json(records: Records<'_>, input: &mut Input, mut output: Output) -> Result<()> {
    let mut line = Vec::new();
    records.read(input, |value| {
        line.clear();
        json::write(records.schema, value, &mut line)?;
        line.push(b'\n');
        Ok(output.write_all(&line)?)
    })
}

fn to_arrow(
    records: Records<'_>,
    extra_columns: ExtraColumns,
    input: &mut Input,
    output: Output,
) -> Result<()> {
    let mut writer = arrow::Writer::new(records.schema, extra_columns, output)?;
    let outcome = records.read(input, |value| writer.write(value));
    // The records before a failure still make a whole file.
    outcome.and(writer.finish())
}
