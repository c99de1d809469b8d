//! The types that travel with a savepoint, so that its Rows can be read by name.

use ferrow_codec::Schema;

use crate::frame::{get_bytes, get_list, get_str};
use crate::tree::get_schema;

/// The types that a keyed function's operator keeps in its raw state, by the states' names. The
/// key's has the empty name. Other bytes, or a later version of these, give `None`.
pub fn decode_stored_types(raw_state: &[u8]) -> Option<Vec<(String, Schema)>> {
    let body = &mut get_bytes(&mut raw_state.strip_prefix(b"FRWT\x01")?).ok()?;
    get_list(body, |input| Ok((get_str(input)?.to_owned(), get_schema(input)?))).ok()
}
