//! One function of each kind.

use ferrow::{Params, RowKind, Setup, SetupError};
use regex::Regex;

type Fallible<T> = Result<T, &'static str>;

#[ferrow::map]
pub(crate) fn shout(text: &str) -> String {
    text.to_uppercase()
}

#[ferrow::map]
pub(crate) fn double(number: i64) -> i64 {
    number * 2
}

#[derive(ferrow::Row)]
pub(crate) struct Text<'a> {
    text: &'a str,
}

#[ferrow::flat_map]
pub(crate) fn words(line: Text<'_>) -> impl Iterator<Item = Text<'_>> {
    line.text.split_whitespace().map(|text| Text { text })
}

#[ferrow::flat_map]
pub(crate) fn count_to(last: i64) -> impl Iterator<Item = i64> {
    1..=last
}

#[derive(ferrow::Row)]
pub(crate) struct Quantity {
    qty: i32,
}

#[ferrow::filter]
pub(crate) fn is_bulk(order: Quantity) -> Fallible<bool> {
    if order.qty < 0 { Err("the quantity is negative") } else { Ok(order.qty >= 10) }
}

#[derive(ferrow::Row)]
pub(crate) struct Change<'a> {
    #[ferrow(kind)]
    kind: RowKind,
    text: &'a str,
}

#[ferrow::map]
pub(crate) fn invert(change: Change<'_>) -> Change<'_> {
    let kind = match change.kind {
        RowKind::Insert => RowKind::Delete,
        RowKind::Delete => RowKind::Insert,
        RowKind::UpdateBefore => RowKind::UpdateAfter,
        RowKind::UpdateAfter => RowKind::UpdateBefore,
    };
    Change { kind, ..change }
}

/// Pairs each number with the size of its batch. Zero fails alone, and a negative fails them all.
#[ferrow::map(batch)]
pub(crate) fn batch_size(numbers: &[i64]) -> Fallible<Vec<Fallible<(i64, i32)>>> {
    if numbers.iter().any(|number| *number < 0) {
        return Err("a negative in the batch");
    }
    Ok(numbers
        .iter()
        .map(|&number| if number == 0 { Err("zero") } else { Ok((number, numbers.len() as i32)) })
        .collect())
}

pub(crate) struct Extractor {
    pattern: Regex,
    seen: i32,
}

impl Setup for Extractor {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        Ok(Self { pattern: params.get("pattern")?, seen: params.optional("seen")?.unwrap_or(0) })
    }
}

#[ferrow::flat_map]
pub(crate) fn extract<'a>(extractor: &mut Extractor, line: &'a str) -> Option<(&'a str, i32)> {
    extractor.seen += 1;
    Some((extractor.pattern.find(line)?.as_str(), extractor.seen))
}

pub(crate) struct Model(Vec<u8>);

impl Setup for Model {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        Ok(Self(params.bytes("model")?.to_vec()))
    }
}

/// Its output borrows from its state.
#[ferrow::map]
pub(crate) fn model_prefix(model: &Model, length: i32) -> &[u8] {
    &model.0[..length as usize]
}

#[ferrow::map]
pub(crate) fn chatty(text: &str) -> &str {
    log::warn!("saw {text}");
    log::trace!("too detailed");
    std::thread::scope(|scope| drop(scope.spawn(|| log::info!("from a thread"))));
    text
}
