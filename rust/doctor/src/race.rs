//! Tries every guess on a few samples, and ever fewer guesses on ever more.
//!
//! Work is counted and not timed, so the same input always gives the same answer.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;
use std::rc::Rc;

use ferrow_codec::Schema;

use crate::guess::Guess;
use crate::samples::{Reading, Samples};
use crate::{base, edit};

/// The work of the first round and of each later one, in bytes read.
const FIRST_ROUND: usize = 16 << 20;
const LATER_ROUND: usize = 3 << 20;
/// Making a guess's type takes about as long as reading this many bytes for each of its parts.
const WORK_PER_PART: usize = 12;
const FIRST_RECORDS: usize = 2;
const GROWTH: usize = 4;
/// However large the samples are, this many guesses go on to read them all.
const FINALISTS: usize = 6;

pub(crate) struct Entrant {
    pub guess: Guess,
    pub reading: Reading,
}

impl Entrant {
    /// Less is better.
    pub fn score(&self) -> f64 {
        self.guess.rarity + self.reading.surprise
    }
}

pub(crate) struct Race {
    /// The guesses that read every sample, best first.
    pub finishers: Vec<Entrant>,
    /// Says so if some guesses were never tried.
    pub shortfall: Option<String>,
}

/// One set of guesses on its way through the samples.
struct Heat<'a> {
    samples: &'a Samples,
    /// A sample that the believed type fails on, which most guesses fail on too.
    hurdle: Option<Samples>,
    parts: usize,
    /// The layouts that have been tried.
    seen: HashSet<u64>,
    is_complete: bool,
}

impl Race {
    pub fn run(believed: &Schema, samples: &Samples, own: &Reading) -> Self {
        let hurdle = own.failure.as_ref().filter(|_| samples.count().is_some());
        let mut heat = Heat {
            samples,
            hurdle: hurdle
                .map(|(index, _)| Samples::Separate(vec![samples.starts()[*index].clone()])),
            parts: edit::sites(believed).len(),
            seen: HashSet::from([layout_hash(believed)]),
            is_complete: true,
        };
        let bases: Vec<_> = base::all(believed).into_iter().map(Rc::new).collect();
        let (own_base, others) = (&bases[0], &bases[1..]);
        let mut finishers = heat.run(others.iter().map(Guess::whole).chain(Guess::near(own_base)));
        let shortfall = (!heat.is_complete).then(|| {
            "The type or its records are so large that not every mistake was tried.".to_owned()
        });
        if !own.fits() && !own.is_blocked() {
            finishers.extend(heat.run(Guess::with_compounds(own_base)));
            // Failing that, it may be wrong as a whole and in a field too.
            if finishers.is_empty() {
                finishers = heat.run(others.iter().flat_map(Guess::near));
            }
            finishers.sort_by(|a, b| a.score().total_cmp(&b.score()));
        }
        Self { finishers, shortfall }
    }
}

impl Heat<'_> {
    fn run(&mut self, guesses: impl Iterator<Item = Guess>) -> Vec<Entrant> {
        let size = self.samples.size();
        let record_size = self.samples.count().map_or(8 * self.parts, |count| size / count.max(1));
        let mut window = FIRST_RECORDS * record_size.max(1);
        let mut entrants = self.first_round(guesses, window);
        loop {
            entrants.sort_by(|a, b| a.score().total_cmp(&b.score()));
            if window >= size {
                entrants.retain(|entrant| entrant.reading.fits());
                return entrants;
            }
            window = window.saturating_mul(GROWTH);
            entrants = self.later_round(entrants, window);
        }
    }

    fn first_round(&mut self, guesses: impl Iterator<Item = Guess>, window: usize) -> Vec<Entrant> {
        let mut entrants = Vec::new();
        let mut work = 0;
        for guess in guesses {
            if work > FIRST_ROUND {
                self.is_complete = false;
                break;
            }
            work += WORK_PER_PART * self.parts;
            let schema = guess.schema();
            if !self.seen.insert(layout_hash(&schema)) {
                continue;
            }
            let mut read = |samples: &Samples| {
                let reading = samples.read(&schema, guess.is_framed(), window);
                work += work_of(&reading);
                Some(reading).filter(|reading| reading.failure.is_none())
            };
            if self.hurdle.as_ref().is_none_or(|hurdle| read(hurdle).is_some())
                && let Some(reading) = read(self.samples)
            {
                entrants.push(Entrant { guess, reading });
            }
        }
        entrants
    }

    /// Goes through `entrants`, best first, for as long as the round's work lasts.
    fn later_round(&self, entrants: Vec<Entrant>, window: usize) -> Vec<Entrant> {
        let mut survivors = Vec::new();
        let mut work = 0;
        for Entrant { guess, .. } in entrants {
            if work > LATER_ROUND && (survivors.len() >= FINALISTS || work > FIRST_ROUND) {
                break;
            }
            let reading = self.samples.read(&guess.schema(), guess.is_framed(), window);
            work += WORK_PER_PART * self.parts + work_of(&reading);
            if reading.failure.is_none() {
                survivors.push(Entrant { guess, reading });
            }
        }
        survivors
    }
}

fn work_of(reading: &Reading) -> usize {
    reading.bytes + reading.failure.as_ref().map_or(0, |(_, error)| error.offset())
}

/// The same for types that differ only in their fields' names.
pub(crate) fn layout_hash(schema: &Schema) -> u64 {
    fn feed(schema: &Schema, hasher: &mut DefaultHasher) {
        let parts = schema.parts();
        if parts.is_empty() {
            return schema.hash(hasher);
        }
        (discriminant(schema), discriminant(&schema.form()), parts.len()).hash(hasher);
        parts.into_iter().for_each(|part| feed(part, hasher));
    }
    let mut hasher = DefaultHasher::new();
    feed(schema, &mut hasher);
    hasher.finish()
}
