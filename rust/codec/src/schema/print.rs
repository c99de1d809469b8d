//! Prints a schema as `TypeInformation.toString()` does, with backticks round odd names.

use std::fmt::{self, Display};

use super::{Field, Primitive, Schema};
use crate::path::{Name, Printable};

impl Primitive {
    /// The boxed class's name and the Java keyword.
    pub(super) fn java_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Boolean => ("Boolean", "boolean"),
            Self::Byte => ("Byte", "byte"),
            Self::Short => ("Short", "short"),
            Self::Integer => ("Integer", "int"),
            Self::Long => ("Long", "long"),
            Self::Float => ("Float", "float"),
            Self::Double => ("Double", "double"),
            Self::Character => ("Character", "char"),
        }
    }
}

impl Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Primitive(primitive) => f.write_str(primitive.java_names().0),
            Self::String => f.write_str("String"),
            Self::PrimitiveArray(element) => write!(f, "{}[]", element.java_names().1),
            Self::BasicArray(element) => write!(f, "BasicArrayTypeInfo<{element}>"),
            Self::ObjectArray(element) => write!(f, "ObjectArrayTypeInfo<{element}>"),
            Self::List(element) => write!(f, "List<{element}>"),
            Self::Map(key, value) => write!(f, "Map<{key}, {value}>"),
            Self::Tuple(fields) if fields.is_empty() => f.write_str("Java Tuple0"),
            Self::Tuple(fields) => write!(f, "Java Tuple{}<{}>", fields.len(), Commas(fields)),
            Self::Row(fields) if fields.is_empty() => f.write_str("Row"),
            Self::Row(fields) => write!(f, "Row({})", Commas(fields)),
            Self::Pojo { class, fields } => {
                write!(f, "PojoType<{}, fields = [{}]>", Printable(class), Commas(fields))
            }
            Self::Pickled => f.write_str("PickledByteArrayTypeInfo"),
            Self::Kryo(class) => write!(f, "GenericType<{}>", Printable(class)),
            Self::Unsupported(text) => Printable(text).fmt(f),
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Name(&self.name), self.schema)
    }
}

struct Commas<'a, T>(&'a [T]);

impl<T: Display> Display for Commas<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, item) in self.0.iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}
