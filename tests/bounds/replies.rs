//! A destination that answers with megabytes.

use std::io::{BufReader, Write};

use super::*;

/// `campaign` has one stage, at a service that gives `reply` to everything.
fn answered_with(reply: String, lines: &str) -> (Rig, Listener, Port) {
    let (port, bytes) = (Port::reserve(), Answer::text(200, reply).header("Connection", "close").to_bytes());
    let service = Listener::start(port.number, move |mut stream| {
        HttpRequest::read(&mut BufReader::new(stream))?.map_or(Ok(()), |_| stream.write_all(&bytes))
    });
    let crm = format!("base_url = 'http://127.0.0.1:{}'\ntimeout = '120s'\n{lines}", port.number);
    let setup = Setup::default().append(OTHER).crm(&crm).without("workflows.campaign.stages.1");
    // As on a small machine, where few replies are enough to occupy every thread.
    (Rig::start(setup.env("TOKIO_WORKER_THREADS", "2")), service.unwrap(), port)
}

#[test]
fn huge_replies_delay_no_other_workflow_and_take_bounded_memory() {
    let echo = list_of(&format!("\"{}\"", "x".repeat(97)), 70_000);
    let (rig, _service, _port) = answered_with(format!(r#"{{"id":"T-1","echo":{echo}}}"#), "");
    let confirmed = || rig.db.count("operations WHERE workflow = 'campaign' AND state = 'completed'") as usize;
    let (_, alone) = timed(|| rig.reach(&rig.begin(&event("first")), "completed"));
    let ids: Vec<_> = (0..16).map(|key| rig.begin(&event(key))).collect();
    let mut times = Vec::new();
    while times.is_empty() || confirmed() <= ids.len() {
        assert!(times.len() < 3000, "the replies were never all read");
        times.push(time_other(&rig, times.len()));
    }
    ids.iter().for_each(|id| drop(rig.reach(id, "completed")));
    times.sort();
    println!(
        "one reply takes {alone:.1?}; meanwhile {} other events, the slowest in {:.1?}",
        times.len(),
        times.last()
    );
    assert_peak_under(&rig, 200, "16 replies of 7 MB");
    // On a shared thread, one would wait for most of the replies.
    assert!(times.iter().all(|time| *time < 3 * alone), "{times:?} against {alone:?}");
}

#[test]
fn a_reply_of_too_many_values_proves_nothing() {
    let reply = format!(r#"{{"id":"T-1","results":[],"echo":{}}}"#, list_of("0", 3_500_000));
    let (rig, _service, _port) = answered_with(reply, LOOKUP);
    let id = rig.begin(&event(1));
    let ended = |it: &serde_json::Value| it["state"] == "completed" || it["state"] == "needs_review";
    let operation = rig.reach_where(&id, "an end", ended);
    assert_peak_under(&rig, 150, "a reply of 3,500,000 values");
    assert_eq!(attempts(&operation, 0)[..2], ["send:unknown", "lookup:inconclusive"]);
    assert!(operation.to_string().contains("more than 1000000 values"), "{operation}");
}
