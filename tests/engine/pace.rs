//! Reserving ahead at a fast destination, and rates among several servers.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use serde_json::json;

use crate::support::*;

fn task_only() -> Setup {
    Setup::default().workflow("stages = [{ name = 'task', destination = 'crm', body = { ref = '{{ reference }}' } }]")
}

/// `count` operations that fall due together.
fn backlog(rig: &Rig, count: usize) {
    rig.db.execute("INSERT INTO pauses VALUES ('crm', true, now(), 'test')");
    (1..=count).for_each(|key| drop(rig.begin(&event(key))));
    rig.db.execute("DELETE FROM pauses");
}

/// The CRM answers the first 200 writes at once, and the rest by `then`.
fn fast_until(rig: &Rig, then: CrmMove) {
    rig.crm.on_write.next(vec![CrmMove::Ok; 200]);
    rig.crm.on_write.usually(then);
    backlog(rig, 260);
}

#[test]
fn what_was_reserved_ahead_is_withdrawn_when_a_fast_destination_stalls() {
    let rig = Rig::start(
        task_only().crm("concurrency = 2\ntimeout = '10m'\nretry = { attempts = 1, first = '1s', max = '1s' }"),
    );
    fast_until(&rig, CrmMove::HoldReply);
    until("only the calls under way to stay reserved", || {
        rig.db.count("attempts WHERE cause = 'never_made'") > 0 && rig.db.count("attempts WHERE ended_at IS NULL") == 2
    });
    assert_eq!(rig.crm.task_count(), 202);
    rig.crm.on_write.usually(CrmMove::Ok);
    rig.crm.release();
    until("them all", || rig.db.count("operations WHERE state = 'completed'") == 260);
    assert_eq!((rig.crm.writes().len(), rig.crm.peak_concurrency()), (260, 2));
}

#[test]
fn what_was_reserved_ahead_is_not_sent_into_an_outage() {
    let rig = Rig::start(task_only().crm("concurrency = 2\nrest_after = 3"));
    fast_until(&rig, CrmMove::Refuse(Answer::status(503)));
    until("a rest", || rig.db.count("outages") == 1 && rig.db.count("attempts WHERE ended_at IS NULL") == 0);
    let doubts = rig.db.count("attempts WHERE outcome = 'unknown' AND started_at <= (SELECT since FROM outages)");
    assert!((3..=5).contains(&doubts), "{doubts}");
}

#[test]
fn a_shared_rate_holds_among_servers() {
    let rig = Rig::start(task_only().crm("rate = { calls = 8, per = '4s', shared = true }"));
    let calls = Arc::new(Mutex::new(Vec::new()));
    let noted = calls.clone();
    rig.crm.on_write.by(move |_| (noted.lock().unwrap().push(Instant::now()), CrmMove::Ok).1);
    (0..2).for_each(|_| drop(rig.serve()));
    backlog(&rig, 14);
    until("them all", || rig.db.count("operations WHERE state = 'completed'") == 14);
    let calls = calls.lock().unwrap();
    assert_eq!(calls.len(), 14);
    // A busy machine can delay the CRM's own reading of the clock.
    assert!(calls.windows(9).all(|nine| nine[8] - nine[0] > Duration::from_millis(3500)), "{calls:?}");
}

#[test]
fn outside_reservations_take_turns_at_a_shared_rate() {
    let rig = Rig::start(
        task_only()
            .external()
            .crm("timeout = '1d'\nclaim_within = '1d'\nrate = { calls = 1, per = '1h', shared = true }"),
    );
    let apis = [rig.api(), (rig.serve(), rig.api()).1];
    let ids = [1, 2].map(|key| rig.begin(&event(key)));
    let reserve = |at: usize| apis[at].post_json(&action(&ids[at], "task", "reserve"), &json!({}));
    reserve(0).expect(201);
    let refused = reserve(1).expect(409).json();
    assert_eq!(
        (&refused["code"], &refused["retryable"], rig.db.count("attempts")),
        (&json!("rate_limited"), &json!(true), 1)
    );
    // A refusal for another cause needs no turn.
    assert_eq!(reserve(0).expect(409).json()["code"], "attempt_open");
    rig.db.shift_clock("2 hours");
    reserve(1).expect(201);
}
