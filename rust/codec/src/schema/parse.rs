//! Parses the text that a schema prints as.

use std::collections::HashSet;
use std::str::FromStr;

use winnow::ascii::{hex_uint, multispace0};
use winnow::combinator::{alt, cut_err, delimited, eof, opt, peek, preceded, repeat};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::token::{none_of, take_while};

use super::{Field, MAX_DEPTH, Primitive, Schema};
use crate::path::{Name, is_plain};

const MAX_TUPLE_ARITY: usize = 25;

/// Text that does not spell a [`Schema`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("type text, byte {offset}: {problem}")]
pub struct ParseSchemaError {
    offset: usize,
    problem: String,
}

type Parsed<T> = ModalResult<T, ContextError<String>>;

impl FromStr for Schema {
    type Err = ParseSchemaError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let whole = |input: &mut &str| -> Parsed<Schema> {
            let parsed = schema(input, 0)?;
            multispace0(input)?;
            eof.context("expected the end of the text".to_owned()).parse_next(input)?;
            Ok(parsed)
        };
        { whole }.parse(text).map_err(|error| ParseSchemaError {
            offset: error.offset(),
            problem: error.inner().context().next().cloned().unwrap_or_default(),
        })
    }
}

fn schema(input: &mut &str, depth: usize) -> Parsed<Schema> {
    multispace0(input)?;
    let start = *input;
    if depth > MAX_DEPTH {
        return fail(format!("types nest more than {MAX_DEPTH} deep"));
    }
    let inner = |input: &mut &str| schema(input, depth + 1);
    let element = |input: &mut &str| {
        delimited(symbol("<"), inner, symbol(">")).map(Box::new).parse_next(input)
    };
    Ok(match take_while(0.., is_plain).parse_next(input)? {
        "String" => Schema::String,
        "PickledByteArrayTypeInfo" => Schema::Pickled,
        "BasicArrayTypeInfo" => Schema::BasicArray(element(input)?),
        "ObjectArrayTypeInfo" => Schema::ObjectArray(element(input)?),
        "List" => Schema::List(element(input)?),
        "Map" => {
            let (_, key, _, value, _) =
                (symbol("<"), inner, symbol(","), inner, symbol(">")).parse_next(input)?;
            Schema::Map(Box::new(key), Box::new(value))
        }
        "Java" => tuple(input, depth)?,
        "Row" => match opt(symbol("(")).parse_next(input)? {
            Some(()) => Schema::Row(fields(input, ")", depth)?),
            None => Schema::Row(Vec::new()),
        },
        "PojoType" => {
            let head = (symbol(","), symbol("fields"), symbol("="), symbol("["));
            let class = delimited(symbol("<"), class_name, head).parse_next(input)?;
            let fields = fields(input, "]", depth)?;
            symbol(">").parse_next(input)?;
            Schema::Pojo { class, fields }
        }
        "GenericType" => {
            Schema::Kryo(delimited(symbol("<"), class_name, symbol(">")).parse_next(input)?)
        }
        word => match Primitive::ALL
            .map(|p| (p, p.java_names()))
            .into_iter()
            .find(|(_, names)| word == names.0 || word == names.1)
        {
            Some((primitive, (boxed, _))) if word == boxed => Schema::Primitive(primitive),
            Some((primitive, _)) => (symbol("["), symbol("]"))
                .value(Schema::PrimitiveArray(primitive))
                .parse_next(input)?,
            None => {
                *input = start;
                return fail(
                    "expected a supported type, as TypeInformation.toString() spells it".to_owned(),
                );
            }
        },
    })
}

fn tuple(input: &mut &str, depth: usize) -> Parsed<Schema> {
    let digits = preceded(symbol("Tuple"), take_while(0.., '0'..='9')).parse_next(input)?;
    let Ok(arity @ 0..=MAX_TUPLE_ARITY) = digits.parse() else {
        return fail(format!("expected Tuple0 to Tuple{MAX_TUPLE_ARITY}"));
    };
    let mut fields = Vec::new();
    for index in 0..arity {
        symbol(if index == 0 { "<" } else { "," }).parse_next(input)?;
        fields.push(schema(input, depth + 1)?);
    }
    if arity > 0 {
        symbol(">").parse_next(input)?;
    }
    Ok(Schema::Tuple(fields))
}

/// Fields up to and including `close`.
fn fields(input: &mut &str, close: &'static str, depth: usize) -> Parsed<Vec<Field>> {
    let mut fields = Vec::new();
    let mut names = HashSet::new();
    while opt(symbol(close)).parse_next(input)?.is_none() {
        if !fields.is_empty() && opt(symbol(",")).parse_next(input)?.is_none() {
            multispace0(input)?;
            return fail(format!("expected `,` or `{close}`"));
        }
        let name = preceded(multispace0, field_name).parse_next(input)?;
        if !names.insert(name.clone()) {
            return fail(format!("two fields are named {}", Name(&name)));
        }
        symbol(":").parse_next(input)?;
        fields.push(Field::new(name, schema(input, depth + 1)?));
    }
    Ok(fields)
}

fn field_name(input: &mut &str) -> Parsed<String> {
    let code_point = delimited(r"\u{", hex_uint::<_, u32, _>.verify_map(char::from_u32), '}');
    let character = alt(("``".value('`'), r"\\".value('\\'), code_point, none_of('`')));
    let quoted = preceded(peek('`'), cut_err(delimited('`', repeat(0.., character), '`')));
    alt((quoted, take_while(1.., is_plain).map(str::to_owned)))
        .context(
            "expected a field name: letters, digits, _ and $, or any text in backticks".to_owned(),
        )
        .parse_next(input)
}

fn class_name(input: &mut &str) -> Parsed<String> {
    preceded(multispace0, take_while(1.., |c| is_plain(c) || ".[;".contains(c)))
        .map(str::to_owned)
        .context("expected a Java class name".to_owned())
        .parse_next(input)
}

fn symbol<'a>(text: &'static str) -> impl ModalParser<&'a str, (), ContextError<String>> {
    (multispace0, text.context(format!("expected `{text}`"))).void()
}

fn fail<T>(problem: String) -> Parsed<T> {
    let mut error = ContextError::new();
    error.push(problem);
    Err(ErrMode::Cut(error))
}
