//! Whether a reader stays in step with the writer. If it does, nothing can notice wrong values.

use super::{Both, is_table};
use crate::schema::{Field, Form, Primitive, Scalar, Schema};
use crate::table::Column;
use crate::wire::collection::Collection;
use crate::wire::record::Record;

/// Whether the reader takes exactly the bytes of any of the writer's values, and refuses none.
pub(super) fn is_in_step(types: Both<&Schema>) -> bool {
    let [writer, reader] = types;
    if writer == reader {
        return true;
    }
    if let [Some(written), Some(read)] = types.map(Schema::fields) {
        return is_table(writer) == is_table(reader)
            && Record::of(writer) == Record::of(reader)
            && are_in_step([&written, &read]);
    }
    let has_same_frame = match types.map(is_table) {
        [true, true] => Column::of(writer).has_slots_like(Column::of(reader)),
        [false, false] => Collection::of(writer).has_flags_like(Collection::of(reader)),
        _ => false,
    };
    has_same_frame
        && match types.map(items) {
            [Form::List(written), Form::List(read)] => is_in_step([written, read]),
            [Form::Map(a, b), Form::Map(c, d)] | [Form::Either(a, b), Form::Either(c, d)] => {
                is_in_step([a, c]) && is_in_step([b, d])
            }
            [Form::List(_) | Form::Map(..) | Form::Row(_), _]
            | [_, Form::List(_) | Form::Map(..) | Form::Row(_)] => false,
            _ if is_table(writer) => true,
            // A Timestamp's milliseconds are far too small for an Instant to refuse.
            _ => {
                let instants = [Scalar::Timestamp, Scalar::Instant].map(Schema::Scalar);
                types == instants.each_ref() || fill_the_same_bytes([[writer], [reader]])
            }
        }
}

/// The same for two records' fields, position by position.
pub(super) fn are_in_step([written, read]: Both<&[Field]>) -> bool {
    written.len() == read.len()
        && written.iter().zip(read).all(|(w, r)| is_in_step([&w.schema, &r.schema]))
}

/// Whether the fields that differ are numbers that add up to one width, as a Long and an Integer
/// do in either order. They stay in step while there is nothing between them.
pub(super) fn are_in_step_as_a_whole([written, read]: Both<&[Field]>) -> bool {
    let differs = |(w, r): (&Field, &Field)| !is_in_step([&w.schema, &r.schema]);
    let pairs = || written.iter().zip(read);
    let ends = pairs().position(differs).zip(pairs().rposition(differs));
    written.len() == read.len()
        && ends.is_some_and(|(first, last)| {
            let run = |fields| <[Field]>::iter(fields).map(|field| &field.schema);
            fill_the_same_bytes([run(&written[first..=last]), run(&read[first..=last])])
        })
}

/// A type's form, where `byte[]` is a list like any other array.
fn items(schema: &Schema) -> Form<'_> {
    match schema.form() {
        Form::Bytes if !is_table(schema) => Form::List(Primitive::Byte.schema()),
        form => form,
    }
}

fn fill_the_same_bytes<'a>(runs: Both<impl IntoIterator<Item = &'a Schema>>) -> bool {
    let [written, read] = runs.map(|run| run.into_iter().map(width).sum::<Option<usize>>());
    written.is_some() && written == read
}

/// The width of a type to which any bytes are a value.
fn width(schema: &Schema) -> Option<usize> {
    match schema {
        Schema::Primitive(primitive) => Some(primitive.width()),
        Schema::Scalar(Scalar::Date | Scalar::Time) => Some(Primitive::Long.width()),
        _ => None,
    }
}
