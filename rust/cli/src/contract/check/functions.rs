//! Checks packaged functions against a contract, by the rule that a job applies.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ferrow_codec::internal::{Printable, harmless};
use ferrow_protocol::{Signature, StageTypes};

use super::Report;
use crate::contract::{Contract, Function};
use crate::failure::WrongCall;
use crate::jar;

/// A function in a jar.
struct Packaged {
    /// `library::function`, as a job names its operator.
    full_name: String,
    signature: Signature,
}

pub(super) fn check(contract: &Contract, jars: &[PathBuf], report: &mut Report) -> Result<()> {
    let advice =
        "add a line such as `price = { input = \"Order\", output = \"Priced\" }` under [functions]";
    ensure!(
        !contract.functions.is_empty(),
        WrongCall(format!(
            "the contract names no function, so there is nothing to check; {advice}"
        ))
    );
    let packaged = read(jars)?;
    let mut checked = HashSet::new();
    for function in &contract.functions {
        let is_meant =
            |it: &&Packaged| [&it.full_name, &it.signature.name].contains(&&function.name);
        let meant: Vec<_> = packaged.iter().filter(is_meant).collect();
        if meant.is_empty() {
            report
                .fail(&format!("{} is in the contract, and in no jar", Printable(&function.name)));
        }
        for each in meant {
            check_one(contract, function, each, report);
            checked.insert(&each.full_name);
        }
    }
    for other in packaged.iter().filter(|it| !checked.contains(&it.full_name)) {
        report.note(&format!("{} is not in the contract", Printable(&other.full_name)));
    }
    Ok(())
}

fn read(jars: &[PathBuf]) -> Result<Vec<Packaged>> {
    let mut packaged = Vec::new();
    for path in jars {
        let catalogs = jar::read_catalogs(path)
            .with_context(|| WrongCall(format!("cannot read the jar {path:?}")))?;
        for (library, catalog) in catalogs {
            packaged.extend(catalog.into_iter().map(|signature| Packaged {
                full_name: format!("{library}::{}", signature.name),
                signature,
            }));
        }
    }
    Ok(packaged)
}

fn check_one(contract: &Contract, function: &Function, packaged: &Packaged, report: &mut Report) {
    let Function { input, output, matching, .. } = function;
    let (name, mut signature) = (Printable(&packaged.full_name), packaged.signature.clone());
    let schema = |name: &String| contract.get(name).schema.clone();
    let mut types = StageTypes {
        matching: *matching,
        is_input_whole: false,
        input: schema(input),
        output: output.as_ref().map(schema),
        keyed: None,
    };
    let subject = match output {
        Some(output) => format!("{name}: {input} -> {output}"),
        None => format!("{name}: {input}"),
    };
    let remark = match (&signature.output, &types.output) {
        (None, Some(written)) if *written != types.input => {
            let problem =
                "It is a filter, so its output is its input. Remove `output` from the contract.";
            return report.fail(&format!("{subject}\n{problem}"));
        }
        (Some(_), None) => ", with its output unchecked, since the contract names none",
        // It fits, but left to itself it would write another type.
        (Some(shape), Some(written)) if shape.default_schema() != *written => {
            ", if the job gives that type to .returning(...)"
        }
        _ => "",
    };
    if signature.output.is_none() || types.output.is_none() {
        (signature.output, types.output) = (None, None);
    }
    match signature.check(&types) {
        Ok(_) => report.pass(&format!("{subject}{remark}")),
        Err(fault) => report.fail(&format!("{subject}\n{}", harmless(&fault.to_string()))),
    }
}
