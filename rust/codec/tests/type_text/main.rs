//! Parsing a schema from text.

mod round_trip;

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

/// The lines of a file of shared test data.
fn data(name: &str) -> Vec<serde_json::Value> {
    let path = format!("{}/../../tests-interop/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
