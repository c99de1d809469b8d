//! Decodes sixteen UTF-16 units in each step, one in each 32-bit lane.
//!
//! It stops where `avx2` does, and is faster on text of three bytes a character.

use std::arch::x86_64::*;

use super::transcode::{Progress, SLACK};
use super::unchecked::{load_up_to_64, store_64};

const LANES: usize = 16;

/// Turns up to `units` varints into UTF-8.
#[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn decode(varints: &[u8], mut units: usize, out: &mut [u8]) -> Progress {
    let mut done = Progress::default();
    while done.units < units {
        let (rest, count) = (&varints[done.read..], (units - done.units).min(LANES) as u32);
        let bytes = load_up_to_64(rest);
        let more = _mm512_movepi8_mask(bytes);
        let read = _pdep_u64(1 << (count - 1), !more).trailing_zeros() + 1;
        if read as usize > rest.len().min(64) {
            break;
        }

        // Checks and lengths come from the bytes and not from the lanes, so that the next step can
        // start long before this one ends.
        let at_least = |limit: u8| _mm512_cmpge_epu8_mask(bytes, _mm512_set1_epi8(limit as i8));
        let (later, third) = (more << 1, more << 1 & more << 2);
        let is_surrogate = at_least(3) & (at_least(0xb0) & !at_least(0xc0)) << 1;
        let odd = _bzhi_u64(later & !at_least(1) | third & (at_least(4) | is_surrogate), read);
        if odd != 0 {
            units = done.units + _bzhi_u64(!more, odd.trailing_zeros()).count_ones() as usize;
            continue;
        }
        let growing = _bzhi_u64(later & !more & at_least(0x10), read);

        let text = to_utf8(from_varints(spread(bytes, !later)));
        let kept = _mm512_test_epi8_mask(_mm512_or_si512(text, all(1)), _mm512_set1_epi8(-1));
        let room = out[done.written..].first_chunk_mut::<SLACK>().expect("the buffer has slack");
        store_64(_mm512_maskz_compress_epi8(kept, text), room);
        done = done + Progress::of(read, read + growing.count_ones(), count);
    }
    done
}

/// Gives each lane the four bytes from its start on.
#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2")]
fn spread(bytes: __m512i, starts: u64) -> __m512i {
    let lane = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    let in_each_byte = |factor: i32| _mm512_mullo_epi32(lane, all(factor * 0x0101_0101));
    let four_from = |firsts| _mm512_add_epi8(firsts, all(0x0302_0100));
    let starts = _mm512_maskz_compress_epi8(starts, four_from(in_each_byte(4)));
    _mm512_permutexvar_epi8(four_from(_mm512_permutexvar_epi8(in_each_byte(1), starts)), bytes)
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn from_varints(lanes: __m512i) -> __m512i {
    let has_all = |bits| _mm512_cmpeq_epi32_mask(only(lanes, bits), all(bits));
    let one = only(lanes, 0x7f);
    let second = only(_mm512_srli_epi32::<1>(lanes), 0x3f80);
    let two = _mm512_mask_or_epi32(one, has_all(0x80), one, second);
    let third = only(_mm512_srli_epi32::<2>(lanes), 0xc000);
    _mm512_mask_or_epi32(two, has_all(0x8080), two, third)
}

/// In each lane, the unit's bytes and then zeros.
#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn to_utf8(units: __m512i) -> __m512i {
    // In each of two lanes, the bits from 12, 6 and 0 on.
    let shifts = _mm512_set1_epi64(0x0020_262c_0000_060c);
    let groups = only(_mm512_multishift_epi64_epi8(shifts, units), 0x3f_3f0f);
    let three = _mm512_or_si512(groups, all(0x80_80e0));
    let two = _mm512_or_si512(_mm512_srli_epi32::<8>(three), all(0x40));
    let above = |limit| _mm512_cmpgt_epi32_mask(units, all(limit));
    _mm512_mask_blend_epi32(above(0x7ff), _mm512_mask_blend_epi32(above(0x7f), units, two), three)
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn all(lane: i32) -> __m512i {
    _mm512_set1_epi32(lane)
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn only(lanes: __m512i, bits: i32) -> __m512i {
    _mm512_and_si512(lanes, all(bits))
}
