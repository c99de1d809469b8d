//! Keyed functions, each for one side of the operator.

use std::collections::BTreeMap;

use ferrow::keyed::{Context, ListState, MapState, SideOutput, State, Timer, ValueState};
use serde::Serialize;
use serde_json::json;

#[derive(ferrow::Row, Serialize)]
pub(crate) struct Payment {
    payer: String,
    payee: String,
    cents: i64,
    note: Option<String>,
}

#[derive(ferrow::Row, Serialize)]
pub(crate) struct Profile {
    zone: Option<String>,
    visits: i32,
    balance: Option<f64>,
}

/// The states of `tests-interop/data/savepoints/StateJob.java`, and one with a TTL.
#[derive(State)]
pub(crate) struct Ledger {
    last: ValueState<Payment>,
    counts: MapState<String, i64>,
    tags: MapState<i32, Option<String>>,
    history: ListState<(String, i32)>,
    profile: ValueState<Profile>,
    #[ferrow(ttl = "100000 d")]
    reminder: ValueState<i32>,
}

/// Fills a key's state as that job does for `number`, unless it is negative, and describes it.
#[ferrow::process(on_timer = remind)]
pub(crate) fn ledger(state: &mut Ledger, ctx: &Context<&str, String>, (_, number): (&str, i32)) {
    if number >= 0 {
        fill(state, ctx.key(), number);
        ctx.set_timer(Timer::event_time(1000 + i64::from(number)));
    }
    let description = json!({
        "key": ctx.key(),
        "last": state.last.get(),
        "counts": state.counts.iter().collect::<BTreeMap<_, _>>(),
        "tags": state.tags.iter().collect::<BTreeMap<_, _>>(),
        "history": state.history.get(),
        "profile": state.profile.get(),
    });
    ctx.emit(description.to_string());
}

fn remind(state: &mut Ledger, ctx: &Context<&str, String>, timer: Timer) {
    ctx.emit(json!([ctx.key(), timer.time(), state.reminder.get()]).to_string());
}

fn fill(state: &mut Ledger, key: &str, number: i32) {
    let wide = i64::from(number);
    state.last.set(Payment {
        payer: key.to_owned(),
        payee: format!("shop-{number}"),
        cents: 100 * (wide + 1),
        note: (number % 2 == 1).then(|| format!("备注{number}")),
    });
    state.counts.insert("buy".into(), wide + 1);
    state.counts.insert("refund".into(), -wide);
    state.tags.insert(number, (number != 1).then(|| format!("tag{number}")));
    state.history.extend((0..=number).map(|n| (format!("item{n}"), 10 * number + n)));
    state.profile.set(Profile {
        zone: (number != 3).then(|| format!("z{number}")),
        visits: number + 1,
        balance: (number != 2).then(|| f64::from(number) + 0.5),
    });
    state.reminder.set(number);
}

/// Takes the ledger's input, and declares none of its state.
#[ferrow::process]
pub(crate) fn keep_quiet(_: &mut (), _: &Context<String, String>, _: &(String, i32)) {}

#[derive(ferrow::Row)]
pub(crate) struct Route<'a> {
    from: &'a str,
    to: &'a str,
}

#[derive(ferrow::Row, Default)]
pub(crate) struct Trips {
    count: i64,
}

#[derive(State)]
pub(crate) struct Tally {
    trips: ValueState<Trips>,
    loops: SideOutput<Route<'static>>,
}

/// Counts a route's trips. It has no `on_timer`, and some places make it misbehave.
#[ferrow::process]
pub(crate) fn tally(
    state: &mut Tally,
    ctx: &Context<Route<'_>, (&str, i64)>,
    trip: Route<'_>,
) -> Result<(), &'static str> {
    let Trips { count } = state.trips.get_or_default();
    *count += 1;
    match trip.to {
        "error" => return Err("no such place"),
        "reset" => state.trips.clear(),
        "panic" => panic!("lost"),
        "timer" => ctx.set_timer(Timer::event_time(0)),
        _ => ctx.emit((&ctx.key().from.to_uppercase(), *count)),
    }
    if trip.from.eq_ignore_ascii_case(trip.to) {
        state.loops.emit(trip);
    }
    Ok(())
}

#[derive(State)]
pub(crate) struct Seen {
    ids: MapState<i64, bool>,
}

#[ferrow::process]
pub(crate) fn first_seen(state: &mut Seen, ctx: &Context<i32, i64>, (_, id): (i32, i64)) {
    if !state.ids.contains_key(&id) {
        state.ids.insert(id, true);
        ctx.emit(id);
    }
}

#[ferrow::process(prefetch = own_id)]
pub(crate) fn first_seen_hinted(state: &mut Seen, ctx: &Context<i32, i64>, event: (i32, i64)) {
    first_seen(state, ctx, event);
}

fn own_id(state: &Seen, (_, id): (i32, i64)) {
    state.ids.prefetch(id);
}

#[derive(State)]
pub(crate) struct Hoard {
    bytes: ValueState<Vec<u8>>,
}

/// Adds to a key's bytes, and gives their number. A negative key waits a second before it reads.
#[ferrow::process]
pub(crate) fn hoard(state: &mut Hoard, ctx: &Context<i32, i64>, (_, more): (i32, i64)) {
    if *ctx.key() < 0 {
        eprintln!("dawdling");
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    let bytes = state.bytes.get_or_default();
    bytes.resize(bytes.len() + more as usize, 7);
    ctx.emit(bytes.len() as i64);
}

#[derive(State)]
pub(crate) struct Digests {
    seen: MapState<Vec<u8>, bool>,
}

#[ferrow::process]
pub(crate) fn first_digest(state: &mut Digests, ctx: &Context<i32, i64>, (_, id): (i32, i64)) {
    if !std::mem::replace(state.seen.get_or_default(&id.to_be_bytes()[..]), true) {
        ctx.emit(id);
    }
}

#[derive(State)]
pub(crate) struct Pages {
    pages: ListState<i64>,
}

/// Appends a page, or for a negative one counts them.
#[ferrow::process]
pub(crate) fn last_page(state: &mut Pages, ctx: &Context<i32, i64>, (_, page): (i32, i64)) {
    if page < 0 {
        ctx.emit(state.pages.get().len() as i64);
    } else {
        state.pages.push(page);
    }
}

/// Two functions whose one state differs only in the order of its struct's fields.
macro_rules! last_leg {
    ($function:ident, $state:ident, $leg:ident { $($field:ident),* }) => {
        #[derive(ferrow::Row, Default)]
        pub(crate) struct $leg { $($field: String),* }

        #[derive(State)]
        pub(crate) struct $state { leg: ValueState<$leg> }

        #[ferrow::process]
        pub(crate) fn $function(state: &mut $state, _: &Context<String, i32>, _: (&str, i32)) {
            state.leg.set($leg::default());
        }
    };
}

last_leg!(last_from_to, LastFromTo, FromTo { from, to });
last_leg!(last_to_from, LastToFrom, ToFrom { to, from });

/// Java's order is (a, b).
#[derive(ferrow::Row, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Backwards {
    b: i64,
    a: i64,
}

#[derive(ferrow::Row, Debug)]
pub(crate) struct Around {
    label: String,
    pair: Backwards,
}

/// No two of its fields have one type.
#[derive(ferrow::Row, Debug)]
pub(crate) struct Distinct {
    b: i64,
    a: i32,
}

#[derive(State)]
pub(crate) struct Pairs {
    value: ValueState<Backwards>,
    nested: ValueState<Around>,
    inner_list: ValueState<Vec<Backwards>>,
    list: ListState<Backwards>,
    map_keys: MapState<Backwards, i64>,
    map_values: MapState<i64, Backwards>,
    distinct: ValueState<Distinct>,
    tuple: ValueState<(i64, i64)>,
}

/// Describes a key's state of this name.
#[ferrow::process]
pub(crate) fn show_pairs(state: &mut Pairs, ctx: &Context<String, String>, name: &str) {
    ctx.emit(match name {
        "value" => format!("{:?}", state.value.get()),
        "nested" => format!("{:?}", state.nested.get()),
        "inner_list" => format!("{:?}", state.inner_list.get()),
        "list" => format!("{:?}", state.list.get()),
        "map_keys" => format!("{:?}", state.map_keys.iter().collect::<Vec<_>>()),
        "map_values" => format!("{:?}", state.map_values.iter().collect::<Vec<_>>()),
        "distinct" => format!("{:?}", state.distinct.get()),
        _ => format!("{:?}", state.tuple.get()),
    });
}

#[ferrow::map]
pub(crate) fn backwards(a: i64) -> Backwards {
    Backwards { a, b: 1000 * a }
}

/// Gives its key's count of records, which is kept in `Tally`'s state.
#[ferrow::process]
pub(crate) fn count_pairs(state: &mut Tally, ctx: &Context<Backwards, i64>, _: Backwards) {
    let Trips { count } = state.trips.get_or_default();
    *count += 1;
    ctx.emit(*count);
}

/// Rings once for each record, at the time that the record names.
#[ferrow::process(on_timer = ring)]
pub(crate) fn alarm(_: &mut (), ctx: &Context<i32, String>, (_, time): (i32, i64)) {
    ctx.set_timer(Timer::event_time(time));
}

fn ring(_: &mut (), ctx: &Context<i32, String>, timer: Timer) {
    ctx.emit(format!("{} at {}", ctx.key(), timer.time()));
}
