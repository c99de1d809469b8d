//! Prints Nexmark's events as JSON lines: `nexmark-events COUNT day|steady`.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};

use nexmark::EventGenerator;
use nexmark::config::NexmarkConfig;

const MICROS_A_DAY: usize = 86_400_000_000;
/// After this many events, every id has six digits for a long while.
const STEADY_OFFSET: u64 = 5_000_000;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, count, pace] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: nexmark-events COUNT day|steady".into());
    };
    let (count, config) = (
        count.parse()?,
        NexmarkConfig { base_time: 1_700_000_000_000, ..NexmarkConfig::default() },
    );
    let events = match pace.as_str() {
        // They span a day, so that a query on the hour meets every one.
        "day" => EventGenerator::new(NexmarkConfig {
            first_rate: count,
            next_rate: count,
            us_per_unit: MICROS_A_DAY,
            ..config
        }),
        // Nexmark's own 10,000 a second.
        _ => EventGenerator::new(config).with_offset(STEADY_OFFSET),
    };
    let mut out = BufWriter::new(stdout().lock());
    for event in events.take(count) {
        writeln!(out, "{}", serde_json::to_string(&event)?)?;
    }
    Ok(out.flush()?)
}
