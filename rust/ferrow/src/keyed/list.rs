//! State that holds a list for each key.

use std::rc::Rc;
use std::{iter, mem};

use ferrow_codec::internal::Shape;
use ferrow_protocol::{Change, Found, Role, Slot, Want};

use super::access::{Access, Stored};
use super::cache::{self, Cache};
use super::function::{Handle, Step};
use super::scope::Scope;
use crate::engine::outcome::Stop;

/// A longer list is not sent in advance, and ends the fetch.
const FETCHED_AHEAD: Want = Want::Items(1024);

/// The current key's list, as Java's `ListState` holds it. Appending never reads it.
pub struct ListState<T>(Cache<Cell<T>>);

struct Cell<T> {
    /// The whole list if it is known, and otherwise what has been appended.
    items: Vec<T>,
    is_known: bool,
    /// How many of the first items Flink has, or `None` if its list must be replaced.
    kept: Option<usize>,
}

impl<T: Stored> ListState<T> {
    /// The elements, oldest first.
    pub fn get(&mut self) -> &[T] {
        let is_refreshed = self.0.access.refresh_on_read;
        self.read(is_refreshed)
    }

    /// Appends an element.
    pub fn push(&mut self, element: T) {
        self.0.cell().items.push(element);
    }

    /// Replaces the elements, without reading the old ones.
    pub fn set(&mut self, elements: Vec<T>) {
        *self.0.cell() = Cell { items: elements, is_known: true, kept: None };
    }

    /// Removes the elements, and gives them.
    pub fn take(&mut self) -> Vec<T> {
        mem::take(self.read(true))
    }

    /// Removes the elements, without reading them.
    pub fn clear(&mut self) {
        self.set(Vec::new());
    }

    fn read(&mut self, is_rewritten: bool) -> &mut Vec<T> {
        if !self.0.cell().is_known {
            self.0.fetch_items(Want::ALL, Some(FETCHED_AHEAD));
        }
        let cell = self.0.cell();
        if is_rewritten && !cell.items.is_empty() {
            cell.kept = None;
        }
        &mut cell.items
    }
}

impl<T: Stored> Extend<T> for ListState<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, elements: I) {
        self.0.cell().items.extend(elements);
    }
}

impl<T> Default for Cell<T> {
    fn default() -> Self {
        Self { items: Vec::new(), is_known: false, kept: Some(0) }
    }
}

impl<T: Stored> cache::Cell for Cell<T> {
    fn absorb(&mut self, mut found: Found<'_>, access: &Access) -> Result<(), Stop> {
        if found.is_whole && !self.is_known {
            let stored = iter::from_fn(|| access.read(0, &mut found.items).transpose());
            let mut items = stored.collect::<Result<Vec<T>, Stop>>()?;
            let kept = Some(items.len());
            items.append(&mut self.items);
            *self = Self { items, is_known: true, kept };
        }
        Ok(())
    }

    fn save(&self, slot: Slot, access: &mut Access) -> Result<(), Stop> {
        // An append leaves the TTL of the older elements as it is.
        let change = if self.kept.is_some() { Change::Add } else { Change::Replace };
        access.write(slot, change, |access, out| {
            self.items[self.kept.unwrap_or(0)..]
                .iter()
                .try_for_each(|item| access.put(0, item, out))
        })
    }
}

impl<T: Stored> Handle for ListState<T> {
    const ROLE: Role = Role::List;

    fn parts() -> Vec<Shape> {
        vec![T::shape()]
    }

    fn connect(scope: &Rc<Scope>, member: u8, refresh_on_read: bool) -> Self {
        Self(Cache::new(scope, member, refresh_on_read))
    }

    fn member(&self) -> u8 {
        self.0.access.member
    }

    fn step(&mut self, step: Step) {
        self.0.step(step);
    }
}
