//! The result of binding: where each part of a Rust value lies in Flink's bytes.

use crate::schema::Schema;
use crate::wire::record::Record;
use crate::wire::{BareNull, RowKind, Sequence};

/// How one Rust type lies in the bytes of one Flink type.
///
/// Only [`bind`](super::bind) makes one, and it fits only the type that it was made for.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) null: BareNull,
    /// For a `Vec`.
    pub(crate) sequence: Sequence,
    /// For a struct or tuple.
    pub(crate) record: Record,
    /// Whether the bytes are a Row with exactly the Rust type's fields, in its order.
    pub(crate) is_direct: bool,
    /// A record's fields in wire order.
    pub(crate) slots: Vec<Slot>,
    /// An element; a key and a value; or a record's fields in the Rust type's order.
    pub(crate) children: Vec<Layout>,
}

/// One field of a record on the wire.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub name: String,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    /// The Rust field at this index.
    Field(usize),
    Unread(Schema),
}

impl Source {
    pub(crate) fn field(&self) -> Option<usize> {
        match self {
            Self::Field(index) => Some(*index),
            Self::Unread(_) => None,
        }
    }
}

impl Layout {
    /// The layout of a value with no parts.
    pub(super) const LEAF: Self = Self {
        null: BareNull::IMPOSSIBLE,
        sequence: Sequence::List,
        record: Record::Tuple,
        is_direct: false,
        slots: Vec::new(),
        children: Vec::new(),
    };

    /// The kind of the record in `bytes`. Anything but a Row is an insert.
    #[inline]
    pub fn kind_of(&self, bytes: &[u8]) -> RowKind {
        match (self.record, bytes) {
            (Record::Row, [first, ..]) => RowKind::from_mask(*first),
            _ => RowKind::Insert,
        }
    }

    /// Turns the insert in `bytes` into a record of `kind`, if it is a Row.
    #[inline]
    pub fn set_kind(&self, bytes: &mut [u8], kind: RowKind) {
        if let (Record::Row, [first, ..]) = (self.record, bytes) {
            *first |= kind.mask_bits();
        }
    }
}
