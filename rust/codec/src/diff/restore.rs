//! Whether state that was saved under one type may be restored under another.

use super::diff;
use crate::report::mismatch::{Mismatch, NAMES_LOST};
use crate::schema::{Field, Schema};

/// The differences, unless every value would arrive under the name that it was saved with.
///
/// A Row with default names on either side is taken by position.
pub fn misread_state(saved: &Schema, declared: &Schema) -> Option<Mismatch> {
    let (mut saved, mut declared) = (saved.clone(), declared.clone());
    leave_to_flink(&mut saved, &mut declared);
    Some(diff(&saved, &declared).without(NAMES_LOST)).filter(Mismatch::matters)
}

/// Flink's snapshots do name a POJO's fields and an enum's constants, and it migrates those itself.
fn leave_to_flink(saved: &mut Schema, declared: &mut Schema) {
    match (&mut *saved, &mut *declared) {
        (Schema::Enum { .. }, Schema::Enum { .. }) => saved.clone_from(declared),
        (Schema::Pojo { fields: saved, .. }, Schema::Pojo { fields: declared, .. }) => {
            keep_shared(saved, declared);
            keep_shared(declared, saved);
        }
        _ => {}
    }
    let parts = saved.parts_mut().into_iter().zip(declared.parts_mut());
    parts.for_each(|(saved, declared)| leave_to_flink(saved, declared));
}

fn keep_shared(fields: &mut Vec<Field>, others: &[Field]) {
    fields.retain(|field| others.iter().any(|other| other.name == field.name));
}
