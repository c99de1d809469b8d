//! The index of a pandas frame, which is a column only if the type names it.

use std::sync::Arc;

use anyhow::Result;
use arrow_array::{ArrayRef, Int64Array, RecordBatch, StructArray};
use arrow_schema::{DataType, Field};
use ferrow_codec::Schema;
use serde_json::Value as Json;

use crate::arrow::types::{VALUE, is_spread, members};

#[derive(Default)]
pub(super) struct PandasIndex {
    unwanted_columns: Vec<String>,
    wanted_range: Option<RangeIndex>,
}

/// Evenly spaced integers, which pandas describes in its metadata and does not store.
struct RangeIndex {
    name: String,
    start: i64,
    step: i64,
}

impl PandasIndex {
    pub fn of(file: &arrow_schema::Schema, schema: &Schema) -> Self {
        let is_wanted = |name: &str| match is_spread(schema) {
            true => members(schema).iter().any(|(member, _)| member == name),
            false => name == VALUE,
        };
        let pandas = file.metadata().get("pandas").and_then(|text| text.parse::<Json>().ok());
        let Some(levels) = pandas.as_ref().and_then(|json| json["index_columns"].as_array()) else {
            return Self::default();
        };
        let unwanted = levels.iter().filter_map(Json::as_str).filter(|name| !is_wanted(name));
        let wanted_range = (levels.iter().find_map(RangeIndex::parse))
            .filter(|range| is_wanted(&range.name) && file.index_of(&range.name).is_err());
        Self { unwanted_columns: unwanted.map(str::to_owned).collect(), wanted_range }
    }

    /// The columns to bind, for a batch that comes after `rows_before` rows.
    pub fn apply(&self, batch: &RecordBatch, rows_before: u64) -> Result<StructArray> {
        let stored = batch.schema_ref().fields().iter().cloned().zip(batch.columns().to_vec());
        let range = self.wanted_range.iter().map(|range| {
            let field = Arc::new(Field::new(&range.name, DataType::Int64, false));
            (field, range.values(rows_before, batch.num_rows()))
        });
        let (fields, columns): (Vec<_>, _) = stored
            .filter(|(field, _)| !self.unwanted_columns.contains(field.name()))
            .chain(range)
            .unzip();
        Ok(StructArray::try_new_with_length(fields.into(), columns, None, batch.num_rows())?)
    }
}

impl RangeIndex {
    fn parse(level: &Json) -> Option<Self> {
        let name = level["name"].as_str()?.to_owned();
        Some(Self { name, start: level["start"].as_i64()?, step: level["step"].as_i64()? })
    }

    fn values(&self, rows_before: u64, count: usize) -> ArrayRef {
        // A product may overflow where the sum does not.
        let value = |row: u64| self.start.wrapping_add(self.step.wrapping_mul(row.cast_signed()));
        Arc::new(Int64Array::from_iter_values((rows_before..).take(count).map(value)))
    }
}
