//! The words for each way in which binding fails.

use super::shape::Shape;
use crate::pairing::letters;
use crate::report::mismatch::{Finding, NAMES_LOST, heading};
use crate::report::path::Name;
use crate::schema::declaration;
use crate::schema::{Form, Schema};

pub(super) fn other_type(schema: &Schema, shape: &Shape, is_whole_record: bool) -> Finding {
    let declaration = declaration(&shape.default_schema());
    match schema {
        Schema::Pickled => Finding::new(
            "pickled",
            "PyFlink pickles this value, because no type was declared for it",
            match is_whole_record {
                true => {
                    format!("declare it where it is made, as in output_type={}", declaration.python)
                }
                false => format!("declare this part of the output_type as {}", declaration.python),
            },
        ),
        Schema::Kryo(class) => Finding::new(
            "Kryo",
            "Flink falls back to Kryo for this value, because it could not tell its type",
            if matches!(shape, Shape::Struct(_)) && class != "org.apache.flink.types.Row" {
                "make the class a POJO: public, with a public constructor that takes no arguments, and public fields or getters and setters".to_owned()
            } else if is_whole_record {
                format!("declare it where it is made, as in .returns({})", declaration.java)
            } else {
                format!(
                    "declare this part as {}, inside .returns(Types.ROW_NAMED(...)) or .returns(Types.POJO(class, fields)); or pass it through as ferrow::types::Opaque",
                    declaration.java
                )
            },
        ),
        Schema::Option(_) => Finding::new(
            "Scala",
            "no Rust type binds to Scala's Option",
            "leave it out of a Rust type that only reads, or use ferrow::Value for the record",
        ),
        Schema::Unsupported(_) => Finding::new(
            "Java only",
            format!("only Java can read {schema}"),
            format!(
                "leave it out of the Rust type, pass it through as ferrow::types::Opaque, or convert it to {}",
                declaration.java
            ),
        ),
        _ => {
            let rust = match (Shape::usual_for(schema), schema.form()) {
                (Some(usual @ (Shape::Scalar(_) | Shape::Opaque)), _) => {
                    format!("ferrow::types::{usual}")
                }
                (Some(usual), _) => usual.to_string(),
                (None, Form::Row(_) | Form::Pojo(_)) => {
                    "a struct that derives ferrow::Row".to_owned()
                }
                (None, Form::Enum(_)) => "an enum that derives ferrow::Enum".to_owned(),
                (None, Form::Either(..)) => "ferrow::types::Either".to_owned(),
                (None, Form::Tuple(_)) => "a tuple".to_owned(),
                (None, Form::Map(..)) => "a HashMap".to_owned(),
                (None, _) => "a Vec".to_owned(),
            };
            let flink = match schema {
                Schema::Table(_) => "CAST the column".to_owned(),
                _ => format!("{} in Flink", declaration.java),
            };
            Finding::new(
                "retyped",
                format!("Flink has {}, but Rust has {shape}", heading(schema)),
                format!("use {rust} in Rust, or {flink}"),
            )
        }
    }
}

/// The side that reads needs a field `name`, and the side that writes has only `offered`.
pub(super) fn missing<'a>(
    name: &str,
    rust_reads: bool,
    mut offered: impl Iterator<Item = &'a str>,
) -> Finding {
    let (writer, reader) = if rust_reads { ("Flink", "Rust") } else { ("Rust", "Flink") };
    let problem = format!("the {writer} type has no field {}", Name(name));
    let Some(similar) = offered.find(|other| letters(other) == letters(name)) else {
        let fix = format!(
            "add it there, remove it from the {reader} type, or match another with #[ferrow(rename = \"...\")]"
        );
        return Finding::new("missing", problem, fix);
    };
    let flink_name = if rust_reads { similar } else { name };
    Finding::new(
        "letter case",
        format!(
            "{problem}; it has {}, and names must match exactly, letter case too",
            Name(similar)
        ),
        format!("put #[ferrow(rename = {flink_name:?})] on the Rust field"),
    )
}

pub(super) fn repeated(name: &str) -> Finding {
    Finding::new(
        "repeated",
        format!("the Flink type has two fields named {}", Name(name)),
        "rename one",
    )
}

const BY_POSITION: &str = "or ask for binding by position (.byPosition() in Java)";

pub(super) fn names_only_in_rust(shape: &Shape) -> Finding {
    let declaration = declaration(&shape.default_schema()).java;
    Finding::new(
        NAMES_LOST,
        "the Rust type names its fields and the Flink type does not, so their order cannot be checked",
        format!("name them in their real order, as in {declaration}; {BY_POSITION}"),
    )
}

pub(super) fn names_only_in_flink(is_pojo: bool) -> Finding {
    let order = if is_pojo { ", which takes a POJO's fields sorted by name" } else { "" };
    Finding::new(
        NAMES_LOST,
        "the Flink type names its fields and the Rust tuple does not, so their order cannot be checked",
        format!("use a struct that derives ferrow::Row, {BY_POSITION}{order}"),
    )
}

pub(super) fn other_arity(flink: usize, rust: usize) -> Finding {
    Finding::new(
        "field count",
        format!("the Flink type has {flink} fields and the Rust type has {rust}"),
        "give both the same fields; only binding by name can skip some",
    )
}

pub(super) fn partial_key() -> Finding {
    Finding::new(
        "part of a key",
        "this field of a map's key is on one side only, so different keys could become one",
        "give the key the same fields on both sides",
    )
}

pub(super) fn lost_kind() -> Finding {
    Finding::new(
        "kind lost",
        "the Rust type sets a RowKind, and only a Row can hold one",
        "use a Row, or remove the #[ferrow(kind)] field",
    )
}

/// The side that writes has constant `name`, and the side that reads has only `offered`.
pub(super) fn missing_constant(name: &str, rust_reads: bool, offered: &[String]) -> Finding {
    let reader = if rust_reads { "Rust" } else { "Java" };
    let problem = format!("the {reader} enum has no {}", Name(name));
    match offered.iter().find(|other| letters(other) == letters(name)) {
        None => Finding::new(
            "constants",
            problem,
            "add it there, or match another with #[ferrow(rename = \"...\")]",
        ),
        Some(similar) => Finding::new(
            "constants",
            format!("{problem}; it has {}, and names must match exactly", Name(similar)),
            format!(
                "put #[ferrow(rename = {:?})] on the variant, or #[ferrow(rename_all = \"SCREAMING_SNAKE_CASE\")] on the enum",
                if rust_reads { name } else { similar }
            ),
        ),
    }
}

pub(super) fn unknown_constants(class: &str) -> Finding {
    Finding::new(
        "constants",
        "the type text does not list this enum's constants",
        Schema::enum_advice(class),
    )
}

pub(super) fn opaque_outside_job() -> Finding {
    Finding::new(
        "Java only",
        "these bytes do not say where they end, so only a job can pass them through",
        "declare a type that Ferrow can read",
    )
}
