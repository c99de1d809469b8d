//! `ferrow explain`: each byte of a record beside its field.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use ferrow_text::{Tone, explain};

use crate::records::RecordOptions;
use crate::stream::Output;

/// Neighbouring values get different colours. Red is kept for the fault.
const PALETTE: [AnsiColor; 4] =
    [AnsiColor::Cyan, AnsiColor::Green, AnsiColor::Yellow, AnsiColor::Magenta];

pub(crate) fn run(options: &RecordOptions) -> Result<()> {
    let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let mut output = Output::text();
    options.process(output.clone(), |records, input| {
        let mut number = 0_u64;
        records.read_with_bytes(input, |bytes, value| {
            number += 1;
            writeln!(output, "{}record {number}", if number == 1 { "" } else { "\n" })?;
            for (tone, line) in explain(records.schema, bytes, records.max_bytes).lines {
                let style = if has_colour { style(tone) } else { Style::new() };
                writeln!(output, "{style}{line}{style:#}")?;
            }
            Ok(value.map(drop)?)
        })
    })
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Heading => Style::new().bold(),
        Tone::Frame => Style::new().dimmed(),
        Tone::Value(number) => PALETTE[number % PALETTE.len()].on_default(),
        Tone::Fault => AnsiColor::Red.on_default().bold(),
    }
}
