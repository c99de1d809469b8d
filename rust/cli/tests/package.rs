//! `ferrow package` on small crates outside the workspace.

mod scratch_crate;

use std::fs;
use std::process::Output;

use scratch_crate::{CDYLIB, package, project, with_ferrow};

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
    assert!(stdout.ends_with("  map      double(i64) -> i64\n"), "{stdout}");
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
fn a_library_must_export_its_functions() {
    assert_fails(&package(&project("silent", CDYLIB, ""), &[]), 1, "does not call ferrow::export!");
}

#[test]
fn a_library_must_unwind() {
    let folder = project("aborts", &(with_ferrow() + "[profile.dev]\npanic = \"abort\"\n"), DOUBLE);
    assert_fails(&package(&folder, &[]), 1, "would kill the TaskManager");
}
