//! Parses a contract's types, and puts each in the places that name it.

use std::collections::{BTreeSet, HashMap, HashSet};

use ferrow_codec::internal::{Form, MAX_DEPTH, MAX_TEXT_BYTES, Name, Reference, abridged, letters};
use ferrow_codec::{ParseSchemaError, Schema};

use super::file::{Entries, FunctionEntry, TypeEntry};
use super::source::{Mistake, Parsed, Text, refuse};
use super::{Contract, Function, NamedType, depth, references};

const MAX_NAME_LENGTH: usize = 100;
/// The most text that all types may come to, with their references written out.
const MAX_TOTAL_BYTES: usize = 8 << 20;

pub(super) fn contract(Entries { types, functions }: Entries) -> Parsed<Contract> {
    check_names(&types)?;
    let mut resolver = Resolver {
        entries: types.iter().map(|entry| (entry.name.value.as_str(), entry)).collect(),
        contract: Contract { types: Vec::new(), positions: HashMap::new(), functions: Vec::new() },
        extents: HashMap::new(),
        total_bytes: 0,
        open: Vec::new(),
    };
    for entry in &types {
        resolver.resolve(entry)?;
    }
    let functions =
        functions.iter().map(|entry| resolver.function(entry)).collect::<Parsed<_>>()?;
    Ok(Contract { functions, ..resolver.contract })
}

/// Each name must make an identifier of its own in every language.
fn check_names(types: &[TypeEntry]) -> Parsed<()> {
    let mut taken = HashMap::new();
    for TypeEntry { name: Text { value: name, at, .. }, .. } in types {
        let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word || name.len() > MAX_NAME_LENGTH {
            let rest = format!("up to {MAX_NAME_LENGTH} ASCII letters, digits and `_`");
            return refuse(*at, format!("a type's name begins with a letter, and has {rest}"));
        }
        if let Some(other) = taken.insert(letters(name), name) {
            return refuse(
                *at,
                format!("{name} and {other} would have one name in code; rename one"),
            );
        }
    }
    Ok(())
}

/// How large a type is with its references written out.
#[derive(Clone, Copy)]
struct Extent {
    bytes: usize,
    /// The longest chain of types that each use the next.
    chain: usize,
}

struct Resolver<'a> {
    entries: HashMap<&'a str, &'a TypeEntry<'a>>,
    contract: Contract,
    extents: HashMap<&'a str, Extent>,
    total_bytes: usize,
    /// The types being resolved, each of which uses the next.
    open: Vec<&'a str>,
}

impl<'a> Resolver<'a> {
    fn resolve(&mut self, entry: &'a TypeEntry) -> Parsed<Extent> {
        let name = entry.name.value.as_str();
        if let Some(extent) = self.extents.get(name) {
            return Ok(*extent);
        }
        let written = Schema::parse_with_references(&entry.text.value)
            .map_err(|error| self.mistyped(&entry.text, &error))?;
        self.open.push(name);
        let extent = self.resolve_references(entry, &written)?;
        self.open.pop();
        self.check_size(entry, extent)?;

        let mut schema = written.clone();
        self.fill_in(&mut schema, false, &entry.text)?;
        if depth(&schema) > MAX_DEPTH {
            return Err(too_deep(entry));
        }
        let not_null = not_null(&entry.not_null, &written)?;
        self.extents.insert(name, extent);
        self.contract.positions.insert(name.to_owned(), self.contract.types.len());
        self.contract.types.push(NamedType { name: name.to_owned(), schema, written, not_null });
        Ok(extent)
    }

    fn resolve_references(&mut self, entry: &TypeEntry, written: &Schema) -> Parsed<Extent> {
        let mut extent = Extent { bytes: entry.text.value.len(), chain: 0 };
        for name in references(written) {
            let at = || place_of(name, &entry.text);
            let Some(used) = self.entries.get(name) else {
                return refuse(at(), self.unknown(name));
            };
            if let Some(start) = self.open.iter().position(|open| *open == name) {
                let cycle = self.open[start..].join(" uses ");
                return refuse(
                    at(),
                    format!("a Flink type cannot contain itself, but {cycle} uses {name}"),
                );
            }
            if self.open.len() > MAX_DEPTH {
                return Err(too_deep(self.entries[self.open[0]]));
            }
            let used = self.resolve(used)?;
            extent.bytes = extent.bytes.saturating_add(used.bytes);
            extent.chain = extent.chain.max(used.chain + 1);
        }
        Ok(extent)
    }

    /// Comes before any type is copied, so that a few lines cannot take all the memory.
    fn check_size(&mut self, entry: &TypeEntry, extent: Extent) -> Parsed<()> {
        self.total_bytes = self.total_bytes.saturating_add(extent.bytes);
        let (what, limit) = match () {
            () if extent.chain > MAX_DEPTH => return Err(too_deep(entry)),
            () if extent.bytes > MAX_TEXT_BYTES => ("this type is", MAX_TEXT_BYTES),
            () if self.total_bytes > MAX_TOTAL_BYTES => {
                ("the types up to here are", MAX_TOTAL_BYTES)
            }
            () => return Ok(()),
        };
        let problem = format!("{what} longer than the limit of {} MiB", limit >> 20);
        refuse(entry.name.at, format!("with each @name written out, {problem}"))
    }

    fn fill_in(&self, schema: &mut Schema, is_in_sql: bool, text: &Text) -> Parsed<()> {
        let Some(Reference { name, is_not_null }) = Reference::of(schema) else {
            let is_sql = schema.is_table();
            let mut parts = schema.parts_mut().into_iter();
            return parts.try_for_each(|part| self.fill_in(part, is_sql, text));
        };
        let mut used = self.contract.get(name).schema.clone();
        if let Schema::Table(sql) = &mut used {
            sql.is_nullable &= !is_not_null;
        } else if is_in_sql {
            let problem = format!("{name} is a DataStream type, and a SQL type cannot hold one");
            return refuse(place_of(name, text), format!("{problem}; write both in one spelling"));
        }
        *schema = used;
        Ok(())
    }

    fn mistyped(&self, text: &Text, error: &ParseSchemaError) -> Mistake {
        let rest = &text.value[error.offset()..];
        let word = rest.split(|c: char| !is_in_name(c)).next().unwrap_or_default();
        let hint = if error.problem().starts_with("unknown type") && self.entries.contains_key(word)
        {
            format!("write @{word} to use the contract's type of that name")
        } else if rest.starts_with('@') && error.problem().starts_with("expected a") {
            "an @name can stand for a type in `Row(a: @Name)` and in SQL, not in other spellings"
                .into()
        } else {
            error.problem().to_owned()
        };
        Mistake { at: text.locate(error.offset()), problem: hint }
    }

    fn unknown(&self, name: &str) -> String {
        let problem = format!("there is no type {} under [types]", Name(&abridged(name, 48)));
        let wanted = letters(name);
        match self.entries.keys().find(|other| letters(other) == wanted) {
            Some(similar) => format!("{problem}; did you mean {similar}?"),
            None => problem,
        }
    }

    fn function(&self, entry: &FunctionEntry) -> Parsed<Function> {
        let type_name = |text: &Text| match text.value.trim_start_matches('@') {
            name if self.entries.contains_key(name) => Ok(name.to_owned()),
            name => refuse(text.locate(0), self.unknown(name)),
        };
        Ok(Function {
            name: entry.name.value.clone(),
            input: type_name(&entry.input)?,
            output: entry.output.as_ref().map(type_name).transpose()?,
            matching: entry.matching,
        })
    }
}

fn not_null(names: &[Text], written: &Schema) -> Parsed<BTreeSet<String>> {
    let Some(first) = names.first() else { return Ok(BTreeSet::new()) };
    let fields: HashSet<_> = match written.form() {
        _ if written.is_table() => {
            return refuse(first.at, "in SQL, write NOT NULL after the column's type");
        }
        Form::Row(fields) | Form::Pojo(fields) => fields.iter().map(|field| &field.name).collect(),
        _ => return refuse(first.at, "not_null goes where a Row or a POJO lists its fields"),
    };
    let checked = names.iter().map(|Text { value, at, .. }| match fields.contains(value) {
        true => Ok(value.clone()),
        false => refuse(*at, format!("this type has no field {}", Name(&abridged(value, 48)))),
    });
    checked.collect()
}

fn too_deep(entry: &TypeEntry) -> Mistake {
    let problem = format!("with those that it uses, this type nests more than {MAX_DEPTH} deep");
    Mistake { at: entry.name.at, problem }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Where `text` first has `@name`.
fn place_of(name: &str, text: &Text) -> usize {
    let reference = format!("@{name}");
    let mut starts = text.value.match_indices(&reference).map(|(start, _)| start);
    let whole = starts.find(|start| !text.value[start + reference.len()..].starts_with(is_in_name));
    text.locate(whole.unwrap_or(0))
}
