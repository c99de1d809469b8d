//! Gives a state's Rows the field names of a type that the caller supplies.
//!
//! Nothing else is taken from that type, so the savepoint alone decides how bytes are read.

use std::mem::discriminant;

use ferrow_codec::internal::{Form, default_name, diff};
use ferrow_codec::{Field, Mismatch, Schema};

use crate::error::{Error, Result};
use crate::state::{BYTES, State};

impl State {
    /// `given` is the type of the whole list or map, or just of its elements or values.
    pub(crate) fn with_names(&self, given: &Schema) -> Result<Self> {
        let mut given = given.clone();
        forget_what_is_not_recorded(&mut given);
        let (whole, mut state) = (self.value_type(), self.clone());
        let reports = [&whole, &self.item].map(|stored| differences(stored, &given));
        match reports {
            [_, of_item] if !of_item.matters() => name(&mut state.item, &given),
            [of_whole, _] if !of_whole.matters() => {
                let parts = state.map_key.iter_mut().chain([&mut state.item]);
                parts.zip(given.parts()).for_each(|(stored, given)| name(stored, given));
            }
            [of_whole, of_item] => {
                let means_whole = discriminant(&whole.form()) == discriminant(&given.form());
                return Err(Error::WrongType(if means_whole { of_whole } else { of_item }));
            }
        }
        Ok(state)
    }
}

/// That a savepoint has no names is the reason for giving a type, and no fault of that type.
fn differences(stored: &Schema, given: &Schema) -> Mismatch {
    diff(stored, given).without("names lost")
}

/// A snapshot does not tell a pickle from other bytes, and its `NOT NULL` is not to be trusted.
fn forget_what_is_not_recorded(given: &mut Schema) {
    match given {
        Schema::Pickled => *given = BYTES,
        Schema::Table(sql) => sql.is_nullable = true,
        _ => {}
    }
    given.parts_mut().into_iter().for_each(forget_what_is_not_recorded);
}

/// Copies names between two types of one layout.
fn name(stored: &mut Schema, given: &Schema) {
    if let (Form::Row(unnamed), Form::Row(named)) = (stored.form(), given.form())
        && unnamed.iter().enumerate().all(|(index, field)| field.name == default_name(index))
    {
        let fields = unnamed.iter().zip(named);
        let fields = fields.map(|(stored, given)| Field::new(&given.name, stored.schema.clone()));
        *stored = stored.with_fields(fields.collect());
    }
    let parts = stored.parts_mut().into_iter().zip(given.parts());
    parts.for_each(|(stored, given)| name(stored, given));
}
