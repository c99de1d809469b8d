//! The `ferrow` command.

mod arrow;
mod contract;
mod decode;
mod diff;
mod doctor;
mod encode;
mod explain;
mod failure;
mod inspect;
mod jar;
mod new;
mod package;
mod records;
mod savepoint;
mod size;
mod stream;
mod type_text;
mod worker;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// Rust functions inside Apache Flink jobs, and Flink's bytes outside them
#[derive(Parser)]
#[command(name = "ferrow", version)]
#[command(after_help = "Example:\n  ferrow new pricing && cd pricing && make run")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a small project: a Rust function, and a Flink job that calls it
    #[command(after_help = "Examples:
  ferrow new pricing
  ferrow new pricing --maven --from ../ferrow")]
    New(new::Options),
    /// Build a crate of functions into a jar for a Flink job's class path
    #[command(after_help = "Examples:
  ferrow package --manifest-path pricing/Cargo.toml --out pricing.jar
  ferrow package --glibc 2.17 --target x86_64-unknown-linux-gnu,aarch64-unknown-linux-gnu")]
    Package(package::Options),
    /// List a jar's functions, types and platforms
    #[command(after_help = "Example:\n  ferrow inspect pricing.jar")]
    Inspect(inspect::Options),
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
    /// Compare two types, and say what the change does to reading bytes and to restoring state
    #[command(after_help = "Example:
  ferrow diff 'Row(src: String, dst: String)' 'Row(dst: String, src: String)'")]
    Diff(diff::Options),
    /// Find the type that sample records really have
    #[command(after_help = "Example:
  echo 00 036869 00000007 | ferrow doctor --type 'Row(id: Integer, name: String)' --input hex")]
    Doctor(doctor::Options),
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
    #[command(subcommand, after_help = savepoint::LIST_EXAMPLE)]
    Savepoint(savepoint::Command),
    /// Print the script that completes this command in a shell
    #[command(after_help = "Example:\n  source <(ferrow completions bash)")]
    Completions {
        /// The shell that is to read it
        shell: Shell,
    },
}

fn main() -> ExitCode {
    run().map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    match Cli::try_parse().map(|cli| cli.command) {
        Ok(Command::New(options)) => new::run(&options),
        Ok(Command::Package(options)) => package::run(&options),
        Ok(Command::Inspect(options)) => inspect::run(&options),
        Ok(Command::Decode(options)) => decode::run(&options),
        Ok(Command::Encode(options)) => encode::run(&options),
        Ok(Command::Explain(options)) => explain::run(&options),
        Ok(Command::Diff(options)) => diff::run(&options),
        Ok(Command::Doctor(options)) => doctor::run(&options),
        Ok(Command::Check(options)) => contract::check::run(&options),
        Ok(Command::Gen(options)) => contract::generate::run(&options),
        Ok(Command::Savepoint(command)) => savepoint::run(&command),
        Ok(Command::Worker(options)) => worker::run(&options),
        Ok(Command::Completions { shell }) => print_completions(shell),
        Err(mistake) if mistake.use_stderr() => bail!(mistake),
        Err(help) => Ok(help.print()?),
    }
}

/// Through a buffer, because the generator panics if it cannot write.
fn print_completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "ferrow", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_examples(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(help.starts_with("Example"), "{command} has no example");
        for line in help.lines().skip(1) {
            let call = &line[line.find("ferrow ").unwrap()..];
            let call = call.replace("<(git show main:contract.toml)", "older.toml");
            let call = call.split(" && ").next().unwrap().trim_end_matches(')');
            let parsed = Cli::try_parse_from(shlex::split(call).unwrap());
            assert_eq!(parsed.err().map(|error| error.to_string()), None, "{line}");
        }
        command.get_subcommands().for_each(check_examples);
    }

    #[test]
    fn each_help_has_examples_that_the_command_takes() {
        check_examples(&Cli::command());
    }
}
