//! Evaluates `Types.*` and the constructors and constants of the `TypeInformation` classes.

use super::arguments::Arguments;
use super::syntax::{Call, Expression};
use super::{Depth, data_types, not_spelt_out};
use crate::schema::parse::error::{Mistake, Parsed, refuse};
use crate::schema::parse::fields::{self, Names};
use crate::schema::parse::java_words::{self, Pair, Wrap, find};
use crate::schema::{Field, Scalar, Schema, SimpleType, numbered};

/// The members of `Types` that take no arguments.
fn constants() -> impl Iterator<Item = (&'static str, &'static Schema)> {
    let simple_types = SimpleType::all().map(|simple| (simple.constant, &simple.schema));
    simple_types.chain([("PICKLED_BYTE_ARRAY", &Schema::Pickled)])
}

#[derive(Clone, Copy)]
enum Maker {
    Of(Wrap),
    OfTwo(Pair),
    PrimitiveArray,
    Tuple,
    Row,
    NamedRow,
    Generic,
    /// Takes a class, whose fields or constants the text does not show.
    FromClass,
}

/// The methods of `Types`.
const METHODS: &[(&str, Maker)] = &[
    ("ROW", Maker::Row),
    ("ROW_NAMED", Maker::NamedRow),
    ("TUPLE", Maker::Tuple),
    ("LIST", Maker::Of(Schema::List)),
    ("SET", Maker::Of(Schema::Set)),
    ("MAP", Maker::OfTwo(Schema::Map)),
    ("EITHER", Maker::OfTwo(Schema::Either)),
    ("PRIMITIVE_ARRAY", Maker::PrimitiveArray),
    ("BASIC_ARRAY", Maker::Of(Schema::BasicArray)),
    ("OBJECT_ARRAY", Maker::Of(java_words::declared_object_array)),
    ("GENERIC", Maker::Generic),
    ("POJO", Maker::FromClass),
    ("ENUM", Maker::FromClass),
    ("VALUE", Maker::FromClass),
];

const CONSTRUCTORS: &[(&str, Maker)] = &[
    ("RowTypeInfo", Maker::Row),
    ("TupleTypeInfo", Maker::Tuple),
    ("ListTypeInfo", Maker::Of(Schema::List)),
    ("SetTypeInfo", Maker::Of(Schema::Set)),
    ("MultisetTypeInfo", Maker::Of(Schema::Multiset)),
    ("MapTypeInfo", Maker::OfTwo(Schema::Map)),
    ("EitherTypeInfo", Maker::OfTwo(Schema::Either)),
    ("GenericTypeInfo", Maker::Generic),
];

const ELEMENT: &[&str] = &["element_type", "element_type_info"];

pub(super) fn schema(expression: &Expression, depth: Depth) -> Parsed<Schema> {
    let Some(call) = expression.call() else { return Err(expression.is_not("a type")) };
    if let Some(chained) = call.chained.first() {
        return Err(not_spelt_out(chained.at, "this call"));
    }
    let mut arguments = Arguments::of(call.member);
    let schema = match maker(&call) {
        Some(maker) => make(maker, expression.at, &mut arguments, depth)?,
        None if wraps_data_type(&call) => {
            data_types::outermost(arguments.required(&["type"])?, depth)?
        }
        None => constant(&call).ok_or_else(|| unknown(expression, &call))?,
    };
    if matches!(schema, Schema::BasicArray(_)) {
        // A constant such as `STRING_ARRAY_TYPE_INFO` is two levels in one word.
        depth.of_part(expression)?;
    }
    arguments.end()?;
    Ok(schema)
}

fn part(expression: &Expression, depth: Depth) -> Parsed<Schema> {
    schema(expression, depth.of_part(expression)?)
}

fn parts(expressions: &[Expression], depth: Depth) -> Parsed<Vec<Schema>> {
    let mut parts = Vec::new();
    for expression in expressions {
        parts.push(part(expression, depth)?);
    }
    Ok(parts)
}

/// Whether the call is to `Types`, perhaps through a static import.
fn is_of_types(call: &Call) -> bool {
    call.owner.eq_ignore_ascii_case("Types")
        || call.owner.is_empty() && !call.member.name.contains(char::is_lowercase)
}

fn wraps_data_type(call: &Call) -> bool {
    matches!((call.owner, call.member.name), ("ExternalTypeInfo" | "InternalTypeInfo", "of"))
}

fn maker(call: &Call) -> Option<Maker> {
    match (call.owner, call.member.name) {
        // Unlike `Types.OBJECT_ARRAY`, this makes no exception for strings.
        ("ObjectArrayTypeInfo", "getInfoFor") => Some(Maker::Of(Schema::ObjectArray)),
        (_, name) => find(if is_of_types(call) { METHODS } else { CONSTRUCTORS }, name).copied(),
    }
}

fn constant(call: &Call) -> Option<Schema> {
    let named = |name: &str| {
        let (_, schema) = constants().find(|(constant, _)| constant.eq_ignore_ascii_case(name))?;
        Some(schema.clone())
    };
    let name = call.member.name;
    match call.owner {
        "BasicTypeInfo" if name == "DATE_TYPE_INFO" => Some(Schema::Scalar(Scalar::Date)),
        "BasicTypeInfo" => named(name.strip_suffix("_TYPE_INFO")?),
        "BasicArrayTypeInfo" => {
            Some(Schema::BasicArray(named(name.strip_suffix("_ARRAY_TYPE_INFO")?)?.into()))
        }
        "PrimitiveArrayTypeInfo" => {
            let element = named(name.strip_suffix("_PRIMITIVE_ARRAY_TYPE_INFO")?)?;
            java_words::primitive_array(call.member.at, &element).ok()
        }
        "SqlTimeTypeInfo" => named(&format!("SQL_{name}")),
        "LocalTimeTypeInfo" => named(name),
        _ => named(name).filter(|_| is_of_types(call)),
    }
}

fn unknown(expression: &Expression, call: &Call) -> Mistake {
    if !call.owner.eq_ignore_ascii_case("Types") {
        return expression.is_not("one of `Types`, not of `DataTypes`");
    }
    let known = constants().map(|(name, _)| name).chain(METHODS.iter().map(|(name, _)| *name));
    Mistake::unknown_type(call.member.at, call.member.name, known)
}

fn make(maker: Maker, at: usize, arguments: &mut Arguments, depth: Depth) -> Parsed<Schema> {
    let mut next_part = |names| part(arguments.required(names)?, depth).map(Box::new);
    match maker {
        Maker::Of(wrap) => next_part(ELEMENT).map(wrap),
        Maker::OfTwo(pair) => {
            Ok(pair(next_part(&["key_type_info"])?, next_part(&["value_type_info"])?))
        }
        Maker::PrimitiveArray => java_words::primitive_array(at, &*next_part(ELEMENT)?),
        Maker::Tuple => fields::tuple(at, parts(arguments.many("field_types")?, depth)?),
        Maker::Row => {
            let types = parts(arguments.many("field_types")?, depth)?;
            row(arguments.optional(&["field_names"]), types)
        }
        Maker::NamedRow => {
            let names = arguments.required(&["field_names"])?;
            row(Some(names), parts(arguments.many("field_types")?, depth)?)
        }
        Maker::Generic => arguments.required(&["class"])?.class().map(Schema::Kryo),
        Maker::FromClass => Err(not_spelt_out(at, "a class's name")),
    }
}

fn row(names: Option<&Expression>, types: Vec<Schema>) -> Parsed<Schema> {
    let Some(list) = names else { return Ok(Schema::Row(numbered(types))) };
    let names = list.list()?;
    if names.len() != types.len() {
        let problem = "the numbers of names and of types differ";
        return refuse(list.at, format!("{problem}: {} and {}", names.len(), types.len()));
    }
    let mut taken = Names::default();
    let fields = (names.iter().zip(types))
        .map(|(name, schema)| Ok(Field::new(taken.claim(name.at, name.text()?)?, schema)));
    fields.collect::<Parsed<_>>().map(Schema::Row)
}
