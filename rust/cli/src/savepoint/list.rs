//! `ferrow savepoint list`: a table of states for each operator that has any.

use std::io::Write;
use std::mem::replace;

use anyhow::{Context, Result};
use ferrow_codec::Schema;
use ferrow_codec::internal::{Printable, aligned};
use ferrow_savepoint::{Operator, State, opaque_serializer};

use super::Location;
use crate::stream::Output;

const HEADINGS: [&str; 4] = ["STATE", "KIND", "KEY", "VALUE"];

pub(super) fn run(location: &Location) -> Result<()> {
    let folder = location.find()?;
    let mut output = Output::text();
    let mut gap = "";
    for operator in ferrow_savepoint::read(&folder)? {
        let states = operator.states().with_context(|| title(&operator))?;
        let lines = lines(&operator, &states);
        if !lines.is_empty() {
            let Operator { parallelism, max_parallelism, .. } = operator;
            let width = format!("parallelism {parallelism} of at most {max_parallelism}");
            writeln!(output, "{}{}, {width}", replace(&mut gap, "\n"), title(&operator))?;
            lines.iter().try_for_each(|line| writeln!(output, "  {line}"))?;
        }
    }
    if gap.is_empty() {
        writeln!(output, "No operator has state in this savepoint.")?;
    }
    Ok(output.flush()?)
}

pub(super) fn title(operator: &Operator) -> String {
    let labels = [("uid", &operator.uid), ("name", &operator.name)].into_iter();
    let labels = labels.filter_map(|(label, text)| Some(format!(", {label} {:?}", text.as_ref()?)));
    format!("operator {}{}", operator.id, labels.collect::<String>())
}

fn lines(operator: &Operator, states: &[State]) -> Vec<String> {
    let headings = (!states.is_empty()).then(|| HEADINGS.map(str::to_owned));
    let rows: Vec<_> = headings.into_iter().chain(states.iter().map(row)).collect();
    let unnamed = [("coordinator", operator.coordinator_bytes), ("raw", operator.raw_bytes)];
    let unnamed = unnamed.into_iter().filter(|(_, bytes)| *bytes > 0).map(|(sort, bytes)| {
        format!("{bytes} bytes of {sort} state, which has no name or type and is not dumped")
    });
    aligned(&rows, 2).lines().map(str::to_owned).chain(unnamed).collect()
}

fn row(state: &State) -> [String; 4] {
    let kind = format!("{}{}", state.kind, if state.has_ttl { " with TTL" } else { "" });
    let key = match (&state.key, state.namespace()) {
        (Some(key), Some(namespace)) => format!("{} in {}", cell(key), cell(namespace)),
        (Some(key), None) => cell(key),
        (None, _) => "-".to_owned(),
    };
    [Printable(&state.name).to_string(), kind, key, cell(&state.value_type())]
}

/// A type, and the serializer that keeps it from being decoded unless the type names that.
fn cell(schema: &Schema) -> String {
    let text = schema.to_string();
    match opaque_serializer(schema).map(|name| Printable(name).to_string()) {
        None => text,
        Some(name) if text.contains(&name) => format!("{text} (dumped as bytes)"),
        Some(name) => format!("{text} (dumped as bytes of {name})"),
    }
}
