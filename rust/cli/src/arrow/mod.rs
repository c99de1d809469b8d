//! Records as an Arrow IPC file: a column for each field of a Row or POJO, or else one column.

mod misfit;
mod read;
mod types;
mod write;

pub(crate) use read::read;
pub(crate) use write::Writer;

/// What an Arrow IPC file starts and ends with.
pub(crate) const MAGIC: &[u8] = b"ARROW1";

/// Columns for what a record holds beside its fields. A file's columns are fixed before its first
/// record is seen, and most files need neither of these, so they have to be asked for.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::Args)]
pub(crate) struct ExtraColumns {
    /// In Arrow, give each Row a column $kind that holds +I, -U, +U or -D
    #[arg(long)]
    kind_column: bool,
    /// In Arrow, add a column $null that is true where a whole POJO is null
    #[arg(long)]
    null_column: bool,
}
