//! The properties of Rust types: each that binds to a type agrees with the dynamic value.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use arbitrary::{Result, Unstructured};
use ferrow::internal::{Form, SqlKind};
use ferrow::types::{
    BigDecimal, BigInteger, Either, Instant, LocalDate, LocalDateTime, LocalTime, Opaque, Pickled,
    Void,
};
use ferrow::{
    Decode, Decoder, Encode, Encoder, ErrorKind, Field, Reader, RowKind, Schema, Scratch,
};

use crate::dynamic::{Decoded, assert_same, assert_within};
use crate::{Layout, schemas};

#[derive(Debug, ferrow::Enum)]
enum Colour {
    Blue,
    Red,
}

#[derive(Debug, ferrow::Row)]
struct Sample<'a> {
    id: i64,
    text: Option<&'a str>,
    amount: Option<BigDecimal>,
    at: Option<Instant>,
    list: Option<Vec<Option<&'a [u8]>>>,
    map: Option<BTreeMap<String, Option<(f32,)>>>,
}

/// Each field of [`Sample`], with Java types and SQL types that it binds to.
const SAMPLE: [(&str, [&str; 2], [&str; 2]); 6] = [
    ("id", ["Long", "BIGINT"], ["BIGINT", "BIGINT NOT NULL"]),
    ("text", ["String", "STRING"], ["STRING", "CHAR(3) NOT NULL"]),
    ("amount", ["BigDecimal", "DECIMAL(30, 4)"], ["DECIMAL(18, 2)", "DECIMAL(38, 18)"]),
    ("at", ["Instant", "Timestamp"], ["TIMESTAMP_LTZ(3)", "TIMESTAMP_LTZ(9)"]),
    ("list", ["NullableList<byte[]>", "List<byte[]>"], ["ARRAY<BYTES>", "ARRAY<BINARY(2)>"]),
    (
        "map",
        ["Map<String, Row(f0: Float)>", "NullableMap<String, Java Tuple1<Float>>"],
        ["MAP<STRING, ROW<f0 FLOAT>>", "MAP<CHAR(1) NOT NULL, ROW<f0 FLOAT NOT NULL>>"],
    ),
];

#[derive(Debug, ferrow::Row)]
struct Change<T> {
    #[ferrow(kind)]
    kind: RowKind,
    f0: T,
}

/// A record that [`Sample`] binds to: its fields in any order, and perhaps one that it skips.
pub(crate) fn sample_schema(layout: Layout, choices: &mut Unstructured<'_>) -> Result<Schema> {
    let mut fields = Vec::new();
    if choices.arbitrary()? {
        fields.push(Field::new("unread", schemas::any(layout, choices)?));
    }
    for (name, java, sql) in SAMPLE {
        let text = *choices.choose(if layout == Layout::Table { &sql } else { &java })?;
        let from_end = choices.int_in_range(0..=fields.len())?;
        fields.insert(fields.len() - from_end, Field::new(name, text.parse().unwrap()));
    }
    Ok(match (layout, choices.int_in_range(0..=2)?) {
        (Layout::Table, _) => SqlKind::Row(fields).into_schema(true),
        (_, 0) => Schema::Row(fields),
        (_, 1) => Schema::LegacyRow(fields),
        _ => Schema::Pojo { class: "C".into(), fields },
    })
}

pub(crate) fn check(schema: &Schema, bytes: &[u8], dynamic: Option<&Decoded>) {
    macro_rules! rewrite {
        ($type:ty) => {
            rewrite::<$type>(schema, bytes, dynamic, &Scratch::new(), &mut Vec::new())
        };
    }
    macro_rules! exact {
        ($($type:ty),*) => {{$(
            if let (Some(typed), Some(dynamic)) = (rewrite!($type), dynamic) {
                assert_eq!(typed, dynamic.rewritten, "{}", stringify!($type));
            }
        )*}};
    }
    // These may drop a kind, a field, an order or a repeat.
    macro_rules! lossy {
        ($($type:ty),*) => {{$(rewrite!($type);)*}};
    }
    // A refusal is slow to word, so only likely types are tried.
    match schema.form() {
        Form::Primitive(_) => exact!(bool, i8, i16, i32, i64, f32, f64, char),
        Form::String | Form::Enum(_) => exact!(Option<&str>, String, Colour),
        Form::Bytes | Form::Unreadable => exact!(&[u8], Vec<i8>, Pickled, Opaque),
        Form::BigInteger | Form::BigDecimal => exact!(BigInteger, Option<BigDecimal>),
        Form::Instant | Form::Void => exact!(Option<Instant>, Void),
        Form::LocalDate | Form::LocalTime | Form::LocalDateTime => {
            exact!(Option<LocalDate>, LocalTime, LocalDateTime);
        }
        Form::Either(..) => exact!(Either<Option<&str>, Option<&str>>, Either<i32, &str>),
        Form::List(_) => {
            exact!(Vec<Option<String>>, Vec<Option<Instant>>, Vec<f64>);
            lossy!(BTreeSet<Option<&str>>);
        }
        Form::Map(..) => lossy!(BTreeMap<Option<&str>, i32>),
        // No Rust type binds to it.
        Form::Option(_) => {}
        Form::Tuple(_) => exact!((), (Option<&str>,)),
        Form::Row(_) | Form::Pojo(_) => lossy!(Sample, Change<Option<&str>>),
    }
}

/// Reads the first record as `T` and writes it again, as far as `T` binds and the bytes allow.
fn rewrite<'a, T: Decode<'a> + Encode + Debug>(
    schema: &Schema,
    bytes: &'a [u8],
    dynamic: Option<&Decoded>,
    scratch: &'a Scratch,
    out: &'a mut Vec<u8>,
) -> Option<Vec<u8>> {
    let decoder = Decoder::<T>::new(schema).ok()?;
    let mut reader = Reader::new(bytes, scratch);
    let value = decoder.read(&mut reader).inspect_err(|error| assert_within(error, bytes)).ok()?;
    if let Some(dynamic) = dynamic {
        assert_eq!(reader.offset(), dynamic.end);
    }
    if let Err(error) = Encoder::new(schema).ok()?.encode(&value, out) {
        // Only an Option reads such a null.
        assert!(*error.kind() == ErrorKind::NullInNotNull && dynamic.is_none(), "{error}");
        return None;
    }
    assert_same(&decoder.decode(out, scratch).unwrap(), &value);
    Some(out.clone())
}
