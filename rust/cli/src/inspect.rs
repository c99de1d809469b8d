//! `ferrow inspect`: lists a jar's functions, types and platforms.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use ferrow_codec::internal::harmless;

use crate::failure::WrongCall;
use crate::jar;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A jar from `ferrow package`, a whole job's jar, or ferrow.jar
    jar: PathBuf,
}

pub(crate) fn run(Options { jar }: &Options) -> Result<()> {
    let parts =
        jar::read_parts(jar).with_context(|| WrongCall(format!("cannot read the jar {jar:?}")))?;
    let summary: String = parts.iter().map(ToString::to_string).collect();
    Ok(io::stdout().write_all(harmless(&summary).as_bytes())?)
}
