//! The function macros take what users write, and leave it callable with no JVM.

use std::collections::HashMap;

use ferrow::internal::Function;
use ferrow::{Params, Setup, SetupError};

#[derive(Debug, PartialEq, ferrow::Row)]
struct Word<'a> {
    text: &'a str,
}

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[ferrow::flat_map]
fn numbers(word: &Word<'_>) -> Fallible<Vec<i32>> {
    Ok(vec![word.text.parse()?])
}

#[ferrow::flat_map]
fn lazily(line: &str) -> impl Iterator<Item = Result<i32, std::num::ParseIntError>> {
    line.split(',').map(str::parse)
}

#[ferrow::flat_map(batch)]
fn letters<'a>(words: Vec<Word<'a>>) -> impl Iterator<Item = std::str::Chars<'a>> {
    words.into_iter().map(|word| word.text.chars())
}

#[ferrow::filter(batch)]
fn longest(words: &[Word<'_>]) -> Vec<bool> {
    let longest = words.iter().map(|word| word.text.len()).max();
    words.iter().map(|word| Some(word.text.len()) == longest).collect()
}

#[ferrow::map]
fn r#length(bytes: &[u8]) -> i64 {
    bytes.len() as i64
}

#[derive(ferrow::Row)]
struct Summary<'a> {
    rest: &'a [f64],
    first: Option<&'a f64>,
    digest: [u8; 8],
    unit: std::sync::Arc<str>,
}

#[ferrow::map]
fn summarise(values: &[f64]) -> Summary<'_> {
    Summary {
        rest: &values[1..],
        first: values.first(),
        digest: values[0].to_be_bytes(),
        unit: "m".into(),
    }
}

struct Dictionary(HashMap<String, String>);

impl Setup for Dictionary {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        Ok(Self([(params.get("from")?, params.get("to")?)].into()))
    }
}

#[ferrow::flat_map]
fn translate<'d>(dictionary: &'d Dictionary, word: Word<'_>) -> Option<Word<'d>> {
    dictionary.0.get(word.text).map(|text| Word { text })
}

fn types<F: Function>() -> String {
    let signature = ferrow::internal::signature::<F>().unwrap();
    let output = signature.output.map_or("kept".to_owned(), |output| output.to_string());
    format!("{}: {} -> {output}", signature.name, signature.input)
}

#[test]
fn types_are_inferred_through_aliases_results_and_iterators() {
    assert_eq!(types::<numbers>(), "numbers: Word -> i32");
    assert_eq!(types::<lazily>(), "lazily: String -> i32");
    assert_eq!(types::<letters>(), "letters: Word -> char");
    assert_eq!(types::<longest>(), "longest: Word -> kept");
    assert_eq!(types::<length>(), "length: Vec<u8> -> i64");
    assert_eq!(types::<summarise>(), "summarise: Vec<f64> -> Summary");
    assert_eq!(types::<translate>(), "translate: Word -> Word");
}

#[test]
fn a_function_is_still_a_plain_function() {
    assert_eq!(numbers(&Word { text: "7" }).unwrap(), [7]);
    let dictionary =
        Dictionary::setup(&Params::new().with("from", "tea").with("to", "茶")).unwrap();
    assert_eq!(translate(&dictionary, Word { text: "tea" }), Some(Word { text: "茶" }));
}

#[test]
fn a_bad_parameter_is_named_but_not_shown() {
    let params = Params::new().with("limit", "secret");
    assert_eq!(
        params.get::<i32>("limit").unwrap_err().to_string(),
        r#"parameter "limit" is not valid: invalid digit found in string"#
    );
    assert_eq!(
        params.bytes("Limit").unwrap_err().to_string(),
        r#"parameter "Limit" is missing; add .withParameter("Limit", ...) to the job, whose parameters are ["limit"]"#
    );
    assert_eq!(params.optional::<i32>("other").unwrap(), None);
}

#[test]
fn an_output_may_hold_slices_arrays_and_references() {
    let schema = <Summary as ferrow::Typed>::schema();
    assert_eq!(
        schema.to_string(),
        "Row(rest: List<Double>, first: Double, digest: byte[], unit: String)"
    );
    let mut out = Vec::new();
    ferrow::Encoder::new(&schema).unwrap().encode(&summarise(&[2.0, 0.0]), &mut out).unwrap();
    let expected = "00 00000001 0000000000000000 4000000000000000 00000008 4000000000000000 026d";
    assert_eq!(hex::encode(out), expected.replace(' ', ""));
}

mod shared_names {
    mod helpers {
        pub fn double(n: i64) -> i64 {
            n * 2
        }

        pub const OFFSET: i64 = 1;
    }
    use helpers::*;

    #[ferrow::map]
    fn double(n: i64) -> i64 {
        helpers::double(n) + OFFSET
    }

    #[ferrow::filter]
    fn drop(n: i64) -> bool {
        n < 0
    }

    ferrow::export!(double, drop);

    #[test]
    fn a_function_may_hide_an_import_or_the_prelude() {
        assert_eq!((double(3), drop(3)), (7, false));
    }
}
