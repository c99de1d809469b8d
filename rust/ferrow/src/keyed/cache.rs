//! One state's copy of what the batch's keys have in Flink: fetched ahead, and written back once.

use std::mem;
use std::rc::Rc;

use ferrow_protocol::{Found, Slot, Want};

use super::access::Access;
use super::function::Step;
use super::scope::Scope;
use crate::engine::outcome::Stop;

/// How many calls the first fetch looks ahead. A state that is seldom read then costs little.
const FIRST_AHEAD: usize = 64;
const AHEAD_GROWTH: usize = 8;

/// One key's part of a state.
pub(super) trait Cell: Default {
    /// Takes in the answer to a [`Want::Items`]. After an error it still knows no falsehood.
    fn absorb(&mut self, found: Found<'_>, access: &Access) -> Result<(), Stop>;

    /// Writes what has changed.
    fn save(&self, slot: Slot, access: &mut Access) -> Result<(), Stop>;
}

pub(super) struct Cache<C> {
    pub access: Access,
    /// For each slot, the cell and whether it has been fetched in advance.
    cells: Vec<(C, bool)>,
    ahead: usize,
}

impl<C: Cell> Cache<C> {
    pub fn new(scope: &Rc<Scope>, member: u8, refresh_on_read: bool) -> Self {
        let access = Access::new(scope, member, refresh_on_read);
        Self { access, cells: Vec::new(), ahead: FIRST_AHEAD }
    }

    /// The current key's cell.
    #[inline]
    pub fn cell(&mut self) -> &mut C {
        &mut place(&mut self.cells, self.access.slot()).0
    }

    /// Fetches `want` for the current key, and with it `likely` for the keys that come next.
    #[cold]
    pub fn fetch_items(&mut self, want: Want, likely: Option<Want>) {
        place(&mut self.cells, self.access.slot()).1 = true;
        self.fetch(vec![(self.access.slot(), want)], likely, C::absorb);
    }

    /// Gives `take` the answers to `wants`, in order. The host may leave out all but the first.
    pub fn fetch(
        &mut self,
        mut wants: Vec<(Slot, Want)>,
        likely: Option<Want>,
        mut take: impl FnMut(&mut C, Found<'_>, &Access) -> Result<(), Stop>,
    ) {
        let (Self { access, cells, ahead }, needed) = (self, wants.len());
        if let Some(likely) = likely {
            for slot in [access.slot()].into_iter().chain(access.scope.next_keys(*ahead)) {
                if !mem::replace(&mut place(cells, slot).1, true) {
                    wants.push((slot, likely.clone()));
                }
            }
        }
        access.fetch(&wants);
        let (scope, mut answer) = (&access.scope, access.answer());
        let mut is_answered = true;
        for (position, (slot, _)) in wants.iter().enumerate() {
            let (cell, is_fetched) = place(cells, *slot);
            match scope.or_stop(answer.next_found().map_err(Stop::from)) {
                Some(found) if position < needed => scope.or_stop(take(cell, found, access)),
                // A state that cannot be read fails only the call that reads it.
                Some(found) => drop(cell.absorb(found, access)),
                None => (*is_fetched, is_answered) = (false, false),
            }
        }
        if wants.len() > needed {
            *ahead = if is_answered { ahead.saturating_mul(AHEAD_GROWTH) } else { FIRST_AHEAD };
        }
    }

    pub fn step(&mut self, step: Step) {
        match step {
            Step::FetchHinted => {}
            Step::Forget(slot) => place(&mut self.cells, slot).0 = C::default(),
            Step::Save => {
                for (slot, (cell, _)) in (0..).zip(self.cells.drain(..)) {
                    let saved = cell.save(slot, &mut self.access);
                    self.access.scope.or_stop(saved);
                }
            }
        }
    }
}

#[inline]
fn place<T: Default>(cells: &mut Vec<T>, slot: Slot) -> &mut T {
    let slot = slot as usize;
    if slot >= cells.len() {
        cells.resize_with(slot + 1, T::default);
    }
    &mut cells[slot]
}
