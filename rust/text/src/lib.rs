//! Flink's records as text, for the command, the bridge and golden files alike.
//!
//! This crate is for Ferrow's own use, and its Rust API may change in any release.

mod explain;
pub mod json;

pub use explain::{Explanation, Tone, explain, value_text};
