//! Random values. Most fit their type; one that does not is for the encoder to refuse.

use arbitrary::{Result, Unstructured};
use ferrow::internal::{Form, SqlKind};
use ferrow::types::{BigDecimal, BigInteger, Instant, LocalDate, LocalDateTime, LocalTime};
use ferrow::{Field, Primitive, RowKind, Schema, SqlType, Value};

const MILLIS_IN_DAY: i64 = 86_400_000;

pub(crate) fn any(schema: &Schema, choices: &mut Unstructured<'_>) -> Result<Value> {
    Ok(match schema.form() {
        Form::Void | Form::Unreadable => Value::Null,
        Form::Primitive(primitive) => self::primitive(primitive, choices)?,
        Form::String => {
            let units = [0x61, 0x62, 0x63, 0, 0x7f, 0xe9, 0x4e2d, 0xd83d, 0xde00];
            // Only Java's own text can hold a lone surrogate.
            let units = if *schema == Schema::String { &units } else { &units[..7] };
            let units = several(9, choices, |choices| choices.choose(units).copied())?;
            String::from_utf16(&units).map_or(Value::Utf16(units), Value::String)
        }
        Form::Bytes => Value::Bytes(several(12, choices, Unstructured::arbitrary)?),
        Form::BigInteger => Value::BigInteger(big_integer(choices)?),
        Form::BigDecimal => Value::BigDecimal(decimal(schema, choices)?),
        Form::Instant => Value::Instant(instant(choices)?),
        Form::LocalDate => {
            Value::LocalDate(LocalDate::from_epoch_day(choices.arbitrary::<i32>()?.into()).unwrap())
        }
        Form::LocalTime => {
            let time = Instant::from_epoch_millis(choices.int_in_range(0..=MILLIS_IN_DAY - 1)?);
            Value::LocalTime(LocalTime::from_epoch_day_instant(time).unwrap())
        }
        Form::LocalDateTime => {
            Value::LocalDateTime(LocalDateTime::from_utc(instant(choices)?).unwrap())
        }
        Form::Enum(constants) => Value::Enum(choices.choose_index(constants.len())? as u32),
        Form::List(element) => Value::List(several(3, choices, |choices| part(element, choices))?),
        Form::Map(key, value) => Value::Map(several(3, choices, |choices| {
            Ok((part(key, choices)?, part(value, choices)?))
        })?),
        Form::Either(left, _) if choices.arbitrary()? => Value::Left(any(left, choices)?.into()),
        Form::Either(_, right) => Value::Right(any(right, choices)?.into()),
        Form::Option(_) if choices.arbitrary()? => Value::Option(None),
        Form::Option(content) => Value::Option(Some(any(content, choices)?.into())),
        Form::Tuple(fields) => {
            Value::Tuple(fields.iter().map(|field| part(field, choices)).collect::<Result<_>>()?)
        }
        Form::Row(fields) => {
            let has_kind = !matches!(schema, Schema::LegacyRow(_));
            let kind = if has_kind { *choices.choose(&RowKind::ALL)? } else { RowKind::Insert };
            Value::Row(kind, record(fields, choices)?)
        }
        Form::Pojo(fields) => Value::Pojo(record(fields, choices)?),
    })
}

fn part(schema: &Schema, choices: &mut Unstructured<'_>) -> Result<Value> {
    if choices.ratio(11, 12)? { any(schema, choices) } else { Ok(Value::Null) }
}

fn record(fields: &[Field], choices: &mut Unstructured<'_>) -> Result<Vec<Value>> {
    fields.iter().map(|field| part(&field.schema, choices)).collect()
}

fn several<'a, T>(
    most: usize,
    choices: &mut Unstructured<'a>,
    one: impl Fn(&mut Unstructured<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    (0..choices.int_in_range(0..=most)?).map(|_| one(choices)).collect()
}

fn primitive(primitive: Primitive, choices: &mut Unstructured<'_>) -> Result<Value> {
    match primitive {
        Primitive::Boolean => choices.arbitrary().map(Value::Boolean),
        Primitive::Byte => choices.arbitrary().map(Value::Byte),
        Primitive::Short => choices.arbitrary().map(Value::Short),
        Primitive::Integer => choices.arbitrary().map(Value::Integer),
        Primitive::Long => choices.arbitrary().map(Value::Long),
        Primitive::Float => choices.arbitrary().map(Value::Float),
        Primitive::Double => choices.arbitrary().map(Value::Double),
        Primitive::Character => choices.arbitrary().map(Value::Character),
    }
}

fn big_integer(choices: &mut Unstructured<'_>) -> Result<BigInteger> {
    Ok(BigInteger::from_be_bytes(&several(20, choices, Unstructured::arbitrary)?))
}

fn decimal(schema: &Schema, choices: &mut Unstructured<'_>) -> Result<BigDecimal> {
    let Schema::Table(SqlType { kind: SqlKind::Decimal { precision, scale }, .. }) = *schema else {
        let scale = choices.arbitrary::<i32>()? >> choices.int_in_range(0..=31)?;
        return Ok(BigDecimal::new(big_integer(choices)?, scale));
    };
    let most = 10_i128.pow(precision.into()) - 1;
    Ok(BigDecimal::new(choices.int_in_range(-most..=most)?, scale.into()))
}

fn instant(choices: &mut Unstructured<'_>) -> Result<Instant> {
    let millis = choices.arbitrary::<i64>()? >> choices.int_in_range(0..=40)?;
    let nanos = if choices.ratio(7, 8)? { 0 } else { choices.int_in_range(0..=999_999)? };
    Ok(Instant::from_epoch_nanos(i128::from(millis) * 1_000_000 + nanos).unwrap())
}
