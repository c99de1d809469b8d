//! Where a restore fails although the serializers fit.

use std::mem::discriminant;

use super::Resolver;
use super::serializer::{Outer, Serializer, Snapshot};
use crate::diff::{Both, misread_state};
use crate::report::restore::{Compatibility, Topic};
use crate::schema::Schema;

impl Resolver<'_> {
    pub(super) fn exceptions(&mut self, types: Both<&Schema>, whole: Compatibility) {
        let serializers = types.map(Serializer::of);
        let is_migrated = whole == Compatibility::AfterMigration;
        if is_migrated {
            self.note(
                Topic::Exception,
                "as the key of a stream it is refused, for no key is migrated",
            );
        }
        if let [Snapshot::Composite(old, written), Snapshot::Composite(new, read)] =
            serializers.each_ref().map(|serializer| &serializer.snapshot)
        {
            if is_migrated
                && matches!([old, new], [Outer::Map, Outer::Map])
                && Resolver::new(types[1]).serializers([&written[0].1, &read[0].1])
                    != Compatibility::AsIs
            {
                let text = "as map state it is refused by RocksDB, which migrates a map only if its key is unchanged";
                self.note(Topic::Exception, text);
            }
            // To let a state gain a time to live, it wraps these two otherwise than the rest.
            if discriminant(old) != discriminant(new)
                && [old, new].iter().any(|outer| matches!(outer, Outer::List | Outer::Map))
            {
                let text = "as a state's whole type it is refused by Flink 2.3, though not by 1.19 or 1.20";
                self.note(Topic::Exception, text);
            }
        }
        if misread_state(types[0], types[1]).is_some() {
            let text = "as a Rust function's state it is migrated by name or refused, for Ferrow keeps the types";
            self.note(Topic::Exception, text);
        }
    }
}
