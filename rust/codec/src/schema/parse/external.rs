//! PyFlink's `ExternalTypeInfo<...>`: a Table's type, shown as the nearest Java type.

use super::error::{PASTE_SCHEMA, Parsed, abridged, refuse};
use crate::schema::{Field, Primitive, Schema, SqlKind};

/// The SQL type that PyFlink shows as `shown`. It shows no `NOT NULL`, so every part is nullable.
pub(super) fn table_type(at: usize, shown: &Schema) -> Parsed<Schema> {
    match kind(shown) {
        Ok(row @ SqlKind::Row(_)) => Ok(row.into_schema(false)),
        Ok(other) => Ok(other.into_schema(true)),
        Err(part) => refuse(
            at,
            format!(
                "ExternalTypeInfo does not show the exact SQL type behind `{}`, such as its \
                 precision, and the bytes depend on it; {PASTE_SCHEMA}",
                abridged(&part.to_string())
            ),
        ),
    }
}

/// Fails with the part that stands for no one layout.
fn kind(shown: &Schema) -> Result<SqlKind, &Schema> {
    Ok(match shown {
        Schema::PrimitiveArray(Primitive::Byte) => SqlKind::BYTES,
        Schema::PrimitiveArray(element) => {
            SqlKind::Array(kind(element.schema()).map_err(|_| shown)?.into_schema(false).into())
        }
        Schema::BasicArray(element) | Schema::ObjectArray(element) => {
            SqlKind::Array(part(element)?.into())
        }
        Schema::Map(key, value) => SqlKind::Map(part(key)?.into(), part(value)?.into()),
        Schema::Row(fields) => SqlKind::Row(fields.iter().map(column).collect::<Result<_, _>>()?),
        _ => match shown.simple_type().and_then(|simple| simple.sql.clone()) {
            // The bytes of these depend on their precision, unlike those of TIME.
            Some(SqlKind::Decimal { .. } | SqlKind::Timestamp(_) | SqlKind::TimestampLtz(_))
            | None => return Err(shown),
            Some(kind) => kind,
        },
    })
}

fn part(shown: &Schema) -> Result<Schema, &Schema> {
    kind(shown).map(|kind| kind.into_schema(true))
}

fn column(field: &Field) -> Result<Field, &Schema> {
    part(&field.schema).map(|schema| Field::new(&field.name, schema))
}
