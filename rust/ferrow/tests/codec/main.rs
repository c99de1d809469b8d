//! The codec as a user sees it. `tests-interop` compares it with a running Flink.

mod allocation;
mod binding;
mod errors;
mod hostile;
mod layouts;

use ferrow::{Decode, Decoder, Encode, Encoder, Error, Schema, Scratch};

fn schema(text: &str) -> Schema {
    text.parse().unwrap()
}

fn bytes(hex: &str) -> Vec<u8> {
    hex::decode(hex.replace(' ', "")).unwrap()
}

/// Leaks its buffers, so that the result may borrow.
fn decode<T: Decode<'static>>(text: &str, hex: &str) -> Result<T, Error> {
    let decoder = Decoder::new(&schema(text)).unwrap_or_else(|mismatch| panic!("{mismatch}"));
    decoder.decode(bytes(hex).leak(), Box::leak(Box::new(Scratch::new())))
}

fn encode<T: Encode>(text: &str, value: &T) -> Result<Vec<u8>, Error> {
    let mut out = Vec::new();
    Encoder::new(&schema(text))
        .unwrap_or_else(|mismatch| panic!("{mismatch}"))
        .encode(value, &mut out)?;
    Ok(out)
}
