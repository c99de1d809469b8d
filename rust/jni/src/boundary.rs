//! Turns every error and panic in the bridge into a Java exception.

use ferrow_host::LoadError;
use jni::errors::ThrowRuntimeExAndDefault;
use jni::strings::JNIString;
use jni::{Env, EnvUnowned, jni_str};

#[derive(Debug, thiserror::Error)]
pub(crate) enum BridgeError {
    #[error("the Rust function's handle is closed")]
    Closed,
    #[error(
        "the Rust function's handle is in use by another call; use it from one thread at a time"
    )]
    Busy,
    #[error(transparent)]
    Codec(Box<dyn std::error::Error>),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Jni(#[from] jni::errors::Error),
}

/// Runs the body of a native method. An exception that Java has already thrown stays as it is.
pub(crate) fn guard<'local, T: Default>(
    env: &mut EnvUnowned<'local>,
    body: impl FnOnce(&mut Env<'local>) -> Result<T, BridgeError>,
) -> T {
    env.with_env(|env| {
        body(env).or_else(|error| {
            let class = match error {
                BridgeError::Jni(error) => return Err(error),
                BridgeError::Codec(_) => jni_str!("io/ferrow/FerrowException"),
                BridgeError::Load(_) => jni_str!("java/lang/UnsatisfiedLinkError"),
                BridgeError::Closed | BridgeError::Busy => {
                    jni_str!("java/lang/IllegalStateException")
                }
            };
            env.throw_new(class, JNIString::from(error.to_string())).map(|()| T::default())
        })
    })
    .resolve::<ThrowRuntimeExAndDefault>()
}
