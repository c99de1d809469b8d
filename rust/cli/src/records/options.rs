//! The options of every command that reads records.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::advice::refuse_text;
use super::{Expected, Format, Records, advise};
use crate::size::RecordLimit;
use crate::stream::{Input, Output, Source};
use crate::type_text::TypeOption;

#[derive(clap::Args)]
pub(crate) struct RecordOptions {
    #[command(flatten)]
    record_type: TypeOption,
    /// How the records are stored [default: raw, unless the input looks like text]
    #[arg(long, value_name = "FORMAT")]
    input: Option<Format>,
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
        let format = self.input.unwrap_or(Format::Raw);
        let records = Records { schema, format, max_bytes: self.limit.bytes };
        let mut input = Input::new(Source::open(&self.file)?, output.clone());
        if self.input.is_none() {
            input.read_more()?;
            refuse_text(schema, input.head())?;
        }
        let outcome = work(records, &mut input);
        let flushed = output.flush();
        outcome.map_err(|error| advise(error, Expected::Records(format), input.head()))?;
        Ok(flushed?)
    }
}
