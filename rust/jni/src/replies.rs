//! Calls back into Java with a library's replies.

#![allow(unsafe_code)]

use std::sync::OnceLock;

use ferrow_host::Peer;
use ferrow_protocol::Reply;
use jni::objects::{JByteArray, JMethodID, JObject, JValue};
use jni::signature::ReturnType;
use jni::{Env, jni_sig, jni_str};

use crate::boundary::BridgeError;

/// Gives a call's replies to a `Function<ByteBuffer, byte[]>`.
pub(crate) struct Java<'a, 'local> {
    env: &'a mut Env<'local>,
    replies: &'a JObject<'local>,
    /// The chunk that may be the last.
    held: &'a mut Vec<u8>,
    room: usize,
    answer: Option<Vec<u8>>,
    error: Option<BridgeError>,
}

impl<'a, 'local> Java<'a, 'local> {
    /// A last chunk of up to `room` bytes is left in `held`.
    pub fn new(
        env: &'a mut Env<'local>,
        replies: &'a JObject<'local>,
        held: &'a mut Vec<u8>,
        room: usize,
    ) -> Self {
        held.clear();
        Self { env, replies, held, room, answer: None, error: None }
    }

    /// Fails if a reply could not be delivered.
    pub fn finish(self) -> Result<(), BridgeError> {
        self.error.map_or(Ok(()), Err)
    }

    fn pass_on(&mut self, message: &[u8]) -> Result<(), BridgeError> {
        if !self.held.is_empty() {
            deliver(self.env, self.replies, self.held)?;
            self.held.clear();
        }
        if message.len() <= self.room && Reply::is_chunk(message) {
            self.held.extend_from_slice(message);
        } else {
            self.answer = deliver(self.env, self.replies, message)?;
        }
        Ok(())
    }
}

impl Peer for Java<'_, '_> {
    fn reply(&mut self, message: &[u8]) -> bool {
        self.pass_on(message).map_err(|error| self.error = Some(error)).is_ok()
    }

    fn answer(&mut self) -> Option<&[u8]> {
        self.answer.as_deref()
    }
}

fn deliver(
    env: &mut Env<'_>,
    replies: &JObject<'_>,
    message: &[u8],
) -> Result<Option<Vec<u8>>, BridgeError> {
    // One batch may have any number of replies, so each frees its own local references.
    env.with_local_frame(4, |env| {
        // SAFETY: the only consumer, `JniTransport`, copies the bytes out at once, and neither
        // writes to the buffer nor keeps it.
        let buffer =
            unsafe { env.new_direct_byte_buffer(message.as_ptr().cast_mut(), message.len()) }?;
        let (apply, arguments) = (apply_method(env)?, [JValue::Object(&buffer).as_jni()]);
        // SAFETY: `Bridge.call` declares `replies` a `Function`, whose method takes and gives an object.
        let answer =
            unsafe { env.call_method_unchecked(replies, apply, ReturnType::Object, &arguments) }?
                .l()?;
        if answer.is_null() {
            return Ok(None);
        }
        let answer = env.cast_local::<JByteArray<'_>>(answer)?;
        Ok(Some(env.convert_byte_array(&answer)?))
    })
}

/// Looking it up costs more than the call. Its class is the JDK's, and so is never unloaded.
fn apply_method(env: &mut Env<'_>) -> Result<JMethodID, BridgeError> {
    static APPLY: OnceLock<JMethodID> = OnceLock::new();
    if let Some(apply) = APPLY.get() {
        return Ok(*apply);
    }
    let signature = jni_sig!("(Ljava/lang/Object;)Ljava/lang/Object;");
    let apply =
        env.get_method_id(jni_str!("java/util/function/Function"), jni_str!("apply"), signature)?;
    Ok(*APPLY.get_or_init(|| apply))
}
