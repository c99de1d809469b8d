//! `ferrow package` and `ferrow inspect` on small crates outside the workspace.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::process::{Command, Output};

use crate::scratch_crate::{CDYLIB, package, project, with_ferrow};

const DOUBLE: &str = "#[ferrow::map] fn double(n: i64) -> i64 { n * 2 } ferrow::export!(double);";

#[track_caller]
fn assert_fails(output: &Output, status: i32, words: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && stderr.contains(words),
        "{}: {stderr}",
        output.status
    );
    assert!(output.stdout.is_empty());
}

#[test]
fn writes_the_same_jar_each_time_and_keeps_it_after_a_failure() {
    let folder = project("my-pricing", &with_ferrow(), DOUBLE);
    let stdout = String::from_utf8(package(&folder, &[]).stdout).unwrap();
    assert!(stdout.starts_with("my_pricing.jar: library my_pricing for "), "{stdout}");
    assert!(stdout.ends_with("  map       double(i64) -> i64\n"), "{stdout}");
    let jar = fs::read(folder.join("my_pricing.jar")).unwrap();

    assert!(package(&folder, &["--manifest-path", ".", "--out", "new/b.jar"]).status.success());
    assert!(fs::read(folder.join("new/b.jar")).unwrap() == jar);

    fs::write(folder.join("src/lib.rs"), "fn broken(").unwrap();
    assert_fails(&package(&folder, &[]), 1, "cargo could not build my_pricing");
    assert!(fs::read(folder.join("my_pricing.jar")).unwrap() == jar);
}

#[test]
fn wrong_calls_say_what_to_change() {
    let folder = project("plain", "", "");
    assert_fails(&package(&folder, &[]), 2, "crate-type = [\"cdylib\"]");
    assert_fails(
        &package(&folder, &["--manifest-path", "no/Cargo.toml"]),
        2,
        "give --manifest-path",
    );
    assert_fails(&package(&folder, &["--manifest-path", "src/lib.rs"]), 2, "Cargo cannot read");
    assert_fails(&package(&folder, &["--out", "src"]), 2, "is a directory");
    fs::write(folder.join("Cargo.toml"), "[workspace]\n").unwrap();
    assert_fails(&package(&folder, &[]), 2, "is a workspace");
}

#[test]
fn wrong_targets_are_refused_before_any_build() {
    let folder = project("targets", CDYLIB, "fn broken(");
    for (arguments, words) in [
        ("--target arm", "give --target a Rust target"),
        ("--target x86_64-unknown-linux-musl", "Linux with glibc"),
        ("--target x86_64-pc-windows-gnu", "Linux with glibc"),
        ("--target x86_64-apple-darwin,x86_64h-apple-darwin", "both macos-x86_64"),
        ("--target aarch64-apple-darwin --glibc 2.17", "needs a --target for Linux"),
        ("--glibc 2.12", "from 2.17 on"),
    ] {
        assert_fails(&package(&folder, &Vec::from_iter(arguments.split(' '))), 2, words);
    }
}

#[test]
fn inspect_lists_functions_types_and_platforms() {
    let source = r#"
        #[derive(ferrow::Enum)] enum Size { Small, Large }
        #[derive(ferrow::Row)] struct Item { #[ferrow(rename = "a\x1b[2J")] size: Option<Size> }
        #[derive(ferrow::Row)] struct Order { id: i64, items: Vec<Item> }
        #[ferrow::flat_map] fn items(order: Order) -> Vec<Item> { order.items }
        ferrow::export!(items);"#;
    let folder = project("shop", &with_ferrow(), source);
    let packaged = String::from_utf8(package(&folder, &[]).stdout).unwrap();
    let inspect = |file| {
        let mut ferrow = Command::new(env!("CARGO_BIN_EXE_ferrow"));
        ferrow.arg("inspect").arg(folder.join(file)).output().unwrap()
    };
    let listed = String::from_utf8(inspect("shop.jar").stdout).unwrap();
    assert_eq!(packaged, format!("shop.jar: {listed}"));
    let (heading, functions) = listed.split_once('\n').unwrap();
    assert!(heading.starts_with(&format!("library shop for {OS}-{ARCH}")), "{heading}");
    assert_eq!(heading.contains("(glibc 2."), OS == "linux");
    assert_eq!(
        functions,
        "  flat_map  items(Order) -> Item
  struct    Order { id: i64, items: Vec<Item> }
  struct    Item { a\\u{1b}[2J: Option<Size> }
  enum      Size { Small, Large }
"
    );
    assert_fails(&inspect("Cargo.toml"), 2, "it is not a jar");
}

#[test]
fn a_library_must_export_its_functions() {
    assert_fails(&package(&project("silent", CDYLIB, ""), &[]), 1, "does not call ferrow::export!");
}

#[test]
fn a_library_must_unwind() {
    let folder = project("aborts", &(with_ferrow() + "[profile.dev]\npanic = \"abort\"\n"), DOUBLE);
    assert_fails(&package(&folder, &[]), 1, "would kill the TaskManager");
}
