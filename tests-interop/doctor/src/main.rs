//! Answers each case of `DoctorTrialsTest`, a line of JSON, with what the doctor says first.

use std::io;

use ferrow_doctor::{Samples, Verdict, diagnose};
use serde_json::{Value, json};

fn main() {
    for line in io::stdin().lines() {
        let case: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let believed = case["type"].as_str().unwrap().parse().unwrap();
        let diagnosis = diagnose(&believed, &samples(&case));
        let first = diagnosis.candidates.first();
        let answer = json!({
            "fits": matches!(diagnosis.verdict, Verdict::Fits),
            "type": first.map(|it| it.schema.to_string()).unwrap_or_default(),
            "cause": first.map_or("", |it| &it.cause),
        });
        println!("{answer}");
    }
}

fn samples(case: &Value) -> Samples {
    let lines = case["records"].as_array().unwrap().iter();
    let records = lines.map(|line| hex::decode(line.as_str().unwrap()).unwrap());
    match case["raw"].as_bool().unwrap() {
        true => Samples::Joined { bytes: records.flatten().collect(), is_cut: false },
        false => Samples::Separate(records.collect()),
    }
}
