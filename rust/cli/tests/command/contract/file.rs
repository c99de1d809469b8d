//! Reading a contract file.

use super::{contract, ferrow, folder_with, generate};

const SHOP: &str = "# 注文\nferrow_contract = 1\n\n[types]\nOrder = '''\nRow(\n  名前: String,\n  items: List<@Item>\n)'''\n\n[types.Item]\ntype = \"Row(id: Long)\"\nnot_null = [\"id\"]\n";

fn rust_of(file: impl AsRef<[u8]>) -> crate::run::Outcome {
    ferrow(folder_with(file), "gen c.toml --rust -")
}

#[test]
fn it_means_the_same_however_it_is_saved() {
    let expected = rust_of(SHOP).text();
    assert!(expected.contains("pub 名前: Option<String>,") && expected.contains("pub id: i64,"));
    let crlf = SHOP.replace('\n', "\r\n");
    for saved in [format!("\u{feff}{crlf}"), crlf, SHOP.replace('\n', "\r"), SHOP.trim().into()] {
        assert_eq!(rust_of(saved).text(), expected);
    }
    let utf16: Vec<_> = SHOP.encode_utf16().flat_map(u16::to_le_bytes).collect();
    rust_of(utf16).fails(2, &["save it as UTF-8"]);
}

#[test]
fn a_newer_version_is_refused_before_its_keys_are_read() {
    rust_of("imports = []\nferrow_contract = 2").fails(2, &["line 2", "version 2", "upgrade"]);
    rust_of("ferrow_contract = \"1\"").fails(2, &["expected a version, such as 1"]);
    for unversioned in ["", "[types]\nA = \"Long\""] {
        rust_of(unversioned).fails(2, &["begins with `ferrow_contract = 1`"]);
    }
}

#[test]
fn a_mistake_names_its_line_and_the_fix() {
    for (types, line, fix) in [
        ("", 2, "list them under [types]"),
        ("A = Row(id: Long)", 3, "write `Name = \"type\"`"),
        ("A = \"Row(a: Long,\n b: Long)\"", 3, "`Name = '''type'''` if it has line ends"),
        ("A = 'Long'\nA = 'Long'", 4, "rename or remove one"),
        ("A\u{a0}= 'Long'", 3, "replace U+00A0 with a plain space"),
        ("A = 7", 3, "expected a type in quotes"),
        ("A = '''\nRow(a: Long,\r\n b: Lnog)'''", 5, "did you mean `Long`?"),
        ("A = 'Row(a: B)'\nB = 'Long'", 3, "write @B"),
        ("A = 'Row(a: @b)'\nB = 'Long'", 3, "did you mean B?"),
        ("A = '@B'\nB = 'List<@A>'", 4, "A uses B uses A"),
        ("A = 'ROW<a @B>'\nB = 'Long'", 3, "write both in one spelling"),
        ("A = 'Types.LIST(@B)'\nB = 'Long'", 3, "in `Row(a: @Name)` and in SQL"),
        ("'my type' = 'Long'", 3, "ASCII letters, digits and `_`"),
        ("UserId = 'Long'\nuser_id = 'Long'", 4, "rename one"),
        ("A = { type = 'Row(a: Long)', notnull = [] }", 3, "the keys here are type, not_null"),
        ("A = { type = 'Row(a: Long)', not_null = ['b'] }", 3, "has no field b"),
        ("A = { type = 'ROW<a INT>', not_null = ['a'] }", 3, "write NOT NULL"),
        ("A = 'Long'\n[function]", 4, "the keys here are ferrow_contract, types, functions"),
        ("A = 'Long'\n[functions]\nf = { output = 'A' }", 5, "lacks `input"),
        ("A = 'Long'\n[functions]\nf = { input = 'a' }", 5, "did you mean A?"),
    ] {
        generate(types, "--rust -").fails(2, &[&format!("\"c.toml\": line {line}: "), fix]);
    }
}

#[test]
fn the_caret_allows_for_escapes() {
    let line = r#"A = "Row(`\"\u00e9`: Lnog)""#;
    let caret = format!("{line}\n  | {}^", " ".repeat(line.find("Lnog").unwrap()));
    generate(line, "--rust -").fails(2, &[&caret]);
}

#[test]
fn its_text_cannot_steer_a_terminal() {
    for types in ["A = 'Long' # \x1b[2J", "A = { \"\\u001b[2J\" = 1 }"] {
        let message = generate(types, "--rust -").fails(2, &[r"\u{1b}[2J"]).message;
        assert!(!message.contains('\x1b'));
    }
}

#[test]
fn a_contract_past_a_limit_is_refused() {
    let chain = |count: usize, link: &str| {
        let link = |i: usize| format!("T{i} = '{}'\n", link.replace('@', &format!("@T{}", i + 1)));
        (0..count).map(link).collect::<String>() + &format!("T{count} = 'Long'\n")
    };
    generate(&chain(60, "Tuple2<@, @>"), "--rust -").fails(2, &["this type is", "1 MiB"]);
    generate(&chain(20_000, "@"), "--rust -").fails(2, &["more than 100 deep"]);
    generate(&chain(60, "List<List<@>>"), "--rust -").fails(2, &["more than 100 deep"]);
    let copies: String = (0..100).map(|i| format!("Copy{i} = '@T0'\n")).collect();
    generate(&(chain(13, "Tuple2<@, @>") + &copies), "--rust -").fails(2, &["8 MiB"]);
    rust_of(contract(&"#".repeat(1 << 20))).fails(2, &["limit of 1 MiB"]);
}
