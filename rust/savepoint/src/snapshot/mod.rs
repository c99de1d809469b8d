//! Serializer snapshots, from which a state's types come.

mod composite;
pub(crate) mod java;
mod named;
mod simple;
mod table;

use ferrow_codec::Schema;
use ferrow_codec::internal::MAX_DEPTH;
pub(crate) use simple::time_window;

use crate::error::Result;
use crate::header::MAX_HEADER_BYTES;
use crate::input::Input;

/// Stands for the types that come after a snapshot of unknown length.
pub(crate) const UNREAD: &str = "...";

const FLINK_PACKAGE: &str = "org.apache.flink.";

/// A serializer. Those whose meaning depends on what is around them are not yet a [`Schema`].
pub(crate) enum Snapshot {
    Plain(Schema),
    List(Box<Self>),
    Set(Box<Self>),
    Map(Box<Self>, Box<Self>),
    Nullable(Box<Self>),
    Ttl(Box<Self>),
    Timer { key: Box<Self>, namespace: Box<Self> },
}

impl Snapshot {
    /// A serializer whose bytes Ferrow cannot decode.
    pub fn opaque(name: impl Into<String>) -> Self {
        Self::Plain(Schema::Unsupported(name.into()))
    }

    pub fn into_schema(self) -> Schema {
        let unsupported = |class| Schema::Unsupported(format!("{FLINK_PACKAGE}{class}"));
        match self {
            Self::Plain(schema) => schema,
            Self::List(element) => Schema::List(element.into_part()),
            Self::Set(element) => Schema::Set(element.into_part()),
            Self::Map(key, value) => Schema::Map(key.into_part(), value.into_part()),
            Self::Nullable(inner) => {
                inner.into_nullable().unwrap_or_else(|_| unsupported(composite::NULLABLE))
            }
            Self::Ttl(_) => unsupported(composite::TTL),
            Self::Timer { .. } => unsupported(composite::TIMER),
        }
    }

    fn into_part(self) -> Box<Schema> {
        self.into_schema().into()
    }

    /// The collection of Flink 2 that a null flag and then this make, or else this again.
    fn into_nullable(self) -> Result<Schema, Self> {
        // An item that is such a collection has its own flag, and gets no second one.
        let item =
            |inner: Box<Self>| inner.into_nullable().unwrap_or_else(Self::into_schema).into();
        match self {
            Self::Set(element) => Ok(Schema::NullableSet(element.into_part())),
            Self::List(element) => match *element {
                Self::Nullable(element) => Ok(Schema::NullableList(item(element))),
                element => Err(Self::List(element.into())),
            },
            Self::Map(key, value) => match *key {
                Self::Nullable(key) => Ok(Schema::NullableMap(item(key), value.into_part())),
                key => Err(Self::Map(key.into(), value)),
            },
            other => Err(other),
        }
    }
}

/// Reads the snapshots in a header.
pub(crate) struct Parser<'a> {
    pub input: Input<&'a [u8]>,
    /// Whether the input stands inside a snapshot whose end is unknown.
    pub is_lost: bool,
    depth: usize,
    /// The bytes of memory left for types that the input names once and uses many times.
    allowance: usize,
}

impl<'a> Parser<'a> {
    pub fn new(input: Input<&'a [u8]>) -> Self {
        Self { input, is_lost: false, depth: 0, allowance: MAX_HEADER_BYTES as usize }
    }

    /// Goes on from the point that was found so many bytes ahead.
    pub fn resume(&mut self, ahead: Option<usize>) -> Result<()> {
        let ahead = ahead.ok_or_else(|| self.input.expected("more states or serializers"))?;
        self.is_lost = false;
        self.input.skip(ahead as u64)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or_else(|| {
            let limit = MAX_HEADER_BYTES >> 20;
            self.input.refuse(format_args!("the types take more than the limit of {limit} MiB"))
        })?;
        Ok(())
    }

    /// Reads a class name, a version, and what that class wrote.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let (class, version) = (self.input.text()?, self.input.int()?);
        let known = match class.strip_prefix(FLINK_PACKAGE) {
            Some(class) => self.nested(|parser| parser.body(class, version))?,
            None => None,
        };
        self.is_lost |= known.is_none();
        Ok(known.unwrap_or_else(|| Snapshot::opaque(class)))
    }

    /// Gives nothing for a class, or a version of one, that Ferrow does not know.
    fn body(&mut self, class: &str, version: i32) -> Result<Option<Snapshot>> {
        if let Some(schema) = simple::schema(class, version) {
            return Ok(Some(Snapshot::Plain(schema)));
        }
        if let Some(schema) = self.named(class, version)? {
            return Ok(Some(Snapshot::Plain(schema)));
        }
        if let Some(class) = class.strip_prefix(table::PACKAGE) {
            return Ok(self.table(class, version)?.map(Snapshot::Plain));
        }
        self.composite(class, version)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > MAX_DEPTH {
            let problem = format!("a type is nested deeper than the limit of {MAX_DEPTH} levels");
            return Err(self.input.refuse(problem));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}
