//! What the function macros implement, and the table that `export!` builds from it.

use ferrow_codec::Typed;
use ferrow_codec::internal::Shape;
use ferrow_protocol::{Calls, Kind, Signature};

use super::outcome::Stop;
use super::work::Work;
use crate::{Params, Setup, SetupError};

/// A user's function.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a Ferrow function",
    note = "mark it with #[ferrow::map], #[ferrow::flat_map] or #[ferrow::filter]"
)]
pub trait Function {
    /// The name that Java asks for.
    const NAME: &'static str;
    /// The file and line of its definition.
    const LOCATION: &'static str;
    /// What it does with a record.
    const KIND: Kind;
    /// Whether it takes state.
    const HAS_SETUP: bool;
    /// Whether it is an `async fn`.
    const IS_ASYNC: bool;

    /// Its input and output types.
    fn shapes() -> Shapes;

    /// Sets it up for one subtask.
    fn start(params: &Params, calls: Calls) -> Result<Runner, SetupError>;
}

/// A function with its state, ready for batches.
pub type Runner = Box<dyn FnMut(Work<'_>) -> Result<(), Stop> + Send>;

/// Makes the state `S`, and pairs it with the code that runs a batch.
pub fn runner<S: Setup>(
    params: &Params,
    run: fn(&mut S, Work<'_>) -> Result<(), Stop>,
) -> Result<Runner, SetupError> {
    let mut state = S::setup(params)?;
    Ok(Box::new(move |work| run(&mut state, work)))
}

/// The state of a function that has none.
pub struct NoState;

impl Setup for NoState {
    fn setup(_: &Params) -> Result<Self, SetupError> {
        Ok(Self)
    }
}

/// The shapes of one input and one output, inferred from a closure that is never called.
pub struct Shapes(Shape, Shape);

impl Shapes {
    /// For a function that takes one record.
    pub fn of_record<S, I: Typed, O: Typed>(_: impl FnOnce(S, I) -> Result<O, Stop>) -> Self {
        Self(I::shape(), O::shape())
    }

    /// For a function that takes a batch.
    pub fn of_batch<S, B: IntoIterator<Item: Typed>, O: Typed>(
        _: impl FnOnce(S, B) -> Result<O, Stop>,
    ) -> Self {
        Self(B::Item::shape(), O::shape())
    }
}

/// Names the item type of a collection, inside the closure given to [`Shapes`].
pub fn item_of<C: IntoIterator>(_: C) -> C::Item {
    unreachable!("only the type of this call is used")
}

/// One entry of a library's table of functions.
#[derive(Clone, Copy)]
pub struct Export {
    pub(super) name: &'static str,
    location: &'static str,
    pub(super) signature: fn() -> Signature,
    pub(super) start: fn(&Params, Calls) -> Result<Runner, SetupError>,
}

impl Export {
    /// The entry for `F`.
    pub const fn of<F: Function>() -> Self {
        Self { name: F::NAME, location: F::LOCATION, signature: signature::<F>, start: F::start }
    }

    /// A sentence about this function, for the job's error.
    pub(super) fn report(&self, predicate: &str) -> String {
        format!("Rust function {} ({}) {predicate}", self.name, self.location)
    }
}

/// What a job needs to know about `F`.
pub fn signature<F: Function>() -> Signature {
    let Shapes(input, output) = F::shapes();
    let output = (F::KIND != Kind::Filter).then_some(output);
    Signature {
        name: F::NAME.to_owned(),
        kind: F::KIND,
        has_setup: F::HAS_SETUP,
        is_async: F::IS_ASYNC,
        input,
        output,
    }
}
