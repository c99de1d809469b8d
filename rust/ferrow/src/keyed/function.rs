//! What `#[process]` and `#[derive(State)]` implement.

use std::rc::Rc;

use ferrow_codec::internal::Shape;
use ferrow_codec::{Decode, Encode};
use ferrow_protocol::{Member, Role};

use super::keys::Slot;
use super::scope::Scope;
use super::{Context, Timer};
use crate::Setup;
use crate::engine::function::Function;
use crate::engine::outcome::Stop;

/// A user's keyed function.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a keyed function",
    note = "mark it with #[ferrow::process]"
)]
pub trait Process: Function + 'static {
    /// What it makes once for each subtask.
    type Setup: Setup;
    /// Its states and side outputs.
    type State: State;
    /// The type of the stream's key.
    type Key<'a>: Decode<'a>;
    /// The type of a record.
    type Input<'a>: Decode<'a>;
    /// The type of a result.
    type Output<'a>: Encode;

    /// Whether it names an `on_timer` function.
    const HAS_ON_TIMER: bool;
    /// Whether it names a `prefetch` function.
    const HAS_PREFETCH: bool;

    /// Takes a record.
    fn process<'a>(
        setup: &mut Self::Setup,
        state: &mut Self::State,
        context: &Context<Self::Key<'a>, Self::Output<'a>>,
        input: Self::Input<'a>,
    ) -> Result<(), Stop>;

    /// Takes a timer.
    fn on_timer<'a>(
        _: &mut Self::Setup,
        _: &mut Self::State,
        _: &Context<Self::Key<'a>, Self::Output<'a>>,
        _: Timer,
    ) -> Result<(), Stop> {
        Ok(())
    }

    /// Names the map entries that a record will need.
    fn prefetch(_: &Self::Setup, _: &Self::State, _: Self::Input<'_>) {}
}

/// The states and side outputs of a keyed function. Derive it, or use `()` for none.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the state of a keyed function",
    note = "derive ferrow::keyed::State for it"
)]
pub trait State: 'static {
    #[doc(hidden)]
    fn members() -> Vec<Member>;

    #[doc(hidden)]
    fn connect(scope: &Rc<Scope>) -> Self;

    #[doc(hidden)]
    fn each(&mut self, step: Step);

    #[doc(hidden)]
    fn is_in_place(&self) -> bool;
}

impl State for () {
    fn members() -> Vec<Member> {
        Vec::new()
    }

    fn connect(_: &Rc<Scope>) -> Self {}

    fn each(&mut self, _: Step) {}

    fn is_in_place(&self) -> bool {
        true
    }
}

/// What the engine asks of each field of a state struct.
#[derive(Clone, Copy)]
pub enum Step {
    /// The batch's keys have their slots.
    StartBatch,
    /// Fetch what the `prefetch` function has named.
    FetchHinted,
    /// Take back what the call at hand has changed.
    Undo,
    /// Weigh what the call at hand has used.
    EndCall,
    /// Write back what may not outlast a batch.
    EndBatch,
    /// Write back the oldest changes.
    Save {
        /// The share of the changes that may stay unsaved.
        kept_share: f64,
    },
    /// Write back what has changed, and keep nothing.
    Evict {
        /// A key that keeps its state all the same.
        spared: Option<Slot>,
    },
    /// Drop all state unsaved, as BATCH mode does when a key ends.
    Forget,
}

/// A field of a state struct.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a keyed function's state",
    note = "use ValueState, ListState, MapState, ReducingState, AggregatingState or SideOutput; what is the same for every key belongs in a ferrow::Setup"
)]
pub trait Handle {
    /// What it is.
    const ROLE: Role;

    /// The types that it holds.
    fn parts() -> Vec<Shape>;

    /// The handle for the member at this position.
    fn connect(scope: &Rc<Scope>, member: u8, refresh_on_read: bool) -> Self;

    /// The position that it was connected to.
    fn member(&self) -> u8;

    /// Takes a step.
    fn step(&mut self, step: Step);
}

/// Describes a field of type `H`.
pub fn member<H: Handle>(name: &str, ttl_millis: i64) -> Member {
    Member { name: name.to_owned(), role: H::ROLE, ttl_millis, parts: H::parts() }
}

/// Why no job could run a function with this member, if that is so.
pub(crate) fn unusable(Member { name, role, ttl_millis, parts }: &Member) -> Option<String> {
    let problem = match (role, &parts[0]) {
        (Role::SideOutput, _) if *ttl_millis != 0 => "a side output has no TTL",
        (Role::Value | Role::Reducing | Role::Aggregating, Shape::Option(_)) => {
            "Flink takes a null for no value; drop the Option"
        }
        (_, Shape::Option(_)) => "only a map's value can be null; put the Option in a struct",
        _ => return None,
    };
    Some(format!("cannot have its field {name:?}: {problem}"))
}
