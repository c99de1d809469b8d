//! The sidecar that `ferrow.jar` carries: `ferrow-sidecar LIBRARY_FILE`.

use std::path::PathBuf;
use std::{env, io};

fn main() -> io::Result<()> {
    let usage = || io::Error::other("usage: ferrow-sidecar LIBRARY_FILE");
    ferrow_sidecar::sidecar(&PathBuf::from(env::args_os().nth(1).ok_or_else(usage)?))
}
