//! A JSON body as a URL-encoded form.

use definition::BodyEncoding;
use serde_json::Value;
use url::form_urlencoded::Serializer;

pub const CONTENT_TYPE: &str = "application/x-www-form-urlencoded";

/// Nested tables become `a[b]`. A list is `a[0]` and `a[1]`, or in a repeated form `a` twice.
pub fn encode(body: &Value, encoding: BodyEncoding) -> String {
    let mut form = Serializer::new(String::new());
    for (name, value) in body.as_object().into_iter().flatten() {
        match value {
            Value::Array(items) if encoding == BodyEncoding::RepeatedForm => {
                items.iter().for_each(|item| append(&mut form, name, item));
            }
            value => append(&mut form, name, value),
        }
    }
    // An empty body would leave without passing the gate. This too is a form with no field.
    Some(form.finish()).filter(|form| !form.is_empty()).unwrap_or_else(|| "&".to_owned())
}

fn append(form: &mut Serializer<String>, name: &str, value: &Value) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, it)| append(form, &format!("{name}[{key}]"), it)),
        Value::Array(items) => items.iter().enumerate().for_each(|(at, it)| append(form, &format!("{name}[{at}]"), it)),
        Value::Null => drop(form.append_pair(name, "")),
        Value::String(text) => drop(form.append_pair(name, text)),
        other => drop(form.append_pair(name, &other.to_string())),
    }
}
