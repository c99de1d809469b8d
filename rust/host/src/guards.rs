//! Where each stack's guard is, in a list that a signal handler may read.
//!
//! Entries are used again and never freed. A thread-local would not do: its first use on a thread
//! may allocate.

#![deny(unsafe_code)]

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

/// Rust touches each page of a large frame, but C may skip many.
pub(crate) const GUARD_BYTES: usize = 1 << 20;
const VACANT: usize = 0;

#[derive(Default)]
struct Entry {
    start: AtomicUsize,
    last_words: Mutex<String>,
    next: OnceLock<Box<Entry>>,
}

static FIRST: OnceLock<Box<Entry>> = OnceLock::new();

/// A guard's place in the list.
pub(crate) struct Guard(&'static Entry);

impl Guard {
    pub fn list(start: usize) -> Self {
        let mut link = &FIRST;
        loop {
            let entry = link.get_or_init(Box::default);
            let claim =
                entry.start.compare_exchange(VACANT, start, Ordering::SeqCst, Ordering::SeqCst);
            if claim.is_ok() {
                return Self(entry);
            }
            link = &entry.next;
        }
    }

    pub fn set_last_words(&self, line: String) {
        *self.0.last_words.lock().unwrap_or_else(PoisonError::into_inner) = line;
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.start.store(VACANT, Ordering::SeqCst);
    }
}

/// The last words of the guard that holds `address`. This neither waits nor allocates.
pub(crate) fn last_words_at(address: usize) -> Option<&'static Mutex<String>> {
    let holds_address = |start| start != VACANT && address.wrapping_sub(start) < GUARD_BYTES;
    std::iter::successors(FIRST.get(), |entry| entry.next.get())
        .find(|entry| holds_address(entry.start.load(Ordering::SeqCst)))
        .map(|entry| &entry.last_words)
}
