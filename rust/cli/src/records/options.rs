//! The options of every command that reads records.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::{Expected, Format, Records, advise};
use crate::size::RecordLimit;
use crate::stream::{Input, Output, Source};
use crate::type_text::TypeOption;

#[derive(clap::Args)]
pub(crate) struct RecordOptions {
    #[command(flatten)]
    record_type: TypeOption,
    /// How the records are stored
    #[arg(long, value_name = "FORMAT", default_value = "raw")]
    input: Format,
    #[command(flatten)]
    limit: RecordLimit,
    /// The file to read, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl RecordOptions {
    /// Gives the input to `work`, flushes `output`, and adds a hint to a failure.
    pub fn process(
        &self,
        mut output: Output,
        work: impl FnOnce(Records<'_>, &mut Input) -> Result<()>,
    ) -> Result<()> {
        let schema = &self.record_type.schema()?;
        let records = Records { schema, format: self.input, max_bytes: self.limit.bytes };
        let mut input = Input::new(Source::open(&self.file)?, output.clone());
        let outcome = work(records, &mut input);
        let flushed = output.flush();
        outcome.map_err(|error| advise(error, Expected::Records(self.input), input.head()))?;
        Ok(flushed?)
    }
}
