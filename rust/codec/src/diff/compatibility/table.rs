//! The Table API's rows, arrays and maps, whose snapshots hold their parts' exact SQL types.

use std::mem::discriminant;

use super::{Resolver, greatest};
use crate::diff::Both;
use crate::diff::record::short;
use crate::diff::value::contrast_in_full;
use crate::report::path::Step;
use crate::report::restore::Compatibility;
use crate::schema::{Field, Form, Schema, SqlKind, has_default_names};

impl Resolver<'_> {
    /// The names of the outermost row's columns are not kept.
    pub(super) fn row_data(&mut self, fields: Both<&[Field]>) -> Compatibility {
        self.names(fields);
        self.columns(fields)
    }

    pub(super) fn array_data(&mut self, elements: Both<&Schema>) -> Compatibility {
        self.within(&[Step::Each], |resolver| resolver.logical_type(elements))
    }

    pub(super) fn map_data(&mut self, keys: Both<&Schema>, values: Both<&Schema>) -> Compatibility {
        greatest([(Step::Key, keys), (Step::Value, values)].map(|(step, types)| {
            self.within(&[Step::Each, step], |resolver| resolver.logical_type(types))
        }))
    }

    fn columns(&mut self, [written, read]: Both<&[Field]>) -> Compatibility {
        if written.len() != read.len() {
            return self.other_count([written.len(), read.len()]);
        }
        let named = if has_default_names(written) { read } else { written };
        greatest(written.iter().zip(read).zip(named).map(|((old, new), field)| {
            self.in_field(&field.name, |resolver| resolver.logical_type([&old.schema, &new.schema]))
        }))
    }

    /// `LogicalType.equals`.
    fn logical_type(&mut self, types: Both<&Schema>) -> Compatibility {
        let [Schema::Table(writer), Schema::Table(reader)] = types else {
            return self.other_serializer(types);
        };
        let is_alike = writer.is_nullable == reader.is_nullable
            && discriminant(&writer.kind) == discriminant(&reader.kind);
        match types.map(Schema::form) {
            [Form::Row(written), Form::Row(read)] if is_alike => self.inner_row([written, read]),
            [Form::List(written), Form::List(read)] if is_alike => self.array_data([written, read]),
            [Form::Map(key, value), Form::Map(read_key, read_value)] if is_alike => {
                self.map_data([key, read_key], [value, read_value])
            }
            _ if writer != reader => self.refuse(format!(
                "{}, and nothing inside a SQL type may change",
                contrast_in_full(types)
            )),
            _ => match writer.kind {
                SqlKind::Raw(_) => self.custom(types),
                SqlKind::IntervalYearMonth | SqlKind::IntervalDayTime => {
                    self.assume("the interval's units and precision are unchanged")
                }
                _ => Compatibility::AsIs,
            },
        }
    }

    fn inner_row(&mut self, fields: Both<&[Field]>) -> Compatibility {
        self.assume(
            "its fields' comments are unchanged, and so is its class if it is a structured type",
        );
        let [written, read] = fields;
        let renamed = written.iter().zip(read).find(|(old, new)| old.name != new.name);
        match renamed.filter(|_| written.len() == read.len()) {
            Some((old, new)) => self.in_field(&old.name, |resolver| {
                resolver.refuse(format!(
                    "the reader has {} in its place, and a savepoint names an inner ROW's fields",
                    short(new)
                ))
            }),
            None => self.columns(fields),
        }
    }
}
