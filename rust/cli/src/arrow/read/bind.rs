//! Pairs the parts of a type with the arrays of a batch, by name at every level.

use std::cell::Cell;

use arrow_array::cast::AsArray;
use arrow_array::{Array, StructArray};
use arrow_schema::DataType;
use ferrow_codec::internal::{Form, Step, default_name};
use ferrow_codec::{ErrorKind, Primitive, RowKind, Schema, Value};
use ferrow_text::json::KIND;

use super::datum::{Datum, datum};
use super::parts::{Children, Ranges, items};
use super::scalar::{self, other_type};
use crate::arrow::misfit::{Fit, Misfit, refuse};
use crate::arrow::types::{NULL, VALUE, is_spread, members};

/// Gives what an array holds in a row.
type Rows<'a, T = Value> = Box<dyn Fn(usize) -> Fit<T> + 'a>;

pub(super) struct Binder {
    max_record_bytes: usize,
    /// The least that the current record will take. Nulls and dictionaries let a small file stand
    /// for a vast record, which must be refused before it is built.
    least_bytes: Cell<usize>,
}

impl Binder {
    pub fn new(max_record_bytes: usize) -> Self {
        Self { max_record_bytes, least_bytes: Cell::new(0) }
    }

    /// The records of a batch, whose columns are the children of `table`.
    pub fn table<'a>(&'a self, schema: &'a Schema, table: &'a StructArray) -> Fit<Rows<'a>> {
        let mut columns = Children::of(table)?;
        let records = if is_spread(schema) {
            self.record(schema, columns)?
        } else {
            let value = columns.remove(VALUE);
            columns.refuse_rest([VALUE])?;
            self.optional(schema, value)?
        };
        Ok(Box::new(move |row| {
            self.least_bytes.set(0);
            records(row)
        }))
    }

    /// A column that is left out is null, as a key is in JSON.
    fn optional<'a>(&'a self, schema: &'a Schema, array: Option<&'a dyn Array>) -> Fit<Rows<'a>> {
        if let Form::Option(content) = schema.form() {
            let contents = self.optional(content, array)?;
            return Ok(Box::new(move |row| {
                let content = Some(contents(row)?);
                let is_some = |x: &Value| !matches!(x, Value::Null | Value::Option(None));
                Ok(Value::Option(content.filter(is_some).map(Box::new)))
            }));
        }
        let Some(array) = array.filter(|array| *array.data_type() != DataType::Null) else {
            return Ok(Box::new(|_| Ok(Value::Null)));
        };
        let values = self.present(schema, array)?;
        Ok(Box::new(move |row| if array.is_null(row) { Ok(Value::Null) } else { values(row) }))
    }

    /// Reads the rows that are not null. Only they can be of the wrong type, since pandas gives
    /// any type to a column of nulls.
    fn present<'a>(&'a self, schema: &'a Schema, array: &'a dyn Array) -> Fit<Rows<'a>> {
        if let Some(dictionary) = array.as_any_dictionary_opt() {
            let values = self.optional(schema, Some(dictionary.values()))?;
            return Ok(Box::new(move |row| match datum(dictionary.keys(), row) {
                Some(Datum::Integer(key)) => values(key as usize),
                _ => other_type(schema, array),
            }));
        }
        Ok(match (schema.form(), array.as_struct_opt(), items(array)) {
            (Form::Row(_) | Form::Pojo(_) | Form::Tuple(_) | Form::Either(..), Some(array), _) => {
                self.record(schema, Children::of(array)?)?
            }
            (Form::Tuple(fields), _, Some(_)) => {
                let tuples = self.by_position(fields.iter().collect(), array)?;
                Box::new(move |row| tuples(row).map(Value::Tuple))
            }
            (Form::List(element), _, Some((ranges, elements))) => {
                let elements = self.optional(element, Some(elements));
                let lists = self.lists(ranges, elements.map_err(|m| m.within(Step::Each))?);
                Box::new(move |row| lists(row).map(Value::List))
            }
            (Form::Map(key, value), _, Some((ranges, entries))) => {
                let entries = self.entries(key, value, entries);
                let maps = self.lists(ranges, entries.map_err(|m| m.within(Step::Each))?);
                Box::new(move |row| maps(row).map(Value::Map))
            }
            (Form::Map(..), Some(_), _) => Box::new(|_| {
                refuse(
                    "the column is a struct, in which an absent key and a null look the same; \
                     give it the dtype pandas.ArrowDtype(pyarrow.map_(key, value))",
                )
            }),
            _ => Box::new(move |row| {
                let value = scalar::read(schema, array, row)?;
                self.count(match &value {
                    Value::String(text) => text.chars().count(),
                    Value::Bytes(bytes) => bytes.len(),
                    _ => 0,
                })?;
                Ok(value)
            }),
        })
    }

    /// A Row, POJO, Tuple or Either.
    fn record<'a>(&'a self, schema: &'a Schema, mut children: Children<'a>) -> Fit<Rows<'a>> {
        let mut named = |name: &str, schema| -> Fit<Rows<'a>> {
            let values = self.optional(schema, children.remove(name));
            located(Step::Field(name.into()), values)
        };
        let members = members(schema);
        let fields: Vec<_> =
            members.iter().map(|(name, schema)| named(name, schema)).collect::<Fit<_>>()?;
        let fields = move |row| fields.iter().map(|field| field(row)).collect::<Fit<Vec<_>>>();
        let records: Rows<'a> = match schema.form() {
            Form::Row(_) => {
                let kinds = named(KIND, &Schema::String)?;
                Box::new(move |row| Ok(Value::Row(row_kind(&kinds(row)?)?, fields(row)?)))
            }
            Form::Pojo(_) => {
                let is_null = named(NULL, &Schema::Primitive(Primitive::Boolean))?;
                Box::new(move |row| match is_null(row)? {
                    Value::Boolean(true) => Ok(Value::Null),
                    _ => fields(row).map(Value::Pojo),
                })
            }
            Form::Either(..) => Box::new(move |row| either(fields(row)?)),
            _ => Box::new(move |row| fields(row).map(Value::Tuple)),
        };
        children.refuse_rest(members.iter().map(|(name, _)| name.as_str()))?;
        Ok(records)
    }

    /// A map's entries: structs of a key and a value, or the lists that Python's pairs become.
    fn entries<'a>(
        &'a self,
        key: &'a Schema,
        value: &'a Schema,
        entries: &'a dyn Array,
    ) -> Fit<Rows<'a, (Value, Value)>> {
        let Some([keys, values]) = entries.as_struct_opt().map(StructArray::columns) else {
            let pairs = self.by_position(vec![key, value], entries)?;
            return Ok(Box::new(move |row| {
                pairs(row).map(|mut pair| (pair.remove(0), pair.remove(0)))
            }));
        };
        // A list of structs that the user named may have the value first.
        let is_reversed = entries.as_struct().column_names() == ["value", "key"];
        let (keys, values) = if is_reversed { (values, keys) } else { (keys, values) };
        let keys = located(Step::Key, self.optional(key, Some(keys)))?;
        let values = located(Step::Value, self.optional(value, Some(values)))?;
        Ok(Box::new(move |row| Ok((keys(row)?, values(row)?))))
    }

    /// Lists that have one item for each of `schemas`, which is how pandas writes Python's tuples.
    fn by_position<'a>(
        &'a self,
        schemas: Vec<&'a Schema>,
        lists: &'a dyn Array,
    ) -> Fit<Rows<'a, Vec<Value>>> {
        let count = schemas.len();
        let other_shape = move || refuse(format_args!("expected a list of {count} items"));
        let Some((ranges, items)) = items(lists) else {
            return Ok(Box::new(move |_| other_shape()));
        };
        let parts = schemas.into_iter().enumerate().map(|(index, schema)| {
            located(Step::Field(default_name(index)), self.optional(schema, Some(items)))
        });
        let parts: Vec<_> = parts.collect::<Fit<_>>()?;
        Ok(Box::new(move |row| match ranges(row) {
            range if range.len() != count || lists.is_null(row) => other_shape(),
            range => parts.iter().zip(range).map(|(part, at)| part(at)).collect(),
        }))
    }

    fn lists<'a, T: 'a>(&'a self, ranges: Ranges<'a>, items: Rows<'a, T>) -> Rows<'a, Vec<T>> {
        Box::new(move |row| {
            let range = ranges(row);
            self.count(range.len())?;
            let item = |(index, at)| items(at).map_err(|misfit| misfit.within(Step::Index(index)));
            range.enumerate().map(item).collect()
        })
    }

    fn count(&self, bytes: usize) -> Fit<()> {
        self.least_bytes.update(|least| least.saturating_add(bytes));
        match self.least_bytes.get() > self.max_record_bytes {
            true => refuse(ErrorKind::RecordTooLarge(self.max_record_bytes)),
            false => Ok(()),
        }
    }
}

/// Adds `step` to the path of whatever fails, now or in a row.
fn located<'a>(step: Step, values: Fit<Rows<'a>>) -> Fit<Rows<'a>> {
    let values = values.map_err(|misfit| misfit.within(step.clone()))?;
    Ok(Box::new(move |row| values(row).map_err(|misfit| misfit.within(step.clone()))))
}

fn row_kind(symbol: &Value) -> Fit<RowKind> {
    let Value::String(symbol) = symbol else { return Ok(RowKind::Insert) };
    let kind = RowKind::from_symbol(symbol);
    kind.ok_or_else(|| Misfit::new("expected +I, -U, +U or -D").in_field(KIND))
}

fn either(mut sides: Vec<Value>) -> Fit<Value> {
    match (sides.remove(0), sides.remove(0)) {
        (left, Value::Null) if left != Value::Null => Ok(Value::Left(left.into())),
        (Value::Null, right) if right != Value::Null => Ok(Value::Right(right.into())),
        _ => refuse("expected a value in exactly one of left and right"),
    }
}
