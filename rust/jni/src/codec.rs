//! The codec, for `io.ferrow.RustCodec`.

use std::error::Error;

use ferrow_codec::internal::{Change, misread_state};
use ferrow_codec::{ErrorKind, Reader, Schema, Scratch, Value};
use ferrow_protocol::{decode_schema, encode_schema};
use ferrow_text::{explain, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Takes the name of a `Bridge.Conversion`.
pub(crate) fn convert(
    conversion: &[u8],
    schema: &[u8],
    input: &[u8],
    limit: usize,
) -> Result<Vec<u8>> {
    if conversion == b"PARSE_TYPE" {
        return Ok(encode_schema(&str::from_utf8(input)?.parse()?));
    }
    let schema = decode_schema(schema)?;
    let mut out = Vec::new();
    match conversion {
        b"PRINT_TYPE" => out = schema.to_string().into(),
        b"VALIDATE" => drop(decode(&schema, input, limit)?),
        b"TO_JSON" => json::write(&schema, &decode(&schema, input, limit)?, &mut out)?,
        b"FROM_JSON" => {
            json::read(&schema, str::from_utf8(input)?)?.encode(&schema, &mut out)?;
            if out.len() > limit {
                return Err(ErrorKind::RecordTooLarge(limit).into());
            }
        }
        b"EXPLAIN" => out = explain(&schema, input, limit).to_string().into(),
        b"DIFF" => out = Change::new(&schema, &decode_schema(input)?).to_string().into(),
        b"RESTORE" => {
            let report = misread_state(&schema, &decode_schema(input)?);
            out = report.map(|report| report.to_string().into()).unwrap_or_default();
        }
        _ => return Err("the bridge has no such conversion".into()),
    }
    Ok(out)
}

fn decode(schema: &Schema, bytes: &[u8], limit: usize) -> Result<Value> {
    let scratch = Scratch::new();
    let mut reader = Reader::new(bytes, &scratch).with_max_record_bytes(limit);
    let value = Value::read(schema, &mut reader)?;
    reader.finish()?;
    Ok(value)
}
