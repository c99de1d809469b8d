//! Sets a plan's stages up, and links each to the next.

use ferrow_codec::Schema;
use ferrow_protocol::{Bound, Fault, Kind, Plan, Shuffle, Signature, StagePlan};

use super::driver::Driver;
use super::function::{Export, Opening};
use super::outcome::with_causes;
use super::output::{Next, Output, Place};
use super::{Host, panic};
use crate::Params;
use crate::stage::Stage;
use crate::stage::shuffle::Sender;
use crate::stage::timestamps::Timestamps;

/// Gives the first stage's driver and binding.
pub(super) fn assemble(
    exports: &[Export],
    plan: &Plan<'_>,
    host: Box<dyn Host>,
) -> Result<(Driver, Bound), Fault> {
    let malformed = || Fault::Failed("a plan has 1 to 256 stages".to_owned());
    let (mut stages, mut first_bound) = (Vec::<(Box<dyn Stage>, Place)>::new(), None);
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
        stages.push((function.start()?, place));

        // The engine's own stages go by the name of the function that they follow.
        reads_originals &= function.signature.kind == Kind::Filter;
        place = Place { reads_originals, is_measured: false, ..place };
        let results = stage.types.output.as_ref().unwrap_or(&stage.types.input);
        if let Some(event_time) = stage.event_time {
            let timestamps = Timestamps::new(results, event_time);
            stages.push((Box::new(timestamps.ok_or_else(|| function.lacks("event time"))?), place));
        }
        if let Some(shuffle) = plan.shuffle.as_ref().filter(|_| position + 1 == plan.stages.len()) {
            let sender = sender(exports, results, shuffle)?;
            stages.push((Box::new(sender.ok_or_else(|| function.lacks("key"))?), place));
        }
        first_bound.get_or_insert(function.bound);
    }
    let first = stages.into_iter().rfold(Next::Host(host), |next, (stage, place)| {
        Next::Stage(Box::new(Driver { stage, output: Output::new(place, next) }))
    });
    match (first, first_bound) {
        (Next::Stage(driver), Some(bound)) => Ok((*driver, bound)),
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
        let (calls, windows) = (plan.calls.unwrap_or_default(), plan.windows);
        Opening { signature, bound, params, with_ttl, calls, windows }
    }

    fn start(&self) -> Result<Box<dyn Stage>, Fault> {
        let (export, parameters) = (self.export, self.plan.parameters.iter());
        let params =
            parameters.fold(Params::new(), |params, (name, value)| params.with(*name, *value));
        let stage = panic::catch(|| (export.start)(&self.opening(&params)))
            .and_then(|stage| {
                stage.map_err(|error| format!("could not be set up: {}", with_causes(&*error)))
            })
            .map_err(|problem| Fault::Failed(export.report(&problem)))?;
        for name in params.unread() {
            log::warn!(target: "ferrow", "{}", export.report(&format!("did not read its parameter {name:?}")));
        }
        Ok(stage)
    }

    fn lacks(&self, what: &str) -> Fault {
        Fault::Failed(
            self.export.report(&format!("has no field for the {what} that its plan names")),
        )
    }
}
