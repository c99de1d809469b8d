//! The `ferrow` command.

mod arrow;
mod contract;
mod decode;
mod diff;
mod doctor;
mod encode;
mod explain;
mod failure;
mod package;
mod records;
mod savepoint;
mod size;
mod stream;
mod type_text;
mod worker;

use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Parser, Subcommand};

/// Rust functions inside Apache Flink jobs, and Flink's bytes outside them
#[derive(Parser)]
#[command(name = "ferrow", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Turn Flink's records into JSON Lines or an Arrow file
    #[command(after_help = "Example:
  echo 00 00000007 036869 | ferrow decode --type 'Row(id: Integer, name: String)' --input hex")]
    Decode(decode::Options),
    /// Turn JSON Lines or an Arrow file into Flink's records
    #[command(after_help = r#"Example:
  echo '{"id": 7}' | ferrow encode --type 'Row(id: Integer, name: String)' --output hex"#)]
    Encode(encode::Options),
    /// Show each byte of a record beside its field, type and value
    #[command(after_help = "Example:
  echo 00 00000007 036869 | ferrow explain --type 'Row(id: Integer, name: String)' --input hex")]
    Explain(records::RecordOptions),
    /// Compare two types, and say what reading one's bytes as the other would do
    #[command(after_help = "Example:
  ferrow diff 'Row(src: String, dst: String)' 'Row(dst: String, src: String)'")]
    Diff(diff::Options),
    /// Find the type that sample records really have
    #[command(after_help = "Example:
  echo 00 036869 00000007 | ferrow doctor --type 'Row(id: Integer, name: String)' --input hex")]
    Doctor(doctor::Options),
    /// Build a crate of functions into a jar for a Flink job's class path
    #[command(
        after_help = "Example:\n  ferrow package --manifest-path pricing/Cargo.toml --out pricing.jar"
    )]
    Package(package::Options),
    /// Serve packaged functions to many subtasks, from a process of its own
    #[command(
        after_help = "Example:\n  ferrow worker pricing.jar --listen unix:/run/ferrow/worker.sock"
    )]
    Worker(worker::Options),
    /// Compare a contract file with packaged functions, or with an older contract
    #[command(after_help = "Examples:
  ferrow check contract.toml --jar pricing.jar
  ferrow check contract.toml --older <(git show main:contract.toml)")]
    Check(contract::check::Options),
    /// Write a contract file's types as Rust, Java and Python
    #[command(after_help = "Example:
  ferrow gen contract.toml --rust src/contract.rs --java src/main/java/shop/Contract.java")]
    Gen(contract::generate::Options),
    /// Look into a savepoint
    #[command(subcommand)]
    Savepoint(savepoint::Command),
}

fn main() -> ExitCode {
    run().map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    match Cli::try_parse().map(|cli| cli.command) {
        Ok(Command::Decode(options)) => decode::run(&options),
        Ok(Command::Encode(options)) => encode::run(&options),
        Ok(Command::Explain(options)) => explain::run(&options),
        Ok(Command::Diff(options)) => diff::run(&options),
        Ok(Command::Doctor(options)) => doctor::run(&options),
        Ok(Command::Package(options)) => package::run(&options),
        Ok(Command::Check(options)) => contract::check::run(&options),
        Ok(Command::Gen(options)) => contract::generate::run(&options),
        Ok(Command::Savepoint(command)) => savepoint::run(&command),
        Ok(Command::Worker(options)) => worker::run(&options),
        Err(mistake) if mistake.use_stderr() => bail!(mistake),
        Err(help) => Ok(help.print()?),
    }
}
