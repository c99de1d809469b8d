//! A row's mask, bit by bit.

use ferrow_codec::Schema;
use ferrow_codec::internal::{Form, MaskBits, Name, Part, Span, abridged};

/// Some bits of one byte of a mask.
pub(super) struct Bits<'s> {
    /// Counted from the start of the mask.
    pub byte: usize,
    /// The byte in binary, with dots for its other bits.
    pub pattern: String,
    pub path: String,
    pub schema: Option<&'s Schema>,
    pub meaning: String,
}

/// The kind, each field's null bit, and any spare bit that is set. Only a mask has any.
pub(super) fn bits<'s>(span: &Span<'s>, mask: &[u8]) -> Vec<Bits<'s>> {
    let (Part::Mask(kind), Form::Row(fields)) = (&span.part, span.schema.form()) else {
        return Vec::new();
    };
    let places = MaskBits::of(span.schema);
    let mut spare = mask.to_vec();
    let mut describe = |(byte, bits): (usize, u8), meaning: &str| {
        spare[byte] &= !bits;
        Bits::new(byte, mask[byte], bits, meaning)
    };
    let mut lines = Vec::from_iter(
        places.kind().map(|place| describe(place, &format!("kind {}", kind.symbol()))),
    );
    let dot = if span.path.is_empty() { "" } else { "." };
    for (index, field) in fields.iter().enumerate() {
        let (byte, bit) = places.null(index);
        lines.push(Bits {
            path: format!("{}{dot}{}", span.path, Name(&abridged(&field.name, 100))),
            schema: Some(&field.schema),
            ..describe((byte, bit), if mask[byte] & bit == 0 { "present" } else { "null" })
        });
    }
    let set = spare.iter().enumerate().filter(|(_, bits)| **bits != 0);
    let meaning = "set, but no field has it; the writer may have more fields";
    lines.extend(set.map(|(byte, bits)| Bits::new(byte, *bits, *bits, meaning)));
    lines
}

impl Bits<'_> {
    fn new(byte: usize, value: u8, bits: u8, meaning: &str) -> Self {
        let digit = |bit: u8| match (bits & bit, value & bit) {
            (0, _) => '.',
            (_, 0) => '0',
            _ => '1',
        };
        let pattern = (0..8).map(|index| digit(0x80 >> index)).collect();
        Self { byte, pattern, path: String::new(), schema: None, meaning: meaning.to_owned() }
    }
}
