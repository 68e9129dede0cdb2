//! What a workflow's callback is told.

use std::collections::BTreeSet;

use data_encoding::BASE64;
use ring::hmac;

use super::{receiver::*, *};

const KEYS: [&[u8]; 2] = [b"the new key, for the tests only", b"the old key, for the tests only"];

fn callback(receiver: &Receiver) -> String {
    let [new, old] = KEYS.map(|key| BASE64.encode(key));
    let retry = r#"{ attempts = 3, first = "100ms", max = "100ms" }"#;
    format!(r#"callback = {{ url = "{}", secret = ["whsec_{new}", "whsec_{old}"], retry = {retry} }}"#, receiver.url())
}

fn assert_signed(request: &HttpRequest) {
    let (id, time) = (request.header("webhook-id").unwrap(), request.header("webhook-timestamp").unwrap());
    let signed = [format!("{id}.{time}.").as_bytes(), &request.body].concat();
    let sign =
        |key| format!("v1,{}", BASE64.encode(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), &signed).as_ref()));
    assert_eq!(request.header("webhook-signature").unwrap(), KEYS.map(sign).join(" "));
    assert!(chrono::Utc::now().timestamp().abs_diff(time.parse().unwrap()) < 300);
}

#[test]
fn an_approval_a_hold_and_the_end_are_each_announced_and_signed() {
    let receiver = Receiver::start();
    let rig = Rig::start(Setup::default().external().stage(0, "approval = true").workflow(&callback(&receiver)));
    let id = rig.begin(&event("S-100"));
    approve(&rig, &id, "task");
    receiver.wait_for(1);
    let attempt = claim(&rig, &id);
    report(&rig, &attempt, json!({ "outcome": "unknown" })).expect(200);
    receiver.wait_for(2);
    report(&rig, &attempt, confirmed("1")).expect(200);
    receiver.wait_for(3);
    drained(&rig);

    let requests = receiver.requests();
    requests.iter().for_each(assert_signed);
    let types: Vec<_> = requests.iter().map(|request| request.json()["type"].clone()).collect();
    assert_eq!(types, ["operation.approved", "operation.held", "operation.finished"]);
    let held = json!({ "operation": id, "workflow": "campaign", "stage": "task", "state": "needs_review", "reason": "outcome_unknown" });
    assert_eq!(requests[1].json()["data"], held);
    assert_eq!(requests[2].json()["data"]["state"], "completed");
    assert_eq!(requests[0].target, "/hook?sig=part-of-the-secret");
}

#[test]
fn a_failed_callback_is_repeated_unchanged_within_bounds() {
    use Response::*;
    let receiver = Receiver::scripted([Drop, Status(200), Status(410), Status(500)]);
    let rig = Rig::start(Setup::default().workflow(&callback(&receiver)));
    for (key, so_far) in [("recovers", 2), ("gone", 3), ("broken", 6)] {
        rig.begin(&event(key));
        receiver.wait_for(so_far);
        drained(&rig);
        assert_eq!(receiver.requests().len(), so_far, "{key}");
    }
    let requests = receiver.requests();
    requests.iter().for_each(assert_signed);
    let distinct: BTreeSet<_> = requests.iter().map(|it| (it.header("webhook-id"), &it.body)).collect();
    assert_eq!(distinct.len(), 3);
    assert!(rig.log().contains("a callback failed") && !rig.log().contains("part-of-the-secret"));

    rig.db.shift_clock("31 days");
    until("old announcements to be forgotten", || rig.db.count("announcements") + rig.db.count("dispatches") == 0);
}

#[test]
fn a_callback_that_a_crash_cut_off_is_sent_again() {
    let receiver = Receiver::scripted([Response::Hang, Response::Status(204)]);
    let rig = Rig::start(Setup::default().workflow(&callback(&receiver)));
    rig.begin(&event("S-100"));
    receiver.wait_for(1);
    rig.restart();
    rig.db.shift_clock("1 minute");
    let requests = receiver.wait_for(2);
    assert_eq!(requests[0].header("webhook-id"), requests[1].header("webhook-id"));
}

#[test]
fn a_dead_url_delays_nothing_else_and_two_servers_send_each_callback_once() {
    let (dead, alive, chat) = (Receiver::scripted([Response::Hang]), Receiver::start(), Receiver::start());
    let other = r#"
        source = { kind = "bearer", secret = "$SECRET" }
        key = ["/request_id"]
        stages = [{ name = "task", destination = "crm", body = { ref = "{{ reference }}" } }]"#;
    let setup = Setup::default().workflow(&callback(&alive)).set("workflows.other", other);
    let setup = setup.set("workflows.other", &callback(&dead));
    let rig = Rig::start(setup.set("notifications", &format!("webhook = '{}'", chat.url())));
    rig.serve();
    for number in 0..80 {
        rig.server().try_deliver("other", &event(number)).unwrap().expect(200);
    }
    dead.wait_for(8);
    (0..20).for_each(|number| drop(rig.begin(&event(number))));
    rig.begin(&event(""));
    alive.wait_for(21);
    chat.wait_for(1);
    assert!(dead.requests().len() < 80, "the others waited for the dead URL's backlog");
    until("each to be recorded", || {
        rig.db.count("dispatches WHERE route = 'callback:campaign' AND outcome = 'sent'") == 21
    });
    assert_eq!(alive.requests().len(), 21);
}

#[test]
fn a_callback_that_could_not_work_is_refused_at_the_start() {
    for (settings, words) in [
        ("url = 'example.com/private', secret = 'whsec_c2VjcmV0'", "is not a web address"),
        ("url = 'https://example.com', secret = 'private words'", "whsec_ and then base 64"),
    ] {
        let text = Setup::default().workflow(&format!("callback = {{ {settings} }}"));
        let error = Rig::new(text).run(&["serve"]).failed();
        assert!(error.contains(words) && !error.contains("private"), "{error}");
    }
}

#[test]
fn addresses_in_variables_that_are_not_set_pass_an_offline_check_but_not_serve() {
    let setup = Setup::default().workflow("callback = { url = { env = 'UNSET_URL' }, secret = { env = 'UNSET_KEY' } }");
    let rig = Rig::new(setup.set("notifications", "webhook = { env = 'UNSET_CHAT' }"));
    assert!(rig.run(&["check", "--offline"]).ok().contains("UNSET_CHAT, UNSET_KEY, UNSET_URL"));
    assert!(rig.run(&["serve"]).failed().contains("is not set"));
}
