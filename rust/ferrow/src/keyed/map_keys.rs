//! A map whose keys are told apart as Flink does it: by their bytes.
//!
//! A key's `Ord` may be coarser, as a decimal crate's is for 1.0 and 1.00. Going by that alone, two
//! keys would share an entry while they are in Rust, and not otherwise.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use ferrow_codec::Scalar;
use ferrow_codec::internal::{Shape, heap};

use super::access::{Access, Stored};
use super::map_cell::KEY;
use crate::engine::outcome::Stop;

/// A key's bytes, or `None` for a type whose `Ord` [tells them apart](needs_bytes) anyway.
pub(super) type Spelling = Option<Vec<u8>>;

pub(super) fn bytes_of(key: &impl Stored, access: &Access) -> Result<Vec<u8>, Stop> {
    let mut bytes = Vec::new();
    access.encode(KEY, key, &mut bytes).map(|()| bytes)
}

#[inline]
pub(super) fn spelling(key: &impl Stored, access: &Access) -> Result<Spelling, Stop> {
    access.spells_keys.then(|| bytes_of(key, access)).transpose()
}

/// Whether two keys of this type may be equal in Rust and have different bytes.
pub(super) fn needs_bytes<K: Stored>() -> bool {
    K::HAS_NEWTYPE || may_be_coarse(&K::shape())
}

fn may_be_coarse(key: &Shape) -> bool {
    match key {
        Shape::Primitive(_) | Shape::String | Shape::Bytes | Shape::Decimal(..) => false,
        Shape::Scalar(scalar) => *scalar == Scalar::BigDecimal,
        Shape::Tuple(parts) => parts.iter().any(may_be_coarse),
        // A struct's `Ord` is the user's own.
        _ => true,
    }
}

/// In the order of the keys. One of the two maps stays empty.
pub(super) struct Entries<K, E> {
    plain: BTreeMap<K, E>,
    spelt: BTreeMap<(K, Vec<u8>), E>,
}

impl<K: Ord, E> Entries<K, E> {
    #[inline]
    pub fn get_mut<Q: Ord + ToOwned<Owned = K> + ?Sized>(
        &mut self,
        key: &Q,
        spelling: &Spelling,
    ) -> Option<&mut E>
    where
        K: Borrow<Q>,
    {
        match spelling {
            None => self.plain.get_mut(key),
            Some(bytes) => self.spelt.get_mut(&(key.to_owned(), bytes.clone())),
        }
    }

    pub fn get_owned(&mut self, key: K, spelling: Spelling) -> Option<&mut E> {
        match spelling {
            None => self.plain.get_mut(&key),
            Some(bytes) => self.spelt.get_mut(&(key, bytes)),
        }
    }

    /// It may miss a key that is spelt.
    pub fn is_sure_to_have(&self, key: &K) -> bool {
        self.plain.contains_key(key)
    }

    #[inline]
    pub fn insert(&mut self, key: K, spelling: Spelling, entry: E) -> Option<E> {
        match spelling {
            None => self.plain.insert(key, entry),
            Some(bytes) => self.spelt.insert((key, bytes), entry),
        }
    }

    /// Says whether it was new.
    #[inline]
    pub fn insert_if_new(&mut self, key: K, spelling: Spelling, entry: E) -> bool {
        let before = self.plain.len() + self.spelt.len();
        match spelling {
            None => self.plain.entry(key).or_insert(entry),
            Some(bytes) => self.spelt.entry((key, bytes)).or_insert(entry),
        };
        self.plain.len() + self.spelt.len() > before
    }

    pub fn remove(&mut self, key: K, spelling: Spelling) -> Option<E> {
        match spelling {
            None => self.plain.remove(&key),
            Some(bytes) => self.spelt.remove(&(key, bytes)),
        }
    }

    /// `keep` gets each key, the memory that its spelling owns, and its entry.
    pub fn retain(&mut self, mut keep: impl FnMut(&K, usize, &mut E) -> bool) {
        self.plain.retain(|key, entry| keep(key, 0, entry));
        self.spelt
            .retain(|(key, bytes), entry| keep(key, heap::allocation(bytes.capacity()), entry));
        if self.plain.is_empty() && self.spelt.is_empty() {
            // A tree that has been emptied keeps its root.
            *self = Self::default();
        }
    }

    /// What the trees take, without what their keys and entries own.
    #[inline]
    pub fn memory(&self) -> usize {
        heap::tree::<(K, E)>(self.plain.len()) + heap::tree::<(K, Vec<u8>, E)>(self.spelt.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &E)> {
        self.plain.iter().chain(self.spelt.iter().map(|((key, _), entry)| (key, entry)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut E)> {
        self.plain.iter_mut().chain(self.spelt.iter_mut().map(|((key, _), entry)| (key, entry)))
    }
}

impl<K, E> Default for Entries<K, E> {
    fn default() -> Self {
        Self { plain: BTreeMap::new(), spelt: BTreeMap::new() }
    }
}
