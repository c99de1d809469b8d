//! The snapshots of serializers that are made of others.

use ferrow_codec::Schema;
use ferrow_codec::internal::numbered;

use super::{Parser, Snapshot, UNREAD};
use crate::error::Result;
use crate::state::MILLISECONDS;

const VERSION: i32 = 3;
const MAGIC: [u8; 4] = 911_108_u32.to_be_bytes();
/// A magic number and version 1.
const BEFORE_PARTS: [u8; 8] = [0x00, 0x14, 0x57, 0xfd, 0, 0, 0, 1];

const ARRAY: &str = "api.common.typeutils.base.GenericArraySerializerSnapshot";
const ARRAY_LIST: &str = "runtime.state.ArrayListSerializerSnapshot";
const EITHER: &str = "api.java.typeutils.runtime.JavaEitherSerializerSnapshot";
const LIST: &str = "api.common.typeutils.base.ListSerializerSnapshot";
const MAP: &str = "api.common.typeutils.base.MapSerializerSnapshot";
pub(super) const NULLABLE: &str =
    "api.java.typeutils.runtime.NullableSerializer$NullableSerializerSnapshot";
const ROW: &str = "api.java.typeutils.runtime.RowSerializer$RowSerializerSnapshot";
const SET: &str = "api.common.typeutils.base.SetSerializerSnapshot";
pub(super) const TIMER: &str = "streaming.api.operators.TimerSerializerSnapshot";
pub(super) const TTL: &str = "runtime.state.ttl.TtlStateFactory$TtlSerializerSnapshot";
const TTL_AWARE: &str = "runtime.state.ttl.TtlAwareSerializerSnapshot";
const TUPLE: &str = "api.java.typeutils.runtime.TupleSerializerSnapshot";

impl Parser<'_> {
    pub(super) fn composite(&mut self, class: &str, version: i32) -> Result<Option<Snapshot>> {
        if (class, version) == (TTL_AWARE, 1) {
            let _has_ttl = self.input.flag()?;
            return self.snapshot().map(Some);
        }
        let Some(own_version) = self.own_version(version)? else { return Ok(None) };
        Ok(Some(match (class, own_version) {
            (LIST | ARRAY_LIST, 1) => self.exactly().map(|[element]| Snapshot::List(element))?,
            (SET, 1) => self.exactly().map(|[element]| Snapshot::Set(element))?,
            (MAP, 1) => self.exactly().map(|[key, value]| Snapshot::Map(key, value))?,
            (TIMER, 2) => {
                self.exactly().map(|[key, namespace]| Snapshot::Timer { key, namespace })?
            }
            (TTL, 2) => match self.exactly()? {
                [time, value] if matches!(&*time, Snapshot::Plain(time) if *time == MILLISECONDS) => {
                    Snapshot::Ttl(value)
                }
                _ => return Ok(None),
            },
            (NULLABLE, 2) => match self.input.count()? {
                0 => self.exactly().map(|[inner]| Snapshot::Nullable(inner))?,
                _padding_after_a_null => return Ok(None),
            },
            (EITHER, 1) => {
                let [left, right] = self.exactly()?;
                Snapshot::Plain(Schema::Either(left.into_part(), right.into_part()))
            }
            (ARRAY, 1) => {
                let (_class, [element]) = (self.input.text()?, self.exactly()?);
                Snapshot::Plain(Schema::ObjectArray(element.into_part()))
            }
            (TUPLE, 2) => {
                let (_class, fields) = (self.input.text()?, self.parts()?.into_iter());
                Snapshot::Plain(Schema::Tuple(fields.map(Snapshot::into_schema).collect()))
            }
            (ROW, 2..=4) => return self.row(own_version),
            _ => return Ok(None),
        }))
    }

    /// Reads the start of a composite snapshot, if this is one, and gives its subclass's version.
    pub(super) fn own_version(&mut self, version: i32) -> Result<Option<i32>> {
        if version != VERSION || !self.input.rest().starts_with(&MAGIC) {
            return Ok(None);
        }
        self.input.skip(MAGIC.len() as u64)?;
        self.input.int().map(Some)
    }

    fn row(&mut self, version: i32) -> Result<Option<Snapshot>> {
        let has_kind = if version == 4 { self.input.flag()? } else { version == 3 };
        let fields = numbered(self.parts()?.into_iter().map(Snapshot::into_schema));
        Ok(match has_kind {
            true => Some(Snapshot::Plain(Schema::Row(fields))),
            // Values of no bytes would let a count alone make endless output.
            false if fields.is_empty() => None,
            false => Some(Snapshot::Plain(Schema::LegacyRow(fields))),
        })
    }

    /// Reads the inner snapshots. One stands for all those after a snapshot of unknown length.
    pub(super) fn parts(&mut self) -> Result<Vec<Snapshot>> {
        self.input.constant(BEFORE_PARTS, "the snapshots of inner serializers")?;
        let mut parts = Vec::new();
        for _ in 0..self.input.count()? {
            if self.is_lost {
                parts.push(Snapshot::opaque(UNREAD));
                break;
            }
            parts.push(self.snapshot()?);
        }
        Ok(parts)
    }

    fn exactly<const N: usize>(&mut self) -> Result<[Box<Snapshot>; N]> {
        let parts: Vec<_> = self.parts()?.into_iter().map(Box::new).collect();
        parts.try_into().map_err(|_| self.input.expected(format_args!("{N} inner serializers")))
    }
}
