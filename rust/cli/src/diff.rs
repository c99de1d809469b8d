//! `ferrow diff`: two types side by side.

use std::io::Write;

use anyhow::{Result, ensure};
use ferrow_codec::internal::Change;
use serde_json::json;

use crate::failure::Disagreement;
use crate::stream::Output;
use crate::type_text;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The type that the bytes were written with, or @PATH for a file that holds it
    writer_type: String,
    /// The type that is to read them, or @PATH. Leave it out if the first is Flink's error with
    /// `Query schema:` and `Sink schema:` lines
    reader_type: Option<String>,
    /// Print the differences and both verdicts as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let [writer, reader] =
        type_text::read_both(&options.writer_type, options.reader_type.as_deref())?;
    let mut change = Change::new(&writer, &reader);
    let externals = [Some(&options.writer_type), options.reader_type.as_ref()]
        .map(|argument| type_text::is_external(argument?));
    if matches!(externals, [Some(written), Some(read)] if written != read) && writer.is_table() {
        change.restore.refuse(
            "one side holds it as Flink's internal data, such as RowData, and the other does not",
        );
    }
    let mut output = Output::text();
    let printed = match (options.json, change.bytes.is_empty()) {
        (true, _) => writeln!(output, "{}", to_json(&change)),
        (false, true) => writeln!(output, "{change}\nThe types agree."),
        (false, false) => writeln!(output, "{change}"),
    };
    let printed = printed.and_then(|()| output.flush());
    ensure!(change.is_fine(), Disagreement);
    Ok(printed?)
}

fn to_json(Change { bytes, restore }: &Change) -> serde_json::Value {
    let differences = bytes.findings().map(|(path, finding)| {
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
    let notes = restore.notes.iter().map(
        |note| json!({ "path": note.path, "kind": note.topic.to_string(), "note": note.text }),
    );
    json!({
        "differences": differences.collect::<Vec<_>>(),
        "bytes": bytes.worst().to_string(),
        "restore": restore.compatibility.to_string(),
        "restore_notes": notes.collect::<Vec<_>>(),
    })
}
