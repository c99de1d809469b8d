//! Which field of one record is which field of another. Binding and `diff` both ask here.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::path::default_name;
use crate::schema::{Field, Form, Schema, SqlKind, has_default_names};
use crate::wire::record::Record;

impl Schema {
    /// The fields of a Row, POJO or Tuple. A Tuple's have the default names.
    #[doc(hidden)]
    pub fn fields(&self) -> Option<Cow<'_, [Field]>> {
        match self.form() {
            Form::Row(fields) | Form::Pojo(fields) => Some(fields.into()),
            Form::Tuple(fields) => {
                let named = |(index, field)| Field::new(default_name(index), Schema::clone(field));
                Some(fields.iter().enumerate().map(named).collect())
            }
            _ => None,
        }
    }

    /// A record of the same sort, with other fields.
    #[doc(hidden)]
    #[must_use]
    pub fn with_fields(&self, fields: Vec<Field>) -> Self {
        match self {
            Self::Tuple(_) => Self::Tuple(fields.into_iter().map(|field| field.schema).collect()),
            Self::Pojo { class, .. } => Self::Pojo { class: class.clone(), fields },
            Self::LegacyRow(_) => Self::LegacyRow(fields),
            Self::Table(sql) => SqlKind::Row(fields).into_schema(sql.is_nullable),
            _ => Self::Row(fields),
        }
    }
}

/// Whether somebody chose the names, so that they say which field is which.
pub(crate) fn has_names(record: Record, fields: &[Field]) -> bool {
    record == Record::Pojo || !has_default_names(fields)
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
pub(crate) fn letters(name: &str) -> String {
    name.replace(['_', '-', ' '], "").to_lowercase()
}
