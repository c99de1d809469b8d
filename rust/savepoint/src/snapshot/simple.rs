//! The snapshots that are a class name and nothing more.

use ferrow_codec::internal::SqlKind;
use ferrow_codec::{Primitive, Scalar, Schema};

use crate::state::{MILLISECONDS, NO_NAMESPACE};

const VERSION: i32 = 3;

/// A window's start and end.
pub(crate) fn time_window() -> Schema {
    Schema::Tuple(vec![MILLISECONDS; 2])
}

/// Names are matched in full, since PyFlink has serializers of the same names and other bytes.
pub(super) fn schema(class: &str, version: i32) -> Option<Schema> {
    let class = class.strip_suffix("SerializerSnapshot").filter(|_| version == VERSION)?;
    if let Some(class) = class.strip_prefix("api.common.typeutils.base.") {
        return base(class.split_once("Serializer$")?.0);
    }
    Some(match class {
        "api.java.typeutils.runtime.Tuple0" => Schema::Tuple(Vec::new()),
        "runtime.state.VoidNamespaceSerializer$VoidNamespace"
        | "streaming.api.windowing.windows.GlobalWindow$Serializer$GlobalWindow"
        | "table.runtime.operators.window.GlobalWindow$Serializer$GlobalWindow" => NO_NAMESPACE,
        "streaming.api.windowing.windows.TimeWindow$Serializer$TimeWindow"
        | "table.runtime.operators.window.TimeWindow$Serializer$TimeWindow" => time_window(),
        "table.runtime.operators.window.CountWindow$Serializer$CountWindow" => {
            Schema::Primitive(Primitive::Long)
        }
        "table.runtime.typeutils.StringDataSerializer$StringData" => {
            SqlKind::STRING.into_schema(true)
        }
        _ => return None,
    })
}

fn base(name: &str) -> Option<Schema> {
    Some(match name {
        "String" => Schema::String,
        "Void" => Schema::Scalar(Scalar::Void),
        "BigInt" => Schema::Scalar(Scalar::BigInteger),
        "BigDec" => Schema::Scalar(Scalar::BigDecimal),
        "Date" | "SqlDate" => Schema::Scalar(Scalar::Date),
        "SqlTime" => Schema::Scalar(Scalar::Time),
        "SqlTimestamp" => Schema::Scalar(Scalar::Timestamp),
        "Instant" => Schema::Scalar(Scalar::Instant),
        "LocalDate" => Schema::Scalar(Scalar::LocalDate),
        "LocalTime" => Schema::Scalar(Scalar::LocalTime),
        "LocalDateTime" => Schema::Scalar(Scalar::LocalDateTime),
        "array.StringArray" => Schema::BasicArray(Schema::String.into()),
        _ => match name.strip_prefix("array.") {
            Some(name) => Schema::PrimitiveArray(primitive(name.strip_suffix("PrimitiveArray")?)?),
            None => Schema::Primitive(primitive(name)?),
        },
    })
}

fn primitive(name: &str) -> Option<Primitive> {
    Some(match name {
        "Boolean" => Primitive::Boolean,
        "Byte" => Primitive::Byte,
        "Short" => Primitive::Short,
        "Int" => Primitive::Integer,
        "Long" => Primitive::Long,
        "Float" => Primitive::Float,
        "Double" => Primitive::Double,
        "Char" => Primitive::Character,
        _ => return None,
    })
}
