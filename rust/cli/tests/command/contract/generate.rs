//! `ferrow gen`: its files, and what it refuses.

use std::fs;

use super::{contract, ferrow, folder_with, generate};

#[test]
fn the_rust_that_the_interop_tests_compile_is_current() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests-interop/contract");
    for name in ["awkward", "jvm"] {
        ferrow(folder, &format!("gen {name}.toml --rust src/{name}.rs --check")).bytes();
    }
}

#[test]
fn check_finds_missing_and_stale_files_and_writes_none() {
    let folder = folder_with(contract("A = 'Long'"));
    let (call, file) = ("gen c.toml --python new/a.py", folder.path().join("new/a.py"));
    let check = || ferrow(&folder, &format!("{call} --check"));
    check().fails(1, &["\"new/a.py\" is missing"]);
    assert!(!file.exists());

    ferrow(&folder, call).bytes();
    fs::write(&file, fs::read_to_string(&file).unwrap().replace('\n', "\r\n")).unwrap();
    check().bytes();

    fs::write(folder.path().join("c.toml"), contract("A = 'Double'")).unwrap();
    check().fails(1, &["is out of date", "without --check"]);
    ferrow(&folder, call).bytes();
    assert!(fs::read_to_string(&file).unwrap().ends_with("A = Types.DOUBLE()\n"));
}

#[test]
fn no_file_changes_unless_all_can() {
    let folder = folder_with(contract("A = 'Void'"));
    ferrow(&folder, "gen c.toml --rust a.rs --python a.py").fails(1, &["in Python"]);
    fs::write(folder.path().join("Mine.java"), "class Mine {}").unwrap();
    ferrow(&folder, "gen c.toml --rust a.rs --java Mine.java").fails(2, &["did not write"]);
    assert_eq!(fs::read_to_string(folder.path().join("Mine.java")).unwrap(), "class Mine {}");
    assert!(!folder.path().join("a.rs").exists());
}

#[test]
fn wrong_calls_say_what_to_change() {
    for (options, fix) in [
        ("--check", "--rust"),
        ("--rust - --check", "needs files to compare"),
        ("--rust a --python ./a", "give each its own file"),
        ("--rust .", "it is not a file"),
        ("--rust - --only B", "no such type"),
        ("--java my-types.java", "no name for a class"),
        ("--java Types.java", "would hide"),
        ("--java - --java-package a.int", "no name for a package"),
    ] {
        generate("A = 'Long'", options).fails(2, &[fix]);
    }
}

#[test]
fn only_takes_the_types_that_are_used_too() {
    let python = generate("A = 'List<@B>'\nB = 'Long'\nC = 'Void'", "--python - --only A").text();
    assert!(python.ends_with("\n\nB = Types.LONG()\n\nA = Types.LIST(B)\n"), "{python}");
}

#[test]
fn a_new_field_does_not_take_the_identifier_of_another() {
    let identifier_of_euros = |fields: &str| {
        let rust = generate(&format!("A = 'Row({fields})'"), "--rust -").text();
        rust.lines().skip_while(|line| !line.contains("20ac")).nth(1).unwrap().to_owned()
    };
    assert_eq!(
        identifier_of_euros("`price €`: Long, `price £`: Long"),
        identifier_of_euros("`price $`: Long, `price £`: Long, `price €`: Long, price: Long"),
    );
}

#[test]
fn a_type_that_a_language_cannot_spell_is_refused_with_its_path() {
    for (language, text, refusal) in [
        ("rust", "Row(m: Map<Double, Long>)", "A.m[].key: a key in Rust cannot hold a float"),
        ("rust", "Row(e: EnumTypeInfo<a.B>)", "A.e: this enum has no constants"),
        ("rust", "a.B(n: Option[Long])", "A.n: no Rust type binds to Scala's Option"),
        ("java", "a.B(n: Long)", "A: Java has no way to declare case class a.B"),
        ("java", "interface scala.collection.Seq[Long]", "A: Java has no way to declare"),
        ("python", "Row(n: Option[Long])", "A.n: PyFlink has no way to declare Option"),
        ("java", "List<LegacyRow(a: Long)>", "A[]: Flink has no way to declare LegacyRow"),
        ("java", "GenericType<a.int>", "A: Java source cannot name a class a.int"),
        ("java", "ROW<` ` INT>", "A: Flink refuses a ROW that has a blank name"),
        ("java", "ROW<r RAW('a.B', '...')>", "A.r: type text does not show a RAW type's"),
        ("python", "Row(e: Either<Long, Long>)", "A.e: PyFlink has no way to declare Either"),
        ("python", "Set<Long>", "A: PyFlink has no type with the bytes of Flink 2's Set"),
        ("python", "Row(n: BigInteger)", "A.n: PyFlink's workers and its JVM have different"),
        ("python", "ObjectArrayTypeInfo<String>", "use BasicArrayTypeInfo<String>"),
        ("python", "Row(a: @Sql)", "A.a: PyFlink cannot put a SQL type inside"),
    ] {
        let types = format!("A = \"{text}\"\nSql = 'INT'");
        let outcome = generate(&types, &format!("--{language} -")).fails(1, &[refusal, "--only"]);
        assert!(outcome.output.is_empty());
    }
}

#[test]
fn a_type_too_deep_for_the_compilers_is_refused() {
    let nested = |levels| format!("A = '{}Long{}'", "List<".repeat(levels), ">".repeat(levels));
    generate(&nested(30), "--rust -").bytes();
    generate(&nested(31), "--rust -").fails(1, &["at most 30 types deep"]);
}

#[test]
fn a_contract_too_large_for_a_java_class_is_refused() {
    let fields: Vec<_> = (0..15_000).map(|i| format!("c{i}: Long")).collect();
    generate(&format!("A = 'Row({})'", fields.join(", ")), "--java -")
        .fails(1, &["too many names"]);
}
