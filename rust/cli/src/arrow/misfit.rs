//! A value that the other side cannot hold, and its path.

use std::fmt::{self, Display};

use ferrow_codec::internal::{Step, join};

pub(super) type Fit<T> = Result<T, Misfit>;

#[derive(Debug)]
pub(super) struct Misfit {
    /// Innermost first.
    steps: Vec<Step>,
    problem: String,
}

impl Misfit {
    pub fn new(problem: impl Display) -> Self {
        Self { steps: Vec::new(), problem: problem.to_string() }
    }

    pub fn within(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    pub fn in_field(self, name: &str) -> Self {
        self.within(Step::Field(name.to_owned()))
    }
}

pub(super) fn refuse<T>(problem: impl Display) -> Fit<T> {
    Err(Misfit::new(problem))
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.steps.is_empty() {
            write!(f, "field {}: ", join(self.steps.iter().rev()))?;
        }
        f.write_str(&self.problem)
    }
}

impl std::error::Error for Misfit {}
