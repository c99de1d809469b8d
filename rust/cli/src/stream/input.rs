//! A window on the input that grows to hold one record.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::{Output, Source};

const CHUNK_BYTES: usize = 64 << 10;
const CHUNKS_AHEAD: usize = 4;
const HEAD_BYTES: usize = 256;
/// About as long as it takes to find that a byte belongs to an unfinished record.
const PATIENCE_PER_BYTE: Duration = Duration::from_nanos(20);

type Chunk = io::Result<Vec<u8>>;

pub(crate) struct Input {
    /// A thread does the reading, which lets this side tell when the input has gone quiet.
    chunks: Receiver<Chunk>,
    buffer: Vec<u8>,
    consumed: usize,
    head: Vec<u8>,
    progress: ProgressBar,
    output: Output,
}

impl Input {
    /// Reads `source`, and flushes `output` whenever it has to wait.
    pub fn new(Source { mut file, progress }: Source, output: Output) -> Self {
        let (sender, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
        thread::spawn(move || {
            std::iter::from_fn(|| read_chunk(&mut file)).try_for_each(|chunk| sender.send(chunk))
        });
        Self { chunks, buffer: Vec::new(), consumed: 0, head: Vec::new(), progress, output }
    }

    /// The input's first bytes, which hint at what it really is.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// What has been read and not consumed.
    pub fn pending(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    pub fn consume(&mut self, count: usize) {
        self.consumed += count;
    }

    /// Waits for more bytes, and says whether any came.
    pub fn read_more(&mut self) -> io::Result<bool> {
        let chunk = match self.chunks.try_recv() {
            Ok(chunk) => Some(chunk),
            Err(_) => self.output.flush().map(|()| self.chunks.recv().ok())?,
        };
        chunk.map_or(Ok(false), |chunk| self.append(chunk).map(|()| true))
    }

    /// As [`read_more`](Self::read_more), but gives nothing if `deadline` comes first.
    pub fn read_more_before(&mut self, deadline: Instant) -> io::Result<Option<bool>> {
        self.output.flush()?;
        match self.chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(chunk) => self.append(chunk).map(|()| Some(true)),
            Err(RecvTimeoutError::Disconnected) => Ok(Some(false)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
        }
    }

    /// As [`read_more`](Self::read_more), for a caller that then starts over. The pending bytes
    /// double, which keeps its work linear, unless the input goes quiet or `enough` are there.
    pub fn read_much_more(&mut self, enough: usize) -> io::Result<bool> {
        let pending = self.pending().len();
        let patience = PATIENCE_PER_BYTE.mul_f64(pending as f64);
        let has_more = self.read_more()?;
        while self.pending().len() < enough.min(2 * pending)
            && let Ok(chunk) = self.chunks.recv_timeout(patience)
        {
            self.append(chunk)?;
        }
        Ok(has_more)
    }

    fn append(&mut self, chunk: Chunk) -> io::Result<()> {
        let chunk = chunk?;
        self.head.extend(chunk.iter().take(HEAD_BYTES - self.head.len()));
        self.progress.inc(chunk.len() as u64);
        self.buffer.drain(..std::mem::take(&mut self.consumed));
        self.buffer.extend(chunk);
        Ok(())
    }
}

fn read_chunk(file: &mut File) -> Option<Chunk> {
    let mut chunk = vec![0; CHUNK_BYTES];
    match file.read(&mut chunk) {
        Ok(0) => return None,
        Ok(count) => chunk.truncate(count),
        Err(cause) => {
            return Some(Err(io::Error::other(format!("cannot read the input: {cause}"))));
        }
    }
    Some(Ok(chunk))
}
