//! One column of a batch, as it grows.
//!
//! Arrow's own builders cannot take back the first fields of a record whose last field fails.

use std::mem;
use std::sync::Arc;

use arrow_array::{Array, StringArray};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use arrow_data::{ArrayData, ArrayDataBuilder};
use arrow_schema::{ArrowError, DataType, Field};
use ferrow_codec::internal::{Form, Step};
use ferrow_codec::{Primitive, RowKind, Schema, Value};
use ferrow_text::json::KIND;

use super::null_room::NullRoom;
use super::scalar::{self, USE_JSON};
use crate::arrow::misfit::{Fit, Misfit, refuse};
use crate::arrow::types::{NULL, VALUE, is_spread, members, scalar_type};

pub(super) struct Column<'a> {
    is_valid: Vec<bool>,
    /// Where each value ends in the bytes or the children, if their sizes vary.
    ends: Vec<i32>,
    content: Content<'a>,
}

enum Content<'a> {
    Scalar { schema: &'a Schema, data_type: DataType, bytes: Vec<u8> },
    List { schema: &'a Schema, elements: Box<Column<'a>> },
    Map { schema: &'a Schema, keys: Box<Column<'a>>, values: Box<Column<'a>> },
    Struct(Vec<Member<'a>>),
}

struct Member<'a> {
    name: String,
    part: Part,
    column: Column<'a>,
}

/// What a struct's child holds of the struct's value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Field(usize),
    Whole,
    Kind,
    IsNull,
}

impl<'a> Column<'a> {
    /// A struct whose children are the columns of a file of `schema`.
    pub fn table(schema: &'a Schema, with_kinds: bool, marks_null: bool) -> Fit<Self> {
        let column = Self::new(schema, with_kinds)?;
        if !is_spread(schema) {
            let whole = Member { name: VALUE.into(), part: Part::Whole, column };
            return Ok(Self::holding(Content::Struct(vec![whole])));
        }
        match marks_null {
            true => column.led_by(NULL, Part::IsNull, &Schema::Primitive(Primitive::Boolean)),
            false => Ok(column),
        }
    }

    fn new(schema: &'a Schema, with_kinds: bool) -> Fit<Self> {
        let child = |schema| Self::new(schema, with_kinds);
        let column = Self::holding(match schema.form() {
            Form::Option(content) => return child(content),
            Form::List(element) => Content::List { schema, elements: child(element)?.into() },
            Form::Map(key, value) => {
                Content::Map { schema, keys: child(key)?.into(), values: child(value)?.into() }
            }
            Form::Row(_) | Form::Pojo(_) | Form::Tuple(_) | Form::Either(..) => {
                let members = (0..).zip(members(schema)).map(|(index, (name, schema))| {
                    Ok(Member { name, part: Part::Field(index), column: child(schema)? })
                });
                Content::Struct(members.collect::<Fit<_>>()?)
            }
            _ => Content::Scalar { schema, data_type: scalar_type(schema), bytes: Vec::new() },
        });
        match schema.form() {
            Form::Row(_) if with_kinds => column.led_by(KIND, Part::Kind, &Schema::String),
            _ => Ok(column),
        }
    }

    fn holding(content: Content<'a>) -> Self {
        Self { is_valid: Vec::new(), ends: Vec::new(), content }
    }

    /// This struct with one more child, before its fields.
    fn led_by(mut self, name: &str, part: Part, schema: &'a Schema) -> Fit<Self> {
        if let Content::Struct(members) = &mut self.content {
            if members.iter().any(|member| member.name == name) {
                return refuse(format_args!("a field has the name {name}; rename it in the type"));
            }
            let column = Self::new(schema, false)?;
            members.insert(0, Member { name: name.into(), part, column });
        }
        Ok(self)
    }

    pub fn push(&mut self, value: &Value, room: &mut NullRoom) -> Fit<()> {
        let (value, mut width) = (value.flattened()?, 0);
        let end = match &mut self.content {
            Content::Scalar { schema, data_type, bytes } => {
                let start = bytes.len();
                scalar::put(value, schema, data_type, bytes)?;
                width = bytes.len() - start;
                matches!(data_type, DataType::Utf8 | DataType::Binary).then_some(bytes.len())
            }
            Content::Struct(members) => push_members(members, value, room).map(|()| None)?,
            Content::List { schema, elements } => {
                for (index, value) in value.elements(schema).enumerate() {
                    elements.push(&value, room).map_err(|m| m.within(Step::Index(index)))?;
                }
                Some(elements.is_valid.len())
            }
            Content::Map { schema, keys, values } => {
                for (index, (key, value)) in value.entries(schema).enumerate() {
                    push_entry(keys, values, [&key, &value], room)
                        .map_err(|misfit| misfit.within(Step::Index(index)))?;
                }
                Some(keys.is_valid.len())
            }
        };
        if matches!(value, Value::Null) {
            room.take(size_of::<bool>() + width + end.map_or(0, |_| size_of::<i32>()))?;
        }
        let too_large = |_| Misfit::new("the value is past the 2 GiB that an Arrow column holds");
        self.ends.extend(end.map(i32::try_from).transpose().map_err(too_large)?);
        self.is_valid.push(!matches!(value, Value::Null));
        Ok(())
    }

    /// The bytes that it holds.
    pub fn size(&self) -> usize {
        let content = match &self.content {
            Content::Scalar { bytes, .. } => bytes.len(),
            Content::List { elements, .. } => elements.size(),
            Content::Map { keys, values, .. } => keys.size() + values.size(),
            Content::Struct(members) => members.iter().map(|member| member.column.size()).sum(),
        };
        self.is_valid.len() + size_of_val(&self.ends[..]) + content
    }

    /// Makes an array of the first `count` values, and leaves the column empty.
    pub fn take(&mut self, count: usize) -> Result<ArrayData, ArrowError> {
        let nulls = NullBuffer::from(&mem::take(&mut self.is_valid)[..count]);
        let ends = mem::take(&mut self.ends).into_iter().take(count);
        let offsets: Vec<i32> = [0].into_iter().chain(ends).collect();
        let end = offsets[offsets.len() - 1] as usize;
        let offsets = Buffer::from_vec(offsets);
        let array = match &mut self.content {
            Content::Scalar { data_type: DataType::Null, .. } => {
                return Ok(ArrayData::new_null(&DataType::Null, count));
            }
            Content::Scalar { schema, data_type, bytes } => {
                bytes.shrink_to_fit();
                let (array, bytes) = (ArrayData::builder(data_type.clone()), mem::take(bytes));
                match (data_type, schema.form()) {
                    (DataType::Boolean, _) => array.add_buffer(
                        BooleanBuffer::collect_bool(count, |row| bytes[row] != 0).into_inner(),
                    ),
                    (DataType::Utf8 | DataType::Binary, _) => {
                        array.buffers(vec![offsets, bytes.into()])
                    }
                    (_, Form::Enum(constants)) => array
                        .add_buffer(bytes.into())
                        .add_child_data(StringArray::from_iter_values(constants).into_data()),
                    _ => array.add_buffer(bytes.into()),
                }
            }
            Content::List { elements, .. } => {
                let elements = elements.take(end)?;
                let list = DataType::new_list(elements.data_type().clone(), true);
                ArrayData::builder(list).add_buffer(offsets).add_child_data(elements)
            }
            Content::Map { keys, values, .. } => {
                let halves =
                    vec![("key", false, keys.take(end)?), ("value", true, values.take(end)?)];
                let entries = struct_of(halves).len(end).build()?;
                let field = Field::new("entries", entries.data_type().clone(), false);
                let map = DataType::Map(Arc::new(field), false);
                ArrayData::builder(map).add_buffer(offsets).add_child_data(entries)
            }
            Content::Struct(members) => {
                let children = members.iter_mut().map(|Member { name, column, .. }| {
                    column.take(count).map(|child| (name.as_str(), true, child))
                });
                struct_of(children.collect::<Result<_, _>>()?)
            }
        };
        array.len(count).nulls(Some(nulls)).align_buffers(true).build()
    }
}

/// Each child comes with its name, and whether it may be null.
fn struct_of(children: Vec<(&str, bool, ArrayData)>) -> ArrayDataBuilder {
    let fields = children.iter().map(|(name, is_nullable, child)| {
        Field::new(*name, child.data_type().clone(), *is_nullable)
    });
    ArrayData::builder(DataType::Struct(fields.collect()))
        .child_data(children.into_iter().map(|(.., child)| child).collect())
}

fn push_members(members: &mut [Member<'_>], value: &Value, room: &mut NullRoom) -> Fit<()> {
    let keeps_kind =
        members.first().is_some_and(|first| matches!(first.part, Part::Kind | Part::Whole));
    if let Value::Row(kind, _) = value
        && *kind != RowKind::Insert
        && !keeps_kind
    {
        return refuse(format_args!(
            "the Row's kind is {}, which would be lost; add --kind-column for a column {KIND}",
            kind.symbol()
        ));
    }
    members.iter_mut().try_for_each(|Member { name, part, column }| match (*part, value) {
        (Part::Whole, _) => column.push(value, room),
        (Part::IsNull, _) => column.push(&Value::Boolean(*value == Value::Null), room),
        (Part::Kind, Value::Row(kind, _)) => {
            column.push(&Value::String(kind.symbol().into()), room)
        }
        (Part::Kind, _) => column.push(&Value::Null, room),
        (Part::Field(index), _) => {
            column.push(field(value, index), room).map_err(|m| m.in_field(name))
        }
    })
}

fn field(value: &Value, index: usize) -> &Value {
    match (value, index) {
        (Value::Row(_, fields) | Value::Pojo(fields) | Value::Tuple(fields), _) => &fields[index],
        (Value::Left(side), 0) | (Value::Right(side), 1) => side,
        _ => &Value::Null,
    }
}

fn push_entry(
    keys: &mut Column,
    values: &mut Column,
    [key, value]: [&Value; 2],
    room: &mut NullRoom,
) -> Fit<()> {
    let key = match key.flattened()? {
        Value::Null => refuse(format_args!("an Arrow map cannot have a null key; {USE_JSON}")),
        key => keys.push(key, room),
    };
    key.map_err(|misfit| misfit.within(Step::Key))?;
    values.push(value, room).map_err(|misfit| misfit.within(Step::Value))
}
