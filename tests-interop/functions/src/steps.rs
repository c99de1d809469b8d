//! Steps for pipelines.

use std::thread;
use std::time::Duration;

use ferrow::keyed::{Context, SideOutput, State, Timer, ValueState};

/// Takes as many milliseconds as its input says.
#[ferrow::map]
pub(crate) fn linger(millis: i64) -> i64 {
    log::info!("lingers");
    thread::sleep(Duration::from_millis(millis.unsigned_abs()));
    millis
}

#[derive(ferrow::Row)]
pub(crate) struct Id {
    id: i64,
}

#[ferrow::filter]
pub(crate) fn has_odd_id(Id { id }: Id) -> Result<bool, &'static str> {
    if id < 0 { Err("the id is negative") } else { Ok(id % 2 == 1) }
}

/// Its fields are in another order than those of `price`'s result, and one is left out.
#[derive(ferrow::Row)]
pub(crate) struct Spend<'a> {
    total: f64,
    user: &'a str,
}

#[derive(State)]
pub(crate) struct Spent {
    sum: ValueState<f64>,
    large: SideOutput<f64>,
}

/// Gives a user's sum so far, and again 10 ms later in event time.
#[ferrow::process(on_timer = repeat_sum)]
pub(crate) fn running_sum(state: &mut Spent, ctx: &Context<&str, Spend<'_>>, spend: Spend<'_>) {
    if spend.total > 100.0 {
        state.large.emit(spend.total);
    }
    let sum = state.sum.get_or_default();
    *sum += spend.total;
    ctx.emit(Spend { total: *sum, user: ctx.key() });
    ctx.set_timer(Timer::event_time(ctx.timestamp().unwrap_or_default() + 10));
}

fn repeat_sum(state: &mut Spent, ctx: &Context<&str, Spend<'_>>, _: Timer) {
    ctx.emit(Spend { total: state.sum.get().copied().unwrap_or_default(), user: ctx.key() });
}

#[ferrow::map]
pub(crate) fn describe_spend(Spend { total, user }: Spend<'_>) -> Result<String, &'static str> {
    if total < 0.0 { Err("a debt") } else { Ok(format!("{user} {total}")) }
}
