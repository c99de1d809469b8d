//! What Rust knows of one key's map: some of its entries, or all.

use std::borrow::Borrow;

use ferrow_codec::internal::heap;
use ferrow_protocol::{Change, Found, Items};

use super::access::{Access, Stored};
use super::cache;
use super::held::{Held, Status, Weight};
use super::keys::Slot;
use super::map_keys::{Entries, Spelling, spelling};
use crate::engine::outcome::Stop;

pub(super) const KEY: usize = 0;
pub(super) const VALUE: usize = 1;

pub(super) struct Cell<K, V> {
    /// An entry with no value is known to be absent, or has been removed.
    pub entries: Entries<K, Held<V>>,
    /// Whether Flink has no entries besides these.
    pub is_whole: bool,
    is_cleared: bool,
    /// How many single entries have been fetched.
    pub misses: u32,
    /// How many entries have a value.
    present: usize,
    /// That of the keys and values.
    weight: Weight,
}

pub(super) enum Undo<K, V> {
    /// An entry was this, if Rust had it, in a cell that was whole or not.
    Entry(K, Spelling, Option<Held<V>>, bool),
    /// Reads may have refreshed the TTL of entries that had these statuses.
    Refreshed(Vec<Status>),
    Cleared(Box<Cell<K, V>>),
}

impl<K, V> Default for Cell<K, V> {
    fn default() -> Self {
        let (entries, weight) = (Entries::default(), Weight::default());
        Self { entries, is_whole: false, is_cleared: false, misses: 0, present: 0, weight }
    }
}

fn owned_by(key: &impl Stored, spelling: &Spelling) -> Weight {
    Weight::of_bytes(key.heap_bytes() + heap::owned_by(spelling))
}

impl<K: Stored + Ord, V: Stored> Cell<K, V> {
    pub fn cleared() -> Self {
        Self { is_whole: true, is_cleared: true, ..Self::default() }
    }

    pub fn has_values(&self) -> bool {
        self.present > 0
    }

    /// At least the number of entries that Flink has and that have been removed here.
    pub fn most_removed(&self) -> usize {
        self.weight.unsaved.max(0) as usize
    }

    /// Sets an entry, and gives the one that was there.
    pub fn put(&mut self, key: K, spelling: Spelling, entry: Held<V>) -> Option<Held<V>> {
        let of_key = owned_by(&key, &spelling);
        self.weight += entry.weight();
        self.present += usize::from(entry.value.is_some());
        let old = self.entries.insert(key, spelling, entry);
        match &old {
            Some(old) => self.subtract(old),
            None => self.weight += of_key,
        }
        old
    }

    fn subtract(&mut self, entry: &Held<V>) {
        self.weight = self.weight - entry.weight();
        self.present -= usize::from(entry.value.is_some());
    }

    /// Has `change` alter an entry's status or measure it, and gives its value.
    #[inline]
    pub fn update<Q: Ord + ToOwned<Owned = K> + ?Sized>(
        &mut self,
        key: &Q,
        spelling: &Spelling,
        change: impl FnOnce(&mut Held<V>),
    ) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let entry = self.entries.get_mut(key, spelling).filter(|it| it.value.is_some())?;
        let before = entry.weight();
        change(entry);
        self.weight += entry.weight() - before;
        entry.value.as_mut()
    }

    /// Measures an entry that may have been changed in place.
    pub fn measure_entry(&mut self, key: K, spelling: Spelling) {
        if let Some(entry) = self.entries.get_owned(key, spelling) {
            let before = entry.weight();
            entry.measure();
            self.weight += entry.weight() - before;
        }
    }

    /// Takes in the next item as this key's value in Flink, unless Rust knows better.
    pub fn learn(&mut self, key: K, items: &mut Items<'_>, access: &Access) -> Result<(), Stop> {
        let entry = Held::new(access.read(VALUE, items)?, Status::Saved);
        let spelling = spelling(&key, access)?;
        let (weight, is_present) =
            (owned_by(&key, &spelling) + entry.weight(), entry.value.is_some());
        if self.entries.insert_if_new(key, spelling, entry) {
            self.weight += weight;
            self.present += usize::from(is_present);
        }
        Ok(())
    }

    fn changed(&self) -> impl Iterator<Item = (&K, &Option<V>)> {
        let changed = self.entries.iter().filter(|(_, it)| it.status == Status::Changed);
        changed.map(|(key, it)| (key, &it.value))
    }
}

impl<K: Stored + Ord, V: Stored> cache::Cell for Cell<K, V> {
    type Undo = Undo<K, V>;

    fn empty() -> Self {
        Self { is_whole: true, ..Self::default() }
    }

    fn absorb(&mut self, mut found: Found<'_>, access: &Access) -> Result<(), Stop> {
        while !self.is_whole
            && let Some(key) = access.read(KEY, &mut found.items)?
        {
            self.learn(key, &mut found.items, access)?;
        }
        self.is_whole |= found.is_whole;
        Ok(())
    }

    #[inline]
    fn weight(&self) -> Weight {
        self.weight
            + Weight { bytes: self.entries.memory() as isize, unsaved: self.is_cleared.into() }
    }

    fn save(&mut self, slot: Slot, access: &mut Access) -> Result<(), Stop> {
        if std::mem::take(&mut self.is_cleared) {
            access.write(slot, Change::Replace, [(); 0], |_, (), _| Ok(()))?;
        } else {
            let removed = self.changed().filter(|(_, value)| value.is_none());
            access.write(slot, Change::Remove, removed, |access, (key, _), out| {
                access.put(KEY, key, out)
            })?;
        }
        let added = self.changed().filter_map(|(key, value)| Some((key, value.as_ref()?)));
        access.write(slot, Change::Add, added, |access, (key, value), out| {
            access.put(KEY, key, out).and_then(|()| access.put(VALUE, value, out))
        })?;
        let (is_whole, mut weight) = (self.is_whole, Weight::default());
        self.entries.retain(|key, spelt_bytes, entry| {
            entry.status = Status::Saved;
            let is_kept = entry.value.is_some() || !is_whole;
            if is_kept {
                weight += entry.weight() + Weight::of_bytes(key.heap_bytes() + spelt_bytes);
            }
            is_kept
        });
        self.weight = weight;
        Ok(())
    }

    fn undo(&mut self, undo: Undo<K, V>) {
        match undo {
            Undo::Entry(key, spelling, Some(old), _) => drop(self.put(key, spelling, old)),
            Undo::Entry(key, spelling, None, was_whole) => {
                self.weight = self.weight - owned_by(&key, &spelling);
                if let Some(entry) = self.entries.remove(key, spelling) {
                    self.subtract(&entry);
                }
                // A fetch of the whole map since then has passed over this entry.
                self.is_whole &= was_whole;
            }
            Undo::Refreshed(statuses) => {
                self.entries.iter_mut().zip(statuses).for_each(|((_, it), old)| it.status = old);
            }
            Undo::Cleared(old) => *self = *old,
        }
    }
}
