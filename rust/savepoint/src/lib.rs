//! Reads Flink's canonical savepoints, as `docs/savepoints.md` describes.
//!
//! [`read`] finds the operators. Each can then list its states, and dump one as JSON Lines.
//!
//! This crate is for Ferrow's own use, and its Rust API may change in any release.

mod dump;
mod error;
mod folder;
mod header;
mod input;
mod metadata;
mod names;
mod operator;
mod snapshot;
mod state;

pub use dump::{Dump, Reading};
pub use error::{Error, Place};
pub use folder::{Directory, Folder, Source};
pub use metadata::read;
pub use operator::Operator;
pub use state::{Kind, State, opaque_serializer};
