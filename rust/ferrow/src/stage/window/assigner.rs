//! Which windows a time belongs to, and when they close. The sums wrap, as Java's do.

use std::iter;

use ferrow_protocol::{Assigner, TimeDomain, Windows};

use crate::keyed::Timer;
use crate::window::Window;

pub(super) trait Assigning {
    /// The windows of a record, latest first. A session is still to be merged with others.
    fn assign(&self, time: i64, own_gap: Option<i64>) -> impl Iterator<Item = Window> + use<Self>;

    /// How many windows a record can be in.
    fn most_for_a_record(&self) -> usize;

    fn are_sessions(&self) -> bool;

    /// The last time that has the same windows as this one, with none beginning or ending between.
    fn slice_of(&self, time: i64) -> i64;

    /// When a window's state is cleared, unless that is never.
    fn cleanup(&self, window: Window) -> Option<Timer>;

    /// Whether a window takes no more records.
    fn is_late(&self, window: Window, watermark: i64) -> bool;

    /// Whether a record that no window has taken counts as late.
    fn is_record_late(&self, time: i64, watermark: i64) -> bool;
}

impl Assigning for Windows {
    #[inline(always)]
    fn assign(&self, time: i64, own_gap: Option<i64>) -> impl Iterator<Item = Window> + use<> {
        // How far before `time` the next one starts, and by how much that grows.
        let (size, mut behind, slide) = match self.assigner {
            Assigner::Sliding { size, slide, offset } => {
                (size, time.wrapping_sub(offset).rem_euclid(slide), slide)
            }
            Assigner::Sessions(gap) => (own_gap.or(gap).unwrap_or(1), 0, i64::MAX),
            Assigner::Global => (1, 0, i64::MAX),
        };
        let is_global = self.assigner == Assigner::Global;
        iter::from_fn(move || {
            let start = (behind < size).then(|| time.wrapping_sub(behind))?;
            behind = behind.saturating_add(slide);
            Some(if is_global {
                Window::GLOBAL
            } else {
                Window::new(start, start.wrapping_add(size))
            })
        })
    }

    fn most_for_a_record(&self) -> usize {
        match self.assigner {
            Assigner::Sliding { size, slide, .. } => (size as usize).div_ceil(slide as usize),
            Assigner::Sessions(_) | Assigner::Global => 1,
        }
    }

    #[inline(always)]
    fn are_sessions(&self) -> bool {
        matches!(self.assigner, Assigner::Sessions(_))
    }

    #[inline]
    fn slice_of(&self, time: i64) -> i64 {
        let Assigner::Sliding { size, slide, offset } = self.assigner else { return time };
        let (behind, end) = (time.wrapping_sub(offset).rem_euclid(slide), size % slide);
        time.saturating_add(if behind < end { end } else { slide } - behind - 1)
    }

    #[inline(always)]
    fn cleanup(&self, window: Window) -> Option<Timer> {
        let lateness = if self.domain == TimeDomain::EventTime { self.lateness } else { 0 };
        let time = window.last.saturating_add(lateness);
        (time < i64::MAX).then(|| Timer::new(self.domain, time))
    }

    #[inline(always)]
    fn is_late(&self, window: Window, watermark: i64) -> bool {
        self.domain == TimeDomain::EventTime
            && window.last.saturating_add(self.lateness) <= watermark
    }

    fn is_record_late(&self, time: i64, watermark: i64) -> bool {
        self.domain == TimeDomain::EventTime && time.wrapping_add(self.lateness) <= watermark
    }
}
