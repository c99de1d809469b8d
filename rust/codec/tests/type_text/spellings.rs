//! Text that Flink and PyFlink really printed.

use crate::{data, refusal, schema};

const NARROW: &str = "ROW<`id` INT NOT NULL, `name` STRING> NOT NULL";
const WIDE: &str = "ROW<`user id` BIGINT NOT NULL, `姓名` CHAR(1) NOT NULL, `a``b` INT NOT NULL, \
    `x,y` DECIMAL(10, 2) NOT NULL, `h` ROW<`事件 名` STRING, `n` INT> NOT NULL, \
    `tags` ARRAY<CHAR(1) NOT NULL> NOT NULL, `m` MAP<CHAR(1) NOT NULL, INT NOT NULL> NOT NULL, \
    `ts` TIMESTAMP(3), `ltz` TIMESTAMP_LTZ(3)> NOT NULL";
const ODD_NAMES: &str = "Row(`user id`: Long, 姓名: String, `a``b`: Integer, `x,y`: Double, \
    p: Integer, q: String, `(z)`: Boolean)";

#[test]
fn every_spelling_has_its_outcome() {
    for (line, spelling) in (1..).zip(data("spellings.jsonl")) {
        let text = spelling["text"].as_str().unwrap();
        let expected = match line {
            3 | 4 => ODD_NAMES,
            5 => &text.replace("事件 名", "`事件 名`"),
            // Alone, PyFlink's text for a string array cannot be told from Java's for another.
            14 => "ObjectArrayTypeInfo<String>",
            25 | 27..=31 | 33 => NARROW,
            26 => "ROW<`id` INT, `name` STRING> NOT NULL",
            32 => "ROW<`id` INT NOT NULL, `name` STRING>",
            34..=36 => WIDE,
            37 => {
                assert!(refusal(text).contains("print_schema()"));
                continue;
            }
            38 => "STRING",
            39 => "INT NOT NULL",
            40 => "ROW<`id` INT, `name` STRING>",
            _ => spelling["same_as"].as_str().unwrap(),
        };
        assert_eq!(schema(text).to_string(), expected, "line {line}");
    }
}
