//! Gives a state's Rows the field names of a type that the caller supplies, or that Ferrow stored.
//!
//! Nothing else is taken from that type, so the savepoint alone decides how bytes are read.

use std::mem::discriminant;

use ferrow_codec::internal::{Change, Form, NAMES_LOST, has_default_names};
use ferrow_codec::{Field, Schema};
use ferrow_protocol::decode_stored_types;

use crate::error::{Error, Result};
use crate::folder::{Folder, Region};
use crate::operator::Operator;
use crate::state::{BYTES, State};

/// Larger raw state is some other operator's, and is not read.
const MAX_STORED_BYTES: u64 = 1 << 20;

/// The types in an operator's raw state, if Ferrow wrote it.
pub(crate) fn stored_types(raw: &Region, folder: &dyn Folder) -> Option<Vec<(String, Schema)>> {
    let size = Some(raw.size).filter(|size| *size <= MAX_STORED_BYTES)?;
    let mut bytes = Vec::new();
    raw.open(folder).ok()?.whole().ok()?.append(size, &mut bytes).ok()?;
    decode_stored_types(&bytes)
}

impl Operator<'_> {
    /// The state with the names that Ferrow stored beside it, if they fit.
    pub(crate) fn named(&self, state: State) -> State {
        let stored = |wanted: &str| self.stored_types.iter().find(|(name, _)| name == wanted);
        let named = stored(&state.name).and_then(|(_, whole)| state.with_names(whole).ok());
        let mut state = named.unwrap_or(state);
        if let (Some(key), Some((_, stored))) = (&mut state.key, stored(""))
            && change(key, stored).is_fine()
        {
            name(key, stored);
        }
        state
    }
}

impl State {
    /// `given` is the type of the whole list or map, or just of its elements or values.
    pub(crate) fn with_names(&self, given: &Schema) -> Result<Self> {
        let (whole, mut state) = (self.value_type(), self.clone());
        let reports = [&whole, &self.item].map(|stored| change(stored, given));
        match reports {
            [_, of_item] if of_item.is_fine() => name(&mut state.item, given),
            [of_whole, _] if of_whole.is_fine() => {
                let parts = state.map_key.iter_mut().chain([&mut state.item]);
                parts.zip(given.parts()).for_each(|(stored, given)| name(stored, given));
            }
            [of_whole, of_item] => {
                let means_whole = discriminant(&whole.form()) == discriminant(&given.form());
                let change = if means_whole { of_whole } else { of_item };
                return Err(Error::WrongType(change.into()));
            }
        }
        Ok(state)
    }
}

/// That a savepoint has no names is the reason for giving a type, and no fault of that type.
fn change(stored: &Schema, given: &Schema) -> Change {
    let mut given = given.clone();
    forget_what_is_not_recorded(&mut given);
    let change = Change::new(stored, &given);
    Change { bytes: change.bytes.without(NAMES_LOST), ..change }
}

/// A snapshot does not tell a pickle from other bytes, and has `NOT NULL` only inside a SQL type.
fn forget_what_is_not_recorded(given: &mut Schema) {
    match given {
        Schema::Pickled => *given = BYTES,
        Schema::Table(sql) => sql.is_nullable = true,
        _ => given.parts_mut().into_iter().for_each(forget_what_is_not_recorded),
    }
}

/// Copies names between two types of one layout.
fn name(stored: &mut Schema, given: &Schema) {
    if let (Form::Row(unnamed), Form::Row(named)) = (stored.form(), given.form())
        && has_default_names(unnamed)
    {
        let fields = unnamed.iter().zip(named);
        let fields = fields.map(|(stored, given)| Field::new(&given.name, stored.schema.clone()));
        *stored = stored.with_fields(fields.collect());
    }
    let parts = stored.parts_mut().into_iter().zip(given.parts());
    parts.for_each(|(stored, given)| name(stored, given));
}
