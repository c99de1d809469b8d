//! A Rust type, as far as binding needs to know it.

use std::fmt::{self, Display};

use crate::path::Printable;
use crate::schema::{Field, Primitive, Schema};

/// The structure of a Rust type. Owned and borrowed forms have the same shape.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its Rust type")]
pub enum Shape {
    Primitive(Primitive),
    String,
    Bytes,
    Option(Box<Shape>),
    Vec(Box<Shape>),
    Map(Box<Shape>, Box<Shape>),
    Tuple(Vec<Shape>),
    Struct(StructShape),
}

/// A struct that derives `Row`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructShape {
    /// The Rust name, for messages.
    pub name: String,
    /// The data fields in the order of declaration, under their Flink names.
    pub fields: Vec<(String, Shape)>,
    /// Whether a field is marked `#[ferrow(kind)]`.
    pub has_kind: bool,
}

impl Shape {
    /// The Flink type that a value of this shape is written as, unless another is chosen.
    pub fn default_schema(&self) -> Schema {
        let boxed = |shape: &Shape| Box::new(shape.default_schema());
        match self {
            Self::Primitive(primitive) => Schema::Primitive(*primitive),
            Self::String => Schema::String,
            Self::Bytes => Schema::PrimitiveArray(Primitive::Byte),
            Self::Option(inner) => inner.default_schema(),
            // A List has no flags, so it cannot hold most nulls.
            Self::Vec(element) if matches!(**element, Self::Option(_)) => {
                Schema::ObjectArray(boxed(element))
            }
            Self::Vec(element) => Schema::List(boxed(element)),
            Self::Map(key, value) => Schema::Map(boxed(key), boxed(value)),
            Self::Tuple(fields) => Schema::Tuple(fields.iter().map(Self::default_schema).collect()),
            Self::Struct(shape) => {
                let fields = shape.fields.iter();
                Schema::Row(
                    fields.map(|(name, shape)| Field::new(name, shape.default_schema())).collect(),
                )
            }
        }
    }

    /// The shape without any `Option` round it.
    pub(crate) fn required(&self) -> &Shape {
        match self {
            Self::Option(inner) => inner.required(),
            other => other,
        }
    }

    /// The usual Rust type for a Flink type that holds no record.
    pub(super) fn usual_for(schema: &Schema) -> Option<Shape> {
        let boxed = |schema| Self::usual_for(schema).map(Box::new);
        Some(match schema {
            Schema::Primitive(primitive) => Self::Primitive(*primitive),
            Schema::String => Self::String,
            Schema::PrimitiveArray(Primitive::Byte) => Self::Bytes,
            Schema::Map(key, value) => Self::Map(boxed(key)?, boxed(value)?),
            _ => Self::Vec(boxed(schema.as_sequence()?.1)?),
        })
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Primitive(primitive) => f.write_str(match primitive {
                Primitive::Boolean => "bool",
                Primitive::Byte => "i8",
                Primitive::Short => "i16",
                Primitive::Integer => "i32",
                Primitive::Long => "i64",
                Primitive::Float => "f32",
                Primitive::Double => "f64",
                Primitive::Character => "char",
            }),
            Self::String => f.write_str("String"),
            Self::Bytes => f.write_str("Vec<u8>"),
            Self::Option(inner) => write!(f, "Option<{inner}>"),
            Self::Vec(element) => write!(f, "Vec<{element}>"),
            Self::Map(key, value) => write!(f, "HashMap<{key}, {value}>"),
            Self::Tuple(fields) => {
                let fields: Vec<_> = fields.iter().map(Self::to_string).collect();
                let comma = if fields.len() == 1 { "," } else { "" };
                write!(f, "({}{comma})", fields.join(", "))
            }
            Self::Struct(shape) => Printable(&shape.name).fmt(f),
        }
    }
}
