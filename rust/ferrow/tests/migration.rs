//! Which changes of a state's type are followed, and which are refused.

use std::collections::{BTreeMap, BTreeSet};

use ferrow::internal::{Migration, Source, plan_migration};
use ferrow::{Field, Schema, Typed};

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
    assert_refused::<Account>("Row(sum: Long, total: Long)", "sum or total, which were both saved");
    assert_refused::<Account>("Row(cents: Integer, sum: Long)", "cents or sum, which were both");
    assert_refused::<Vec<i64>>("ObjectArrayTypeInfo<Integer>", "Give it its old type back");
    assert_refused::<Vec<Account>>(
        "List<Row(cents: String)>",
        "[].cents was String and is now Long",
    );
    assert_refused::<Account>("Row(f0: Long, f1: String)", "lack names to go by");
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
fn a_maps_key_and_a_sets_element_may_lose_no_field() {
    let saved = "Row(cents: Long, zone: Boolean)";
    assert!(plan::<BTreeMap<i32, Account>>(&format!("Map<Integer, {saved}>")).is_ok());
    assert_refused::<BTreeMap<Account, i32>>(
        &format!("Map<{saved}, Integer>"),
        "two of those could become one",
    );
    assert!(plan::<Vec<Account>>(&format!("List<{saved}>")).is_ok());
    assert_refused::<BTreeSet<Account>>(&format!("List<{saved}>"), "two of those could become one");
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

#[test]
fn a_tuple_variant_keeps_its_length_and_two_variants_stay_two() {
    #[derive(ferrow::Enum)]
    enum Order {
        #[ferrow(alias = "Expired")]
        Cancelled,
        Move(i64, i64),
    }

    assert!(plan::<Order>("Row(Move: Row(f0: Integer, f1: Long))").is_ok());
    assert_refused::<Order>("Row(Move: Row(f0: Long, f1: Long, f2: Long))", "lack names to go by");
    assert_refused::<Order>("Row(Move: Row(to: Long, from: Long), Expired: Boolean)", "lack names");
    assert_refused::<Order>("Row(Cancelled: Boolean, Expired: Boolean)", "keep both");
}

#[test]
fn a_pojo_is_left_to_flink_unless_that_would_be_wrong() {
    let pojo = |fields: &str| format!("PojoType<Account, fields = [{fields}]>").parse().unwrap();
    let declared = pojo("cents: Long, level: Byte, note: String");
    let plan = |saved: &str| {
        plan_migration(&pojo(saved), &declared, &Account::shape()).map_err(|all| all.join("\n"))
    };
    assert_eq!(plan("cents: Long, level: Byte, old: Boolean"), Ok(Migration::Keep));
    for (saved, words) in [
        ("level: Byte, note: String, sum: Long", "cents is new and sum is gone"),
        ("cents: Long, level: Byte, remark: String", "note is new and remark is gone"),
        ("cents: Long, note: String", "level is new in a POJO"),
        ("cents: Integer, level: Byte, note: String", "cents has another type"),
    ] {
        let refusal = plan(saved).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_decimal_may_gain_digits() {
    #[derive(ferrow::Row)]
    struct Price {
        #[ferrow(decimal(12, 3))]
        net: ferrow::types::BigDecimal,
    }

    let plan = |saved: &str| {
        let saved = Schema::Row(vec![Field::new("net", saved.parse().unwrap())]);
        plan_migration(&saved, &Price::schema(), &Price::shape())
    };
    let widened = Migration::Row(vec![Source::Saved(0, Migration::Widen)]);
    assert_eq!(plan("DECIMAL(10, 2)"), Ok(widened));
    assert!(plan("DECIMAL(12, 2)").is_err());
}

#[test]
fn a_generic_field_may_have_a_default() {
    #[derive(ferrow::Row)]
    struct Window<T> {
        #[ferrow(default)]
        items: Vec<T>,
        full: bool,
    }

    let sources = vec![Source::Added(Some(vec![0; 4])), Source::Saved(0, Migration::Keep)];
    assert_eq!(plan::<Window<i32>>("Row(full: Boolean)"), Ok(Migration::Row(sources)));
}
