//! Serializers that are made of others, which Flink pairs by position.

use std::collections::HashSet;
use std::mem::discriminant;

use super::serializer::{Outer, Serializer, may_share_class};
use super::{Resolver, greatest};
use crate::diff::Both;
use crate::diff::record::short;
use crate::diff::value::contrast_in_full;
use crate::pairing::letters;
use crate::report::path::Step;
use crate::report::restore::{Compatibility, Topic};
use crate::schema::{Field, Schema, has_default_names};

type Nested<'a> = [(Vec<Step>, Serializer<'a>)];

impl Resolver<'_> {
    pub(super) fn composite(
        &mut self,
        types: Both<&Schema>,
        outers: Both<Outer>,
        nested: Both<&Nested>,
    ) -> Compatibility {
        let first_note = self.notes.len();
        let own = self.outer(types, outers);
        let counts = nested.map(<[_]>::len);
        let whole = match own {
            Compatibility::Incompatible => own,
            _ if counts[0] != counts[1] => self.other_count(counts),
            _ => own.max(self.nested(types, nested)),
        };
        // Between two sorts of type, the parts that Flink happened to pair explain nothing.
        if whole == Compatibility::Incompatible && discriminant(types[0]) != discriminant(types[1])
        {
            self.notes.truncate(first_note);
            return self.other_serializer(types);
        }
        whole
    }

    fn outer(&mut self, types: Both<&Schema>, outers: Both<Outer>) -> Compatibility {
        use Outer::*;
        match outers {
            [Row { has_kind: had_kind, fields: written }, Row { has_kind, fields: read }] => {
                self.names([written, read]);
                if had_kind == has_kind {
                    return Compatibility::AsIs;
                }
                self.note(Topic::Changed, "each Row is written again, with the reader's mask");
                Compatibility::AfterMigration
            }
            [Array { component: written }, Array { component: read }] => {
                match may_share_class([written, read]) {
                    true => Compatibility::AsIs,
                    false => self.other_serializer(types),
                }
            }
            [CaseClass { class: old, fields: written }, CaseClass { class: new, fields: read }] => {
                if old != new {
                    return self.other_class([old, new]);
                }
                self.names([written, read]);
                Compatibility::AsIs
            }
            // Its snapshot has source code that names the collection's type and the element's.
            [
                Traversable { class: old, element: written },
                Traversable { class: new, element: read },
            ] => match old == new && may_share_class([written, read]) {
                true => Compatibility::AsIs,
                false => self.other_serializer(types),
            },
            [External, External] => self.assume(
                "both sides hold it as Flink's internal data, such as RowData, or neither does",
            ),
            [old, new] if discriminant(&old) == discriminant(&new) => Compatibility::AsIs,
            // Only these ask what the old serializer was.
            [_, Row { .. } | Array { .. } | Nullable | CaseClass { .. } | Traversable { .. }] => {
                self.other_serializer(types)
            }
            _ => {
                let outcome = "Flink compares only their parts, so the job gets objects of the old class from the heap, or the old bytes from RocksDB";
                self.note(Topic::Misread, format!("{}; {outcome}", contrast_in_full(types)));
                Compatibility::AsIs
            }
        }
    }

    fn nested(&mut self, types: Both<&Schema>, [written, read]: Both<&Nested>) -> Compatibility {
        let is_unnamed = types[0].fields().is_some_and(|fields| has_default_names(&fields));
        greatest(written.iter().zip(read).map(|((old_steps, old), (new_steps, new))| {
            let steps = if is_unnamed { new_steps } else { old_steps };
            self.within(steps, |resolver| resolver.serializers([old, new]))
        }))
    }

    pub(super) fn other_count(&mut self, [written, read]: Both<usize>) -> Compatibility {
        self.refuse(format!(
            "the number of fields goes from {written} to {read}, and only a POJO may gain or lose one"
        ))
    }

    /// Flink keeps no names of these fields, so it accepts any.
    pub(super) fn names(&mut self, fields: Both<&[Field]>) {
        let known = fields.map(|fields| -> HashSet<_> {
            fields.iter().map(|field| letters(&field.name)).collect()
        });
        let is_named = fields.map(|fields| !has_default_names(fields));
        let mut is_order_unseen = false;
        for (old, new) in fields[0].iter().zip(fields[1]).filter(|(old, new)| old.name != new.name)
        {
            let [written, read] = [old, new].map(|field| letters(&field.name));
            let is_elsewhere = match written == read {
                // Names that differ only in style may be those of two fields.
                true => known[0].len() < fields[0].len(),
                false => known[0].contains(&read) || known[1].contains(&written),
            };
            let topic = match is_elsewhere {
                true => Topic::Misread,
                false if is_named == [true; 2] => Topic::Changed,
                false => {
                    is_order_unseen = fields[0].len() > 1;
                    continue;
                }
            };
            let text = format!("its values are restored as the reader's {}", short(new));
            self.in_field(&old.name, |resolver| resolver.note(topic, text));
        }
        if is_order_unseen {
            self.assume(
                "the fields are in the same order, though one side has no names to show it",
            );
        }
    }
}
