//! The golden corpus, through dynamic values and through the kit that users have.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;

use ferrow::RowKind;
use ferrow::golden::{check, check_input};
use ferrow::types::{
    BigDecimal, BigInteger, Either, Instant, LocalDate, LocalDateTime, LocalTime, Pickled, Void,
};

use crate::Vector;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus");

fn file(name: &str) -> String {
    format!("{FOLDER}/{name}.jsonl")
}

#[test]
fn every_sample_holds_both_ways() {
    let mut files = 0;
    for entry in fs::read_dir(FOLDER).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let mut lines = text.lines();
        let header: serde_json::Value = serde_json::from_str(lines.next().unwrap()).unwrap();
        let schema = header["type"].as_str().unwrap().parse().unwrap();
        for line in lines {
            let sample = serde_json::from_str(line).unwrap();
            Vector { name: format!("{path:?}"), ..sample }.assert_holds(&schema);
        }
        files += 1;
    }
    assert_eq!(files, 31);
}

#[derive(ferrow::Row)]
struct Order<'a> {
    #[ferrow(kind)]
    kind: RowKind,
    note: Option<&'a str>,
    qty: i32,
    amount: f64,
    user: &'a str,
    id: i64,
}

#[test]
fn a_borrowing_struct_in_another_order() {
    let orders = check::<Order>(file("order"));
    let seen: Vec<_> = orders.iter().map(|order| (order.kind.symbol(), order.user)).collect();
    assert_eq!(seen, [("+I", "Ada"), ("-U", "é"), ("+U", "é"), ("-D", "Ada")]);
}

#[derive(Debug, PartialEq, ferrow::Enum)]
#[ferrow(rename_all = "SCREAMING_SNAKE_CASE")]
enum Color {
    Blue,
    Green,
    DarkRed,
}

#[derive(ferrow::Row)]
struct Every {
    nothing: Void,
    count: Option<BigInteger>,
    price: Option<BigDecimal>,
    date: Option<Instant>,
    time: Option<Instant>,
    stamp: Option<Instant>,
    instant: Option<Instant>,
    day: Option<LocalDate>,
    clock: Option<LocalTime>,
    local: Option<LocalDateTime>,
    color: Option<Color>,
    choice: Option<Either<i32, String>>,
    bag: Option<HashMap<String, i32>>,
    pickle: Option<Pickled>,
}

#[derive(ferrow::Row)]
struct Basket {
    items: Option<Vec<Option<i32>>>,
    labels: Option<HashSet<Option<String>>>,
    stock: Option<HashMap<Option<i32>, Option<i64>>>,
}

#[test]
fn the_types_that_rust_lacks() {
    assert_eq!(check::<Every>(file("every-type"))[0].price, Some(BigDecimal::new(19990, 3)));
    assert_eq!(check::<Color>(file("enum")), [Color::DarkRed, Color::Green, Color::Blue]);
    assert_eq!(check::<Option<Instant>>(file("date"))[1], Some(Instant::from_epoch_millis(-1)));
    assert_eq!(check::<Basket>(file("flink2-basket"))[0].items, Some(vec![Some(1), None]));
}

#[derive(ferrow::Row)]
struct Stock {
    n: i64,
    since: Option<LocalDate>,
}

#[derive(ferrow::Row)]
struct Nested<'a> {
    bag: Option<BTreeMap<i32, i32>>,
    stock: HashMap<&'a str, Option<Stock>>,
    sizes: Vec<Option<i16>>,
    id: i32,
}

#[derive(ferrow::Row)]
struct Times {
    a: LocalDate,
    b: LocalTime,
    c: LocalDateTime,
    d: Instant,
    e: i32,
    f: i64,
}

#[derive(ferrow::Row)]
struct WideDecimal {
    i: Option<BigDecimal>,
}

#[test]
fn the_table_layout() {
    let nested = check::<Nested>(file("table-nested"));
    assert_eq!(nested[0].stock["a long key"].as_ref().unwrap().n, 5);
    let Times { d, e, f, .. } = check(file("table-times")).remove(0);
    assert_eq!((d.epoch_nanos(), e, f), (-1, 14, -1500));
    assert_eq!(check::<&str>(file("table-string-alone")), ["", "a中"]);
    let wide = check_input::<WideDecimal>(file("table-numbers"));
    assert_eq!(wide[0].i, Some(BigDecimal::new(25000, 4)));
}
