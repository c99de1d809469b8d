//! The host's side of the C boundary: loads a function library and calls its entry point.
//!
//! This crate is for Ferrow's own use, and its API may change in any release.

#![allow(unsafe_code, reason = "this crate exists to hold the host's unsafe code")]

mod guards;
mod overflow;
mod signal_stack;
mod stack;

use std::any::Any;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::{ptr, slice};

use ferrow_protocol::Request;
use ferrow_protocol::abi::{ENTRY_SYMBOL, Entry, Host};
use libloading::os::unix;

use crate::stack::{Stack, ThreadStack};

/// A file that cannot be used as a function library.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The system refused it; holds the system's reason.
    #[error("{0}")]
    Refused(String),
    /// It lacks the entry point.
    #[error(
        "it has no {ENTRY_SYMBOL:?} symbol: either the crate does not call ferrow::export!, \
         or there is a version mismatch between its Ferrow and this one"
    )]
    NoEntry,
}

/// A loaded function library.
///
/// It is never unloaded: a thread that has used one of its thread-locals would crash on exit.
#[derive(Clone, Copy, Debug)]
pub struct Library(Entry);

impl Library {
    /// Loads the library at `path`. This runs its initialisers, so it must be trusted code.
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        Self::open(path, 0)
    }

    /// The library that this process has already loaded from `path`, even if the file is gone.
    pub fn already_loaded(path: &Path) -> Option<Self> {
        Self::open(path, libc::RTLD_NOLOAD).ok()
    }

    fn open(path: &Path, flags: i32) -> Result<Self, LoadError> {
        // Local symbols keep libraries apart, although all export the same entry point.
        let flags = flags | libc::RTLD_NOW | libc::RTLD_LOCAL | libc::RTLD_NODELETE;
        // SAFETY: running the user's native code is the purpose of the call.
        let library = unsafe { unix::Library::open(Some(path), flags) }.map_err(|error| {
            LoadError::Refused(std::error::Error::source(&error).unwrap_or(&error).to_string())
        })?;
        // SAFETY: the symbol's name promises its type. NODELETE keeps its address valid.
        let entry =
            unsafe { library.get::<Entry>(ENTRY_SYMBOL) }.map_err(|_| LoadError::NoEntry)?;
        Ok(Self(*entry))
    }
}

/// One conversation with a library. Dropping it closes it.
#[derive(Debug)]
pub struct Session {
    library: Library,
    state: *mut c_void,
    stack: Stack,
}

// SAFETY: a library's state is `Send`, and `&mut self` keeps calls from overlapping.
unsafe impl Send for Session {}

/// The host's end of one request. It runs on the calling thread's own stack, as a JVM requires.
pub trait Peer {
    /// Takes a reply. False asks the library to stop.
    fn reply(&mut self, message: &[u8]) -> bool;

    /// The answer to the fetch that the last reply ended with. `None` asks the library to stop.
    fn answer(&mut self) -> Option<&[u8]> {
        None
    }
}

impl<F: FnMut(&[u8]) -> bool> Peer for F {
    fn reply(&mut self, message: &[u8]) -> bool {
        self(message)
    }
}

struct Receiver<'a> {
    peer: &'a mut dyn Peer,
    thread_stack: ThreadStack<'a>,
    has_stopped: bool,
    panic: Option<Box<dyn Any + Send>>,
}

impl Session {
    /// A session that has had no request yet.
    ///
    /// # Panics
    ///
    /// If the system has no room for its stack.
    pub fn new(library: Library) -> Self {
        let stack = Stack::new()
            .unwrap_or_else(|error| panic!("cannot map a stack for a Rust function: {error}"));
        Self { library, state: ptr::null_mut(), stack }
    }

    /// Sends one request, and gives each reply to `peer` until that asks to stop.
    pub fn call(&mut self, request: &[u8], peer: &mut dyn Peer) {
        if self.state.is_null()
            && let Some(function) = function_opened_by(request)
        {
            self.stack.name(&format!("function {function}"));
        }
        let (entry, state) = (self.library.0, &raw mut self.state);
        self.stack.run(|thread_stack| {
            let mut receiver = Receiver { peer, thread_stack, has_stopped: false, panic: None };
            let host = Host { context: (&raw mut receiver).cast(), reply, answer };
            // SAFETY: the state, the request and the receiver all outlive the call, and nothing
            // else can reach them during it.
            unsafe { entry(state, request.as_ptr(), request.len(), host) };
            if let Some(payload) = receiver.panic {
                panic::resume_unwind(payload);
            }
        });
    }
}

fn function_opened_by(request: &[u8]) -> Option<String> {
    match Request::decode(request) {
        Ok(Request::Open(plan)) => {
            Some(plan.stages.iter().map(|stage| stage.function).collect::<Vec<_>>().join(" > "))
        }
        _ => None,
    }
}

impl Receiver<'_> {
    /// Gives `None` from the first time that `step` does.
    fn unless_stopped<T>(&mut self, step: impl FnOnce(&mut dyn Peer) -> Option<T>) -> Option<T> {
        if self.has_stopped {
            return None;
        }
        // A panic must not unwind into the library, so it waits until the call is over.
        let outcome =
            panic::catch_unwind(AssertUnwindSafe(|| self.thread_stack.run(|| step(self.peer))));
        let outcome = outcome.map_err(|payload| self.panic = Some(payload)).ok().flatten();
        self.has_stopped = outcome.is_none();
        outcome
    }
}

unsafe extern "C" fn reply(context: *mut c_void, message: *const u8, length: usize) -> bool {
    // SAFETY: the library passes back the context of the running call, with a message that lives
    // until this returns.
    let (receiver, message) =
        unsafe { (&mut *context.cast::<Receiver<'_>>(), slice::from_raw_parts(message, length)) };
    receiver.unless_stopped(|peer| peer.reply(message).then_some(())).is_some()
}

unsafe extern "C" fn answer(context: *mut c_void, length: *mut usize) -> *const u8 {
    // SAFETY: the library passes back the context of the running call, and a place for the length.
    let (receiver, length) = unsafe { (&mut *context.cast::<Receiver<'_>>(), &mut *length) };
    // The peer keeps the bytes until it is next called.
    let answer = receiver.unless_stopped(|peer| peer.answer().map(|it| (it.as_ptr(), it.len())));
    let (start, size) = answer.unwrap_or((ptr::null(), 0));
    *length = size;
    start
}

impl Drop for Session {
    fn drop(&mut self) {
        if !self.state.is_null() {
            self.call(&Request::Close.encode(), &mut |_: &[u8]| true);
        }
    }
}
