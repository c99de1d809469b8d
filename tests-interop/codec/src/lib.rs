//! Values as JSON, so that tests can tell the codec what Flink saw without going through bytes.
//!
//! These functions panic on JSON that does not fit the schema, which is a fault in the test.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ferrow::{Field, Primitive, RowKind, Schema, Value};
use serde_json::Value as Json;

/// The value that `json` spells for `schema`.
pub fn from_json(schema: &Schema, json: &Json) -> Value {
    let items = || json.as_array().expect("an array").iter();
    let list =
        |element: &Schema| Value::List(items().map(|item| from_json(element, item)).collect());
    let fields = |fields: &[Field]| {
        fields.iter().map(|field| from_json(&field.schema, &json[&field.name])).collect()
    };
    match schema {
        _ if json.is_null() => Value::Null,
        Schema::Primitive(primitive) => primitive_from_json(*primitive, json),
        Schema::String => String::from_utf16(&units(json))
            .map_or_else(|_| Value::Utf16(units(json)), Value::String),
        Schema::PrimitiveArray(Primitive::Byte) | Schema::Pickled => {
            Value::Bytes(BASE64_STANDARD.decode(json.as_str().expect("text")).expect("base64"))
        }
        Schema::PrimitiveArray(element) => list(&Schema::Primitive(*element)),
        Schema::BasicArray(element) | Schema::ObjectArray(element) | Schema::List(element) => {
            list(element)
        }
        Schema::Map(key, value) => Value::Map(match json.as_object() {
            Some(object) => object
                .iter()
                .map(|(name, item)| (Value::String(name.clone()), from_json(value, item)))
                .collect(),
            None => {
                items().map(|pair| (from_json(key, &pair[0]), from_json(value, &pair[1]))).collect()
            }
        }),
        Schema::Tuple(schemas) => Value::Tuple(
            schemas.iter().zip(items()).map(|(schema, item)| from_json(schema, item)).collect(),
        ),
        Schema::Row(row) => {
            let kind = match json["$kind"].as_str() {
                None => RowKind::Insert,
                Some("-U") => RowKind::UpdateBefore,
                Some("+U") => RowKind::UpdateAfter,
                Some(_) => RowKind::Delete,
            };
            Value::Row(kind, fields(row))
        }
        Schema::Pojo { fields: pojo, .. } => Value::Pojo(fields(pojo)),
        other => panic!("{other} has no JSON form"),
    }
}

fn primitive_from_json(primitive: Primitive, json: &Json) -> Value {
    // Parsing the text, and not an f64, rounds a Float once.
    let text = json.as_str().map_or_else(|| json.to_string(), str::to_owned);
    match primitive {
        Primitive::Boolean => Value::Boolean(text.parse().expect("a Boolean")),
        Primitive::Byte => Value::Byte(text.parse().expect("a Byte")),
        Primitive::Short => Value::Short(text.parse().expect("a Short")),
        Primitive::Integer => Value::Integer(text.parse().expect("an Integer")),
        Primitive::Long => Value::Long(text.parse().expect("a Long")),
        Primitive::Float => Value::Float(text.parse().expect("a Float")),
        Primitive::Double => Value::Double(text.parse().expect("a Double")),
        Primitive::Character => Value::Character(units(json)[0]),
    }
}

fn units(json: &Json) -> Vec<u16> {
    match json.as_str() {
        Some(text) => text.encode_utf16().collect(),
        None => serde_json::from_value(json["utf16"].clone()).expect("UTF-16 units"),
    }
}

/// Checks both ways that Flink's `bytes` are `json`, and gives the bytes that the codec writes.
pub fn check(schema: &Schema, json: &Json, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let expected = from_json(schema, json);
    let decoded =
        Value::decode(schema, bytes).map_err(|error| format!("cannot decode: {error}"))?;
    // As text, NaN equals NaN and -0.0 differs from 0.0.
    if format!("{decoded:?}") != format!("{expected:?}") {
        return Err(format!("decoded {decoded:?}, expected {expected:?}"));
    }
    let mut encoded = Vec::new();
    expected.encode(schema, &mut encoded).map_err(|error| format!("cannot encode: {error}"))?;
    Ok(encoded)
}

/// Compiles and runs the Rust code in the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;

    #[doc = include_str!("../../../docs/functions.md")]
    struct Functions;

    #[doc = include_str!("../../../docs/codec.md")]
    struct Codec;
}
