//! `ferrow doctor`: which type do these bytes really have?

use std::io::{self, Write};

use anyhow::{Result, ensure};
use ferrow_codec::Schema;
use ferrow_doctor::{Candidate, Diagnosis, Samples, Verdict, diagnose};
use ferrow_text::value_text;
use serde_json::json;

use crate::failure::{Disagreement, WrongCall};
use crate::records::{Expected, RecordOptions, Sample, hint};
use crate::stream::Output;

/// The most of a value that a line shows.
const SHOWN_CHARS: usize = 200;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    records: RecordOptions,
    /// Print the candidates as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let mut output = Output::text();
    let mut fits = false;
    options.records.process(output.clone(), |records, input| {
        let Sample { samples, is_cut, wrapping } = records.sample(input)?;
        ensure!(samples.size() > 0, WrongCall("the input has no records to judge by".into()));
        let mut diagnosis = diagnose(records.schema, &samples);
        fits = matches!(diagnosis.verdict, Verdict::Fits);
        if is_cut {
            diagnosis.notes.push(
                "Only the start of the input was judged; `ferrow decode` reads it all.".into(),
            );
        }
        if let (Samples::Joined { is_cut: true, .. }, Verdict::Fails(number, error)) =
            (&samples, &diagnosis.verdict)
            && error.needs_more_input()
        {
            diagnosis.notes.push(format!(
                "If record {number} really takes more than 1 MiB, it is too large to judge, and the type may be right."
            ));
        }
        if !fits {
            diagnosis.notes.splice(..0, wrapping);
            let hint = hint(Expected::Records(records.format), input.head());
            diagnosis.notes.splice(..0, hint.map(|hint| format!("The input looks like {hint}.")));
        }
        // The status holds the verdict, even for a reader that has left.
        let printed = match options.json {
            true => writeln!(output, "{}", to_json(&diagnosis)),
            false => print(records.schema, &diagnosis, &mut output),
        };
        printed
            .and_then(|()| output.flush())
            .or_else(|error| if fits { Err(error.into()) } else { Ok(()) })
    })?;
    ensure!(fits, Disagreement);
    Ok(())
}

fn to_json(diagnosis: &Diagnosis) -> serde_json::Value {
    let candidates = diagnosis.candidates.iter();
    let candidates: Vec<_> =
        candidates.map(|it| json!({ "type": it.schema.to_string(), "cause": it.cause })).collect();
    json!({
        "fits": matches!(diagnosis.verdict, Verdict::Fits),
        "candidates": candidates,
        "notes": diagnosis.notes,
    })
}

fn print(believed: &Schema, diagnosis: &Diagnosis, out: &mut impl Write) -> io::Result<()> {
    let Diagnosis { verdict, records, candidates, notes } = diagnosis;
    let all =
        if *records == 1 { "the record".to_owned() } else { format!("all {records} records") };
    match verdict {
        Verdict::Fits => writeln!(out, "All is well: the type fits {all}.")?,
        Verdict::Fails(number, error) => {
            writeln!(out, "The type does not fit record {number}: {error}")?
        }
        Verdict::Implausible(first) => {
            writeln!(
                out,
                "The type reads {all}, but it is unlikely to be the writer's. The first reads as"
            )?;
            writeln!(out, "   {}", value_text(believed, first, SHOWN_CHARS))?;
        }
    }
    if !matches!(verdict, Verdict::Fits) {
        print_candidates(candidates, out)?;
    }
    if !notes.is_empty() {
        writeln!(out, "\n{}", notes.join("\n"))?;
    }
    Ok(())
}

fn print_candidates(candidates: &[Candidate], out: &mut impl Write) -> io::Result<()> {
    if candidates.is_empty() {
        writeln!(
            out,
            "\nNo type that is one mistake away fits either. The type may have several mistakes, or the records may be cut short, damaged or of several types. `ferrow explain` shows how far the type gets."
        )?;
    }
    for (Candidate { schema, cause, first }, number) in candidates.iter().zip(1..) {
        writeln!(out, "\n{number}. {cause}\n   {schema}")?;
        if let Some(first) = first {
            writeln!(out, "   {}", value_text(schema, first, SHOWN_CHARS))?;
        }
    }
    Ok(())
}
