//! Puts a Java class together, within the limits of a class file.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};
use ferrow_codec::internal::{Code, Language};

use super::java_names::{ClassName, package_of};
use super::refusal::{Spelt, refuse};
use super::{BANNER, imports, layout};

/// A method holds 64 KB, and one word or call of a declaration compiles to at most 24 bytes.
const METHOD_SIZE: usize = 2500;
/// A longer list of arguments is split among methods.
const PIECE_SIZE: usize = 1000;
/// What the constants may take of the initializer. The rest is for calls to their methods.
const INLINE_SIZE: usize = 600;
/// A class has a pool of 65,535 entries. A word takes at most 4 of them, and a member 8.
const POOL_ENTRIES: usize = 60_000;
/// A literal holds 65,535 bytes, and a UTF-16 unit takes at most 3.
const LITERAL_UNITS: usize = 65_535 / 3;

const JOIN: &str = "
  @SafeVarargs
  @SuppressWarnings(\"varargs\")
  private static <T> T[] join(T[]... parts) {
    return Stream.of(parts).flatMap(Stream::of).toArray(length -> Arrays.copyOf(parts[0], length));
  }
";

#[derive(Default)]
pub(super) struct JavaClass {
    constants: Vec<String>,
    methods: Vec<String>,
    helpers: BTreeSet<&'static str>,
    /// Each name that might need an import.
    names: BTreeSet<String>,
    words: HashSet<String>,
    inline_size: usize,
    names_users_classes: bool,
}

impl JavaClass {
    pub fn add_constant(&mut self, declared: &str, name: &str, mut code: Code) -> Spelt<()> {
        if self.inline_size + size(&code) > INLINE_SIZE {
            code = self.add_method(declared, code)?;
        } else {
            self.inline_size += size(&code);
        }
        self.note(declared, &code);
        let value = layout::lines(6, "", &code, Language::Java);
        self.constants.push(format!("\n  public static final {declared} {name} =\n{value};\n"));
        Ok(())
    }

    /// Moves `code` to a method of its own, and gives the call.
    fn add_method(&mut self, returned: &str, code: Code) -> Spelt<Code> {
        if size(&code) > METHOD_SIZE {
            return refuse("it is too large for a Java method; give inner types their own names");
        }
        self.note(returned, &code);
        let name = format!("part{}", self.methods.len() + 1);
        let body = layout::lines(4, "return ", &code, Language::Java);
        self.methods.push(format!("\n  private static {returned} {name}() {{\n{body};\n  }}\n"));
        Ok(Code::call(&name, Vec::new()))
    }

    pub fn add_helper(&mut self, source: &'static str) {
        if self.helpers.insert(source) {
            imports::gather_from(source, &mut self.names);
        }
    }

    pub fn class_literal(&mut self, class: &str) -> Code {
        self.names_users_classes = true;
        Code::Word(format!("{class}.class"))
    }

    /// The last arguments of a call: the items themselves, or one array of them.
    pub fn varargs(&mut self, element: &str, items: Vec<Code>) -> Spelt<Vec<Code>> {
        if is_long(&items) { Ok(vec![self.in_pieces(element, items)?]) } else { Ok(items) }
    }

    /// An array, which several methods make a piece of each.
    pub fn in_pieces(&mut self, element: &str, items: Vec<Code>) -> Spelt<Code> {
        let (mut pieces, mut last_size) = (vec![Vec::new()], 0);
        for item in items {
            if last_size > 0 && last_size + size(&item) > PIECE_SIZE {
                pieces.push(Vec::new());
                last_size = 0;
            }
            last_size += size(&item);
            pieces.last_mut().expect("there is a first piece").push(item);
        }
        let array = format!("{element}[]");
        let calls =
            pieces.into_iter().map(|piece| self.add_method(&array, Code::array(element, piece)));
        let calls = calls.collect::<Spelt<_>>()?;
        self.add_helper(JOIN);
        Ok(Code::call("join", calls))
    }

    fn note(&mut self, declared: &str, code: &Code) {
        imports::gather_from(declared, &mut self.names);
        imports::gather(code, &mut self.names);
        gather_words(code, &mut self.words);
    }

    pub fn finish(self, ClassName { package, simple }: &ClassName) -> Result<String> {
        let members = self.constants.len() + self.methods.len();
        ensure!(
            4 * self.words.len() + 8 * members <= POOL_ENTRIES,
            "the contract has too many names for one Java class; share its types among several with --only"
        );
        let mut file = format!("// {BANNER}\n\n");
        if !package.is_empty() {
            file += &format!("package {package};\n\n");
        }
        let classes = self.names.iter().filter_map(|name| Some((package_of(name)?, name)));
        let classes: BTreeSet<_> = classes.filter(|(package, _)| *package != "java.lang").collect();
        file.extend(classes.iter().map(|(package, name)| format!("import {package}.{name};\n")));
        file += "\n/** The types of a Ferrow contract. */\n";
        if self.names_users_classes {
            // Type text does not show whether a class is generic.
            file += "@SuppressWarnings(\"rawtypes\")\n";
        }
        file += &format!("public final class {simple} {{");
        file.extend(self.constants);
        file += &format!("\n  private {simple}() {{}}\n");
        file.extend(self.methods);
        file.extend(self.helpers);
        Ok(file + "}\n")
    }
}

pub(super) fn is_long(items: &[Code]) -> bool {
    items.iter().map(size).sum::<usize>() > PIECE_SIZE
}

pub(super) fn check_literal(text: &str) -> Spelt<()> {
    if text.encode_utf16().count() > LITERAL_UNITS {
        return refuse(format!("a name in Java has at most {LITERAL_UNITS} characters"));
    }
    Ok(())
}

fn size(code: &Code) -> usize {
    match code {
        Code::Word(_) => 1,
        Code::Group { items, .. } => 1 + items.iter().map(size).sum::<usize>(),
    }
}

fn gather_words(code: &Code, words: &mut HashSet<String>) {
    match code {
        Code::Word(word) => drop(words.insert(word.clone())),
        Code::Group { items, .. } => items.iter().for_each(|item| gather_words(item, words)),
    }
}
