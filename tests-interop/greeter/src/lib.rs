//! A second library for the loader's tests, in two builds of one name.

use std::cell::RefCell;
use std::sync::atomic::{AtomicI64, Ordering};

const GREETING: &str = if cfg!(feature = "french") { "bonjour" } else { "hello" };

/// It has the name of a function in `fixtures`, so that a mix-up of libraries would show.
#[ferrow::map]
fn shout(name: &str) -> String {
    format!("{GREETING} {name}")
}

/// Counts its calls in a static, which tells one loaded copy of the library from many.
#[ferrow::map]
fn count_calls(_: i64) -> i64 {
    static CALLS: AtomicI64 = AtomicI64::new(0);
    thread_local!(static DROPPED_AT_THREAD_EXIT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
    // Each of these makes a copy of the library unsafe to unload, or takes a thread-local key.
    DROPPED_AT_THREAD_EXIT.with_borrow_mut(|bytes| bytes.push(0));
    drop(std::thread::current());
    CALLS.fetch_add(1, Ordering::Relaxed) + 1
}

ferrow::export!(shout, count_calls);
