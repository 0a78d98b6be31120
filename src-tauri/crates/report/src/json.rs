use serde::Serialize;

/// JSON for programs. It escapes the control characters that JSON allows, since a terminal obeys those too.
pub fn json_text(value: &impl Serialize) -> String {
    let mut text = String::new();
    for character in format!("{:#}\n", tokenpace_core::plain_json(value)).chars() {
        match character {
            '\u{7F}'..='\u{9F}' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    text
}
