//! Which changes of a state's type are followed, and which are refused.

use std::collections::BTreeMap;

use ferrow::Typed;
use ferrow::internal::{Migration, Source, plan_migration};

fn plan<T: Typed>(saved: &str) -> Result<Migration, String> {
    plan_migration(&saved.parse().unwrap(), &T::schema(), &T::shape()).map_err(|all| all.join("\n"))
}

#[track_caller]
fn assert_refused<T: Typed>(saved: &str, words: &str) {
    let refusal = plan::<T>(saved).unwrap_err();
    assert!(refusal.contains(words), "{refusal}");
}

#[derive(ferrow::Row, PartialEq, Eq, PartialOrd, Ord)]
struct Account {
    #[ferrow(alias = "sum", alias = "total")]
    cents: i64,
    note: Option<String>,
    #[ferrow(default = 7)]
    level: i8,
}

#[test]
fn each_field_has_a_source() {
    let sources =
        vec![Source::Saved(1, Migration::Widen), Source::Added(None), Source::Added(Some(vec![7]))];
    assert_eq!(plan::<Account>("Row(gone: Boolean, sum: Integer)"), Ok(Migration::Row(sources)));
}

#[test]
fn a_number_widens_only_without_loss() {
    let saved = ["Byte", "Short", "Integer", "Long", "Float", "Double"];
    let taken =
        |plan: fn(&str) -> Result<Migration, String>| saved.map(|it| u8::from(plan(it).is_ok()));
    assert_eq!(taken(plan::<i8>), [1, 0, 0, 0, 0, 0]);
    assert_eq!(taken(plan::<i16>), [1, 1, 0, 0, 0, 0]);
    assert_eq!(taken(plan::<i32>), [1, 1, 1, 0, 0, 0]);
    assert_eq!(taken(plan::<i64>), [1, 1, 1, 1, 0, 0]);
    assert_eq!(taken(plan::<f32>), [1, 1, 0, 0, 1, 0]);
    assert_eq!(taken(plan::<f64>), [1, 1, 1, 0, 1, 1]);
}

#[test]
fn a_guess_is_refused_with_its_field() {
    assert_refused::<Account>("Row(note: String)", "field cents is new");
    assert_refused::<Account>(
        "Row(cents: Long, remark: String)",
        "field remark is gone, and note is new",
    );
    assert_refused::<Account>("Row(sum: Long, total: Long)", "two aliases that were both saved");
    assert_refused::<Vec<Account>>(
        "List<Row(cents: String)>",
        "[].cents was String and is now Long",
    );
    assert_refused::<Account>("Row(f0: Long, f1: String)", "names in only one of its two types");
    assert_refused::<(i64, i64)>("Java Tuple1<Long>", "Give it its old type back");
}

#[test]
fn a_field_has_one_heir() {
    #[derive(ferrow::Row)]
    struct Split {
        cents: i64,
        #[ferrow(alias = "cents")]
        net: i64,
    }

    assert_refused::<Split>("Row(cents: Long)", "claimed by two");
}

#[test]
fn a_maps_key_may_lose_no_field() {
    let saved = "Row(cents: Long, zone: Boolean)";
    assert!(plan::<BTreeMap<i32, Account>>(&format!("Map<Integer, {saved}>")).is_ok());
    assert_refused::<BTreeMap<Account, i32>>(
        &format!("Map<{saved}, Integer>"),
        "two keys could become one",
    );
}

#[test]
fn a_variant_may_come_but_not_go() {
    #[derive(ferrow::Enum)]
    enum Phase {
        Idle,
        Busy(i64),
    }

    assert!(plan::<Phase>("Row(Busy: Integer)").is_ok());
    assert_refused::<Phase>(
        "Row(Idle: Boolean, Busy: Long, Lost: String)",
        "Lost is a variant that is gone",
    );
}
