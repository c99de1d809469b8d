//! The SIGBUS handler that names a stack overflow. SIGSEGV, which a JVM lives on, is left alone.

use std::ffi::{c_int, c_void};
use std::sync::{Once, OnceLock};
use std::{mem, process, ptr};

use libc::{SIGBUS, sigaction, siginfo_t};

use crate::guards;

type Handler = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

/// The JVM's handler, Rust's, or that of a bridge that was loaded earlier.
static PREVIOUS: OnceLock<sigaction> = OnceLock::new();

/// It is never removed, since a later handler may pass faults to it.
pub(crate) fn install_handler() {
    static INSTALLED: Once = Once::new();
    // SAFETY: zeros are a valid action, and the handler's code is never unloaded.
    INSTALLED.call_once(|| unsafe {
        let (mut ours, mut previous): (sigaction, sigaction) = mem::zeroed();
        // The previous handler expects the mask and flags that it asked for.
        sigaction(SIGBUS, ptr::null(), &raw mut ours);
        ours.sa_sigaction = on_bus_error as Handler as usize;
        ours.sa_flags = ours.sa_flags & !libc::SA_RESETHAND | libc::SA_SIGINFO | libc::SA_ONSTACK;
        // One exchange, so that two bridges that start together both stay in the chain.
        if sigaction(SIGBUS, &raw const ours, &raw mut previous) == 0 {
            PREVIOUS.get_or_init(|| previous);
        }
    });
}

/// It ends in a tail call, so that a chain of many bridges needs no more stack than one.
unsafe extern "C" fn on_bus_error(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the system, or a later handler, passes a valid description or none.
    if let Some(address) = unsafe { info.as_ref().map(|info| info.si_addr().addr()) } {
        die_if_in_guard(address);
    }
    // Until it is set, returning repeats the fault.
    let Some(previous) = PREVIOUS.get() else { return };
    // SAFETY: an action's flags give its handler's type. `sigaction` and `raise` are signal-safe.
    unsafe {
        match previous.sa_sigaction {
            libc::SIG_DFL | libc::SIG_IGN => {
                sigaction(signal, previous, ptr::null_mut());
                libc::raise(signal);
            }
            handler if previous.sa_flags & libc::SA_SIGINFO != 0 => {
                mem::transmute::<usize, Handler>(handler)(signal, info, context);
            }
            handler => mem::transmute::<usize, unsafe extern "C" fn(c_int)>(handler)(signal),
        }
    }
}

#[inline(never)]
fn die_if_in_guard(address: usize) {
    let Some(last_words) = guards::last_words_at(address) else { return };
    // The lock is free, because the words are set only between calls.
    if let Ok(line) = last_words.try_lock() {
        // SAFETY: the bytes live while the lock is held, and `write` is signal-safe.
        unsafe { libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len()) };
    }
    process::abort();
}
