//! One state's way to Flink: its items as bytes, fetched and written.

use std::mem;
use std::rc::Rc;

use ferrow_codec::internal::{decode_null, decode_record, encode_record};
use ferrow_codec::{Decode, Encode, Scratch};
use ferrow_protocol::{Answer, Change, Event, Items, PartBound, Slot, Want};

use super::scope::Scope;
use crate::engine::outcome::Stop;

/// A type that state can hold: any that Ferrow reads and writes, and that does not borrow.
pub trait Stored: for<'a> Decode<'a> + Encode + 'static {}

impl<T: for<'a> Decode<'a> + Encode + 'static> Stored for T {}

/// Turns one state's items into bytes and back.
pub(super) struct Access {
    pub scope: Rc<Scope>,
    /// What the function reads is written back. With Flink's own refresh on read, a fetch in
    /// advance would keep state alive.
    pub refresh_on_read: bool,
    pub member: u8,
    /// Whether this is a map whose keys need their bytes to be told apart.
    pub spells_keys: bool,
    buffer: Vec<u8>,
    scratch: Scratch,
}

impl Access {
    pub fn new(scope: &Rc<Scope>, member: u8, refresh_on_read: bool) -> Self {
        let (scope, buffer, scratch) = (Rc::clone(scope), Vec::new(), Scratch::new());
        Self { scope, member, refresh_on_read, spells_keys: false, buffer, scratch }
    }

    /// Asks the host for `wants`. The answer is [`Self::answer`] until the next fetch or write.
    pub fn fetch(&mut self, wants: &[(Slot, Want)]) {
        let scope = &self.scope;
        scope.or_stop(scope.fetch(self.member, wants, &mut self.buffer));
        scope.fetched.set(scope.fetched.get() + self.buffer.len());
        self.scratch.clear();
    }

    pub fn answer(&self) -> Answer<'_> {
        self.scope.or_stop(Answer::decode(&self.buffer).map_err(Stop::from))
    }

    #[inline]
    pub fn slot(&self) -> Slot {
        self.scope.at.get().slot
    }

    #[inline]
    fn part(&self, part: usize) -> &PartBound {
        &self.scope.types.bound.members[usize::from(self.member)][part]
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
        value.map_err(|error| self.scope.state_fault("read", self.member, &error))
    }

    #[inline]
    pub fn encode(&self, part: usize, value: &impl Encode, out: &mut Vec<u8>) -> Result<(), Stop> {
        encode_record(value, out, &self.part(part).write)
            .map_err(|error| self.scope.state_fault("write", self.member, &error))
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
            self.scope.put(&Event::Write(self.member, slot, change, Items(&items)))?;
        }
        self.buffer = items;
        Ok(())
    }
}
