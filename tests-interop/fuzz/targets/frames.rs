//! Whatever a client sends to a worker.

#![no_main]

libfuzzer_sys::fuzz_target!(|stream: &[u8]| ferrow_fuzz::check_frames(stream));
