//! Answers the host's requests. Every error and panic in a library ends up in [`handle`].

use ferrow_protocol::{Batch, Fault, Open, Reply, Request};

use super::function::{Export, Opening, Runner};
use super::outcome::{Stop, with_causes};
use super::{Sink, logger, panic};
use crate::Params;

/// One function, open for one subtask. All that a job keeps is here, since statics outlive jobs.
pub(super) struct Session {
    runner: Runner,
    export: Export,
    /// A panic may have left the function's state half changed.
    has_panicked: bool,
}

/// Handles one request. It never panics.
pub(super) fn handle(
    exports: &[Export],
    session: &mut Option<Box<Session>>,
    request: &[u8],
    sink: Sink<'_>,
) {
    let mut function = session.as_ref().map(|session| session.export);
    let outcome = panic::catch(|| match (Request::decode(request)?, session.as_mut()) {
        (Request::Describe, _) => describe(exports, sink),
        (Request::Open(open), None) => {
            let export = *function.insert(find(exports, open.function)?);
            *session = Some(Box::new(Session::open(export, &open, sink)?));
            Ok(())
        }
        (Request::Batch(batch), Some(session)) => session.run(batch, sink),
        (Request::Close, _) => {
            drop(session.take());
            Ok(())
        }
        _ => Err(Fault::Failed("the Rust library got a request out of turn".to_owned())),
    });
    let outcome = outcome.unwrap_or_else(|panicked| {
        if let Some(session) = session {
            session.has_panicked = true;
        }
        Err(Fault::Failed(function.map_or_else(
            || format!("the Rust library {panicked}"),
            |export| export.report(&panicked),
        )))
    });
    logger::send_waiting(sink);
    if let Err(fault) = outcome {
        sink(&Reply::Fault(fault).encode());
    }
}

fn describe(exports: &[Export], sink: Sink<'_>) -> Result<(), Fault> {
    let catalog = exports.iter().map(Export::checked_signature).collect::<Result<_, _>>()?;
    sink(&Reply::Catalog(catalog).encode());
    Ok(())
}

fn find(exports: &[Export], name: &str) -> Result<Export, Fault> {
    exports.iter().copied().find(|export| export.name == name).ok_or_else(|| {
        let names: Vec<_> = exports.iter().map(|export| export.name).collect();
        Fault::Failed(format!(
            "the Rust library has no function {name:?}; it has {}",
            names.join(", ")
        ))
    })
}

impl Session {
    fn open(export: Export, open: &Open<'_>, sink: Sink<'_>) -> Result<Self, Fault> {
        logger::raise_level(open.log_level);
        let signature = export.checked_signature()?;
        let bound = signature.bind(&open.wiring)?;

        let params = open
            .parameters
            .iter()
            .fold(Params::new(), |params, (name, value)| params.with(*name, *value));
        let opening = Opening {
            export,
            signature: &signature,
            bound: &bound,
            params: &params,
            calls: open.calls.unwrap_or_default(),
            chunk_bytes: open.chunk_bytes as usize,
        };
        let runner = (export.start)(&opening).map_err(|error| {
            Fault::Failed(export.report(&format!("could not be set up: {}", with_causes(&*error))))
        })?;
        for name in params.unread() {
            log::warn!(target: "ferrow", "{}", export.report(&format!("did not read its parameter {name:?}")));
        }

        sink(&Reply::Bound(bound.projections).encode());
        Ok(Self { runner, export, has_panicked: false })
    }

    fn run(&mut self, batch: Batch<'_>, sink: Sink<'_>) -> Result<(), Fault> {
        if self.has_panicked {
            return Err(Fault::Failed(
                self.export.report("has panicked, and takes no more records"),
            ));
        }
        match (self.runner)(batch, sink) {
            Ok(()) | Err(Stop::Host) => Ok(()),
            Err(Stop::Panic(panicked)) => {
                self.has_panicked = true;
                Err(Fault::Failed(self.export.report(&panicked)))
            }
            Err(Stop::Record(problem) | Stop::Batch(problem)) => {
                Err(Fault::Failed(self.export.report(&problem)))
            }
        }
    }
}

#[cfg(test)]
mod tests;
