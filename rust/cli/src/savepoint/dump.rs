//! `ferrow savepoint dump`: finds the one operator that is meant, and prints its state.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ferrow_codec::internal::Printable;
use ferrow_savepoint::{Dump, Error, Operator, Reading, State, opaque_serializer};

use super::Location;
use super::list::title;
use crate::failure::WrongCall;
use crate::size::RecordLimit;
use crate::stream::Output;
use crate::type_text;

const MAX_NAMES_SHOWN: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    location: Location,
    /// The state's name, as `ferrow savepoint list` shows it
    #[arg(long, value_name = "NAME")]
    state: String,
    /// The operator's uid, id or name, if several have a state of that name
    #[arg(long, value_name = "OPERATOR")]
    operator: Option<String>,
    /// The value's type, for the field names of its Rows, or @PATH for a file that holds it
    #[arg(long = "type", value_name = "TYPE")]
    value_type: Option<String>,
    /// Print the values' bytes as base64, without decoding them
    #[arg(long = "bytes", conflicts_with = "value_type")]
    is_undecoded: bool,
    #[command(flatten)]
    limit: RecordLimit,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let names = options.value_type.as_ref().map(|text| type_text::read(text, "the type"));
    let names = names.transpose()?;
    let folder = options.location.find()?;
    let operators = ferrow_savepoint::read(&folder)?;
    let (operator, state) = choose(&operators, options)?;
    warn_of_bytes(&state);
    let reading = match &names {
        Some(names) => Reading::Named(names),
        None if options.is_undecoded => Reading::Bytes,
        None => Reading::AsStored,
    };
    let dump = Dump { state: &options.state, reading, max_record_bytes: options.limit.bytes };
    let mut output = Output::text();
    let outcome = dump.write(operator, &mut output);
    let flushed = output.flush();
    outcome.map_err(advise).with_context(|| format!("state {:?}", options.state))?;
    Ok(flushed?)
}

fn warn_of_bytes(state: &State) {
    let value = state.value_type();
    let types = [state.key.as_ref(), state.namespace(), Some(&value)];
    if let Some(name) = types.into_iter().flatten().find_map(opaque_serializer) {
        let note = format!("only Java can read what {} wrote", Printable(name));
        // A note that cannot be shown is no reason to stop.
        let _ = writeln!(io::stderr(), "note: {note}, so the dump holds those bytes as base64");
    }
}

fn advise(error: Error) -> anyhow::Error {
    match error {
        // A closed pipe is known by its type.
        Error::Output(cause) => cause.into(),
        Error::Undecodable { .. } => anyhow!("{error}\nhint: --bytes dumps values undecoded"),
        _ => error.into(),
    }
}

fn choose<'a>(operators: &'a [Operator], options: &Options) -> Result<(&'a Operator<'a>, State)> {
    let (mut found, mut others) = (Vec::new(), BTreeSet::new());
    for operator in meant(operators, options.operator.as_deref())? {
        let states = operator.states().with_context(|| title(operator))?;
        others.extend(states.iter().map(|state| format!("{:?}", state.name)));
        let state = states.into_iter().find(|state| state.name == options.state);
        found.extend(state.map(|state| (operator, state)));
    }
    if found.len() > 1 {
        let titles: String = found.iter().map(|(each, _)| format!("\n  {}", title(each))).collect();
        bail!(WrongCall(format!(
            "{} operators have a state {:?}; choose one by its uid or id, with --operator{titles}",
            found.len(),
            options.state
        )));
    }
    found.pop().ok_or_else(|| no_such_state(&options.state, others).into())
}

/// Names need not be unique, so a uid or an id comes first.
fn meant<'a>(operators: &'a [Operator], called: Option<&str>) -> Result<Vec<&'a Operator<'a>>> {
    let Some(called) = called else { return Ok(operators.iter().collect()) };
    let mut meant: Vec<_> = operators.iter().filter(|each| each.is_called(called)).collect();
    if meant.is_empty() {
        meant.extend(operators.iter().filter(|each| each.name.as_deref() == Some(called)));
    }
    let advice = "`ferrow savepoint list` shows the ids";
    let problem = format!("no operator has the uid, id or name {called:?}; {advice}");
    ensure!(!meant.is_empty(), WrongCall(problem));
    Ok(meant)
}

fn no_such_state(name: &str, others: BTreeSet<String>) -> WrongCall {
    let advice = match others.len() {
        1..=MAX_NAMES_SHOWN => format!("choose from {}", Vec::from_iter(others).join(", ")),
        _ => "`ferrow savepoint list` shows what there is".to_owned(),
    };
    WrongCall(format!("there is no state {name:?}; {advice}"))
}
