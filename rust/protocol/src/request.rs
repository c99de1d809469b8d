//! Messages from the host.

use std::time::Duration;

use bytes::{Buf, BufMut};

use crate::frame::{
    self, ProtocolError, Result, get_bytes, get_list, get_str, kind, put_bytes, put_list,
};
use crate::{Batch, Signature, Wiring};

/// A message from the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request<'a> {
    /// Asks for the library's catalog.
    Describe,
    /// Asks the bridge, not a library, to check a signature against a job.
    Bind(Box<Signature>, Wiring),
    /// Starts a session of one function.
    Open(Open<'a>),
    /// Records and watermarks for the session's function.
    Batch(Batch<'a>),
    /// Ends the session.
    Close,
}

/// What a session is started with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Open<'a> {
    /// The function's name.
    pub function: &'a str,
    /// The job's types.
    pub wiring: Wiring,
    /// The most detailed level that the host logs: 0 for none, then 1 (error) to 5 (trace).
    pub log_level: u8,
    /// The size at which a chunk of outputs is sent.
    pub chunk_bytes: u32,
    /// Names and values for the function's setup.
    pub parameters: Vec<(&'a str, &'a [u8])>,
    /// Only an async function gets these.
    pub calls: Option<Calls>,
}

/// The limits on an async function's calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Calls {
    /// The most that are open at once.
    pub concurrency: u32,
    /// How long each may take, in whole milliseconds.
    pub timeout: Duration,
    /// Whether a record that fails will fail the job, so that the other calls are in vain.
    pub is_failure_final: bool,
}

impl Calls {
    fn get(input: &mut &[u8]) -> Result<Self> {
        let concurrency = input.try_get_u32()?;
        let timeout = Duration::from_millis(input.try_get_u32()?.into());
        Ok(Self { concurrency, timeout, is_failure_final: frame::get_flag(input)? })
    }
}

impl<'a> Request<'a> {
    /// Reads a whole message. A batch's entries are checked as they are read.
    pub fn decode(mut message: &'a [u8]) -> Result<Self> {
        let input = &mut message;
        let request = match frame::get_header(input)? {
            kind::DESCRIBE => Self::Describe,
            kind::BIND => Self::Bind(Signature::get(input)?.into(), Wiring::get(input)?),
            kind::OPEN => Self::Open(Open {
                function: get_str(input)?,
                wiring: Wiring::get(input)?,
                log_level: input.try_get_u8()?,
                chunk_bytes: input.try_get_u32()?,
                parameters: get_list(input, |input| Ok((get_str(input)?, get_bytes(input)?)))?,
                calls: (!input.is_empty()).then(|| Calls::get(input)).transpose()?,
            }),
            kind::BATCH => Self::Batch(Batch(std::mem::take(input))),
            kind::CLOSE => Self::Close,
            _ => return Err(ProtocolError::Malformed("unknown request")),
        };
        frame::finish(request, input)
    }

    /// The message's bytes.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = frame::begin(match self {
            Self::Describe => kind::DESCRIBE,
            Self::Bind(..) => kind::BIND,
            Self::Open(_) => kind::OPEN,
            Self::Batch(_) => kind::BATCH,
            Self::Close => kind::CLOSE,
        });
        match self {
            Self::Describe | Self::Close => {}
            Self::Bind(signature, wiring) => {
                signature.put(&mut out);
                wiring.put(&mut out);
            }
            Self::Open(open) => {
                put_bytes(open.function, &mut out);
                open.wiring.put(&mut out);
                out.put_u8(open.log_level);
                out.put_u32(open.chunk_bytes);
                put_list(&open.parameters, &mut out, |(name, value), out| {
                    put_bytes(name, out);
                    put_bytes(value, out);
                });
                if let Some(Calls { concurrency, timeout, is_failure_final }) = open.calls {
                    out.put_u32(concurrency);
                    out.put_u32(timeout.as_millis().try_into().unwrap_or(u32::MAX));
                    out.put_u8(is_failure_final.into());
                }
            }
            Self::Batch(batch) => out.put_slice(batch.0),
        }
        out
    }
}
