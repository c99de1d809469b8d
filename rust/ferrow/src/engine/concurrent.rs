//! Runs an `async fn` on many records at once.
//!
//! A host's runtime cannot reach into a library, so each session has its own. The calls are polled
//! on the host's thread, where they may borrow from the batch. No result leaves while a call is
//! open: the host may block, or call this library again, and neither may happen inside the runtime.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use ferrow_codec::Decode;
use ferrow_protocol::Calls;
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use super::function::{Opening, Runner};
use super::outcome::Stop;
use super::outputs::Outputs;
use super::recovery::PanicFails;
use super::work::{Pending, Work, Workplace};
use crate::{Setup, SetupError};

/// How often the host hears from a waiting batch, and so can cancel it.
const PULSE: Duration = Duration::from_millis(100);
/// How long blocking tasks may delay a close.
const SHUTDOWN: Duration = Duration::from_secs(1);

/// Makes a runtime and the state `S`, and pairs them with the code that runs a batch.
pub fn async_runner<S: Setup>(
    opening: &Opening<'_>,
    panic_fails: PanicFails,
    run: fn(&S, &Driver, Work<'_>) -> Result<(), Stop>,
) -> Result<Runner, SetupError> {
    // Its one thread keeps connections and spawned tasks going between batches.
    let runtime = Builder::new_multi_thread()
        .worker_threads(1)
        .thread_name("ferrow-async")
        .enable_all()
        .build()?;
    let driver = Driver { runtime: Some(runtime), calls: opening.calls };
    let state = driver.enter(|| S::setup(opening.params))?;
    let hosted = Hosted { state: Some(state), driver };
    let mut place = Workplace::new(opening, panic_fails);
    Ok(Box::new(move |batch, sink| {
        let Hosted { state, driver } = &hosted;
        run(state.as_ref().expect("only a drop takes it"), driver, place.work(batch, sink))
    }))
}

/// State that is dropped inside its runtime, as a connection pool may need.
struct Hosted<S> {
    state: Option<S>,
    driver: Driver,
}

impl<S> Drop for Hosted<S> {
    fn drop(&mut self) {
        self.driver.enter(|| drop(self.state.take()));
    }
}

/// A session's runtime, and its limits.
pub struct Driver {
    runtime: Option<Runtime>,
    calls: Calls,
}

impl Driver {
    /// Calls `function` with each record, and emits the results in the records' order.
    pub fn one_by_one<'a, I: Decode<'a>, O, F: Future<Output = Result<O, Stop>>>(
        &self,
        work: Work<'a>,
        function: impl Fn(I) -> F,
        mut emit: impl FnMut(O, &mut Outputs<'a>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        work.all_at_once(|records, pending| {
            let panic_fails = pending.panic_fails();
            let calls = stream::iter(records.into_iter().enumerate()).map(|(index, record)| {
                let call = self.limited(function(record), panic_fails);
                async move {
                    match call.await {
                        Err(Stop::Record(problem)) if self.calls.is_failure_final => {
                            Err(Stop::Batch(problem))
                        }
                        Err(Stop::Panic(panicked)) => Err(Stop::Panic(panicked)),
                        result => Ok((index, result)),
                    }
                }
            });
            let all = calls.buffer_unordered(self.calls.concurrency.max(1) as usize).try_collect();
            let mut results: Vec<_> = self.finish(all, pending)??;
            results.sort_unstable_by_key(|(index, _)| *index);
            pending.settle(results, |(_, result), outputs| emit(result?, outputs))
        })
    }

    /// The result of one call for a whole batch.
    pub fn whole<O>(
        &self,
        call: impl Future<Output = Result<O, Stop>>,
        pending: &mut Pending<'_>,
    ) -> Result<O, Stop> {
        self.finish(self.limited(call, pending.panic_fails()), pending)?
    }

    async fn limited<O>(
        &self,
        call: impl Future<Output = Result<O, Stop>>,
        panic_fails: PanicFails,
    ) -> Result<O, Stop> {
        let mut call = pin!(call);
        let call = poll_fn(|context| {
            let polled = panic_fails.run(|| Ok(call.as_mut().poll(context)));
            polled.unwrap_or_else(|stop| Poll::Ready(Err(stop)))
        });
        let limit = self.calls.timeout;
        timeout(limit, call).await.unwrap_or_else(|_| {
            Err(Stop::Record(format!(
                "timed out after {limit:?}; raise withCallTimeout if that is too soon"
            )))
        })
    }

    fn finish<T>(
        &self,
        work: impl Future<Output = T>,
        pending: &mut Pending<'_>,
    ) -> Result<T, Stop> {
        // Calls that are given up are dropped inside the runtime too.
        self.enter(|| {
            let mut work = pin!(work);
            loop {
                match self.runtime().block_on(timeout(PULSE, &mut work)) {
                    Ok(result) => return Ok(result),
                    Err(_) => pending.pulse()?,
                }
            }
        })
    }

    fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        let _context = self.runtime().enter();
        work()
    }

    fn runtime(&self) -> &Runtime {
        self.runtime.as_ref().expect("only a drop takes it")
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_timeout(SHUTDOWN);
        }
    }
}

/// Stands for the output of a call, inside the closure that gives a function's shapes.
pub fn output_of<F: Future>(_: F) -> F::Output {
    unreachable!("only the type of this call is used")
}
