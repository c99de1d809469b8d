//! What a keyed function has besides an input and an output: a key, states and side outputs.

use bytes::{Buf, BufMut};
use ferrow_codec::Schema;
use ferrow_codec::internal::{Layout, Matching, Shape, Usage, bind};

use crate::frame::{ProtocolError, Result, get_bytes, get_list, get_str, put_bytes, put_list};
use crate::tree::{get_schema, get_shape, put_schema, put_shape};

/// What a field of a function's state struct is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One value for each key.
    Value,
    /// A list for each key.
    List,
    /// A map for each key.
    Map,
    /// A further stream of results.
    SideOutput,
}

/// A state or a side output. Messages refer to it by its position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its name in Flink.
    pub name: String,
    /// What it is.
    pub role: Role,
    /// How long a write lasts, or 0 for ever.
    pub ttl_millis: i64,
    /// The type of a value, an element or a result; or those of a map's keys and values.
    pub parts: Vec<Shape>,
}

/// The part of a [`Signature`](crate::Signature) that only a keyed function has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyedSignature {
    /// The type of the key.
    pub key: Shape,
    /// In the order of their declaration.
    pub members: Vec<Member>,
}

/// The Flink types of a keyed function's key and members in a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyedWiring {
    /// The type that the stream is keyed by.
    pub key: Schema,
    /// Each member's name and parts. A side output that the job does not read has no parts.
    pub members: Vec<(String, Vec<Schema>)>,
}

/// A key and members that fit their job.
#[derive(Clone, Debug)]
pub struct KeyedBound {
    /// Where the key's type lies in its projection.
    pub key: Layout,
    /// The parts of each member.
    pub members: Vec<Vec<PartBound>>,
}

/// One part of a member.
#[derive(Clone, Debug)]
pub struct PartBound {
    /// Where it lies in its projection. A side output is never read.
    pub read: Option<Layout>,
    /// Where it lies in its Flink type.
    pub write: Layout,
}

impl KeyedSignature {
    /// Adds to `projections` those of the key and of each state's parts. An error follows the
    /// function's name.
    pub(crate) fn bind(
        &self,
        wiring: &KeyedWiring,
        matching: Matching,
        projections: &mut Vec<Schema>,
    ) -> std::result::Result<KeyedBound, String> {
        let fit = |schema, shape, usage, subject: &str| {
            bind(schema, shape, usage, matching)
                .map_err(|mismatch| format!("does not fit {subject}.\n\n{mismatch}"))
        };
        let (projection, key) = fit(&wiring.key, &self.key, Usage::ReadProjection, "its key")?;
        projections.push(projection);
        if !self.is_wired_by(wiring) {
            return Err("has other state than the job was built with; build the job again".into());
        }

        let mut members = Vec::new();
        for (member, (name, schemas)) in self.members.iter().zip(&wiring.members) {
            let is_state = member.role != Role::SideOutput;
            let noun = if is_state { "state" } else { "side output" };
            let subject = format!("the type of its {noun} {name:?}");
            let mut parts = Vec::new();
            for (schema, shape) in schemas.iter().zip(&member.parts) {
                // Bound both ways, a state has no field that a write would lose.
                let (_, write) = fit(schema, shape, Usage::WriteResults, &subject)?;
                let read = is_state.then(|| fit(schema, shape, Usage::ReadProjection, &subject));
                let (projection, read) = read.transpose()?.unzip();
                projections.extend(projection);
                parts.push(PartBound { read, write });
            }
            members.push(parts);
        }
        Ok(KeyedBound { key, members })
    }

    fn is_wired_by(&self, wiring: &KeyedWiring) -> bool {
        self.members.len() == wiring.members.len()
            && self.members.iter().zip(&wiring.members).all(|(member, (name, schemas))| {
                let is_unread = member.role == Role::SideOutput && schemas.is_empty();
                member.name == *name && (is_unread || member.parts.len() == schemas.len())
            })
    }

    /// The types that it has unless a job chooses others.
    pub fn default_wiring(&self) -> KeyedWiring {
        let wire = |member: &Member| {
            (member.name.clone(), member.parts.iter().map(Shape::default_schema).collect())
        };
        KeyedWiring {
            key: self.key.default_schema(),
            members: self.members.iter().map(wire).collect(),
        }
    }

    pub(crate) fn get(input: &mut &[u8]) -> Result<Self> {
        let get_part = |input: &mut &[u8]| {
            get_schema(input)?;
            get_shape(&mut get_bytes(input)?)
        };
        let members = get_list(input, |input| {
            let name = get_str(input)?.to_owned();
            let roles = [Role::Value, Role::List, Role::Map, Role::SideOutput];
            let role = *roles
                .get(usize::from(input.try_get_u8()?))
                .ok_or(ProtocolError::Malformed("unknown kind of state"))?;
            let ttl_millis = input.try_get_i64()?;
            Ok(Member { name, role, ttl_millis, parts: get_list(input, get_part)? })
        })?;
        Ok(Self { members, key: get_shape(input)? })
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        put_list(&self.members, out, |member, out| {
            put_bytes(&member.name, out);
            out.put_u8(member.role as u8);
            out.put_i64(member.ttl_millis);
            put_list(&member.parts, out, |shape, out| {
                put_schema(&shape.default_schema(), out);
                // After a length, so that Java can step over it.
                let mut skippable = Vec::new();
                put_shape(shape, &mut skippable);
                put_bytes(skippable, out);
            });
        });
        put_shape(&self.key, out);
    }
}

impl KeyedWiring {
    pub(crate) fn get(input: &mut &[u8]) -> Result<Self> {
        let member =
            |input: &mut &[u8]| Ok((get_str(input)?.to_owned(), get_list(input, get_schema)?));
        Ok(Self { key: get_schema(input)?, members: get_list(input, member)? })
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        put_schema(&self.key, out);
        put_list(&self.members, out, |(name, parts), out| {
            put_bytes(name, out);
            put_list(parts, out, put_schema);
        });
    }
}
