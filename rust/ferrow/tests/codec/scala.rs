//! Rust types and Scala's. `ScalaTypesTest` has Flink write these layouts.

use ferrow::{Decoder, Encoder, ErrorKind, Row};

use crate::{decode, encode, fails, holds, schema};

const ORDER: &str = "shop.Order(user: String, id: Long)";

#[derive(Row, Debug, PartialEq)]
struct Order {
    id: Option<i64>,
    user: Option<String>,
}

#[test]
fn a_case_class_binds_by_name_and_has_no_flags() {
    holds(ORDER, Order { id: Some(7), user: Some("a".into()) }, "0261 0000000000000007");
    holds(ORDER, Order { id: Some(7), user: None }, "00 0000000000000007");
    fails(encode(ORDER, &Order { id: None, user: None }), ErrorKind::UnwritableNull, "id", 1);
    let refusal = Decoder::<(String, i64)>::new(&schema(ORDER)).unwrap_err();
    assert!(refusal.to_string().contains("the Rust tuple does not"), "{refusal}");
}

#[test]
fn a_tuple_and_a_collection() {
    holds("scala.Tuple2(_1: String, _2: Integer)", ("a".to_owned(), 2), "0261 00000002");
    holds("interface scala.collection.Seq[Byte]", vec![Some(5_i8), None], "00000002 0105 00");
}

#[test]
fn an_option_is_skipped_or_refused() {
    let text = "shop.Order(user: String, a: Option[Short], b: Option[Short], id: Long)";
    let order = decode::<Order>(text, "0261 00 010009 0000000000000007").unwrap();
    assert_eq!(order, Order { id: Some(7), user: Some("a".into()) });
    let option = schema("Option[Long]");
    let refusals = [Decoder::<Option<i64>>::new(&option).err(), Encoder::<i64>::new(&option).err()];
    for refusal in refusals {
        assert!(refusal.unwrap().to_string().contains("no Rust type binds to Scala's Option"));
    }
}
