//! Flink's byte layouts, one module for each family of serializers.
//!
//! Typed and dynamic values both go through these functions, so each rule is here alone.

mod ascii;
pub(crate) mod collection;
pub(crate) mod primitive;
mod reader;
pub(crate) mod record;
mod skip;
pub(crate) mod string;

pub(crate) use collection::Sequence;
pub use reader::{Reader, Scratch};
pub use record::RowKind;
pub(crate) use skip::skip;

use crate::error::{Error, ErrorKind, Result};
use crate::schema::Schema;

/// How a type spells null where its parent has no flag for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BareNull(Option<u8>);

impl BareNull {
    pub(crate) const IMPOSSIBLE: Self = Self(None);

    pub(crate) fn of(schema: &Schema) -> Self {
        Self(match schema {
            Schema::String => Some(string::NULL),
            Schema::Pojo { .. } => Some(record::POJO_NULL),
            _ => None,
        })
    }

    /// Consumes a null, if one comes next.
    #[inline]
    pub(crate) fn take(self, reader: &mut Reader<'_>) -> bool {
        self.0.is_some_and(|null| reader.take_if(null))
    }

    pub(crate) fn write(self, out: &mut Vec<u8>) -> Result<()> {
        let null = self.0.ok_or_else(|| Error::new(ErrorKind::UnwritableNull, out.len()))?;
        out.push(null);
        Ok(())
    }
}

/// Appends one record to `out`, or leaves `out` as it was.
#[inline(always)]
pub(crate) fn write_whole(
    out: &mut Vec<u8>,
    write: impl FnOnce(&mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    let start = out.len();
    write(out).map_err(|error| {
        out.truncate(start);
        error.counted_from(start)
    })
}
