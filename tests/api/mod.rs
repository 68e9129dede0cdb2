//! The API, callbacks and notifications, through the built binary.

mod callbacks;
mod drafts;
mod guard;
mod notifications;
mod reading;
pub mod receiver;
mod tools;

use serde_json::{Value, json};

use crate::support::*;

fn reserve(rig: &Rig, id: &str) -> Reply {
    rig.api().request("POST", &action(id, "task", "reserve"), &[], b"")
}

/// Gives the attempt's id.
#[track_caller]
fn claim(rig: &Rig, id: &str) -> String {
    reserve(rig, id).expect(201).json()["attempt"].as_str().unwrap().to_owned()
}

fn report(rig: &Rig, attempt: &str, body: Value) -> Reply {
    rig.api().post_json(&format!("/attempts/{attempt}/report"), &body)
}

fn confirmed(external_id: &str) -> Value {
    json!({ "outcome": "confirmed", "external_id": external_id })
}

/// Asserts that the reply is that problem, and gives it.
#[track_caller]
fn problem(reply: Reply, status: u16, code: &str) -> Value {
    assert_eq!((reply.status, reply.json()["code"].as_str()), (status, Some(code)), "{}", reply.body);
    assert_eq!(reply.header("content-type"), Some("application/problem+json"));
    assert_eq!(reply.json()["status"], status);
    reply.json()
}

#[track_caller]
fn explains(problem: &Value, words: &str) {
    assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
}

fn api_as(rig: &Rig, name: &str, scope: &str) -> Browser {
    let token = rig.run(&["token", "add", name, "--scope", scope]).ok();
    let api = Browser::new(&format!("{}/api/v1", rig.server().origin));
    api.with_header("Authorization", &format!("Bearer {}", token.trim()))
}

#[track_caller]
fn approve(rig: &Rig, id: &str, stage: &str) {
    rig.sign_in("approver").submit(&action(id, stage, "approve"), &[]).expect(303);
}

fn set_paused(rig: &Rig, destination: &str, paused: bool) {
    rig.db.execute(&format!(
        "INSERT INTO pauses VALUES ('{destination}', {paused}, db_now(), 'ops')
         ON CONFLICT (destination) DO UPDATE SET paused = {paused}, changed_at = db_now()"
    ));
}
