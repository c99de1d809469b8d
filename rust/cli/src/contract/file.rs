//! The TOML of a contract file. Every later release must read what this one does.

use ferrow_codec::internal::{Matching, Name, abridged};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::{Mistake, Parsed, Text, refuse};

const VERSION_KEY: &str = "ferrow_contract";
const VERSION: u64 = 1;
const USUAL_LINE: &str =
    "write `Name = \"type\"`, or `Name = '''type'''` if it has line ends or backslashes";

/// What a file says, before its names are looked up.
pub(super) struct Entries<'a> {
    pub types: Vec<TypeEntry<'a>>,
    pub functions: Vec<FunctionEntry<'a>>,
}

pub(super) struct TypeEntry<'a> {
    pub name: Text<'a>,
    pub text: Text<'a>,
    pub not_null: Vec<Text<'a>>,
}

pub(super) struct FunctionEntry<'a> {
    pub name: Text<'a>,
    pub input: Text<'a>,
    pub output: Option<Text<'a>>,
    pub matching: Matching,
}

pub(super) fn read(file: &str) -> Parsed<Entries<'_>> {
    let (table, errors) = DeTable::parse_recoverable(file);
    // They do not come in the order of the file, and later ones may only follow from the first.
    if let Some(first) = errors.iter().min_by_key(|error| error.span().map(|span| span.start)) {
        return Err(not_toml(file, first));
    }
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    let root = Item { file, value: &root };
    // First, since a newer version may have other keys.
    check_version(root)?;
    let [_, types, functions] = root.keys([VERSION_KEY, "types", "functions"])?;
    let types = types.map_or(Ok(Vec::new()), |types| types.each(type_entry))?;
    if types.is_empty() {
        return refuse(file.len(), "there are no types; list them under [types]");
    }
    let functions = functions.map_or(Ok(Vec::new()), |functions| functions.each(function_entry))?;
    Ok(Entries { types, functions })
}

fn not_toml(file: &str, error: &toml::de::Error) -> Mistake {
    let at = error.span().map_or(0, |span| span.start);
    let fix = match file.get(at..).and_then(|rest| rest.chars().next()) {
        Some(space) if space.is_whitespace() && !space.is_ascii() => {
            format!("replace U+{:04X} with a plain space", u32::from(space))
        }
        _ if error.message() == "duplicate key" => "rename or remove one of the two".to_owned(),
        _ => USUAL_LINE.to_owned(),
    };
    Mistake { at, problem: format!("this is not valid TOML ({}); {fix}", error.message()) }
}

fn check_version(root: Item) -> Parsed<()> {
    let Some(value) = root.value.get_ref().get(VERSION_KEY) else {
        return refuse(0, format!("a contract begins with `{VERSION_KEY} = {VERSION}`"));
    };
    let number = value.get_ref().as_integer();
    match number.and_then(|number| u64::from_str_radix(number.as_str(), number.radix()).ok()) {
        Some(1..=VERSION) => Ok(()),
        None | Some(0) => refuse(
            value.span().start,
            format!("expected a version, such as {VERSION}, without quotes"),
        ),
        Some(newer) => refuse(
            value.span().start,
            format!(
                "it has version {newer}, and this ferrow reads up to {VERSION}; upgrade ferrow"
            ),
        ),
    }
}

fn type_entry<'a>(name: Text<'a>, item: Item<'a, '_>) -> Parsed<TypeEntry<'a>> {
    const TYPE: &str = "a type in quotes";
    if !item.value.get_ref().is_table() {
        return Ok(TypeEntry { name, text: item.text(TYPE)?, not_null: Vec::new() });
    }
    let [text, not_null] = item.keys(["type", "not_null"])?;
    let Some(text) = text else { return refuse(name.at, "this lacks `type = \"...\"`") };
    let not_null = not_null.map_or(Ok(Vec::new()), Item::field_names)?;
    Ok(TypeEntry { name, text: text.text(TYPE)?, not_null })
}

fn function_entry<'a>(name: Text<'a>, item: Item<'a, '_>) -> Parsed<FunctionEntry<'a>> {
    const TYPE_NAME: &str = "the name of a type, in quotes";
    let [input, output, by_position] = item.keys(["input", "output", "by_position"])?;
    let Some(input) = input else { return refuse(name.at, "this lacks `input = \"...\"`") };
    let is_by_position = by_position.map_or(Ok(false), Item::boolean)?;
    Ok(FunctionEntry {
        name,
        input: input.text(TYPE_NAME)?,
        output: output.map(|output| output.text(TYPE_NAME)).transpose()?,
        matching: if is_by_position { Matching::ByPosition } else { Matching::ByName },
    })
}

/// A TOML value, and the file that it is in.
#[derive(Clone, Copy)]
struct Item<'a, 'v> {
    file: &'a str,
    value: &'v Spanned<DeValue<'a>>,
}

impl<'a> Item<'a, '_> {
    fn expected<T>(self, what: &str) -> Parsed<T> {
        refuse(self.value.span().start, format!("expected {what}"))
    }

    fn placed(self, value: &str, span: std::ops::Range<usize>) -> Text<'a> {
        Text { value: value.to_owned(), at: span.start, raw: &self.file[span] }
    }

    fn text(self, what: &str) -> Parsed<Text<'a>> {
        let text = self.value.get_ref().as_str();
        text.map_or_else(|| self.expected(what), |text| Ok(self.placed(text, self.value.span())))
    }

    fn boolean(self) -> Parsed<bool> {
        self.value.get_ref().as_bool().map_or_else(|| self.expected("true or false"), Ok)
    }

    fn field_names(self) -> Parsed<Vec<Text<'a>>> {
        let Some(names) = self.value.get_ref().as_array() else {
            return self.expected("a list of fields, such as [\"id\"]");
        };
        names.iter().map(|value| Item { value, ..self }.text("a field's name, in quotes")).collect()
    }

    /// Reads each entry of a table, in the order of the file.
    fn each<T>(self, mut read: impl FnMut(Text<'a>, Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let Some(table) = self.value.get_ref().as_table() else {
            return self.expected("a table: `{ key = value }`, or lines under a [heading]");
        };
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        (entries.into_iter())
            .map(|(key, value)| {
                read(self.placed(key.get_ref(), key.span()), Item { value, ..self })
            })
            .collect()
    }

    /// The values of a table that may have only these keys. To pass over a mistyped one would
    /// leave a check undone.
    fn keys<const N: usize>(self, known: [&str; N]) -> Parsed<[Option<Self>; N]> {
        let mut values = [None; N];
        self.each(|key, value| match known.iter().position(|name| *name == key.value) {
            Some(index) => {
                values[index] = Some(value);
                Ok(())
            }
            None => {
                let (name, known) = (abridged(&key.value, 48), known.join(", "));
                refuse(key.at, format!("unknown key {}; the keys here are {known}", Name(&name)))
            }
        })?;
        Ok(values)
    }
}
