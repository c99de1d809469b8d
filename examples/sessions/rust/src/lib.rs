//! Groups each user's clicks into sessions, which end after a gap with no click.

use ferrow::keyed::{Context, MapState, SideOutput, State, Timer, ValueState};
use ferrow::{Params, Setup, SetupError};

#[derive(ferrow::Row, Debug, PartialEq)]
struct Click<'a> {
    user: &'a str,
    page: &'a str,
    time: i64,
}

#[derive(ferrow::Row, Debug, PartialEq)]
struct Session<'a> {
    user: &'a str,
    /// Counts the user's sessions from 1.
    number: i32,
    start: i64,
    end: i64,
    clicks: i32,
}

#[derive(ferrow::Row, Clone, Copy)]
struct Open {
    last: i64,
    clicks: i32,
}

#[derive(State)]
struct User {
    /// By their start. Clicks come out of order, so there may be several.
    open: MapState<i64, Open>,
    closed: ValueState<i32>,
    late: SideOutput<Click<'static>>,
}

/// In milliseconds.
struct Gap(i64);

impl Setup for Gap {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        Ok(Self(params.get("gap")?))
    }
}

#[ferrow::process(on_timer = close)]
fn sessions(Gap(gap): &Gap, user: &mut User, ctx: &Context<&str, Session<'_>>, click: Click<'_>) {
    if click.time <= ctx.watermark() {
        return user.late.emit(click);
    }
    let is_near = |start: i64, open: Open| start - gap < click.time && click.time < open.last + gap;
    let open = user.open.iter().map(|(start, open)| (*start, *open));
    let near: Vec<_> = open.filter(|(start, open)| is_near(*start, *open)).collect();

    let (mut start, mut merged) = (click.time, Open { last: click.time, clicks: 1 });
    for (other_start, other) in near {
        user.open.remove(&other_start);
        ctx.delete_timer(Timer::event_time(other.last + gap));
        start = start.min(other_start);
        merged = Open { last: merged.last.max(other.last), clicks: merged.clicks + other.clicks };
    }
    user.open.insert(start, merged);
    ctx.set_timer(Timer::event_time(merged.last + gap));
}

/// Sessions never overlap, so the one that ends first is the one that starts first.
fn close(_: &Gap, user: &mut User, ctx: &Context<&str, Session<'_>>, timer: Timer) {
    let (&start, &Open { clicks, .. }) = user.open.iter().next().expect("each timer has a session");
    user.open.remove(&start);
    let number = user.closed.get_or_default();
    *number += 1;
    ctx.emit(Session { user: ctx.key(), number: *number, start, end: timer.time(), clicks });
}

ferrow::export!(sessions);

#[cfg(test)]
mod tests {
    use ferrow::keyed::Harness;

    use super::*;

    fn click(time: i64) -> Click<'static> {
        Click { user: "ann", page: "/", time }
    }

    #[test]
    fn a_click_joins_two_sessions_unless_it_is_late() -> Result<(), SetupError> {
        let mut job = Harness::<sessions>::with_params(&Params::new().with("gap", "10"))?;
        for time in [100, 115, 108, 200] {
            job.process("ann", Some(time), click(time))?;
        }
        job.advance_watermark(150)?;
        job.process("ann", Some(120), click(120))?;

        let session = Session { user: "ann", number: 1, start: 100, end: 125, clicks: 3 };
        assert_eq!(job.take_outputs(), [session]);
        assert_eq!(job.take_side_output(|user| &user.late), [click(120)]);
        assert_eq!(job.with_state("ann", |user| user.open.iter().count())?, 1);
        Ok(())
    }
}
