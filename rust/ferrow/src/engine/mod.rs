//! Runs a library's functions for a host. A request goes from [`entry`] to [`session`], and a
//! batch on to [`work`], which calls the user's function and hands its results to [`outputs`].
//! A keyed function's batch goes to [`keyed`] instead.

#[cfg(feature = "async")]
pub mod concurrent;
mod courier;
pub mod entry;
pub mod function;
pub mod keyed;
mod logger;
pub mod outcome;
mod outputs;
mod panic;
pub mod recovery;
mod session;
pub mod sql;
mod work;

/// Sends one message to the host. False means that the host wants the work to stop.
type Sink<'a> = &'a dyn Fn(&[u8]) -> bool;
