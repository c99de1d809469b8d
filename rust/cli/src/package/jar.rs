//! Writes and reads a function jar, as `docs/protocol.md` lays it out.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path};

use anyhow::{Context, Result, bail, ensure};
use ferrow_protocol::{Reply, Signature};
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::cargo::BuiltLibrary;

/// The version of the jar's layout.
const FORMAT: u32 = 1;
const LIBRARIES: &str = "META-INF/ferrow/libraries/";
const PROPERTIES: &str = "/library.properties";
const SIGNATURES: &str = "/signatures.bin";
/// The most that is unpacked of a file that describes a library.
const MAX_ENTRY_BYTES: u64 = 16 << 20;
const MAX_CODE_BYTES: u64 = 2 << 30;
const DAMAGED: &str =
    "it is damaged; package it again, and let no shading or resource filter change META-INF/ferrow";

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
    let folder = format!("{LIBRARIES}{}", library.name);
    let entries = [
        ("META-INF/MANIFEST.MF".to_owned(), b"Manifest-Version: 1.0\r\n\r\n".to_vec()),
        (format!("{folder}{PROPERTIES}"), properties.into_bytes()),
        (format!("{folder}{SIGNATURES}"), Reply::Catalog(catalog.to_vec()).encode()),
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

/// The name and the signatures of each library in a jar, which may be a whole job's. No code is loaded.
pub(crate) fn read(path: &Path) -> Result<Vec<(String, Vec<Signature>)>> {
    each_library(path, |folder, _| {
        match Reply::decode(&folder.unpack(SIGNATURES, MAX_ENTRY_BYTES)?).context(DAMAGED)? {
            Reply::Catalog(catalog) => Ok(catalog),
            _ => bail!(DAMAGED),
        }
    })
}

/// A library's code for this platform, after its hash.
type Code = (String, Vec<u8>);

pub(crate) fn read_code(path: &Path) -> Result<Vec<(String, Code)>> {
    each_library(path, |folder, properties| {
        let platform = platform();
        let hash = property(properties, &format!("build.{platform}")).with_context(|| {
            format!("it has no build for {platform}; package it on this platform")
        })?;
        let code = folder.unpack(&format!("/{platform}/{hash}.bin"), MAX_CODE_BYTES)?;
        ensure!(hex::encode(Sha256::digest(&code)) == hash, DAMAGED);
        Ok((hash.to_owned(), code))
    })
}

/// Each library's name, with what `read` makes of its folder and its properties.
fn each_library<T>(
    path: &Path,
    read: impl Fn(&mut Folder<'_>, &str) -> Result<T>,
) -> Result<Vec<(String, T)>> {
    let mut jar = ZipArchive::new(File::open(path)?)
        .context("it is not a jar; give the one that `ferrow package` wrote")?;
    let mut libraries = Vec::new();
    for entry in jar.file_names() {
        let entry = entry?;
        let name = entry.strip_prefix(LIBRARIES).and_then(|rest| rest.strip_suffix(PROPERTIES));
        libraries.extend(name.map(str::to_owned));
    }
    ensure!(
        !libraries.is_empty(),
        "it holds no Rust library; give the jar that `ferrow package` wrote"
    );
    libraries.sort();
    let contents = libraries.into_iter().map(|library| {
        let mut folder = Folder { jar: &mut jar, library: &library };
        let content = folder.properties().and_then(|properties| read(&mut folder, &properties));
        let content = content.with_context(|| format!("library {library}"))?;
        Ok((library, content))
    });
    contents.collect()
}

struct Folder<'a> {
    jar: &'a mut ZipArchive<File>,
    library: &'a str,
}

impl Folder<'_> {
    fn unpack(&mut self, file: &str, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let entry = self.jar.by_name(&format!("{LIBRARIES}{}{file}", self.library));
        entry.context(DAMAGED)?.take(limit + 1).read_to_end(&mut bytes).context(DAMAGED)?;
        ensure!(bytes.len() as u64 <= limit, "{file} is over {} MiB; {DAMAGED}", limit >> 20);
        Ok(bytes)
    }

    /// The text of the properties, if this release knows their versions.
    fn properties(&mut self) -> Result<String> {
        let text = String::from_utf8_lossy(&self.unpack(PROPERTIES, MAX_ENTRY_BYTES)?).into_owned();
        for (key, newest) in [("format", FORMAT), ("protocol", ferrow_protocol::VERSION.into())] {
            let version = property(&text, key).and_then(|value| value.parse().ok());
            let version: u32 = version.context(DAMAGED)?;
            ensure!(
                version <= newest,
                "it has {key} version {version}, and this ferrow reads up to {newest}; upgrade ferrow"
            );
        }
        Ok(text)
    }
}

fn property<'a>(properties: &'a str, key: &str) -> Option<&'a str> {
    properties.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')).map(str::trim)
}
