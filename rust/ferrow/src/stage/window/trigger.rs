//! Flink's stock triggers. Each function says whether the window fires.

use ferrow_protocol::{TimeDomain, Trigger};

use super::pane::Pane;
use crate::keyed::Timer;
use crate::window::contents::Contents;

/// A record's surroundings.
#[derive(Clone, Copy)]
pub(super) struct Clocks {
    /// The record's event time.
    pub timestamp: i64,
    pub watermark: i64,
    pub now: i64,
}

pub(super) fn has_state(trigger: Trigger) -> bool {
    matches!(trigger, Trigger::Count(_) | Trigger::Continuous(..))
}

#[inline(always)]
pub(super) fn on_record<C: Contents>(trigger: Trigger, pane: &mut Pane<C>, clocks: Clocks) -> bool {
    let last = pane.placed.window.last;
    match trigger {
        Trigger::Never => return false,
        Trigger::Count(most) => {
            let count = pane.trigger_state.unwrap_or(0) + 1;
            pane.set_trigger_state((count < most).then_some(count));
            return count >= most;
        }
        Trigger::End(TimeDomain::EventTime) | Trigger::Continuous(TimeDomain::EventTime, _) => {
            if last <= clocks.watermark {
                return true;
            }
            pane.set_timer(Timer::event_time(last));
        }
        Trigger::End(TimeDomain::ProcessingTime) => pane.set_timer(Timer::processing_time(last)),
        Trigger::Continuous(TimeDomain::ProcessingTime, _) => {}
    }
    if let (Trigger::Continuous(domain, interval), None) = (trigger, pane.trigger_state) {
        let time = if domain == TimeDomain::EventTime { clocks.timestamp } else { clocks.now };
        fire_next_after(Timer::new(domain, time - time % interval), interval, pane);
    }
    false
}

#[inline(always)]
pub(super) fn on_timer<C: Contents>(trigger: Trigger, pane: &mut Pane<C>, timer: Timer) -> bool {
    let is_end = timer.time() == pane.placed.window.last;
    match trigger {
        Trigger::End(domain) if domain == timer.domain() => {
            is_end || domain == TimeDomain::ProcessingTime
        }
        Trigger::Continuous(domain, interval) if domain == timer.domain() => {
            let is_next = pane.trigger_state == Some(timer.time());
            // At the end, Java's for processing time would set the same timer again and again.
            if is_next && !is_end {
                fire_next_after(timer, interval, pane);
            }
            is_next || is_end && domain == TimeDomain::EventTime
        }
        _ => false,
    }
}

fn fire_next_after<C: Contents>(timer: Timer, interval: i64, pane: &mut Pane<C>) {
    let next = timer.time().saturating_add(interval).min(pane.placed.window.last);
    pane.set_trigger_state(Some(next));
    pane.set_timer(Timer::new(timer.domain(), next));
}

/// Gives a merged session the states of its parts.
#[inline]
pub(super) fn on_merge<C: Contents>(
    trigger: Trigger,
    pane: &mut Pane<C>,
    states: impl Iterator<Item = i64>,
) {
    match trigger {
        Trigger::Count(_) => pane.set_trigger_state(states.reduce(i64::wrapping_add)),
        Trigger::Continuous(domain, _) => {
            let next = states.min();
            pane.set_trigger_state(next);
            next.into_iter().for_each(|time| pane.set_timer(Timer::new(domain, time)));
        }
        // The record that merged them sets the timer for the new end.
        Trigger::Never | Trigger::End(_) => {}
    }
}

/// The timers that a trigger may have set for a pane.
pub(super) fn possible_timers<C>(trigger: Trigger, pane: &Pane<C>) -> [Option<Timer>; 2] {
    let end = |domain| Timer::new(domain, pane.placed.window.last);
    match trigger {
        Trigger::End(domain) => [Some(end(domain)), None],
        Trigger::Continuous(domain, _) => [
            (domain == TimeDomain::EventTime).then(|| end(domain)),
            pane.trigger_state.map(|time| Timer::new(domain, time)),
        ],
        Trigger::Never | Trigger::Count(_) => [None, None],
    }
}
