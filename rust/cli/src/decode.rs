//! `ferrow decode`: records to JSON Lines or Arrow.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use ferrow_codec::{Schema, Value};
use ferrow_text::json;

use crate::arrow::{self, ExtraColumns};
use crate::failure::WrongCall;
use crate::records::{RecordOptions, Records};
use crate::stream::{Input, Output};

/// A line of JSON is held until it is whole, unless it is longer than this.
const HELD_LINE_BYTES: usize = 16 << 20;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    records: RecordOptions,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    output: ValueFormat,
    #[command(flatten)]
    extra_columns: ExtraColumns,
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
    let Options { records, output: format, extra_columns } = options;
    if *format == ValueFormat::Arrow {
        let output = Output::binary("--output json")?;
        return records.process(output.clone(), |records, input| {
            to_arrow(records, *extra_columns, input, output)
        });
    }
    ensure!(
        *extra_columns == ExtraColumns::default(),
        WrongCall("--kind-column and --null-column need --output arrow".into())
    );
    let output = Output::text();
    records.process(output.clone(), |records, input| to_json(records, input, output))
}

fn to_json(records: Records<'_>, input: &mut Input, mut output: Output) -> Result<()> {
    let mut line = vec![0; HELD_LINE_BYTES];
    records.read(input, |value| {
        let mut room = &mut line[..];
        match json::stream(records.schema, value, &mut room) {
            Err(_) if room.is_empty() => write_long_line(records.schema, value, &mut output)?,
            outcome => {
                let length = outcome.map(|()| HELD_LINE_BYTES - room.len())?;
                output.write_all(&line[..length])?;
            }
        }
        Ok(output.write_all(b"\n")?)
    })
}

fn write_long_line(schema: &Schema, value: &Value, output: &mut Output) -> Result<()> {
    // A trial first, so that a record with no JSON form leaves no part of a line.
    json::stream(schema, value, &mut io::sink())?;
    json::stream(schema, value, output).or_else(|error| {
        // Only the output can have failed. It fails again, as an error that tells a closed pipe.
        output.write_all(b"\n").and_then(|()| output.flush())?;
        Err(error.into())
    })
}

fn to_arrow(
    records: Records<'_>,
    extra_columns: ExtraColumns,
    input: &mut Input,
    output: Output,
) -> Result<()> {
    let mut writer = arrow::Writer::new(records.schema, extra_columns, records.max_bytes, output)?;
    let outcome = records.read(input, |value| writer.write(value));
    // The records before a failure still make a whole file.
    outcome.and(writer.finish())
}
