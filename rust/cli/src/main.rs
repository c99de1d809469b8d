//! The `ferrow` command.

mod package;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Rust functions inside Apache Flink jobs
#[derive(Parser)]
#[command(name = "ferrow", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Build a crate of functions into a jar for a Flink job's class path
    #[command(
        after_help = "Example:\n  ferrow package --manifest-path pricing/Cargo.toml --out pricing.jar"
    )]
    Package(package::Options),
}

/// Marks an error as the caller's: a path that leads nowhere, or a crate of the wrong sort.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

fn main() -> ExitCode {
    let Command::Package(options) = Cli::parse().command;
    match package::run(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
        }
    }
}
