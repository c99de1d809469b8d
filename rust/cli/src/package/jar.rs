//! Writes a function jar, as `docs/protocol.md` lays it out.

use std::env::consts::{ARCH, OS};
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path};

use anyhow::{Context, Result};
use ferrow_protocol::{Reply, Signature};
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::cargo::BuiltLibrary;

/// The version of the jar's layout.
const FORMAT: u32 = 1;

pub(super) fn platform() -> String {
    format!("{OS}-{ARCH}")
}

/// Replaces `out` in one step, so that a failure leaves any older jar whole. The same library
/// always gives the same bytes.
pub(super) fn write(out: &Path, library: &BuiltLibrary, catalog: &[Signature]) -> Result<()> {
    let code = fs::read(&library.file)?;
    let (platform, hash) = (platform(), hex::encode(Sha256::digest(&code)));
    let properties = format!(
        "format={FORMAT}\nprotocol={}\nferrow={}\nbuild.{platform}={hash}\n",
        ferrow_protocol::VERSION,
        env!("CARGO_PKG_VERSION"),
    );
    let folder = format!("META-INF/ferrow/libraries/{}", library.name);
    let entries = [
        ("META-INF/MANIFEST.MF".to_owned(), b"Manifest-Version: 1.0\r\n\r\n".to_vec()),
        (format!("{folder}/library.properties"), properties.into_bytes()),
        (format!("{folder}/signatures.bin"), Reply::Catalog(catalog.to_vec()).encode()),
        (format!("{folder}/{platform}/{hash}.bin"), code),
    ];

    let out = path::absolute(out)?;
    let directory = out.parent().context("it has no directory")?;
    fs::create_dir_all(directory)?;
    // The umask narrows this as it does for any new file.
    let draft = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(directory)?;
    let mut jar = ZipWriter::new(draft);
    for (name, content) in entries {
        jar.start_file(name, SimpleFileOptions::default())?;
        jar.write_all(&content)?;
    }
    jar.finish()?.persist(&out)?;
    Ok(())
}
