//! Functions that only a process of their own can survive.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io, process, ptr, thread};

use ferrow::{Params, Setup, SetupError};

/// Does what it is told, and gives the number of its process.
#[ferrow::map]
pub(crate) fn misbehave(deed: &str) -> i64 {
    match deed {
        "print" => {
            // The first would be a frame of one byte.
            println!("\0\0\0\x01 on standard output");
            eprintln!("read {:?} on standard input", io::read_to_string(io::stdin()).ok());
        }
        "segfault" => {
            (1..=100).for_each(|line| eprintln!("last words {line}"));
            segfault();
        }
        "exit" => process::exit(-1),
        "abort" => process::abort(),
        "hang" => {
            eprintln!("about to hang");
            loop {
                log::warn!("still hanging");
                thread::sleep(Duration::from_millis(50));
            }
        }
        "dawdle" => {
            eprintln!("dawdling");
            thread::sleep(Duration::from_millis(500));
        }
        _ => {}
    }
    process::id().into()
}

#[allow(unsafe_code)]
fn segfault() {
    // SAFETY: none. The crash is the purpose, and the first page is never mapped.
    unsafe { ptr::without_provenance_mut::<u8>(8).write_volatile(1) }
}

/// Sums the numbers up to `depth`, with over 100 bytes of stack for each. Below 0 it never ends.
#[ferrow::map]
pub(crate) fn descend(depth: i64) -> i64 {
    fn sum(depth: i64) -> i64 {
        let frame = [depth; 12];
        black_box(&frame);
        if depth == 0 { 0 } else { sum(depth - 1) + black_box(&frame)[0] }
    }
    sum(depth)
}

#[ferrow::flat_map]
pub(crate) fn inflate(bytes: &[u8]) -> [&[u8]; 3] {
    [bytes; 3]
}

/// Its outputs never end. They start late, so that its caller is free by then.
#[ferrow::flat_map]
pub(crate) fn flood(first: i64) -> impl Iterator<Item = i64> {
    thread::sleep(Duration::from_secs(1));
    first..
}

/// A file that a test puts in a running job's way. It holds `segfault` or `panic`.
pub(crate) struct Tripwire(PathBuf);

impl Setup for Tripwire {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        Ok(Self(params.get("tripwire")?))
    }
}

/// Doubles a number. In the middle of a batch, one subtask takes the tripwire away and trips.
#[ferrow::map]
pub(crate) fn trip(Tripwire(path): &Tripwire, number: i64) -> i64 {
    if number % 1000 == 777
        && let Ok(deed) = fs::read_to_string(path)
        && !deed.is_empty()
        && fs::remove_file(path).is_ok()
    {
        eprintln!("tripped at {number}");
        assert!(deed == "segfault", "tripped");
        segfault();
    }
    2 * number
}
