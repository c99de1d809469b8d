//! The names of Java classes: the generated one, the user's, and those of a type's values.

use std::ffi::OsStr;
use std::path::{self, Path};

use anyhow::{Result, ensure};
use ferrow_codec::internal::{Code, Form, Language, Printable, SimpleType, SqlKind, abridged};
use ferrow_codec::{Schema, SqlType};

use super::refusal::{Spelt, refuse};
use crate::failure::WrongCall;

const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import \
    instanceof int interface long native new null package private protected public return short \
    static strictfp super switch synchronized this throw throws transient true try void volatile \
    while";

/// The classes that generated code may name, by package, but for the Tuples and simple types.
const CLASSES: [(&str, &str); 10] = [
    ("java.lang", "Class Enum IllegalStateException SafeVarargs SuppressWarnings"),
    ("java.time", "Duration Period"),
    ("java.util", "Arrays List Map Set"),
    ("java.util.stream", "Stream"),
    (
        "org.apache.flink.api.common.typeinfo",
        "BasicArrayTypeInfo PrimitiveArrayTypeInfo TypeInformation Types",
    ),
    (
        "org.apache.flink.api.java.typeutils",
        "MultisetTypeInfo NullableListTypeInfo NullableMapTypeInfo NullableSetTypeInfo ObjectArrayTypeInfo",
    ),
    ("org.apache.flink.streaming.api.typeinfo.python", "PickledByteArrayTypeInfo"),
    ("org.apache.flink.table.api", "DataTypes"),
    ("org.apache.flink.table.runtime.typeutils", "ExternalTypeInfo"),
    ("org.apache.flink.types", "Either Row"),
];

/// The package of one of the JDK's or Flink's classes that generated code may name.
pub(super) fn package_of(class: &str) -> Option<&'static str> {
    if class.strip_prefix("Tuple").is_some_and(|arity| arity.parse::<u8>().is_ok()) {
        return Some("org.apache.flink.api.java.tuple");
    }
    if let Some(simple) = SimpleType::all().find(|simple| simple.name == class) {
        return Some(simple.package());
    }
    CLASSES.iter().find(|(_, names)| names.split(' ').any(|name| name == class)).map(|it| it.0)
}

/// The generated class, as it is written in source code.
pub(super) struct ClassName {
    /// Empty for the default package.
    pub package: String,
    pub simple: String,
}

impl ClassName {
    pub fn of(file: &Path, package: Option<&str>) -> Result<Self> {
        let simple = match file.file_stem().unwrap_or_default().to_string_lossy() {
            _ if file == Path::new("-") => "Contract".into(),
            stem => stem,
        };
        let package = package.map_or_else(|| package_from(file), str::to_owned);
        let advice = "name the file as the class should be named, such as Contract.java";
        ensure!(
            is_identifier(&simple),
            WrongCall(format!("{simple:?} is no name for a class; {advice}"))
        );
        ensure!(
            package_of(&simple).is_none(),
            WrongCall(format!("the class would hide Java's or Flink's own {simple}; {advice}"))
        );
        ensure!(
            package.is_empty() || package.split('.').all(is_identifier),
            WrongCall(format!(
                "{package:?} is no name for a package; give another to --java-package"
            ))
        );
        Ok(Self { package: in_ascii(&package), simple: in_ascii(&simple) })
    }
}

/// The package that Maven and Gradle expect of a file in this place.
fn package_from(file: &Path) -> String {
    let file = path::absolute(file).ok().filter(|_| file != Path::new("-")).unwrap_or_default();
    let folders: Vec<_> = file.parent().into_iter().flatten().map(OsStr::to_string_lossy).collect();
    let root = folders.windows(3).rposition(|three| three[0] == "src" && three[2] == "java");
    root.map(|root| folders[root + 3..].join(".")).unwrap_or_default()
}

fn is_identifier(word: &str) -> bool {
    let is_sign = |c| c == '_' || c == '$';
    word.starts_with(|c| unicode_ident::is_xid_start(c) || is_sign(c))
        && word
            .chars()
            .all(|c| is_sign(c) || c.is_alphanumeric() && unicode_ident::is_xid_continue(c))
        && !KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// A name is escaped as a literal is.
fn in_ascii(name: &str) -> String {
    Code::literal(name, Language::Java).to_string().trim_matches('"').to_owned()
}

/// How source code names the class that `Class.getName()` calls `name`.
pub(super) fn source_name(name: &str) -> Spelt<String> {
    let dotted = name.replace('$', ".");
    if !dotted.split('.').all(is_identifier) {
        return refuse(format!(
            "Java source cannot name a class {}",
            Printable(&abridged(name, 100))
        ));
    }
    Ok(in_ascii(&dotted))
}

/// The class of a type's values, with its type arguments.
pub(super) fn value_class(schema: &Schema) -> Spelt<String> {
    let arguments = || {
        let classes = schema.parts().into_iter().map(value_class);
        classes.collect::<Spelt<Vec<_>>>().map(|classes| classes.join(", "))
    };
    Ok(match schema {
        Schema::Pojo { class, .. } | Schema::Enum { class, .. } | Schema::Kryo(class) => {
            source_name(class)?
        }
        Schema::Primitive(_) | Schema::PrimitiveArray(_) | Schema::Scalar(_) => schema.to_string(),
        Schema::BasicArray(_)
        | Schema::ObjectArray(_)
        | Schema::Table(SqlType { kind: SqlKind::Array(_), .. }) => arguments()? + "[]",
        Schema::Set(_) | Schema::NullableSet(_) => format!("Set<{}>", arguments()?),
        Schema::Table(SqlType { kind: SqlKind::IntervalYearMonth, .. }) => "Period".to_owned(),
        Schema::Table(SqlType { kind: SqlKind::IntervalDayTime, .. }) => "Duration".to_owned(),
        _ => match schema.form() {
            Form::Bytes => "byte[]".to_owned(),
            Form::List(_) => format!("List<{}>", arguments()?),
            Form::Map(key, value) => format!("Map<{}, {}>", value_class(key)?, value_class(value)?),
            Form::Either(..) => format!("Either<{}>", arguments()?),
            Form::Tuple([]) => "Tuple0".to_owned(),
            Form::Tuple(fields) => format!("Tuple{}<{}>", fields.len(), arguments()?),
            Form::Row(_) => "Row".to_owned(),
            form => match form.simple_type() {
                Some(simple) => simple.name.to_owned(),
                None => return refuse("it uses a type that Java cannot declare"),
            },
        },
    })
}
