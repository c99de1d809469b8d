//! The entries of a key group: runs of keys and values, each run led by its state's number.

use super::values::Values;
use crate::error::{Place, Result};
use crate::folder::Section;
use crate::operator::Operator;

/// Set in the first byte of the last key of a run.
const ENDS_RUN: u8 = 0x80;
/// In place of a state's number.
const END_OF_GROUP: u16 = 0xffff;
const MAX_GROUPS_IN_ONE_BYTE: u32 = 128;

/// A key group, and the state that is wanted from it.
#[derive(Clone, Copy)]
pub(super) struct Group {
    number: u32,
    /// The bytes that the number takes at the start of each key.
    width: usize,
    wanted: usize,
    states: usize,
}

impl Group {
    pub fn new(number: u32, operator: &Operator, wanted: usize, states: usize) -> Self {
        let width = if operator.max_parallelism > MAX_GROUPS_IN_ONE_BYTE { 2 } else { 1 };
        Self { number, width, wanted, states }
    }

    pub fn plus(self, groups: u32) -> Self {
        Self { number: self.number + groups, ..self }
    }
}

/// Stands at an entry of the wanted state, whose key has been read and whose value has not.
pub(super) struct Entries<'a> {
    input: Section<'a>,
    group: Group,
    max_record_bytes: usize,
    /// The state whose run goes on after this entry.
    run: Option<usize>,
    is_done: bool,
    key: Vec<u8>,
    key_start: u64,
    value_end: u64,
}

impl<'a> Entries<'a> {
    pub fn new(input: Section<'a>, group: Group, max_record_bytes: usize) -> Result<Self> {
        let (key_start, value_end, key) = (0, input.position(), Vec::new());
        let mut entries = Self {
            input,
            group,
            max_record_bytes,
            run: None,
            is_done: false,
            key,
            key_start,
            value_end,
        };
        entries.advance().map(|()| entries)
    }

    /// The stored key without its group, unless no entry is left.
    pub fn key(&self) -> Option<&[u8]> {
        (!self.is_done).then(|| &self.key[self.group.width..])
    }

    /// Where the stored key starts.
    pub fn place(&self) -> Place {
        self.input.place().at(self.key_start + self.group.width as u64)
    }

    pub fn value(&mut self) -> Values<'_, 'a> {
        let size = self.value_end - self.input.position();
        Values::new(&mut self.input, Some(size), self.max_record_bytes)
    }

    pub fn advance(&mut self) -> Result<()> {
        while !self.is_done {
            self.input.skip(self.value_end - self.input.position())?;
            let state = match self.run {
                Some(state) => state,
                None => match self.input.short()? {
                    END_OF_GROUP => {
                        self.is_done = true;
                        return self.input.finish("the key group");
                    }
                    state if usize::from(state) < self.group.states => state.into(),
                    _ => return Err(self.input.expected("the number of a declared state")),
                },
            };
            let is_wanted = state == self.group.wanted;
            self.run = if self.read_key(is_wanted)? { None } else { Some(state) };
            self.value_end = u64::from(self.input.count()?) + self.input.position();
            if is_wanted {
                break;
            }
        }
        Ok(())
    }

    /// Says whether the key is the last of its run. Of one that is not wanted, it keeps the group.
    fn read_key(&mut self, is_wanted: bool) -> Result<bool> {
        let (size, Group { number, width, .. }) = (self.input.count()? as usize, self.group);
        let limit = self.max_record_bytes;
        if is_wanted && size.saturating_sub(width) > limit {
            let problem = format!("a key takes more than the limit of {limit} bytes");
            return Err(self.input.refuse(problem));
        }
        let kept = if is_wanted { size } else { size.min(width) };
        self.key.clear();
        self.key_start = self.input.position();
        self.input.append(kept as u64, &mut self.key)?;
        let found = match (width, &self.key[..]) {
            (1, [only, ..]) => Some([0, only & !ENDS_RUN]),
            (2, [high, low, ..]) => Some([high & !ENDS_RUN, *low]),
            _ => None,
        };
        if found.map(|bytes| u16::from_be_bytes(bytes).into()) != Some(number) {
            return Err(self.input.expected(format_args!("a key of key group {number}")));
        }
        self.input.skip((size - kept) as u64)?;
        Ok(self.key[0] & ENDS_RUN != 0)
    }
}
