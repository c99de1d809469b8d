//! Spells a Rust type's default Flink type in Java and in Python.

use crate::schema::{Primitive, Scalar, Schema};

/// Source text that declares a type.
pub(super) struct Declaration {
    pub java: String,
    pub python: String,
}

pub(super) fn declaration(schema: &Schema) -> Declaration {
    Declaration { java: types_call(schema, false), python: types_call(schema, true) }
}

fn types_call(schema: &Schema, python: bool) -> String {
    let call = |schema: &Schema| types_call(schema, python);
    let list = |items: Vec<String>| match python {
        true => format!("[{}]", items.join(", ")),
        false => items.join(", "),
    };
    let constant = |name: &str| format!("Types.{name}{}", if python { "()" } else { "" });
    match schema {
        Schema::Primitive(Primitive::Integer) => constant("INT"),
        Schema::Primitive(Primitive::Character) => constant("CHAR"),
        Schema::Scalar(Scalar::BigInteger) => constant("BIG_INT"),
        // The only default that is a SQL type is a decimal's.
        Schema::Scalar(Scalar::BigDecimal) | Schema::Table(_) => constant("BIG_DEC"),
        Schema::Scalar(Scalar::LocalDate) => constant("LOCAL_DATE"),
        Schema::Scalar(Scalar::LocalTime) => constant("LOCAL_TIME"),
        Schema::Scalar(Scalar::LocalDateTime) => constant("LOCAL_DATE_TIME"),
        Schema::Pickled => constant("PICKLED_BYTE_ARRAY"),
        Schema::Unsupported(_) => "Types.GENERIC(...)".to_owned(),
        Schema::Either(left, right) => format!("Types.EITHER({}, {})", call(left), call(right)),
        Schema::PrimitiveArray(element) => {
            format!("Types.PRIMITIVE_ARRAY({})", call(&Schema::Primitive(*element)))
        }
        Schema::ObjectArray(element) => format!("Types.OBJECT_ARRAY({})", call(element)),
        Schema::List(element) => format!("Types.LIST({})", call(element)),
        Schema::Map(key, value) => format!("Types.MAP({}, {})", call(key), call(value)),
        Schema::Tuple(fields) => {
            format!("Types.TUPLE({})", list(fields.iter().map(call).collect()))
        }
        Schema::Row(fields) if fields.is_empty() => format!("Types.ROW({})", list(Vec::new())),
        Schema::Row(fields) => {
            let names = list(fields.iter().map(|field| string_literal(&field.name)).collect());
            let names = if python { names } else { format!("new String[] {{{names}}}") };
            let types = list(fields.iter().map(|field| call(&field.schema)).collect());
            format!("Types.ROW_NAMED({names}, {types})")
        }
        other => constant(&other.to_string().to_uppercase()),
    }
}

/// A literal that means `text` in both Java and Python.
fn string_literal(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        c if c.is_control() => format!("\\{:03o}", u32::from(c)),
        c => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
