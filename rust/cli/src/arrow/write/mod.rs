//! Values to an Arrow file, a bounded batch at a time.

mod column;
mod null_room;
mod scalar;

use std::sync::Arc;

use anyhow::Result;
use arrow_array::{RecordBatch, RecordBatchOptions, StructArray};
use arrow_ipc::writer::FileWriter;
use ferrow_codec::internal::Form;
use ferrow_codec::{Schema, Value};

use self::column::Column;
use self::null_room::NullRoom;
use super::ExtraColumns;
use super::misfit::{Fit, refuse};
use super::types::{NULL, is_spread};
use crate::failure::WrongCall;
use crate::stream::Output;

const BATCH_ROWS: usize = 64 << 10;
const BATCH_BYTES: usize = 4 << 20;

pub(crate) struct Writer<'a> {
    schema: &'a Schema,
    /// A struct whose children are the file's columns.
    table: Column<'a>,
    has_null_column: bool,
    null_room: NullRoom,
    /// A record that failed may have left parts of itself after these.
    rows: usize,
    file: FileWriter<Output>,
}

impl<'a> Writer<'a> {
    pub fn new(
        schema: &'a Schema,
        extra: ExtraColumns,
        max_record_bytes: usize,
        output: Output,
    ) -> Result<Self> {
        let has_null_column = extra.null_column && matches!(schema.form(), Form::Pojo(_));
        let mut table = Column::table(schema, extra.kind_column, has_null_column)
            .map_err(|misfit| WrongCall(misfit.to_string()))?;
        let file = FileWriter::try_new(output, &take_batch(&mut table, 0)?.schema())?;
        let null_room = NullRoom::for_records_of(max_record_bytes);
        Ok(Self { schema, table, has_null_column, null_room, rows: 0, file })
    }

    pub fn write(&mut self, value: &Value) -> Result<()> {
        self.push(value)?;
        self.rows += 1;
        if self.rows >= BATCH_ROWS || self.table.size() >= BATCH_BYTES {
            self.write_batch()?;
        }
        Ok(())
    }

    fn push(&mut self, value: &Value) -> Fit<()> {
        if *value == Value::Null && is_spread(self.schema) && !self.has_null_column {
            return refuse(format_args!(
                "the whole record is null, which its fields' columns cannot show; \
                 add --null-column for a column {NULL}"
            ));
        }
        self.table.push(value, &mut { self.null_room })
    }

    pub fn finish(mut self) -> Result<()> {
        if self.rows > 0 {
            self.write_batch()?;
        }
        Ok(self.file.finish()?)
    }

    fn write_batch(&mut self) -> Result<()> {
        let batch = take_batch(&mut self.table, std::mem::take(&mut self.rows))?;
        Ok(self.file.write(&batch)?)
    }
}

fn take_batch(table: &mut Column<'_>, rows: usize) -> Result<RecordBatch> {
    let (fields, columns, _) = StructArray::from(table.take(rows)?).into_parts();
    let schema = Arc::new(arrow_schema::Schema::new(fields));
    // A Row may have no fields to count its rows by.
    let options = RecordBatchOptions::new().with_row_count(Some(rows));
    Ok(RecordBatch::try_new_with_options(schema, columns, &options)?)
}
