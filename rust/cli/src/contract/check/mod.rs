//! `ferrow check`: compares a contract with packaged functions, or with an older contract.

mod functions;
mod older;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Contract;
use crate::failure::WrongCall;
use crate::stream::Output;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("against").required(true).multiple(true)))]
pub(crate) struct Options {
    /// The contract file
    contract: PathBuf,
    /// Check the contract's functions against those in this jar; give it again for more jars
    #[arg(long, value_name = "JAR", group = "against")]
    jar: Vec<PathBuf>,
    /// Check that what was written under this older contract can still be read and restored
    #[arg(long, value_name = "CONTRACT", group = "against")]
    older: Option<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let contract = Contract::load(&options.contract)?;
    let mut report = Report::default();
    if !options.jar.is_empty() {
        functions::check(&contract, &options.jar, &mut report)?;
    }
    if let Some(path) = &options.older {
        let advice = "give an earlier copy, such as <(git show main:contract.toml)";
        ensure!(
            !is_same_file(path, &options.contract),
            WrongCall(format!("--older names the contract itself, which checks nothing; {advice}"))
        );
        older::check(&Contract::load(path)?, &contract, &mut report);
    }
    let mut output = Output::text();
    let printed = output.write_all(report.text.as_bytes()).and_then(|()| output.flush());
    // Before any error of the output, since a closed pipe counts as success.
    ensure!(
        report.failed == 0,
        "{} of {} checks failed",
        report.failed,
        report.failed + report.passed
    );
    Ok(printed?)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}

#[derive(Default)]
struct Report {
    text: String,
    passed: usize,
    failed: usize,
}

impl Report {
    fn pass(&mut self, finding: &str) {
        self.passed += 1;
        self.add("ok", finding);
    }

    fn fail(&mut self, finding: &str) {
        self.failed += 1;
        self.add("FAIL", finding);
    }

    fn note(&mut self, remark: &str) {
        self.add("note", remark);
    }

    fn add(&mut self, verdict: &str, finding: &str) {
        let gap = if finding.contains('\n') { "\n" } else { "" };
        self.text += &format!("{verdict:4}  {}\n{gap}", finding.trim_end());
    }
}
