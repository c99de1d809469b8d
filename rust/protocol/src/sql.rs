//! What Flink's planner needs to know about a SQL function.

use bytes::{Buf, BufMut};

use crate::frame::{Result, get_list, get_option, get_str, put_bytes, put_list, put_option};

const FOLDS: u8 = 1;
const RETRACTS: u8 = 2;
const MERGES: u8 = 4;
const DETERMINISTIC: u8 = 8;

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
        let text = |input: &mut &[u8]| get_str(input).map(str::to_owned);
        let abilities = input.try_get_u8()?;
        Ok(Self {
            parameters: get_list(input, |input| Ok((text(input)?, text(input)?)))?,
            result: text(input)?,
            accumulator: get_option(input, text)?,
            is_deterministic: abilities & DETERMINISTIC != 0,
            folds: abilities & FOLDS != 0,
            retracts: abilities & RETRACTS != 0,
            merges: abilities & MERGES != 0,
        })
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        let abilities = [
            (self.folds, FOLDS),
            (self.retracts, RETRACTS),
            (self.merges, MERGES),
            (self.is_deterministic, DETERMINISTIC),
        ];
        out.put_u8(abilities.iter().map(|(has, bit)| u8::from(*has) * bit).sum());
        put_list(&self.parameters, out, |(name, sql), out| {
            put_bytes(name, out);
            put_bytes(sql, out);
        });
        put_bytes(&self.result, out);
        put_option(self.accumulator.as_ref(), out, |sql, out| put_bytes(sql, out));
    }
}
