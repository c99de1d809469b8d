//! `ferrow check --older`.

use std::fs;

use super::{contract, ferrow, folder_with, report};

#[track_caller]
fn check(older: &str, newer: &str, status: i32) -> String {
    let folder = folder_with(contract(newer));
    fs::write(folder.path().join("old.toml"), contract(older)).unwrap();
    report(ferrow(folder, "check c.toml --older old.toml"), status)
}

#[test]
fn the_report_is_that_of_diff() {
    for (old, new) in [
        ("Row(src:String,dst:String)", "Row(dst:String,src:String)"),
        ("Row(a:Long)", "Row(a:Long,b:Long)"),
        ("Row(a:Long)", "Tuple1<Long>"),
    ] {
        let diff = report(ferrow(".", &format!("diff {old} {new}")), 1);
        assert_eq!(
            check(&format!("A = '{old}'"), &format!("A = '{new}'"), 1),
            format!("FAIL  A cannot read what the older type wrote.\n\n{diff}\n"),
        );
    }
}

#[test]
fn types_are_compared_and_not_their_text() {
    let old = "A = 'Types.ROW_NAMED([\"b\"], [Types.LONG()])'";
    let found = check(old, "A = 'Row(b: @B)'\nB = 'Long'", 0);
    assert_eq!(found, "ok    A has the same type\nnote  B is new\n");
}

#[test]
fn what_is_gone_fails_so_unrelated_contracts_cannot_pass() {
    assert!(check("A = 'Long'", "B = 'Long'", 1).starts_with("FAIL  A is only in the older"));
    let old = "A = 'Long'\n[functions]\nf = { input = 'A' }";
    assert!(check(old, "A = 'Long'", 1).contains("FAIL  function f is only in the older"));
}

#[test]
fn a_function_that_moves_to_another_type_is_compared() {
    let reading =
        |name| format!("A = 'Long'\nB = 'Double'\n[functions]\nf = {{ input = '{name}' }}");
    let found = check(&reading("A"), &reading("B"), 1);
    assert!(found.contains("FAIL  the input of f, which was A and is now B, cannot read"));
}

#[test]
fn a_field_may_become_nullable_but_not_the_reverse() {
    for (nullable, promised, path) in [
        ("A = 'Row(x: Long)'", "A = { type = 'Row(x: Long)', not_null = ['x'] }", "adds x to"),
        ("A = 'ROW<x INT>'", "A = 'ROW<x INT NOT NULL>'", "NOT NULL"),
        (
            "A = 'List<Row(x: Long)>'\nB = 'Long'",
            "A = 'List<@P>'\nB = 'Long'\nP = { type = 'Row(x: Long)', not_null = ['x'] }",
            "adds [].x to",
        ),
    ] {
        let found = check(nullable, promised, 1);
        assert!(found.starts_with("FAIL  A ") && found.contains(path), "{found}");
    }
    check("A = { type = 'Row(x: Long)', not_null = ['x'] }", "A = 'Row(x: Long)'", 0);
}

#[test]
fn a_failure_says_which_verdict_is_at_fault() {
    let found = check("A = 'ROW<x INT NOT NULL>'", "A = 'ROW<x INT>'", 1);
    assert!(
        found.starts_with("FAIL  A reads the older type's bytes, but cannot restore its state")
    );
    let pojo = |fields| format!("A = 'PojoType<P, fields = [{fields}]>'");
    let found = check(&pojo("a: Long"), &pojo("a: Long, b: Long"), 1);
    assert!(
        found.starts_with("FAIL  A restores the older type's state, but cannot read its bytes")
    );
}

#[test]
fn a_check_with_nothing_to_compare_is_a_wrong_call() {
    let folder = folder_with(contract("A = 'Long'"));
    ferrow(&folder, "check c.toml").fails(2, &["--jar", "--older"]);
    ferrow(&folder, "check c.toml --older ./c.toml").fails(2, &["checks nothing"]);
    // What a failed `git show` leaves in its pipe.
    ferrow(&folder, "check c.toml --older /dev/null").fails(2, &["a contract begins with"]);
    ferrow(&folder, "check c.toml --jar any.jar").fails(2, &["names no function"]);
}
