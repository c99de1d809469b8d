//! The place that each part has in its type.

use super::{Form, Schema, SqlType};
use crate::datastream::BareNull;
use crate::datastream::collection::{Collection, Flag};
use crate::datastream::record::Record;
use crate::report::path::{Step, default_name};

/// A type directly inside another.
pub struct Child<'a> {
    /// The way to it from its parent.
    pub step: Step,
    /// Its type.
    pub schema: &'a Schema,
    /// Whether Flink can write a null in this place.
    pub can_be_null: bool,
}

impl Schema {
    /// Each of [`Self::parts`], with its place.
    #[doc(hidden)]
    pub fn children(&self) -> Vec<Child<'_>> {
        let has_item_flags = Collection::of(self).item_flag != Flag::None;
        let children = self.parts().into_iter().enumerate().map(|(index, schema)| {
            let (step, has_flag) = match (self.form(), index) {
                (Form::Row(fields) | Form::Pojo(fields), _) => {
                    (Step::Field(fields[index].name.clone()), Record::of(self) != Record::Tuple)
                }
                (Form::Tuple(_), _) => (Step::Field(default_name(index)), false),
                (Form::Map(..), 0) => (Step::Key, has_item_flags),
                (Form::Map(..), _) => (Step::Value, true),
                (Form::Either(..), 0) => (Step::Left, false),
                (Form::Either(..), _) => (Step::Right, false),
                (Form::Option(_), _) => (Step::Get, false),
                _ => (Step::Each, has_item_flags),
            };
            let can_be_null = match (self, schema) {
                (Self::Either(..), _) => false,
                (Self::Table(_), &Self::Table(SqlType { is_nullable, .. })) => is_nullable,
                _ => has_flag || BareNull::of(schema).is_possible(),
            };
            Child { step, schema, can_be_null }
        });
        children.collect()
    }
}
