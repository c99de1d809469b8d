//! Differences between the fields of two records.

use super::align::Partners;
use super::extent::{Stride, strides};
use super::value::{OUT_OF_STEP, retyped};
use super::{Both, Differ};
use crate::datastream::record::Record;
use crate::pairing::{self, has_names, letters};
use crate::report::mismatch::{ABSENT, Effect, Finding, NAMES_LOST, heading};
use crate::report::path::{Name, Step, abridged};
use crate::schema::{Field, Schema};

const READ_AS_WRITTEN: &str = "read with the writer's fields, and change them afterwards";

struct Records<'a> {
    types: Both<&'a Schema>,
    fields: Both<&'a [Field]>,
    strides: Vec<Stride>,
    /// The worst of them, or lost if one side has more fields.
    whole: Stride,
}

impl Differ {
    pub(super) fn record(&mut self, types: Both<&Schema>, fields: Both<&[Field]>) {
        let records = Records::new(types, fields);
        let [written, read] = fields;
        let is_named = [0, 1].map(|side| has_names(Record::of(types[side]), fields[side]));
        // A side that calls its fields f1, f0 has said which position each one means.
        let shared = pairing::by_name(written, read.iter().map(|field| field.name.as_str()));
        let by_name = is_named == [true; 2] || is_named != [false; 2] && !shared.contains(&None);
        let partners = if by_name { Partners::by_name(fields) } else { Partners::by_type(fields) };
        let has_lost_names = !by_name
            && is_named[0] != is_named[1]
            && !read.is_empty()
            && !types.map(Record::of).contains(&Record::Tuple);
        self.blame(has_lost_names.then(|| names_lost(is_named[0])));

        let moved = partners.moved();
        let sorted = records.sorted_order(&moved).filter(|_| by_name);
        let is_explained = sorted.is_some();
        self.blame(sorted);
        for (index, field) in written.iter().enumerate() {
            // With no names on the writer's side, the reader's say more.
            let partner = partners.0[0][index];
            let named = partner.filter(|_| !is_named[0]).map_or(field, |partner| &read[partner]);
            self.path.push(Step::abridged(if is_named[1] { &named.name } else { &field.name }));
            match partner {
                None => {
                    self.line([heading(&field.schema), ABSENT.into()], [records.dropped(index)])
                }
                Some(partner) => {
                    let is_moved = moved[index] && index != partner && !is_explained;
                    let found = [
                        is_moved.then(|| records.moved([index, partner])),
                        other_name([field, &read[partner]], index == partner).filter(|_| by_name),
                    ];
                    let types = [&field.schema, &read[partner].schema];
                    let cells = cells(types, [index, partner]);
                    if let Some(recut) = records.recut([index, partner]) {
                        self.line(cells, found.into_iter().flatten().chain([recut]));
                    } else {
                        self.value(types, cells, found.into_iter().flatten().collect());
                    }
                }
            }
            self.path.pop();
        }
        for (index, field) in
            read.iter().enumerate().filter(|(index, _)| partners.0[1][*index].is_none())
        {
            self.path.push(Step::abridged(&field.name));
            self.line([ABSENT.into(), heading(&field.schema)], [records.added(index)]);
            self.path.pop();
        }
    }
}

impl<'a> Records<'a> {
    fn new(types: Both<&'a Schema>, fields: Both<&'a [Field]>) -> Self {
        let strides = strides(types, fields);
        let worst = strides.iter().copied().max().filter(|_| fields[0].len() == fields[1].len());
        Self { types, fields, strides, whole: worst.unwrap_or(Stride::Lost) }
    }

    fn stride(&self, index: usize) -> Stride {
        self.strides.get(index).copied().unwrap_or(Stride::Lost)
    }

    /// Adds what becomes of the reader's field at `index`, given the worst stride that it meets.
    fn with_outcome(&self, finding: Finding, index: usize, worst: Stride) -> Finding {
        match self.stride(index).max(worst) {
            Stride::FieldByField => {
                let [written, read] = self.fields.map(|fields| short(&fields[index]));
                let outcome = if written == read {
                    let [written, read] = self.fields.map(|fields| heading(&fields[index].schema));
                    format!("the reader takes the writer's {} field, of type {written}, for its own {read}, with no error", ordinal(index))
                } else {
                    format!("the reader's {read} gets the writer's {written}, with no error")
                };
                finding.causing(Effect::Silent, outcome)
            }
            Stride::AsAWhole => finding.causing(
                Effect::Silent,
                "the widths add up, so the numbers are cut in the wrong places, with no error unless one is null",
            ),
            Stride::Lost if self.types.map(Schema::is_table) == [true; 2] => finding.causing(
                Effect::Unpredictable,
                "from here on the reader looks in slots that are not meant for it",
            ),
            Stride::Lost => finding.causing(Effect::Unpredictable, OUT_OF_STEP),
        }
    }

    fn moved(&self, [writer, reader]: Both<usize>) -> Finding {
        let problem = format!(
            "it is the writer's {} field and the reader's {}",
            ordinal(writer),
            ordinal(reader)
        );
        let fix = "put the reader's fields in the writer's order";
        self.with_outcome(Finding::new("moved", problem, fix), reader, self.stride(writer))
    }

    /// A number of another width, where its neighbours make up for that.
    fn recut(&self, [writer, reader]: Both<usize>) -> Option<Finding> {
        let types = [&self.fields[0][writer].schema, &self.fields[1][reader].schema];
        (writer == reader && types[0] != types[1] && self.stride(writer) == Stride::AsAWhole)
            .then(|| self.with_outcome(retyped(types), writer, Stride::AsAWhole))
    }

    /// The one cause of every move, if a POJO is on one side only.
    fn sorted_order(&self, moved: &[bool]) -> Option<Finding> {
        let first = moved.iter().position(|is_moved| *is_moved)?;
        let is_pojo = self.types.map(|schema| Record::of(schema) == Record::Pojo);
        let is_sorted = self.fields.map(|fields| fields.is_sorted_by_key(|field| &field.name));
        // Two fields in the wrong order are sorted one way or the other.
        let side = (0..2).find(|side| is_pojo[*side] && !is_pojo[1 - side]).or_else(|| {
            (0..2).find(|side| {
                is_sorted[*side] && moved.iter().filter(|is_moved| **is_moved).count() > 2
            })
        })?;
        let problem = format!(
            "the {}'s fields are sorted by name, as Flink sorts a POJO's, and the other's are not",
            ["writer", "reader"][side]
        );
        let fix = "put the reader's fields in the writer's order, which is not the order in a POJO's source";
        Some(self.with_outcome(Finding::new("sorted order", problem, fix), first, self.whole))
    }

    fn dropped(&self, index: usize) -> Finding {
        let problem = format!("the reader lacks the writer's {} field", ordinal(index));
        let finding = Finding::new("dropped", problem, READ_AS_WRITTEN);
        if index < self.fields[1].len() || self.types.iter().any(|schema| schema.is_table()) {
            return self.with_outcome(finding, index, self.whole);
        }
        finding.causing(
            Effect::Unpredictable,
            "its bytes are left over, and are taken for whatever comes next",
        )
    }

    fn added(&self, index: usize) -> Finding {
        let problem = format!("the writer lacks the reader's {} field", ordinal(index));
        self.with_outcome(Finding::new("added", problem, READ_AS_WRITTEN), index, self.whole)
    }
}

fn other_name(fields: Both<&Field>, is_in_place: bool) -> Option<Finding> {
    let [writer, reader] = fields.map(|field| field.name.as_str());
    let [written, read] = fields.map(short);
    let kind = if letters(writer) == letters(reader) { "letter case" } else { "renamed" };
    let arrives = if is_in_place { "the value arrives, but " } else { "" };
    (writer != reader).then(|| {
        Finding::new(kind, format!("the reader calls it {read}"), "use one name on both sides")
            .causing(Effect::Error, format!("{arrives}whatever asks for {written} by name fails"))
    })
}

fn names_lost(has_writer_names: bool) -> Finding {
    let side = if has_writer_names { "reader" } else { "writer" };
    Finding::new(
        NAMES_LOST,
        format!("the {side}'s fields have only the default names f0, f1 and so on"),
        "name them in their real order, with Types.ROW_NAMED",
    )
    .causing(
        Effect::Error,
        "whatever goes by name fails, and swapped fields of one type would pass unseen",
    )
}

/// Each side's type, and its position if they differ.
fn cells(types: Both<&Schema>, indexes: Both<usize>) -> Both<String> {
    [0, 1].map(|side| match indexes[0] == indexes[1] {
        true => heading(types[side]),
        false => format!("{} ({})", heading(types[side]), ordinal(indexes[side])),
    })
}

pub(super) fn short(field: &Field) -> String {
    Name(&abridged(&field.name, 100)).to_string()
}

fn ordinal(index: usize) -> String {
    let number = index + 1;
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        _ => "rd",
    };
    format!("{number}{suffix}")
}
