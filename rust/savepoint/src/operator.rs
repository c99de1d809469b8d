//! An operator, and where the state of its subtasks is.

use std::collections::HashSet;
use std::ops::Range;

use ferrow_codec::Schema;

use crate::error::Result;
use crate::folder::{Folder, Region};
use crate::header::Header;
use crate::state::State;

/// An operator of the job that wrote a savepoint.
pub struct Operator<'a> {
    /// The 32 hex digits by which Flink pairs it with its state.
    pub id: String,
    /// What `uid(...)` was given. Flink records it from 2.0.
    pub uid: Option<String>,
    /// What `name(...)` was given. Flink records it from 2.0.
    pub name: Option<String>,
    /// The number of its subtasks.
    pub parallelism: u32,
    /// The number of its key groups.
    pub max_parallelism: u32,
    /// The size of the state of its coordinator, such as a source's enumerator.
    pub coordinator_bytes: u64,
    /// The size of its raw state, which it wrote itself, with no names or serializers.
    pub raw_bytes: u64,
    /// What a Ferrow operator keeps of its types, since only these have field names.
    pub(crate) stored_types: Vec<(String, Schema)>,
    pub(crate) handles: Vec<Handle>,
    pub(crate) folder: &'a dyn Folder,
}

impl Operator<'_> {
    /// Whether `text` is its id or its uid. An id is the hash of the uid, if there is one.
    pub fn is_called(&self, text: &str) -> bool {
        let hash = murmur3::murmur3_x64_128(&mut text.as_bytes(), 0);
        self.id.eq_ignore_ascii_case(text)
            || self.uid.as_deref() == Some(text)
            || hash.is_ok_and(|hash| self.id == hex::encode(hash.to_le_bytes()))
    }

    /// Its states, by name. One comes twice if two subtasks have it with different types.
    pub fn states(&self) -> Result<Vec<State>> {
        let (mut states, mut seen) = (Vec::new(), HashSet::new());
        for handle in &self.handles {
            for state in Header::read(handle, self.folder)?.states {
                if seen.insert(state.clone()) {
                    states.push(self.named(state));
                }
            }
        }
        states.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(states)
    }
}

/// The keyed state or the operator state of one subtask: a header, then data.
pub(crate) struct Handle {
    pub subtask: u32,
    pub index: Index,
    pub region: Region,
}

/// Where a handle's data is.
pub(crate) enum Index {
    /// Keyed state has an offset for each key group.
    KeyGroups { first: u32, offsets: Offsets },
    /// Each operator state has an offset for each element.
    States(Vec<(String, Offsets)>),
}

impl Handle {
    /// Where the header or the state that starts at `start` ends.
    pub fn end_of(&self, start: u64) -> u64 {
        let is_later = |first: &u64| *first > start;
        let next = match &self.index {
            Index::KeyGroups { offsets, .. } => offsets.first.filter(is_later),
            Index::States(all) => all.iter().filter_map(|(_, of)| of.first).filter(is_later).min(),
        };
        next.unwrap_or(self.region.size)
    }
}

/// A table of offsets. It may have millions, so it stays in the metadata file.
pub(crate) struct Offsets {
    pub table: Region,
    pub count: u32,
    /// The first that is not empty.
    pub first: Option<u64>,
}

impl Offsets {
    /// The offset of a key group that holds nothing.
    pub const EMPTY: u64 = 0;

    /// Calls `take` with the index and the bytes of each part, the last of which stops at `end`.
    pub fn for_each(
        &self,
        folder: &dyn Folder,
        end: u64,
        mut take: impl FnMut(u32, Range<u64>) -> Result<()>,
    ) -> Result<()> {
        let mut table = self.table.open(folder)?;
        let mut table = table.whole()?;
        let mut previous = None;
        for index in 0..self.count {
            let offset = table.offset()?;
            if offset != Self::EMPTY
                && let Some((index, start)) = previous.replace((index, offset))
            {
                take(index, start..offset)?;
            }
        }
        previous.map_or(Ok(()), |(index, start)| take(index, start..end))
    }
}
