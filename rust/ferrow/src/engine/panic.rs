//! Turns a panic into a message that says where it happened.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::entry;

thread_local! {
    /// The message and location of this thread's last panic. Only the hook is told the location.
    static LAST: Cell<Option<(String, String)>> = const { Cell::new(None) };
}

/// A `cdylib` has its own copy of the standard library, so this hook affects no other code.
pub(super) fn install_hook() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let default_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if let Some(location) = info.location().filter(|_| entry::is_serving()) {
                LAST.set(Some((message_of(info.payload()).to_owned(), location.to_string())));
            }
            // A panic that cannot unwind aborts the process, and then this is its only trace.
            default_hook(info);
        }));
    });
}

/// Runs `work`. A panic becomes text that starts with "panicked".
pub(super) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = message_of(&*payload);
        // A panic carried over from another thread never met this thread's hook.
        let text = match LAST.take().filter(|(last, _)| last == message) {
            Some((_, location)) => format!("panicked at {location}: {message}"),
            None => format!("panicked: {message}"),
        };
        // Dropping the payload may panic in turn.
        if let Err(second) = panic::catch_unwind(AssertUnwindSafe(|| drop(payload))) {
            std::mem::forget(second);
        }
        text
    })
}

fn message_of(payload: &(dyn Any + Send)) -> &str {
    let owned = || payload.downcast_ref::<String>().map(String::as_str);
    payload.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("(the payload is not text)")
}
