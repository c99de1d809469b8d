//! What a worker does with a client's bytes, up to where a function would get them.

use bytes::{Bytes, BytesMut};
use ferrow::Schema;
use ferrow_protocol::link::{FrameTooLarge, Hello, framed, take_frame};
use ferrow_protocol::{
    Calls, Event, EventWriter, MAIN_PORT, OnFailure, Plan, Record, Request, StagePlan, StageTypes,
    Stamp,
};

const LIMIT: usize = 2048;

/// A whole conversation.
pub fn frame_seed() -> Vec<u8> {
    let input: Schema =
        "Row(a: List<Long>, b: Map<String, byte[]>)".parse().expect("it is type text");
    let output = "ROW<a DECIMAL(9, 2), b MAP<STRING, DATE>>".parse().ok();
    let stage = StagePlan {
        function: "f",
        types: StageTypes {
            matching: ferrow::internal::Matching::ByName,
            is_input_whole: false,
            input,
            output,
            keyed: None,
        },
        parameters: vec![("k", b"v")],
        calls: Some(Calls::default()),
        windows: None,
        interval: None,
        event_time: None,
        on_failure: OnFailure::Divert,
    };
    let open = Plan {
        stages: vec![stage],
        is_packed: false,
        may_return: true,
        shuffle: None,
        log_level: 3,
        chunk_bytes: 64,
        subtask: None,
    };
    let hello = Hello { token: b"token", library: "l", builds: vec!["00"] };
    let mut events = EventWriter::new();
    events.put(&Event::Record(Record { port: MAIN_PORT, stamp: Stamp::default(), bytes: b"a" }));
    events.put(&Event::Watermark(7));
    let batch = Request::Batch(events.events()).encode();
    let messages = [hello.encode(), Request::Open(open).encode(), batch, Request::Close.encode()];
    messages.iter().flat_map(|message| framed(message)).collect()
}

/// The frames do not depend on how the bytes arrive, and each is refused or read exactly.
pub fn check_frames(stream: &[u8]) {
    let (messages, refusal) = split(stream, usize::MAX);
    assert_eq!(split(stream, 1 + stream.len() % 7), (messages.clone(), refusal));
    assert!(stream.starts_with(&messages.iter().flat_map(|it| framed(it)).collect::<Vec<_>>()));
    for message in &messages {
        assert!(message.len() <= LIMIT);
        if let Ok(hello) = Hello::decode(message) {
            assert_eq!(hello.encode(), *message);
        }
        match Request::decode(message) {
            Ok(Request::Batch(mut batch)) => while let Ok(Some(_)) = batch.next_event() {},
            Ok(Request::Bind(signature, types)) => drop(signature.bind(&types)),
            Ok(_) => {}
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
}

fn split(stream: &[u8], piece: usize) -> (Vec<Bytes>, Option<FrameTooLarge>) {
    let (mut buffer, mut messages) = (BytesMut::new(), Vec::new());
    for bytes in stream.chunks(piece) {
        buffer.extend_from_slice(bytes);
        while let Some(frame) = take_frame(&mut buffer, LIMIT).transpose() {
            match frame {
                Ok(message) => messages.push(message),
                Err(refusal) => return (messages, Some(refusal)),
            }
        }
    }
    (messages, None)
}
