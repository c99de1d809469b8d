//! Types as the `toString()` of Flink's Scala API prints them. Their parts may be Java's.

use super::cursor::Cursor;
use super::error::{Parsed, refuse};
use super::fields::Names;
use super::java::Java;
use crate::schema::Schema;

/// A Row or a Tuple that is written with its package is no case class.
const JAVA_PACKAGES: [&str; 3] = ["java.", "org.apache.flink.types.", "org.apache.flink.api.java."];

enum Sort {
    CaseClass,
    Option,
    Traversable,
    Refused(&'static str),
}

fn sort(mut cursor: Cursor) -> Option<Sort> {
    let begins = |tokens: &[&str]| { cursor }.eat_all(tokens);
    Some(match () {
        () if begins(&["Option", "["]) => Sort::Option,
        () if begins(&["class", "scala", "."]) || begins(&["interface", "scala", "."]) => {
            Sort::Traversable
        }
        () if begins(&["Either", "["]) => Sort::Refused(
            "Ferrow has no type for Scala's Either; `Either <L, R>`, which is Java's, reads its bytes",
        ),
        () if begins(&["Try", "["]) => {
            Sort::Refused("a Try's failure is written with Kryo, which only Java can read")
        }
        () => {
            let class = cursor.class_name().ok()?;
            // Without a package, a mistyped `Row` would pass for a case class.
            let is_case_class = class.contains(['.', '$'])
                && !class.contains('[')
                && !JAVA_PACKAGES.iter().any(|package| class.starts_with(package))
                && cursor.eat("(")
                && Names::default().identifier(&mut cursor).is_ok()
                && cursor.sees(":");
            is_case_class.then_some(Sort::CaseClass)?
        }
    })
}

pub(super) fn is_next(cursor: Cursor) -> bool {
    sort(cursor).is_some()
}

/// Reads a Scala type, if one is next.
pub(super) fn schema(java: &mut Java, cursor: &mut Cursor) -> Parsed<Option<Schema>> {
    let Some(sort) = sort(*cursor) else { return Ok(None) };
    Ok(Some(match sort {
        Sort::CaseClass => {
            let class = cursor.class_name()?.to_owned();
            cursor.expect("(")?;
            Schema::CaseClass { class, fields: java.fields(cursor, ")")? }
        }
        Sort::Option => {
            cursor.word();
            Schema::Option(element(java, cursor)?)
        }
        Sort::Traversable => {
            let mut class = format!("{} {}", cursor.word().to_lowercase(), cursor.word());
            while cursor.eat(".") {
                class = class + "." + cursor.word();
            }
            Schema::Traversable { class, element: element(java, cursor)? }
        }
        Sort::Refused(problem) => return refuse(cursor.offset(), problem),
    }))
}

fn element(java: &mut Java, cursor: &mut Cursor) -> Parsed<Box<Schema>> {
    cursor.expect("[")?;
    let element = java.part(cursor)?;
    cursor.expect("]")?;
    Ok(element.into())
}
