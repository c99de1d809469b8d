//! POJOs and enums, whose snapshots name the class and its fields or constants.

use std::collections::{HashMap, HashSet};

use super::{Resolver, greatest};
use crate::diff::Both;
use crate::diff::value::contrast;
use crate::pairing::by_name;
use crate::report::path::Name;
use crate::report::restore::{Compatibility, Topic};
use crate::report::terminal::Printable;
use crate::schema::{Field, Schema};

/// The constants of each enum class that lists them.
pub(super) type Enums<'a> = HashMap<&'a str, HashSet<&'a String>>;

pub(super) fn enums_in(schema: &Schema) -> Enums<'_> {
    let listed = all_types(schema).into_iter().filter_map(|part| match part {
        Schema::Enum { class, constants } if !constants.is_empty() => {
            Some((class.as_str(), constants.iter().collect()))
        }
        _ => None,
    });
    listed.collect()
}

/// A type, and those inside it at every depth.
fn all_types(schema: &Schema) -> Vec<&Schema> {
    [schema].into_iter().chain(schema.parts().into_iter().flat_map(all_types)).collect()
}

impl Resolver<'_> {
    pub(super) fn other_class(&mut self, classes: Both<&str>) -> Compatibility {
        let classes = contrast(classes.map(|class| Printable(class).to_string()));
        self.refuse(format!("{classes}, and a savepoint names the class"))
    }

    pub(super) fn pojo(&mut self, [written, read]: Both<&[Field]>) -> Compatibility {
        let partners = |of, among: &[Field]| by_name(of, among.iter().map(|it| it.name.as_str()));
        let saved =
            greatest(written.iter().zip(partners(written, read)).map(|(field, partner)| {
                self.in_field(&field.name, |resolver| match partner {
                    Some(index) => resolver.types([&field.schema, &read[index].schema]),
                    None => resolver.dropped(&field.schema),
                })
            }));
        let added = read.iter().zip(partners(read, written)).filter(|(_, saved)| saved.is_none());
        saved.max(greatest(added.map(|(field, _)| {
            let text = "it is new, and has its default in restored values";
            self.in_field(&field.name, |resolver| resolver.note(Topic::Changed, text));
            Compatibility::AfterMigration
        })))
    }

    /// Flink still reads a dropped field, with the classes that the new job has.
    fn dropped(&mut self, schema: &Schema) -> Compatibility {
        self.note(Topic::Changed, "its saved values are dropped");
        let mut has_class = false;
        for part in all_types(schema) {
            if let Schema::Enum { class, constants } = part
                && let Some(kept) = self.readers_enums.get(class.as_str())
                && let Some(lost) = constants.iter().find(|constant| !kept.contains(constant))
            {
                return self.lost_constant(class, lost);
            }
            has_class |=
                part.is_opaque() || matches!(part, Schema::Enum { .. } | Schema::Pojo { .. });
        }
        if has_class {
            self.assume(
                "the job keeps the classes of this field, which Flink needs to read past it",
            );
        }
        Compatibility::AfterMigration
    }

    pub(super) fn constants(&mut self, class: &str, constants: Both<&[String]>) -> Compatibility {
        let [written, read] = constants;
        if written.is_empty() || read.is_empty() {
            let advice = Schema::enum_advice(class);
            return self.assume(format!(
                "the constants are unchanged, for Flink refuses if one is gone; on both sides, {advice}"
            ));
        }
        if written == read {
            return Compatibility::AsIs;
        }
        let kept: HashSet<_> = read.iter().collect();
        if let Some(lost) = written.iter().find(|constant| !kept.contains(constant)) {
            return self.lost_constant(class, lost);
        }
        self.note(
            Topic::Changed,
            "Flink finds the saved constants by name, so each keeps its meaning",
        );
        Compatibility::Reconfigured
    }

    fn lost_constant(&mut self, class: &str, lost: &str) -> Compatibility {
        let (class, lost) = (Printable(class), Name(lost));
        self.refuse(format!(
            "the reader's {class} has no {lost}, and a savepoint names every constant"
        ))
    }
}
