//! The commands that read and write records.

mod arrow;
mod doctor;
mod errors;
mod explain;
mod limits;
mod memory;
mod pasted;
mod scala;
mod streaming;
mod terminal;
mod vectors;
mod wrapped;

const USER: &str = "Row(id: Integer, name: String)";
const USER_HEX: &str = "000000002a036869\n";
const USER_BYTES: &[u8] = b"\0\0\0\0\x2a\x03hi";
const USER_JSON: &str = "{\"id\":42,\"name\":\"hi\"}\n";
