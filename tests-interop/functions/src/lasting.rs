//! Keyed functions whose state stays in Rust between batches.

use ferrow::keyed::{Context, MapState, State, Timer, ValueState};

#[derive(ferrow::Row)]
pub(crate) struct Spend {
    cents: i64,
    card: String,
}

#[ferrow::reduce]
pub(crate) fn add_spends(so_far: Spend, next: Spend) -> Result<Spend, &'static str> {
    let cents = so_far.cents.checked_add(next.cents).ok_or("too much")?;
    Ok(Spend { cents, ..next })
}

#[derive(State)]
pub(crate) struct Turns {
    count: ValueState<i64>,
    timer: ValueState<i64>,
}

/// The number of keys, which are from 1 on.
const KEYS: i64 = 5000;

/// Gives twice each number of a key, from its count alone: when the next comes, and the last by a
/// timer that each puts off. So a lost or stale state or timer loses a result or doubles one.
#[ferrow::process(on_timer = last_turn)]
pub(crate) fn take_turns(state: &mut Turns, ctx: &Context<i64, i64>, number: i64) {
    if let Some(time) = state.timer.take() {
        ctx.delete_timer(Timer::event_time(time));
        last_turn(state, ctx, Timer::event_time(time));
    }
    *state.count.get_or_default() += 1;
    state.timer.set(number);
    ctx.set_timer(Timer::event_time(number));
}

fn last_turn(state: &mut Turns, ctx: &Context<i64, i64>, _: Timer) {
    ctx.emit(2 * (ctx.key() + KEYS * (state.count.get().unwrap_or(&0) - 1)));
}

#[derive(State)]
pub(crate) struct Buffer {
    ids: MapState<i64, bool>,
}

/// Adds an id, or removes the one that it is the negative of. It gives zero once none is left.
#[ferrow::process]
pub(crate) fn drain(state: &mut Buffer, ctx: &Context<i32, i64>, (_, id): (i32, i64)) {
    if id > 0 {
        return state.ids.insert(id, true);
    }
    state.ids.remove(&-id);
    if state.ids.is_empty() {
        ctx.emit(0);
    }
}

/// As `drain`, but an id of zero panics, and does so in the hint first.
#[ferrow::process(prefetch = name_id)]
pub(crate) fn drain_hinted(state: &mut Buffer, ctx: &Context<i32, i64>, event: (i32, i64)) {
    name_id(state, event);
    drain(state, ctx, event);
}

fn name_id(state: &Buffer, (_, id): (i32, i64)) {
    assert_ne!(id, 0);
    state.ids.prefetch(id.abs());
}
