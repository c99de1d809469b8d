//! The stack that a session's requests run on, whichever thread makes them.

use std::{fmt, io};

use corosensei::stack::{DefaultStack, Stack as _};
use corosensei::{Coroutine, Yielder};
use ferrow_protocol::abi::STACK_BYTES;

use crate::guards::{GUARD_BYTES, Guard};
use crate::{overflow, signal_stack};

pub(crate) struct Stack {
    // Dropped first, so that no guard is listed once its addresses are free.
    guard: Guard,
    memory: DefaultStack,
}

/// The way back to the stack of the thread that called [`Stack::run`].
#[derive(Clone, Copy)]
pub(crate) struct ThreadStack<'a>(&'a Yielder<(), ()>);

impl Stack {
    pub fn new() -> io::Result<Self> {
        let memory = DefaultStack::new(GUARD_BYTES + STACK_BYTES)?;
        lay_out(&memory)?;
        overflow::install_handler();
        let stack = Self { guard: Guard::list(memory.limit().get()), memory };
        stack.name("library");
        Ok(stack)
    }

    /// Sets what an overflow is blamed on, such as `function price`.
    pub fn name(&self, culprit: &str) {
        self.guard.set_last_words(format!(
            "Rust {culprit} overflowed its stack of {} MiB, which ends this process. \
             Limit the depth of its recursion, or move large values to the heap.\n",
            STACK_BYTES >> 20
        ));
    }

    /// After a thread's first time, this makes no system call and allocates nothing.
    pub fn run(&mut self, work: impl FnOnce(ThreadStack<'_>)) {
        signal_stack::provide();
        let body = |thread: &Yielder<(), ()>, ()| work(ThreadStack(thread));
        // SAFETY: nothing suspends the coroutine, so it ends here, before what it borrows does.
        unsafe { Coroutine::with_stack_unchecked(&mut self.memory, body) }.resume(());
    }
}

impl fmt::Debug for Stack {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Stack").finish_non_exhaustive()
    }
}

impl ThreadStack<'_> {
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        struct SameThread<F>(F);
        // SAFETY: the bound is there for coroutines that move between threads, and ours never do.
        unsafe impl<F> Send for SameThread<F> {}

        let work = SameThread(work);
        self.0.on_parent_stack(move || {
            // Names the whole value, or the closure would capture only its field.
            let whole = work;
            whole.0()
        })
    }
}

/// Makes the lowest [`GUARD_BYTES`] of a new stack raise SIGBUS when they are touched.
fn lay_out(memory: &DefaultStack) -> io::Result<()> {
    // SAFETY: these pages are the stack's own, and nothing has run on it yet.
    if unsafe { libc::mprotect(memory.limit().get() as _, GUARD_BYTES, libc::PROT_NONE) } != 0 {
        return Err(io::Error::last_os_error());
    }
    // macOS needs no more, but on Linux such pages raise SIGSEGV.
    #[cfg(target_os = "linux")]
    {
        map_empty_file_over_guard(memory);
        let (start, end) = (memory.limit().get(), memory.base().get());
        // SAFETY: advice changes no contents. A huge page would make 2 MiB of each stack resident.
        unsafe { libc::madvise(start as _, end - start, libc::MADV_NOHUGEPAGE) };
    }
    Ok(())
}

/// Pages past the end of a file raise SIGBUS. If a sandbox refuses this, the guard still stops an
/// overflow, but nothing names it.
#[cfg(target_os = "linux")]
fn map_empty_file_over_guard(memory: &DefaultStack) {
    let start = memory.limit().get() as *mut libc::c_void;
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_FIXED);
    // SAFETY: the mapping replaces only the stack's own guard, and the file is this function's.
    unsafe {
        // glibc has a wrapper only from 2.27.
        let file =
            libc::syscall(libc::SYS_memfd_create, c"ferrow-guard".as_ptr(), libc::MFD_CLOEXEC);
        if let Ok(file @ 0..) = libc::c_int::try_from(file) {
            libc::mmap(start, GUARD_BYTES, access, flags, file, 0);
            libc::close(file);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::backtrace::Backtrace;
    use std::hint::black_box;
    use std::panic::{self, AssertUnwindSafe};

    use super::*;

    fn here() -> usize {
        let local = 0;
        black_box(&raw const local).addr()
    }

    #[test]
    fn calls_nest_and_each_returns_to_the_threads_stack() {
        let [mut outer, mut inner] = [(); 2].map(|()| Stack::new().unwrap());
        let ranges = [&outer, &inner].map(|it| it.memory.limit().get()..it.memory.base().get());
        let owner = || ranges.iter().position(|range| range.contains(&here()));
        let mut owners = Vec::new();
        outer.run(|thread| {
            owners.push(owner());
            thread.run(|| {
                owners.push(owner());
                inner.run(|thread| owners.extend([owner(), thread.run(owner)]));
            });
            owners.push(owner());
        });
        assert_eq!(owners, [Some(0), None, Some(1), None, Some(0)]);
    }

    #[test]
    fn a_backtrace_reaches_the_caller() {
        let mut trace = String::new();
        Stack::new().unwrap().run(|_| trace = Backtrace::force_capture().to_string());
        assert!(trace.lines().any(|it| it.ends_with("a_backtrace_reaches_the_caller")), "{trace}");
    }

    #[test]
    fn a_stack_serves_again_after_a_panic() {
        let mut stack = Stack::new().unwrap();
        assert!(panic::catch_unwind(AssertUnwindSafe(|| stack.run(|_| panic!("out")))).is_err());
        let mut is_caught = false;
        stack.run(|_| is_caught = panic::catch_unwind(|| panic!("in")).is_err());
        assert!(is_caught);
    }
}
