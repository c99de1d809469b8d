//! A type and some bytes, chosen by a fuzzer's input.

use arbitrary::{Result, Unstructured};
use ferrow::{Schema, Value};

use crate::{Layout, dynamic, schemas, typed, values};

/// Bytes that may or may not be a record of a type.
#[derive(Debug)]
pub struct Case {
    /// The type to read them as.
    pub schema: Schema,
    /// The bytes.
    pub bytes: Vec<u8>,
}

impl Case {
    /// Input that starts in ASCII is a line of type text and then the bytes, as the seeds are. Any
    /// other is a series of choices, because mutated text is seldom a type.
    pub fn from_input(layout: Layout, input: &[u8]) -> Option<Self> {
        if let [0x80..=0xff, choices @ ..] = input {
            return Some(Self::from_choices(layout, choices));
        }
        let (line, rest) = input.split_at(input.iter().position(|byte| *byte == b'\n')?);
        let schema = str::from_utf8(line).ok()?.parse().ok()?;
        (Layout::of(&schema) == layout).then(|| Self { schema, bytes: rest[1..].to_vec() })
    }

    /// A random record of a random type, damaged in up to three places.
    pub fn from_choices(layout: Layout, choices: &[u8]) -> Self {
        Self::generate(layout, &mut Unstructured::new(choices)).expect("choices never run out")
    }

    fn generate(layout: Layout, choices: &mut Unstructured<'_>) -> Result<Self> {
        let schema = match choices.ratio(1, 4)? {
            true => typed::sample_schema(layout, choices)?,
            false => schemas::any(layout, choices)?,
        };
        let value = values::any(&schema, choices)?;
        let mut bytes = Vec::new();
        match value.encode(&schema, &mut bytes) {
            Ok(()) => dynamic::assert_same(&Value::decode(&schema, &bytes).unwrap(), &value),
            Err(_) => bytes = choices.arbitrary()?,
        }
        for _ in 0..choices.int_in_range(0..=3)? {
            damage(&mut bytes, choices)?;
        }
        Ok(Self { schema, bytes })
    }

    /// Panics unless every property holds.
    pub fn check(&self) {
        let decoded = dynamic::check(&self.schema, &self.bytes);
        typed::check(&self.schema, &self.bytes, decoded.as_ref());
    }
}

fn damage(bytes: &mut Vec<u8>, choices: &mut Unstructured<'_>) -> Result<()> {
    let at = choices.int_in_range(0..=bytes.len())?;
    match (choices.int_in_range(0..=7)?, bytes.get_mut(at)) {
        (0, _) => bytes.truncate(at),
        (1, _) | (_, None) => bytes.insert(at, choices.arbitrary()?),
        // A Table's offsets are multiples of eight, so this makes one point at its neighbour.
        (2 | 3, Some(byte)) => *byte = byte.wrapping_sub(8),
        (4 | 5, Some(byte)) => *byte ^= 1 << choices.int_in_range(0..=7)?,
        (_, Some(byte)) => *byte = choices.arbitrary()?,
    }
    Ok(())
}
