//! Sizes as options.

use ferrow_codec::internal::MAX_RECORD_BYTES;

const UNITS: [(&str, usize); 4] = [("", 1), ("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30)];

#[derive(clap::Args)]
pub(crate) struct RecordLimit {
    /// Refuse a record larger than this: a number of bytes, or of KiB, MiB or GiB
    #[arg(long = "max-record-size", value_name = "SIZE", value_parser = parse)]
    #[arg(default_value = format!("{}MiB", MAX_RECORD_BYTES >> 20))]
    pub bytes: usize,
}

pub(crate) fn parse(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit));
    unit.and_then(|(_, unit)| unit.checked_mul(number.trim().parse().ok()?))
        .filter(|bytes| *bytes > 0)
        .ok_or("expected a size above zero, such as 4096, 64KiB, 512MiB or 1GiB")
}
