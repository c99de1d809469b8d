//! Steps over a value that nobody reads, without allocating.

use super::choice::Side;
use super::collection::{Collection, Flag, read_packed};
use super::record::{Record, RecordReader};
use super::{BareNull, Reader, number, string, subclass, time};
use crate::error::{ErrorKind, Result};
use crate::report::path::{Step, default_name};
use crate::schema::{Form, Scalar, Schema};
use crate::table::Column;

/// The type of a field that nobody reads, with the usual cases worked out beforehand.
#[derive(Clone, Debug)]
pub(crate) struct Unread {
    pub schema: Schema,
    way: Way,
}

#[derive(Clone, Debug)]
enum Way {
    Fixed(usize),
    Text,
    Long(Box<LongWay>),
}

#[derive(Clone, Debug)]
enum LongWay {
    Record(BareNull, Record, Vec<(String, Way)>),
    List(BareNull, Collection, Way),
    Other { schema: Schema, is_in_job: bool },
}

impl Unread {
    pub(crate) fn of(schema: &Schema, is_in_job: bool) -> Self {
        Self { schema: schema.clone(), way: Way::of(schema, is_in_job) }
    }

    #[inline(always)]
    pub(crate) fn skip(&self, reader: &mut Reader<'_>) -> Result<()> {
        self.way.skip(reader)
    }
}

impl Way {
    fn of(schema: &Schema, is_in_job: bool) -> Self {
        match schema {
            Schema::Primitive(primitive) => Self::Fixed(primitive.width()),
            Schema::String => Self::Text,
            _ => Self::Long(Box::new(LongWay::of(schema, is_in_job))),
        }
    }

    #[inline(always)]
    fn skip(&self, reader: &mut Reader<'_>) -> Result<()> {
        match self {
            Self::Fixed(width) => reader.take(*width).map(drop),
            Self::Text => string::skip(reader),
            Self::Long(way) => reader.out_of_line(|reader| way.skip(reader)),
        }
    }

    #[inline(always)]
    fn skip_unless(&self, is_null: bool, reader: &mut Reader<'_>) -> Result<()> {
        if is_null { Ok(()) } else { self.skip(reader) }
    }
}

impl LongWay {
    fn of(schema: &Schema, is_in_job: bool) -> Self {
        let (null, way_of) = (BareNull::of(schema), |part: &Schema| Way::of(part, is_in_job));
        let has_own_layout =
            matches!(schema, Schema::Table(_) | Schema::PrimitiveArray(_) | Schema::ValueType(_));
        match (schema.form(), schema.fields()) {
            (Form::List(element), _) if !has_own_layout => {
                Self::List(null, Collection::of(schema), way_of(element))
            }
            (_, Some(fields)) if !has_own_layout => {
                let ways = fields.iter().map(|field| (field.name.clone(), way_of(&field.schema)));
                Self::Record(null, Record::of(schema), ways.collect())
            }
            _ => Self::Other { schema: schema.clone(), is_in_job },
        }
    }

    #[inline(always)]
    fn skip(&self, reader: &mut Reader<'_>) -> Result<()> {
        match self {
            Self::Record(null, ..) | Self::List(null, ..) if null.take(reader) => Ok(()),
            Self::Record(_, record, fields) => skip_fields(
                *record,
                fields,
                reader,
                |(name, _)| name,
                |(_, way), reader| way.skip(reader),
            ),
            Self::List(_, collection, element) => collection
                .read(reader, |reader, is_null| element.skip_unless(is_null, reader))
                .map(drop),
            Self::Other { schema, is_in_job } => skip(schema, *is_in_job, reader),
        }
    }
}

#[inline(always)]
fn skip_fields<'a, F>(
    record: Record,
    fields: &[F],
    reader: &mut Reader<'a>,
    name_of: impl Fn(&F) -> &str,
    skip: impl Fn(&F, &mut Reader<'a>) -> Result<()>,
) -> Result<()> {
    let frame = RecordReader::begin(record, fields.len(), reader)?;
    for (index, field) in fields.iter().enumerate() {
        let skipped = match frame.is_null(index, reader) {
            Ok(false) => skip(field, reader),
            other => other.map(drop),
        };
        skipped.map_err(|error| error.in_field(name_of(field)))?;
    }
    Ok(())
}

pub(crate) fn skip(schema: &Schema, is_in_job: bool, reader: &mut Reader<'_>) -> Result<()> {
    let skip = |schema: &Schema, reader: &mut Reader<'_>| skip(schema, is_in_job, reader);
    let skip_unless = |is_null, schema: &Schema, reader: &mut Reader<'_>| {
        if is_null { Ok(()) } else { skip(schema, reader) }
    };
    // In a job, bytes that only Java can read follow their length.
    if is_in_job && !schema.is_table() && schema.is_opaque() {
        return if BareNull::OPAQUE.take(reader) {
            Ok(())
        } else {
            read_packed(reader, 1).map(drop)
        };
    }
    if BareNull::of(schema).take(reader) {
        return Ok(());
    }
    match (schema, schema.form()) {
        (Schema::Table(_), _) => Column::of(schema).read_alone(reader).map(drop),
        (Schema::PrimitiveArray(element), _) => read_packed(reader, element.width()).map(drop),
        (Schema::Subclassed(family), _) => {
            let position = subclass::read(family, reader)?;
            skip(position.map_or(&family.pojo, |position| &family.subclasses[position]), reader)
        }
        _ if schema.is_string_value() => string::read_value_units(reader).map(drop),
        (_, Form::Void) => reader.byte().map(drop),
        (_, Form::Primitive(primitive)) => reader.take(primitive.width()).map(drop),
        (_, Form::String) => string::skip(reader),
        (_, Form::Bytes) => read_packed(reader, 1).map(drop),
        (_, Form::BigInteger) => number::read_magnitude(reader).map(drop),
        (_, Form::BigDecimal) => {
            number::read_magnitude(reader)?;
            reader.take(size_of::<i32>()).map(drop)
        }
        (_, Form::Instant) => time::read_instant(Scalar::of_instant(schema), reader).map(drop),
        (_, Form::LocalDate) => time::read_date(reader).map(drop),
        (_, Form::LocalTime) => time::read_time(reader).map(drop),
        (_, Form::LocalDateTime) => time::read_date_time(reader).map(drop),
        (_, Form::Enum(_)) => reader.take(size_of::<i32>()).map(drop),
        (_, Form::List(element)) => Collection::of(schema)
            .read(reader, |reader, is_null| skip_unless(is_null, element, reader))
            .map(drop),
        (_, Form::Map(key, value)) => Collection::of(schema)
            .read_map(
                reader,
                |reader, is_null| skip_unless(is_null, key, reader),
                |reader, is_null| skip_unless(is_null, value, reader),
            )
            .map(drop),
        (_, Form::Either(left, right)) => {
            let side = Side::read(reader)?;
            skip(side.pick(left, right), reader).map_err(|error| error.within(side.step()))
        }
        (_, Form::Option(content)) => skip_unless(Flag::OPTION.read(reader)?, content, reader)
            .map_err(|error| error.within(Step::Get)),
        (_, Form::Tuple(fields)) => {
            RecordReader::begin(Record::Tuple, fields.len(), reader)?;
            fields.iter().enumerate().try_for_each(|(index, field)| {
                skip(field, reader).map_err(|error| error.in_field(&default_name(index)))
            })
        }
        (_, Form::Row(fields) | Form::Pojo(fields)) => skip_fields(
            Record::of(schema),
            fields,
            reader,
            |field| &field.name,
            |field, reader| skip(&field.schema, reader),
        ),
        (_, Form::Unreadable) => Err(reader.error(ErrorKind::Unsupported(schema.to_string()))),
    }
}
