//! A map whose keys are told apart as Flink does it: by their bytes.
//!
//! A key's `Ord` may be coarser, as a decimal crate's is for 1.0 and 1.00. Going by that alone, two
//! keys would share an entry while they are in one batch, and not otherwise.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use ferrow_codec::Scalar;
use ferrow_codec::internal::Shape;

/// A key's bytes, or `None` for a type whose `Ord` [tells them apart](needs_bytes) anyway.
pub(super) type Spelling = Option<Vec<u8>>;

/// Whether two keys of this shape may be equal in Rust and have different bytes.
pub(super) fn needs_bytes(key: &Shape) -> bool {
    match key {
        Shape::Primitive(_) | Shape::String | Shape::Bytes | Shape::Decimal(..) => false,
        Shape::Scalar(scalar) => *scalar == Scalar::BigDecimal,
        Shape::Tuple(parts) => parts.iter().any(needs_bytes),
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

    #[inline]
    pub fn insert(&mut self, key: K, spelling: Spelling, entry: E) {
        match spelling {
            None => self.plain.insert(key, entry),
            Some(bytes) => self.spelt.insert((key, bytes), entry),
        };
    }

    #[inline]
    pub fn insert_if_new(&mut self, key: K, spelling: Spelling, entry: E) {
        match spelling {
            None => self.plain.entry(key).or_insert(entry),
            Some(bytes) => self.spelt.entry((key, bytes)).or_insert(entry),
        };
    }

    pub fn len(&self) -> usize {
        self.plain.len() + self.spelt.len()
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
