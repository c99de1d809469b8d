//! A value that another format cannot hold, and its path.

use std::fmt::{self, Display};

use crate::report::path::{Step, join};

/// A problem with a value, and the field that has it. It holds no field values.
#[derive(Clone, Debug)]
pub struct Misfit {
    /// Innermost first.
    steps: Vec<Step>,
    problem: String,
}

impl Misfit {
    /// A problem with the value at hand.
    pub fn new(problem: impl Display) -> Self {
        Self { steps: Vec::new(), problem: problem.to_string() }
    }

    /// The same problem, as the value's parent sees it.
    pub fn within(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// [`within`](Self::within) a field.
    pub fn in_field(self, name: &str) -> Self {
        self.within(Step::Field(name.to_owned()))
    }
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
