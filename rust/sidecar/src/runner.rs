//! The thread that runs one connection's requests in order. A function may block it for ever.

use std::{io, thread};

use bytes::Bytes;
use ferrow_host::{Library, Session};
use ferrow_protocol::link::{DONE, MAX_IN_FLIGHT, PULSE, framed};
use tokio::sync::mpsc::{Receiver, Sender, channel};

/// With no room for another reply the function waits, which is how back-pressure reaches it.
const WAITING_REPLIES: usize = 8;
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Gives the way in for messages, and the way out for frames. The thread ends when either is
/// dropped, and drops `place` once the function's state is gone.
pub(crate) fn start(
    library: Library,
    place: impl Send + 'static,
) -> io::Result<(Sender<Bytes>, Receiver<Vec<u8>>)> {
    // There is always room for a client that keeps to its limit, so its leaving is seen at once.
    let (requests, mut inbox) = channel::<Bytes>(MAX_IN_FLIGHT);
    let (outbox, replies) = channel(WAITING_REPLIES);
    thread::Builder::new().name("function".to_owned()).stack_size(STACK_BYTES).spawn(
        move || {
            let send = |message: &[u8]| {
                // Waiting here would stall an async function's calls, whose timeouts run on.
                if message == PULSE && outbox.capacity() == 0 {
                    return !outbox.is_closed();
                }
                outbox.blocking_send(framed(message)).is_ok()
            };
            let mut session = Session::new(library);
            while let Some(request) = inbox.blocking_recv().filter(|_| !outbox.is_closed()) {
                session.call(&request, send);
                send(&DONE);
            }
            drop(session);
            drop(place);
        },
    )?;
    Ok((requests, replies))
}
