//! Versions of one keyed function, whose state changes its type. Each writes or shows that state.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Debug;

use ferrow::keyed::{Context, ListState, MapState, ReducingState, State, ValueState};
use ferrow::types::BigDecimal;

/// Stores the default of `$held` in each kind of state, unless the number is negative, and shows them.
macro_rules! version {
    ($function:ident, $state:ident, $held:ty, $key:ty) => {
        #[derive(State)]
        pub(crate) struct $state {
            value: ValueState<$held>,
            list: ListState<$held>,
            map: MapState<i32, $held>,
            reduced: ReducingState<$held>,
            set: MapState<$key, bool>,
        }

        #[ferrow::process]
        pub(crate) fn $function(
            state: &mut $state,
            ctx: &Context<&str, String>,
            (_, number): (&str, i32),
        ) {
            let new = <$held>::default;
            if number >= 0 {
                state.value.set(new());
                state.list.extend([new(), new()]);
                state.map.insert(1, new());
                state.map.insert(2, new());
                state.reduced.add(new(), |_, next| next);
                state.set.insert(<$key>::default(), true);
            }
            let $state { value, list, map, reduced, set } = state;
            let (map, set): (Vec<_>, Vec<_>) = (map.iter().collect(), set.iter().collect());
            let all: [&dyn Debug; 5] = [&value.get(), &list.get(), &map, &reduced.get(), &set];
            all.iter().for_each(|state| ctx.emit(format!("{state:?}")));
        }
    };
}

mod first {
    #[derive(ferrow::Row, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub(crate) struct Place {
        pub x: i32,
        pub y: i32,
    }

    impl Default for Place {
        fn default() -> Self {
            Self { x: 1, y: 2 }
        }
    }

    #[derive(ferrow::Enum, Debug)]
    pub(crate) enum Phase {
        Idle,
        Closed,
        Rating(i8, i8),
        Riding { from: Place, meters: f32 },
    }
}

#[derive(ferrow::Row, Debug)]
pub(crate) struct FirstRider {
    name: String,
    rides: i32,
    is_new: bool,
    home: first::Place,
    work: Option<first::Place>,
    stops: Vec<first::Place>,
    saved: BTreeMap<String, first::Place>,
    best: (i16, first::Place),
    phase: first::Phase,
}

impl Default for FirstRider {
    fn default() -> Self {
        let place = first::Place::default;
        Self {
            name: "ann".into(),
            rides: i32::MIN,
            is_new: true,
            home: place(),
            work: None,
            stops: vec![place()],
            saved: [("gym".into(), place())].into(),
            best: (-7, place()),
            phase: first::Phase::Riding { from: place(), meters: 0.5 },
        }
    }
}

#[derive(ferrow::Row, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    y: i32,
    x: i64,
}

#[derive(ferrow::Enum, Debug, Default)]
pub(crate) enum Phase {
    Paying(Count, bool),
    #[ferrow(alias = "Riding")]
    Moving {
        meters: f64,
        from: Place,
    },
    #[default]
    Idle,
    Closed,
    Rating(i8, i16),
}

#[derive(ferrow::Row, Debug, Default)]
pub(crate) struct Count(i64);

#[derive(ferrow::Row, Debug, Default)]
pub(crate) struct Rider {
    phase: Phase,
    #[ferrow(alias = "name")]
    handle: String,
    rides: Count,
    email: Option<String>,
    #[ferrow(default = 4.5)]
    stars: f64,
    #[ferrow(default)]
    tags: Vec<String>,
    work: Option<Place>,
    home: Place,
    stops: VecDeque<Option<Place>>,
    saved: BTreeMap<String, Place>,
    best: (f32, Place),
}

version!(first_rider, FirstRiders, FirstRider, first::Place);
version!(later_rider, Riders, Rider, Place);

/// A version whose state is a struct of these fields.
macro_rules! flat {
    ($function:ident, $state:ident, $held:ident $fields:tt) => {
        #[derive(ferrow::Row, Debug, Default)]
        pub(crate) struct $held $fields

        version!($function, $state, $held, i32);
    };
}

flat!(flat, Flats, Flat { kept: bool, low: i32 });
flat!(
    flat_renamed,
    Renameds,
    Renamed {
        kept: bool,
        #[ferrow(default = 9)]
        least: i32
    }
);
flat!(
    flat_aliased,
    Aliaseds,
    Aliased {
        kept: bool,
        #[ferrow(alias = "low")]
        least: i32
    }
);
flat!(flat_dropped, Droppeds, Dropped { kept: bool });
flat!(flat_narrowed, Narroweds, Narrowed { kept: bool, low: i16 });

#[derive(State)]
pub(crate) struct OtherKind {
    reduced: ValueState<Flat>,
}

#[ferrow::process]
pub(crate) fn flat_of_other_kind(state: &mut OtherKind, _: &Context<&str, String>, _: (&str, i32)) {
    state.reduced.clear();
}

/// A version whose state is a decimal with this precision and scale.
macro_rules! priced {
    ($function:ident, $state:ident, $held:ident, $precision:tt, $scale:tt) => {
        #[derive(ferrow::Row)]
        pub(crate) struct $held(#[ferrow(decimal($precision, $scale))] BigDecimal);

        impl Default for $held {
            fn default() -> Self {
                Self("1.25".parse().expect("it is a decimal"))
            }
        }

        impl Debug for $held {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}", self.0)
            }
        }

        version!($function, $state, $held, i32);
    };
}

priced!(flat_priced, Prices, Price, 10, 2);
priced!(flat_repriced, WidePrices, WidePrice, 20, 3);
