//! JSON that is safe to print.

use serde::Serialize;

/// A document for programs.
pub fn json_text(value: &impl Serialize) -> String {
    inert_json(&format!("{:#}\n", tokenpace_core::plain_json(value)))
}

/// Escapes the control characters that JSON allows, since a terminal obeys those too.
pub fn inert_json(json: &str) -> String {
    let is_control = |character| matches!(character, '\u{7F}'..='\u{9F}');
    let (mut escaped, mut from) = (String::with_capacity(json.len()), 0);
    for (at, control) in json.char_indices().filter(|(_, character)| is_control(*character)) {
        escaped.extend([&json[from..at], &format!("\\u{:04x}", u32::from(control))]);
        from = at + control.len_utf8();
    }
    escaped + &json[from..]
}
