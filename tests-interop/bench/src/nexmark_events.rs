//! Prints Nexmark's events as JSON lines: `nexmark-events COUNT`.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};

use nexmark::EventGenerator;
use nexmark::config::NexmarkConfig;

const MICROS_A_DAY: usize = 86_400_000_000;

fn main() -> Result<(), Box<dyn Error>> {
    let count = std::env::args().nth(1).ok_or("usage: nexmark-events COUNT")?.parse()?;
    // They span a day, so that a query on the hour meets every one.
    let config = NexmarkConfig {
        base_time: 1_700_000_000_000,
        first_rate: count,
        next_rate: count,
        us_per_unit: MICROS_A_DAY,
        ..NexmarkConfig::default()
    };
    let mut out = BufWriter::new(stdout().lock());
    for event in EventGenerator::new(config).take(count) {
        writeln!(out, "{}", serde_json::to_string(&event)?)?;
    }
    Ok(out.flush()?)
}
