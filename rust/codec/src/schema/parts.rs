//! The types inside a type.

use super::{Schema, SqlKind, SqlType};

/// The body of both methods, which differ only in how they borrow.
macro_rules! parts {
    ($schema:expr, $iter:ident $(, $mutable:tt)?) => {
        match $schema {
            Schema::BasicArray(item)
            | Schema::ObjectArray(item)
            | Schema::List(item)
            | Schema::Set(item)
            | Schema::Multiset(item)
            | Schema::NullableList(item)
            | Schema::NullableSet(item)
            | Schema::Option(item)
            | Schema::Traversable { element: item, .. }
            | Schema::Table(SqlType { kind: SqlKind::Array(item) | SqlKind::Multiset(item), .. }) => {
                vec![item]
            }
            Schema::Map(first, second)
            | Schema::NullableMap(first, second)
            | Schema::Either(first, second)
            | Schema::Table(SqlType { kind: SqlKind::Map(first, second), .. }) => vec![first, second],
            Schema::Tuple(fields) => fields.$iter().collect(),
            Schema::Row(fields)
            | Schema::LegacyRow(fields)
            | Schema::Pojo { fields, .. }
            | Schema::CaseClass { fields, .. }
            | Schema::Table(SqlType { kind: SqlKind::Row(fields), .. }) => {
                fields.$iter().map(|field| &$($mutable)? field.schema).collect()
            }
            _ => Vec::new(),
        }
    };
}

impl Schema {
    /// An element; a key and a value; two sides; or a record's fields.
    #[doc(hidden)]
    pub fn parts(&self) -> Vec<&Self> {
        parts!(self, iter)
    }

    #[doc(hidden)]
    pub fn parts_mut(&mut self) -> Vec<&mut Self> {
        parts!(self, iter_mut, mut)
    }
}
