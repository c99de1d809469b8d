//! A state as JSON Lines.

mod entries;
mod keyed;
mod keys;
mod lines;
mod unkeyed;
mod values;

use std::io::Write;

use ferrow_codec::Schema;

use self::lines::Lines;
use crate::error::Result;
use crate::folder::Folder;
use crate::header::Header;
use crate::operator::{Handle, Index, Operator};
use crate::snapshot::UNREAD;
use crate::state::{Kind, State};

/// How to read a state's values.
#[derive(Clone, Copy, Debug)]
pub enum Reading<'a> {
    /// By the type that the savepoint records.
    AsStored,
    /// The same, with the field names of this type, which must agree with it.
    Named(&'a Schema),
    /// Not at all: they are written as base64.
    Bytes,
}

/// What to dump.
#[derive(Clone, Copy, Debug)]
pub struct Dump<'a> {
    /// The state's name.
    pub state: &'a str,
    /// How to read its values.
    pub reading: Reading<'a>,
    /// The most that a key, a value, or an item of a list or map may take.
    pub max_record_bytes: usize,
}

/// One subtask's share of the state that is being dumped.
#[derive(Clone, Copy)]
struct Share<'a> {
    folder: &'a dyn Folder,
    handle: &'a Handle,
    state: &'a State,
    is_compressed: bool,
    max_record_bytes: usize,
}

impl Dump<'_> {
    /// Writes a line for each key. A type that disagrees is refused before any is written.
    pub fn write(self, operator: &Operator, out: &mut dyn Write) -> Result<()> {
        for state in operator.states()?.iter().filter(|state| state.name == self.state) {
            self.as_asked(state)?;
        }
        let (folder, max_record_bytes) = (operator.folder, self.max_record_bytes);
        let lines = &mut Lines::new(out);
        for handle in &operator.handles {
            // Subtasks number their states apart, and one may not yet have migrated a type.
            let Header { is_compressed, states } = Header::read(handle, folder)?;
            let Some(id) = states.iter().position(|state| state.name == self.state) else {
                continue;
            };
            let state = &self.as_asked(&operator.named(states[id].clone()))?.allowing_nulls();
            let share = Share { folder, handle, state, is_compressed, max_record_bytes };
            match &handle.index {
                Index::KeyGroups { first, offsets } => {
                    let group = entries::Group::new(*first, operator, id, states.len());
                    keyed::write(share, group, offsets, lines)
                }
                Index::States(offsets) => unkeyed::write(share, offsets, lines),
            }?;
        }
        Ok(())
    }

    fn as_asked(self, state: &State) -> Result<State> {
        match self.reading {
            Reading::Named(given) => state.with_names(given),
            Reading::Bytes if state.kind != Kind::Timers => {
                Ok(State { item: Schema::Unsupported(UNREAD.into()), ..state.clone() })
            }
            _ => Ok(state.clone()),
        }
    }
}
