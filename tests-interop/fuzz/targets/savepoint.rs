//! A savepoint's metadata, with its state inline.

#![no_main]

libfuzzer_sys::fuzz_target!(|metadata: &[u8]| {
    ferrow_fuzz::check_savepoint(metadata);
});
