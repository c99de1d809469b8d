//! Transcodes a block of 32 bytes in each step.
//!
//! A UTF-16 unit takes as many bytes in UTF-8 as in a varint, except from U+0800 to U+3FFF, where it
//! takes three and two. So each byte of the result is worked out in the place of a byte of the
//! input, from that byte's neighbours. Shuffles then put in or take out the odd ones.
//!
//! Blocks ignore the ends of characters, so that no load waits for the step before it. A run stops
//! before a surrogate, or a varint that Flink would not write.

use std::arch::x86_64::*;

use super::transcode::{Progress, SLACK};

const BLOCK: usize = 32;
const HALF: usize = BLOCK / 2;

/// For each eight marks, the shuffle that picks from eight pairs of an extra byte and a main one.
struct Shuffles {
    by_marks: [[u8; 16]; 256],
    /// Whether a mark adds its extra byte, or drops its main one.
    adds: bool,
}

static ADD: Shuffles = Shuffles::new(true);
static DROP: Shuffles = Shuffles::new(false);

impl Shuffles {
    const fn new(adds: bool) -> Self {
        let (mut by_marks, mut marks) = ([[0; 16]; 256], 0);
        while marks < by_marks.len() {
            let (mut length, mut place) = (0, 0);
            while place < 16 {
                let (is_marked, is_main) = (marks >> (place / 2) & 1 == 1, place % 2 == 1);
                if if is_marked { adds } else { is_main } {
                    by_marks[marks][length] = place;
                    length += 1;
                }
                place += 1;
            }
            marks += 1;
        }
        Self { by_marks, adds }
    }
}

/// Turns up to `units` varints into UTF-8.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn decode(varints: &[u8], units: usize, out: &mut [u8]) -> Progress {
    let mut spare = [0; _];
    let mut blocks = Blocks::of(at_least_half(varints, &mut spare));
    let mut done = Progress::default();
    loop {
        let [back2, back1, here, next1, next2] = blocks.next();

        let is_surrogate = both(equal(here, 3), equal(bits(back1, 4, 4, 4), 0xb0));
        let is_odd_third = both(back2, join([reaches(here, 4), is_surrogate]));
        let odd = top_bits(both(back1, join([equal(here, 0), is_odd_third])));
        let (ends, left, wanted) = (!top_bits(here), varints.len() - done.read, units - done.units);

        // A varint starts with its low bits, and UTF-8 with its high ones.
        let low = join([bits(pick(back2, back2, back1), 0, 6, 0), all(0x80)]);
        let (first, second) = (pick(back1, back1, here), pick(back1, here, next1));
        let is_small = _mm256_andnot_si256(reaches(second, 0x10), all(0x80));
        let marks = join([all(0x80), bits(is_small, 7, 1, 6)]);
        let middle = join([bits(first, 6, 1, 0), bits(second, 0, 5, 1), marks]);
        let extra = join([bits(next1, 5, 2, 0), all(0xe0)]);
        let high = join([extra, bits(next2, 0, 2, 2)]);
        let text = pick(here, pick(next1, high, middle), pick(back1, low, here));
        let growing = top_bits(_mm256_andnot_si256(join([back1, next1, is_small]), here));
        store(extra, text, &ADD, growing, &mut out[done.written..]);

        let up_to = |read, ends: u32| {
            let written = read + _bzhi_u32(growing, read).count_ones();
            done + Progress::of(read, written, ends.count_ones())
        };
        if ends.count_ones() as usize >= wanted || odd != 0 || left <= BLOCK {
            let ends = _pdep_u32(_bzhi_u32(!0, wanted.min(BLOCK) as u32), ends);
            let ends = _bzhi_u32(ends, left.min(odd.trailing_zeros() as usize) as u32);
            // With no end here, the last block may have ended inside a unit. The run is then given
            // up, and the next one starts elsewhere.
            return ends.checked_ilog2().map(|last| up_to(last + 1, ends)).unwrap_or_default();
        }
        done = up_to(BLOCK as u32, ends);
    }
}

/// Turns the start of `text` into varints.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn encode(text: &str, out: &mut [u8]) -> Progress {
    let mut spare = [0; _];
    let mut blocks = Blocks::of(at_least_half(text.as_bytes(), &mut spare));
    let mut done = Progress::default();
    loop {
        let [back2, back1, here, next1, next2] = blocks.next();

        let (leads, leads_three) = (reaches(here, 0xc0), reaches(here, 0xe0));
        let (last, before) = (pick(leads_three, next2, next1), pick(leads_three, next1, here));
        let low = join([bits(last, 0, 6, 0), bits(before, 0, 1, 6), all(0x80)]);
        let more = bits(reaches(back1, 0xe4), 7, 1, 7);
        let middle = join([bits(here, 1, 5, 0), bits(back1, 0, 2, 5), more]);
        let second = pick(reaches(back1, 0xe0), middle, bits(back1, 1, 4, 0));
        let (is_third, high) = (reaches(back2, 0xe0), bits(back2, 2, 2, 0));
        let varints = pick(leads, low, pick(here, pick(is_third, high, second), here));
        let dropped = top_bits(both(is_third, equal(high, 0)));
        store(varints, varints, &DROP, dropped, &mut out[done.written..]);

        let (left, fours) = (text.len() - done.read, top_bits(reaches(here, 0xf0)));
        let starts = !top_bits(_mm256_andnot_si256(leads, here));
        let up_to = |read| {
            let written = read - _bzhi_u32(dropped, read).count_ones();
            done + Progress::of(read, written, _bzhi_u32(starts, read).count_ones())
        };
        if left <= BLOCK || fours != 0 {
            return up_to(left.min(fours.trailing_zeros() as usize) as u32);
        }
        done = up_to(BLOCK as u32);
    }
}

/// The same bytes, with zeros after them if there are too few for one load.
#[inline(always)]
fn at_least_half<'a>(bytes: &'a [u8], spare: &'a mut [u8; HALF]) -> &'a [u8] {
    if bytes.len() >= HALF {
        return bytes;
    }
    spare[..bytes.len()].copy_from_slice(bytes);
    spare
}

/// The input, block by block, with zeros before and after it.
struct Blocks<'a> {
    bytes: &'a [u8],
    /// Where the block after `here` starts.
    ahead: usize,
    before: __m256i,
    here: __m256i,
}

impl<'a> Blocks<'a> {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn of(bytes: &'a [u8]) -> Self {
        let here = _mm256_set_m128i(load(bytes, HALF), vector(bytes));
        Self { bytes, ahead: BLOCK, before: all(0), here }
    }

    /// In each place of the next block, the bytes from two before it to two after it.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn next(&mut self) -> [__m256i; 5] {
        let Self { bytes, ahead, before, here } = *self;
        let after = match bytes.get(ahead..ahead + BLOCK) {
            Some(block) => _mm256_set_m128i(vector(&block[HALF..]), vector(block)),
            None => _mm256_set_m128i(load(bytes, ahead + HALF), load(bytes, ahead)),
        };
        *self = Self { bytes, ahead: ahead + BLOCK, before: here, here: after };
        let before = _mm256_permute2x128_si256::<0x21>(before, here);
        let after = _mm256_permute2x128_si256::<0x21>(here, after);
        [
            _mm256_alignr_epi8::<14>(here, before),
            _mm256_alignr_epi8::<15>(here, before),
            here,
            _mm256_alignr_epi8::<1>(after, here),
            _mm256_alignr_epi8::<2>(after, here),
        ]
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn all(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte.cast_signed())
}

/// In each byte, the `count` bits from place `from` on, moved to place `to`.
#[inline]
#[target_feature(enable = "avx2")]
fn bits(bytes: __m256i, from: i32, count: i32, to: i32) -> __m256i {
    let moved = if from > to {
        _mm256_srl_epi16(bytes, _mm_cvtsi32_si128(from - to))
    } else {
        _mm256_sll_epi16(bytes, _mm_cvtsi32_si128(to - from))
    };
    both(moved, all(((1 << count) - 1) << to))
}

#[inline]
#[target_feature(enable = "avx2")]
fn join<const N: usize>(parts: [__m256i; N]) -> __m256i {
    let mut joined = all(0);
    for part in parts {
        joined = _mm256_or_si256(joined, part);
    }
    joined
}

/// Chooses by the top bit of each byte.
#[inline]
#[target_feature(enable = "avx2")]
fn pick(choice: __m256i, if_set: __m256i, otherwise: __m256i) -> __m256i {
    _mm256_blendv_epi8(otherwise, if_set, choice)
}

/// Sets the top bit of each byte that is at least `limit`, and clears it in the others.
#[inline]
#[target_feature(enable = "avx2")]
fn reaches(bytes: __m256i, limit: u8) -> __m256i {
    match limit {
        ..0x80 => _mm256_adds_epu8(bytes, all(0x80 - limit)),
        _ => _mm256_subs_epu8(bytes, all(limit - 0x80)),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn top_bits(bytes: __m256i) -> u32 {
    _mm256_movemask_epi8(bytes).cast_unsigned()
}

#[inline]
#[target_feature(enable = "avx2")]
fn both(one: __m256i, other: __m256i) -> __m256i {
    _mm256_and_si256(one, other)
}

#[inline]
#[target_feature(enable = "avx2")]
fn equal(bytes: __m256i, byte: u8) -> __m256i {
    _mm256_cmpeq_epi8(bytes, all(byte))
}

/// Half a block from `start` on. Near the end, it is the last half block, slid down.
#[inline]
#[target_feature(enable = "avx2")]
fn load(bytes: &[u8], start: usize) -> __m128i {
    static SLIDE: &[u8; BLOCK] = b"\0\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\
          \x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80";
    let from = start.min(bytes.len() - HALF);
    _mm_shuffle_epi8(vector(&bytes[from..]), vector(&SLIDE[(start - from).min(HALF)..]))
}

/// The first sixteen bytes. This and `store` need no pointer, and still compile to plain moves.
#[inline]
#[target_feature(enable = "avx2")]
fn vector(bytes: &[u8]) -> __m128i {
    let (halves, _) = bytes[..16].as_chunks();
    _mm_set_epi64x(i64::from_le_bytes(halves[1]), i64::from_le_bytes(halves[0]))
}

/// Writes the main bytes, with the change that `shuffles` makes at each mark.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn store(extra: __m256i, main: __m256i, shuffles: &Shuffles, marks: u32, out: &mut [u8]) {
    let (low, high) = (_mm256_unpacklo_epi8(extra, main), _mm256_unpackhi_epi8(extra, main));
    let quarters = [
        _mm256_extracti128_si256::<0>(low),
        _mm256_extracti128_si256::<0>(high),
        _mm256_extracti128_si256::<1>(low),
        _mm256_extracti128_si256::<1>(high),
    ];
    let (out, mut at) = (&mut out[..SLACK], 0);
    for (pairs, marks) in quarters.into_iter().zip(marks.to_le_bytes()) {
        let bytes = _mm_shuffle_epi8(pairs, vector(&shuffles.by_marks[usize::from(marks)]));
        let (halves, _) = out[at..at + 16].as_chunks_mut();
        halves[0] = _mm_extract_epi64::<0>(bytes).to_le_bytes();
        halves[1] = _mm_extract_epi64::<1>(bytes).to_le_bytes();
        let changes = marks.count_ones() as usize;
        at += if shuffles.adds { 8 + changes } else { 8 - changes };
    }
}
