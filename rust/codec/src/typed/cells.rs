//! What the code for a struct or tuple calls, field by field, in the Table layout.

use super::fields::in_slot;
use super::{Decode, Encode, null_at};
use crate::bind::{Layout, Source};
use crate::datastream::RowKind;
use crate::error::Result;
use crate::table::{Block, BlockWriter, Cell, Column};

/// Reads item `index` of a row or an array.
pub(super) fn read_item<'de, T: Decode<'de>>(
    block: &mut Block<'de>,
    index: usize,
    layout: &Layout,
) -> Result<T> {
    match block.cell(index, layout.column())? {
        Some(cell) => T::from_cell(cell, layout),
        None => null_at(block.slot(index).start),
    }
}

/// Reads a row's fields in any order.
pub struct CellReader<'de, 'l> {
    kind: RowKind,
    block: Block<'de>,
    layout: &'l Layout,
}

impl<'de, 'l> CellReader<'de, 'l> {
    /// Reads the row's header.
    pub fn begin(cell: Cell<'de>, layout: &'l Layout) -> Result<Self> {
        let (kind, block) = Block::row(cell, layout.slots.len())?;
        Ok(Self { kind, block, layout })
    }

    /// The row's kind.
    pub fn kind(&self) -> RowKind {
        self.kind
    }

    /// Reads the Rust field at `index`.
    pub fn read<T: Decode<'de>>(&mut self, index: usize) -> Result<T> {
        let field = &self.layout.children[index];
        read_item(&mut self.block, field.position, field)
            .map_err(|error| in_slot(error, self.layout, field.position))
    }

    /// Gives `value` back, if the unread fields account for the rest of the row.
    pub fn finish<T>(mut self, value: T) -> Result<T> {
        for (position, slot) in self.layout.slots.iter().enumerate() {
            if let Source::Unread(unread) = &slot.source {
                let cell = self.block.cell(position, Column::of(&unread.schema));
                cell.map_err(|error| in_slot(error, self.layout, position))?;
            }
        }
        self.block.finish().map(|()| value)
    }
}

/// Writes a row's fields in stored order.
pub struct CellWriter<'l> {
    block: BlockWriter,
    layout: &'l Layout,
    slot: usize,
}

impl<'l> CellWriter<'l> {
    /// Writes the row's header, and makes room for its slots.
    pub fn begin(kind: RowKind, out: &mut Vec<u8>, layout: &'l Layout) -> Self {
        Self { block: BlockWriter::row(kind, layout.slots.len(), out), layout, slot: 0 }
    }

    /// The index of the Rust field that comes next.
    pub fn next_field(&self) -> Option<usize> {
        self.layout.slots.get(self.slot)?.source.field()
    }

    /// Writes the Rust field at `index`, which must be the next one in the bytes.
    pub fn write<T: Encode>(&mut self, index: usize, value: &T, out: &mut Vec<u8>) -> Result<()> {
        let (slot, field) = (self.slot, &self.layout.children[index]);
        self.slot += 1;
        self.block
            .put(slot, field.column(), out, |out| value.to_cell(out, field))
            .map_err(|error| in_slot(error, self.layout, slot))
    }
}
