//! Each message, as literal bytes. Java writes and reads these with code of its own.

use std::time::Duration;

use ferrow_codec::internal::{Matching, Migration, Shape, Source, StructShape};
use ferrow_codec::{Primitive, Schema};
use ferrow_protocol::{
    Answer, CacheReport, Calls, Change, Event, EventWriter, Events, Fault, Items, KeyedSignature,
    KeyedTypes, Kind, Member, MetricKind, OnFailure, Plan, Reading, Record, Reply, Request, Role,
    Signature, SqlSignature, StagePlan, StageTypes, Stamp, Start, TimeDomain, Want, Wants, Work,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const LONG: &str = "04 00000000 00000000";

fn bytes(hex: &str) -> Vec<u8> {
    hex::decode(hex.replace(' ', "")).unwrap()
}

/// Each name and its value's hex, both after their lengths.
fn fields(all: &[(&str, &str)]) -> String {
    let field = |(name, value): &(&str, &str)| {
        format!("{:08x}{}{:08x}{value}", name.len(), hex::encode(name), bytes(value).len())
    };
    all.iter().map(field).collect()
}

fn text(text: &str) -> String {
    hex::encode(text)
}

fn long() -> Shape {
    Shape::Primitive(Primitive::Long)
}

fn signature(kind: Kind) -> Signature {
    Signature {
        name: "f".into(),
        kind,
        has_setup: false,
        is_async: false,
        takes_batches: false,
        input: long(),
        output: None,
        keyed: None,
        window: None,
        sql: None,
    }
}

fn catalog() -> Reply<'static> {
    let fields = vec![("a".to_owned(), Shape::Option(Shape::String.into()))];
    let input = Shape::Struct(StructShape {
        name: "S".into(),
        fields,
        has_kind: true,
        hints: <_>::default(),
    });
    let output = Some(long());
    Reply::Catalog(vec![Signature {
        has_setup: true,
        takes_batches: true,
        input,
        output,
        ..signature(Kind::FlatMap)
    }])
}

fn types() -> StageTypes {
    let input = long().default_schema();
    StageTypes {
        matching: Matching::ByPosition,
        is_input_whole: true,
        input,
        output: None,
        keyed: None,
    }
}

fn open() -> Request<'static> {
    let stage = StagePlan {
        function: "f",
        types: types(),
        parameters: vec![("k", b"v")],
        calls: Some(Calls { concurrency: 2, timeout: Duration::from_millis(5) }),
        on_failure: OnFailure::Divert,
        windows: None,
        interval: None,
        event_time: None,
    };
    let stages = vec![stage.clone(), stage];
    Request::Open(Plan {
        stages,
        is_packed: false,
        may_return: false,
        shuffle: None,
        log_level: 3,
        chunk_bytes: 256,
        subtask: None,
    })
}

fn open_hex() -> String {
    let stage = fields(&[
        ("function", "66"),
        ("types", &fields(&[("by_position", ""), ("input", LONG), ("whole", "")])),
        ("parameter", &fields(&[("name", "6b"), ("value", "76")])),
        ("calls", &fields(&[("concurrency", "00000002"), ("timeout", "00000005")])),
        ("on_failure", &text("divert")),
    ]);
    let plan =
        [("stage", &*stage), ("stage", &stage), ("log_level", "03"), ("chunk_bytes", "00000100")];
    format!("0203 {}", fields(&plan))
}

fn assert_request(request: Request<'_>, hex: &str) {
    assert_eq!(hex::encode(request.encode()), hex.replace(' ', ""));
    assert_eq!(Request::decode(&bytes(hex)), Ok(request));
}

fn assert_reply(reply: Reply<'_>, hex: &str) {
    assert_eq!(hex::encode(reply.encode()), hex.replace(' ', ""));
    assert_eq!(Reply::decode(&bytes(hex)), Ok(reply));
}

fn bound_hex(projection: &str) -> String {
    format!("0282 {}", fields(&[("projection", projection)]))
}

#[test]
fn requests() {
    assert_eq!(fields(&[("a", "07")]), "00000001610000000107");
    assert_request(Request::Describe, "0201");
    assert_request(open(), &open_hex());
    assert_request(Request::Close, "0205");
}

#[test]
fn a_field_that_is_not_known_is_stepped_over_and_one_that_is_missing_is_named() {
    let grown = format!("{} {}", open_hex(), fields(&[("windows", "ffff")]));
    assert_eq!(Request::decode(&bytes(&grown)), Ok(open()));
    let refusal = Request::decode(&bytes("0203")).unwrap_err();
    assert_eq!(refusal.to_string(), "malformed message: it has no field \"log_level\"");
}

#[test]
fn replies() {
    let shape =
        "82 0000000153 00000001 0000000161 81 00000000 00000001 00000000 08 00000000 00000000";
    let function = fields(&[
        ("name", "66"),
        ("kind", &text("flat_map")),
        ("setup", ""),
        ("batch", ""),
        ("input", shape),
        ("output", LONG),
        ("default_output", LONG),
    ]);
    assert_reply(catalog(), &format!("0281 {}", fields(&[("function", &function)])));
    assert_reply(Reply::Bound(vec![Schema::Primitive(Primitive::Long)], vec![]), &bound_hex(LONG));
    assert_reply(
        Reply::Log { level: 2, target: "t", message: "é" },
        "0284 02 0000000174 00000002c3a9",
    );
    assert_reply(Reply::Fault(Fault::Mismatch("x".into())), "0285 01 0000000178");
}

#[test]
fn a_migration() {
    let sources =
        vec![Source::Saved(1, Migration::Widen), Source::Added(None), Source::Added(Some(vec![7]))];
    let migration = Migration::Parts(vec![Migration::Keep, Migration::Row(sources)]);
    let hex = "0000000173 02 00000002 00 03 00000003 00000001 01 ffffffff fffffffe 0000000107";
    let reply = Reply::Bound(vec![], vec![("s".into(), migration)]);
    assert_reply(reply, &format!("0282 {}", fields(&[("migration", hex)])));
}

#[test]
fn a_keyed_function() {
    let member = Member { name: "s".into(), role: Role::List, ttl_millis: 5, parts: vec![long()] };
    let keyed = KeyedSignature {
        key: long(),
        has_key: true,
        takes_broadcast: false,
        members: vec![member],
    };
    let saved = vec![("s".to_owned(), long().default_schema())];
    let types =
        StageTypes { keyed: Some(KeyedTypes { saved, ..keyed.default_types() }), ..types() };
    let signature = Signature { keyed: Some(keyed), ..signature(Kind::Process) };

    let member = fields(&[
        ("name", "73"),
        ("role", &text("list")),
        ("ttl", "0000000000000005"),
        ("part", LONG),
        ("default_part", LONG),
    ]);
    let keyed = fields(&[("key", LONG), ("member", &member)]);
    let function =
        fields(&[("name", "66"), ("kind", &text("process")), ("input", LONG), ("keyed", &keyed)]);
    let member = fields(&[("name", "73"), ("part", LONG)]);
    let chosen = fields(&[
        ("by_position", ""),
        ("input", LONG),
        ("whole", ""),
        ("key", LONG),
        ("member", &member),
        ("with_ttl", "73"),
        ("saved", &format!("0000000173 {LONG}")),
    ]);
    let hex = format!("0202 {}", fields(&[("function", &function), ("types", &chosen)]));
    assert_request(Request::Bind(signature.into(), types.into()), &hex);
}

#[test]
fn a_sql_function() {
    let sql = SqlSignature {
        parameters: vec![("a".into(), "B".into())],
        result: "C".into(),
        accumulator: Some("D".into()),
        retracts: true,
        ..SqlSignature::default()
    };
    let reply = Reply::Catalog(vec![Signature { sql: Some(sql), ..signature(Kind::Aggregate) }]);
    let parameter = fields(&[("name", "61"), ("type", "42")]);
    let sql = fields(&[
        ("parameter", &parameter),
        ("result", "43"),
        ("accumulator", "44"),
        ("retracts", ""),
    ]);
    let function =
        fields(&[("name", "66"), ("kind", &text("aggregate")), ("input", LONG), ("sql", &sql)]);
    assert_reply(reply, &format!("0281 {}", fields(&[("function", &function)])));
}

#[test]
fn events() {
    use TimeDomain::{EventTime, ProcessingTime};
    let (untimed, timed) =
        (Stamp { origin: 1, timestamp: None }, Stamp { origin: 2, timestamp: Some(5) });
    let cases = [
        (
            Event::Record(Record { port: 0, stamp: untimed, bytes: &[0xaa] }),
            "00 00 00000001 00 00000001aa",
        ),
        (
            Event::Record(Record { port: 3, stamp: timed, bytes: &[] }),
            "00 03 00000002 01 0000000000000005 00000000",
        ),
        (Event::Watermark(50), "01 0000000000000032"),
        (
            Event::Start(Start {
                now: 9,
                is_sorted: false,
                is_remote: true,
                key_suffix: 4,
                most_bytes: 5,
                must_forget: true,
                most_unsaved: 7,
                latest_timers: [1, 2],
            }),
            "02 0000000000000009 00 01 04 0000000000000005 01 00000007 0000000000000001 0000000000000002",
        ),
        (Event::Key(&[0xaa]), "03 00000001aa"),
        (Event::WriteBack { with_state: true }, "04 01"),
        (Event::Clock(3), "05 0000000000000003"),
        (Event::TimerDue(ProcessingTime, 4, 1), "06 01 0000000000000004 01"),
        (Event::KeyEnd, "07"),
        (Event::Release(ferrow_protocol::Release::AllForGood), "16 02"),
        (Event::Tick, "17"),
        (Event::Returned(b"k", Events(&[23])), "1d 00000001 6b 00000001 17"),
        (Event::Intake { is_open: true }, "1e 01"),
        (Event::Gap(3), "18 0000000000000003"),
        (
            Event::Sum(ferrow_protocol::Sum { time: 1, records: 2, bytes: &[0xaa] }),
            "19 0000000000000001 0000000000000002 00000001aa",
        ),
        (Event::Dropped(3), "1a 0000000000000003"),
        (Event::Restore, "1b"),
        (
            Event::Metric(Reading {
                kind: MetricKind::Histogram,
                name: "m",
                amount: 2,
                values: &[0, 0, 0, 0, 0, 0, 0, 7],
            }),
            "1c 03 000000016d 0000000000000002 00000008 0000000000000007",
        ),
        (Event::Kept(timed), "08 00000002 01 0000000000000005"),
        (
            Event::Failure { stage: 1, stamp: untimed, message: "x", bytes: &[0xbb] },
            "09 01 00000001 00 0000000178 00000001bb",
        ),
        (Event::SetTimer(&[2], ProcessingTime, 3, 0), "0a 0000000102 01 0000000000000003 00"),
        (Event::DeleteTimer(&[2], EventTime, 3), "0b 0000000102 00 0000000000000003"),
        (Event::Write(4, &[5], Change::Replace, Items(&[])), "0c 04 0000000105 00000000"),
        (Event::Write(4, &[5], Change::Add, Items(&[0xaa])), "0d 04 0000000105 00000001aa"),
        (Event::Write(4, &[5], Change::Remove, Items(&[0xaa])), "0e 04 0000000105 00000001aa"),
        (Event::Fetch(6, 7, Wants(&[0xcc])), "0f 06 00000007 cc"),
        (Event::Progress, "10"),
        (
            Event::Work(1, Work { rows_in: 2, rows_out: 3, nanos: 4 }),
            "11 01 0000000000000002 0000000000000003 0000000000000004",
        ),
        (Event::End, "12"),
        (Event::Writing, "13"),
        (Event::Written(3), "14 0000000000000003"),
        (
            Event::Cache(CacheReport {
                reads: 1,
                misses: 2,
                evictions: 3,
                bytes: 4,
                has_unsaved_state: true,
                has_unsaved_timers: false,
                is_empty: true,
            }),
            "15 0000000000000001 0000000000000002 0000000000000003 0000000000000004 01 00 01",
        ),
    ];
    for (event, hex) in cases {
        let (mut written, expected) = (EventWriter::new(), bytes(hex));
        written.put(&event);
        assert_eq!(written.message(), bytes(&format!("0283 {hex}")));
        assert_eq!(Events(&expected).next_unread(), Ok(Some(Events(&expected))));
        assert_eq!(Events(&expected).next_event(), Ok(Some(event)));
    }
}

#[test]
fn a_record_is_written_in_place_or_not_at_all() {
    let mut written = EventWriter::new();
    for (timestamp, outcome) in [(None, Ok(())), (None, Err(())), (Some(5), Ok(()))] {
        let write = |out: &mut Vec<u8>| {
            out.push(0xaa);
            outcome
        };
        assert_eq!(written.record(0, Stamp { origin: 1, timestamp }, write).map(drop), outcome);
    }
    let expected = "0283 0000 00000001 00 00000001aa  0000 00000001 01 0000000000000005 00000001aa";
    assert_eq!(written.message(), bytes(expected));
}

#[test]
fn a_fetch_and_its_answer() {
    let wants = [(&[7][..], Want::Items(8)), (&[9], Want::Entry(vec![0xbb])), (&[], Want::Keys)];
    let mut written = Vec::new();
    wants.iter().for_each(|(key, want)| Wants::put(key, want, &mut written));
    assert_eq!(
        written,
        bytes("0000000107 00000008 0000000109 ffffffff 00000001bb 00000000 fffffffe")
    );
    let mut read = Wants(&written);
    assert_eq!([(); 3].map(|()| read.next_want()), wants.map(Ok));

    let message = bytes("0207 00000009 00000001aa ffffffff 01");
    let mut answer = Answer::decode(&message).unwrap();
    let mut found = answer.next_found().unwrap().unwrap();
    assert_eq!(Answer::encode([found.clone()]), message);
    let items: Vec<_> = std::iter::from_fn(|| found.items.next_item().unwrap()).collect();
    assert_eq!((items, found.is_whole), (vec![Some(&[0xaa][..]), None], true));
    assert_eq!(answer.next_found(), Ok(None));
}

#[test]
fn a_tag_from_a_later_release_is_an_unsupported_type() {
    let message = bytes(&bound_hex(&format!("40 0000000154 00000001 00000000 {LONG}")));
    assert_eq!(
        Reply::decode(&message),
        Ok(Reply::Bound(vec![Schema::Unsupported("T".into())], vec![]))
    );
}

#[test]
fn a_type_that_nests_without_end_is_refused() {
    let message = bytes(&bound_hex(&"0c 00000000 00000001 00000000".repeat(10_000)));
    assert_eq!(
        Reply::decode(&message).unwrap_err().to_string(),
        "malformed message: a type nests deeper than the limit of 100 levels"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_message_is_refused_or_reads_consistently(at in any::<prop::sample::Index>(), byte: u8) {
        let (mut request, mut reply) = (open().encode(), catalog().encode());
        prop_assert!(Request::decode(&request[..at.index(request.len())]).is_err());
        prop_assert_ne!(Reply::decode(&reply[..at.index(reply.len())]), Ok(catalog()));
        *at.get_mut(&mut request) = byte;
        *at.get_mut(&mut reply) = byte;
        if let Ok(read) = Request::decode(&request) {
            let again = read.encode();
            prop_assert_eq!(Request::decode(&again), Ok(read));
        }
        if let Ok(read) = Reply::decode(&reply) {
            let again = read.encode();
            prop_assert_eq!(Reply::decode(&again), Ok(read));
        }
    }
}

#[test]
fn a_frame_takes_its_room_only_if_it_fits() {
    let mut room = bytes::BytesMut::with_capacity(10);
    let mut framed_in =
        |message| ferrow_protocol::link::framed_in(&mut room, message).next().unwrap();
    let frames = [&b"a"[..], b"bc", b"d"].map(&mut framed_in);
    assert_eq!(frames, [&b"\0\0\0\x01a"[..], b"\0\0\0\x02bc", b"\0\0\0\x01d"]);
    assert_eq!(frames[2].as_ptr(), frames[0].as_ptr_range().end);
}

#[test]
fn a_large_frame_comes_in_pieces() {
    use ferrow_protocol::link::{PIECE_BYTES, framed, framed_in};
    for (length, count) in
        [(0, 1), (PIECE_BYTES - 4, 1), (PIECE_BYTES - 3, 2), (3 * PIECE_BYTES, 4)]
    {
        for room in [0, PIECE_BYTES] {
            let message: Vec<u8> = (0..length).map(|at| (at % 251) as u8).collect();
            let room = &mut bytes::BytesMut::with_capacity(room);
            let pieces: Vec<_> = framed_in(room, &message).collect();
            assert_eq!(pieces.len(), count);
            assert!(pieces.iter().all(|piece| piece.len() <= PIECE_BYTES));
            assert!(pieces.concat() == framed(&message));
        }
    }
}
