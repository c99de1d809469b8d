//! Random types.

use arbitrary::{Result, Unstructured};
use ferrow::internal::SqlKind;
use ferrow::{Field, Primitive, Scalar, Schema};

use crate::Layout;

/// Enough to need a second byte of a Row's mask.
const NAMES: [&str; 8] = ["f0", "f1", "a b", "名", "", "$kind", "utf16", "left"];

type Generator = fn(u8, &mut Unstructured<'_>) -> Result<Schema>;

pub(crate) fn any(layout: Layout, choices: &mut Unstructured<'_>) -> Result<Schema> {
    let depth = choices.int_in_range(0..=3)?;
    match layout {
        Layout::DataStream => java(depth, choices),
        Layout::Table => sql(depth, choices),
    }
}

/// A type that is less than `depth` deep.
fn part(of: Generator, depth: u8, choices: &mut Unstructured<'_>) -> Result<Box<Schema>> {
    of(choices.int_in_range(0..=depth - 1)?, choices).map(Box::new)
}

fn fields(of: Generator, depth: u8, choices: &mut Unstructured<'_>) -> Result<Vec<Field>> {
    let names = &NAMES[..choices.int_in_range(0..=NAMES.len())?];
    names.iter().map(|name| Ok(Field::new(*name, *part(of, depth, choices)?))).collect()
}

fn java(depth: u8, choices: &mut Unstructured<'_>) -> Result<Schema> {
    use Schema::*;
    if depth == 0 {
        return java_leaf(choices);
    }
    Ok(match choices.int_in_range(0..=9)? {
        0..=2 => {
            let wraps = [BasicArray, ObjectArray, List, Set, Multiset, NullableList, NullableSet];
            choices.choose(&wraps)?(part(java, depth, choices)?)
        }
        3 | 4 => {
            let pair = choices.choose(&[Map, NullableMap, Either])?;
            pair(part(java, depth, choices)?, part(java, depth, choices)?)
        }
        5 => Tuple(fields(java, depth, choices)?.into_iter().map(|field| field.schema).collect()),
        6 => Pojo { class: "C".into(), fields: fields(java, depth, choices)? },
        7 => scala(depth, choices)?,
        _ => match fields(java, depth, choices)? {
            fields if !fields.is_empty() && choices.ratio(1, 4)? => LegacyRow(fields),
            fields => Row(fields),
        },
    })
}

/// An Option comes only in a case class, since JSON does not tell a Java null from `None`.
fn scala(depth: u8, choices: &mut Unstructured<'_>) -> Result<Schema> {
    let mut fields = fields(java, depth, choices)?;
    let Some(first) = fields.first_mut() else {
        let class = "interface scala.collection.Seq".into();
        return Ok(Schema::Traversable { class, element: part(java, depth, choices)? });
    };
    if choices.arbitrary()? {
        first.schema = Schema::Option(first.schema.clone().into());
    }
    Ok(Schema::CaseClass { class: "p.C".into(), fields })
}

fn java_leaf(choices: &mut Unstructured<'_>) -> Result<Schema> {
    Ok(match choices.int_in_range(0..=11)? {
        0 | 1 => Schema::String,
        2 | 3 => Schema::Primitive(*choices.choose(&Primitive::ALL)?),
        4 => Schema::PrimitiveArray(*choices.choose(&Primitive::ALL)?),
        5..=8 => Schema::Scalar(*choices.choose(&Scalar::ALL)?),
        9 => Schema::Enum { class: "E".into(), constants: vec!["Red".into(), "Blue".into()] },
        10 => choices.choose(&[Schema::Pickled, Schema::Kryo("K".into())])?.clone(),
        _ => sql(choices.int_in_range(0..=1)?, choices)?,
    })
}

fn sql(depth: u8, choices: &mut Unstructured<'_>) -> Result<Schema> {
    use SqlKind::*;
    let kind = match choices.int_in_range(0..=4)? {
        _ if depth == 0 => sql_leaf(choices)?,
        0 => Array(part(sql, depth, choices)?),
        1 => Multiset(part(sql, depth, choices)?),
        2 => Map(part(sql, depth, choices)?, part(sql, depth, choices)?),
        _ => Row(fields(sql, depth, choices)?),
    };
    Ok(kind.into_schema(choices.ratio(3, 4)?))
}

fn sql_leaf(choices: &mut Unstructured<'_>) -> Result<SqlKind> {
    use SqlKind::*;
    Ok(match choices.int_in_range(0..=5)? {
        0 => choices.choose(&[Boolean, TinyInt, SmallInt, Int, BigInt, Float, Double])?.clone(),
        1 => choices.choose(&[Date, IntervalYearMonth, IntervalDayTime, Raw("R".into())])?.clone(),
        2 => choices.choose(&[Time, Timestamp, TimestampLtz])?(choices.int_in_range(0..=9)?),
        3 => {
            let precision = choices.int_in_range(1..=38)?;
            Decimal { precision, scale: choices.int_in_range(0..=precision)? }
        }
        _ => choices.choose(&[Char, VarChar, Binary, VarBinary])?(20),
    })
}
