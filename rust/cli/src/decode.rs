//! `ferrow decode`: records to JSON Lines or Arrow.

use anyhow::{Result, ensure};

use crate::arrow::{self, ExtraColumns};
use crate::failure::WrongCall;
use crate::records::{RecordOptions, Records};
use crate::stream::{Input, JsonLines, Output};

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

fn to_json(records: Records<'_>, input: &mut Input, output: Output) -> Result<()> {
    let mut lines = JsonLines::new(output);
    records.read(input, |value| lines.write(records.schema, value))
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
