//! Evaluates `DataTypes.*`.

use super::arguments::Arguments;
use super::syntax::{Call, Expression, Member};
use super::{Depth, not_spelt_out};
use crate::schema::parse::error::{Mistake, Parsed, refuse};
use crate::schema::parse::fields::Names;
use crate::schema::parse::java_words::find;
use crate::schema::parse::sql_words::{self, INTERVAL_UNITS, Meaning};
use crate::schema::{Field, Schema, SqlKind, numbered};

/// The methods of a `DataType`, with whether each makes it nullable, if it changes that.
const MODIFIERS: [(&str, Option<bool>); 7] = [
    ("notNull", Some(false)),
    ("not_null", Some(false)),
    ("nullable", Some(true)),
    ("bridgedTo", None),
    ("bridged_to", None),
    ("toInternal", None),
    ("getLogicalType", None),
];

/// Whether the expression calls `DataTypes`, by name or as an imported `ROW(FIELD(...))`.
pub(super) fn is_data_type(expression: &Expression) -> bool {
    expression.call().is_some_and(|Call { owner, member, .. }| {
        owner.eq_ignore_ascii_case("DataTypes")
            || owner.is_empty() && member.name.eq_ignore_ascii_case("ROW")
    })
}

/// A type that is not part of another SQL type.
pub(super) fn outermost(expression: &Expression, depth: Depth) -> Parsed<Schema> {
    schema(expression, depth, false)
}

fn part(expression: &Expression, depth: Depth) -> Parsed<Schema> {
    schema(expression, depth.of_part(expression)?, true)
}

fn schema(expression: &Expression, depth: Depth, is_part: bool) -> Parsed<Schema> {
    let call = call(expression)?;
    let mut arguments = Arguments::of(call.member);
    let kind = kind(call.member, &mut arguments, depth, is_part)?;
    is_nullable(arguments, call.chained).map(|is_nullable| kind.into_schema(is_nullable))
}

/// The call to `DataTypes` that the expression begins with.
fn call<'e, 'a>(expression: &'e Expression<'a>) -> Parsed<Call<'e, 'a>> {
    let is_ours = |Call { owner, member, .. }: &Call| {
        let is_imported = owner.is_empty() && !member.name.contains(char::is_lowercase);
        owner.eq_ignore_ascii_case("DataTypes") || is_imported && member.arguments.is_some()
    };
    expression.call().filter(is_ours).ok_or_else(|| expression.is_not("one of `DataTypes`"))
}

fn is_nullable(mut arguments: Arguments, modifiers: &[Member]) -> Parsed<bool> {
    let declared = arguments.optional(&["nullable"]).map_or(Ok(true), Expression::boolean)?;
    arguments.end()?;
    modifiers.iter().try_fold(declared, |so_far, modifier| match find(&MODIFIERS, modifier.name) {
        Some(change) => Ok(change.unwrap_or(so_far)),
        None => refuse(modifier.at, "expected `notNull`, `not_null`, `nullable` or `bridgedTo`"),
    })
}

fn kind(call: &Member, arguments: &mut Arguments, depth: Depth, is_part: bool) -> Parsed<SqlKind> {
    let mut next_part = |name| part(arguments.required(&[name])?, depth).map(Box::new);
    match sql_words::meaning(call.name).ok_or_else(|| unknown(call))? {
        Meaning::Collection(wrap) => next_part("element_type").map(wrap),
        Meaning::Map => Ok(SqlKind::Map(next_part("key_type")?, next_part("value_type")?)),
        Meaning::Row => row(arguments, depth),
        Meaning::Structured => arguments.required(&["class"]).and_then(|_| row(arguments, depth)),
        Meaning::Leaf(leaf) => {
            let mut numbers = [None; 2];
            for (number, name) in numbers.iter_mut().zip(leaf.parameters()) {
                *number = arguments.optional(&[name]).map(Expression::number);
            }
            leaf.kind(numbers)
        }
        Meaning::Interval => interval(arguments),
        Meaning::Raw => raw(arguments),
        Meaning::Opaque(class) => sql_words::opaque(call.at, class, is_part),
        Meaning::Refused(reason) => refuse(call.at, *reason),
    }
}

fn unknown(call: &Member) -> Mistake {
    match call.name {
        "of" => not_spelt_out(call.at, "`DataTypes.of`"),
        name => sql_words::unknown(call.at, name),
    }
}

fn row(arguments: &mut Arguments, depth: Depth) -> Parsed<SqlKind> {
    let items = arguments.many("row_fields")?;
    if !items.iter().any(|item| as_field(item).is_some()) {
        let types = items.iter().map(|item| part(item, depth)).collect::<Parsed<Vec<_>>>()?;
        return Ok(SqlKind::Row(numbered(types)));
    }
    let (mut fields, mut names) = (Vec::new(), Names::default());
    for item in items {
        let call = as_field(item).ok_or_else(|| item.is_not("`DataTypes.FIELD(name, type)`"))?;
        fields.push(field(Arguments::of(call), &mut names, depth)?);
    }
    Ok(SqlKind::Row(fields))
}

fn as_field<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e Member<'a>> {
    let Call { member, chained, .. } = expression.call()?;
    (member.name.eq_ignore_ascii_case("FIELD") && chained.is_empty()).then_some(member)
}

fn field(mut arguments: Arguments, names: &mut Names, depth: Depth) -> Parsed<Field> {
    let name = arguments.required(&["name"])?;
    let name = names.claim(name.at, name.text()?)?;
    let schema = part(arguments.required(&["data_type"])?, depth)?;
    arguments.optional(&["description"]);
    arguments.end()?;
    Ok(Field::new(name, schema))
}

fn interval(arguments: &mut Arguments) -> Parsed<SqlKind> {
    let upper = arguments.required(&["upper_resolution"])?;
    arguments.optional(&["lower_resolution"]);
    let kind = find(&INTERVAL_UNITS, call(upper)?.member.name).cloned();
    kind.ok_or_else(|| upper.is_not("a unit such as `DataTypes.DAY()`"))
}

fn raw(arguments: &mut Arguments) -> Parsed<SqlKind> {
    let class = arguments.required(&["class"])?.class()?;
    arguments.optional(&["serializer"]);
    Ok(SqlKind::Raw(class))
}
