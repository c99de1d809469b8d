//! Tests a Rust type against bytes that Flink wrote, with no JVM.
//!
//! Java's `io.ferrow.Golden.write` makes the file. A relative path starts at the crate's folder,
//! where Cargo runs tests. This module needs the feature `type-text`.
//!
//! ```no_run
//! #[derive(ferrow::Row)]
//! struct Order<'a> { id: i64, user: &'a str }
//!
//! let orders = ferrow::golden::check::<Order>("golden/order.jsonl");
//! assert_eq!(orders[0].user, "Ada");
//! ```

mod compare;
mod file;

use std::error::Error;
use std::path::Path;

use self::compare::assert_same;
use self::file::{GoldenFile, Sample};
use crate::{Decode, Decoder, Encode, Encoder, Schema, Scratch, Value};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Checks that `T` has exactly the file's fields, reads each sample, and writes it back.
///
/// It gives the samples, for checks of your own. They may borrow, because their bytes are leaked.
///
/// # Panics
///
/// If the check fails, with the field at fault and the fix.
#[track_caller]
pub fn check<T: Decode<'static> + Encode>(path: impl AsRef<Path>) -> Vec<T> {
    run(path.as_ref(), |file| {
        let (decoder, encoder) = (Decoder::new(&file.schema)?, Encoder::new(&file.schema)?);
        file.each(|sample| {
            let record = read(&decoder, &file.schema, sample)?;
            let mut bytes = Vec::new();
            encoder.encode(&record, &mut bytes)?;
            let written = Value::decode(&file.schema, &bytes)?;
            assert_same(&file.schema, &sample.value, &written, "the Rust type writes it back as")?;
            Ok(record)
        })
    })
}

/// Like [`check`], for a function's input: `T` may leave fields unread, and is not written.
#[track_caller]
pub fn check_input<T: Decode<'static>>(path: impl AsRef<Path>) -> Vec<T> {
    run(path.as_ref(), |file| {
        let decoder = Decoder::new(&file.schema)?;
        file.each(|sample| read(&decoder, &file.schema, sample))
    })
}

#[track_caller]
fn run<T>(path: &Path, check: impl FnOnce(GoldenFile) -> Outcome<Vec<T>>) -> Vec<T> {
    match GoldenFile::load(path).and_then(check) {
        Ok(samples) => samples,
        Err(error) => {
            let name = std::any::type_name::<T>();
            panic!("{name} fails against the golden file {path:?}:\n{error}")
        }
    }
}

fn read<T: Decode<'static>>(decoder: &Decoder<T>, schema: &Schema, sample: &Sample) -> Outcome<T> {
    let decoded = Value::decode(schema, &sample.bytes)?;
    assert_same(schema, &sample.value, &decoded, "its bytes hold")?;
    let scratch = Box::leak(Box::new(Scratch::new()));
    Ok(decoder.decode(sample.bytes.clone().leak(), scratch)?)
}
