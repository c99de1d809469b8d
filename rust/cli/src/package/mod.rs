//! `ferrow package`: builds a function library, asks it for its signatures, and writes the jar.

mod cargo;
pub(crate) mod jar;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ferrow_codec::internal::Printable;
use ferrow_host::{Library, Session};
use ferrow_protocol::{
    KeyedSignature, Kind, Member, Reply, Request, Role, Signature, SqlSignature,
};

use crate::failure::WrongCall;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The Cargo.toml of a cdylib crate that calls ferrow::export!
    #[arg(long, value_name = "PATH", default_value = "Cargo.toml")]
    manifest_path: PathBuf,
    /// The jar to write [default: the library's name, with .jar]
    #[arg(long, value_name = "JAR")]
    out: Option<PathBuf>,
    /// The Cargo profile to build with
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
    /// Cargo features to turn on, separated by commas
    #[arg(long, value_name = "LIST")]
    features: Vec<String>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if let Some(out) = options.out.as_ref().filter(|out| out.is_dir()) {
        bail!(WrongCall(format!(
            "{out:?} is a directory; give --out the name of the jar to write"
        )));
    }
    let library = cargo::build(options)?;
    let catalog =
        describe(&library.file).with_context(|| format!("cannot package {}", library.name))?;
    let out = options.out.clone().unwrap_or_else(|| format!("{}.jar", library.name).into());
    jar::write(&out, &library, &catalog).with_context(|| format!("cannot write {out:?}"))?;

    let mut summary =
        format!("{}: library {} for {}\n", out.display(), library.name, jar::platform());
    for Signature { name, kind, input, output, keyed, sql, .. } in &catalog {
        let kind = match kind {
            Kind::Map => "map",
            Kind::FlatMap => "flat_map",
            Kind::Filter => "filter",
            Kind::Process => "process",
            Kind::Scalar => "scalar",
            Kind::Table => "table",
            Kind::Aggregate => "aggregate",
        };
        let (input, output) = match sql {
            Some(SqlSignature { parameters, result, .. }) => {
                let parameters = parameters.iter().map(|(name, sql)| format!("{name} {sql}"));
                (parameters.collect::<Vec<_>>().join(", "), Some(result.clone()))
            }
            None => (input.to_string(), output.as_ref().map(ToString::to_string)),
        };
        let output = output.map(|output| format!(" -> {output}")).unwrap_or_default();
        summary += &format!("  {kind:8} {name}({input}){output}\n");
        if let Some(keyed) = keyed {
            summary += &keyed_lines(keyed);
        }
    }
    Ok(io::stdout().write_all(summary.as_bytes())?)
}

fn keyed_lines(keyed: &KeyedSignature) -> String {
    let line = |Member { name, role, parts, .. }: &Member| {
        let role = match role {
            Role::Value => "ValueState",
            Role::List => "ListState",
            Role::Map => "MapState",
            Role::SideOutput => "SideOutput",
        };
        let parts: Vec<_> = parts.iter().map(ToString::to_string).collect();
        format!("{:13}{}: {role}<{}>\n", "", Printable(name), parts.join(", "))
    };
    format!("{:13}keyed by {}\n", "", keyed.key)
        + &keyed.members.iter().map(line).collect::<String>()
}

fn describe(file: &Path) -> Result<Vec<Signature>> {
    let mut reply = Vec::new();
    Session::new(Library::load(file)?).call(
        &Request::Describe.encode(),
        &mut |message: &[u8]| {
            message.clone_into(&mut reply);
            true
        },
    );
    match Reply::decode(&reply)? {
        Reply::Catalog(catalog) => Ok(catalog),
        Reply::Fault(fault) => Err(fault.into()),
        _ => bail!("the library did not describe its functions"),
    }
}
