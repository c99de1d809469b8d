//! Which field of one record is which field of another. Binding and `diff` both ask here.

use std::collections::HashMap;

use crate::datastream::record::Record;
use crate::schema::{Field, has_default_names};

/// Whether somebody chose the names, so that they say which field is which.
pub(crate) fn has_names(record: Record, fields: &[Field]) -> bool {
    match record {
        Record::Pojo => true,
        Record::Tuple if is_scala_tuple(fields) => false,
        _ => !has_default_names(fields),
    }
}

fn is_scala_tuple(fields: &[Field]) -> bool {
    fields.iter().zip(1..).all(|(field, number)| field.name == format!("_{number}"))
}

/// For each of `fields`, the index of its name among `names`.
pub(crate) fn by_name<'a>(
    fields: &[Field],
    names: impl Iterator<Item = &'a str>,
) -> Vec<Option<usize>> {
    let indexes: HashMap<_, _> = names.zip(0..).collect();
    fields.iter().map(|field| indexes.get(field.name.as_str()).copied()).collect()
}

/// What is left of a name whatever its style.
pub fn letters(name: &str) -> String {
    name.replace(['_', '-', ' '], "").to_lowercase()
}
