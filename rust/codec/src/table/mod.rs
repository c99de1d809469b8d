//! The Table API's layout: `BinaryRowData`, with its arrays and maps.
//!
//! Rows and arrays are both blocks: null bits, a slot for each item, then a variable part that
//! slots point into. Blocks are little-endian, as Flink writes them on x86-64 and Arm. A value that
//! stands alone, as a stream's record does, is big-endian or has a big-endian size before it.

mod read;
mod scalar;
mod write;

pub(crate) use read::Block;
pub use read::Cell;
pub(crate) use scalar::SqlValue;
pub use write::Written;
pub(crate) use write::{BlockWriter, write_array, write_map};

use crate::error::{Error, ErrorKind, Result};
use crate::schema::{Schema, SqlKind, SqlType};

/// The width of a row's slot, and the multiple to which variable parts are padded.
const WORD: usize = 8;
/// The width of an array's count, and of the size before a block.
const SIZE: usize = 4;
/// Marks a slot that holds its bytes itself. The rest of the slot's last byte is their length.
const INLINE: u8 = 0x80;
/// The room that a decimal takes in the variable part, whatever its length.
const WIDE_DECIMAL_BYTES: usize = 16;
const MAX_COMPACT_DECIMAL: u8 = 18;
const MAX_COMPACT_TIMESTAMP: u8 = 3;

/// Where a type's values are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Storage {
    /// A number of this width, in the slot.
    Fixed(usize),
    /// Text or bytes: in the slot if they are short, and otherwise in the variable part.
    Bytes,
    /// Two's complement bytes in the variable part.
    WideDecimal,
    /// Milliseconds in the variable part, and the nanoseconds beyond them in the slot.
    WideTimestamp,
    /// A row, array, map or raw value in the variable part.
    Block,
}

/// All that the layout needs to know about a SQL type, apart from its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    storage: Storage,
    is_nullable: bool,
    is_float: bool,
    /// Of a decimal or a timestamp.
    precision: u8,
    scale: u8,
}

impl Column {
    pub(crate) fn of(schema: &Schema) -> Self {
        use SqlKind::*;
        let Schema::Table(SqlType { kind, is_nullable }) = schema else {
            unreachable!("every part of a SQL type is a SQL type");
        };
        let (precision, scale) = match *kind {
            Decimal { precision, scale } => (precision, scale),
            Timestamp(precision) | TimestampLtz(precision) => (precision, 0),
            _ => (0, 0),
        };
        let storage = match kind {
            Decimal { .. } if precision > MAX_COMPACT_DECIMAL => Storage::WideDecimal,
            Timestamp(_) | TimestampLtz(_) if precision > MAX_COMPACT_TIMESTAMP => {
                Storage::WideTimestamp
            }
            Boolean | TinyInt => Storage::Fixed(1),
            SmallInt => Storage::Fixed(2),
            Int | Float | Date | Time(_) | IntervalYearMonth => Storage::Fixed(4),
            BigInt | Double | Decimal { .. } | Timestamp(_) | TimestampLtz(_) | IntervalDayTime => {
                Storage::Fixed(8)
            }
            Char(_) | VarChar(_) | Binary(_) | VarBinary(_) => Storage::Bytes,
            Array(_) | Multiset(_) | Map(..) | Row(_) | Raw(_) => Storage::Block,
        };
        let is_float = matches!(kind, Float | Double);
        Self { storage, is_nullable: *is_nullable, is_float, precision, scale }
    }

    /// Refuses a null in the slot at `offset` if the type is `NOT NULL`.
    pub(crate) fn admit_null(self, offset: usize) -> Result<()> {
        if self.is_nullable { Ok(()) } else { Err(Error::new(ErrorKind::NullInNotNull, offset)) }
    }

    /// Whether a row's slot for `other` is read as this one's is.
    pub(crate) fn has_slots_like(self, other: Self) -> bool {
        matches!((self.storage, other.storage), (Storage::Fixed(_), Storage::Fixed(_)))
            || self.storage == other.storage
    }

    /// The width of its slots in an array.
    fn width(self) -> usize {
        match self.storage {
            Storage::Fixed(width) => width,
            _ => WORD,
        }
    }
}

/// Where a block's null bits and slots lie.
#[derive(Clone, Copy, Debug)]
struct Geometry {
    count: usize,
    /// The null bits follow a row's kind, or an array's count.
    first_bit: usize,
    header_size: usize,
    slot_width: usize,
}

impl Geometry {
    fn of_row(arity: usize) -> Self {
        let header_size = (8 + arity).div_ceil(8 * WORD) * WORD;
        Self { count: arity, first_bit: 8, header_size, slot_width: WORD }
    }

    fn of_array(count: usize, element: Column) -> Self {
        let header_size = SIZE + count.div_ceil(8 * SIZE) * SIZE;
        Self { count, first_bit: 8 * SIZE, header_size, slot_width: element.width() }
    }

    /// The byte and the bit that mark item `index` as null.
    fn null_bit(self, index: usize) -> (usize, u8) {
        let position = self.first_bit + index;
        (position / 8, 1 << (position % 8))
    }

    fn slot(self, index: usize) -> usize {
        self.header_size + index * self.slot_width
    }

    /// Where the variable part starts.
    fn fixed_size(self) -> usize {
        self.slot(self.count).next_multiple_of(WORD)
    }
}

/// The byte and the bit of a row that mark field `index` as null.
pub(crate) fn row_null_bit(index: usize) -> (usize, u8) {
    Geometry::of_row(index + 1).null_bit(index)
}

/// Where a row's kind is in a record that is a row.
pub(crate) const KIND_AT: usize = SIZE;
