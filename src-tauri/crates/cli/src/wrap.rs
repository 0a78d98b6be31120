//! Breaking text into lines: English between words, and Chinese between characters too.

use console::measure_text_width;

const NEVER_FIRST: &str = " ，。、；：？！）”’》…,.;:?!)]%";
const NEVER_LAST: &str = "（“‘《([";

/// The parts that stay whole, each with the spaces that follow it.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let is_wide = |character: char| ('\u{2E80}'..='\u{FFEF}').contains(&character);
    let may_break = move |before: char, after: char| match before {
        ' ' => after != ' ',
        _ => (is_wide(before) || is_wide(after)) && !NEVER_FIRST.contains(after) && !NEVER_LAST.contains(before),
    };
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let ends = pairs.filter(move |&(before, (_, after))| may_break(before, after)).map(|(_, (at, _))| at);
    let mut start = 0;
    ends.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

/// Lines of at most `room` columns, but for a piece that is wider. All but the first start `indent` columns in.
pub fn wrap(text: &str, room: usize, indent: usize) -> String {
    // No character has more columns than bytes.
    if text.len() <= room {
        return text.into();
    }
    let (mut lines, mut used) = (String::new(), 0);
    for piece in pieces(text) {
        if used > 0 && used + measure_text_width(piece.trim_end()) > room {
            lines.truncate(lines.trim_end().len());
            lines.push('\n');
            lines.push_str(&" ".repeat(indent));
            used = 0;
        }
        lines.push_str(piece);
        used += measure_text_width(piece);
    }
    lines
}
