//! Answers the Java tests. Each line in is JSON with a `type`, a `value` and Flink's `hex` for it.
//! Each line out is the codec's own hex for that value, or why it disagrees.

use std::error::Error;
use std::io;

use ferrow::{Decoder, Schema, Scratch};
use serde_json::Value as Json;

#[derive(ferrow::Row)]
struct Last {
    last: i32,
}

fn main() -> io::Result<()> {
    for line in io::stdin().lines() {
        println!("{}", answer(&line?).unwrap_or_else(|error| error.to_string().replace('\n', " ")));
    }
    Ok(())
}

fn answer(line: &str) -> Result<String, Box<dyn Error>> {
    let case: Json = serde_json::from_str(line)?;
    let text = case["type"].as_str().ok_or("no type")?;
    let schema: Schema = text.parse()?;
    if schema.to_string() != text {
        return Err(format!("the type prints as {schema}").into());
    }
    let bytes = hex::decode(case["hex"].as_str().ok_or("no hex")?)?;
    let encoded = ferrow_interop::check(&schema, &case["value"], &bytes)?;

    // A typed reader must step over the same value when it is a field that it does not read.
    let outer = format!("Row(unread: {schema}, last: Integer)").parse()?;
    let record = [&[0], &bytes[..], &7_i32.to_be_bytes()].concat();
    if Decoder::<Last>::new(&outer)?.decode(&record, &Scratch::new())?.last != 7 {
        return Err("skipping ends at the wrong byte".into());
    }
    Ok(hex::encode(encoded))
}
