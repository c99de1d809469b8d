//! The files that `ferrow gen` writes or compares.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{self, Path};

use anyhow::{Context, Result, bail, ensure};

use super::BANNER;
use crate::failure::WrongCall;
use crate::stream::{self, Output};

/// Room for a licence above the banner.
const SPARE_BYTES: usize = 64 << 10;

pub(super) struct Target<'a> {
    path: &'a Path,
    code: String,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    StandardOutput,
    Missing,
    Stale,
    Current,
}

impl<'a> Target<'a> {
    /// Refuses a file that holds someone's own work.
    pub fn new(path: &'a Path, code: String) -> Result<Self> {
        let state =
            state(path, &code).with_context(|| WrongCall(format!("cannot use {path:?}")))?;
        Ok(Self { path, code, state })
    }

    /// A current file keeps its time, so that no build runs again.
    pub fn write(&self) -> Result<()> {
        let Self { path, code, state } = self;
        match state {
            State::StandardOutput => {
                let mut output = Output::text();
                Ok(output.write_all(code.as_bytes()).and_then(|()| output.flush())?)
            }
            State::Missing | State::Stale => (path.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::write(path, code))
                .with_context(|| WrongCall(format!("cannot write {path:?}"))),
            State::Current => Ok(()),
        }
    }
}

fn state(path: &Path, code: &str) -> Result<State> {
    if path == Path::new("-") {
        return Ok(State::StandardOutput);
    }
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(State::Missing),
        other => ensure!(other?.is_file(), "it is not a file; name one, or - for standard output"),
    }
    // Even with CRLF, a longer file cannot be this code.
    let mut bytes = Vec::new();
    File::open(path)?.take((2 * code.len() + SPARE_BYTES) as u64).read_to_end(&mut bytes)?;
    if stream::text(&bytes).is_ok_and(|text| text.replace("\r\n", "\n") == code) {
        return Ok(State::Current);
    }
    let is_ours = bytes.trim_ascii().is_empty() || String::from_utf8_lossy(&bytes).contains(BANNER);
    ensure!(is_ours, "ferrow gen did not write what is in it; name another file, or delete it");
    Ok(State::Stale)
}

pub(super) fn ensure_distinct(targets: &[Target]) -> Result<()> {
    let mut paths = HashSet::new();
    for Target { path, .. } in targets {
        let problem = || WrongCall(format!("two languages go to {path:?}; give each its own file"));
        ensure!(paths.insert(path::absolute(path)?), problem());
    }
    Ok(())
}

/// Fails unless each file is what would be written.
pub(super) fn check(targets: &[Target]) -> Result<()> {
    let mut faults = String::new();
    for Target { path, state, .. } in targets {
        match state {
            State::StandardOutput => {
                bail!(WrongCall("--check needs files to compare, not -".into()))
            }
            State::Missing => faults += &format!("  {path:?} is missing\n"),
            State::Stale => faults += &format!("  {path:?} is out of date\n"),
            State::Current => {}
        }
    }
    ensure!(
        faults.is_empty(),
        "the generated code does not match the contract:\n{faults}fix: run this again without --check"
    );
    Ok(())
}
