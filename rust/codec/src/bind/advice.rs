//! The words for each way in which binding fails.

use super::mismatch::{Advice, heading};
use super::shape::Shape;
use crate::path::Name;
use crate::schema::Schema;

fn advice(problem: impl Into<String>, fix: impl Into<String>) -> Advice {
    Advice { problem: problem.into(), fix: fix.into() }
}

pub(super) fn other_type(schema: &Schema, shape: &Shape, is_whole_record: bool) -> Advice {
    let declaration = declaration(&shape.default_schema());
    match schema {
        Schema::Pickled => advice(
            "PyFlink pickles this value, because no type was declared for it",
            match is_whole_record {
                true => {
                    format!("declare it where it is made, as in output_type={}", declaration.python)
                }
                false => format!("declare this part of the output_type as {}", declaration.python),
            },
        ),
        Schema::Kryo(class) => advice(
            "Flink falls back to Kryo for this value, because it could not tell its type",
            if matches!(shape, Shape::Struct(_)) && class != "org.apache.flink.types.Row" {
                "make the class a POJO: public, with a public constructor that takes no arguments, and public fields or getters and setters".to_owned()
            } else if is_whole_record {
                format!("declare it where it is made, as in .returns({})", declaration.java)
            } else {
                format!(
                    "declare this part as {}, inside .returns(Types.ROW_NAMED(...)) or .returns(Types.POJO(class, fields))",
                    declaration.java
                )
            },
        ),
        Schema::Unsupported(_) => advice(
            format!("Ferrow cannot carry {schema}"),
            format!("leave it out of the Rust type, or convert it to {}", declaration.java),
        ),
        _ => {
            let rust = match (Shape::usual_for(schema), schema) {
                (Some(usual), _) => usual.to_string(),
                (None, Schema::Row(_) | Schema::Pojo { .. }) => {
                    "a struct that derives ferrow::Row".to_owned()
                }
                (None, Schema::Tuple(_)) => "a tuple".to_owned(),
                (None, Schema::Map(..)) => "a HashMap".to_owned(),
                (None, _) => "a Vec".to_owned(),
            };
            advice(
                format!("Flink has {}, but Rust has {shape}", heading(schema)),
                format!("use {rust} in Rust, or {} in Flink", declaration.java),
            )
        }
    }
}

/// The side that reads needs a field `name`, and the side that writes has only `offered`.
pub(super) fn missing<'a>(
    name: &str,
    rust_reads: bool,
    mut offered: impl Iterator<Item = &'a str>,
) -> Advice {
    let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
    let (writer, reader) = if rust_reads { ("Flink", "Rust") } else { ("Rust", "Flink") };
    let problem = format!("the {writer} type has no field {}", Name(name));
    let Some(similar) = offered.find(|other| letters(other) == letters(name)) else {
        let fix = format!(
            "add it there, remove it from the {reader} type, or match another with #[ferrow(rename = \"...\")]"
        );
        return advice(problem, fix);
    };
    let flink_name = if rust_reads { similar } else { name };
    advice(
        format!(
            "{problem}; it has {}, and names must match exactly, letter case too",
            Name(similar)
        ),
        format!("put #[ferrow(rename = {flink_name:?})] on the Rust field"),
    )
}

const BY_POSITION: &str = "or ask for binding by position (.byPosition() in Java)";

pub(super) fn names_only_in_rust(shape: &Shape) -> Advice {
    let declaration = declaration(&shape.default_schema()).java;
    advice(
        "the Rust type names its fields and the Flink type does not, so their order cannot be checked",
        format!("name them in their real order, as in {declaration}; {BY_POSITION}"),
    )
}

pub(super) fn names_only_in_flink(is_pojo: bool) -> Advice {
    let order = if is_pojo { ", which takes a POJO's fields sorted by name" } else { "" };
    advice(
        "the Flink type names its fields and the Rust tuple does not, so their order cannot be checked",
        format!("use a struct that derives ferrow::Row, {BY_POSITION}{order}"),
    )
}

pub(super) fn other_arity(flink: usize, rust: usize) -> Advice {
    advice(
        format!("the Flink type has {flink} fields and the Rust type has {rust}"),
        "give both the same fields; only binding by name can skip some",
    )
}

pub(super) fn partial_key() -> Advice {
    advice(
        "this field of a map's key is on one side only, so different keys could become one",
        "give the key the same fields on both sides",
    )
}

pub(super) fn lost_kind() -> Advice {
    advice(
        "the Rust type sets a RowKind, and only a Row can hold one",
        "use a Row, or remove the #[ferrow(kind)] field",
    )
}

/// Source text that declares a type.
struct Declaration {
    java: String,
    python: String,
}

fn declaration(schema: &Schema) -> Declaration {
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
        Schema::Primitive(crate::Primitive::Integer) => constant("INT"),
        Schema::Primitive(crate::Primitive::Character) => constant("CHAR"),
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
