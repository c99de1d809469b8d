//! How the command ends when something goes wrong.

use std::io::{self, Write};
use std::process::ExitCode;

use ferrow_codec::internal::harmless;

/// Marks an error as the caller's: a path that leads nowhere, or text that is no type.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct WrongCall(pub String);

/// A result that is printed already, and that says the data or the types disagree.
#[derive(Debug, thiserror::Error)]
#[error("the data or the types disagree")]
pub(crate) struct Disagreement;

/// Prints `error`, and gives the exit status for it.
pub(crate) fn report(error: &anyhow::Error) -> ExitCode {
    let (message, status) = match error.downcast_ref::<clap::Error>() {
        Some(usage) => (usage.to_string(), 2),
        None if error.is::<Disagreement>() => return ExitCode::FAILURE,
        None if is_closed_pipe(error) => return ExitCode::SUCCESS,
        None => (format!("error: {error:#}\n"), if error.is::<WrongCall>() { 2 } else { 1 }),
    };
    // Libraries quote arguments as they are. There is nowhere left to report a failure to write.
    let _ = io::stderr().write_all(harmless(&message).as_bytes());
    ExitCode::from(status)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
