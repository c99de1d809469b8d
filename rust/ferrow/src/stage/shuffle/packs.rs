//! Gathers events by the range of key groups that their key is in.

use std::mem;

use ferrow_protocol::{Event, EventWriter, MAIN_PORT, Shuffle, Stamp, put_pack};

use crate::engine::outcome::Stop;
use crate::engine::output::Output;

/// Flink copies a record that spans two network buffers, and those have 32 KiB.
const PACK_BYTES: usize = 8 << 10;
/// The most that all packs hold between them.
const MOST_HELD_BYTES: usize = 1 << 20;

pub(super) struct Packs {
    /// By range.
    packs: Vec<Pack>,
    /// The ranges that have had an event since all were last sent.
    used: Vec<u32>,
    held_bytes: usize,
    key_groups: u32,
    most_rows: u32,
    sends_keys: bool,
}

#[derive(Default)]
struct Pack {
    events: EventWriter,
    rows: u32,
    /// Flink sends the pack where this key belongs.
    first_key: Vec<u8>,
    /// That of its first record, by which BATCH mode sorts the packs of a key.
    timestamp: Option<i64>,
    is_used: bool,
}

impl Packs {
    pub fn new(&Shuffle { key_groups, ranges, most_rows, sends_keys, .. }: &Shuffle<'_>) -> Self {
        let packs = (0..ranges).map(|_| Pack::default()).collect();
        Self { packs, used: Vec::new(), held_bytes: 0, key_groups, most_rows, sends_keys }
    }

    /// Adds a record or a sum of the key that has this `hashCode`.
    #[inline(always)]
    pub fn add(
        &mut self,
        key: &[u8],
        hash: i32,
        event: &Event<'_>,
        output: &mut Output,
    ) -> Result<(), Stop> {
        let range = murmur(hash) % self.key_groups * self.packs.len() as u32 / self.key_groups;
        let pack = &mut self.packs[range as usize];
        if pack.rows == 0 {
            key.clone_into(&mut pack.first_key);
            pack.timestamp =
                if let Event::Record(record) = event { record.stamp.timestamp } else { None };
            if !mem::replace(&mut pack.is_used, true) {
                self.used.push(range);
            }
        }
        let before = pack.events.events().0.len();
        if self.sends_keys {
            pack.events.put(&Event::Key(key));
        }
        pack.events.put(event);
        pack.rows += 1;
        let bytes = pack.events.events().0.len();
        self.held_bytes += bytes - before;
        if pack.rows >= self.most_rows || bytes >= PACK_BYTES {
            self.send(range, output)
        } else if self.held_bytes > MOST_HELD_BYTES {
            self.send_all(output)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn send(&mut self, range: u32, output: &mut Output) -> Result<(), Stop> {
        let Pack { events, rows, first_key, timestamp, .. } = &mut self.packs[range as usize];
        let (rows, bytes) = (mem::take(rows), events.events().0.len());
        if rows == 0 {
            return Ok(());
        }
        let write = |out: &mut Vec<u8>| {
            put_pack(rows, first_key, &events.events(), out);
            Ok(())
        };
        output.record(
            MAIN_PORT,
            Stamp { origin: Stamp::NO_ORIGIN, timestamp: *timestamp },
            write,
            |_| {},
        )?;
        self.held_bytes -= bytes;
        events.clear();
        if bytes > 2 * PACK_BYTES {
            *events = EventWriter::new();
        }
        Ok(())
    }

    pub fn send_all(&mut self, output: &mut Output) -> Result<(), Stop> {
        while let Some(range) = self.used.pop() {
            self.packs[range as usize].is_used = false;
            self.send(range, output)?;
        }
        Ok(())
    }
}

/// Flink's `MathUtils.murmurHash`: the 32-bit MurmurHash3 of four bytes, less its sign.
#[inline(always)]
fn murmur(hash: i32) -> u32 {
    let block =
        hash.cast_unsigned().wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
    let mut mixed = block.rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64) ^ 4;
    mixed = (mixed ^ mixed >> 16).wrapping_mul(0x85eb_ca6b);
    mixed = (mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35);
    (mixed ^ mixed >> 16).cast_signed().checked_abs().unwrap_or(0).cast_unsigned()
}
