//! What a sender or a destination can make the server hold, and whom it can make wait. `--nocapture` prints the figures.

mod door;
mod events;
mod fingerprints;
mod replies;
mod senders;

use std::time::{Duration, Instant};

use crate::support::*;

const MIB: usize = 1 << 20;
const JSON: &str = "application/json";

/// The most that the server has ever held.
#[track_caller]
fn assert_peak_under(rig: &Rig, megabytes: usize, what: &str) {
    let status = std::fs::read_to_string(format!("/proc/{}/status", rig.server().pid())).unwrap();
    let kilobytes = |field: &str| -> usize {
        status.lines().find_map(|line| line.strip_prefix(field)?.trim().strip_suffix(" kB")).unwrap().parse().unwrap()
    };
    // The program's own code is left out: unoptimised, it is several times a release's.
    let peak = (kilobytes("VmHWM:") - kilobytes("RssFile:")) / 1024;
    println!("{what}: {peak} MB");
    assert!(peak < megabytes, "{what} took {peak} MB");
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

#[track_caller]
fn post(rig: &Rig, content_type: &str, body: &str) -> Reply {
    let headers = [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", content_type)];
    rig.browser().request("POST", "/hooks/campaign", &headers, body.as_bytes())
}

/// The usual event, with one more field.
fn event_with(key: &str, name: &str, json: &str) -> String {
    format!(r#"{{"{name}":{json},{}"#, &event(key).to_string()[1..])
}

fn list_of(item: &str, count: usize) -> String {
    format!("[{}]", vec![item; count].join(","))
}

/// A workflow `other`, with one stage at the practice CRM through a destination of its own.
const OTHER: &str = r#"
[destinations.other]
kind = "http"
base_url = "$CRM_URL"
create = { path = "/tasks", id = "/id" }

[workflows.other]
source = { kind = "bearer", secret = "$SECRET" }
key = ["/request_id"]
owner = "ops"
stages = [{ name = "task", destination = "other", body = { ref = "{{ reference }}" } }]
"#;

/// How long an event of `other` takes from its arrival to its effect.
fn time_other(rig: &Rig, key: usize) -> Duration {
    let before = rig.crm.task_count();
    let run = || {
        rig.server().try_deliver("other", &event(key)).unwrap().expect(200);
        until("the other workflow's task", || rig.crm.task_count() > before);
    };
    timed(run).1
}
