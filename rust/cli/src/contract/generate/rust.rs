//! A contract as a Rust module of structs, enums and aliases.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use ferrow_codec::internal::{Child, Form, Shape, SqlKind, Step};
use ferrow_codec::{Field, Primitive, Schema, SqlType};

use super::BANNER;
use super::refusal::{Spelt, each_child, each_type, refuse};
use super::rust_names::{Scope, Sort, rename};
use crate::contract::{NamedType, Node};

/// The longest tuple for which the standard library implements more than `Clone`.
const MAX_COMPARABLE_TUPLE: usize = 12;

/// An inner module can carry these attributes even where the file is read with `include!`.
const OPENING: &str = "#[allow(unused_imports)]
pub use self::generated::*;

#[rustfmt::skip]
#[allow(dead_code, missing_docs, clippy::all)]
mod generated {";

/// What a type can derive. Each holds those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Traits {
    Clone,
    Compare,
    Hash,
}

#[derive(Clone)]
struct RustType {
    text: String,
    traits: Traits,
}

pub(super) fn file(types: &[&NamedType]) -> Result<String> {
    let mut scope = Scope::new(Sort::Type);
    let names = scope.claim_all(&types.iter().map(|named| named.name.as_str()).collect::<Vec<_>>());
    let unwritten = names.into_iter().map(|text| RustType { text, traits: Traits::Hash });
    let named = types.iter().map(|named| named.name.as_str()).zip(unwritten).collect();
    let mut module = Module { scope, named, items: String::new(), imports: BTreeSet::new() };
    each_type("Rust", types, |named| module.add(named))?;

    let mut body: String = module.imports.iter().map(|path| format!("\nuse {path};")).collect();
    body += if body.is_empty() { "" } else { "\n" };
    body += &module.items;
    let indented = body
        .lines()
        .map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") });
    Ok(format!("// {BANNER}\n\n{OPENING}{}}}\n", indented.collect::<String>()))
}

struct Module<'a> {
    scope: Scope,
    named: HashMap<&'a str, RustType>,
    items: String,
    imports: BTreeSet<String>,
}

impl<'a> Module<'a> {
    fn add(&mut self, named: &'a NamedType) -> Spelt<()> {
        let name = self.named[named.name.as_str()].text.clone();
        let root = named.root();
        let traits = if root.reference().is_none() && needs_item(root.schema) {
            self.item(root, &name, &named.not_null)?
        } else {
            let RustType { text, traits } = self.spell(root, &name)?;
            self.items += &format!("\npub type {name} = {text};\n");
            traits
        };
        self.named.insert(&named.name, RustType { text: name, traits });
        Ok(())
    }

    /// A struct or an enum that has no name in the contract is named after its `place`.
    fn spell(&mut self, node: Node, place: &str) -> Spelt<RustType> {
        if let Some(reference) = node.reference() {
            return Ok(self.named[reference.name].clone());
        }
        if needs_item(node.schema) {
            let text = self.scope.claim(place);
            return Ok(RustType { traits: self.item(node, &text, &BTreeSet::new())?, text });
        }
        let children = each_child(node, |child, node| self.child(child, node, place, true))?;
        let traits = least(&children);
        let texts: Vec<_> = children.iter().map(|child| child.text.as_str()).collect();
        let (text, most) = match (node.schema.form(), &texts[..]) {
            (Form::List(_), [element]) => (format!("Vec<{element}>"), Traits::Hash),
            (Form::Map(..), [key, rest @ ..]) => {
                if children[0].traits != Traits::Hash {
                    let problem = "a key in Rust cannot hold a float, a map or a Tuple of more than 12 fields";
                    return refuse(problem).map_err(|refusal| refusal.within(Step::Key));
                }
                self.imports.insert("std::collections::HashMap".to_owned());
                // A Multiset declares no type for its counts.
                (format!("HashMap<{key}, {}>", rest.first().unwrap_or(&"i32")), Traits::Compare)
            }
            (Form::Either(..), [left, right]) => {
                self.imports.insert("ferrow::types::Either".to_owned());
                (format!("Either<{left}, {right}>"), Traits::Hash)
            }
            (Form::Option(_), _) => return refuse("no Rust type binds to Scala's Option"),
            (Form::Tuple(_), [only]) => (format!("({only},)"), Traits::Hash),
            (Form::Tuple(_), all) => {
                let most =
                    if all.len() > MAX_COMPARABLE_TUPLE { Traits::Clone } else { Traits::Hash };
                (format!("({})", all.join(", ")), most)
            }
            _ => return Ok(self.leaf(node.schema)),
        };
        Ok(RustType { text, traits: traits.min(most) })
    }

    fn child(
        &mut self,
        child: &Child,
        node: Node,
        parent: &str,
        admits_null: bool,
    ) -> Spelt<RustType> {
        let place = match &child.step {
            Step::Field(name) => Sort::Variant.identifier(name),
            Step::Each => "Item".to_owned(),
            step => format!("{step:?}"),
        };
        let place = parent.trim_end_matches('_').to_owned() + &place;
        let mut spelt = self.spell(node, &place)?;
        if admits_null && child.can_be_null && child.schema.form() != Form::Void {
            spelt.text = format!("Option<{}>", spelt.text);
        }
        Ok(spelt)
    }

    fn leaf(&mut self, schema: &Schema) -> RustType {
        let shape = Shape::usual_for(schema).expect("a type with no children has a usual shape");
        if matches!(shape, Shape::Scalar(_) | Shape::Pickled | Shape::Opaque) {
            self.imports.insert(format!("ferrow::types::{shape}"));
        }
        let innermost = if let Shape::Vec(element) = &shape { element } else { &shape };
        let is_float = matches!(innermost, Shape::Primitive(Primitive::Float | Primitive::Double));
        RustType {
            text: shape.to_string(),
            traits: if is_float { Traits::Compare } else { Traits::Hash },
        }
    }

    fn item(&mut self, node: Node, name: &str, not_null: &BTreeSet<String>) -> Spelt<Traits> {
        match (node.schema, node.schema.form()) {
            (Schema::Enum { class, .. }, Form::Enum([])) => {
                refuse(format!("this enum has no constants; {}", Schema::enum_advice(class)))
            }
            (_, Form::Enum(constants)) => Ok(self.enumeration(name, constants)),
            (_, Form::Row(fields) | Form::Pojo(fields)) => {
                self.structure(node, name, fields, not_null)
            }
            _ => unreachable!("only these need an item"),
        }
    }

    fn structure(
        &mut self,
        node: Node,
        name: &str,
        fields: &[Field],
        not_null: &BTreeSet<String>,
    ) -> Spelt<Traits> {
        let types = each_child(node, |child, node| {
            let is_promised = matches!(&child.step, Step::Field(field) if not_null.contains(field));
            self.child(child, node, name, !is_promised)
        })?;
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        let identifiers = Scope::new(Sort::Field).claim_all(&names);
        let mut lines = Vec::new();
        for ((field, identifier), spelt) in fields.iter().zip(identifiers).zip(&types) {
            lines.extend(rename(&identifier, &field.name));
            lines.extend(precision(&field.schema));
            lines.push(format!("pub {identifier}: {},", spelt.text));
        }
        let traits = least(&types);
        let derives = match traits {
            Traits::Clone => "Clone",
            Traits::Compare => "Clone, Debug, PartialEq",
            Traits::Hash => "Clone, Debug, PartialEq, Eq, Hash",
        };
        self.push(&format!("#[derive({derives}, ferrow::Row)]\npub struct {name}"), &lines);
        Ok(traits)
    }

    fn enumeration(&mut self, name: &str, constants: &[String]) -> Traits {
        let names: Vec<_> = constants.iter().map(String::as_str).collect();
        let mut lines = Vec::new();
        for (constant, identifier) in
            constants.iter().zip(Scope::new(Sort::Variant).claim_all(&names))
        {
            lines.extend(rename(&identifier, constant));
            lines.push(identifier + ",");
        }
        let derives = "Clone, Copy, Debug, PartialEq, Eq, Hash, ferrow::Enum";
        self.push(&format!("#[derive({derives})]\npub enum {name}"), &lines);
        Traits::Hash
    }

    fn push(&mut self, heading: &str, lines: &[String]) {
        let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        let gap = if body.is_empty() { "" } else { "\n" };
        self.items += &format!("\n{heading} {{{gap}{body}}}\n");
    }
}

fn needs_item(schema: &Schema) -> bool {
    matches!(schema.form(), Form::Row(_) | Form::Pojo(_) | Form::Enum(_))
}

fn least(parts: &[RustType]) -> Traits {
    parts.iter().map(|part| part.traits).min().unwrap_or(Traits::Hash)
}

/// The attribute that keeps a SQL decimal's precision, for a field that can carry one.
fn precision(schema: &Schema) -> Option<String> {
    match (schema, schema.form()) {
        (Schema::Table(SqlType { kind: SqlKind::Decimal { precision, scale }, .. }), _) => {
            Some(format!("#[ferrow(decimal({precision}, {scale}))]"))
        }
        (_, Form::List(inner) | Form::Map(_, inner)) => precision(inner),
        _ => None,
    }
}
