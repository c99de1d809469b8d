//! Spells SQL types with `DataTypes`, in Java and in Python.

use ferrow_codec::internal::{Code, Language, SqlKind};
use ferrow_codec::{Field, SqlType};

use super::refusal::{Spelt, refuse};

/// What stands for each of a type's children: for a `ROW`, its fields.
pub(super) fn arguments(
    sql: &SqlType,
    children: Vec<Code>,
    language: Language,
) -> Spelt<Vec<Code>> {
    let SqlKind::Row(fields) = &sql.kind else { return Ok(children) };
    if fields.iter().any(|field| field.name.trim().is_empty()) {
        return refuse("Flink refuses a ROW that has a blank name");
    }
    let field = |(Field { name, .. }, code): (&Field, Code)| {
        call("FIELD", vec![Code::literal(name, language), code])
    };
    Ok(fields.iter().zip(children).map(field).collect())
}

/// Declares `sql`, given its [`arguments`].
pub(super) fn declare(sql: &SqlType, arguments: Vec<Code>, language: Language) -> Spelt<Code> {
    let sized = |name, numbers: &[u32]| {
        call(name, numbers.iter().map(|number| Code::Word(number.to_string())).collect())
    };
    let mut code = match sql.kind {
        SqlKind::Char(0) | SqlKind::VarChar(0) | SqlKind::Binary(0) | SqlKind::VarBinary(0) => {
            return refuse("a length of 0 cannot be declared; any other has the same bytes");
        }
        SqlKind::Raw(_) => return refuse("type text does not show a RAW type's serializer"),
        SqlKind::STRING => sized("STRING", &[]),
        SqlKind::BYTES => sized("BYTES", &[]),
        SqlKind::Char(length) => sized("CHAR", &[length]),
        SqlKind::VarChar(length) => sized("VARCHAR", &[length]),
        SqlKind::Binary(length) => sized("BINARY", &[length]),
        SqlKind::VarBinary(length) => sized("VARBINARY", &[length]),
        SqlKind::Decimal { precision, scale } => {
            sized("DECIMAL", &[precision.into(), scale.into()])
        }
        SqlKind::Time(precision) => sized("TIME", &[precision.into()]),
        SqlKind::Timestamp(precision) => sized("TIMESTAMP", &[precision.into()]),
        SqlKind::TimestampLtz(precision) => sized("TIMESTAMP_LTZ", &[precision.into()]),
        // The bytes do not depend on an interval's units, and PyFlink drops the years' precision.
        SqlKind::IntervalYearMonth => {
            call("INTERVAL", vec![sized("YEAR", &[]), sized("MONTH", &[])])
        }
        SqlKind::IntervalDayTime => {
            call("INTERVAL", vec![sized("DAY", &[6]), sized("SECOND", &[3])])
        }
        SqlKind::Array(_) => call("ARRAY", arguments),
        SqlKind::Multiset(_) => call("MULTISET", arguments),
        SqlKind::Map(..) => call("MAP", arguments),
        SqlKind::Row(_) if language == Language::Python => call("ROW", vec![Code::list(arguments)]),
        SqlKind::Row(_) => call("ROW", arguments),
        SqlKind::Boolean
        | SqlKind::TinyInt
        | SqlKind::SmallInt
        | SqlKind::Int
        | SqlKind::BigInt
        | SqlKind::Float
        | SqlKind::Double
        | SqlKind::Date => sized(&sql.kind.to_string(), &[]),
    };
    if let (Code::Group { close, .. }, false) = (&mut code, sql.is_nullable) {
        *close += not_null(language);
    }
    Ok(code)
}

pub(super) fn not_null(language: Language) -> &'static str {
    match language {
        Language::Java => ".notNull()",
        Language::Python => ".not_null()",
    }
}

fn call(method: &str, arguments: Vec<Code>) -> Code {
    Code::call(&format!("DataTypes.{method}"), arguments)
}
