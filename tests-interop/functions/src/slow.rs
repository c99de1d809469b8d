//! Functions that turn slow.

use std::thread;
use std::time::Duration;

use ferrow::keyed::{Context, State, ValueState};
use ferrow::{Params, Setup, SetupError};

/// What a slow record takes. It is no time unless the job gives `millis`.
pub(crate) struct Pause(Duration);

impl Setup for Pause {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        Ok(Self(Duration::from_millis(params.optional("millis")?.unwrap_or(0))))
    }
}

impl Pause {
    fn take_if(&self, is_slow: bool) {
        if is_slow {
            thread::sleep(self.0);
        }
    }
}

#[derive(ferrow::Row)]
pub(crate) struct Task {
    key: i64,
    id: i64,
    slow: bool,
}

#[ferrow::map]
pub(crate) fn work(pause: &Pause, task: Task) -> Task {
    pause.take_if(task.slow);
    task
}

#[ferrow::filter]
pub(crate) fn work_on_odd(pause: &Pause, task: Task) -> Result<bool, &'static str> {
    pause.take_if(task.slow);
    if task.id % 10 == 0 { Err("it is round") } else { Ok(task.id % 2 == 1) }
}

#[derive(State)]
pub(crate) struct Done {
    count: ValueState<i64>,
}

impl Done {
    /// Gives the task with the number of its key's earlier tasks as its id.
    fn count(&mut self, pause: &Pause, task: Task) -> Task {
        pause.take_if(task.slow);
        let count = self.count.get_or_default();
        *count += 1;
        Task { id: *count - 1, ..task }
    }
}

#[ferrow::process]
pub(crate) fn work_by_key(pause: &Pause, state: &mut Done, ctx: &Context<i64, Task>, task: Task) {
    ctx.emit(state.count(pause, task));
}

#[derive(ferrow::Row)]
pub(crate) struct Owner {
    key: i64,
}

#[ferrow::process]
pub(crate) fn work_by_row(pause: &Pause, state: &mut Done, ctx: &Context<Owner, Task>, task: Task) {
    ctx.emit(state.count(pause, task));
}

#[ferrow::flat_map]
pub(crate) fn thrice(task: Task) -> [Task; 3] {
    [0; 3].map(|_| Task { ..task })
}

/// How many lines pass between two stalls, and how many have.
pub(crate) struct Stalls {
    every: u64,
    lines: u64,
}

impl Setup for Stalls {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        Ok(Self { every: params.get("every")?, lines: 0 })
    }
}

/// Now and then takes longer than a batch may.
#[ferrow::map]
pub(crate) fn stall(stalls: &mut Stalls, line: String) -> String {
    stalls.lines += 1;
    Pause(Duration::from_millis(105)).take_if(stalls.lines.is_multiple_of(stalls.every));
    line
}
