//! Finds ASCII text, which is the same in Flink's layout as in UTF-8.

pub(super) const HIGH_BITS: u64 = 0x8080_8080_8080_8080;

/// `<[u8]>::is_ascii`, but faster on field-sized text: the tail is one overlapping load.
#[inline(always)]
pub(super) fn is_ascii(bytes: &[u8]) -> bool {
    let word = |chunk: &[u8; 8]| u64::from_ne_bytes(*chunk);
    let pair = |chunk: &[u8; 16]| {
        let both = u128::from_ne_bytes(*chunk);
        both as u64 | (both >> 64) as u64
    };
    if let Some(last) = bytes.last_chunk::<16>() {
        let (chunks, _) = bytes.as_chunks::<16>();
        pair(last) & HIGH_BITS == 0 && chunks.iter().all(|chunk| pair(chunk) & HIGH_BITS == 0)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (word(first) | word(last)) & HIGH_BITS == 0
    } else {
        bytes.iter().all(u8::is_ascii)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_high_bit_at_every_position_of_every_length() {
        for length in 0..100 {
            let mut bytes = vec![0x7f; length];
            assert!(is_ascii(&bytes));
            for position in 0..length {
                bytes[position] = 0x80;
                assert!(!is_ascii(&bytes), "byte {position} of {length}");
                bytes[position] = 0x7f;
            }
        }
    }
}
