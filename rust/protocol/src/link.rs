//! What goes round the messages when the host is another process.

use std::iter::once;

use bytes::{Buf, Bytes, BytesMut};

use crate::frame::{
    self, ProtocolError, Result, VERSION, get_bytes, get_list, get_str, kind, length_prefix,
    put_bytes, put_list,
};

const LENGTH_BYTES: usize = 4;

/// The limit on a first frame, which anybody may send.
pub const MAX_HELLO_BYTES: usize = 4096;
/// The most that Java puts in one message.
pub const MAX_FRAME_BYTES: usize = 1 << 30;
/// The most of a frame that [`framed_in`] copies at a time.
pub const PIECE_BYTES: usize = 512 << 10;
/// The most requests that Java sends ahead of their replies.
pub const MAX_IN_FLIGHT: usize = 16;
/// Says that a request has had all of its replies.
pub const DONE: [u8; 2] = [VERSION, kind::DONE];
/// A chunk with no events, which says only that the function is still at work.
pub const PULSE: [u8; 2] = [VERSION, kind::CHUNK];
/// A chunk that says only that the function has finished another record.
pub const PROGRESS: [u8; 3] = [VERSION, kind::CHUNK, crate::event::tag::PROGRESS];

/// Whether a message is one that Java sends ahead of the replies to an earlier one.
pub fn is_batch(message: &[u8]) -> bool {
    message.starts_with(&[VERSION, kind::BATCH])
}

/// A frame that announces more bytes than its reader takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a frame of {length} bytes is over the limit of {limit}")]
pub struct FrameTooLarge {
    length: usize,
    limit: usize,
}

/// Takes the first frame's message out of `buffer`, once all of it is there.
pub fn take_frame(
    buffer: &mut BytesMut,
    limit: usize,
) -> std::result::Result<Option<Bytes>, FrameTooLarge> {
    let Some((length, rest)) = buffer.split_first_chunk::<LENGTH_BYTES>() else { return Ok(None) };
    let length = u32::from_be_bytes(*length) as usize;
    if length > limit {
        return Err(FrameTooLarge { length, limit });
    }
    if rest.len() < length {
        return Ok(None);
    }
    buffer.advance(LENGTH_BYTES);
    Ok(Some(buffer.split_to(length).freeze()))
}

/// The frame that holds `message`.
pub fn framed(message: &[u8]) -> Vec<u8> {
    [&length_prefix(message.len()), message].concat()
}

/// The same in pieces, so that a large message is never copied whole. The first is split off
/// `room` if it fits there.
pub fn framed_in<'a>(
    room: &mut BytesMut,
    message: &'a [u8],
) -> impl Iterator<Item = Bytes> + use<'a> {
    let length = length_prefix(message.len());
    let (start, rest) = message.split_at(message.len().min(PIECE_BYTES - LENGTH_BYTES));
    let first = if room.capacity() < LENGTH_BYTES + start.len() {
        [&length, start].concat().into()
    } else {
        room.extend_from_slice(&length);
        room.extend_from_slice(start);
        room.split().freeze()
    };
    once(first).chain(rest.chunks(PIECE_BYTES).map(Bytes::copy_from_slice))
}

/// The last message on a connection that the other process ends, with its reason.
pub fn goodbye(reason: &str) -> Vec<u8> {
    let mut out = frame::begin(kind::GOODBYE);
    put_bytes(reason, &mut out);
    out
}

/// The first message on a connection.
#[derive(Clone, PartialEq, Eq)]
pub struct Hello<'a> {
    /// The shared secret, or nothing.
    pub token: &'a [u8],
    /// The library's name.
    pub library: &'a str,
    /// The SHA-256 of each build in the job's jar.
    pub builds: Vec<&'a str>,
}

impl<'a> Hello<'a> {
    /// Reads a whole message.
    pub fn decode(mut message: &'a [u8]) -> Result<Self> {
        let input = &mut message;
        if frame::get_header(input)? != kind::HELLO {
            return Err(ProtocolError::Malformed("it is not a Hello"));
        }
        let (token, library) = (get_bytes(input)?, get_str(input)?);
        frame::finish(Self { token, library, builds: get_list(input, get_str)? }, input)
    }

    /// The message's bytes.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = frame::begin(kind::HELLO);
        put_bytes(self.token, &mut out);
        put_bytes(self.library, &mut out);
        put_list(&self.builds, &mut out, |build, out| put_bytes(build, out));
        out
    }
}
