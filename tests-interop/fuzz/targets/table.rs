//! Records in the Table layout.

#![no_main]

use ferrow_fuzz::{Layout, check_input};

libfuzzer_sys::fuzz_target!(|input: &[u8]| check_input(Layout::Table, input));
