//! Flink's types, as far as they decide a record's bytes and names.

mod parse;
mod print;

pub use parse::ParseSchemaError;

use crate::path::default_name;
use crate::wire::Sequence;

/// The deepest nesting of types that Ferrow takes.
pub const MAX_DEPTH: usize = 100;

/// A Flink type. It prints and parses as `TypeInformation.toString()` spells it.
///
/// ```
/// # use ferrow_codec::Schema;
/// let schema: Schema = "Row(id: Long, tags: List<String>)".parse()?;
/// assert_eq!(schema.to_string(), "Row(id: Long, tags: List<String>)");
/// # Ok::<(), ferrow_codec::ParseSchemaError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Schema {
    /// `Types.INT`, `Types.LONG` and the other boxed primitives.
    Primitive(Primitive),
    /// `Types.STRING`.
    String,
    /// `Types.PRIMITIVE_ARRAY(t)`, such as `byte[]`.
    PrimitiveArray(Primitive),
    /// A `BasicArrayTypeInfo`, such as `String[]` or `Integer[]`.
    BasicArray(Box<Schema>),
    /// An `ObjectArrayTypeInfo`.
    ObjectArray(Box<Schema>),
    /// `Types.LIST(t)`.
    List(Box<Schema>),
    /// `Types.MAP(key, value)`.
    Map(Box<Schema>, Box<Schema>),
    /// `Types.TUPLE(...)`.
    Tuple(Vec<Schema>),
    /// `Types.ROW_NAMED(...)`, or `Types.ROW(...)` when the names are `f0`, `f1` and so on.
    Row(Vec<Field>),
    /// `Types.POJO(class)`.
    Pojo {
        /// The Java class name.
        class: String,
        /// The fields in wire order, which is sorted by name.
        fields: Vec<Field>,
    },
    /// PyFlink's fallback for a value with no declared type. Its layout is that of `byte[]`.
    Pickled,
    /// Java's fallback for a value with no declared type; holds the class name.
    Kryo(String),
    /// Any other type; holds Flink's text for it.
    Unsupported(String),
}

/// One of Java's eight primitive types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its Java class")]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Integer,
    Long,
    Float,
    Double,
    Character,
}

/// A field of a Row or POJO.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Field {
    /// The field's name.
    pub name: String,
    /// The field's type.
    pub schema: Schema,
}

impl Field {
    /// A field of this name and type.
    pub fn new(name: impl Into<String>, schema: Schema) -> Self {
        let name = name.into();
        Self { name, schema }
    }
}

impl Primitive {
    /// All eight, in the order of declaration.
    #[doc(hidden)]
    pub const ALL: [Self; 8] = {
        use Primitive::*;
        [Boolean, Byte, Short, Integer, Long, Float, Double, Character]
    };

    /// The number of bytes that one value takes.
    pub(crate) fn width(self) -> usize {
        match self {
            Self::Boolean | Self::Byte => 1,
            Self::Short | Self::Character => 2,
            Self::Integer | Self::Float => 4,
            Self::Long | Self::Double => 8,
        }
    }

    fn schema(self) -> &'static Schema {
        match self {
            Self::Boolean => &Schema::Primitive(Self::Boolean),
            Self::Byte => &Schema::Primitive(Self::Byte),
            Self::Short => &Schema::Primitive(Self::Short),
            Self::Integer => &Schema::Primitive(Self::Integer),
            Self::Long => &Schema::Primitive(Self::Long),
            Self::Float => &Schema::Primitive(Self::Float),
            Self::Double => &Schema::Primitive(Self::Double),
            Self::Character => &Schema::Primitive(Self::Character),
        }
    }
}

impl Schema {
    /// The layout and element type of a list or array.
    pub(crate) fn as_sequence(&self) -> Option<(Sequence, &Schema)> {
        Some(match self {
            Self::List(element) => (Sequence::List, element),
            Self::PrimitiveArray(element) => (Sequence::BareArray, element.schema()),
            // String[] has a serializer of its own, which writes no flags.
            Self::BasicArray(element) if **element == Self::String => {
                (Sequence::BareArray, element)
            }
            Self::BasicArray(element) | Self::ObjectArray(element) => {
                (Sequence::FlaggedArray, element)
            }
            _ => return None,
        })
    }
}

/// Whether `fields` have the names that `Types.ROW(...)` gives, which say nothing about them.
pub(crate) fn has_default_names(fields: &[Field]) -> bool {
    let mut numbered = fields.iter().enumerate();
    numbered.all(|(index, field)| field.name == default_name(index))
}
