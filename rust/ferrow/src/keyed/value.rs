//! State that holds one value for each key.

use std::rc::Rc;

use ferrow_codec::internal::Shape;
use ferrow_protocol::{Change, Found, Role, Slot, Want};

use super::access::{Access, Stored};
use super::cache::{self, Cache};
use super::function::{Handle, Step};
use super::scope::Scope;
use crate::engine::outcome::Stop;

/// The current key's value, as Java's `ValueState` holds it.
pub struct ValueState<T>(Cache<Cell<T>>);

struct Cell<T> {
    value: Option<T>,
    is_known: bool,
    is_changed: bool,
}

impl<T: Stored> ValueState<T> {
    /// The value, if there is one.
    pub fn get(&mut self) -> Option<&T> {
        let is_refreshed = self.0.access.refresh_on_read;
        self.read(is_refreshed).as_ref()
    }

    /// The value, to change in place. This counts as a write.
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.read(true).as_mut()
    }

    /// The value, to change in place, after setting a default if there is none.
    pub fn get_or_default(&mut self) -> &mut T
    where
        T: Default,
    {
        self.read(true);
        let cell = self.0.cell();
        cell.is_changed = true;
        cell.value.get_or_insert_default()
    }

    /// Sets the value, without reading the old one.
    pub fn set(&mut self, value: T) {
        *self.0.cell() = Cell { value: Some(value), is_known: true, is_changed: true };
    }

    /// Removes the value, and gives it.
    pub fn take(&mut self) -> Option<T> {
        self.read(true).take()
    }

    /// Removes the value, without reading it.
    pub fn clear(&mut self) {
        *self.0.cell() = Cell { value: None, is_known: true, is_changed: true };
    }

    #[inline]
    fn read(&mut self, is_rewritten: bool) -> &mut Option<T> {
        if !self.0.cell().is_known {
            self.0.fetch_items(Want::ALL, Some(Want::ALL));
        }
        let cell = self.0.cell();
        cell.is_changed |= is_rewritten && cell.value.is_some();
        &mut cell.value
    }
}

impl<T> Default for Cell<T> {
    fn default() -> Self {
        Self { value: None, is_known: false, is_changed: false }
    }
}

impl<T: Stored> cache::Cell for Cell<T> {
    fn absorb(&mut self, mut found: Found<'_>, access: &Access) -> Result<(), Stop> {
        if !self.is_known {
            (self.value, self.is_known) = (access.read(0, &mut found.items)?, true);
        }
        Ok(())
    }

    fn save(&self, slot: Slot, access: &mut Access) -> Result<(), Stop> {
        if !self.is_changed {
            return Ok(());
        }
        access.write(slot, Change::Replace, |access, out| {
            self.value.iter().try_for_each(|value| access.put(0, value, out))
        })
    }
}

impl<T: Stored> Handle for ValueState<T> {
    const ROLE: Role = Role::Value;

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
