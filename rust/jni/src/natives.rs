//! The exported JNI functions. Text crosses as UTF-8 bytes, because JNI's own strings are not.

#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use ferrow_host::Library;
use ferrow_protocol::{Fault, Reply, Request};
use jni::objects::{JByteArray, JClass, JObject};
use jni::sys::{jboolean, jint, jlong};
use jni::{Env, EnvUnowned};

use crate::boundary::{BridgeError, guard};
use crate::replies::Java;
use crate::{codec, sessions};

/// Checks a stored signature against a job's types, without loading any user code.
#[unsafe(no_mangle)]
extern "system" fn Java_io_ferrow_internal_loading_Bridge_bind<'local>(
    mut env: EnvUnowned<'local>,
    _: JClass<'local>,
    request: JByteArray<'local>,
) -> JByteArray<'local> {
    guard(&mut env, |env| {
        let bound = match Request::decode(&env.convert_byte_array(&request)?) {
            Ok(Request::Bind(signature, types)) => signature.check(&types),
            Ok(_) => {
                Err(Fault::Failed("the bridge got a request that is for a library".to_owned()))
            }
            Err(error) => Err(error.into()),
        };
        let reply = bound
            .map_or_else(Reply::Fault, |bound| Reply::Bound(bound.projections, bound.migrations));
        Ok(env.byte_array_from_slice(&reply.encode())?)
    })
}

/// Runs one of the codec's conversions on `input`.
#[unsafe(no_mangle)]
extern "system" fn Java_io_ferrow_internal_loading_Bridge_codec<'local>(
    mut env: EnvUnowned<'local>,
    _: JClass<'local>,
    conversion: JByteArray<'local>,
    schema: JByteArray<'local>,
    input: JByteArray<'local>,
    max_record_bytes: jint,
) -> JByteArray<'local> {
    guard(&mut env, |env| {
        let (schema, input) = (env.convert_byte_array(&schema)?, env.convert_byte_array(&input)?);
        let output = codec::convert(
            &env.convert_byte_array(&conversion)?,
            &schema,
            &input,
            max_record_bytes as usize,
        )
        .map_err(BridgeError::Codec)?;
        Ok(env.byte_array_from_slice(&output)?)
    })
}

/// Gives a handle on the library at `path`, or 0 if it is not loaded and `may_load` is false.
#[unsafe(no_mangle)]
extern "system" fn Java_io_ferrow_internal_loading_Bridge_open<'local>(
    mut env: EnvUnowned<'local>,
    _: JClass<'local>,
    path: JByteArray<'local>,
    may_load: jboolean,
) -> jlong {
    guard(&mut env, |env| {
        let path = env.convert_byte_array(&path)?;
        let path = Path::new(OsStr::from_bytes(&path));
        let library =
            if may_load { Some(Library::load(path)?) } else { Library::already_loaded(path) };
        Ok(library.map_or(0, sessions::open))
    })
}

/// Sends the first `length` bytes of `request`, and gives each reply to a
/// `Function<ByteBuffer, byte[]>`, which returns the answer if the reply asks for one.
///
/// A call into Java costs more than a small request. So a last chunk of up to `room` bytes goes to
/// `last` instead, and the result is its length, or 0. A function that fetches must have no room.
#[unsafe(no_mangle)]
extern "system" fn Java_io_ferrow_internal_loading_Bridge_call<'local>(
    mut env: EnvUnowned<'local>,
    _: JClass<'local>,
    handle: jlong,
    request: JByteArray<'local>,
    length: jint,
    replies: JObject<'local>,
    last: JByteArray<'local>,
    room: jint,
) -> jint {
    guard(&mut env, |env| {
        sessions::with(handle, |connection| {
            let request = copy_in(env, &request, length, &mut connection.request)?;
            let mut java = Java::new(env, &replies, &mut connection.held, room as usize);
            connection.session.call(request, &mut java);
            java.finish()?;
            Ok(copy_out(env, &connection.held, &last))
        })
    })
}

/// Ends a handle. Ending it again does nothing.
#[unsafe(no_mangle)]
extern "system" fn Java_io_ferrow_internal_loading_Bridge_close<'local>(
    mut env: EnvUnowned<'local>,
    _: JClass<'local>,
    handle: jlong,
) {
    guard(&mut env, |_| {
        sessions::close(handle);
        Ok(())
    });
}

/// Counts the handles that are open, so that leaks can be seen.
#[unsafe(no_mangle)]
extern "system" fn Java_io_ferrow_internal_loading_Bridge_openHandles<'local>(
    mut env: EnvUnowned<'local>,
    _: JClass<'local>,
) -> jlong {
    guard(&mut env, |_| Ok(sessions::count() as jlong))
}

fn copy_in<'b>(
    env: &Env<'_>,
    array: &JByteArray<'_>,
    length: jint,
    buffer: &'b mut Vec<u8>,
) -> Result<&'b [u8], BridgeError> {
    let size = usize::try_from(length).map_err(|_| jni::errors::Error::IndexOutOfBounds)?;
    if buffer.len() < size {
        buffer.resize(size, 0);
    }
    let (raw, start) = (env.get_raw(), buffer.as_mut_ptr().cast());
    // SAFETY: the buffer holds `length` bytes, `Bridge.call` is never given null, and nothing has
    // thrown yet. The `jni` crate would ask the JVM about that, which costs as much as the copy.
    unsafe { ((**raw).v1_1.GetByteArrayRegion)(raw, array.as_raw(), 0, length, start) };
    if env.exception_check() {
        return Err(jni::errors::Error::JavaException.into());
    }
    Ok(&buffer[..size])
}

/// Gives the length. It is the last use of the JVM in a call, which throws if `array` is too short.
fn copy_out(env: &Env<'_>, bytes: &[u8], array: &JByteArray<'_>) -> jint {
    let (raw, start, length) = (env.get_raw(), bytes.as_ptr().cast(), bytes.len() as jint);
    if length > 0 {
        // SAFETY: as in `copy_in`. Had a reply thrown, the call would have ended with that.
        unsafe { ((**raw).v1_1.SetByteArrayRegion)(raw, array.as_raw(), 0, length, start) };
    }
    length
}
