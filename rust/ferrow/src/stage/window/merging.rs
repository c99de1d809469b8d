//! Merges a new session with those that it touches, as Flink's `MergingWindowSet` does.

use smallvec::{SmallVec, smallvec};

use super::Run;
use super::assigner::Assigning;
use super::pane::{Pane, Placed, is_list};
use super::panes::PaneId;
use super::trigger;
use crate::engine::outcome::Stop;
use crate::window::Window;
use crate::window::contents::merged;
use crate::window::function::WindowFunction;

type Parts = SmallVec<[Placed; 2]>;

impl<F: WindowFunction> Run<'_, F> {
    /// The open windows whose contents a record of this window joins. The first takes in the others.
    #[inline(always)]
    pub(super) fn parts_of(&mut self, key: &[u8], new: Window) -> Result<Parts, Stop> {
        let windows = &self.rules.windows;
        if !windows.are_sessions() {
            let is_late = windows.is_late(new, self.store.watermark);
            return Ok(if is_late { Parts::new() } else { smallvec![new.into()] });
        }
        let mut parts: Parts =
            self.with_sessions(key, |set| set.touching(new).collect())?.unwrap_or_default();
        if parts.len() > 1 {
            sort_as_java_does(&mut parts);
        }
        Ok(parts)
    }

    /// The pane of the session that a new one becomes part of, or `None` if that is late.
    #[inline(always)]
    pub(super) fn join_sessions(
        &mut self,
        key: &[u8],
        new: Window,
    ) -> Result<Option<PaneId>, Stop> {
        let parts = self.parts_of(key, new)?;
        let window = parts.iter().fold(new, |all, Placed { window, .. }| Window {
            start: all.start.min(window.start),
            last: all.last.max(window.last),
        });
        let id = match parts[..] {
            [] if self.rules.windows.is_late(new, self.store.watermark) => {
                self.store.sessions.tidy(key);
                return Ok(None);
            }
            [] => self.store.panes.insert(Pane::new(key, new.into())),
            [only] if only.window == window => return self.pane(key, only).map(Some),
            [target, ref others @ ..] => self.merge(key, target, others, window)?,
        };
        let pane = &mut self.store.panes[id];
        pane.is_unlisted = true;
        self.store.sessions.change(key, |set| {
            set.open.retain(|it| !parts.contains(it));
            set.open.push(pane.placed);
            set.is_unsaved = true;
        });
        Ok(Some(id))
    }

    #[inline(always)]
    fn merge(
        &mut self,
        key: &[u8],
        target: Placed,
        others: &[Placed],
        window: Window,
    ) -> Result<PaneId, Stop> {
        let (mut states, mut contents) = (SmallVec::<[i64; 2]>::new(), None);
        for other in others {
            let id = self.pane(key, *other)?;
            self.complete(id)?;
            states.extend(self.store.panes[id].trigger_state);
            contents = merged(contents, self.store.panes[id].purge())?;
            self.discard(id, None)?;
        }
        let id = self.pane(key, target)?;
        states.extend(self.store.panes[id].trigger_state);
        self.leave_window(id, None)?;
        if contents.is_some() {
            let own = self.store.panes[id].growing().take();
            self.store.panes[id].contents = self.merge_sessions(own, contents)?;
        }
        let pane = &mut self.store.panes[id];
        pane.placed.window = window;
        trigger::on_merge(self.rules.windows.trigger, pane, states.into_iter());
        Ok(id)
    }

    /// Merges in the order of the job's state backend.
    pub(super) fn merge_sessions(
        &self,
        target: Option<F::Contents>,
        others: Option<F::Contents>,
    ) -> Result<Option<F::Contents>, Stop> {
        let is_last = self.rules.windows.merges_target_last && !is_list::<F::Contents>();
        if is_last { merged(others, target) } else { merged(target, others) }
    }
}

/// Flink merges sessions in the order of a `HashSet` that holds them and the new one.
#[cold]
fn sort_as_java_does(parts: &mut [Placed]) {
    let buckets = ((parts.len() + 1) * 4).div_ceil(3).next_power_of_two().max(16);
    parts.sort_by_key(|Placed { window, .. }| {
        // `TimeWindow.hashCode` is the end of SplitMix64.
        let mut bits = window.start.wrapping_add(window.end()).cast_unsigned();
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        let hash = (bits ^ bits >> 31) as u32;
        ((hash ^ hash >> 16) as usize % buckets, window.start)
    });
}
