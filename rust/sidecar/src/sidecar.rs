//! A process that serves its parent over the pipes that it was started with.
//!
//! Nobody else can reach those, and the system closes them when the parent dies, however it does.

use std::fs::File;
use std::future::pending;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::thread;
use std::time::Duration;

use ferrow_host::Library;
use ferrow_protocol::link::{MAX_FRAME_BYTES, MAX_HELLO_BYTES};
use rustix::process::{Signal, getpid, kill_process};
use tokio::net::unix::pipe;
use tokio::sync::oneshot;

use crate::connection::{Connection, End};

/// How long the function has to stop and drop its state, once the parent has left.
const GRACE: Duration = Duration::from_secs(1);

/// Serves the library at `path` until the parent leaves.
pub fn sidecar(path: &Path) -> io::Result<()> {
    let (input, output) = take_standard_streams()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let mut connection = Connection::new(
            Box::new(pipe::Receiver::from_owned_fd(input)?),
            Box::new(pipe::Sender::from_owned_fd(output)?),
        );
        let (place, has_stopped) = oneshot::channel::<()>();
        let end = match (connection.next(MAX_HELLO_BYTES).await, Library::load(path)) {
            (Err(_), _) => return Ok(()),
            (_, Err(error)) => End::Refused(format!("it cannot load the library: {error}")),
            (_, Ok(library)) => connection.serve(library, MAX_FRAME_BYTES, place, pending()).await,
        };
        connection.close(&end).await;
        // A function may hang, and so may a library's exit handlers.
        thread::spawn(|| {
            thread::sleep(GRACE);
            kill_process(getpid(), Signal::KILL)
        });
        if matches!(end, End::Gone) {
            let _ = has_stopped.await;
        }
        Ok(())
    })
}

/// Moves the pipes out of a function's way: it reads nothing, and prints to standard error.
fn take_standard_streams() -> io::Result<(OwnedFd, OwnedFd)> {
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    // With room for a whole batch, the two sides wake each other less. It is only for speed.
    #[cfg(target_os = "linux")]
    for pipe in [&input, &output] {
        let _ = rustix::pipe::fcntl_setpipe_size(pipe, 256 << 10);
    }
    Ok((input, output))
}
