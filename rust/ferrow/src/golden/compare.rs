//! Compares values, apart from what a Rust type need not keep.

use ferrow_codec::internal::Form;
use ferrow_text::json;

use super::Outcome;
use crate::{Schema, Value};

/// Fails with both values, the second after `claim`, unless they are the same.
pub(super) fn assert_same(
    schema: &Schema,
    expected: &Value,
    found: &Value,
    claim: &str,
) -> Outcome<()> {
    if canonical(schema, expected) == canonical(schema, found) {
        return Ok(());
    }
    let show = |value| -> Outcome<String> {
        let mut out = Vec::new();
        json::write(schema, value, &mut out)?;
        Ok(String::from_utf8(out)?)
    };
    Err(format!("the value is\n  {}\nbut {claim}\n  {}", show(expected)?, show(found)?).into())
}

/// Text that is the same whatever the order of a map or a set, and the kind of a Row. As text, NaN
/// equals NaN and -0.0 differs from 0.0.
fn canonical(schema: &Schema, value: &Value) -> String {
    let sorted = |mut items: Vec<String>| {
        items.sort();
        items
    };
    let items = match (schema.form(), value) {
        (Form::List(element), Value::List(values)) => {
            let items = values.iter().map(|value| canonical(element, value)).collect();
            if matches!(schema, Schema::Set(_) | Schema::NullableSet(_)) {
                sorted(items)
            } else {
                items
            }
        }
        (Form::Map(key, value), Value::Map(entries)) => sorted(
            entries.iter().map(|(k, v)| canonical(key, k) + ":" + &canonical(value, v)).collect(),
        ),
        (Form::Either(left, _), Value::Left(x)) => vec![canonical(left, x), String::new()],
        (Form::Either(_, right), Value::Right(x)) => vec![String::new(), canonical(right, x)],
        (Form::Option(content), Value::Option(Some(x))) => vec![canonical(content, x)],
        (Form::Tuple(fields), Value::Tuple(values)) => {
            fields.iter().zip(values).map(|(field, value)| canonical(field, value)).collect()
        }
        (Form::Row(fields), Value::Row(_, values)) | (Form::Pojo(fields), Value::Pojo(values)) => {
            fields.iter().zip(values).map(|(field, x)| canonical(&field.schema, x)).collect()
        }
        _ => return format!("{value:?}"),
    };
    format!("[{}]", items.join(","))
}
