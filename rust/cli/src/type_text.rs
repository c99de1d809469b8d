//! A type on the command line: its text, or `@path` for a file that holds the text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ferrow_codec::internal::MAX_TEXT_BYTES;
use ferrow_codec::{ParseSchemaError, Schema};

use crate::failure::WrongCall;
use crate::stream;

#[derive(clap::Args)]
pub(crate) struct TypeOption {
    /// The records' type as Flink prints it or as SQL, or @PATH for a file that holds it
    #[arg(long = "type", value_name = "TYPE")]
    argument: String,
}

impl TypeOption {
    pub fn schema(&self) -> Result<Schema> {
        read(&self.argument, "the type")
    }
}

/// The type in `argument`, which a message calls `what`.
pub(crate) fn read(argument: &str, what: &str) -> Result<Schema> {
    parsed(argument, what, str::parse)
}

/// The writer's type and the reader's. With no second argument, the first is Flink's error that a
/// query does not fit its sink.
pub(crate) fn read_both(first: &str, second: Option<&str>) -> Result<[Schema; 2]> {
    match second {
        Some(second) => Ok([read(first, "the writer's type")?, read(second, "the reader's type")?]),
        None => parsed(first, "two types", Schema::parse_query_and_sink),
    }
}

/// Whether the argument is a Table stream's type as Flink prints it, with `ExternalSerializer` or with
/// another. The bytes are the same, so a [`Schema`] does not tell.
pub(crate) fn is_external(argument: &str) -> Option<bool> {
    let serializer = |text: &str| {
        Ok(text.trim_end().strip_suffix("Serializer)").map(|it| it.ends_with(".External")))
    };
    parsed(argument, "the type", serializer).ok()?
}

fn parsed<T>(
    argument: &str,
    what: &str,
    parse: fn(&str) -> Result<T, ParseSchemaError>,
) -> Result<T> {
    match argument.strip_prefix('@') {
        Some(path) => (file_text(path.as_ref()).and_then(|text| Ok(parse(&text)?)))
            .with_context(|| WrongCall(format!("cannot read {what} in {path:?}"))),
        None => parse(argument).with_context(|| WrongCall(format!("cannot read {what}"))),
    }
}

/// The text of a file that holds types.
pub(crate) fn file_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= MAX_TEXT_BYTES,
        "the file is longer than the limit of {} MiB for type text",
        MAX_TEXT_BYTES >> 20
    );
    Ok(stream::text(&bytes)?.to_owned())
}
