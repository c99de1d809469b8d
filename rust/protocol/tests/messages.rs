//! Version 1 of each message, as literal bytes. Packaged jars hold these, so they never change.

use std::time::Duration;

use ferrow_codec::internal::{Matching, Shape, StructShape};
use ferrow_codec::{Primitive, Schema};
use ferrow_protocol::{Batch, Chunk, Fault, Input, Kind, Open, Reply, Request, Signature, Wiring};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const LONG: &str = "04 00000000 00000000";

fn bytes(hex: &str) -> Vec<u8> {
    hex::decode(hex.replace(' ', "")).unwrap()
}

fn catalog() -> Reply<'static> {
    let fields = vec![("a".to_owned(), Shape::Option(Shape::String.into()))];
    let input = Shape::Struct(StructShape { name: "S".into(), fields, has_kind: true });
    let output = Some(Shape::Primitive(Primitive::Long));
    Reply::Catalog(vec![Signature {
        name: "f".into(),
        kind: Kind::FlatMap,
        has_setup: true,
        is_async: false,
        input,
        output,
    }])
}

fn open() -> Request<'static> {
    let wiring = Wiring {
        matching: Matching::ByPosition,
        input: "List<Long>".parse().unwrap(),
        output: None,
    };
    Request::Open(Open {
        function: "f",
        wiring,
        log_level: 3,
        chunk_bytes: 256,
        parameters: vec![("k", b"v")],
        calls: None,
    })
}

#[test]
fn requests() {
    let open_hex = format!(
        "0103 0000000166 01 0c 00000000 00000001 00000000 {LONG} 00 03 00000100 00000001 000000016b 0000000176"
    );
    for (request, hex) in
        [(Request::Describe, "0101"), (open(), &open_hex), (Request::Close, "0105")]
    {
        assert_eq!(request.encode(), bytes(hex));
        assert_eq!(Request::decode(&bytes(hex)), Ok(request));
    }
}

#[test]
fn replies() {
    let shape =
        "82 0000000153 00000001 0000000161 81 00000000 00000001 00000000 08 00000000 00000000";
    let cases = [
        (catalog(), format!("0181 00000001 00000040 0000000166 01 01 01 {LONG} {shape} 01 {LONG}")),
        (Reply::Bound(Schema::Primitive(Primitive::Long)), format!("0182 {LONG}")),
        (
            Reply::Log { level: 2, target: "t", message: "é" },
            "0184 02 0000000174 00000002c3a9".into(),
        ),
        (Reply::Fault(Fault::Mismatch("x".into())), "0185 01 0000000178".into()),
    ];
    for (reply, hex) in cases {
        assert_eq!(hex::encode(reply.encode()), hex.replace(' ', ""));
        assert_eq!(Reply::decode(&bytes(&hex)), Ok(reply));
    }
}

#[test]
fn batch_entries() {
    let entries = bytes("00 00000001aa  01 0000000000000005 00000001bb  02 0000000000000032");
    let mut batch = Batch(&entries);
    let inputs: Vec<_> = std::iter::from_fn(|| batch.next_input().unwrap()).collect();
    let record = |timestamp, bytes| Input::Record { timestamp, bytes };
    assert_eq!(inputs, [record(None, &[0xaa]), record(Some(5), &[0xbb]), Input::Watermark(50)]);
}

#[test]
fn chunk_entries() {
    let mut chunk = Chunk::default();
    for outcome in [Ok(()), Err(())] {
        let write = |out: &mut Vec<u8>| {
            out.push(0xaa);
            outcome
        };
        assert_eq!(chunk.output(1, write).map(drop), outcome);
    }
    chunk.forward(2);
    chunk.failure(3, "x");
    chunk.watermark(4);
    chunk.end(Duration::from_nanos(5));
    let expected = "0183 0000 00000001 00000001aa  0100 00000002  02 00000003 0000000178  03 0000000000000004  04 0000000000000005";
    assert_eq!(chunk.message(), bytes(expected));
}

#[test]
fn a_tag_from_a_later_release_is_an_unsupported_type() {
    let message = bytes(&format!("0182 40 0000000154 00000001 00000000 {LONG}"));
    assert_eq!(Reply::decode(&message), Ok(Reply::Bound(Schema::Unsupported("T".into()))));
}

#[test]
fn a_type_that_nests_without_end_is_refused() {
    let message = bytes(&format!("0182{}", "0c 00000000 00000001 00000000".repeat(10_000)));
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
        prop_assert!(Reply::decode(&reply[..at.index(reply.len())]).is_err());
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
