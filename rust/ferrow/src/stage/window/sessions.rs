//! Each key's open sessions, as Flink's `MergingWindowSet` has them.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use smallvec::SmallVec;

use super::Key;
use super::pane::{Placed, spilled_bytes};
use crate::window::Window;

#[derive(Default)]
pub(super) struct Sessions {
    sets: HashTable<SessionSet>,
    hasher: DefaultHashBuilder,
    /// What the sets own.
    heap_bytes: usize,
}

pub(super) struct SessionSet {
    key: Key,
    /// No two of them touch.
    pub open: SmallVec<[Placed; 1]>,
    /// Whether Flink may have a list for the key.
    pub is_stored: bool,
    pub is_unsaved: bool,
}

impl SessionSet {
    fn heap_bytes(&self) -> usize {
        spilled_bytes(&self.key) + spilled_bytes(&self.open)
    }

    /// The sessions that a new one merges with.
    #[inline(always)]
    pub fn touching(&self, new: Window) -> impl Iterator<Item = Placed> {
        let touches =
            move |it: &Placed| it.window.start <= new.end() && new.start <= it.window.end();
        self.open.iter().copied().filter(touches)
    }

    pub fn find(&self, window: Window) -> Option<Placed> {
        self.open.iter().copied().find(|it| it.window == window)
    }
}

impl Sessions {
    #[inline(always)]
    pub fn get(&self, key: &[u8]) -> Option<&SessionSet> {
        self.sets.find(self.hasher.hash_one(key), |set| *set.key == *key)
    }

    /// Changes a key's set, which starts empty.
    #[inline(always)]
    pub fn change<T>(&mut self, key: &[u8], change: impl FnOnce(&mut SessionSet) -> T) -> T {
        let Self { sets, hasher, heap_bytes } = self;
        let entry = sets.entry(
            hasher.hash_one(key),
            |set| *set.key == *key,
            |set| hasher.hash_one(&*set.key),
        );
        let set = entry.or_insert_with(|| {
            let key = Key::from_slice(key);
            *heap_bytes += spilled_bytes(&key);
            SessionSet { key, open: SmallVec::new(), is_stored: false, is_unsaved: false }
        });
        let set = set.into_mut();
        *heap_bytes -= set.heap_bytes();
        let outcome = change(set);
        *heap_bytes += set.heap_bytes();
        outcome
    }

    /// Drops a key's set if it has no sessions.
    pub fn tidy(&mut self, key: &[u8]) {
        let is_it = |set: &SessionSet| set.open.is_empty() && *set.key == *key;
        if let Ok(entry) = self.sets.find_entry(self.hasher.hash_one(key), is_it) {
            self.heap_bytes -= entry.remove().0.heap_bytes();
        }
    }

    /// The last time of any of them.
    pub fn last(&self) -> Option<i64> {
        self.sets.iter().flat_map(|set| &set.open).map(|it| it.window.last).max()
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// The table counts with the one that would replace it.
    #[inline(always)]
    pub fn memory(&self) -> usize {
        3 * self.sets.len() * size_of::<SessionSet>() + self.heap_bytes
    }
}
