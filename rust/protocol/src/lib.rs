//! The messages between Java and a function library, and the types of the C entry point.
//!
//! Packaged jars speak the version that they were built with for ever, so a change to any layout
//! needs a new [`VERSION`]. `docs/protocol.md` gives the layouts. This crate is for Ferrow's own
//! use, and its Rust API may change in any release.

pub mod abi;
mod batch;
mod chunk;
mod frame;
mod keyed;
pub mod link;
mod reply;
mod request;
mod signature;
mod sql;
mod state;
mod stored;
mod tree;

pub use batch::{Batch, Input, KeyedInput};
pub use chunk::Chunk;
pub use frame::{ProtocolError, VERSION};
pub use keyed::{KeyedBound, KeyedSignature, KeyedWiring, Member, PartBound, Role};
pub use reply::{Fault, Reply};
pub use request::{Calls, Open, Request};
pub use signature::{Bound, Kind, Signature, Wiring};
pub use sql::SqlSignature;
pub use state::{Answer, Change, Found, Items, Slot, TimeDomain, Want};
pub use stored::decode_stored_types;
pub use tree::{decode_schema, encode_schema};
