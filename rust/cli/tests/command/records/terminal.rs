//! What changes when a stream is a terminal.

use std::fs::File;
use std::io::Read;
use std::process::Stdio;

use rustix::fs::{Mode, OFlags, open};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use super::{USER, USER_BYTES};
use crate::run::{Outcome, command, file};

/// The screen of a new pseudo-terminal, and the end that a program writes to.
fn terminal() -> (File, Stdio) {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let end = open(ptsname(&screen, []).unwrap(), flags, Mode::empty()).unwrap();
    (screen.into(), end.into())
}

#[test]
fn binary_output_is_refused() {
    for (call, advice) in [("encode", "--output hex"), ("decode --output arrow", "--output json")] {
        let (_screen, end) = terminal();
        Outcome::of(command(call, USER).stdout(end).spawn().unwrap()).fails(2, &[advice]);
    }
}

#[test]
fn only_a_large_file_on_a_terminal_shows_progress() {
    let decode = |kibibytes: usize, messages: Stdio| {
        let record = [&1020_u32.to_be_bytes()[..], &[0; 1020]].concat();
        let records = file(record.repeat(kibibytes));
        let mut command = command("decode", "byte[]");
        command.arg(records.path()).env("TERM", "xterm").stdout(Stdio::null()).stderr(messages);
        (command.spawn().unwrap(), records)
    };
    let shown = |kibibytes| {
        let (mut screen, end) = terminal();
        let (child, _records) = decode(kibibytes, end);
        let mut shown = Vec::new();
        // Linux ends a terminal's output with an error.
        let _ = screen.read_to_end(&mut shown);
        assert_eq!(Outcome::of(child).status, Some(0));
        String::from_utf8(shown).unwrap()
    };
    assert!(shown(8 << 10).contains("/8.00 MiB"));
    assert_eq!(shown(1), "");
    let (child, _records) = decode(8 << 10, Stdio::piped());
    assert_eq!(Outcome::of(child).text(), "");
}

#[test]
fn explain_colours_a_terminal_unless_told_not_to() {
    let shown = |no_color| {
        let (mut screen, end) = terminal();
        let record = file(USER_BYTES);
        let child = (command("explain", USER).arg(record.path()).stdout(end))
            .env_clear()
            .envs([("TERM", "xterm"), ("NO_COLOR", no_color)])
            .spawn()
            .unwrap();
        let mut shown = Vec::new();
        let _ = screen.read_to_end(&mut shown);
        assert_eq!(Outcome::of(child).status, Some(0));
        String::from_utf8(shown).unwrap()
    };
    assert!(shown("").contains("\x1b[36m1 "));
    assert!(shown("1").contains("0000002a") && !shown("1").contains('\x1b'));
}
