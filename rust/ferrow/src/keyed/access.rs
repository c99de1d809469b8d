//! One state's way to Flink: its items as bytes, fetched and written.

use std::mem;
use std::rc::Rc;

use ferrow_codec::internal::{Layout, decode_null, decode_record, encode_record};
use ferrow_codec::{Decode, Encode, Scratch};
use ferrow_protocol::{Answer, Change, Event, Items, PartBound, Want};

use super::keys::Slot;
use super::scope::Scope;
use crate::engine::outcome::Stop;

/// A large list or map is written in parts of this size, and no buffer stays much larger.
const PART_BYTES: usize = 64 << 10;

/// A type that state can hold: any that Ferrow reads and writes, and that does not borrow.
pub trait Stored: for<'a> Decode<'a> + Encode + Send + 'static {}

impl<T: for<'a> Decode<'a> + Encode + Send + 'static> Stored for T {}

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

    /// Asks the host for `wants`, of which all but the first may take `room` bytes. The answer is
    /// [`Self::answer`] until this is used for anything else.
    pub fn fetch(&mut self, wants: &[(Slot, Want)], room: usize) {
        self.scope.or_stop(self.scope.fetch(self.member, wants, room, &mut self.buffer));
    }

    pub fn answer(&self) -> Answer<'_> {
        self.scope.or_stop(Answer::decode(&self.buffer).map_err(Stop::from))
    }

    /// Lets go of what the last answer, write or copy took.
    #[inline]
    pub fn release(&mut self) {
        if self.buffer.capacity() > 4 * PART_BYTES {
            (self.buffer, self.scratch) = (Vec::new(), Scratch::new());
        }
        self.buffer.clear();
        self.scratch.clear();
    }

    #[inline]
    fn part(&self, part: usize) -> &PartBound {
        &self.scope.types.bound.members[usize::from(self.member)][part]
    }

    /// Reads the next item, if there is one, as this part of the state's type.
    #[inline]
    pub fn read<T: Stored>(&self, part: usize, items: &mut Items<'_>) -> Result<Option<T>, Stop> {
        items.next_item()?.map(|item| self.decode(item, &self.part(part).read)).transpose()
    }

    #[inline]
    fn decode<T: Stored>(&self, item: Option<&[u8]>, layout: &Option<Layout>) -> Result<T, Stop> {
        let layout = layout.as_ref().expect("a state is bound for reading");
        item.map_or_else(decode_null, |bytes| decode_record(bytes, &self.scratch, layout))
            .map_err(|error| self.scope.state_fault("read", self.member, &error))
    }

    /// The value as it would come back from Flink. A state's type need not be `Clone`.
    pub fn copy<T: Stored>(&mut self, part: usize, value: &T) -> T {
        let mut bytes = mem::take(&mut self.buffer);
        let written = (!value.is_null()).then(|| self.encode(part, value, &mut bytes)).transpose();
        let item = self.scope.or_stop(written).map(|()| &bytes[..]);
        let copy = self.scope.or_stop(self.decode(item, &self.part(part).reread));
        self.buffer = bytes;
        self.release();
        copy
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

    /// Sends the items that `put` appends for each of `all`. Only a [`Change::Replace`] needs none.
    #[inline]
    pub fn write<T>(
        &mut self,
        slot: Slot,
        mut change: Change,
        all: impl IntoIterator<Item = T>,
        put: impl Fn(&Self, T, &mut Vec<u8>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut items = mem::take(&mut self.buffer);
        for each in all {
            put(self, each, &mut items)?;
            if items.len() >= PART_BYTES {
                self.send(slot, change, &items)?;
                items.clear();
                change = if change == Change::Replace { Change::Add } else { change };
            }
        }
        if change == Change::Replace || !items.is_empty() {
            self.send(slot, change, &items)?;
        }
        self.buffer = items;
        self.release();
        Ok(())
    }

    #[inline]
    fn send(&self, slot: Slot, change: Change, items: &[u8]) -> Result<(), Stop> {
        let keys = self.scope.keys.borrow();
        self.scope.put(&Event::Write(self.member, keys.bytes(slot), change, Items(items)))
    }
}
