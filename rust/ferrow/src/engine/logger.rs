//! Sends the `log` crate's output to the host.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use ferrow_protocol::Reply;
use log::{Level, LevelFilter, Log, Metadata, Record};

use super::{Host, entry};

/// The most lines from a function's own threads that wait for the next request.
const MAX_WAITING: usize = 1024;

static WAITING: Mutex<Waiting> = Mutex::new(Waiting { lines: Vec::new(), dropped: 0 });
/// Spares each SQL call a lock that every subtask shares. It is written only under that lock.
static IS_ANY_WAITING: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Waiting {
    lines: Vec<Vec<u8>>,
    dropped: usize,
}

fn waiting() -> MutexGuard<'static, Waiting> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}

struct HostLogger;

impl Log for HostLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &Record<'_>) {
        let line = line(record.level(), record.target(), &record.args().to_string());
        if entry::is_serving() {
            entry::Caller.send(&line);
            return;
        }
        let mut waiting = waiting();
        IS_ANY_WAITING.store(true, Ordering::Relaxed);
        if waiting.lines.len() < MAX_WAITING {
            waiting.lines.push(line);
        } else {
            waiting.dropped += 1;
        }
    }

    fn flush(&self) {}
}

fn line(level: Level, target: &str, message: &str) -> Vec<u8> {
    Reply::Log { level: level as u8, target, message }.encode()
}

pub(super) fn install() {
    static ONCE: Once = Once::new();
    // This fails only if the library has set a logger of its own.
    ONCE.call_once(|| drop(log::set_logger(&HostLogger)));
}

/// It is never lowered, since other sessions share it. Each host drops what it does not want.
pub(super) fn raise_level(level: u8) {
    let level = LevelFilter::iter().nth(level.into()).unwrap_or(LevelFilter::Trace);
    log::set_max_level(level.max(log::max_level()));
}

/// Sends what other threads have logged since the last request.
pub(super) fn send_waiting(host: &impl Host) {
    if !IS_ANY_WAITING.load(Ordering::Relaxed) {
        return;
    }
    let Waiting { mut lines, dropped } = {
        let mut waiting = waiting();
        IS_ANY_WAITING.store(false, Ordering::Relaxed);
        std::mem::take(&mut *waiting)
    };
    if dropped > 0 {
        lines.push(line(
            Level::Warn,
            "ferrow",
            &format!("dropped {dropped} log lines from background threads"),
        ));
    }
    for line in lines {
        host.send(&line);
    }
}
