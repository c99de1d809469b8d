//! The command, run as a user runs it.

mod contract;
mod manual;
mod new;
mod package;
mod records;
mod run;
mod savepoint;
mod scratch_crate;
mod sink_error;
mod verdicts;
