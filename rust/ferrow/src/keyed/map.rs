//! State that holds a map for each key.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::rc::Rc;

use ferrow_codec::internal::Shape;
use ferrow_protocol::{Change, Found, Items, Role, Slot, Want};

use super::access::{Access, Stored};
use super::cache::{self, Cache};
use super::function::{Handle, Step};
use super::map_keys::{Entries, Spelling, needs_bytes};
use super::scope::{Cause, Scope};
use crate::engine::outcome::Stop;

/// Another process fetches maps of up to this size whole, which spares it a trip for each entry.
const SMALL: Want = Want::Items(32);
const KEY: usize = 0;
const VALUE: usize = 1;

/// The current key's map, as Java's `MapState` holds it. Only [`iter`](Self::iter) loads all of it.
///
/// As in Java, two keys are the same if their bytes are, so the decimals 1.0 and 1.00 are two.
/// Java may store a null value, which needs an `Option` for `V`.
pub struct MapState<K, V> {
    cache: Cache<Cell<K, V>>,
    hinted: RefCell<Vec<(Slot, K)>>,
}

struct Cell<K, V> {
    entries: Entries<K, Entry<V>>,
    /// Whether Flink has no entries besides these.
    is_whole: bool,
    is_cleared: bool,
}

struct Entry<V> {
    /// `None` for a key that is known to be absent.
    value: Option<V>,
    is_changed: bool,
}

impl<K: Stored + Ord, V: Stored> MapState<K, V> {
    /// The value for a key, if there is one.
    pub fn get<Q: Ord + ToOwned<Owned = K> + ?Sized>(&mut self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let is_refreshed = self.cache.access.refresh_on_read;
        self.read(key, is_refreshed).map(|value| &*value)
    }

    /// Whether there is a value for a key.
    pub fn contains_key<Q: Ord + ToOwned<Owned = K> + ?Sized>(&mut self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.get(key).is_some()
    }

    /// The value for a key, to change in place. This counts as a write.
    pub fn get_mut<Q: Ord + ToOwned<Owned = K> + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.read(key, true)
    }

    /// The value for a key, to change in place, after setting a default if there is none.
    pub fn get_or_default<Q: Ord + ToOwned<Owned = K> + ?Sized>(&mut self, key: &Q) -> &mut V
    where
        K: Borrow<Q>,
        V: Default,
    {
        if self.read(key, true).is_none() {
            self.insert(key.to_owned(), V::default());
        }
        self.read(key, true).expect("it has just been set")
    }

    /// Sets the value for a key, without reading the old one.
    pub fn insert(&mut self, key: K, value: V) {
        self.set(key, Some(value));
    }

    /// Removes a key, without reading its value.
    pub fn remove<Q: ToOwned<Owned = K> + ?Sized>(&mut self, key: &Q) {
        self.set(key.to_owned(), None);
    }

    /// Removes every entry, without reading any.
    pub fn clear(&mut self) {
        *self.cache.cell() = Cell { entries: Entries::default(), is_whole: true, is_cleared: true };
    }

    /// Whether there is no entry.
    pub fn is_empty(&mut self) -> bool {
        let has_none = |cell: &Cell<K, V>| cell.entries.iter().all(|(_, it)| it.value.is_none());
        let cell = self.cache.cell();
        if !cell.is_whole && has_none(cell) {
            // One more than may have been removed here.
            let enough = Want::Items(cell.entries.len() as u32 + 1);
            self.cache.fetch_items(enough, self.likely());
        }
        has_none(self.cache.cell())
    }

    /// Every entry, in the order of the keys. This loads the whole map.
    pub fn iter(&mut self) -> impl Iterator<Item = (&K, &V)> {
        if !self.cache.cell().is_whole {
            self.cache.fetch_items(Want::ALL, self.likely());
        }
        let is_refreshed = self.cache.access.refresh_on_read;
        self.cache.cell().entries.iter_mut().filter_map(move |(key, entry)| {
            let value = entry.value.as_ref()?;
            entry.is_changed |= is_refreshed;
            Some((key, value))
        })
    }

    /// In a `prefetch` function, names an entry that the record will need. All that a batch names
    /// are fetched together. This changes no result, and anywhere else it does nothing.
    pub fn prefetch(&self, key: K) {
        let at = self.cache.access.scope.at.get();
        if matches!(at.cause, Cause::Looking) {
            self.hinted.borrow_mut().push((at.slot, key));
        }
    }

    fn set(&mut self, key: K, value: Option<V>) {
        let access = &self.cache.access;
        let spelling = access.scope.or_stop(spelling(&key, access));
        self.cache.cell().entries.insert(key, spelling, Entry { value, is_changed: true });
    }

    fn read<Q: Ord + ToOwned<Owned = K> + ?Sized>(
        &mut self,
        key: &Q,
        is_rewritten: bool,
    ) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let access = &self.cache.access;
        let spelling =
            access.spells_keys.then(|| access.scope.or_stop(bytes_of(&key.to_owned(), access)));
        let cell = self.cache.cell();
        if !cell.is_whole && cell.entries.get_mut(key, &spelling).is_none() {
            self.fetch_entry(key.to_owned());
        }
        let entry = self.cache.cell().entries.get_mut(key, &spelling)?;
        entry.is_changed |= is_rewritten && entry.value.is_some();
        entry.value.as_mut()
    }

    fn likely(&self) -> Option<Want> {
        self.cache.access.scope.is_remote.then_some(SMALL)
    }

    fn want(&self, key: &K) -> Result<Want, Stop> {
        bytes_of(key, &self.cache.access).map(Want::Entry)
    }

    #[cold]
    fn fetch_entry(&mut self, key: K) {
        let access = &self.cache.access;
        let wants = vec![(access.slot(), access.scope.or_stop(self.want(&key)))];
        let mut key = Some(key);
        self.cache.fetch(wants, self.likely(), |cell, mut found, access| {
            cell.learn(key.take().expect("one entry was wanted"), &mut found.items, access)
        });
    }

    /// What does not fit in the answer, or cannot be read, is left to the call that needs it.
    fn fetch_hinted(&mut self) {
        let mut hinted = self.hinted.take();
        hinted.sort();
        hinted.dedup();
        let (wants, keys): (Vec<_>, Vec<_>) = hinted
            .into_iter()
            .filter_map(|(slot, key)| Some(((slot, self.want(&key).ok()?), key)))
            .unzip();
        let mut keys = keys.into_iter();
        if !wants.is_empty() {
            self.cache.fetch(wants, None, |cell, mut found, access| {
                drop(cell.learn(
                    keys.next().expect("each want has a key"),
                    &mut found.items,
                    access,
                ));
                Ok(())
            });
        }
    }
}

fn bytes_of(key: &impl Stored, access: &Access) -> Result<Vec<u8>, Stop> {
    let mut bytes = Vec::new();
    access.encode(KEY, key, &mut bytes).map(|()| bytes)
}

fn spelling(key: &impl Stored, access: &Access) -> Result<Spelling, Stop> {
    access.spells_keys.then(|| bytes_of(key, access)).transpose()
}

impl<K: Stored + Ord, V: Stored> Cell<K, V> {
    /// Takes in the next item as this key's value in Flink.
    fn learn(&mut self, key: K, items: &mut Items<'_>, access: &Access) -> Result<(), Stop> {
        let (value, spelling) = (access.read(VALUE, items)?, spelling(&key, access)?);
        self.entries.insert_if_new(key, spelling, Entry { value, is_changed: false });
        Ok(())
    }

    fn changed(&self) -> impl Iterator<Item = (&K, &Option<V>)> {
        self.entries.iter().filter(|(_, it)| it.is_changed).map(|(key, it)| (key, &it.value))
    }
}

impl<K, V> Default for Cell<K, V> {
    fn default() -> Self {
        Self { entries: Entries::default(), is_whole: false, is_cleared: false }
    }
}

impl<K: Stored + Ord, V: Stored> cache::Cell for Cell<K, V> {
    fn absorb(&mut self, mut found: Found<'_>, access: &Access) -> Result<(), Stop> {
        while !self.is_whole
            && let Some(key) = access.read(KEY, &mut found.items)?
        {
            self.learn(key, &mut found.items, access)?;
        }
        self.is_whole |= found.is_whole;
        Ok(())
    }

    fn save(&self, slot: Slot, access: &mut Access) -> Result<(), Stop> {
        if self.is_cleared {
            access.write(slot, Change::Replace, |_, _| Ok(()))?;
        }
        access.write(slot, Change::Remove, |access, out| {
            let mut removed = self.changed().filter(|(_, value)| value.is_none());
            removed.try_for_each(|(key, _)| access.put(KEY, key, out))
        })?;
        access.write(slot, Change::Add, |access, out| {
            let mut added = self.changed().filter_map(|(key, value)| Some((key, value.as_ref()?)));
            added.try_for_each(|(key, value)| {
                access.put(KEY, key, out).and_then(|()| access.put(VALUE, value, out))
            })
        })
    }
}

impl<K: Stored + Ord, V: Stored> Handle for MapState<K, V> {
    const ROLE: Role = Role::Map;

    fn parts() -> Vec<Shape> {
        vec![K::shape(), V::shape()]
    }

    fn connect(scope: &Rc<Scope>, member: u8, refresh_on_read: bool) -> Self {
        let mut cache = Cache::new(scope, member, refresh_on_read);
        cache.access.spells_keys = needs_bytes(&K::shape());
        Self { cache, hinted: RefCell::default() }
    }

    fn member(&self) -> u8 {
        self.cache.access.member
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::FetchHinted => self.fetch_hinted(),
            other => self.cache.step(other),
        }
    }
}
