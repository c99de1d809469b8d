//! Answers the host's requests. Every error and panic in a library ends up in [`handle`].

use ferrow_protocol::{Bound, Events, Fault, Kind, Plan, Reply, Request, StagePlan};

use super::driver::Driver;
use super::function::{Export, Opening};
use super::outcome::{Stop, with_causes};
use super::output::{Next, Output, Place};
use super::{Host, logger, panic};
use crate::Params;
use crate::stage::Stage;

/// One plan, open for one subtask. All that a job keeps is here, since statics outlive jobs.
pub(super) struct Session {
    driver: Driver,
    /// A batch that was left half done may have left a function's state half changed.
    has_stopped: bool,
}

/// Handles one request. It never panics.
pub(super) fn handle(
    exports: &[Export],
    session: &mut Option<Box<Session>>,
    request: &[u8],
    host: impl Host + Clone + 'static,
) {
    let outcome = panic::catch(|| match (Request::decode(request)?, session.as_mut()) {
        (Request::Describe, _) => describe(exports, &host),
        (Request::Open(plan), None) => {
            *session = Some(Box::new(Session::open(exports, &plan, host.clone())?));
            Ok(())
        }
        (Request::Batch(events), Some(session)) => session.run(events),
        (Request::Close, _) => {
            session.take().map_or(Ok(()), |session| session.driver.close().map_err(Fault::Failed))
        }
        _ => Err(Fault::Failed("the Rust library got a request out of turn".to_owned())),
    });
    let outcome = outcome
        .unwrap_or_else(|panicked| Err(Fault::Failed(format!("the Rust library {panicked}"))));
    logger::send_waiting(&host);
    if let Err(fault) = outcome {
        host.send(&Reply::Fault(fault).encode());
    }
}

fn describe(exports: &[Export], host: &impl Host) -> Result<(), Fault> {
    let catalog = exports.iter().map(Export::checked_signature).collect::<Result<_, _>>()?;
    host.send(&Reply::Catalog(catalog).encode());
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

/// A stage that has been set up, and is not yet linked to the next.
struct Opened {
    stage: Box<dyn Stage>,
    kind: Kind,
    is_sql: bool,
    bound: Bound,
}

fn open_stage(export: Export, plan: &StagePlan<'_>) -> Result<Opened, Fault> {
    let signature = export.checked_signature()?;
    let bound = signature.bind(&plan.types)?;
    let params = plan
        .parameters
        .iter()
        .fold(Params::new(), |params, (name, value)| params.with(*name, *value));
    let calls = plan.calls.unwrap_or_default();
    let with_ttl = plan.types.keyed.as_ref().map_or(&[][..], |keyed| &keyed.with_ttl);
    let opening =
        Opening { signature: &signature, bound: &bound, params: &params, with_ttl, calls };
    let stage = panic::catch(|| (export.start)(&opening))
        .and_then(|stage| {
            stage.map_err(|error| format!("could not be set up: {}", with_causes(&*error)))
        })
        .map_err(|problem| Fault::Failed(export.report(&problem)))?;
    for name in params.unread() {
        log::warn!(target: "ferrow", "{}", export.report(&format!("did not read its parameter {name:?}")));
    }
    let (kind, is_sql) = (signature.kind, signature.sql.is_some());
    Ok(Opened { stage, kind, is_sql, bound })
}

impl Session {
    fn open(
        exports: &[Export],
        plan: &Plan<'_>,
        host: impl Host + Clone + 'static,
    ) -> Result<Self, Fault> {
        logger::raise_level(plan.log_level);
        let malformed = || Fault::Failed("a plan has 1 to 256 stages".to_owned());
        let (mut stages, mut first_bound, mut reads_originals) = (Vec::new(), None, true);
        for (position, stage) in plan.stages.iter().enumerate() {
            let export = find(exports, stage.function)?;
            let opened = open_stage(export, stage)?;
            let place = Place {
                export,
                position: position.try_into().map_err(|_| malformed())?,
                on_failure: stage.on_failure,
                reads_originals,
                chunk_bytes: plan.chunk_bytes as usize,
                is_measured: !opened.is_sql,
            };
            reads_originals &= opened.kind == Kind::Filter;
            first_bound.get_or_insert(opened.bound);
            stages.push((opened.stage, place));
        }
        let last = Next::Host(Box::new(host.clone()));
        let first = stages.into_iter().rfold(last, |next, (stage, place)| {
            Next::Stage(Box::new(Driver { stage, output: Output::new(place, next) }))
        });
        let (Next::Stage(driver), Some(bound)) = (first, first_bound) else {
            return Err(malformed());
        };
        host.send(&Reply::Bound(bound.projections, bound.migrations).encode());
        Ok(Self { driver: *driver, has_stopped: false })
    }

    fn run(&mut self, events: Events<'_>) -> Result<(), Fault> {
        let first = self.driver.output.place.export;
        if self.has_stopped {
            return Err(Fault::Failed(first.report("has failed, and takes no more records")));
        }
        // Only a keyed stage lets a panic through, and that is always the first.
        let outcome = panic::catch(|| self.driver.run_batch(events))
            .unwrap_or_else(|panicked| Err(Stop::Batch(panicked)));
        self.has_stopped = outcome.is_err();
        match outcome {
            Ok(()) | Err(Stop::Host) => Ok(()),
            Err(stop) => Err(Fault::Failed(first.explain(stop))),
        }
    }
}

#[cfg(test)]
mod tests;
