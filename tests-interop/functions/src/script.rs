//! Does to state and timers what each record says. `ScriptTwin` does the same in Java.

use ferrow::keyed::{
    AggregatingState, Context, ListState, MapState, ReducingState, SideOutput, State, TimeDomain,
    Timer, ValueState,
};

#[derive(ferrow::Row)]
pub(crate) struct Step<'a> {
    /// One verb, or several and then "fail" or "panic".
    verb: &'a str,
    /// Whether it is for the states that a read refreshes.
    refreshing: bool,
    number: i32,
    time: i64,
}

#[derive(State)]
#[ferrow(rename_all = "camelCase")]
pub(crate) struct Props {
    value: ValueState<i32>,
    list: ListState<i32>,
    map: MapState<i32, Option<String>>,
    #[ferrow(ttl = "50 ms", refresh_on_read)]
    fresh_value: ValueState<i32>,
    #[ferrow(ttl = "50 ms", refresh_on_read)]
    fresh_list: ListState<i32>,
    #[ferrow(ttl = "50 ms", refresh_on_read)]
    fresh_map: MapState<i32, Option<String>>,
    joined: ReducingState<String>,
    mean: AggregatingState<(i32, i64)>,
    aside: SideOutput<String>,
}

/// Keys are below this, and a time's remainder by it stays the same along a chain of timers.
const STRIDE: i64 = 100;

#[ferrow::process(on_timer = fire, prefetch = wanted)]
pub(crate) fn script(
    state: &mut Props,
    ctx: &Context<i32, String>,
    step: Step<'_>,
) -> Result<(), &'static str> {
    for verb in step.verb.split(' ') {
        match verb {
            "fail" => return Err("told to"),
            // With no message on standard error.
            "panic" => std::panic::resume_unwind(Box::new("told to")),
            _ => act(state, ctx, Step { verb, ..step }),
        }
    }
    Ok(())
}

fn act(state: &mut Props, ctx: &Context<i32, String>, step: Step<'_>) {
    let Step { verb, refreshing, number, time } = step;
    let (value, list, map) = match refreshing {
        false => (&mut state.value, &mut state.list, &mut state.map),
        true => (&mut state.fresh_value, &mut state.fresh_list, &mut state.fresh_map),
    };
    let text = (number % 5 != 0).then(|| format!("é{time}"));
    let see = |seen: String| say(ctx, verb, &seen);
    match verb {
        "get" => see(show(value.get())),
        "set" => value.set(number),
        "add" => *value.get_or_default() += number,
        "negate" => value.get_mut().into_iter().for_each(|it| *it = -*it),
        "take" => see(show(value.take())),
        "clear" => value.clear(),
        "list" => see(format!("{:?}", list.get())),
        "push" => list.push(number),
        "extend" => list.extend(0..number * number),
        "replace" => list.set((0..number % 3).collect()),
        "drain" => see(format!("{:?}", list.take())),
        "empty" => list.clear(),
        "lookup" => see(show(map.get(&number).map(|it| format!("={}", show(it.as_ref()))))),
        "put" => map.insert(number, text),
        "fill" => (0..number).for_each(|key| map.insert(key, text.clone())),
        "append" => map.get_or_default(&number).get_or_insert_default().push('+'),
        "remove" => map.remove(&number),
        "removeBelow" => (0..number).for_each(|key| map.remove(&key)),
        "isEmpty" => see(map.is_empty().to_string()),
        "entries" => see(map.iter().map(|(k, v)| format!("{k}={};", show(v.as_ref()))).collect()),
        "wipe" => map.clear(),
        "join" => state.joined.add(number.to_string(), |so_far, next| format!("{so_far}+{next}")),
        "joined" => see(show(state.joined.take())),
        "count" => {
            let (count, sum) = state.mean.accumulator();
            (*count, *sum) = (*count + 1, *sum + i64::from(number));
        }
        "mean" => see(show(state.mean.get().map(|(count, sum)| sum / i64::from(*count)))),
        "restart" => state.mean.clear(),
        "setTimer" => ctx.set_timer(Timer::event_time(time)),
        "deleteTimer" => ctx.delete_timer(Timer::event_time(time)),
        "setAlarm" => ctx.set_timer(Timer::processing_time(time)),
        "deleteAlarm" => ctx.delete_timer(Timer::processing_time(time)),
        "aside" => state.aside.emit(format!("{} aside", ctx.key())),
        other => panic!("no verb {other}"),
    }
}

/// Only some, so that hinted and unhinted entries meet.
fn wanted(state: &Props, step: Step<'_>) {
    if step.number % 2 == 0 {
        [&state.map, &state.fresh_map][usize::from(step.refreshing)].prefetch(step.number);
    }
}

fn fire(state: &mut Props, ctx: &Context<i32, String>, timer: Timer) {
    let (name, later): (_, fn(i64) -> Timer) = match timer.domain() {
        TimeDomain::EventTime => ("timer", Timer::event_time),
        TimeDomain::ProcessingTime => ("alarm", Timer::processing_time),
    };
    *state.value.get_or_default() += 1;
    say(ctx, name, &format!("{} {}", show(state.value.get()), state.list.get().len()));
    match (timer.time() / STRIDE).rem_euclid(5) {
        0 => ctx.set_timer(later(timer.time() + STRIDE)),
        1 => ctx.delete_timer(later(timer.time() + STRIDE)),
        2 => ctx.set_timer(later(timer.time() - 3 * STRIDE)),
        3 => state.aside.emit(format!("{} {name}", ctx.key())),
        _ => state.list.push(-1),
    }
}

fn say(ctx: &Context<i32, String>, what: &str, seen: &str) {
    let (key, timestamp, watermark) = (ctx.key(), show(ctx.timestamp()), ctx.watermark());
    ctx.emit(format!("{key} {what} {seen} at {timestamp} after {watermark}"));
}

fn show(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "null".to_owned(), |value| value.to_string())
}
