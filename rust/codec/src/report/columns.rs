//! Text in columns.

use unicode_width::UnicodeWidthStr;

/// A longer cell does not widen its column, so one odd name cannot swell every line.
const MAX_WIDTH: usize = 60;

/// A line of text for each of `lines`, with at least `gap` spaces between cells.
pub fn aligned<const N: usize>(lines: &[[impl AsRef<str>; N]], gap: usize) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        let widths = lines.iter().map(|cells| cells[column].as_ref().width());
        widths.filter(|width| *width <= MAX_WIDTH).max().unwrap_or(0)
    });
    let mut text = String::new();
    for cells in lines {
        let mut padding = 0;
        for (cell, width) in cells.iter().map(AsRef::as_ref).zip(widths) {
            if !cell.is_empty() {
                text.extend(std::iter::repeat_n(' ', std::mem::take(&mut padding)));
                text.push_str(cell);
            }
            padding += width.saturating_sub(cell.width()) + gap;
        }
        text.push('\n');
    }
    text
}
