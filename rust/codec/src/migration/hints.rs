//! What a Rust type says about the types that it had before.

use crate::schema::Schema;

/// Gives a default's bytes under a Flink type, or `None` for a null.
type EncodeDefault = fn(&Schema) -> Result<Option<Vec<u8>>, String>;

/// A struct's hints. They stay in its library, and are no part of its shape's identity.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Whether the fields are an enum's variants, of which one is set.
    pub is_enum: bool,
    /// Empty, or one for each field.
    pub fields: Vec<FieldHint>,
}

/// One field's attributes.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldHint {
    /// The names that it has had.
    pub aliases: &'static [&'static str],
    /// Its value in a saved state that lacks it.
    pub default: Option<EncodeDefault>,
}

impl PartialEq for Hints {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Hints {}
