//! A decision rests on settings and on people, and stops counting when they change.

use serde_json::json;

use crate::support::*;

const SETTLES: &str = r#"settles_within = "1s""#;

fn pause(rig: &Rig, destination: &str) {
    rig.db.execute(&format!("INSERT INTO pauses VALUES ('{destination}', true, now(), 'ops')"));
}

fn unpause(rig: &Rig) {
    rig.db.execute("DELETE FROM pauses");
}

/// As truthful as before, but the reference is now in another field.
fn searching_another_field(setup: Setup) -> Setup {
    let lookup = LOOKUP.replace("?ref={{ reference }}", "?ref=new-{{ reference }}").replace("\"/ref\"", "\"/ref2\"");
    setup.crm(&lookup).stage(0, r#"body = { ref2 = "{{ reference }}" }"#)
}

/// The task is saved, and its server dies before the reply.
fn interrupted(setup: Setup) -> (Rig, String) {
    let rig = Rig::start(setup);
    rig.crm.on_write.next([CrmMove::Hang]);
    let id = rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    rig.kill();
    rig.db.shift_clock("1 minute");
    (rig, id)
}

#[test]
fn a_changed_lookup_proves_no_absence() {
    let (rig, id) = interrupted(Setup::default().crm(LOOKUP).crm(SETTLES));
    rig.reconfigure(searching_another_field);
    rig.serve();
    assert!(attempts(&rig.held(&id, "outcome_unknown"), 0).contains(&"lookup:absent".to_owned()));
    assert_eq!(rig.crm.writes().len(), 1);
}

#[test]
fn no_protection_covers_a_send_that_went_to_another_host_or_under_another_header() {
    let port = Port::reserve();
    let other = Crm::start(port.number).unwrap();
    let moved = format!("base_url = \"{}\"", other.url());
    let header = IDEMPOTENCY.replace("Idempotency-Key", "Request-Id");
    for (protections, change) in [
        ([LOOKUP, SETTLES], &moved),
        ([LOOKUP, UNIQUE_REFERENCE], &moved),
        ([IDEMPOTENCY, ""], &moved),
        ([IDEMPOTENCY, ""], &header),
    ] {
        let (rig, id) = interrupted(Setup::default().crm(&protections.join("\n")));
        rig.reconfigure(|setup| setup.crm(change));
        rig.serve();
        rig.held(&id, "outcome_unknown");
        assert_eq!((rig.crm.writes().len(), other.writes().len()), (1, 0), "{protections:?}, then {change}");
    }
}

#[test]
fn a_new_secret_timeout_or_schedule_keeps_the_protection() {
    let (rig, id) = interrupted(Setup::default().crm(IDEMPOTENCY));
    rig.reconfigure(|setup| setup.crm("token = \"a-new-token\"\ntimeout = \"15s\"\nretry = { attempts = 5 }"));
    rig.serve();
    assert_eq!(attempts(&rig.reach(&id, "completed"), 0), ["send:unknown", "send:confirmed"]);
}

#[test]
fn a_stage_written_for_the_old_lookup_is_not_protected_by_the_new_one() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm(SETTLES));
    pause(&rig, "crm");
    let id = rig.begin(&event("S-100"));
    rig.reconfigure(searching_another_field);
    rig.restart();
    rig.crm.on_write.next([CrmMove::LoseReply]);
    unpause(&rig);
    rig.held(&id, "outcome_unknown");
    assert_eq!(rig.crm.writes().len(), 1);
}

/// The mail is approved, and kept back by a pause.
fn approved() -> (Rig, String) {
    let rig = Rig::start(Setup::default().approval());
    pause(&rig, "mail");
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "awaiting_approval");
    rig.sign_in("approver").submit(&action(&id, "mail", "approve"), &[]).expect(303);
    (rig, id)
}

fn assert_asked_again(rig: &Rig, id: &str, why: &str) {
    until("the list to show it", || rig.db.count("operations WHERE state = 'awaiting_approval'") == 1);
    unpause(rig);
    assert_eq!(rig.settled_effects(), (1, 0));
    let (approver, path) = (rig.sign_in("approver2"), action(id, "mail", "approve"));
    assert!(approver.get(&path).text().contains(why));
    approver.submit(&path, &[]).expect(303);
    rig.reach(id, "completed");
}

#[test]
fn an_approval_does_not_follow_its_destination_to_another_host() {
    let (rig, id) = approved();
    let port = Port::reserve();
    let other = MailServer::start(port.number).unwrap();
    rig.reconfigure(|setup| setup.mail(&format!("port = {}", port.number)));
    rig.restart();
    assert_eq!(other.message_count(), 0);
    assert_asked_again(&rig, &id, "pointed at another address");
    assert_eq!((other.message_count(), rig.mail.message_count()), (1, 0));
}

#[test]
fn an_approval_outlasts_a_new_timeout() {
    let (rig, id) = approved();
    rig.reconfigure(|setup| setup.mail(r#"timeout = "15s""#));
    rig.restart();
    unpause(&rig);
    rig.reach(&id, "completed");
}

#[test]
fn a_form_from_before_the_move_approves_nothing() {
    let rig = Rig::start(Setup::default().approval());
    let (approver, id) = (rig.sign_in("approver"), rig.begin(&event("S-100")));
    rig.reach(&id, "awaiting_approval");
    let path = action(&id, "mail", "approve");
    let form = approver.get(&path).form(&path).unwrap();
    rig.reconfigure(|setup| setup.mail(r#"host = "localhost""#));
    rig.restart();
    approver.send(&form, &[]).expect(409);
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn an_unused_approval_stops_counting_when_its_approver_is_disabled() {
    let (rig, id) = approved();
    rig.run(&["user", "disable", "approver"]).ok();
    assert_asked_again(&rig, &id, "may no longer approve");
}

#[test]
fn an_unused_approval_stops_counting_when_its_approver_loses_the_role() {
    let (rig, id) = approved();
    rig.sign_in("admin").submit("/people/accounts/approver", &[("role", "manager")]).expect(303);
    assert_asked_again(&rig, &id, "may no longer approve");
}

fn rule_copy(rig: &Rig, id: &str, of: &str) -> Reply {
    rig.sign_in("ops").submit(&format!("/operations/{id}/decide"), &[("ruling", "copy"), ("of", of)])
}

#[test]
fn two_operators_cannot_each_rule_one_twin_a_copy_of_the_other() {
    let rig = Rig::start(Setup::default());
    let people = ["ops", "ops2"].map(|name| rig.sign_in(name));
    for _ in 0..20 {
        let twins = [(); 2].map(|()| rig.begin(&event(json!(null))));
        let paths = twins.clone().map(|id| format!("/operations/{id}/decide"));
        let forms = [0, 1].map(|at| people[at].get(&paths[at]).form(&paths[at]).unwrap());
        std::thread::scope(|scope| {
            for (at, other) in [(0, 1), (1, 0)] {
                let (person, form, other) = (&people[at], &forms[at], &twins[other]);
                scope.spawn(move || person.send(form, &[("ruling", other)]));
            }
        });
        let mut states = twins.map(|id| rig.operation(&id)["state"].as_str().unwrap().to_owned());
        states.sort();
        assert_eq!(states, ["cancelled", "needs_review"]);
    }
}

#[test]
fn the_original_of_a_copy_must_be_of_its_workflow_and_not_cancelled() {
    let other = "[workflows.other]\nsource = { kind = \"bearer\", secret = \"$SECRET\" }\nkey = [\"/request_id\"]\n\
                 stages = [{ name = \"task\", destination = \"crm\", body = {} }]";
    let rig = Rig::start(Setup::default().approval().append(other));
    let (copy, cancelled) = (rig.begin(&event(json!(null))), rig.begin(&event("S-100")));
    rig.server().try_deliver("other", &event("S-200")).unwrap().expect(200);
    rig.reach(&cancelled, "awaiting_approval");
    let operator = rig.sign_in("ops");
    operator.submit(&format!("/operations/{cancelled}/cancel"), &[]).expect(303);
    assert!(rule_copy(&rig, &copy, &cancelled).expect(422).text().contains("was cancelled"));
    assert!(rule_copy(&rig, &copy, "S-200").expect(422).text().contains("another workflow"));
    assert_eq!(rig.operation(&copy)["reason"], "no_key");
    operator.submit(&format!("/operations/{cancelled}/reissue"), &[]).expect(303);
    rule_copy(&rig, &copy, &cancelled).expect(303);
}

#[test]
fn a_twin_cannot_be_cancelled_from_a_form_that_is_older_than_its_copy() {
    let rig = Rig::start(Setup::default());
    let [copy, original] = [(); 2].map(|()| rig.begin(&event(json!(null))));
    let (other, cancel) = (rig.sign_in("ops2"), format!("/operations/{original}/cancel"));
    let form = other.get(&cancel).form(&cancel).unwrap();
    rule_copy(&rig, &copy, &original).expect(303);
    other.send(&form, &[]).expect(409);
    assert_eq!(rig.operation(&original)["reason"], "no_key");
}
