//! Breaks an expression into lines.

use ferrow_codec::internal::{Code, Language};

const WIDTH: usize = 100;
const INDENT: usize = 4;

/// `start`, and then `code`, as lines that begin `indent` columns in.
pub(super) fn lines(indent: usize, start: &str, code: &Code, language: Language) -> String {
    let mut page = Page { text: " ".repeat(indent) + start, line_start: 0, language };
    page.put(code, indent);
    page.text
}

struct Page {
    text: String,
    line_start: usize,
    language: Language,
}

impl Page {
    fn put(&mut self, code: &Code, indent: usize) {
        let (open, items, close) = match code {
            Code::Group { open, items, close } if !items.is_empty() && !self.fits(code) => {
                (open, items, close)
            }
            _ => return self.text += &code.to_string(),
        };
        self.text += open;
        match &items[..] {
            [only @ Code::Group { .. }] => self.put(only, indent),
            _ => self.put_on_own_lines(items, indent),
        }
        self.text += close;
    }

    fn put_on_own_lines(&mut self, items: &[Code], indent: usize) {
        for (index, item) in items.iter().enumerate() {
            self.text += if index == 0 { "" } else { "," };
            self.new_line(indent + INDENT);
            self.put(item, indent + INDENT);
        }
        if self.language == Language::Python {
            self.text += ",";
            self.new_line(indent);
        }
    }

    fn new_line(&mut self, indent: usize) {
        self.text += "\n";
        self.line_start = self.text.len();
        self.text += &" ".repeat(indent);
    }

    fn fits(&self, code: &Code) -> bool {
        let room = WIDTH.checked_sub(self.text.len() - self.line_start + ");".len());
        room.and_then(|room| room_after(code, room)).is_some()
    }
}

/// Stops as soon as there is none.
fn room_after(code: &Code, room: usize) -> Option<usize> {
    match code {
        Code::Word(word) => room.checked_sub(word.len()),
        Code::Group { open, items, close } => {
            let commas = ", ".len() * items.len().saturating_sub(1);
            let room = room.checked_sub(open.len() + commas + close.len())?;
            items.iter().try_fold(room, |room, item| room_after(item, room))
        }
    }
}
