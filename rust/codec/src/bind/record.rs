//! Pairs the fields of records, by name or by position.

use super::advice;
use super::layout::{Layout, Slot, Source, pack_order};
use super::rule::{Binder, Matching, Usage};
use super::shape::Shape;
use crate::datastream::Unread;
use crate::datastream::record::Record;
use crate::pairing::{self, has_names};
use crate::report::mismatch::{ABSENT, Finding, heading};
use crate::report::path::{Step, default_name};
use crate::schema::{Field, Schema};

/// A Rust field's name, if it has one, and its shape.
type RustField<'a> = (Option<&'a str>, &'a Shape);

impl Binder {
    /// Gives `None` unless both types are records.
    pub(super) fn record(&mut self, schema: &Schema, shape: &Shape) -> Option<(Schema, Layout)> {
        let (record, flink) = (Record::of(schema), schema.fields()?);
        let rust = rust_fields(shape)?;
        let sets_kind = matches!(shape, Shape::Struct(shape) if shape.has_kind);
        // A struct's field can be left out of an output, but a variant's value would be lost.
        let is_enum = matches!(shape, Shape::Struct(shape) if shape.hints.is_enum);
        if sets_kind && self.usage.writes() && record != Record::Row {
            self.report.blame(advice::lost_kind());
        }
        let by_name = pair_by_name(schema, &flink, shape, &rust);
        let is_named = by_name.is_some();
        let partners =
            by_name.unwrap_or_else(|| self.pair_by_position(record, &flink, shape, rust.len()));

        let mut children = vec![Layout::LEAF; rust.len()];
        let mut is_paired = vec![false; rust.len()];
        let mut stored = Vec::new();
        for (field, partner) in flink.iter().zip(partners) {
            let Some(index) = partner else {
                let is_needed = is_named && self.usage.writes();
                let offered = rust.iter().filter_map(|(name, _)| *name);
                let fault = is_needed.then(|| advice::missing(&field.name, false, offered));
                self.unpaired(&field.name, [heading(&field.schema), ABSENT.into()], fault);
                stored.push((
                    field.clone(),
                    Source::Unread(Unread::of(&field.schema, self.usage.is_in_job())),
                ));
                continue;
            };
            let (schema, layout) =
                self.child(Step::abridged(&field.name), &field.schema, rust[index].1);
            if is_paired[index] {
                self.report.blame(advice::repeated(&field.name));
            }
            (children[index], is_paired[index]) = (layout, true);
            stored.push((Field::new(&field.name, schema), Source::Field(index)));
        }
        for (index, (name, shape)) in
            rust.iter().enumerate().filter(|(index, _)| !is_paired[*index])
        {
            let name = name.map_or_else(|| default_name(index), str::to_owned);
            let is_needed = is_named && (!self.usage.writes() || is_enum);
            let offered = flink.iter().map(|field| field.name.as_str());
            let fault = is_needed.then(|| advice::missing(&name, true, offered));
            self.unpaired(&name, [ABSENT.into(), shape.to_string()], fault);
        }
        // A Table's row is sent whole, since an unread field there costs nothing to pass.
        let is_table = schema.is_table();
        if self.usage == Usage::ReadProjection && !is_table {
            stored.retain(|(_, source)| source.field().is_some());
            stored.sort_by_key(|(_, source)| source.field());
        }

        for (position, (_, source)) in stored.iter().enumerate() {
            if let Some(index) = source.field() {
                children[index].position = position;
            }
        }
        let order: Option<Vec<_>> = stored.iter().map(|(_, source)| source.field()).collect();
        let (fields, slots) = stored
            .into_iter()
            .map(|(field, source)| (field.clone(), Slot { name: field.name, source }))
            .unzip();
        let has_tables = is_table || children.iter().any(|child| child.column.is_some());
        let order = order.filter(|order| order.len() == rust.len() && !has_tables);
        let is_direct = order.as_ref().is_some_and(|it| it.iter().copied().eq(0..rust.len()));
        let pojo_order = order.filter(|_| record == Record::Pojo).map_or(0, |it| pack_order(&it));
        Some((
            if is_table { schema.clone() } else { schema.with_fields(fields) },
            Layout { record, is_direct, pojo_order, slots, children, ..Layout::LEAF },
        ))
    }

    /// For each Flink field, the index of the Rust field in its position.
    fn pair_by_position(
        &mut self,
        record: Record,
        flink: &[Field],
        shape: &Shape,
        arity: usize,
    ) -> Vec<Option<usize>> {
        let one_sided = match shape {
            Shape::Struct(_) => Some(advice::names_only_in_rust(shape)),
            _ => has_names(record, flink)
                .then(|| advice::names_only_in_flink(record == Record::Pojo)),
        };
        match one_sided {
            Some(advice) if self.matching == Matching::ByName => self.report.blame(advice),
            _ if flink.len() != arity => self.report.blame(advice::other_arity(flink.len(), arity)),
            _ => {}
        }
        (0..flink.len()).map(|index| (index < arity).then_some(index)).collect()
    }

    /// Reports a field that only one side has.
    fn unpaired(&mut self, name: &str, [flink, rust]: [String; 2], fault: Option<Finding>) {
        let is_in_key = self.path.iter().any(|step| matches!(step, Step::Key));
        self.path.push(Step::Field(name.to_owned()));
        self.line(flink, rust);
        self.path.pop();
        if let Some(advice) = fault.or_else(|| is_in_key.then(advice::partial_key)) {
            self.report.blame(advice);
        }
    }
}

/// For each Flink field, the index of the Rust field of its name; `None` unless both have names.
fn pair_by_name(
    schema: &Schema,
    flink: &[Field],
    shape: &Shape,
    rust: &[RustField<'_>],
) -> Option<Vec<Option<usize>>> {
    if matches!(schema, Schema::Tuple(_)) || !matches!(shape, Shape::Struct(_)) {
        return None;
    }
    let partners = pairing::by_name(flink, rust.iter().filter_map(|(name, _)| *name));
    // A struct that calls its fields f0, f1 has said which position each one means.
    let uses_default_names = partners.iter().flatten().count() == rust.len();
    (has_names(Record::of(schema), flink) || uses_default_names).then_some(partners)
}

fn rust_fields(shape: &Shape) -> Option<Vec<RustField<'_>>> {
    Some(match shape {
        Shape::Struct(shape) => {
            shape.fields.iter().map(|(name, shape)| (Some(name.as_str()), shape)).collect()
        }
        Shape::Tuple(fields) => fields.iter().map(|shape| (None, shape)).collect(),
        _ => return None,
    })
}
