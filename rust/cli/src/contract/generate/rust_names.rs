//! Makes Rust identifiers of any text.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use ferrow_codec::internal::SimpleType;
use heck::{ToSnakeCase, ToUpperCamelCase};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_security::GeneralSecurityProfile;

/// Those of every edition, used or reserved, that `r#` makes a name of.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while \
    yield";
const NEVER_RAW: [&str; 4] = ["crate", "self", "Self", "super"];
/// What generated code names without a path, but for the simple types.
const IN_SCOPE: [&str; 6] = ["Either", "HashMap", "Opaque", "Option", "Pickled", "Vec"];

const MAX_LENGTH: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum Sort {
    Field,
    Variant,
    Type,
}

impl Sort {
    /// The identifier nearest to `text`, without any `r#`.
    pub fn identifier(self, text: &str) -> String {
        // rustc compares names in normal form, and warns of characters outside Unicode's profile.
        let is_allowed = |c: char| unicode_ident::is_xid_continue(c) && c.identifier_allowed();
        let words: String =
            text.nfkc().take(MAX_LENGTH).map(|c| if is_allowed(c) { c } else { ' ' }).collect();
        let (cased, filler) = match self {
            Self::Field => (words.to_snake_case(), "field_"),
            Self::Variant => (words.to_upper_camel_case(), "Value"),
            Self::Type => (upper_camel_keeping_acronyms(&words), "Type"),
        };
        let name: String = cased.chars().filter(|c| is_allowed(*c)).nfc().collect();
        let is_taken = matches!(self, Self::Type) && is_in_scope(&name);
        match name.starts_with(unicode_ident::is_xid_start) {
            true if is_taken || NEVER_RAW.contains(&name.as_str()) => name + "_",
            true => name,
            false => (filler.to_owned() + &name).trim_end_matches('_').nfc().collect(),
        }
    }

    fn suffixed(self, name: &str, suffix: impl Display) -> String {
        let gap = if matches!(self, Self::Field) { "_" } else { "" };
        format!("{}{gap}{suffix}", name.trim_end_matches('_'))
    }
}

fn is_in_scope(name: &str) -> bool {
    IN_SCOPE.contains(&name) || SimpleType::all().any(|simple| simple.rust == name)
}

fn upper_camel_keeping_acronyms(words: &str) -> String {
    let is_already = words.starts_with(char::is_uppercase) && !words.contains(['_', ' ']);
    if is_already { words.to_owned() } else { words.to_upper_camel_case() }
}

/// The identifiers of one struct, enum or module.
pub(super) struct Scope {
    sort: Sort,
    taken: HashSet<String>,
    last_numbers: HashMap<String, usize>,
}

impl Scope {
    pub fn new(sort: Sort) -> Self {
        Self { sort, taken: HashSet::new(), last_numbers: HashMap::new() }
    }

    /// A new identifier for `text`.
    pub fn claim(&mut self, text: &str) -> String {
        self.claim_nearest(self.sort.identifier(text))
    }

    /// An identifier for each of `texts`. Where several are nearest to the same one, those that
    /// differ from it end in a hash of their text. With numbers instead, a new field could
    /// renumber the others, and code would read the wrong one.
    pub fn claim_all(&mut self, texts: &[&str]) -> Vec<String> {
        let mut names: Vec<_> = texts.iter().map(|text| self.sort.identifier(text)).collect();
        let mut rivals = HashMap::<_, usize>::new();
        names.iter().for_each(|name| *rivals.entry(name.clone()).or_default() += 1);
        let mut order: Vec<_> = (0..texts.len()).collect();
        order.sort_by_key(|&index| (names[index] != texts[index], texts[index]));
        for index in order {
            let (nearest, text) = (&names[index], texts[index]);
            let name = match nearest == text || rivals[nearest] == 1 {
                true => nearest.clone(),
                false => self.sort.suffixed(nearest, hex::encode(&Sha256::digest(text)[..2])),
            };
            names[index] = self.claim_nearest(name);
        }
        names
    }

    /// Adds a number if the name is taken.
    fn claim_nearest(&mut self, nearest: String) -> String {
        let mut name = nearest.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.last_numbers.entry(nearest.clone()).or_insert(1);
            *number += 1;
            name = self.sort.suffixed(&nearest, number);
        }
        if KEYWORDS.split(' ').any(|keyword| keyword == name) { format!("r#{name}") } else { name }
    }
}

/// The attribute line that gives `identifier` its Flink name, unless it has it already.
pub(super) fn rename(identifier: &str, name: &str) -> Option<String> {
    let escaped = name.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if matches!(c, ' '..='~') || c.is_alphanumeric() => c.to_string(),
        _ => c.escape_unicode().to_string(),
    });
    let differs = identifier.trim_start_matches("r#") != name;
    differs.then(|| format!("#[ferrow(rename = \"{}\")]", escaped.collect::<String>()))
}
