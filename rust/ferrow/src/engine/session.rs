//! Answers the host's requests. Every error and panic in a library ends up in [`handle`].

use ferrow_codec::Scratch;
use ferrow_codec::internal::{Layout, Shape};
use ferrow_protocol::{Batch, Chunk, Fault, Kind, Open, Reply, Request, Signature};

use super::function::{Export, Runner};
use super::outcome::{Stop, with_causes};
use super::outputs::{OutputPlan, Outputs};
use super::work::Work;
use super::{Sink, logger, panic};
use crate::Params;

/// One function, open for one subtask. All that a job keeps is here, since statics outlive jobs.
pub(super) struct Session {
    runner: Runner,
    input: Layout,
    plan: OutputPlan,
    scratch: Scratch,
    chunk: Chunk,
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
    let mut function = session.as_ref().map(|session| session.plan.export);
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
    let mut catalog: Vec<Signature> = Vec::new();
    for export in exports {
        let signature = (export.signature)();
        let refuse = |problem| Err(Fault::Failed(export.report(problem)));
        if catalog.iter().any(|earlier| earlier.name == signature.name) {
            return refuse("has the name of another exported function; rename one");
        }
        if matches!(signature.output, Some(Shape::Option(_))) {
            return refuse(match signature.kind {
                Kind::Map => {
                    "returns an Option, but a record cannot be null; to emit nothing for None, use #[ferrow::flat_map]"
                }
                _ => "yields Options, but a record cannot be null; drop the Nones with .flatten()",
            });
        }
        catalog.push(signature);
    }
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
        let signature = (export.signature)();
        let bound = signature.bind(&open.wiring)?;

        let params = open
            .parameters
            .iter()
            .fold(Params::new(), |params, (name, value)| params.with(*name, *value));
        let runner = (export.start)(&params, open.calls.unwrap_or_default()).map_err(|error| {
            Fault::Failed(export.report(&format!("could not be set up: {}", with_causes(&*error))))
        })?;
        for name in params.unread() {
            log::warn!(target: "ferrow", "{}", export.report(&format!("did not read its parameter {name:?}")));
        }

        let plan = OutputPlan {
            export,
            layout: bound.output,
            inherits_kind: !matches!(signature.output, Some(Shape::Struct(shape)) if shape.has_kind),
            chunk_bytes: open.chunk_bytes as usize,
        };
        sink(&Reply::Bound(bound.projection).encode());
        Ok(Self {
            runner,
            input: bound.input,
            plan,
            scratch: Scratch::new(),
            chunk: Chunk::default(),
            has_panicked: false,
        })
    }

    fn run(&mut self, batch: Batch<'_>, sink: Sink<'_>) -> Result<(), Fault> {
        if self.has_panicked {
            return Err(Fault::Failed(
                self.plan.export.report("has panicked, and takes no more records"),
            ));
        }
        self.scratch.clear();
        let outputs = Outputs::new(&self.plan, &mut self.chunk, sink);
        match (self.runner)(Work { batch, layout: &self.input, scratch: &self.scratch, outputs }) {
            Ok(()) | Err(Stop::Host) => Ok(()),
            Err(Stop::Record(problem) | Stop::Batch(problem)) => {
                Err(Fault::Failed(self.plan.export.report(&problem)))
            }
        }
    }
}

#[cfg(test)]
mod tests;
