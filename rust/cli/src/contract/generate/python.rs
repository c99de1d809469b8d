//! A contract as a Python module: `Types` for DataStream types, and `DataTypes` for SQL's.

use std::collections::BTreeSet;

use anyhow::Result;
use ferrow_codec::internal::{Code, Language, declare, heading};
use ferrow_codec::{Primitive, Scalar, Schema};

use super::refusal::{Spelt, each_child, each_type, lacking, refuse};
use super::{BANNER, constant_name, imports, layout, sql};
use crate::contract::{NamedType, Node};

const PYTHON: Language = Language::Python;

const IMPORTS: [(&str, &str); 3] = [
    ("Types", "pyflink.common"),
    ("LocalTimeTypeInfo", "pyflink.common.typeinfo"),
    ("DataTypes", "pyflink.table"),
];

pub(super) fn file(types: &[&NamedType]) -> Result<String> {
    let (mut body, mut classes) = (String::new(), BTreeSet::new());
    each_type("Python", types, |named| {
        let code = expression(named.root())?;
        imports::gather(&code, &mut classes);
        let start = format!("{} = ", constant_name(&named.name));
        body += &format!("\n{}\n", layout::lines(0, &start, &code, PYTHON));
        Ok(())
    })?;
    let imports = IMPORTS.iter().filter(|(class, _)| classes.contains(*class));
    let imports: String =
        imports.map(|(class, module)| format!("from {module} import {class}\n")).collect();
    Ok(format!("# {BANNER}\n# fmt: off\n\n{imports}{body}"))
}

fn expression(node: Node) -> Spelt<Code> {
    if let Some(reference) = node.reference() {
        let not_null = if reference.is_not_null { sql::not_null(PYTHON) } else { "" };
        return Ok(Code::Word(constant_name(reference.name) + not_null));
    }
    ensure_same_bytes(node.schema)?;
    let children =
        each_child(node, |_, child| match child.schema.is_table() && !node.schema.is_table() {
            true => refuse("PyFlink cannot put a SQL type inside a DataStream type"),
            false => expression(child),
        })?;
    match node.schema {
        Schema::Table(sql) => sql::declare(sql, sql::arguments(sql, children, PYTHON)?, PYTHON),
        other => declare(other, children, PYTHON).map_or_else(|| lacking("PyFlink", other), Ok),
    }
}

/// Refuses the types that PyFlink has a name for, and other bytes.
fn ensure_same_bytes(schema: &Schema) -> Spelt<()> {
    let instead = match schema {
        Schema::ObjectArray(element) if **element == Schema::String => {
            return refuse(
                "PyFlink's OBJECT_ARRAY(STRING()) has no null flags; use BasicArrayTypeInfo<String>",
            );
        }
        Schema::Scalar(Scalar::BigInteger) => "Long or BigDecimal",
        Schema::Primitive(Primitive::Character) | Schema::PrimitiveArray(Primitive::Character) => {
            "String"
        }
        Schema::Tuple(fields) if fields.is_empty() => "an empty Row",
        _ => return Ok(()),
    };
    refuse(format!(
        "PyFlink's workers and its JVM have different bytes for {}; use {instead}",
        heading(schema)
    ))
}
