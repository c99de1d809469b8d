//! A part of a type that a language cannot spell with the same bytes.

use anyhow::{Result, ensure};
use ferrow_codec::Schema;
use ferrow_codec::internal::{Child, Step, heading, join};

use crate::contract::{NamedType, Node, depth};

/// Well before the codec's limit, rustc's trait solver and Python's parser give up, and javac crawls.
const MAX_LEVELS: usize = 30;

pub(super) type Spelt<T> = Result<T, Refusal>;

pub(super) struct Refusal {
    /// Innermost first.
    steps: Vec<Step>,
    problem: String,
}

pub(super) fn refuse<T>(problem: impl Into<String>) -> Spelt<T> {
    Err(Refusal { steps: Vec::new(), problem: problem.into() })
}

/// Refuses a type for which `language` has no declaration at all.
pub(super) fn lacking<T>(language: &str, schema: &Schema) -> Spelt<T> {
    refuse(match schema {
        Schema::BasicArray(_) => {
            "only primitives and strings have a BasicArrayTypeInfo; use ObjectArrayTypeInfo".into()
        }
        Schema::Set(_)
        | Schema::NullableSet(_)
        | Schema::NullableList(_)
        | Schema::NullableMap(..) => {
            format!("{language} has no type with the bytes of Flink 2's {}", heading(schema))
        }
        _ => format!("{language} has no way to declare {}", heading(schema)),
    })
}

impl Refusal {
    pub fn within(mut self, step: Step) -> Self {
        let is_in_entry = matches!(step, Step::Key | Step::Value);
        self.steps.push(step);
        self.steps.extend(is_in_entry.then_some(Step::Each));
        self
    }
}

pub(super) fn each_child<'a, T>(
    node: Node<'a>,
    mut spell: impl FnMut(&Child<'a>, Node<'a>) -> Spelt<T>,
) -> Spelt<Vec<T>> {
    let spelt = node
        .children()
        .map(|(child, node)| spell(&child, node).map_err(|it| it.within(child.step)));
    spelt.collect()
}

/// Goes on after a refusal, so that one message names every type at fault.
pub(super) fn each_type<'a>(
    language: &str,
    types: &[&'a NamedType],
    mut spell: impl FnMut(&'a NamedType) -> Spelt<()>,
) -> Result<()> {
    let mut faults = String::new();
    for named in types {
        let spelt = match depth(&named.schema) > MAX_LEVELS {
            true => refuse(format!("generated code nests at most {MAX_LEVELS} types deep")),
            false => spell(named),
        };
        if let Err(refusal) = spelt {
            let Refusal { steps, problem } = refusal.within(Step::Field(named.name.clone()));
            faults += &format!("  {}: {problem}\n", join(steps.iter().rev()));
        }
    }
    ensure!(
        faults.is_empty(),
        "some types cannot be written in {language}:\n{faults}\
         fix: change them in the contract, or list the others after --only"
    );
    Ok(())
}
