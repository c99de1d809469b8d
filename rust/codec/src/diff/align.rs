//! Finds the reader's field that is meant for each of the writer's.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use super::Both;
use crate::pairing::letters;
use crate::report::mismatch::heading;
use crate::schema::Field;

/// For each field of one side, the index of its partner on the other.
pub(super) struct Partners(pub Both<Vec<Option<usize>>>);

impl Partners {
    /// Pairs equal names, then names in another style, and then fields that only changed name.
    pub fn by_name(fields: Both<&[Field]>) -> Self {
        let mut partners = Self::none(fields);
        partners.pair_equal(fields, |field| field.name.as_str());
        partners.pair_equal(fields, |field| letters(&field.name));
        partners.pair_in_place(fields, |both| heading(&both[0].schema) == heading(&both[1].schema));
        partners
    }

    /// With no names to go by: equal types at either end, then between them, and then by place.
    pub fn by_type(fields: Both<&[Field]>) -> Self {
        let mut partners = Self::none(fields);
        let [writer, reader] = fields.map(|fields| 0..fields.len());
        let is_equal = |&(w, r): &(usize, usize)| fields[0][w].schema == fields[1][r].schema;
        let forwards = writer.clone().zip(reader.clone());
        if writer == reader {
            forwards.filter(is_equal).for_each(|(w, r)| partners.pair(w, r));
            partners.pair_equal(fields, |field| &field.schema);
        } else {
            forwards.take_while(is_equal).for_each(|(w, r)| partners.pair(w, r));
            let backwards = writer.rev().zip(reader.rev());
            backwards.take_while(is_equal).for_each(|(w, r)| partners.pair(w, r));
        }
        partners.pair_in_place(fields, |_| true);
        partners
    }

    fn none(fields: Both<&[Field]>) -> Self {
        Self(fields.map(|fields| vec![None; fields.len()]))
    }

    /// Pairs two fields, unless one is taken.
    fn pair(&mut self, writer: usize, reader: usize) {
        let [written, read] = &mut self.0;
        if written[writer].is_none() && read[reader].is_none() {
            (written[writer], read[reader]) = (Some(reader), Some(writer));
        }
    }

    fn unpaired(&self, side: usize) -> Vec<usize> {
        (0..self.0[side].len()).filter(|index| self.0[side][*index].is_none()).collect()
    }

    fn pair_equal<'a, K: Eq + Hash>(&mut self, fields: Both<&'a [Field]>, key: fn(&'a Field) -> K) {
        let mut offered: HashMap<_, VecDeque<_>> = HashMap::new();
        for reader in self.unpaired(1) {
            offered.entry(key(&fields[1][reader])).or_default().push_back(reader);
        }
        for writer in self.unpaired(0) {
            let same = offered.get_mut(&key(&fields[0][writer]));
            if let Some(reader) = same.and_then(VecDeque::pop_front) {
                self.pair(writer, reader);
            }
        }
    }

    /// Pairs fields that follow partners, or that have the same position.
    fn pair_in_place(&mut self, fields: Both<&[Field]>, is_alike: fn(Both<&Field>) -> bool) {
        for writer in self.unpaired(0) {
            let after_partner = writer.checked_sub(1).and_then(|before| self.0[0][before]);
            for reader in after_partner.map(|before| before + 1).into_iter().chain([writer]) {
                if fields[1].get(reader).is_some_and(|read| is_alike([&fields[0][writer], read])) {
                    self.pair(writer, reader);
                }
            }
        }
    }

    /// The writer's fields that have another place among the fields that both sides have.
    pub fn moved(&self) -> Vec<bool> {
        let mut in_readers_order = self.0[1].iter().flatten();
        let is_moved = |(writer, partner): (usize, &Option<usize>)| {
            partner.is_some_and(|_| in_readers_order.next() != Some(&writer))
        };
        self.0[0].iter().enumerate().map(is_moved).collect()
    }
}
