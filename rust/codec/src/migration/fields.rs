//! Which saved field each declared field takes over, and what becomes of the others.

use super::{FieldHint, Planner, Source};
use crate::bind::{Shape, StructShape};
use crate::report::path::{Name, Step};
use crate::schema::{Field, has_default_names};

/// A field of the declared Row, with its Rust side.
struct Declared<'a> {
    field: &'a Field,
    shape: &'a Shape,
    hint: FieldHint,
}

impl<'a> Declared<'a> {
    fn of(field: &'a Field, rust: &'a StructShape) -> Option<Self> {
        let index = rust.fields.iter().position(|(name, _)| *name == field.name)?;
        let hint = rust.hints.fields.get(index).copied().unwrap_or_default();
        Some(Self { field, shape: &rust.fields[index].1, hint })
    }
}

impl Planner {
    pub(super) fn fields(
        &mut self,
        saved: &[Field],
        declared: &[Field],
        rust: &StructShape,
    ) -> Vec<Source> {
        let is_named = has_default_names(saved) == has_default_names(declared);
        let all: Option<Vec<_>> = declared.iter().map(|it| Declared::of(it, rust)).collect();
        let Some(declared) = all.filter(|_| is_named || saved.is_empty() || declared.is_empty())
        else {
            self.refuse("has field names in only one of its two types. Give it its old type back");
            return Vec::new();
        };

        let origins: Vec<_> = declared.iter().map(|field| self.origin(field, saved)).collect();
        let added = declared.iter().zip(&origins).filter(|(_, origin)| origin.is_none());
        let added: Vec<_> = added.map(|(field, _)| field).collect();
        for (index, field) in saved.iter().enumerate() {
            let heirs = origins.iter().filter(|origin| **origin == Some(index)).count();
            self.within(step(field), |planner| match heirs {
                0 => planner.check_dropped(field, &added, rust.hints.is_enum),
                1 => {}
                _ => planner.refuse("is claimed by two of today's fields. Remove an alias of it"),
            });
        }
        let sources = declared.iter().zip(origins).map(|(field, origin)| {
            self.within(step(field.field), |planner| match origin {
                Some(index) => Source::Saved(
                    index,
                    planner.value(&saved[index].schema, &field.field.schema, field.shape),
                ),
                None => Source::Added(planner.first_value(field)),
            })
        });
        sources.collect()
    }

    /// The position of the saved field of this name, or else of one of its aliases.
    fn origin(&mut self, declared: &Declared<'_>, saved: &[Field]) -> Option<usize> {
        let find = |name: &str| saved.iter().position(|field| field.name == name);
        find(&declared.field.name).or_else(|| {
            let mut found = declared.hint.aliases.iter().filter_map(|alias| find(alias));
            let first = found.next();
            if found.any(|other| Some(other) != first) {
                let problem = "has two aliases that were both saved. Keep only the right one";
                self.within(step(declared.field), |planner| planner.refuse(problem));
            }
            first
        })
    }

    fn check_dropped(&mut self, dropped: &Field, added: &[&Declared<'_>], is_variant: bool) {
        let could_follow = |added: &&&Declared<'_>| {
            super::plan_migration(&dropped.schema, &added.field.schema, added.shape).is_ok()
        };
        let alias = format!("#[ferrow(alias = {:?})]", dropped.name);
        if is_variant {
            self.refuse(&format!(
                "is a variant that is gone, and saved values may have it. Put it back, or if it was renamed give the new one {alias}"
            ));
        } else if self.is_in_key {
            self.refuse(&format!(
                "is gone from a key, so two keys could become one. Put it back, or if it was renamed give the new one {alias}"
            ));
        } else if let Some(added) = added.iter().find(could_follow) {
            let (old, new) = (Name(&dropped.name), Name(&added.field.name));
            self.refuse(&format!(
                "is gone, and {new} is new and could hold its values. If it was renamed, give {new} {alias}. If not, make two changes with a savepoint between them: drop {old}, and then add {new}"
            ));
        }
    }

    /// What an added field holds in the values that were saved without it.
    fn first_value(&mut self, Declared { field, shape, hint }: &Declared<'_>) -> Option<Vec<u8>> {
        let problem = match hint.default.map(|encode| encode(&field.schema)) {
            Some(Ok(bytes)) => return bytes,
            None if matches!(shape, Shape::Option(_)) => return None,
            Some(Err(error)) => format!("has a default that cannot be written: {error}"),
            None => {
                "is new, and the saved values have nothing for it. Make it an Option, or give it #[ferrow(default)]".to_owned()
            }
        };
        self.refuse(&problem);
        None
    }
}

fn step(field: &Field) -> Step {
    Step::Field(field.name.clone())
}
