//! What `ferrow gen` writes for the contracts in this folder. `make corpus` writes it again.

/// From `awkward.toml`.
pub mod awkward;
/// From `jvm.toml`.
pub mod jvm;
