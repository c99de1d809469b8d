//! One client's frames. Reading never waits for writing, so full buffers cannot deadlock.

use std::collections::VecDeque;
use std::time::Duration;
use std::{io, mem};

use bytes::{Buf, Bytes, BytesMut};
use ferrow_host::Library;
use ferrow_protocol::link::{DONE, framed, goodbye, take_frame};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufWriter, copy, sink};
use tokio::select;
use tokio::sync::mpsc::{Receiver, Sender};
use tokio::time::timeout;

use crate::runner;

/// Memory grows with the bytes that arrive, and not with the length that a frame claims.
const BLOCK_BYTES: usize = 1 << 20;
const SPENT_BLOCKS: usize = 2;
/// How long a client has to read a goodbye. Closing with its bytes unread would reset the socket.
const LINGER: Duration = Duration::from_secs(2);

pub(crate) type Input = Box<dyn AsyncRead + Send + Unpin>;
pub(crate) type Output = Box<dyn AsyncWrite + Send + Unpin>;

pub(crate) struct Connection {
    frames: Frames,
    output: BufWriter<Output>,
}

struct Frames {
    input: Input,
    buffer: BytesMut,
    /// Earlier blocks, oldest first, whose frames may still be in use.
    spent: VecDeque<BytesMut>,
    /// Whether the buffer has grown for a large frame. Such a block is not kept.
    has_grown: bool,
}

/// Why a connection ends.
pub(crate) enum End {
    /// The client has left.
    Gone,
    /// This side ends it; holds what the client is told.
    Refused(String),
}

impl From<io::Error> for End {
    fn from(_: io::Error) -> Self {
        Self::Gone
    }
}

impl Connection {
    pub fn new(input: Input, output: Output) -> Self {
        let frames =
            Frames { input, buffer: BytesMut::new(), spent: VecDeque::new(), has_grown: false };
        Self { frames, output: BufWriter::new(output) }
    }

    pub async fn next(&mut self, limit: usize) -> Result<Bytes, End> {
        self.frames.next(limit).await
    }

    /// Accepts the client's Hello, and answers its requests until it leaves or `stop` gives a reason.
    /// `place` is held for as long as the function runs, which may be longer than this does.
    pub async fn serve(
        &mut self,
        library: Library,
        limit: usize,
        place: impl Send + 'static,
        stop: impl Future<Output = String>,
    ) -> End {
        let (requests, replies) = match runner::start(library, place) {
            Ok(queues) => queues,
            Err(error) => return End::Refused(format!("it cannot start a thread: {error}")),
        };
        let mut reason = None;
        let reading = async {
            reason = Some(select! {
                Err(end) = self.frames.forward(limit, requests) => match end {
                    End::Gone => return,
                    End::Refused(reason) => format!(
                        "{reason}; raise --max-frame-size, or lower withBatchBytes if it is not a key's state"
                    ),
                },
                reason = stop => reason,
            });
            // The requests that were taken are still answered.
            self.frames.discard().await;
        };
        select! {
            () = reading => {}
            _ = write_all(replies, &mut self.output) => {}
        }
        reason.map_or(End::Gone, End::Refused)
    }

    pub async fn close(&mut self, end: &End) {
        let End::Refused(reason) = end else { return };
        let farewell = async {
            self.output.write_all(&framed(&goodbye(reason))).await?;
            self.output.shutdown().await?;
            self.frames.discard().await;
            io::Result::Ok(())
        };
        // A client that does not listen is dropped all the same.
        let _ = timeout(LINGER, farewell).await;
    }
}

impl Frames {
    async fn next(&mut self, limit: usize) -> Result<Bytes, End> {
        loop {
            let frame = take_frame(&mut self.buffer, limit);
            if let Some(message) = frame.map_err(|error| End::Refused(error.to_string()))? {
                return Ok(message);
            }
            if self.buffer.len() == self.buffer.capacity() {
                self.make_room(BLOCK_BYTES.min(2 * limit));
            }
            if self.input.read_buf(&mut self.buffer).await? == 0 {
                return Err(End::Gone);
            }
        }
    }

    /// Blocks are used again, because each fresh page costs a fault.
    fn make_room(&mut self, block_bytes: usize) {
        if self.buffer.len() > block_bytes / 2 {
            self.has_grown = true;
            return self.buffer.reserve(self.buffer.len());
        }
        let is_free = self.spent.front_mut().is_some_and(|oldest| oldest.try_reclaim(block_bytes));
        let reused =
            if is_free || self.spent.len() > SPENT_BLOCKS { self.spent.pop_front() } else { None };
        let mut block = reused.unwrap_or_default();
        block.reserve(block_bytes);
        block.extend_from_slice(&self.buffer);
        self.buffer.clear();
        let spent = mem::replace(&mut self.buffer, block);
        if !mem::take(&mut self.has_grown) {
            self.spent.push_back(spent);
        }
    }

    async fn forward(&mut self, limit: usize, requests: Sender<Bytes>) -> Result<(), End> {
        loop {
            let request = self.next(limit).await?;
            requests.send(request).await.map_err(|_| End::Gone)?;
        }
    }

    /// Returns when the client has left.
    async fn discard(&mut self) {
        let _ = copy(&mut self.input, &mut sink()).await;
    }
}

async fn write_all(mut replies: Receiver<Bytes>, output: &mut BufWriter<Output>) -> io::Result<()> {
    let mut next = Some(Bytes::from(framed(&DONE)));
    while let Some(frame) = next {
        // A batch's last chunk leaves with its `DONE`, so that the client wakes once.
        let following = replies.try_recv().unwrap_or_default();
        output.write_all_buf(&mut frame.chain(following)).await?;
        if replies.is_empty() {
            output.flush().await?;
        }
        next = replies.recv().await;
    }
    Ok(())
}
