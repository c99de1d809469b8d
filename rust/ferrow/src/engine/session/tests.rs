//! What a host cannot see from Java: the engine's memory, and its answers to a confused host.

use std::sync::{Arc, Mutex};

use ferrow_codec::internal::Matching;
use ferrow_protocol::{
    Event, EventWriter, MAIN_PORT, OnFailure, Record, StagePlan, StageTypes, Stamp,
};

use super::*;
use crate::Typed;

#[crate::flat_map]
fn count_to(last: i64) -> std::ops::Range<i64> {
    assert!(last >= 0, "negative");
    0..last
}

#[crate::map]
fn same(number: i64) -> i64 {
    number
}

const EXPORTS: &[Export] = &[Export::of::<count_to>(), Export::of::<same>()];
const CHUNK_BYTES: u32 = 4096;

#[derive(Default)]
struct Seen {
    chunks: usize,
    bytes: usize,
    fault: String,
    /// The host asks to stop at the chunk of this number.
    last_chunk: Option<usize>,
}

#[derive(Clone, Default)]
struct Job(Arc<Mutex<Seen>>);

impl Host for Job {
    fn send(&self, message: &[u8]) -> bool {
        let mut seen = self.0.lock().unwrap();
        match Reply::decode(message).unwrap() {
            Reply::Chunk(_) => {
                (seen.chunks, seen.bytes) = (seen.chunks + 1, seen.bytes + message.len())
            }
            Reply::Fault(fault) => seen.fault = fault.to_string(),
            _ => {}
        }
        seen.last_chunk != Some(seen.chunks)
    }

    fn receive(&self, _: &mut Vec<u8>) -> bool {
        false
    }
}

fn plan_of(functions: &[&str]) -> Vec<u8> {
    let stage = |function| StagePlan {
        function,
        types: StageTypes {
            matching: Matching::ByName,
            is_input_whole: false,
            input: i64::schema(),
            output: Some(i64::schema()),
            keyed: None,
        },
        parameters: Vec::new(),
        calls: None,
        windows: None,
        interval: None,
        event_time: None,
        on_failure: OnFailure::Fail,
    };
    let stages = functions.iter().copied().map(stage).collect();
    Request::Open(Plan {
        stages,
        is_packed: false,
        may_return: false,
        shuffle: None,
        log_level: 0,
        chunk_bytes: CHUNK_BYTES,
        subtask: None,
    })
    .encode()
}

fn open(job: &Job) -> Option<Box<Session>> {
    let mut session = None;
    handle(EXPORTS, &mut session, &plan_of(&["same", "count_to", "same"]), job.clone());
    session
}

fn batch_of(number: i64) -> Vec<u8> {
    let (mut events, bytes) = (EventWriter::new(), &number.to_be_bytes());
    events.put(&Event::Record(Record { port: MAIN_PORT, stamp: Stamp::default(), bytes }));
    Request::Batch(events.events()).encode()
}

fn fault(exports: &[Export], session: &mut Option<Box<Session>>, request: &[u8]) -> String {
    let job = Job::default();
    handle(exports, session, request, job.clone());
    job.0.lock().unwrap().fault.clone()
}

#[test]
fn a_million_outputs_take_the_memory_of_a_chunk_for_each_stage() {
    let job = Job::default();
    let (mut session, request) = (open(&job), batch_of(1_000_000));
    let usage =
        allocation_counter::measure(|| handle(EXPORTS, &mut session, &request, job.clone()));
    assert!(job.0.lock().unwrap().bytes > 19_000_000);
    assert!(usage.bytes_max <= 6 * u64::from(CHUNK_BYTES), "{usage:?}");
}

#[test]
fn the_host_can_stop_an_endless_function() {
    let job = Job::default();
    let mut session = open(&job);
    job.0.lock().unwrap().last_chunk = Some(3);
    handle(EXPORTS, &mut session, &batch_of(i64::MAX), job.clone());
    assert_eq!(job.0.lock().unwrap().chunks, 3);
}

#[test]
fn nothing_runs_after_a_failure() {
    let mut session = open(&Job::default());
    let first = fault(EXPORTS, &mut session, &batch_of(-1));
    assert!(first.starts_with("Rust function count_to (") && first.ends_with("panicked: negative"));
    assert!(
        fault(EXPORTS, &mut session, &batch_of(1))
            .ends_with("has failed, and takes no more records")
    );
}

#[test]
fn bad_requests_get_faults() {
    assert!(fault(EXPORTS, &mut None, &batch_of(1)).contains("out of turn"));
    assert!(fault(EXPORTS, &mut None, &[1, 1]).starts_with("version mismatch"));
    assert!(fault(EXPORTS, &mut None, &plan_of(&[])).contains("1 to 256 stages"));
    assert!(fault(EXPORTS, &mut None, &plan_of(&["same"; 257])).contains("1 to 256 stages"));
    assert!(fault(EXPORTS, &mut open(&Job::default()), &batch_of(1)[..9]).ends_with("cut short"));
}

#[test]
fn a_null_record_is_refused_when_packaging() {
    #[crate::map]
    fn maybe(number: i64) -> Option<i64> {
        number.checked_sub(1)
    }
    let refusal = fault(&[Export::of::<maybe>()], &mut None, &Request::Describe.encode());
    assert!(refusal.ends_with("use #[ferrow::flat_map]"), "{refusal}");
}

#[test]
fn every_sort_of_error_shows_its_causes() {
    #[derive(Debug, thiserror::Error)]
    #[error("outer")]
    struct Outer(#[source] std::fmt::Error);

    let boxed: Box<dyn std::error::Error + Send + Sync> = Outer(std::fmt::Error).into();
    let outcomes = [
        crate::__outcome!(Err::<(), _>(Outer(std::fmt::Error))),
        crate::__outcome!(Err::<(), _>(boxed)),
    ];
    for outcome in outcomes {
        let expected = format!("returned an error: outer: {}", std::fmt::Error);
        assert!(matches!(&outcome, Err(Stop::Record(text)) if *text == expected), "{outcome:?}");
    }
}
