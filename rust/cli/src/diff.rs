//! `ferrow diff`: two types side by side.

use std::io::Write;

use anyhow::{Result, ensure};
use ferrow_codec::Mismatch;
use ferrow_codec::internal::diff;
use serde_json::json;

use crate::failure::Disagreement;
use crate::stream::Output;
use crate::type_text;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The type that the bytes were written with, or @PATH for a file that holds it
    writer_type: String,
    /// The type that is to read them, or @PATH
    reader_type: String,
    /// Print the differences as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let writer = type_text::read(&options.writer_type, "the writer's type")?;
    let report = diff(&writer, &type_text::read(&options.reader_type, "the reader's type")?);
    let mut output = Output::text();
    let printed = match (options.json, report.is_empty()) {
        (true, _) => writeln!(output, "{}", to_json(&report)),
        (false, true) => writeln!(output, "{report}\nThe types agree."),
        (false, false) => writeln!(output, "{report}"),
    };
    let printed = printed.and_then(|()| output.flush());
    ensure!(!report.matters(), Disagreement);
    Ok(printed?)
}

fn to_json(report: &Mismatch) -> serde_json::Value {
    let differences = report.findings().map(|(path, finding)| {
        let (effect, outcome) = finding.outcome.clone().unzip();
        json!({
            "path": path,
            "kind": finding.kind,
            "effect": effect.map(|effect| effect.to_string()),
            "problem": finding.problem,
            "outcome": outcome,
            "fix": Some(&finding.fix).filter(|fix| !fix.is_empty()),
        })
    });
    json!({ "differences": differences.collect::<Vec<_>>() })
}
