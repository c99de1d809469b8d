//! Spells DataStream types in Java and in Python, for advice and for generated code.

use std::fmt::{self, Display};

use super::{Field, Scalar, Schema, SimpleType};

/// A language in which Flink's types are declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its language")]
pub enum Language {
    Java,
    Python,
}

/// An expression. It prints on one line.
#[derive(Clone, Debug)]
pub enum Code {
    /// Text that no line break may split.
    Word(String),
    /// Items with commas between them.
    #[allow(missing_docs, reason = "the names say it")]
    Group { open: String, items: Vec<Code>, close: String },
}

impl Code {
    /// `function(arguments)`.
    pub fn call(function: &str, arguments: Vec<Self>) -> Self {
        Self::Group { open: format!("{function}("), items: arguments, close: ")".to_owned() }
    }

    /// A Java array of `element`s.
    pub fn array(element: &str, items: Vec<Self>) -> Self {
        Self::Group { open: format!("new {element}[] {{"), items, close: "}".to_owned() }
    }

    /// A Python list.
    pub fn list(items: Vec<Self>) -> Self {
        Self::Group { open: "[".to_owned(), items, close: "]".to_owned() }
    }

    /// A literal that means `text`, with nothing in it that could hide or reorder code.
    pub fn literal(text: &str, language: Language) -> Self {
        let escaped = text.chars().map(|c| match (c, language) {
            ('"' | '\\', _) => format!("\\{c}"),
            (' '..='~', _) => c.to_string(),
            // Java would turn a \u escape for a line end into a real one.
            (..='\x7f', _) => format!("\\{:03o}", u32::from(c)),
            // Before Java 18, javac reads a file in the encoding of the machine.
            (_, Language::Java) => {
                c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
            }
            _ if c.is_alphanumeric() => c.to_string(),
            (..='\u{ffff}', _) => format!("\\u{:04x}", u32::from(c)),
            _ => format!("\\U{:08x}", u32::from(c)),
        });
        Self::Word(format!("\"{}\"", escaped.collect::<String>()))
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Group { open, items, close } => {
                f.write_str(open)?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str(close)
            }
        }
    }
}

/// Source text that declares a type.
pub(crate) struct Declaration {
    pub java: String,
    pub python: String,
}

/// Spells a Rust type's default Flink type, with dots for what the reader must fill in.
pub(crate) fn declaration(schema: &Schema) -> Declaration {
    fn nearest(schema: &Schema, language: Language) -> Code {
        let children = schema.parts().into_iter().map(|part| nearest(part, language)).collect();
        match schema {
            // The only default that is a SQL type is a decimal's.
            Schema::Table(_) => nearest(&Schema::Scalar(Scalar::BigDecimal), language),
            Schema::Unsupported(_) => Code::Word("Types.GENERIC(...)".to_owned()),
            _ => declare(schema, children, language).unwrap_or(Code::Word("...".to_owned())),
        }
    }
    let [java, python] =
        [Language::Java, Language::Python].map(|language| nearest(schema, language));
    Declaration { java: java.to_string(), python: python.to_string() }
}

/// Declares `schema`, given the declarations of its children.
///
/// There is none for a type that `language` lacks, for one that names a class, or for SQL's.
pub fn declare(schema: &Schema, children: Vec<Code>, language: Language) -> Option<Code> {
    match language {
        Language::Java => in_java(schema, children),
        Language::Python => in_python(schema, children),
    }
}

fn in_java(schema: &Schema, mut children: Vec<Code>) -> Option<Code> {
    let word = |word: String| Some(Code::Word(word));
    let function = match schema {
        Schema::Pickled => {
            return word("PickledByteArrayTypeInfo.PICKLED_BYTE_ARRAY_TYPE_INFO".to_owned());
        }
        // `Types.PRIMITIVE_ARRAY` would lose the class of the values.
        Schema::PrimitiveArray(element) => {
            let element = constant(element.schema())?;
            return word(format!("PrimitiveArrayTypeInfo.{element}_PRIMITIVE_ARRAY_TYPE_INFO"));
        }
        Schema::BasicArray(element) => {
            return word(format!("BasicArrayTypeInfo.{}_ARRAY_TYPE_INFO", basic(element)?));
        }
        // For strings, `Types.OBJECT_ARRAY` gives the layout without null flags.
        Schema::ObjectArray(element) if **element == Schema::String => {
            "ObjectArrayTypeInfo.getInfoFor"
        }
        Schema::Either(..) => "Types.EITHER",
        Schema::Multiset(_) => "new MultisetTypeInfo<>",
        Schema::Set(_) => "Types.SET",
        Schema::NullableList(_) => "new NullableListTypeInfo<>",
        Schema::NullableSet(_) => "new NullableSetTypeInfo<>",
        Schema::NullableMap(..) => "new NullableMapTypeInfo<>",
        Schema::Tuple(_) => "Types.TUPLE",
        Schema::Row(fields) if fields.is_empty() => "Types.ROW",
        Schema::Row(fields) => {
            children.insert(0, Code::array("String", names(fields, Language::Java)));
            "Types.ROW_NAMED"
        }
        _ => match common_function(schema) {
            Some(function) => function,
            None => return word(format!("Types.{}", constant(schema)?)),
        },
    };
    Some(Code::call(function, children))
}

fn in_python(schema: &Schema, children: Vec<Code>) -> Option<Code> {
    Some(match schema {
        Schema::Scalar(Scalar::Void) => return None,
        // PyFlink's `Types` has no method for these.
        _ if schema.simple_type().is_some_and(SimpleType::is_local_time) => {
            let unit = format!("LocalTimeTypeInfo.TimeType.{}", constant(schema)?);
            Code::call("LocalTimeTypeInfo", vec![Code::Word(unit)])
        }
        Schema::Pickled => Code::call("Types.PICKLED_BYTE_ARRAY", children),
        Schema::PrimitiveArray(element) => {
            Code::call("Types.PRIMITIVE_ARRAY", vec![in_python(element.schema(), children)?])
        }
        Schema::BasicArray(element) => {
            basic(element).map(|_| Code::call("Types.BASIC_ARRAY", children))?
        }
        Schema::Tuple(_) => Code::call("Types.TUPLE", vec![Code::list(children)]),
        Schema::Row(fields) if fields.is_empty() => {
            Code::call("Types.ROW", vec![Code::list(children)])
        }
        Schema::Row(fields) => {
            let lists = [names(fields, Language::Python), children].map(Code::list);
            Code::call("Types.ROW_NAMED", lists.into())
        }
        _ => match common_function(schema) {
            Some(function) => Code::call(function, children),
            None => Code::Word(format!("Types.{}()", constant(schema)?)),
        },
    })
}

/// The function that declares a collection, where both languages have the same one.
fn common_function(schema: &Schema) -> Option<&'static str> {
    match schema {
        Schema::ObjectArray(_) => Some("Types.OBJECT_ARRAY"),
        Schema::List(_) => Some("Types.LIST"),
        Schema::Map(..) => Some("Types.MAP"),
        _ => None,
    }
}

fn names(fields: &[Field], language: Language) -> Vec<Code> {
    fields.iter().map(|field| Code::literal(&field.name, language)).collect()
}

/// The name in `Types` of an element that has a `BasicArrayTypeInfo`.
fn basic(element: &Schema) -> Option<&'static str> {
    constant(element).filter(|_| !matches!(element, Schema::Scalar(_)))
}

/// The name in Java's `Types` of a type with no parts.
fn constant(schema: &Schema) -> Option<&'static str> {
    schema.simple_type().map(|simple| simple.constant)
}
