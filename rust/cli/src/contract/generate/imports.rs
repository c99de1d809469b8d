//! Finds the classes that code names, so that a file imports those and no others.

use std::collections::BTreeSet;

use ferrow_codec::internal::Code;

pub(super) fn gather(code: &Code, names: &mut BTreeSet<String>) {
    match code {
        Code::Word(literal) if literal.starts_with('"') => {}
        Code::Word(word) => gather_from(word, names),
        Code::Group { open, items, .. } => {
            gather_from(open, names);
            items.iter().for_each(|item| gather(item, names));
        }
    }
}

/// Adds the first word of each dotted name in `text`.
pub(super) fn gather_from(text: &str, names: &mut BTreeSet<String>) {
    let dotted = text.split(['<', '>', '(', ')', '[', ',', ' ']);
    names.extend(dotted.filter_map(|name| name.split('.').next()).map(str::to_owned));
}
