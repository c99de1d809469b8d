//! Fetches what Flink has of a window, together with that of the windows that come next.

use std::iter;

use ferrow_protocol::{Event, Want, Windows};
use hashbrown::HashSet;

use super::assigner::Assigning;
use super::backend::{self, split_window};
use super::pane::{Pane, Placed, is_list};
use super::panes::{PaneId, Panes};
use super::sessions::SessionSet;
use super::{Key, Run, trigger};
use crate::engine::outcome::Stop;
use crate::keyed::budget;
use crate::window::Window;
use crate::window::contents::{Contents, merged};
use crate::window::function::WindowFunction;

/// The most windows that a fetch looks ahead.
const AHEAD: usize = 1024;
/// A longer list is not sent in advance, and ends the fetch.
const SHORT_LIST: Want = Want::Items(1024);

/// A window that a later event of the batch needs.
#[derive(Clone, Copy)]
struct Need<'a> {
    key: &'a [u8],
    window: Window,
    is_timer: bool,
}

impl<'a, F: WindowFunction> Run<'a, F> {
    /// Whether Flink may have a part of this window that Rust lacks.
    #[inline(always)]
    pub(super) fn is_unknown(&self, window: Window) -> bool {
        self.store.unknown_through.is_some_and(|last| window.last <= last)
    }

    /// A key's pane. It must be [settled](Panes::settle) or removed.
    #[inline(always)]
    pub(super) fn pane(&mut self, key: &[u8], placed: Placed) -> Result<PaneId, Stop> {
        match self.store.panes.find(key, placed.state_window) {
            Some(id) => Ok(id),
            None if self.is_unknown(placed.window) => self.load_pane(key, placed),
            None => Ok(self.store.panes.insert(Pane::new(key, placed))),
        }
    }

    #[cold]
    fn load_pane(&mut self, key: &[u8], placed: Placed) -> Result<PaneId, Stop> {
        // A list is only appended to, so a pane may need no fetch at all.
        let is_fetched =
            !is_list::<F::Contents>() || trigger::has_state(self.rules.windows.trigger);
        let later = if is_fetched { self.upcoming() } else { Vec::new() }.into_iter();
        let later =
            later.flat_map(|need| self.places_of(need).into_iter().map(move |it| (need.key, it)));
        self.load_panes(iter::once((key, placed)).chain(later).collect())?;
        Ok(self.store.panes.find(key, placed.state_window).expect("the first want is answered"))
    }

    /// Fetches the panes that these keys' sums for this time go to.
    pub(super) fn load_windows_of<'k>(
        &mut self,
        time: i64,
        keys: impl Iterator<Item = &'k [u8]>,
    ) -> Result<(), Stop> {
        let unknown = self.rules.windows.assign(time, None).filter(|it| self.is_unknown(*it));
        let unknown: Vec<_> = unknown.take(AHEAD).collect();
        let wanted =
            keys.flat_map(|key| unknown.iter().map(move |window| (key, Placed::from(*window))));
        self.load_panes(wanted.take(self.most_ahead()).collect())
    }

    /// Makes a pane for the first that Rust lacks, and for as many more as Flink answers.
    fn load_panes(&mut self, mut wanted: Vec<(&[u8], Placed)>) -> Result<(), Stop> {
        let (room, mut seen) = (self.room_to_fetch(), HashSet::new());
        wanted.retain(|&(key, placed)| {
            self.is_unknown(placed.window)
                && self.store.panes.find(key, placed.state_window).is_none()
                && seen.insert((key, placed))
        });
        let is_list = is_list::<F::Contents>();
        let unread = |&(key, placed)| Pane {
            is_partial: is_list,
            is_stored: is_list,
            has_unknown_timers: true,
            ..Pane::<F::Contents>::new(key, placed)
        };
        let (mut panes, backend): (Vec<_>, _) =
            (wanted.iter().map(unread).collect(), &mut self.store.backend);
        if !is_list {
            let wants = wanted.iter().map(|(key, it)| (*key, it.state_window, Want::ALL));
            let found = backend.fetch(
                Windows::CONTENTS,
                wants,
                room,
                self.output,
                backend::read_contents,
            )?;
            panes.truncate(found.len());
            for (pane, contents) in panes.iter_mut().zip(found) {
                (pane.is_stored, pane.kept) = (contents.is_some(), Some(contents.is_some().into()));
                pane.contents = contents;
            }
        }
        if trigger::has_state(self.rules.windows.trigger) {
            let wants =
                wanted.iter().take(panes.len()).map(|(key, it)| (*key, it.window, Want::ALL));
            let found = backend.fetch(
                Windows::TRIGGER_STATE,
                wants,
                room,
                self.output,
                backend::read_trigger_state,
            )?;
            panes.truncate(found.len());
            for (pane, state) in panes.iter_mut().zip(found) {
                (pane.trigger_state, pane.is_trigger_stored) = (state, state.is_some());
            }
        }
        self.report.misses += panes.len() as u64;
        for pane in panes {
            let id = self.store.panes.insert(pane);
            self.store.panes.settle(id);
        }
        Ok(())
    }

    /// Fetches the earlier records of a list, if Rust lacks them.
    #[inline(always)]
    pub(super) fn complete(&mut self, id: PaneId) -> Result<(), Stop> {
        if is_list::<F::Contents>() && self.store.panes[id].is_partial {
            self.load_lists(id)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn load_lists(&mut self, first: PaneId) -> Result<(), Stop> {
        let (mut ids, mut seen): (_, HashSet<_>) = (vec![first], [first].into());
        for need in self.upcoming().into_iter().filter(|it| it.is_timer) {
            for placed in self.places_of(need) {
                let id = self.pane(need.key, placed)?;
                self.store.panes.settle(id);
                ids.extend((self.store.panes[id].is_partial && seen.insert(id)).then_some(id));
            }
        }
        let (room, panes) = (self.room_to_fetch(), &mut self.store.panes);
        let wants = ids.iter().map(|&id| {
            (
                &panes[id].key[..],
                panes[id].placed.state_window,
                if id == first { Want::ALL } else { SHORT_LIST },
            )
        });
        let found = self.store.backend.fetch(
            Windows::CONTENTS,
            wants,
            room,
            self.output,
            backend::read_contents,
        )?;
        for (id, stored) in ids.into_iter().zip(found) {
            let pane = &mut panes[id];
            (pane.is_partial, pane.is_stored) = (false, stored.is_some());
            pane.kept = Some(stored.as_ref().map_or(0, |it: &F::Contents| it.items().len() as u32));
            pane.contents = merged(stored, pane.contents.take())?;
            panes.settle(id);
            self.report.misses += 1;
        }
        Ok(())
    }

    /// Looks at a key's sessions, or gives `None` if it has none.
    #[inline(always)]
    pub(super) fn with_sessions<T>(
        &mut self,
        key: &[u8],
        look: impl FnOnce(&SessionSet) -> T,
    ) -> Result<Option<T>, Stop> {
        if self.store.unknown_through.is_some() && self.store.sessions.get(key).is_none() {
            self.load_sessions(key)?;
        }
        Ok(self.store.sessions.get(key).map(look))
    }

    #[cold]
    fn load_sessions(&mut self, first: &[u8]) -> Result<(), Stop> {
        let (room, mut seen) = (self.room_to_fetch(), HashSet::new());
        let keys = iter::once(first).chain(self.upcoming().into_iter().map(|need| need.key));
        let keys = keys.filter(|key| self.store.sessions.get(key).is_none() && seen.insert(*key));
        let keys: Vec<_> = keys.map(Key::from_slice).collect();
        let wants = keys.iter().map(|key| (&key[..], Window::GLOBAL, Want::ALL));
        let found = self.store.backend.fetch(
            Windows::SESSIONS,
            wants,
            room,
            self.output,
            backend::read_sessions,
        )?;
        for (key, open) in keys.iter().zip(found) {
            self.store
                .sessions
                .change(key, |set| (set.is_stored, set.open) = (!open.is_empty(), open));
        }
        Ok(())
    }

    /// The panes that a need leads to, as far as Rust can tell with no fetch.
    fn places_of(&self, Need { key, window, is_timer }: Need<'_>) -> Vec<Placed> {
        match self.store.sessions.get(key) {
            Some(set) if is_timer => set.find(window).into_iter().collect(),
            Some(set) => set.touching(window).collect(),
            None if self.rules.windows.are_sessions() => Vec::new(),
            None => vec![window.into()],
        }
    }

    /// The windows of the batch's next records, sums and timers.
    fn upcoming(&self) -> Vec<Need<'a>> {
        let (windows, most, mut events) =
            (&self.rules.windows, self.most_ahead(), self.rest.clone());
        let (mut needs, mut key, mut gap, mut watermark) =
            (Vec::new(), &[][..], None, self.store.watermark);
        while let (true, Ok(Some(event))) = (needs.len() < most, events.next_event()) {
            let timestamp = match event {
                Event::Record(record) => record.stamp.timestamp,
                Event::Sum(sum) => Some(sum.time),
                other => {
                    match other {
                        Event::Key(next) => key = next,
                        Event::Gap(millis) => gap = Some(millis),
                        Event::Clock(time) | Event::Watermark(time) => watermark = time,
                        Event::TimerDue(..) => {
                            needs.extend(split_window(key).map(|(key, window)| Need {
                                key,
                                window,
                                is_timer: true,
                            }))
                        }
                        _ => {}
                    }
                    continue;
                }
            };
            let assigned = windows.assign(self.time_to_assign(self.clocks(timestamp)), gap.take());
            // The first record's key may have come before these events.
            let open = assigned.filter(|it| !key.is_empty() && !windows.is_late(*it, watermark));
            needs.extend(open.take(most - needs.len()).map(|window| Need {
                key,
                window,
                is_timer: false,
            }));
        }
        needs
    }

    fn room_to_fetch(&self) -> usize {
        budget::room_to_fetch(&self.start, self.memory()).min(budget::AHEAD_BYTES)
    }

    pub(super) fn most_ahead(&self) -> usize {
        (budget::room(&self.start, self.memory()) / 2 / Panes::<F::Contents>::EACH_BYTES).min(AHEAD)
    }
}
