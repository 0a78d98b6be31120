use serde::Serialize;
use serde_json::Value;

/// JSON for programs: each sentence is its English string, where the window gets both languages.
pub fn plain_json(value: &impl Serialize) -> Value {
    let mut json = serde_json::to_value(value).unwrap_or_default();
    flatten_sentences(&mut json);
    json
}

fn flatten_sentences(json: &mut Value) {
    match json {
        Value::Object(fields) if fields.len() == 2 && fields.contains_key("en") && fields.contains_key("zh") => {
            *json = fields["en"].take();
        }
        Value::Object(fields) => fields.values_mut().for_each(flatten_sentences),
        Value::Array(items) => items.iter_mut().for_each(flatten_sentences),
        _ => {}
    }
}
