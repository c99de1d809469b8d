//! `ferrow decode`: records to JSON Lines or Arrow.

use std::io::Write;

use anyhow::{Result, ensure};
use ferrow_text::json;

use crate::arrow::{self, ExtraColumns};
use crate::failure::WrongCall;
use crate::records::{RecordOptions, Records};
use crate::stream::{Input, Output};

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
