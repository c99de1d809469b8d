//! The codec against bytes that Flink wrote.

mod corpus;
mod edges;
mod vectors;

use ferrow::{Decoder, Field, Primitive, Schema, Scratch, Value};
use ferrow_text::json;
use serde_json::Value as Json;
use serde_json::value::RawValue;

/// One record: its bytes, and its value in JSON.
#[derive(serde::Deserialize)]
struct Vector {
    #[serde(default)]
    name: String,
    #[serde(default)]
    group: String,
    #[serde(default, rename = "type")]
    type_text: String,
    hex: String,
    value: Box<RawValue>,
}

fn vectors() -> impl Iterator<Item = Vector> {
    let lines = include_str!("../../../data/vectors.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap())
}

#[derive(ferrow::Row)]
struct Last {
    last: i32,
}

impl Vector {
    fn schema(&self) -> Schema {
        self.type_text.parse().unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    fn bytes(&self) -> Vec<u8> {
        hex::decode(&self.hex).unwrap()
    }

    /// The error or the JSON that the bytes decode to.
    fn decoded(&self, schema: &Schema) -> Result<String, String> {
        let value = Value::decode(schema, &self.bytes()).map_err(|error| error.to_string())?;
        let mut out = Vec::new();
        json::write(schema, &value, &mut out).map_err(|error| error.to_string())?;
        Ok(String::from_utf8(out).unwrap())
    }

    /// The error or the hex that the value encodes to.
    fn encoded(&self, schema: &Schema) -> Result<String, String> {
        let value = json::read(schema, self.value.get()).map_err(|error| error.to_string())?;
        let mut out = Vec::new();
        value.encode(schema, &mut out).map_err(|error| error.to_string())?;
        Ok(hex::encode(out))
    }

    fn assert_decodes(&self, schema: &Schema) {
        let ours = self.decoded(schema).unwrap_or_else(|error| panic!("{}: {error}", self.name));
        let [ours_parsed, flinks] =
            [&ours, self.value.get()].map(|text| serde_json::from_str::<Json>(text).unwrap());
        assert!(is_same(&ours_parsed, &flinks), "{}: {ours} is not {}", self.name, self.value);
    }

    fn assert_holds(&self, schema: &Schema) {
        self.assert_decodes(schema);
        assert_eq!(self.encoded(schema).as_ref(), Ok(&self.hex), "{}", self.name);

        // A typed reader must step over the same value when it is a field that it does not read.
        let last = Field::new("last", Schema::Primitive(Primitive::Integer));
        let outer = Schema::Row(vec![Field::new("unread", schema.clone()), last]);
        let record = [&[0], &self.bytes()[..], &7_i32.to_be_bytes()].concat();
        let read = Decoder::<Last>::new(&outer).unwrap().decode(&record, &Scratch::new());
        assert_eq!(read.unwrap().last, 7, "{}", self.name);
    }
}

/// Equal, with keys in the same order. Java prints some Floats with more digits than they need.
fn is_same(ours: &Json, flinks: &Json) -> bool {
    match (ours, flinks) {
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| is_same(a, b))
        }
        (Json::Number(a), Json::Number(b)) if a.is_f64() && b.is_f64() => {
            let [a, b] = [a, b].map(|number| number.as_f64().unwrap());
            a.to_bits() == b.to_bits()
                || (a as f32).to_string().parse() == Ok(a) && a != 0.0 && a as f32 == b as f32
        }
        _ => ours == flinks,
    }
}
