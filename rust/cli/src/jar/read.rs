//! Reads what Ferrow has put in a jar, which may be a whole job's. No code is loaded.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ferrow_protocol::{Reply, Signature};
use zip::ZipArchive;

use super::{
    BUILD, Build, FORMAT, LIBRARIES, PROPERTIES, Part, ROOT, SIGNATURES, code_file, this_platform,
};

/// The most that is unpacked of a file that describes a library.
const MAX_ENTRY_BYTES: u64 = 16 << 20;
const MAX_CODE_BYTES: u64 = 2 << 30;
const DAMAGED: &str =
    "it is damaged; package it again, and let no shading or resource filter change META-INF/ferrow";

/// Each library's name and signatures.
pub(crate) fn read_catalogs(path: &Path) -> Result<Vec<(String, Vec<Signature>)>> {
    each_folder(path, LIBRARIES, |folder| Ok((folder.name().to_owned(), folder.catalog()?)))
}

/// Each library's name and its code for this platform.
pub(crate) fn read_code(path: &Path) -> Result<Vec<(String, Build)>> {
    each_folder(path, LIBRARIES, |folder| {
        Ok((folder.name().to_owned(), folder.build(this_platform())?))
    })
}

/// Everything, with the bridge and the sidecar if the jar has them.
pub(crate) fn read_parts(path: &Path) -> Result<Vec<Part>> {
    each_folder(path, "", |folder| {
        let keys = folder.properties().filter_map(|(key, _)| key.strip_prefix(BUILD));
        let platforms: Vec<_> = keys.map(str::to_owned).collect();
        Ok(Part {
            name: folder.name().to_owned(),
            release: folder.property("ferrow").context(DAMAGED)?.to_owned(),
            builds: platforms.into_iter().map(|it| folder.build(it)).collect::<Result<_>>()?,
            catalog: folder.path.starts_with(LIBRARIES).then(|| folder.catalog()).transpose()?,
        })
    })
}

/// What `read` makes of each folder whose path under the root has this start.
fn each_folder<T>(
    jar: &Path,
    start: &str,
    read: impl Fn(&mut Folder<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut jar = ZipArchive::new(File::open(jar)?)
        .context("it is not a jar; give the one that `ferrow package` wrote")?;
    let mut paths = Vec::new();
    for entry in jar.file_names() {
        let entry = entry?;
        let path = entry.strip_prefix(ROOT).and_then(|rest| rest.strip_suffix(PROPERTIES));
        paths.extend(path.filter(|path| path.starts_with(start)).map(str::to_owned));
    }
    ensure!(
        !paths.is_empty(),
        "it holds no Rust library; give the jar that `ferrow package` wrote"
    );
    paths.sort();
    let contents = paths.iter().map(|path| {
        let mut folder = Folder { jar: &mut jar, path, properties: String::new() };
        let content = folder.load_properties().and_then(|()| read(&mut folder));
        content.with_context(|| format!("library {}", folder.name()))
    });
    contents.collect()
}

struct Folder<'a> {
    jar: &'a mut ZipArchive<File>,
    path: &'a str,
    properties: String,
}

impl Folder<'_> {
    fn name(&self) -> &str {
        self.path.strip_prefix(LIBRARIES).unwrap_or(self.path)
    }

    fn unpack(&mut self, file: &str, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let entry = self.jar.by_name(&format!("{ROOT}{}{file}", self.path));
        entry.context(DAMAGED)?.take(limit + 1).read_to_end(&mut bytes).context(DAMAGED)?;
        ensure!(bytes.len() as u64 <= limit, "{file} is over {} MiB; {DAMAGED}", limit >> 20);
        Ok(bytes)
    }

    /// Refuses versions other than this release's.
    fn load_properties(&mut self) -> Result<()> {
        self.properties =
            String::from_utf8_lossy(&self.unpack(PROPERTIES, MAX_ENTRY_BYTES)?).into();
        for (key, newest) in [("format", FORMAT), ("protocol", ferrow_protocol::VERSION.into())] {
            let version = self.property(key).and_then(|value| value.parse().ok());
            let version: u32 = version.context(DAMAGED)?;
            ensure!(
                version <= newest,
                "it has {key} version {version}, and this ferrow reads up to {newest}; upgrade ferrow"
            );
            ensure!(
                version == newest,
                "it has {key} version {version}, and this ferrow reads only {newest}; package it again"
            );
        }
        Ok(())
    }

    fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        self.properties.lines().filter_map(|line| line.split_once('='))
    }

    fn property(&self, wanted: &str) -> Option<&str> {
        self.properties().find(|(key, _)| *key == wanted).map(|(_, value)| value.trim())
    }

    fn catalog(&mut self) -> Result<Vec<Signature>> {
        match Reply::decode(&self.unpack(SIGNATURES, MAX_ENTRY_BYTES)?).context(DAMAGED)? {
            Reply::Catalog(catalog) => Ok(catalog),
            _ => bail!(DAMAGED),
        }
    }

    fn build(&mut self, platform: String) -> Result<Build> {
        let hash = self.property(&format!("{BUILD}{platform}")).map(str::to_owned);
        let hash = hash.with_context(|| {
            format!("it has no build for {platform}; package it on this platform, or with --target")
        })?;
        let code = self.unpack(&code_file(&platform, &hash), MAX_CODE_BYTES)?;
        let build = Build { platform, code };
        ensure!(build.hash() == hash, DAMAGED);
        Ok(build)
    }
}
