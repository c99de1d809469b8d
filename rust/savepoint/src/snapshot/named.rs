//! The snapshots of serializers for one Java class: an enum, a POJO, or any other through Kryo.

use std::mem;

use ferrow_codec::{Field, Schema};

use super::{Parser, Snapshot, UNREAD};
use crate::error::Result;
use crate::input::Input;

const ENUM: &str = "api.common.typeutils.base.EnumSerializer$EnumSerializerSnapshot";
const KRYO: &str = "api.java.typeutils.runtime.kryo.KryoSerializerSnapshot";
const POJO: &str = "api.java.typeutils.runtime.PojoSerializerSnapshot";
const MAP_MAGIC: [u8; 8] = 0x04f2_c69a_3d70_u64.to_be_bytes();

/// A name, and the bytes of its value unless Flink had lost that.
type Entry<'a> = (String, Option<Input<&'a [u8]>>);

impl<'a> Parser<'a> {
    pub(super) fn named(&mut self, snapshot: &str, version: i32) -> Result<Option<Schema>> {
        Ok(Some(match (snapshot, version) {
            (ENUM, 3) => {
                let class = self.input.text()?;
                let constants = (0..self.input.count()?).map(|_| self.input.text());
                Schema::Enum { class, constants: constants.collect::<Result<_>>()? }
            }
            (KRYO, 2) => {
                let class = self.input.text()?;
                let _registered_and_defaults = [self.map()?, self.map()?, self.map()?];
                Schema::Kryo(class)
            }
            (POJO, 2) => {
                let (class, fields) = (self.input.text()?, self.map()?);
                let _subclasses = [self.map()?, self.map()?];
                let fields = fields.into_iter().map(|field| self.field(field));
                Schema::Pojo { class, fields: fields.collect::<Result<_>>()? }
            }
            _ => return Ok(None),
        }))
    }

    /// Reads what Flink calls a `LinkedOptionalMap`.
    fn map(&mut self) -> Result<Vec<Entry<'a>>> {
        let input = &mut self.input;
        input.constant(MAP_MAGIC, "a map of fields or classes")?;
        let entries = (0..input.count()?).map(|_| {
            let name = input.text()?;
            let mut optional = || input.flag()?.then(|| input.frame()).transpose();
            let (_key, value) = (optional()?, optional()?);
            Ok((name, value))
        });
        entries.collect()
    }

    /// A field's snapshot has a length, so one that is unknown does not hide the next.
    fn field(&mut self, (name, snapshot): Entry<'a>) -> Result<Field> {
        let snapshot = match snapshot {
            Some(frame) => {
                let outer = mem::replace(&mut self.input, frame);
                let snapshot = self.snapshot()?;
                (self.input, self.is_lost) = (outer, false);
                snapshot
            }
            None => Snapshot::opaque(UNREAD),
        };
        Ok(Field::new(name, snapshot.into_schema()))
    }
}
