//! The thread that runs one connection's requests in order. A function may block it for ever.

use std::collections::VecDeque;
use std::{io, thread};

use bytes::{Bytes, BytesMut};
use ferrow_host::{Library, Peer, Session};
use ferrow_protocol::Reply;
use ferrow_protocol::link::{
    DONE, MAX_IN_FLIGHT, PIECE_BYTES, PROGRESS, PULSE, framed_in, is_batch,
};
use tokio::sync::mpsc::{Receiver, Sender, channel};

/// With no room for another reply the function waits, which is how back-pressure reaches it.
const WAITING_REPLIES: usize = 4;
const MAX_HELD_LINES: usize = 1024;

/// Gives the way in for messages, and the way out for frames. The thread ends when either is
/// dropped, and drops `place` once the function's state is gone.
pub(crate) fn start(
    library: Library,
    place: impl Send + 'static,
) -> io::Result<(Sender<Bytes>, Receiver<Bytes>)> {
    // There is always room for a client that keeps to its limit, so its leaving is seen at once.
    let (requests, inbox) = channel::<Bytes>(MAX_IN_FLIGHT);
    let (outbox, replies) = channel(WAITING_REPLIES);
    thread::Builder::new().name("function".to_owned()).spawn(move || {
        let outbox = Outbox {
            frames: outbox,
            held: VecDeque::new(),
            room: BytesMut::with_capacity(PIECE_BYTES),
        };
        let mut client =
            Client { inbox, overtaken: VecDeque::new(), outbox, answer: Some(Bytes::new()) };
        let mut session = Session::new(library);
        while let Some(request) = client.next() {
            session.call(&request, &mut client);
            // A batch that never got its state is not done.
            if client.answer.is_some() {
                client.reply(&DONE);
            }
        }
        drop(session);
        drop(place);
    })?;
    Ok((requests, replies))
}

struct Client {
    inbox: Receiver<Bytes>,
    /// The batches that came before an answer.
    overtaken: VecDeque<Bytes>,
    outbox: Outbox,
    /// The last answer to a fetch, or `None` if it did not come.
    answer: Option<Bytes>,
}

impl Client {
    fn next(&mut self) -> Option<Bytes> {
        let next = self.overtaken.pop_front().or_else(|| self.inbox.blocking_recv());
        next.filter(|_| !self.outbox.frames.is_closed())
    }
}

impl Peer for Client {
    fn reply(&mut self, message: &[u8]) -> bool {
        self.outbox.send(message)
    }

    fn answer(&mut self) -> Option<&[u8]> {
        self.answer = self.inbox.blocking_recv();
        while self.overtaken.len() < MAX_IN_FLIGHT
            && let Some(batch) = self.answer.take_if(|message| is_batch(message))
        {
            self.overtaken.push_back(batch);
            self.answer = self.inbox.blocking_recv();
        }
        self.answer.as_deref()
    }
}

struct Outbox {
    frames: Sender<Bytes>,
    held: VecDeque<Bytes>,
    /// Frames are made in one block, because each fresh page costs a fault.
    room: BytesMut,
}

impl Outbox {
    /// Pulses and log lines do not wait for room: that would stall an async function's calls, whose
    /// timeouts run on.
    fn send(&mut self, message: &[u8]) -> bool {
        let is_pulse = message == PULSE || message == PROGRESS;
        let may_wait = !is_pulse && !matches!(Reply::decode(message), Ok(Reply::Log { .. }));
        if !is_pulse || self.frames.capacity() > 0 {
            // If every earlier frame has left, this goes back to the start of the block.
            let _ = self.room.try_reclaim(PIECE_BYTES);
            for piece in framed_in(&mut self.room, message) {
                self.held.push_back(piece);
                self.pass_on(may_wait);
            }
        }
        !self.frames.is_closed()
    }

    fn pass_on(&mut self, may_wait: bool) {
        while (may_wait || self.frames.capacity() > 0 || self.held.len() > MAX_HELD_LINES)
            && let Some(frame) = self.held.pop_front()
            && self.frames.blocking_send(frame).is_ok()
        {}
    }
}
