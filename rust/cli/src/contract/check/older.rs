//! Checks that a contract's types can read and restore what an older contract's wrote.

use std::collections::{BTreeSet, HashMap};

use ferrow_codec::internal::{Change, Printable, Step, join};

use super::Report;
use crate::contract::{Contract, Function, NamedType, Node};

const GONE: &str = "is only in the older contract";

pub(super) fn check(older: &Contract, newer: &Contract, report: &mut Report) {
    let versions = Versions { older, newer };
    for old in &older.types {
        match newer.find(&old.name) {
            Some(new) => versions.compare(&old.name, old, new, report),
            None => report.fail(&format!("{} {GONE}", old.name)),
        }
    }
    for new in newer.types.iter().filter(|new| older.find(&new.name).is_none()) {
        report.note(&format!("{} is new", new.name));
    }
    let functions: HashMap<_, _> = newer.functions.iter().map(|it| (&it.name, it)).collect();
    for old in &older.functions {
        match functions.get(&old.name) {
            Some(new) => versions.compare_functions(old, new, report),
            None => report.fail(&format!("function {} {GONE}", Printable(&old.name))),
        }
    }
}

struct Versions<'a> {
    older: &'a Contract,
    newer: &'a Contract,
}

impl<'a> Versions<'a> {
    /// A type that a function has kept has been compared already.
    fn compare_functions(&self, old: &Function, new: &Function, report: &mut Report) {
        let inputs = ("input", Some(&old.input), Some(&new.input));
        for (side, was, is) in [inputs, ("output", old.output.as_ref(), new.output.as_ref())] {
            let subject = format!("the {side} of {}", Printable(&old.name));
            match (was, is) {
                (Some(_), None) => report.fail(&format!("{subject} {GONE}")),
                (Some(was), Some(is)) if was != is => {
                    let subject = format!("{subject}, which was {was} and is now {is},");
                    self.compare(&subject, self.older.get(was), self.newer.get(is), report);
                }
                _ => {}
            }
        }
    }

    fn compare(&self, subject: &str, old: &'a NamedType, new: &'a NamedType, report: &mut Report) {
        let change = Change::new(&old.schema, &new.schema);
        if !change.is_fine() {
            let fault = match (change.bytes.matters(), change.restore.is_fine()) {
                (true, true) => "restores the older type's state, but cannot read its bytes",
                (true, false) => "cannot read what the older type wrote",
                (false, _) => "reads the older type's bytes, but cannot restore its state",
            };
            report.fail(&format!("{subject} {fault}.\n\n{change}"));
        } else if let Some(steps) = self.new_promise(Place::root(old), Place::root(new)) {
            let path = join(steps.iter().rev());
            report.fail(&format!(
                "{subject} adds {path} to not_null, but older records may have null there"
            ));
        } else if old.schema != new.schema {
            let finding = "has changed, and reads the older bytes and state";
            report.pass(&format!("{subject} {finding}.\n\n{change}"));
        } else {
            report.pass(&format!("{subject} has the same type"));
        }
    }

    /// The way to a field that only the newer type has in `not_null`, innermost step first.
    fn new_promise(&self, old: Place<'a>, new: Place<'a>) -> Option<Vec<Step>> {
        let (old, new) = (old.followed(self.older), new.followed(self.newer));
        old.node.children().zip(new.node.children()).find_map(
            |((was, old_node), (is, new_node))| {
                let mut steps = match new.promises(&is.step) && !old.promises(&was.step) {
                    true if was.can_be_null => Vec::new(),
                    _ => self.new_promise(Place::inner(old_node), Place::inner(new_node))?,
                };
                steps.push(is.step);
                Some(steps)
            },
        )
    }
}

#[derive(Clone, Copy)]
struct Place<'a> {
    node: Node<'a>,
    /// Only a named type has such a list.
    not_null: Option<&'a BTreeSet<String>>,
}

impl<'a> Place<'a> {
    fn root(named: &'a NamedType) -> Self {
        Self { node: named.root(), not_null: Some(&named.not_null) }
    }

    fn inner(node: Node<'a>) -> Self {
        Self { node, not_null: None }
    }

    fn followed(self, contract: &'a Contract) -> Self {
        match self.node.reference() {
            Some(reference) => Self::root(contract.get(reference.name)).followed(contract),
            None => self,
        }
    }

    fn promises(self, step: &Step) -> bool {
        matches!((self.not_null, step), (Some(names), Step::Field(name)) if names.contains(name))
    }
}
