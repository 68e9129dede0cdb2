//! Concurrency, retries, pauses and stopping.

use crate::support::*;

#[test]
fn calls_run_at_once_up_to_the_destinations_concurrency() {
    let rig = Rig::start(Setup::default().crm("concurrency = 4"));
    rig.crm.on_write.usually(CrmMove::HoldReply);
    (1..=20).for_each(|key| drop(rig.begin(&event(key))));
    until("four calls", || rig.crm.task_count() == 4);
    assert_eq!(rig.db.count("operations WHERE state = 'received'"), 16);
    rig.crm.release();
    assert_eq!((rig.settled_effects(), rig.crm.peak_concurrency()), ((20, 20), 4));
}

#[test]
fn a_dead_destination_holds_up_no_other() {
    let rig = Rig::start(Setup::default().mail("concurrency = 2\ntimeout = \"5m\""));
    rig.mail.on_session.usually(SessionMove::Hang(Phase::Greeting));
    (1..=50).for_each(|key| drop(rig.begin(&event(key))));
    until("every task", || rig.crm.task_count() == 50);
    assert_eq!(rig.db.count("attempts WHERE destination = 'mail'"), 2);
}

#[test]
fn a_destination_that_refuses_connections_is_not_hammered() {
    let closed = Port::reserve();
    let settings = format!("base_url = 'http://127.0.0.1:{}'\nconcurrency = 2", closed.number);
    let rig = Rig::start(Setup::default().crm(&settings));
    (1..=6).for_each(|key| drop(rig.begin(&event(key))));
    until("six tries", || rig.db.count("attempts WHERE cause = 'unreachable'") >= 6);
    let gaps = "(SELECT started_at - lag(started_at, 2) OVER (ORDER BY started_at) AS gap FROM attempts) AS gaps";
    assert_eq!(rig.db.count(&format!("{gaps} WHERE gap < interval '1 second'")), 0);
}

#[test]
fn each_destination_retries_by_its_own_policy_and_then_holds() {
    let retry = |attempts| format!(r#"retry = {{ attempts = {attempts}, first = "50ms", max = "50ms" }}"#);
    let rig = Rig::start(Setup::default().crm(&retry(5)).mail(&retry(2)));
    rig.crm.on_write.next(vec![CrmMove::Refuse(Answer::status(429)); 4]);
    rig.mail.on_message.usually(MailMove::Refuse("451 later".into()));
    let operation = rig.held(&rig.begin(&event("S-100")), "retries_exhausted");
    assert_eq!((attempts(&operation, 0).len(), attempts(&operation, 1).len()), (5, 2));
    assert_eq!((rig.settled_effects(), rig.crm.writes().len(), rig.mail.offered()), ((1, 0), 5, 2));
}

#[test]
fn a_backlog_is_shared_by_several_servers_and_sent_once() {
    let setup = Setup::default().crm(r#"retry = { attempts = 2, first = "1h", max = "1h" }"#);
    let rig = Rig::start(setup.crm("concurrency = 4\ntimeout = \"10m\""));
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(429)));
    let ids: Vec<_> = (1..=120).map(|key| rig.begin(&event(key))).collect();
    assert_eq!(rig.settled_effects(), (0, 0));
    rig.crm.on_write.usually(CrmMove::HoldReply);
    (0..2).for_each(|_| drop(rig.serve()));
    rig.db.shift_clock("1 hour");

    // A server makes four calls at once, so twelve take all three.
    until("every server to have its share under way", || rig.crm.task_count() >= 12);
    rig.crm.release();

    assert_eq!((rig.settled_effects(), rig.crm.writes().len(), rig.crm.peak_concurrency()), ((120, 120), 240, 12));
    let mailed: Vec<_> = rig.mail.messages().iter().filter_map(Message::reference).collect();
    for id in ids {
        let stages = rig.reach(&id, "completed")["stages"].take();
        assert_eq!(rig.crm.tasks_with(stages[0]["reference"].as_str().unwrap()).len(), 1);
        assert_eq!(mailed.iter().filter(|reference| stages[1]["reference"] == **reference).count(), 1);
    }
}

#[test]
fn a_graceful_stop_records_the_call_under_way_and_starts_no_other() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::HoldReply]);
    let id = rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    let server = rig.server();
    server.signal(Signal::SIGTERM);
    until("the server to stop taking events", || !server.is_healthy());
    assert_eq!(server.exit_status(), None);
    rig.crm.release();
    assert!(server.wait().success());
    assert_eq!(
        (rig.db.value("SELECT string_agg(outcome, ',') FROM attempts"), rig.effects()),
        ("confirmed".into(), (1, 0))
    );
    rig.serve();
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_second_signal_stops_at_once() {
    let rig = Rig::start(Setup::default().crm(r#"timeout = "10m""#));
    rig.crm.on_write.next([CrmMove::Hang]);
    rig.begin(&event("S-100"));
    let server = rig.server();
    server.signal(Signal::SIGTERM);
    until("the server to stop taking events", || !server.is_healthy());
    server.terminate();
    assert_eq!(rig.db.count("attempts WHERE ended_at IS NULL"), 1);
}
