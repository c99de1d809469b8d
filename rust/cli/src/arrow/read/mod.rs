//! An Arrow file to values, a batch at a time.

mod bind;
mod datum;
mod file;
mod index;
mod parts;
mod scalar;

use anyhow::{Context, Result};
use arrow_array::{Array, RecordBatch};
use ferrow_codec::{Schema, Value};

use self::bind::Binder;
use self::file::ArrowFile;
use self::index::PandasIndex;
use crate::stream::Source;

/// Calls `take` with each row of `source`, and adds the row's number to an error.
pub(crate) fn read(
    schema: &Schema,
    source: Source,
    max_record_bytes: usize,
    mut take: impl FnMut(&Value) -> Result<()>,
) -> Result<()> {
    let file = ArrowFile::open(source.seekable()?)?;
    let arrow_schema = file.schema();
    let index = PandasIndex::of(&arrow_schema, schema);
    let binder = Binder::new(max_record_bytes);
    let mut number = 0_u64;
    // An empty batch leads, so that a file with no rows has its columns checked too.
    for batch in [Ok(RecordBatch::new_empty(arrow_schema))].into_iter().chain(file.batches()) {
        let table = index.apply(&batch?, number)?;
        let records = binder.table(schema, &table)?;
        for row in 0..table.len() {
            number += 1;
            (records(row).map_err(Into::into).and_then(|value| take(&value)))
                .with_context(|| format!("record {number}"))?;
        }
    }
    Ok(())
}
