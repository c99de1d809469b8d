//! Standard output.

use std::cell::RefCell;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::rc::Rc;

use anyhow::{Result, ensure};

use crate::failure::WrongCall;

const BUFFER_BYTES: usize = 64 << 10;

/// Clones share one buffer, so that the input can flush it before waiting.
#[derive(Clone)]
pub(crate) struct Output(Rc<RefCell<BufWriter<StdoutLock<'static>>>>);

impl Output {
    pub fn text() -> Self {
        Self(Rc::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()).into()))
    }

    /// Refuses a terminal, and names the option to use `instead`.
    pub fn binary(instead: &str) -> Result<Self> {
        let advice = "the output is binary, and would garble this terminal; send it to a file";
        ensure!(!io::stdout().is_terminal(), WrongCall(format!("{advice}, or use {instead}")));
        Ok(Self::text())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes).map_err(cannot_write)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.borrow_mut().flush().map_err(cannot_write)
    }
}

fn cannot_write(cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write the output: {cause}"))
}
