//! Keyed functions.

use ferrow::keyed::{Context, MapState, State, ValueState};

#[derive(ferrow::Row, Default)]
pub(crate) struct Totals {
    count: i64,
    sum: f64,
    max: f64,
}

#[derive(State)]
pub(crate) struct Account {
    totals: ValueState<Totals>,
}

#[derive(ferrow::Row)]
pub(crate) struct Payment {
    id: i64,
    amount: f64,
}

#[derive(ferrow::Row)]
pub(crate) struct Running {
    id: i64,
    count: i64,
    mean: f64,
    max: f64,
}

#[ferrow::process]
pub(crate) fn running(
    state: &mut Account,
    ctx: &Context<i64, Running>,
    Payment { id, amount }: Payment,
) {
    let totals = state.totals.get_or_default();
    totals.count += 1;
    totals.sum += amount;
    totals.max = totals.max.max(amount);
    let Totals { count, sum, max } = *totals;
    ctx.emit(Running { id, count, mean: sum / count as f64, max });
}

#[derive(State)]
pub(crate) struct Counts {
    counts: MapState<i64, i64>,
}

/// Counts each id in its key's one large map.
#[ferrow::process]
pub(crate) fn touch(state: &mut Counts, ctx: &Context<i32, i64>, id: i64) {
    let count = state.counts.get_or_default(&id);
    *count += 1;
    ctx.emit(*count);
}

#[derive(State)]
pub(crate) struct Hoard {
    totals: ValueState<Totals>,
    text: ValueState<String>,
    notes: MapState<i64, String>,
}

/// Reads and writes a small value, or else text of this length: as a value, or under an entry.
#[ferrow::process]
pub(crate) fn hoard(state: &mut Hoard, ctx: &Context<i64, i64>, record: (i64, i64, i32)) {
    match record {
        (_, _, 0) => state.totals.get_or_default().count += 1,
        (_, ..0, length) => *state.text.get_or_default() = "x".repeat(length as usize),
        (_, entry, length) => *state.notes.get_or_default(&entry) = "x".repeat(length as usize),
    }
    ctx.emit(record.0);
}
