//! A function's types, and their check against a job's.

use bytes::{Buf, BufMut};
use ferrow_codec::Schema;
use ferrow_codec::internal::{Layout, Matching, Shape, Usage, bind};

use crate::frame::{
    ProtocolError, Result, finish, get_bytes, get_flag, get_option, get_str, put_bytes, put_option,
};
use crate::tree::{get_schema, get_shape, put_schema, put_shape};
use crate::{Fault, KeyedBound, KeyedSignature, KeyedWiring, SqlSignature};

const HAS_SETUP: u8 = 1;
const IS_ASYNC: u8 = 2;

/// What a function does with a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Makes one output.
    Map,
    /// Makes any number of outputs.
    FlatMap,
    /// Keeps or drops the record.
    Filter,
    /// Works with the state and timers of its key.
    Process,
    /// Gives one value for a SQL call.
    Scalar,
    /// Gives any number of rows for a SQL call.
    Table,
    /// Gives one value for a group of SQL rows.
    Aggregate,
}

impl Kind {
    const ALL: [Self; 7] = {
        use Kind::*;
        [Map, FlatMap, Filter, Process, Scalar, Table, Aggregate]
    };

    fn is_sql(self) -> bool {
        matches!(self, Self::Scalar | Self::Table | Self::Aggregate)
    }
}

/// All that a job needs to know about a function without loading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The name that Java asks for.
    pub name: String,
    /// What it does with a record.
    pub kind: Kind,
    /// Whether it is set up from parameters.
    pub has_setup: bool,
    /// Whether it is an `async fn`.
    pub is_async: bool,
    /// The type of one input.
    pub input: Shape,
    /// The type of one output; a filter has none.
    pub output: Option<Shape>,
    /// Its key, state and side outputs, if its kind is [`Kind::Process`].
    pub keyed: Option<KeyedSignature>,
    /// How SQL sees it, if it is of one of those kinds.
    pub sql: Option<SqlSignature>,
}

/// The Flink types on each side of a function in a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wiring {
    /// Whether the job asked for binding by position.
    pub matching: Matching,
    /// The stream's type.
    pub input: Schema,
    /// Whether the records come as Flink's own bytes that the host has checked, and not as a projection.
    pub is_input_whole: bool,
    /// The result's type; a filter has none.
    pub output: Option<Schema>,
    /// Only a keyed function gets these.
    pub keyed: Option<KeyedWiring>,
}

/// A function that fits its job.
#[derive(Clone, Debug)]
pub struct Bound {
    /// The part of each type that the function reads, which is what the host must send: of the
    /// input, then of a keyed function's key and of its states' parts.
    pub projections: Vec<Schema>,
    /// Where the input type lies in its projection.
    pub input: Layout,
    /// Where the output type lies in the result's type.
    pub output: Option<Layout>,
    /// The same for a keyed function's other types.
    pub keyed: Option<KeyedBound>,
}

impl Signature {
    /// As [`Self::bind`], but a keyed function's key and state count only if `wiring` has them: a
    /// contract, or a check with no job, names none.
    pub fn check(mut self, wiring: &Wiring) -> std::result::Result<Bound, Fault> {
        self.keyed.take_if(|_| wiring.keyed.is_none());
        self.bind(wiring)
    }

    /// Checks the function against a job: first while the job is built, and again on open.
    pub fn bind(&self, wiring: &Wiring) -> std::result::Result<Bound, Fault> {
        let refuse =
            |problem: &str| Fault::Mismatch(format!("Rust function {} {problem}", self.name));
        let subject = if self.kind.is_sql() { "arguments" } else { "input stream" };
        let usage = if wiring.is_input_whole { Usage::Read } else { Usage::ReadProjection };
        let (projection, mut input) = bind(&wiring.input, &self.input, usage, wiring.matching)
            .map_err(|mismatch| refuse(&format!("does not fit its {subject}.\n\n{mismatch}")))?;
        if wiring.is_input_whole {
            input.ignore_rest();
        }
        let output = match (&self.output, &wiring.output) {
            (None, None) => None,
            (Some(shape), Some(schema)) => {
                let (_, layout) = bind(schema, shape, Usage::WriteResults, wiring.matching)
                    .map_err(|mismatch| {
                        refuse(&format!("does not fit its output type.\n\n{mismatch}"))
                    })?;
                Some(layout)
            }
            (None, Some(_)) => {
                return Err(refuse(
                    "is a filter, so its output has the type of its input; remove .returning(...)",
                ));
            }
            (Some(_), None) => {
                return Err(refuse(
                    "is not the filter that the job was built with; build the job again",
                ));
            }
        };
        let mut projections = vec![projection];
        let keyed = match (&self.keyed, &wiring.keyed) {
            (None, None) => Ok(None),
            (Some(own), Some(keyed)) => {
                own.bind(keyed, wiring.matching, &mut projections).map(Some)
            }
            _ => Err("is of another kind than the job was built with; build the job again".into()),
        };
        Ok(Bound { projections, input, output, keyed: keyed.map_err(|problem| refuse(&problem))? })
    }

    pub(crate) fn get(input: &mut &[u8]) -> Result<Self> {
        let input = &mut get_bytes(input)?;
        let name = get_str(input)?.to_owned();
        let kind = *Kind::ALL
            .get(usize::from(input.try_get_u8()?))
            .ok_or(ProtocolError::Malformed("unknown kind of function"))?;
        let traits = input.try_get_u8()?;
        get_option(input, get_schema)?;
        finish(
            Self {
                name,
                kind,
                has_setup: traits & HAS_SETUP != 0,
                is_async: traits & IS_ASYNC != 0,
                keyed: (kind == Kind::Process).then(|| KeyedSignature::get(input)).transpose()?,
                sql: kind.is_sql().then(|| SqlSignature::get(input)).transpose()?,
                input: get_shape(input)?,
                output: get_option(input, get_shape)?,
            },
            input,
        )
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        let mut body = Vec::new();
        put_bytes(&self.name, &mut body);
        body.put_u8(self.kind as u8);
        body.put_u8((HAS_SETUP * u8::from(self.has_setup)) | (IS_ASYNC * u8::from(self.is_async)));
        // Java reads the default types, so that it knows them even with no bridge.
        put_option(self.output.as_ref().map(Shape::default_schema).as_ref(), &mut body, put_schema);
        if let Some(keyed) = &self.keyed {
            keyed.put(&mut body);
        }
        if let Some(sql) = &self.sql {
            sql.put(&mut body);
        }
        put_shape(&self.input, &mut body);
        put_option(self.output.as_ref(), &mut body, put_shape);
        put_bytes(body, out);
    }
}

impl Wiring {
    pub(crate) fn get(input: &mut &[u8]) -> Result<Self> {
        let matching = if get_flag(input)? { Matching::ByPosition } else { Matching::ByName };
        Ok(Self {
            matching,
            input: get_schema(input)?,
            is_input_whole: get_flag(input)?,
            output: get_option(input, get_schema)?,
            keyed: get_option(input, KeyedWiring::get)?,
        })
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        out.put_u8((self.matching == Matching::ByPosition).into());
        put_schema(&self.input, out);
        out.put_u8(self.is_input_whole.into());
        put_option(self.output.as_ref(), out, put_schema);
        put_option(self.keyed.as_ref(), out, KeyedWiring::put);
    }
}
