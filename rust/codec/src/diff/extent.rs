//! Whether a reader stays in step with the writer. If it does, nothing can notice wrong values.

use super::Both;
use crate::datastream::collection::Collection;
use crate::datastream::record::Record;
use crate::schema::{Field, Form, Primitive, Scalar, Schema};
use crate::table::Column;

/// How a reader fares at one position of a record.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stride {
    /// It gets the whole of the writer's field in that position.
    FieldByField,
    /// It cuts a run of numbers in other places, and is in step after it, as with a Long and an
    /// Integer in either order.
    AsAWhole,
    Lost,
}

/// Whether the reader takes exactly the bytes of any of the writer's values, and refuses none.
pub(super) fn is_in_step(types: Both<&Schema>) -> bool {
    let [writer, reader] = types;
    if writer == reader {
        return true;
    }
    if let [Some(written), Some(read)] = types.map(Schema::fields) {
        let strides = strides(types, [&written, &read]);
        return written.len() == read.len() && strides.iter().all(|x| *x == Stride::FieldByField);
    }
    let has_same_frame = match types.map(Schema::is_table) {
        [true, true] => Column::of(writer).has_slots_like(Column::of(reader)),
        [false, false] => Collection::of(writer).has_flags_like(Collection::of(reader)),
        _ => false,
    };
    has_same_frame
        && match types.map(items) {
            [Form::List(written), Form::List(read)]
            | [Form::Option(written), Form::Option(read)] => is_in_step([written, read]),
            [Form::Map(a, b), Form::Map(c, d)] | [Form::Either(a, b), Form::Either(c, d)] => {
                is_in_step([a, c]) && is_in_step([b, d])
            }
            [Form::List(_) | Form::Map(..) | Form::Row(_), _]
            | [_, Form::List(_) | Form::Map(..) | Form::Row(_)] => false,
            _ if writer.is_table() => true,
            // A Timestamp's milliseconds are far too small for an Instant to refuse.
            _ => {
                let instants = [Scalar::Timestamp, Scalar::Instant].map(Schema::Scalar);
                types == instants.each_ref()
                    || width(writer).is_some_and(|x| Some(x) == width(reader))
            }
        }
}

/// For each position that both records have, how the reader fares there.
pub(super) fn strides(types: Both<&Schema>, [written, read]: Both<&[Field]>) -> Vec<Stride> {
    let frames = types.map(|schema| (schema.is_table(), Record::of(schema)));
    let (is_table, record) = frames[0];
    // How many bytes the reader is ahead, while that is known.
    let mut lead = (frames[0] == frames[1]).then_some(0);
    let mut strides = Vec::new();
    let mut run_start = 0;
    for (written, read) in written.iter().zip(read) {
        let types = [&written.schema, &read.schema];
        if lead == Some(0) && is_in_step(types) {
            strides.push(Stride::FieldByField);
            run_start = strides.len();
            continue;
        }
        strides.push(Stride::Lost);
        // A Table's slots do not depend on each other.
        if !is_table {
            let widths = width(types[0]).zip(width(types[1])).filter(|_| record != Record::Pojo);
            lead = lead.zip(widths).map(|(lead, (w, r))| lead + r.cast_signed() - w.cast_signed());
            if lead == Some(0) {
                strides[run_start..].fill(Stride::AsAWhole);
                run_start = strides.len();
            }
        }
    }
    strides
}

/// A type's form, where `byte[]` is a list like any other array.
pub(super) fn items(schema: &Schema) -> Form<'_> {
    match schema.form() {
        Form::Bytes if !schema.is_table() => Form::List(Primitive::Byte.schema()),
        form => form,
    }
}

/// The width of a type to which any bytes are a value.
fn width(schema: &Schema) -> Option<usize> {
    match schema {
        Schema::Primitive(primitive) => Some(primitive.width()),
        Schema::Scalar(Scalar::Date | Scalar::Time) => Some(Primitive::Long.width()),
        _ => None,
    }
}
