//! Gives a thread room to handle a fault when the stack that it runs on is full.
//!
//! The thread owns that room, not a session, which another thread may close.

use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::LazyLock;

use corosensei::stack::{DefaultStack, Stack as _};
use libc::{SS_DISABLE, sigaltstack, stack_t};

/// As much as a Java thread has, since a JVM may write its crash report here. None of it is
/// resident until then.
const BYTES: usize = 1 << 20;

struct SignalStack(ManuallyDrop<DefaultStack>);

thread_local! {
    static OWN: Option<SignalStack> = SignalStack::install();
}

/// Does nothing if this thread has one, or cannot get one. An overflow then has no message.
#[inline]
pub(crate) fn provide() {
    if has_keyless_destructors() {
        let _ = OWN.try_with(|_| ());
    }
}

/// Before glibc 2.18, a thread-local's destructor would take a key for each bridge.
#[inline]
fn has_keyless_destructors() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        // SAFETY: the name is a C string, and the address is only compared.
        !unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"__cxa_thread_atexit_impl".as_ptr()) }.is_null()
    });
    cfg!(target_os = "macos") || *ANSWER
}

fn current() -> stack_t {
    let mut current = stack_t { ss_sp: ptr::null_mut(), ss_flags: 0, ss_size: 0 };
    // SAFETY: this only reads the thread's setting.
    unsafe { sigaltstack(ptr::null(), &raw mut current) };
    current
}

impl SignalStack {
    fn install() -> Option<Self> {
        if current().ss_flags & SS_DISABLE == 0 {
            return None;
        }
        let stack = Self(ManuallyDrop::new(DefaultStack::new(BYTES).ok()?));
        stack.set(0).then_some(stack)
    }

    fn start(&self) -> usize {
        self.0.base().get() - BYTES
    }

    fn set(&self, flags: libc::c_int) -> bool {
        let setting = stack_t { ss_sp: self.start() as _, ss_flags: flags, ss_size: BYTES };
        // SAFETY: the memory is freed only once the thread has stopped using it.
        unsafe { sigaltstack(&raw const setting, ptr::null_mut()) == 0 }
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        // A handler that calls `exit` gets here on this very stack, which cannot be disabled then.
        if current().ss_sp.addr() != self.start() || self.set(SS_DISABLE) {
            // SAFETY: no signal can land on it now, and nothing uses the field again.
            unsafe { ManuallyDrop::drop(&mut self.0) };
        }
    }
}
