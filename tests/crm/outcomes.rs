//! What each answer to a write proves.

use std::{
    io::Read,
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use super::*;
use crate::mail::fronts::Certificate;

#[test]
fn a_success_confirms_with_its_exact_id() {
    let rig = Rig::start(task_only().crm(r#"headers = { X-Api-Key = "key-of-the-crm" }"#));
    let bodies = [
        (r#"{"id": 9007199254740993}"#, "9007199254740993"),
        (r#"{"id": 123456789012345678901234567890}"#, "123456789012345678901234567890"),
        ("\u{feff}{\"id\": \"007\"}", "007"),
    ];
    for (body, expected) in bodies {
        rig.crm.on_write.next([CrmMove::SaveThen(Answer::text(200, body))]);
        let operation = rig.reach(&rig.begin(&event(expected)), "completed");
        assert_eq!(external_id(&operation), expected);
        assert_eq!(attempts(&operation, 0), ["send:confirmed"]);
    }
    let write = &rig.crm.writes()[0];
    assert_eq!((write.method.as_str(), write.path()), ("POST", "/tasks"));
    assert_eq!(write.header("x-api-key"), Some("key-of-the-crm"));
    assert_eq!(write.header("content-type"), Some("application/json"));
    assert_eq!(write.json()["subject"], "Call Begoña Muñoz");
    assert_eq!(rig.settled_effects(), (3, 0));
}

#[test]
fn an_answer_that_proves_nothing_is_never_repeated() {
    let rig = Rig::start(task_only());
    let saved_then = |status| CrmMove::SaveThen(Answer::status(status).header("Location", "/tasks"));
    let mut moves = Vec::from([301, 302, 307, 308, 408, 409, 500, 502, 503, 504, 200, 202].map(saved_then));
    let unreadable = ["<html>", "", r#"{"id": null}"#, r#"{"id": " "}"#, r#"{"id": "a\u0000"}"#, r#"{"id": {}}"#];
    moves.extend(unreadable.map(|body| CrmMove::SaveThen(Answer::text(201, body))));
    moves.push(CrmMove::SaveThen(Answer::json(201, &json!({ "id": 1, "padding": "x".repeat(9 << 20) }))));
    moves.extend([CrmMove::LoseReply, CrmMove::CutReply]);
    for (number, fault) in moves.iter().enumerate() {
        rig.crm.on_write.next([fault.clone()]);
        let operation = rig.held(&rig.begin(&event(number)), "outcome_unknown");
        assert_eq!(attempts(&operation, 0), ["send:unknown"], "fault {number}");
    }
    assert_eq!(rig.settled_effects(), (moves.len(), 0));
    assert_eq!((rig.crm.writes().len(), rig.crm.searches().len()), (moves.len(), 0), "a redirect was followed");
}

#[test]
fn a_timeout_is_unknown() {
    let rig = Rig::start(task_only().crm(r#"timeout = "3s""#));
    rig.crm.on_write.next([CrmMove::Hang]);
    let operation = rig.held(&rig.begin(&event("S-100")), "outcome_unknown");
    assert_eq!(attempts(&operation, 0).last().unwrap(), "send:unknown");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn a_lasting_refusal_holds_with_the_destinations_words_and_none_of_our_secrets() {
    let settings = "headers = { Authorization = \"Bearer key-of-the-crm\" }\nerror = \"/errors/*/text\"";
    let rig = Rig::start(task_only().crm(settings));
    for status in [400, 401, 403, 404, 410, 422] {
        let errors = [json!({ "text": "key-of-the-crm may not\u{0} do that" }), json!({ "text": "é".repeat(3000) })];
        rig.crm.on_write.next([CrmMove::Refuse(Answer::json(status, &json!({ "errors": errors })))]);
        let id = rig.begin(&event(status));
        assert_eq!(attempts(&rig.held(&id, "refused"), 0), ["send:not_applied"]);
        let detail = details(&rig, &id);
        assert!(detail.starts_with(&format!("HTTP {status}: [secret] may not do that; é")), "{detail}");
        assert_eq!(detail.chars().count(), 2000);
    }
    assert_eq!(rig.crm.writes().len(), 6);
    assert!(!rig.log().contains("key-of-the-crm"));
}

#[test]
fn a_passing_refusal_is_retried_a_bounded_number_of_times() {
    let rig = Rig::start(task_only().crm(r#"not_applied = [{ status = 503, body_contains = "maintenance" }]"#));
    let maintenance = CrmMove::Refuse(Answer::text(503, "down for maintenance"));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(429)), maintenance.clone()]);
    let operation = rig.reach(&rig.begin(&event("passes")), "completed");
    assert_eq!(attempts(&operation, 0), ["send:not_applied", "send:not_applied", "send:confirmed"]);

    rig.crm.on_write.next([CrmMove::Refuse(Answer::text(503, "upstream timed out"))]);
    rig.held(&rig.begin(&event("other words")), "outcome_unknown");

    rig.crm.on_write.usually(maintenance);
    assert_eq!(attempts(&rig.held(&rig.begin(&event("lasts")), "retries_exhausted"), 0).len(), 3);
    assert_eq!((rig.crm.task_count(), rig.crm.writes().len()), (1, 7));
}

#[test]
fn retry_after_is_obeyed_in_seconds_and_as_a_date() {
    let rig = Rig::start(task_only());
    let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
    for (key, wait) in [("seconds", "3600"), ("date", &in_an_hour), ("absurd", "18446744073709551615")] {
        rig.crm.on_write.next([CrmMove::Refuse(Answer::status(429).header("Retry-After", wait))]);
        let id = rig.begin(&event(key));
        let waits = format!("operations WHERE id = '{id}' AND due_at > db_now() + interval '50 minutes'");
        until("the retry to be put off", || rig.db.count(&waits) == 1);
    }
    assert_eq!(rig.settled_effects(), (0, 0));
    rig.db.shift_clock("25 hours");
    until("the retries", || rig.crm.task_count() == 3);
}

#[test]
fn a_refused_connection_proves_that_nothing_was_done() {
    let rig = Rig::start(task_only());
    rig.crm.listener.go_down();
    let id = rig.begin(&event("S-100"));
    assert_eq!(attempts(&rig.held(&id, "retries_exhausted"), 0), ["send:not_applied"; 3]);
    assert!(details(&rig, &id).to_lowercase().contains("connection refused"));
}

#[test]
fn a_tls_handshake_that_fails_or_hangs_proves_that_nothing_was_done() {
    let hangs = Arc::new(Mutex::new([false, true].into_iter()));
    let server = Listener::start(0, move |mut stream| {
        let hangs = hangs.lock().unwrap().next() == Some(true);
        if hangs { stream.read_to_end(&mut Vec::new()).map(drop) } else { Ok(()) }
    });
    let server = server.unwrap();
    let authority = Certificate::of("127.0.0.1");
    let address = format!("https://127.0.0.1:{}", server.port());
    let rig = Rig::new(
        task_only().crm(&format!("base_url = '{address}'\nca_file = 'ca.pem'\ntimeout = '2s'\ngrace = '30s'")),
    );
    rig.write("ca.pem", authority.pem);
    rig.serve();
    let operation = rig.held(&rig.begin(&event("S-100")), "retries_exhausted");
    assert_eq!(attempts(&operation, 0), ["send:not_applied"; 3]);
}

#[test]
fn https_needs_a_certificate_that_is_trusted() {
    let (genuine, other) = (Certificate::of("127.0.0.1"), Certificate::of("127.0.0.1"));
    let rig = Rig::new(task_only());
    let front = genuine.in_front_of(rig.crm.listener.port(), "implicit");
    rig.reconfigure(|setup| setup.crm(&format!("base_url = 'https://127.0.0.1:{}'\nca_file = 'ca.pem'", front.port())));
    rig.write("ca.pem", other.pem);
    rig.serve();
    let id = rig.begin(&event("untrusted"));
    assert_eq!(attempts(&rig.held(&id, "retries_exhausted"), 0), ["send:not_applied"; 3]);
    assert!(details(&rig, &id).contains("certificate"));

    rig.write("ca.pem", genuine.pem);
    rig.restart();
    rig.reach(&rig.begin(&event("trusted")), "completed");
    assert_eq!(rig.crm.writes().len(), 1);
}

#[test]
fn nothing_is_written_by_a_process_that_wakes_after_its_deadline() {
    let contacts = r#"contacts = { path = "/contacts?email={{ email }}", results = "/results", id = "/id", email = "/email", attach = { contact = "{{ contact_id }}" } }"#;
    let setup =
        task_only().crm(contacts).crm("timeout = '3s'").stage(0, r#"contact_email = "{{ event.contact.email }}""#);
    let rig = Rig::start(setup.crm("retry = { attempts = 1 }"));
    rig.crm.on_search.next([SearchMove::HoldReply]);
    let id = rig.begin(&event("S-100"));
    until("the search that precedes the write", || rig.crm.searches().len() == 1);
    rig.server().freeze();
    rig.crm.release();
    until("the deadline to pass", || rig.db.count("attempts WHERE deadline < db_now()") == 1);
    rig.server().signal(Signal::SIGCONT);
    rig.reach(&id, "needs_review");
    assert_eq!(rig.settled_effects(), (0, 0));
    assert!(rig.crm.writes().is_empty());
}

#[test]
fn a_resend_under_an_idempotency_key_repeats_key_and_bytes() {
    let rig = Rig::start(task_only().crm(IDEMPOTENCY));
    rig.crm.set(|traits| traits.idempotency_window = Duration::from_secs(3600));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    let operation = rig.reach(&rig.begin(&event("S-100")), "completed");
    let writes = rig.crm.writes();
    let key = format!("{}.v1", operation["stages"][0]["reference"].as_str().unwrap());
    assert_eq!(writes.iter().map(|write| write.header("idempotency-key").unwrap()).collect::<Vec<_>>(), [&key, &key]);
    assert_eq!(writes[0].body, writes[1].body);
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn a_duplicate_answer_means_look_it_up() {
    let rig = Rig::start(task_only().crm(LOOKUP).crm(UNIQUE_REFERENCE));
    rig.crm.set(|traits| traits.unique_reference = true);
    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.crm.on_search.next([SearchMove::Answer(Answer::json(200, &json!({ "results": [] })))]);
    let operation = rig.reach(&rig.begin(&event("S-100")), "completed");
    assert_eq!(attempts(&operation, 0), ["send:unknown", "lookup:absent", "send:unknown", "lookup:found"]);
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn a_rate_spreads_the_calls_out() {
    let rig = Rig::start(task_only().crm(r#"rate = { calls = 2, per = "2s" }"#));
    let ids: Vec<_> = (1..=5).map(|key| rig.begin(&event(key))).collect();
    ids.iter().for_each(|id| drop(rig.reach(id, "completed")));
    let spread = rig.db.value("SELECT max(started_at) - min(started_at) > interval '3 seconds' FROM attempts");
    assert_eq!(spread, true, "five calls began within three seconds");
}
