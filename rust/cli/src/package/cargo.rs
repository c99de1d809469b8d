//! Builds the user's crate with Cargo, and finds the library that it made.

use std::env;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Message, MetadataCommand, Package, Target};

use super::Options;
use crate::failure::WrongCall;

pub(super) struct BuiltLibrary {
    pub name: String,
    pub file: PathBuf,
}

pub(super) fn build(options: &Options) -> Result<BuiltLibrary> {
    let given = &options.manifest_path;
    let manifest = if given.is_dir() { given.join("Cargo.toml") } else { given.clone() };
    let manifest = manifest.canonicalize().map_err(|error| {
        WrongCall(format!(
            "cannot open {manifest:?}: {error}; give --manifest-path the crate's Cargo.toml"
        ))
    })?;
    let package = package_at(&manifest)?;
    let Some(target) = package.targets.iter().find(|target| target.is_cdylib()) else {
        bail!(WrongCall(format!(
            "{} is not a cdylib; add this to its Cargo.toml:\n\n[lib]\ncrate-type = [\"cdylib\"]",
            package.name
        )));
    };
    Ok(BuiltLibrary { name: target.name.clone(), file: compile(&manifest, target, options)? })
}

fn package_at(manifest: &Path) -> Result<Package> {
    let metadata = MetadataCommand::new().manifest_path(manifest).no_deps().exec();
    let mut packages = metadata
        .with_context(|| WrongCall(format!("Cargo cannot read {manifest:?}")))?
        .packages
        .into_iter();
    let package = packages
        .find(|package| package.manifest_path.canonicalize().is_ok_and(|path| path == manifest));
    Ok(package.ok_or_else(|| {
        WrongCall(format!(
            "{manifest:?} is a workspace; give --manifest-path the Cargo.toml of one crate"
        ))
    })?)
}

fn compile(manifest: &Path, target: &Target, options: &Options) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["build", "--lib", "--message-format=json-render-diagnostics"])
        .arg(format!("--profile={}", options.profile))
        .args(options.features.iter().map(|features| format!("--features={features}")))
        .arg("--manifest-path")
        .arg(manifest)
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot run cargo")?;
    let messages = BufReader::new(cargo.stdout.take().context("cargo has no output")?);
    let mut library = None;
    for message in Message::parse_stream(messages) {
        if let Message::CompilerArtifact(artifact) = message?
            && artifact.target.src_path == target.src_path
        {
            library = artifact
                .filenames
                .into_iter()
                .find(|file| file.extension() == Some(env::consts::DLL_EXTENSION));
        }
    }
    ensure!(cargo.wait()?.success(), "cargo could not build {}", target.name);
    Ok(library.context("cargo made no shared library for this platform")?.into())
}
