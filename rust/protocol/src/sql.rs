//! What Flink's planner needs to know about a SQL function.

use crate::fields::{Fields, put_each, put_flag, put_text, text};
use crate::frame::Result;

/// The part of a [`Signature`](crate::Signature) that only a SQL function has. Types are in SQL.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SqlSignature {
    /// Each parameter's name and type.
    pub parameters: Vec<(String, String)>,
    /// The type of the result, or of a table function's rows.
    pub result: String,
    /// Only an aggregate has one.
    pub accumulator: Option<String>,
    /// Whether its author says that the same arguments always give the same result.
    pub is_deterministic: bool,
    /// Whether the planner may call it on constants, which says that it is deterministic too.
    pub folds: bool,
    /// Whether an aggregate can take a row back.
    pub retracts: bool,
    /// Whether an aggregate can join two accumulators.
    pub merges: bool,
}

impl SqlSignature {
    pub(crate) fn get(input: &mut &[u8]) -> Result<Self> {
        let parameter = |input: &mut &[u8]| {
            let fields = Fields::get(input)?;
            Ok((fields.text("name")?.to_owned(), fields.text("type")?.to_owned()))
        };
        let fields = Fields::get(input)?;
        Ok(Self {
            parameters: fields.all("parameter", parameter)?,
            result: fields.text("result")?.to_owned(),
            accumulator: fields.optional("accumulator", text)?.map(str::to_owned),
            is_deterministic: fields.has("deterministic"),
            folds: fields.has("folds"),
            retracts: fields.has("retracts"),
            merges: fields.has("merges"),
        })
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        put_each("parameter", &self.parameters, out, |(name, sql), out| {
            put_text("name", name, out);
            put_text("type", sql, out);
        });
        put_text("result", &self.result, out);
        put_each("accumulator", &self.accumulator, out, |sql, out| out.extend(sql.as_bytes()));
        put_flag("deterministic", self.is_deterministic, out);
        put_flag("folds", self.folds, out);
        put_flag("retracts", self.retracts, out);
        put_flag("merges", self.merges, out);
    }
}
