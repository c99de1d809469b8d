//! The harness's stand-in for a state backend.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::iter;
use std::sync::Arc;

use ferrow_protocol::{Answer, Change, Chunk, Found, Items, Role, Slot, TimeDomain, Want};

use super::Output;
use crate::engine::outcome::Stop;
use crate::keyed::desk::{Backend, Cause, Moment, Types, Write};

/// One key's state, by a map's key or by a list's serial number: each item, and when it was written.
type Held = BTreeMap<Vec<u8>, (Option<Vec<u8>>, i64)>;

pub(super) struct Memory {
    pub now: Cell<i64>,
    types: Arc<Types>,
    states: RefCell<HashMap<(u8, Slot), Held>>,
    serial: Cell<u64>,
    outputs: RefCell<HashMap<u8, Vec<Output<Vec<u8>>>>>,
}

impl Memory {
    pub fn new(types: Arc<Types>) -> Self {
        let (now, states, serial, outputs) = Default::default();
        Self { now, types, states, serial, outputs }
    }

    pub fn take_outputs(&self, tag: u8) -> Vec<Output<Vec<u8>>> {
        self.outputs.borrow_mut().remove(&tag).unwrap_or_default()
    }

    fn is_map(&self, member: u8) -> bool {
        self.types.members[usize::from(member)].role == Role::Map
    }

    /// The items, which are never fewer than all that are wanted.
    fn find(&self, member: u8, slot: Slot, want: &Want) -> Vec<u8> {
        let mut states = self.states.borrow_mut();
        let held = states.entry((member, slot)).or_default();
        let ttl = self.types.members[usize::from(member)].ttl_millis;
        held.retain(|_, (_, written)| ttl == 0 || written.saturating_add(ttl) > self.now.get());

        let mut items = Vec::new();
        let mut put = |item: Option<&Vec<u8>>| {
            Items::put(&mut items, |out| {
                Ok::<_, Infallible>(item.inspect(|it| out.extend(*it)).is_some())
            })
        };
        for (key, (item, _)) in &*held {
            let Ok(()) = match want {
                Want::Entry(wanted) if wanted != key => continue,
                Want::Items(_) if self.is_map(member) => {
                    put(Some(key)).and_then(|()| put(item.as_ref()))
                }
                _ => put(item.as_ref()),
            };
        }
        items
    }
}

impl Backend for Memory {
    fn output(&self, tag: u8, at: Moment, write: Write<'_>) -> Result<(), Stop> {
        let mut value = Vec::new();
        write(&mut value)?;
        let is_untimed = tag == Chunk::MAIN_OUTPUT
            && matches!(at.cause, Cause::Timer(timer) if timer.domain() == TimeDomain::ProcessingTime);
        let output = Output { value, timestamp: at.timestamp.filter(|_| !is_untimed) };
        self.outputs.borrow_mut().entry(tag).or_default().push(output);
        Ok(())
    }

    /// Only the first want is answered, since nothing is gained here by fetching ahead.
    fn fetch(&self, member: u8, wants: &[(Slot, Want)], answer: &mut Vec<u8>) -> Result<(), Stop> {
        let items = self.find(member, wants[0].0, &wants[0].1);
        *answer = Answer::encode([Found { is_whole: true, items: Items(&items) }]);
        Ok(())
    }

    fn write(
        &self,
        member: u8,
        slot: Slot,
        change: Change,
        mut items: Items<'_>,
    ) -> Result<(), Stop> {
        let mut states = self.states.borrow_mut();
        let held = states.entry((member, slot)).or_default();
        if change == Change::Replace {
            held.clear();
        }
        let items =
            iter::from_fn(|| items.next_item().transpose()).collect::<Result<Vec<_>, _>>()?;
        let mut items = items.into_iter().map(|item| item.map(<[u8]>::to_vec));
        while let Some(first) = items.next() {
            if change == Change::Remove {
                held.remove(&first.unwrap_or_default());
            } else if self.is_map(member) {
                held.insert(first.unwrap_or_default(), (items.next().flatten(), self.now.get()));
            } else {
                let serial = self.serial.replace(self.serial.get() + 1);
                held.insert(serial.to_be_bytes().into(), (first, self.now.get()));
            }
        }
        Ok(())
    }
}
