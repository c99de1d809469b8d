//! Runs a library's functions for a host. A request goes from [`entry`] to [`session`], and a
//! batch on to [`work`], which calls the user's function and hands its results to [`outputs`].

#[cfg(feature = "async")]
pub mod concurrent;
pub mod entry;
pub mod function;
mod logger;
pub mod outcome;
mod outputs;
mod panic;
mod session;
mod work;

/// Sends one message to the host. False means that the host wants the work to stop.
type Sink<'a> = &'a dyn Fn(&[u8]) -> bool;
