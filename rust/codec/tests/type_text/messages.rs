//! How a mistake is shown.

use crate::refusal;

#[test]
fn the_caret_is_under_the_spot() {
    assert_eq!(
        refusal("Row(\r\n\t姓名: Strng,\r\n)"),
        "unknown type `Strng`; did you mean `String`?\n  |\n2 |     姓名: Strng,\n  |           ^"
    );
    assert_eq!(refusal("List<Long\n\n"), "expected `>`\n  |\n1 | List<Long\n  |          ^");
}

#[test]
fn a_long_line_is_shown_in_part() {
    let fields = |prefix| (0..999).map(|i| format!("{prefix}{i}: Long, ")).collect::<String>();
    let refusal = refusal(&format!("Row({}x: {}, {})", fields("a"), "X".repeat(999), fields("b")));
    let [.., line, caret] = refusal.lines().collect::<Vec<_>>()[..] else { panic!("{refusal}") };
    assert!(refusal.len() < 300, "{refusal}");
    assert_eq!(line.find('X'), caret.find('^'));
}

#[test]
fn text_cannot_steer_the_terminal() {
    let refusal = refusal("Row(\u{1b}[2J\u{9b}\u{202e}: Long, \u{1b}[2J\u{9b}\u{202e}: Long)");
    assert!(refusal.chars().all(|c| c == '\n' || (' '..='~').contains(&c)), "{refusal:?}");
}
