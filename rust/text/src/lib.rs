//! Flink's records as text, for the command, the bridge and golden files alike.
//!
//! This crate is for Ferrow's own use, and its Rust API may change in any release.

mod explain;
pub mod json;

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
pub use explain::{Explanation, Tone, explain, value_text};

/// Reads base64 with or without its padding.
pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
