//! What messages are made of: names and paths, columns, and the reports on two types that differ.

pub(crate) mod columns;
pub(crate) mod misfit;
pub(crate) mod mismatch;
pub(crate) mod path;
pub(crate) mod restore;
pub(crate) mod terminal;
