//! A contract as a Java class of `TypeInformation` constants.

use anyhow::Result;
use ferrow_codec::internal::{Code, Form, Language, Step, declare};
use ferrow_codec::{Field, Schema};

use super::java_class::{self, JavaClass};
use super::java_names::{ClassName, source_name, value_class};
use super::refusal::{Spelt, each_child, each_type, lacking};
use super::{constant_name, sql};
use crate::contract::{NamedType, Node};

const JAVA: Language = Language::Java;

/// The bytes hold only ordinals, so an enum that has drifted would be read wrongly in silence.
const ENUM_OF: &str = r#"
  private static <E extends Enum<E>> TypeInformation<E> enumOf(Class<E> type, String... names) {
    String[] actual = Stream.of(type.getEnumConstants()).map(E::name).toArray(String[]::new);
    if (!Arrays.equals(actual, names)) {
      throw new IllegalStateException(
          type.getName() + " has the constants " + Arrays.toString(actual)
              + ", but the contract lists " + Arrays.toString(names));
    }
    return Types.ENUM(type);
  }
"#;

pub(super) fn file(types: &[&NamedType], name: &ClassName) -> Result<String> {
    let mut class = JavaClass::default();
    each_type("Java", types, |named| {
        let code = type_information(named.root(), &mut class)?;
        let is_sql = named.schema.is_table();
        let holder = if is_sql { "ExternalTypeInfo" } else { "TypeInformation" };
        let declared = format!("{holder}<{}>", value_class(&named.schema)?);
        class.add_constant(&declared, &constant_name(&named.name), code)
    })?;
    class.finish(name)
}

fn type_information(node: Node, class: &mut JavaClass) -> Spelt<Code> {
    if let Some(reference) = node.reference() {
        return Ok(Code::Word(constant_name(reference.name)));
    }
    if node.schema.is_table() {
        return Ok(Code::call("ExternalTypeInfo.of", vec![data_type(node, class)?]));
    }
    let children = each_child(node, |child, node| {
        check_name(&child.step)?;
        type_information(node, class)
    })?;
    match node.schema {
        Schema::Pojo { class: name, fields } => {
            let entries = names(fields).into_iter().zip(children);
            let entries = entries.map(|(name, code)| Code::call("Map.entry", vec![name, code]));
            // With the types given, javac need not infer them across all the entries at once.
            let fields = Code::call("Map.<String, TypeInformation<?>>ofEntries", entries.collect());
            Ok(Code::call("Types.POJO", vec![class.class_literal(&source_name(name)?), fields]))
        }
        Schema::Enum { class: name, constants } => {
            let mut arguments = vec![class.class_literal(&source_name(name)?)];
            if constants.is_empty() {
                return Ok(Code::call("Types.ENUM", arguments));
            }
            constants.iter().try_for_each(|constant| java_class::check_literal(constant))?;
            let constants = constants.iter().map(|name| Code::literal(name, JAVA)).collect();
            arguments.extend(class.varargs("String", constants)?);
            class.add_helper(ENUM_OF);
            Ok(Code::call("enumOf", arguments))
        }
        Schema::Kryo(name) => {
            Ok(Code::call("Types.GENERIC", vec![class.class_literal(&source_name(name)?)]))
        }
        Schema::Row(fields) if java_class::is_long(&children) => {
            let names = class.in_pieces("String", names(fields))?;
            Ok(Code::call(
                "Types.ROW_NAMED",
                vec![names, class.in_pieces("TypeInformation<?>", children)?],
            ))
        }
        Schema::CaseClass { .. } | Schema::Option(_) | Schema::Traversable { .. } => {
            lacking("Java", node.schema)
        }
        other => declare(other, children, JAVA).map_or_else(|| lacking("Flink", other), Ok),
    }
}

fn data_type(node: Node, class: &mut JavaClass) -> Spelt<Code> {
    if let Some(reference) = node.reference() {
        let not_null = if reference.is_not_null { sql::not_null(JAVA) } else { "" };
        return Ok(Code::Word(format!(
            "{}.getDataType(){not_null}",
            constant_name(reference.name)
        )));
    }
    let Schema::Table(sql) = node.schema else { unreachable!("a SQL type holds only SQL types") };
    let children = each_child(node, |child, node| {
        check_name(&child.step)?;
        data_type(node, class)
    })?;
    let mut arguments = sql::arguments(sql, children, JAVA)?;
    if matches!(node.schema.form(), Form::Row(_)) {
        arguments = class.varargs("DataTypes.Field", arguments)?;
    }
    sql::declare(sql, arguments, JAVA)
}

fn names(fields: &[Field]) -> Vec<Code> {
    fields.iter().map(|field| Code::literal(&field.name, JAVA)).collect()
}

fn check_name(step: &Step) -> Spelt<()> {
    match step {
        Step::Field(name) => java_class::check_literal(name),
        _ => Ok(()),
    }
}
