//! Parsing a schema from text.

mod java;
mod label;
mod limits;
mod messages;
mod pasted;
mod round_trip;
mod source;
mod spellings;
mod sql;

use ferrow_codec::Schema;

/// Parses `text`, and checks on the way that the schema prints as text that means the same.
#[track_caller]
fn schema(text: &str) -> Schema {
    let schema: Schema = text.parse().unwrap_or_else(|error| panic!("{error}"));
    let printed = schema.to_string();
    let again: Schema = printed.parse().unwrap_or_else(|error| panic!("printed: {error}"));
    assert_eq!(again, schema, "{printed}");
    schema
}

/// Checks that each text parses to the schema that prints as the text beside it.
#[track_caller]
fn assert_means(cases: &[(&str, &str)]) {
    for (text, printed) in cases {
        assert_eq!(schema(text).to_string(), *printed, "{text}");
    }
}

#[track_caller]
fn refusal(text: &str) -> String {
    text.parse::<Schema>().expect_err(text).to_string()
}

/// Checks that each text, which is one line of ASCII with a `^` put in before the mistake, is
/// refused there with a message that holds the words beside it.
#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (marked, words) in cases {
        let (before, after) = marked.split_once('^').unwrap();
        let refusal = refusal(&format!("{before}{after}"));
        let [problem, .., line, caret] = refusal.lines().collect::<Vec<_>>()[..] else {
            panic!("{refusal}");
        };
        assert!(problem.contains(words), "{marked}: {refusal}");
        let pointed_at = line.get(caret.find('^').unwrap()..).unwrap_or("").trim_end_matches("...");
        let is_there = after.starts_with(pointed_at) && pointed_at.is_empty() == after.is_empty();
        assert!(is_there, "{marked}: {refusal}");
    }
}

/// The lines of a file of shared test data.
fn data(name: &str) -> Vec<serde_json::Value> {
    let path = format!("{}/../../tests-interop/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
