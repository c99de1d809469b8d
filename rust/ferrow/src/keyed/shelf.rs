//! One state's copy of what the batch's keys have in Flink: fetched ahead, and written back once.

use std::mem;
use std::rc::Rc;

use ferrow_codec::internal::{decode_null, decode_record, encode_record};
use ferrow_codec::{Decode, Encode, Scratch};
use ferrow_protocol::{Answer, Change, Found, Items, PartBound, Slot, Want};

use super::desk::Desk;
use super::function::Step;
use crate::engine::outcome::Stop;

/// How many calls the first fetch looks ahead. A state that is seldom read then costs little.
const FIRST_AHEAD: usize = 64;
const AHEAD_GROWTH: usize = 8;

/// A type that state can hold: any that Ferrow reads and writes, and that does not borrow.
pub trait Stored: for<'a> Decode<'a> + Encode + 'static {}

impl<T: for<'a> Decode<'a> + Encode + 'static> Stored for T {}

/// One key's part of a state.
pub(super) trait Cell: Default {
    /// Takes in the answer to a [`Want::Items`]. After an error it still knows no falsehood.
    fn absorb(&mut self, found: Found<'_>, link: &Link) -> Result<(), Stop>;

    /// Writes what has changed.
    fn save(&self, slot: Slot, link: &mut Link) -> Result<(), Stop>;
}

pub(super) struct Shelf<C> {
    pub link: Link,
    /// For each slot, the cell and whether it has been fetched in advance.
    cells: Vec<(C, bool)>,
    ahead: usize,
}

impl<C: Cell> Shelf<C> {
    pub fn new(desk: &Rc<Desk>, member: u8, refresh_on_read: bool) -> Self {
        let (desk, buffer, scratch) = (Rc::clone(desk), Vec::new(), Scratch::new());
        let link = Link { desk, member, refresh_on_read, buffer, scratch };
        Self { link, cells: Vec::new(), ahead: FIRST_AHEAD }
    }

    /// The current key's cell.
    #[inline]
    pub fn cell(&mut self) -> &mut C {
        &mut place(&mut self.cells, self.link.slot()).0
    }

    /// Fetches `want` for the current key, and with it `likely` for the keys that come next.
    #[cold]
    pub fn fetch_items(&mut self, want: Want, likely: Option<Want>) {
        place(&mut self.cells, self.link.slot()).1 = true;
        self.fetch(vec![(self.link.slot(), want)], likely, C::absorb);
    }

    /// Gives `take` the answers to `wants`, in order. The host may leave out all but the first.
    pub fn fetch(
        &mut self,
        mut wants: Vec<(Slot, Want)>,
        likely: Option<Want>,
        mut take: impl FnMut(&mut C, Found<'_>, &Link) -> Result<(), Stop>,
    ) {
        let (Self { link, cells, ahead }, needed) = (self, wants.len());
        if let Some(likely) = likely {
            for slot in [link.slot()].into_iter().chain(link.desk.next_keys(*ahead)) {
                if !mem::replace(&mut place(cells, slot).1, true) {
                    wants.push((slot, likely.clone()));
                }
            }
        }
        let desk = Rc::clone(&link.desk);
        desk.or_stop(desk.backend.fetch(link.member, &wants, &mut link.buffer));
        desk.fetched.set(desk.fetched.get() + link.buffer.len());
        link.scratch.clear();

        let mut answer = desk.or_stop(Answer::decode(&link.buffer).map_err(Stop::from));
        let mut is_answered = true;
        for (position, (slot, _)) in wants.iter().enumerate() {
            let (cell, is_fetched) = place(cells, *slot);
            match desk.or_stop(answer.next_found().map_err(Stop::from)) {
                Some(found) if position < needed => desk.or_stop(take(cell, found, link)),
                // A state that cannot be read fails only the call that reads it.
                Some(found) => drop(cell.absorb(found, link)),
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
                    let saved = cell.save(slot, &mut self.link);
                    self.link.desk.or_stop(saved);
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

/// Turns one state's items into bytes and back.
pub(super) struct Link {
    pub desk: Rc<Desk>,
    /// Flink is told of no such thing, or a fetch in advance would keep state alive. Instead,
    /// what the function reads is written back.
    pub refresh_on_read: bool,
    pub member: u8,
    buffer: Vec<u8>,
    scratch: Scratch,
}

impl Link {
    #[inline]
    pub fn slot(&self) -> Slot {
        self.desk.at.get().slot
    }

    #[inline]
    fn part(&self, part: usize) -> &PartBound {
        &self.desk.types.bound.members[usize::from(self.member)][part]
    }

    /// Reads the next item, if there is one, as this part of the state's type.
    #[inline]
    pub fn read<T: Stored>(&self, part: usize, items: &mut Items<'_>) -> Result<Option<T>, Stop> {
        let layout = self.part(part).read.as_ref().expect("a state is bound for reading");
        let decode = |item: Option<&[u8]>| match item {
            Some(bytes) => decode_record(bytes, &self.scratch, layout),
            None => decode_null(),
        };
        let value = items.next_item()?.map(decode).transpose();
        value.map_err(|error| self.desk.state_fault("read", self.member, &error))
    }

    #[inline]
    pub fn encode(&self, part: usize, value: &impl Encode, out: &mut Vec<u8>) -> Result<(), Stop> {
        encode_record(value, out, &self.part(part).write)
            .map_err(|error| self.desk.state_fault("write", self.member, &error))
    }

    /// Appends an item of a write.
    #[inline]
    pub fn put(&self, part: usize, value: &impl Encode, out: &mut Vec<u8>) -> Result<(), Stop> {
        Items::put(out, |out| match value.is_null() {
            true => Ok(false),
            false => self.encode(part, value, out).map(|()| true),
        })
    }

    /// Sends the items that `fill` appends. Only a [`Change::Replace`] needs none.
    #[inline]
    pub fn write(
        &mut self,
        slot: Slot,
        change: Change,
        fill: impl FnOnce(&Self, &mut Vec<u8>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut items = mem::take(&mut self.buffer);
        items.clear();
        fill(self, &mut items)?;
        if change == Change::Replace || !items.is_empty() {
            self.desk.backend.write(self.member, slot, change, Items(&items))?;
        }
        self.buffer = items;
        Ok(())
    }
}
