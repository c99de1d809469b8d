//! Runs a stage, and names it in whatever stops it.

use ferrow_protocol::Events;

use super::outcome::Stop;
use super::output::Output;
use super::panic;
use crate::stage::Stage;

/// A stage, and through its output all that follows it.
pub(crate) struct Driver<S: ?Sized = dyn Stage> {
    pub stage: Box<S>,
    pub output: Output,
}

impl<S: Stage + ?Sized> Driver<S> {
    /// Takes a batch through this stage and every later one, and ends the reply.
    pub fn run_batch(&mut self, events: Events<'_>) -> Result<(), Stop> {
        match events.intake() {
            Some(is_open) => self.output.set_intake(is_open),
            None => self.with_stage(|stage, output| stage.run(events, output))?,
        }
        self.output.finish()
    }

    /// Runs this stage. The last of its results are left in its output.
    pub(super) fn run(&mut self, events: Events<'_>) -> Result<(), Stop> {
        self.timed(|stage, output| stage.run(events, output))
    }

    pub fn with_stage<T>(
        &mut self,
        work: impl FnOnce(&mut S, &mut Output) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.output.clear();
        self.timed(work)
    }

    fn timed<T>(
        &mut self,
        work: impl FnOnce(&mut S, &mut Output) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.output.start();
        let outcome = work(&mut self.stage, &mut self.output);
        self.output.pause();
        outcome.map_err(|stop| self.output.place.export.blame(stop))
    }
}

impl Driver {
    /// Drops each stage's state in turn. An error is the first panic, with its function's name.
    pub(super) fn close(self) -> Result<(), String> {
        let Self { stage, output } = self;
        let dropped = panic::catch(|| drop(stage));
        let dropped = dropped.map_err(|panicked| output.place.export.report(&panicked));
        dropped.and(output.into_next().map_or(Ok(()), Self::close))
    }
}
