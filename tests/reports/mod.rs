//! Reports, operator time, exports and metrics.

mod effort;
mod exports;
mod figures;
mod history;
mod holds;
mod pages;

use serde_json::Value;

use crate::support::*;

/// A CSV file's lines, the header first.
#[track_caller]
fn sheet(browser: &Browser, path: &str) -> Vec<Vec<String>> {
    let reply = browser.get(path).expect(200);
    assert_eq!(reply.header("content-type"), Some("text/csv; charset=utf-8"));
    let text = reply.body.strip_prefix('\u{FEFF}').expect("a byte order mark");
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_deserialize().map(Result::unwrap).collect()
}

#[track_caller]
fn column(lines: &[Vec<String>], name: &str) -> Vec<String> {
    let at = lines[0].iter().position(|header| header == name).unwrap();
    lines[1..].iter().map(|line| line[at].clone()).collect()
}

#[track_caller]
fn metrics(rig: &Rig, query: &str) -> Value {
    rig.api().get(&format!("/metrics?{query}")).expect(200).json()
}

/// An operation whose mail may or may not have left.
#[track_caller]
fn lose_mail_reply(rig: &Rig, key: &str) -> String {
    rig.mail.on_message.next([MailMove::LoseReply]);
    let id = rig.begin(&event(key));
    rig.held(&id, "outcome_unknown");
    id
}

#[track_caller]
fn resolve(operator: &Browser, id: &str) {
    let finding = [("finding", "applied"), ("external_id", &id[3..11]), ("note", "In the mail log.")];
    operator.submit(&action(id, "mail", "resolve"), &finding).expect(303);
}
