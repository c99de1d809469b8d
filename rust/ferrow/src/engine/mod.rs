//! Runs a library's functions for a host.
//!
//! A request goes from [`entry`] to [`session`]. A session's [`driver`] gives a batch to the first
//! [stage](crate::stage), whose [`output`] leads to the next stage's driver, and at last to the host.

mod assembly;
pub mod check;
pub mod driver;
pub mod entry;
pub mod function;
mod intake;
mod logger;
pub mod outcome;
pub mod output;
mod panic;
pub mod recovery;
#[cfg(feature = "avro")]
mod registry;
mod session;
pub mod table;

/// Where a session's replies go: a job, or a test's harness.
pub(crate) trait Host: Send {
    /// Takes one message. False means that the host wants the work to stop.
    fn send(&self, message: &[u8]) -> bool;

    /// Waits for the answer to the fetch or the question that was just sent. False means the same.
    fn receive(&self, answer: &mut Vec<u8>) -> bool;
}
