//! Every spelling of a type.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| ferrow_fuzz::check_type_text(text));
