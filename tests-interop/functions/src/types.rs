//! Functions over the types that Rust's standard library lacks, and over Tables.

use std::collections::{BTreeMap, BTreeSet};

use ferrow::RowKind;
use ferrow::types::{
    BigDecimal, BigInteger, Either, Instant, LocalDate, LocalDateTime, LocalTime, Opaque, Pickled,
    Void,
};

#[derive(ferrow::Enum)]
#[ferrow(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Color {
    Blue,
    DarkRed,
    Green,
}

#[derive(ferrow::Row)]
pub(crate) struct Rich {
    nothing: Void,
    count: Option<BigInteger>,
    price: Option<BigDecimal>,
    date: Option<Instant>,
    time: Option<Instant>,
    stamp: Option<Instant>,
    instant: Option<Instant>,
    day: Option<LocalDate>,
    clock: Option<LocalTime>,
    local: Option<LocalDateTime>,
    color: Option<Color>,
    choice: Option<Either<i32, String>>,
    bag: Option<BTreeMap<String, i32>>,
    pickle: Option<Pickled>,
}

#[ferrow::map]
pub(crate) fn echo_rich(rich: Rich) -> Rich {
    rich
}

#[ferrow::map]
pub(crate) fn next_color(color: Color) -> Color {
    match color {
        Color::DarkRed => Color::Green,
        Color::Green => Color::Blue,
        Color::Blue => Color::DarkRed,
    }
}

#[ferrow::map]
pub(crate) fn echo_stamp(pair: (Option<Instant>, i32)) -> (Option<Instant>, i32) {
    pair
}

#[derive(ferrow::Row)]
pub(crate) struct Span {
    start: Option<i64>,
    label: String,
}

#[ferrow::map]
pub(crate) fn shift(span: Span) -> Span {
    Span { start: span.start.filter(|start| *start != 0).map(|start| start - 10), ..span }
}

#[derive(ferrow::Row)]
pub(crate) struct Parcel {
    id: i64,
    first: Option<Opaque>,
    second: Vec<Option<Opaque>>,
}

#[ferrow::map]
pub(crate) fn renumber(parcel: Parcel) -> Parcel {
    Parcel { id: parcel.id + 1, ..parcel }
}

#[ferrow::map]
pub(crate) fn misplace(mut parcel: Parcel) -> Parcel {
    Parcel { first: parcel.second.pop().flatten(), ..parcel }
}

#[derive(ferrow::Row)]
pub(crate) struct Sale<'a> {
    qty: i32,
    price: BigDecimal,
    item: &'a str,
    at: Option<LocalDateTime>,
    tags: Vec<Option<&'a str>>,
}

#[derive(ferrow::Row)]
pub(crate) struct Billed<'a> {
    item: &'a str,
    #[ferrow(decimal(6, 2))]
    total: BigDecimal,
    at: Option<LocalDateTime>,
    tags: Vec<Option<&'a str>>,
}

#[ferrow::flat_map]
pub(crate) fn bill(sale: Sale<'_>) -> Option<Billed<'_>> {
    let Sale { qty, price, item, at, tags } = sale;
    let total = BigDecimal::new(price.unscaled_at(2)? * i128::from(qty), 2);
    Some(Billed { item, total, at, tags })
}

#[ferrow::map]
pub(crate) fn echo_sale(sale: Sale<'_>) -> Sale<'_> {
    sale
}

#[derive(ferrow::Row)]
pub(crate) struct Tally {
    word: String,
    n: i64,
}

#[ferrow::map]
pub(crate) fn tenfold(tally: Tally) -> Tally {
    Tally { n: 10 * tally.n, ..tally }
}

#[derive(ferrow::Row)]
pub(crate) struct Change {
    #[ferrow(kind)]
    kind: RowKind,
}

#[ferrow::filter]
pub(crate) fn is_addition(change: Change) -> bool {
    matches!(change.kind, RowKind::Insert | RowKind::UpdateAfter)
}

#[derive(ferrow::Row)]
pub(crate) struct Basket {
    items: Option<Vec<Option<i32>>>,
    labels: Option<BTreeSet<Option<String>>>,
    stock: Option<BTreeMap<Option<i32>, Option<i64>>>,
}

#[ferrow::map]
pub(crate) fn echo_basket(basket: Basket) -> Basket {
    basket
}
