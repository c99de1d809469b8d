//! The Rust contender of the codec benchmarks: `codec-bench decode|encode FILE`.
//!
//! For each line of input it works for one turn, and prints nanoseconds a row.

mod event;

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use event::Event;
use ferrow::{Decoder, Encoder, Reader, Scratch, Typed};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TURN: Duration = Duration::from_millis(250);

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().collect();
    let [_, task, file] = &arguments[..] else {
        return Err("usage: codec-bench decode|encode FILE".into());
    };
    let flink_bytes = fs::read(file)?;
    let scratch = Scratch::new();
    let decoder = Decoder::<Event<'_>>::new(&Event::schema())?;
    let encoder = Encoder::<Event<'_>>::new(&Event::schema())?;

    let mut events = Vec::new();
    let mut reader = Reader::new(&flink_bytes, &scratch);
    while !reader.is_empty() {
        events.push(decoder.read(&mut reader)?);
    }
    let mut out = Vec::new();
    encode_all(&encoder, &events, &mut out)?;
    assert!(out == flink_bytes, "Rust's bytes differ from Flink's");

    for turn in io::stdin().lines() {
        turn?;
        let (start, mut rows) = (Instant::now(), 0);
        while start.elapsed() < TURN {
            match task.as_str() {
                "decode" => decode_all(&decoder, black_box(&flink_bytes), &scratch)?,
                _ => encode_all(&encoder, black_box(&events), &mut out)?,
            }
            rows += events.len();
        }
        println!("{}", start.elapsed().as_secs_f64() * 1e9 / rows as f64);
    }
    Ok(())
}

fn decode_all<'a>(
    decoder: &Decoder<Event<'a>>,
    bytes: &'a [u8],
    scratch: &'a Scratch,
) -> Result<()> {
    let mut reader = Reader::new(bytes, scratch);
    while !reader.is_empty() {
        black_box(&decoder.read(&mut reader)?);
    }
    Ok(())
}

fn encode_all<'a>(
    encoder: &Encoder<Event<'a>>,
    events: &[Event<'a>],
    out: &mut Vec<u8>,
) -> Result<()> {
    out.clear();
    for event in events {
        encoder.encode(event, out)?;
    }
    black_box(out);
    Ok(())
}
