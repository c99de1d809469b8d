//! A stored key: the stream's key, a namespace, and in map state the map's key.

use ferrow_codec::{Reader, Schema, Scratch, Value};
use ferrow_text::json;

use crate::error::{Place, Result};
use crate::snapshot::time_window;
use crate::state::{BYTES, Kind, NO_NAMESPACE, State, is_readable};

const TIME_WINDOW_BYTES: usize = 2 * size_of::<i64>();

/// Whose state an entry is.
pub(super) struct Owner {
    /// The key as JSON.
    pub key: Vec<u8>,
    /// The namespace as JSON, or nothing.
    pub namespace: Vec<u8>,
    /// Whether a part that cannot be decoded has taken the map's key with it.
    pub is_opaque: bool,
}

/// What is left of a stored key.
pub(super) struct Key<'a> {
    pub rest: &'a [u8],
    pub place: Place,
}

impl Key<'_> {
    /// Reads the key and the namespace.
    pub fn owner(&mut self, state: &State) -> Result<Owner> {
        let key = state.key.as_ref().expect("keyed state has a key");
        let namespace = &state.namespace;
        let mut owner = Owner { key: Vec::new(), namespace: Vec::new(), is_opaque: true };
        let has_lengths = state.kind != Kind::Timers && !is_fixed(key) && !is_fixed(namespace);
        if is_readable(key) {
            // Whether a length follows the key is not known if the namespace's width is not.
            self.part(key, has_lengths && is_readable(namespace), &mut owner.key)?;
        } else {
            let after = width_from_the_end(state);
            self.bytes(after.unwrap_or(0), &mut owner.key)?;
            if after.is_none() {
                return Ok(owner);
            }
        }
        owner.is_opaque = !is_readable(namespace);
        match owner.is_opaque {
            true => self.bytes(0, &mut owner.namespace)?,
            false => self.part(namespace, has_lengths, &mut owner.namespace)?,
        }
        if *namespace == NO_NAMESPACE {
            owner.namespace.clear();
        }
        Ok(owner)
    }

    fn part(&mut self, schema: &Schema, has_length: bool, out: &mut Vec<u8>) -> Result<()> {
        let (start, size) = (self.place.clone(), self.rest.len());
        let value = self.next(schema)?;
        json::write(schema, &value, out).map_err(|error| start.undecodable(error))?;
        if has_length {
            let length = (size - self.rest.len()).to_le_bytes();
            let used = length.iter().rposition(|byte| *byte != 0).unwrap_or(0) + 1;
            self.expect(self.rest.starts_with(&length[..used]), "the length of what came before")?;
            self.skip(used);
        }
        Ok(())
    }

    /// Takes all but the last `spared` bytes as they are.
    fn bytes(&mut self, spared: usize, out: &mut Vec<u8>) -> Result<()> {
        let (start, (schema, value)) = (self.place.clone(), self.undecoded(spared));
        json::write(schema, &value, out).map_err(|error| start.undecodable(error))
    }

    fn undecoded(&mut self, spared: usize) -> (&'static Schema, Value) {
        let bytes = self.rest[..self.rest.len().saturating_sub(spared)].to_vec();
        self.skip(bytes.len());
        (&BYTES, Value::Bytes(bytes))
    }

    pub fn next(&mut self, schema: &Schema) -> Result<Value> {
        let scratch = Scratch::new();
        // The key's size has been checked already.
        let mut reader = Reader::new(self.rest, &scratch).with_max_record_bytes(usize::MAX);
        let value = Value::read(schema, &mut reader);
        let value = value.map_err(|error| self.place.clone().undecodable(error))?;
        self.skip(reader.offset());
        Ok(value)
    }

    /// Reads the map's key, which ends the stored key, and gives the type that it has now.
    pub fn map_key(mut self, schema: &Schema) -> Result<(&Schema, Value)> {
        let key =
            if is_readable(schema) { (schema, self.next(schema)?) } else { self.undecoded(0) };
        self.finish().map(|()| key)
    }

    pub fn skip(&mut self, count: usize) {
        self.rest = &self.rest[count..];
        self.place.byte += count as u64;
    }

    pub fn finish(&self) -> Result<()> {
        self.expect(self.rest.is_empty(), "the end of the key")
    }

    fn expect(&self, is_so: bool, what: &'static str) -> Result<()> {
        if is_so { Ok(()) } else { Err(self.place.clone().invalid(what)) }
    }
}

/// The width of all that follows the stream's key, where that is always the same.
fn width_from_the_end(state: &State) -> Option<usize> {
    match &state.namespace {
        _ if state.kind == Kind::Map => None,
        namespace if *namespace == NO_NAMESPACE => Some(1),
        namespace => (*namespace == time_window()).then_some(TIME_WINDOW_BYTES),
    }
}

/// Whether its serializer claims a fixed width. If neither the key's nor the namespace's does,
/// Flink follows each with its length.
fn is_fixed(schema: &Schema) -> bool {
    match schema {
        Schema::Enum { .. } => true,
        Schema::Tuple(fields) => fields.iter().all(is_fixed),
        _ => schema.form().simple_type().is_some_and(|simple| simple.width.is_some()),
    }
}
