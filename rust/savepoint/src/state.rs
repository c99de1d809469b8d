//! A state as its operator declared it.

use std::fmt::{self, Display};

use ferrow_codec::internal::Form;
use ferrow_codec::{Primitive, Scalar, Schema};

use crate::snapshot::{Snapshot, UNREAD};

/// The sorts of state. The last three belong to a subtask, and the others to a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named as in Flink")]
pub enum Kind {
    Value,
    Reducing,
    Aggregating,
    List,
    Map,
    Timers,
    OperatorList,
    UnionList,
    Broadcast,
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Value => "value",
            Self::Reducing => "reducing",
            Self::Aggregating => "aggregating",
            Self::List => "list",
            Self::Map => "map",
            Self::Timers => "timers",
            Self::OperatorList => "operator list",
            Self::UnionList => "union list",
            Self::Broadcast => "broadcast",
        })
    }
}

/// A named state, with the types that its serializers' snapshots give.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The name in its descriptor.
    pub name: String,
    /// Its sort.
    pub kind: Kind,
    /// The type of the stream's key, unless this is operator state.
    pub key: Option<Schema>,
    /// The type of what divides a key's state, such as a window. It is `Void` if nothing does.
    pub(crate) namespace: Schema,
    pub(crate) map_key: Option<Schema>,
    /// The type of the value, of a list's element, or of a map's value.
    pub(crate) item: Schema,
    /// Whether each item is stored with the time of its last access.
    pub has_ttl: bool,
}

pub(crate) const NO_NAMESPACE: Schema = Schema::Scalar(Scalar::Void);
pub(crate) const BYTES: Schema = Schema::PrimitiveArray(Primitive::Byte);
pub(crate) const MILLISECONDS: Schema = Schema::Primitive(Primitive::Long);

impl State {
    /// Gives nothing if a serializer that `kind` needs is missing or of the wrong sort.
    pub(crate) fn new(
        name: String,
        kind: Kind,
        mut key: Option<Schema>,
        mut serializer: impl FnMut(&str) -> Option<Snapshot>,
    ) -> Option<Self> {
        let is_keyed = !matches!(kind, Kind::OperatorList | Kind::UnionList | Kind::Broadcast);
        if is_keyed != key.is_some() {
            return None;
        }
        let mut namespace = match is_keyed && kind != Kind::Timers {
            true => serializer("NAMESPACE_SERIALIZER")?.into_schema(),
            false => NO_NAMESPACE,
        };
        let unread = || Snapshot::opaque(UNREAD);
        let (map_key, item) = match (kind, serializer("VALUE_SERIALIZER")?) {
            (Kind::List, Snapshot::List(element)) => (None, *element),
            (Kind::Map, Snapshot::Map(key, value)) => (Some(*key), *value),
            (Kind::Timers, Snapshot::Timer { key: own_key, namespace: window }) => {
                (key, namespace) = (Some(own_key.into_schema()), window.into_schema());
                (None, Snapshot::Plain(MILLISECONDS))
            }
            (Kind::List, unknown @ Snapshot::Plain(Schema::Unsupported(_))) => (None, unknown),
            (Kind::Map, unknown @ Snapshot::Plain(Schema::Unsupported(_))) => {
                (Some(unknown), unread())
            }
            (Kind::List | Kind::Map | Kind::Timers, _) => return None,
            (Kind::Broadcast, value) => (Some(serializer("KEY_SERIALIZER")?), value),
            (_, value) => (None, value),
        };
        let (has_ttl, item) = match item {
            Snapshot::Ttl(item) => (true, item.into_schema()),
            item => (false, item.into_schema()),
        };
        let map_key = map_key.map(Snapshot::into_schema);
        Some(Self { name, kind, key, namespace, map_key, item, has_ttl })
    }

    /// The state as it must be decoded, since accumulators break their `NOT NULL`.
    pub(crate) fn allowing_nulls(mut self) -> Self {
        let optional = self.key.iter_mut().chain(&mut self.map_key);
        optional.chain([&mut self.namespace, &mut self.item]).for_each(allow_nulls);
        self
    }

    /// The type of the namespace, if the state has one.
    pub fn namespace(&self) -> Option<&Schema> {
        Some(&self.namespace).filter(|namespace| **namespace != NO_NAMESPACE)
    }

    /// The type of all that the state holds for one key or subtask.
    pub fn value_type(&self) -> Schema {
        let item = self.item.clone();
        match (&self.map_key, self.kind) {
            (Some(key), _) => Schema::Map(key.clone().into(), item.into()),
            (_, Kind::List | Kind::OperatorList | Kind::UnionList) => Schema::List(item.into()),
            _ => item,
        }
    }
}

fn allow_nulls(schema: &mut Schema) {
    if let Schema::Table(sql) = schema {
        sql.is_nullable = true;
    }
    schema.parts_mut().into_iter().for_each(allow_nulls);
}

pub(crate) fn is_readable(schema: &Schema) -> bool {
    opaque_serializer(schema).is_none()
}

/// The first serializer in `schema` whose bytes Ferrow cannot decode, if there is one.
pub fn opaque_serializer(schema: &Schema) -> Option<&str> {
    // A dump asks for each item, and `Schema::parts` would allocate.
    match (schema, schema.form()) {
        (Schema::Kryo(_), _) => {
            Some("org.apache.flink.api.java.typeutils.runtime.kryo.KryoSerializer")
        }
        (Schema::Unsupported(class), _) => Some(class),
        (_, Form::List(element)) => opaque_serializer(element),
        (_, Form::Map(a, b) | Form::Either(a, b)) => [a, b].into_iter().find_map(opaque_serializer),
        (_, Form::Tuple(fields)) => fields.iter().find_map(opaque_serializer),
        (_, Form::Row(fields) | Form::Pojo(fields)) => {
            fields.iter().find_map(|field| opaque_serializer(&field.schema))
        }
        _ => None,
    }
}
