//! The generated structs read and write what Flink wrote with the generated Java types.
//! `ContractJavaTest` makes the golden files.

use std::collections::HashMap;

use ferrow::golden::check;
use ferrow::types::{BigDecimal, Either};
use generated_contracts::awkward::{Point, RouteStop, Sale, Size, Stream};
use generated_contracts::jvm::{Color, Everything, Span};

#[test]
fn each_odd_name_reaches_its_own_field() {
    // Each field holds its position.
    let names = check::<Stream>("golden/stream.jsonl").remove(0).names.unwrap();
    let fields = [
        (names.user_id_9b55, 0),
        (names.user_id, 1),
        (names.user_id_6ccb, 2),
        (names.user_id_2, 4),
        (names.姓名, 5),
        (names.r#type, 12),
        (names.crate_, 19),
        (names.field_1st, 22),
        (names.system_exit_1, 23),
        (names.u0022, 30),
        (names.line_end, 34),
        (names.point, 41),
    ];
    for (value, position) in fields {
        assert_eq!(value, Some(position));
    }
}

#[test]
fn a_named_type_is_one_struct_wherever_it_is_used() {
    let stream = check::<Stream>("golden/stream.jsonl").remove(0);
    let point = Point { x: 1, y: None };
    let size = Size { x: Some(2), y: Some(3) };
    let stop = RouteStop { place: Some(point.clone()), other: Some(size) };
    assert_eq!(stream.option.unwrap().vec, Some(vec![point.clone()]));
    assert_eq!(stream.route.unwrap().stops, Some(HashMap::from([(point, Some(vec![stop]))])));
}

#[test]
fn there_is_an_option_wherever_flink_writes_a_null() {
    let streams = check::<Stream>("golden/stream.jsonl");
    let nulls = streams[0].nulls.clone().unwrap();
    assert_eq!(nulls.list, Some(vec![None]));
    assert_eq!(nulls.pair, Some((None, 1)));
    assert_eq!(nulls.map, Some(HashMap::from([(None, None)])));
    assert_eq!(streams[1].names, None);
}

#[test]
fn a_table_row_has_no_option_where_it_is_not_null() {
    let sale = check::<Sale>("golden/sale.jsonl").remove(0);
    assert_eq!(sale.id, 7);
    assert_eq!(sale.lines.unwrap()[0].unit_price, BigDecimal::new(1990, 2));
}

#[test]
fn pojos_and_enums_become_structs_and_enums() {
    let everything = check::<Everything>("golden/everything.jsonl").remove(0);
    assert_eq!(everything.color, Some(Color::DarkRed));
    assert_eq!(everything.choice, Some(Either::Right(Span { label: Some("a".into()), start: 5 })));
    assert_eq!(everything.bag, Some(HashMap::from([(Color::Blue, 2)])));
}
