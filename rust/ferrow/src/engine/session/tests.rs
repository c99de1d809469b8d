//! What a host cannot see from Java: the engine's memory, and its answers to a confused host.

use std::cell::{Cell, RefCell};

use ferrow_codec::internal::Matching;
use ferrow_protocol::Wiring;

use super::*;
use crate::Typed;

#[crate::flat_map]
fn count_to(_: &mut crate::internal::NoState, last: i64) -> std::ops::Range<i64> {
    assert!(last >= 0, "negative");
    0..last
}

const EXPORTS: &[Export] = &[Export::of::<count_to>()];
const CHUNK_BYTES: u32 = 4096;

fn open() -> Option<Box<Session>> {
    let wiring = Wiring {
        matching: Matching::ByName,
        is_input_whole: false,
        input: i64::schema(),
        output: Some(i64::schema()),
        keyed: None,
    };
    let open = Open {
        function: "count_to",
        wiring,
        log_level: 0,
        chunk_bytes: CHUNK_BYTES,
        parameters: Vec::new(),
        calls: None,
    };
    let mut session = None;
    handle(EXPORTS, &mut session, &Request::Open(open).encode(), &|_| true);
    session
}

fn batch_of(number: i64) -> Vec<u8> {
    Request::Batch(Batch(&[&[0, 0, 0, 0, 8], &number.to_be_bytes()[..]].concat())).encode()
}

fn fault(exports: &[Export], session: &mut Option<Box<Session>>, request: &[u8]) -> String {
    let text = RefCell::new(String::new());
    handle(exports, session, request, &|message| {
        if let Ok(Reply::Fault(fault)) = Reply::decode(message) {
            text.replace(fault.to_string());
        }
        true
    });
    text.take()
}

#[test]
fn a_million_outputs_take_the_memory_of_one_chunk() {
    let (mut session, request, sent) = (open(), batch_of(1_000_000), Cell::new(0));
    let usage = allocation_counter::measure(|| {
        handle(EXPORTS, &mut session, &request, &|chunk| {
            sent.set(sent.get() + chunk.len());
            true
        });
    });
    assert!(sent.get() > 18_000_000);
    assert!(usage.bytes_max <= 4 * u64::from(CHUNK_BYTES), "{usage:?}");
}

#[test]
fn the_host_can_stop_an_endless_function() {
    let chunks = Cell::new(0);
    handle(EXPORTS, &mut open(), &batch_of(i64::MAX), &|_| chunks.replace(chunks.get() + 1) < 2);
    assert_eq!(chunks.get(), 3);
}

#[test]
fn nothing_runs_after_a_panic() {
    let mut session = open();
    assert!(fault(EXPORTS, &mut session, &batch_of(-1)).ends_with("panicked: negative"));
    assert!(
        fault(EXPORTS, &mut session, &batch_of(1))
            .ends_with("has panicked, and takes no more records")
    );
}

#[test]
fn bad_requests_get_faults() {
    assert!(fault(EXPORTS, &mut None, &batch_of(1)).contains("out of turn"));
    assert!(fault(EXPORTS, &mut None, &[2, 1]).starts_with("version mismatch"));
    assert!(fault(EXPORTS, &mut open(), &batch_of(1)[..9]).ends_with("cut short"));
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
