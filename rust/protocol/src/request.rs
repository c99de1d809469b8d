//! Messages from the host.

use bytes::BufMut;

use crate::fields::{Fields, put_field};
use crate::frame::{self, ProtocolError, Result, kind};
use crate::{Events, Plan, Signature, StageTypes};

/// A message from the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request<'a> {
    /// Asks for the library's catalog.
    Describe,
    /// Asks the bridge, not a library, to check a signature against a job.
    Bind(Box<Signature>, Box<StageTypes>),
    /// Starts a session.
    Open(Plan<'a>),
    /// Events for the session's first stage.
    Batch(Events<'a>),
    /// Ends the session.
    Close,
}

impl<'a> Request<'a> {
    /// Reads a whole message. A batch's events are checked as they are read.
    pub fn decode(mut message: &'a [u8]) -> Result<Self> {
        let input = &mut message;
        let request = match frame::get_header(input)? {
            kind::DESCRIBE => Self::Describe,
            kind::BIND => {
                let fields = Fields::get(input)?;
                let signature = fields.one("function", Signature::get)?;
                Self::Bind(signature.into(), fields.one("types", StageTypes::get)?.into())
            }
            kind::OPEN => Self::Open(Plan::get(input)?),
            kind::BATCH => Self::Batch(Events(std::mem::take(input))),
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
            Self::Bind(signature, types) => {
                put_field("function", &mut out, |out| signature.put(out));
                put_field("types", &mut out, |out| types.put(out));
            }
            Self::Open(plan) => plan.put(&mut out),
            Self::Batch(events) => out.put_slice(events.0),
        }
        out
    }
}
