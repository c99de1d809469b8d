//! The binding rule. Every check of a Rust type against a Flink type goes through [`bind`].

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::advice;
use super::layout::{Layout, Leaf, Slot, Source};
use super::mismatch::{Advice, Mismatch, heading};
use super::shape::Shape;
use crate::path::{self, Step, default_name};
use crate::schema::{Field, Form, Primitive, Scalar, Schema, has_default_names};
use crate::table::Column;
use crate::wire::BareNull;
use crate::wire::collection::Collection;
use crate::wire::record::Record;

const ABSENT: &str = "-";

/// What the Rust side does with the bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Reads them as they are.
    Read,
    /// Reads a job's batches, which will hold only the fields it needs, in its order.
    ReadProjection,
    /// Writes them.
    Write,
    /// Writes a job's results, which only Ferrow's Java reads.
    WriteResults,
}

impl Usage {
    fn writes(self) -> bool {
        matches!(self, Self::Write | Self::WriteResults)
    }

    fn is_in_job(self) -> bool {
        matches!(self, Self::ReadProjection | Self::WriteResults)
    }
}

/// What to do with a record whose fields have names on one side only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// Refuse it.
    ByName,
    /// Pair its fields in order.
    ByPosition,
}

/// Binds a Rust type to a Flink type.
///
/// Gives the type of the bytes, which differs from `schema` only for a projection, and the Rust
/// type's layout in them.
pub fn bind(
    schema: &Schema,
    shape: &Shape,
    usage: Usage,
    matching: Matching,
) -> Result<(Schema, Layout), Mismatch> {
    let mut binder = Binder { usage, matching, path: Vec::new(), report: Mismatch::default() };
    let bound = binder.value(schema, shape);
    if binder.report.is_empty() { Ok(bound) } else { Err(binder.report) }
}

/// Walks both types to the end, so that one report holds every fault.
struct Binder {
    usage: Usage,
    matching: Matching,
    path: Vec<Step>,
    report: Mismatch,
}

/// A Rust field's name, if it has one, and its shape.
type RustField<'a> = (Option<&'a str>, &'a Shape);

impl Binder {
    fn value(&mut self, schema: &Schema, shape: &Shape) -> (Schema, Layout) {
        self.line(heading(schema), shape.to_string());
        let (wire, mut layout) = self.parts(schema, shape.required()).unwrap_or_else(|| {
            self.report.blame(advice::other_type(schema, shape.required(), self.path.is_empty()));
            (schema.clone(), Layout::LEAF)
        });
        layout.null = match layout.leaf {
            Leaf::Opaque(_) => BareNull::OPAQUE,
            _ => BareNull::of(schema),
        };
        layout.column = matches!(schema, Schema::Table(_)).then(|| Column::of(schema));
        layout.collection = Collection::of(schema);
        (wire, layout)
    }

    fn child(&mut self, step: Step, schema: &Schema, shape: &Shape) -> (Schema, Layout) {
        self.path.push(step);
        let bound = self.value(schema, shape);
        self.path.pop();
        bound
    }

    fn line(&mut self, flink: String, rust: String) {
        self.report.add_line(path::join(&self.path), flink, rust);
    }

    /// Binds the parts of two types, or gives `None` if the types are of different sorts.
    fn parts(&mut self, schema: &Schema, shape: &Shape) -> Option<(Schema, Layout)> {
        let (parts, children) = match (schema.form(), shape) {
            (Form::List(element), Shape::Vec(shape)) => {
                self.children([(Step::Each, element, shape)])
            }
            (Form::Bytes, Shape::Vec(shape)) if matches!(schema, Schema::PrimitiveArray(_)) => {
                self.children([(Step::Each, Primitive::Byte.schema(), shape)])
            }
            (Form::Map(key, value), Shape::Map(key_shape, value_shape)) => {
                self.path.push(Step::Each);
                let bound =
                    self.children([(Step::Key, key, key_shape), (Step::Value, value, value_shape)]);
                self.path.pop();
                bound
            }
            (Form::Either(left, right), Shape::Either(left_shape, right_shape)) => {
                self.children([(Step::Left, left, left_shape), (Step::Right, right, right_shape)])
            }
            (_, Shape::Struct(_) | Shape::Tuple(_)) => return self.record(schema, shape),
            _ => {
                let leaf = self.leaf(schema, shape)?;
                return Some((schema.clone(), Layout { leaf, ..Layout::LEAF }));
            }
        };
        Some((with_parts(schema, parts), Layout { children, ..Layout::LEAF }))
    }

    fn children<const N: usize>(
        &mut self,
        parts: [(Step, &Schema, &Shape); N],
    ) -> (Vec<Schema>, Vec<Layout>) {
        parts.into_iter().map(|(step, schema, shape)| self.child(step, schema, shape)).unzip()
    }

    fn leaf(&mut self, schema: &Schema, shape: &Shape) -> Option<Leaf> {
        let fits = match (schema.form(), shape) {
            (_, Shape::Opaque) => return schema.is_opaque().then(|| self.opaque(schema)),
            (Form::Enum(_), Shape::Enum(shape)) => return self.constants(schema, &shape.variants),
            (Form::Instant, Shape::Scalar(Scalar::Instant)) => {
                return Some(Leaf::Instant(Scalar::of_instant(schema)));
            }
            (Form::Primitive(flink), Shape::Primitive(rust)) => flink == *rust,
            (Form::String, Shape::String | Shape::Enum(_))
            | (Form::BigDecimal, Shape::Decimal(..)) => true,
            (Form::Bytes, _) => Shape::usual_for(schema).as_ref() == Some(shape),
            (form, Shape::Scalar(scalar)) => form == scalar.form(),
            _ => false,
        };
        fits.then_some(Leaf::Plain)
    }

    fn opaque(&mut self, schema: &Schema) -> Leaf {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        Leaf::Opaque(match schema {
            // NOT NULL does not change the bytes.
            Schema::Table(sql) => hasher.hash_one(&sql.kind),
            _ => {
                if !self.usage.is_in_job() {
                    self.report.blame(advice::opaque_outside_job());
                }
                hasher.hash_one(schema)
            }
        })
    }

    /// Pairs constants by name. The side that reads must know all that the other can write.
    fn constants(&mut self, schema: &Schema, variants: &[String]) -> Option<Leaf> {
        let Schema::Enum { class, constants } = schema else { return None };
        if constants.is_empty() {
            self.report.blame(advice::unknown_constants(class));
            return Some(Leaf::Plain);
        }
        let rust_reads = !self.usage.writes();
        let (written, known) =
            if rust_reads { (&constants[..], variants) } else { (variants, &constants[..]) };
        let indexes: HashMap<_, _> = known.iter().zip(0..).collect();
        let partners = written.iter().map(|name| indexes.get(name).copied().ok_or(name));
        Some(Leaf::Enum(partners.collect::<Result<_, _>>().unwrap_or_else(|name| {
            self.report.blame(advice::missing_constant(name, rust_reads, known));
            Vec::new()
        })))
    }

    fn record(&mut self, schema: &Schema, shape: &Shape) -> Option<(Schema, Layout)> {
        let (record, flink) = flink_fields(schema)?;
        let rust = rust_fields(shape)?;
        let sets_kind = matches!(shape, Shape::Struct(shape) if shape.has_kind);
        if sets_kind && self.usage.writes() && record != Record::Row {
            self.report.blame(advice::lost_kind());
        }
        let by_name = pair_by_name(record, &flink, shape, &rust);
        let is_named = by_name.is_some();
        let partners =
            by_name.unwrap_or_else(|| self.pair_by_position(record, &flink, shape, rust.len()));

        let mut children = vec![Layout::LEAF; rust.len()];
        let mut is_paired = vec![false; rust.len()];
        let mut wire = Vec::new();
        for (field, partner) in flink.iter().zip(partners) {
            let Some(index) = partner else {
                let is_needed = is_named && self.usage.writes();
                let offered = rust.iter().filter_map(|(name, _)| *name);
                let fault = is_needed.then(|| advice::missing(&field.name, false, offered));
                self.unpaired(&field.name, [heading(&field.schema), ABSENT.into()], fault);
                wire.push((field.clone(), Source::Unread(field.schema.clone())));
                continue;
            };
            let (schema, layout) =
                self.child(Step::abridged(&field.name), &field.schema, rust[index].1);
            if is_paired[index] {
                self.report.blame(advice::repeated(&field.name));
            }
            (children[index], is_paired[index]) = (layout, true);
            wire.push((Field::new(&field.name, schema), Source::Field(index)));
        }
        for (index, (name, shape)) in
            rust.iter().enumerate().filter(|(index, _)| !is_paired[*index])
        {
            let name = name.map_or_else(|| default_name(index), str::to_owned);
            let is_needed = is_named && !self.usage.writes();
            let offered = flink.iter().map(|field| field.name.as_str());
            let fault = is_needed.then(|| advice::missing(&name, true, offered));
            self.unpaired(&name, [ABSENT.into(), shape.to_string()], fault);
        }
        // A Table's row is sent whole, since an unread field there costs nothing to pass.
        let is_table = matches!(schema, Schema::Table(_));
        if self.usage == Usage::ReadProjection && !is_table {
            wire.retain(|(_, source)| source.field().is_some());
            wire.sort_by_key(|(_, source)| source.field());
        }

        for (position, (_, source)) in wire.iter().enumerate() {
            if let Some(index) = source.field() {
                children[index].position = position;
            }
        }
        let in_order = wire.iter().map(|(_, source)| source.field()).eq((0..rust.len()).map(Some));
        let (fields, slots) = wire
            .into_iter()
            .map(|(field, source)| (field.clone(), Slot { name: field.name, source }))
            .unzip();
        let has_tables = is_table || children.iter().any(|child| child.column.is_some());
        let is_direct = in_order && record == Record::Row && !has_tables;
        Some((
            with_fields(schema, fields),
            Layout { record, is_direct, slots, children, ..Layout::LEAF },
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
    fn unpaired(&mut self, name: &str, [flink, rust]: [String; 2], fault: Option<Advice>) {
        let is_in_key = self.path.iter().any(|step| matches!(step, Step::Key));
        self.path.push(Step::Field(name.to_owned()));
        self.line(flink, rust);
        self.path.pop();
        if let Some(advice) = fault.or_else(|| is_in_key.then(advice::partial_key)) {
            self.report.blame(advice);
        }
    }
}

fn has_names(record: Record, fields: &[Field]) -> bool {
    record == Record::Pojo || !has_default_names(fields)
}

/// For each Flink field, the index of the Rust field of its name; `None` unless both have names.
fn pair_by_name(
    record: Record,
    flink: &[Field],
    shape: &Shape,
    rust: &[RustField<'_>],
) -> Option<Vec<Option<usize>>> {
    if record == Record::Tuple || !matches!(shape, Shape::Struct(_)) {
        return None;
    }
    let indexes: HashMap<_, _> = rust.iter().map(|(name, _)| *name).zip(0..).collect();
    let partners: Vec<_> =
        flink.iter().map(|field| indexes.get(&Some(field.name.as_str())).copied()).collect();
    // A struct that calls its fields f0, f1 has said which position each one means.
    let uses_default_names = partners.iter().flatten().count() == rust.len();
    (has_names(record, flink) || uses_default_names).then_some(partners)
}

fn flink_fields(schema: &Schema) -> Option<(Record, Cow<'_, [Field]>)> {
    Some(match schema.form() {
        Form::Row(fields) | Form::Pojo(fields) => (Record::of(schema), fields.into()),
        Form::Tuple(fields) => {
            let numbered = fields.iter().enumerate();
            (
                Record::Tuple,
                numbered
                    .map(|(index, field)| Field::new(default_name(index), field.clone()))
                    .collect(),
            )
        }
        _ => return None,
    })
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

/// A record of the same sort as `schema`, with other fields.
fn with_fields(schema: &Schema, fields: Vec<Field>) -> Schema {
    match schema {
        Schema::Tuple(_) => Schema::Tuple(fields.into_iter().map(|field| field.schema).collect()),
        Schema::Pojo { class, .. } => Schema::Pojo { class: class.clone(), fields },
        Schema::Row(_) => Schema::Row(fields),
        Schema::LegacyRow(_) => Schema::LegacyRow(fields),
        _ => schema.clone(),
    }
}

/// A collection or an Either of the same sort as `schema`, with other parts.
fn with_parts(schema: &Schema, parts: Vec<Schema>) -> Schema {
    let mut parts = parts.into_iter().map(Box::new);
    let mut next = || parts.next().expect("the parts were bound from this type");
    match schema {
        Schema::BasicArray(_) => Schema::BasicArray(next()),
        Schema::ObjectArray(_) => Schema::ObjectArray(next()),
        Schema::List(_) => Schema::List(next()),
        Schema::NullableList(_) => Schema::NullableList(next()),
        Schema::Set(_) => Schema::Set(next()),
        Schema::NullableSet(_) => Schema::NullableSet(next()),
        Schema::Multiset(_) => Schema::Multiset(next()),
        Schema::Map(..) => Schema::Map(next(), next()),
        Schema::NullableMap(..) => Schema::NullableMap(next(), next()),
        Schema::Either(..) => Schema::Either(next(), next()),
        _ => schema.clone(),
    }
}
