//! The one C function that a function library exports.

use std::ffi::{CStr, c_void};

/// The entry point's symbol. Its number changes only if the types below do.
pub const ENTRY_SYMBOL: &CStr = c"ferrow_entry_v1";

/// The stack that a function has on every host: as much as a program's main thread.
pub const STACK_BYTES: usize = 8 << 20;

/// Handles one request, and sends every reply to `host` before it returns. It never unwinds.
///
/// `*session` starts null. An open request sets it, and a close request frees and clears it. One
/// thread at a time may use a session.
pub type Entry =
    unsafe extern "C" fn(session: *mut *mut c_void, request: *const u8, length: usize, host: Host);

/// Where replies go. It is valid during one call of the entry point, on the calling thread.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Host {
    /// The first argument of the functions below.
    pub context: *mut c_void,
    /// Takes one message, which it must not keep. False asks the library to stop and return.
    pub reply:
        unsafe extern "C" fn(context: *mut c_void, message: *const u8, length: usize) -> bool,
    /// Waits for the answer to the fetch that the last reply ended with, and sets its length. It
    /// is valid until the next call to the host. Null asks the library to stop and return.
    pub answer: unsafe extern "C" fn(context: *mut c_void, length: *mut usize) -> *const u8,
}
