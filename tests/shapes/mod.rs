//! Workflows that are more than a straight line.

mod commands;
mod conditions;
mod examples;
mod items;
mod models;
mod reads;
mod shared;
mod upkeep;
mod values;
mod waits;

use serde_json::{Value, json};

pub use self::upkeep::whole_database;
use crate::support::*;

/// Lines for the task's stage.
pub const EACH_LINE: &str = r#"
for_each = "event.lines"
item_key = "item.id"
body = { subject = "{{ item.title }}", ref = "{{ reference }}" }"#;
pub const ONCE_PER_CONTACT: &str = r#"once_per = "event.contact.email""#;

/// The default event, with more fields.
pub fn event_with(key: &str, more: Value) -> Value {
    let mut event = event(key);
    event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    event
}

pub fn order(key: &str, lines: usize) -> Value {
    let line = |number| json!({ "id": format!("L{number}"), "title": format!("Cup {number}") });
    event_with(key, json!({ "lines": (0..lines).map(line).collect::<Vec<_>>() }))
}

fn mail_text(rig: &Rig, number: usize) -> String {
    rig.mail.messages()[number].text().trim_end().to_owned()
}

/// The operation that is the effect for one item of the first stage.
fn part(operation: &Value, item: usize) -> String {
    operation["stages"][0]["each"][item]["operation"].as_str().unwrap().to_owned()
}

fn page_text(rig: &Rig, id: &str) -> String {
    rig.sign_in("ops").get(&format!("/operations/{id}")).expect(200).text()
}

#[track_caller]
fn assert_says(text: &str, words: &[&str]) {
    words.iter().for_each(|word| assert!(text.contains(word), "no {word:?} in:\n{text}"));
}

/// Makes the CRM do `chosen` to the writes that hold `text`.
fn on_writes_of(rig: &Rig, text: &'static str, chosen: CrmMove) {
    rig.crm.on_write.by(move |write| if write.json()["subject"] == text { chosen.clone() } else { CrmMove::Ok });
}
