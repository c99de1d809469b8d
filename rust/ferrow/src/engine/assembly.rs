//! Sets a plan's stages up, and links each to the next.

use std::sync::Arc;

use ferrow_codec::Schema;
use ferrow_protocol::{
    Bound, EventWriter, Fault, Kind, Plan, Shuffle, Signature, StagePlan, Subtask,
};

use super::driver::Driver;
use super::function::Opening;
use super::outcome::with_causes;
use super::output::{Next, Output, Place};
use super::table::Export;
use super::{Host, panic};
use crate::Params;
use crate::metrics::Metric;
use crate::stage::Stage;
use crate::stage::shuffle::Sender;
use crate::stage::timestamps::Timestamps;

/// A stage, and the metrics that its function has declared.
type WithMetrics = (Box<dyn Stage>, Vec<Arc<Metric>>);

/// Tells the host of the functions' metrics, and gives the first stage's driver and binding.
pub(super) fn assemble(
    exports: &[Export],
    plan: &Plan<'_>,
    host: Box<dyn Host>,
) -> Result<(Driver, Bound), Fault> {
    let malformed = || Fault::Failed("a plan has 1 to 256 stages".to_owned());
    let (mut stages, mut first_bound) = (Vec::<(Box<dyn Stage>, Place, _)>::new(), None);
    let mut declarations = EventWriter::new();
    let mut reads_originals = !plan.is_packed;
    for (position, stage) in plan.stages.iter().enumerate() {
        let function = Found::new(exports, stage)?;
        let mut place = Place {
            export: function.export,
            position: position.try_into().map_err(|_| malformed())?,
            on_failure: stage.on_failure,
            reads_originals,
            chunk_bytes: plan.chunk_bytes as usize,
            is_measured: function.signature.sql.is_none(),
        };
        let (started, metrics) = function.start(plan.subtask)?;
        metrics.iter().for_each(|metric| metric.declare(&mut declarations));
        stages.push((started, place, metrics));

        // The engine's own stages go by the name of the function that they follow.
        reads_originals &= function.signature.kind == Kind::Filter;
        place = Place { reads_originals, is_measured: false, ..place };
        let results = stage.types.output.as_ref().unwrap_or(&stage.types.input);
        if let Some(event_time) = stage.event_time {
            let timestamps = Timestamps::new(results, event_time);
            let timestamps = timestamps.ok_or_else(|| function.lacks("event time"))?;
            stages.push((Box::new(timestamps), place, Vec::new()));
        }
        if let Some(shuffle) = plan.shuffle.as_ref().filter(|_| position + 1 == plan.stages.len()) {
            let sender = sender(exports, results, shuffle)?.ok_or_else(|| function.lacks("key"))?;
            stages.push((Box::new(sender), place, Vec::new()));
        }
        first_bound.get_or_insert(function.bound);
    }
    if !declarations.events().0.is_empty() {
        host.send(declarations.message());
    }
    let first = stages.into_iter().rfold(Next::Host(host), |next, (stage, place, metrics)| {
        let mut output = Output::new(place, next);
        output.metrics = metrics;
        output.has_later_function = usize::from(place.position) + 1 < plan.stages.len();
        Next::Stage(Box::new(Driver { stage, output }))
    });
    match (first, first_bound) {
        (Next::Stage(mut driver), Some(bound)) => {
            driver.output.may_return = plan.may_return;
            Ok((*driver, bound))
        }
        _ => Err(malformed()),
    }
}

fn sender(
    exports: &[Export],
    records: &Schema,
    shuffle: &Shuffle<'_>,
) -> Result<Option<Sender>, Fault> {
    let window = shuffle.sums.as_ref().map(|stage| Found::new(exports, stage)).transpose()?;
    let sums = window.and_then(|function| {
        let (_, start_sums) = (function.export.shapes)().window?;
        start_sums(&function.opening(&Params::new()))
    });
    Ok(Sender::new(records, shuffle, sums))
}

/// A function that fits its place in a plan.
struct Found<'a> {
    export: Export,
    signature: Signature,
    bound: Bound,
    plan: &'a StagePlan<'a>,
}

impl<'a> Found<'a> {
    fn new(exports: &[Export], plan: &'a StagePlan<'a>) -> Result<Self, Fault> {
        let name = plan.function;
        let export = *exports.iter().find(|export| export.name == name).ok_or_else(|| {
            let names: Vec<_> = exports.iter().map(|export| export.name).collect();
            let names = names.join(", ");
            Fault::Failed(format!("the Rust library has no function {name:?}; it has {names}"))
        })?;
        let signature = export.checked_signature()?;
        Ok(Self { export, bound: signature.bind(&plan.types)?, signature, plan })
    }

    fn opening<'o>(&'o self, params: &'o Params) -> Opening<'o> {
        let Self { signature, bound, plan, .. } = self;
        let with_ttl = plan.types.keyed.as_ref().map_or(&[][..], |keyed| &keyed.with_ttl);
        let (calls, StagePlan { windows, interval, .. }) = (plan.calls.unwrap_or_default(), plan);
        Opening {
            signature,
            bound,
            params,
            with_ttl,
            calls,
            windows: *windows,
            interval: *interval,
        }
    }

    fn start(&self, subtask: Option<Subtask>) -> Result<WithMetrics, Fault> {
        let (export, parameters) = (self.export, self.plan.parameters.iter());
        let mut params =
            parameters.fold(Params::new(), |params, (name, value)| params.with(*name, *value));
        params.subtask = subtask;
        let stage = panic::catch(|| (export.start)(&self.opening(&params)))
            .and_then(|stage| {
                stage.map_err(|error| format!("could not be set up: {}", with_causes(&*error)))
            })
            .map_err(|problem| Fault::Failed(export.report(&problem)))?;
        for name in params.unread() {
            log::warn!(target: "ferrow", "{}", export.report(&format!("did not read its parameter {name:?}")));
        }
        Ok((stage, params.metrics.all()))
    }

    fn lacks(&self, what: &str) -> Fault {
        Fault::Failed(
            self.export.report(&format!("has no field for the {what} that its plan names")),
        )
    }
}
