//! Events as real senders post them, the list of arrivals, and importing keys.

mod arrivals;
mod batches;
mod forms;
mod import;
mod kinds;
mod properties;

use serde_json::{Value, json};

use crate::support::*;

const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";

type Pairs<'a> = &'a [(&'a str, &'a str)];

/// One task for each request, with this as its subject.
fn one_task(subject: &str) -> Setup {
    Setup::default()
        .without("workflows.campaign.stages.1")
        .stage(0, &format!("body = {{ subject = {} }}", json!(subject)))
}

fn subjects(rig: &Rig) -> Vec<Value> {
    rig.settled_effects();
    rig.crm.tasks().iter().map(|task| task.body["subject"].clone()).collect()
}

fn post_with(rig: &Rig, headers: Pairs, body: impl AsRef<[u8]>) -> Reply {
    let bearer = format!("Bearer {SECRET}");
    rig.browser().request("POST", "/hooks/campaign", &[headers, &[("Authorization", &bearer)]].concat(), body.as_ref())
}

fn post(rig: &Rig, content_type: &str, body: impl AsRef<[u8]>) -> Reply {
    post_with(rig, &[("Content-Type", content_type)], body)
}

fn form(fields: Pairs) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

#[track_caller]
fn outcome(reply: Reply) -> Value {
    reply.json()["outcome"].clone()
}

#[track_caller]
fn outcomes(reply: Reply) -> Vec<Value> {
    reply.expect(200).json()["events"].as_array().unwrap().iter().map(|it| it["outcome"].clone()).collect()
}

/// Each part is its `Content-Disposition` after the word `form-data`, and its bytes.
pub fn multipart(boundary: &str, parts: &[(&str, &[u8])]) -> (String, Vec<u8>) {
    let part = |(about, bytes): &(&str, &[u8])| {
        [format!("--{boundary}\r\nContent-Disposition: form-data; {about}\r\n\r\n").as_bytes(), bytes, b"\r\n"].concat()
    };
    let body = parts.iter().flat_map(part).chain(format!("--{boundary}--\r\n").bytes()).collect();
    (format!("multipart/form-data; boundary={boundary}"), body)
}
