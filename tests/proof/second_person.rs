//! Nobody is misled by the console, and nobody changes what is sent alone.

use serde_json::{Value, json};

use crate::support::*;

const NOT_APPLIED: Pairs = &[("finding", "not_applied"), ("note", "I saw none.")];

/// An operator who is also an approver.
fn both(rig: &Rig, name: &str) -> Browser {
    rig.account_with(name, &["operator", "approver"]);
    rig.sign_in(name)
}

fn newest(rig: &Rig) -> String {
    rig.db.value("SELECT id FROM operations ORDER BY created_at DESC").as_str().unwrap().to_owned()
}

fn decide(person: &Browser, id: &str, fields: Pairs) {
    person.submit(&format!("/operations/{id}/decide"), fields).expect(303);
}

/// Also with a form that another person was offered.
#[track_caller]
fn assert_cannot_approve(rig: &Rig, person: &Browser, id: &str, stage: &str) {
    let path = action(id, stage, "approve");
    let offered = rig.sign_in("approver").get(&path).form(&path).unwrap();
    assert!(person.get(&path).form(&path).is_none());
    let csrf = person.get(&format!("/operations/{id}")).attributes("input[name=csrf]", "value").remove(0);
    assert!(person.send(&offered, &[("csrf", &csrf)]).expect(409).text().contains("second person"));
}

#[track_caller]
fn approve(rig: &Rig, id: &str, stage: &str) -> String {
    let awaits = |it: &Value| it["name"] == stage && it["state"] == "awaiting_approval";
    rig.reach_where(id, stage, |operation| operation["stages"].as_array().unwrap().iter().any(awaits));
    let (approver, path) = (rig.sign_in("approver"), action(id, stage, "approve"));
    let seen = approver.get(&path).text();
    approver.submit(&path, &[]).expect(303);
    seen
}

/// Its task's reply was lost while the search was down, and an operator says that it did not happen.
fn attested(first: CrmMove) -> (Rig, String, Reply) {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.crm.on_write.next([first]);
    rig.crm.on_search.usually(SearchMove::Answer(Answer::status(503)));
    let (operator, id) = (rig.sign_in("ops"), rig.begin(&event("S-100")));
    rig.held(&id, "outcome_unknown");
    assert!(operator.get(&action(&id, "task", "resolve")).text().contains("last search of crm failed"));
    let page = operator.follow(operator.submit(&action(&id, "task", "resolve"), NOT_APPLIED));
    (rig, id, page)
}

#[test]
fn a_failed_search_is_told_and_a_wrong_attestation_meets_one_more_lookup() {
    let (rig, id, page) = attested(CrmMove::LoseReply);
    assert!(page.text().contains("our own search of crm failed"));
    rig.crm.on_search.usually(SearchMove::default());
    assert!(approve(&rig, &id, "task").contains("last search of crm failed"));
    assert_eq!(attempts(&rig.reach(&id, "completed"), 0).last().unwrap(), "lookup:found");
    assert_eq!((rig.settled_effects(), rig.crm.writes().len()), ((1, 1), 1));
}

#[test]
fn the_last_lookup_comes_after_any_pause_and_before_a_resume() {
    let (rig, id, _) = attested(CrmMove::LoseRequest);
    rig.crm.on_search.usually(SearchMove::default());
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(422))]);
    approve(&rig, &id, "task");
    let reference = rig.held(&id, "refused")["stages"][0]["reference"].take();
    rig.crm.insert(reference.as_str().unwrap(), json!({}));
    rig.sign_in("ops").submit(&action(&id, "task", "resume"), &[]).expect(303);
    let seen = attempts(&rig.reach(&id, "completed"), 0);
    assert_eq!(seen[seen.len() - 3..], ["lookup:absent", "send:not_applied", "lookup:found"]);
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_search_that_stays_broken_is_tried_on_its_schedule_and_then_the_approved_send_leaves() {
    let (rig, id, _) = attested(CrmMove::LoseRequest);
    let before = rig.crm.searches().len();
    approve(&rig, &id, "task");
    rig.reach(&id, "completed");
    assert_eq!((rig.crm.searches().len() - before, rig.settled_effects()), (3, (1, 1)));
}

#[test]
fn the_reissue_of_a_wrongly_attested_stage_finds_the_originals_record() {
    let (rig, id, _) = attested(CrmMove::LoseReply);
    rig.sign_in("ops").submit(&format!("/operations/{id}/reissue"), &[]).expect(303);
    rig.crm.on_search.usually(SearchMove::default());
    let reissue = newest(&rig);
    approve(&rig, &reissue, "task");
    assert_eq!(rig.held(&reissue, "contradicted")["stages"][0]["external_id"], "4711");
    assert_eq!(rig.crm.writes().len(), 1);
}

#[test]
fn resolve_says_whose_a_record_is_and_asks_again() {
    for lookup in ["", LOOKUP] {
        let rig = Rig::start(Setup::default().crm(lookup));
        rig.reach(&rig.begin(&event("S-100")), "completed");
        rig.crm.on_write.next([CrmMove::LoseRequest]);
        let (operator, id) = (rig.sign_in("ops"), rig.begin(&event("S-101")));
        rig.held(&id, "outcome_unknown");
        let (path, theirs) = (action(&id, "task", "resolve"), [("finding", "applied"), ("external_id", "4711")]);
        let page = operator.submit(&path, &theirs).expect(422);
        assert!(page.text().contains("belongs to another operation, S-100"));
        assert_eq!((rig.operation(&id)["reason"].as_str(), rig.settled_effects()), (Some("outcome_unknown"), (1, 1)));
        let page = operator.send(&page.form(&path).unwrap(), &[]).expect(422);
        operator.send(&page.form(&path).unwrap(), &[("shared", "4711")]).expect(303);
        assert_eq!(rig.reach(&id, "completed")["stages"][0]["external_id"], "4711");
    }
}

fn without_address(key: &str) -> Value {
    let mut event = event(key);
    event["contact"]["email"] = Value::Null;
    event
}

#[test]
fn supplied_data_needs_a_second_persons_approval_of_each_stage_that_it_changes() {
    let rig = Rig::start(Setup::default());
    let (supplier, id) = (both(&rig, "ana"), rig.begin(&without_address("S-100")));
    decide(&supplier, &id, &[("data.contact.email", "typed@example.org")]);
    rig.reach(&id, "awaiting_approval");
    assert_eq!(rig.settled_effects(), (1, 0), "the task is as the event would have made it");
    assert_cannot_approve(&rig, &supplier, &id, "mail");
    let seen = approve(&rig, &id, "mail");
    assert!(seen.contains("differs from the original event") && seen.contains("contact.email"), "{seen}");
    rig.reach(&id, "completed");
    assert_eq!(rig.mail.messages()[0].recipients(), ["typed@example.org"]);
}

#[test]
fn without_second_person_supplied_data_goes_on_at_once() {
    let rig = Rig::start(Setup::default().workflow("second_person = false"));
    let id = rig.begin(&without_address("S-100"));
    decide(&rig.sign_in("ops"), &id, &[("data.contact.email", "typed@example.org")]);
    rig.reach(&id, "completed");
}

#[test]
fn whoever_reissues_cannot_approve_and_the_corrected_address_needs_its_own_approval() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(422))]);
    let (maker, id) = (both(&rig, "ana"), rig.begin(&event("S-100")));
    rig.held(&id, "refused");
    maker.submit(&format!("/operations/{id}/reissue"), &[("data.contact.email", "typed@example.org")]).expect(303);
    let reissue = newest(&rig);
    assert_cannot_approve(&rig, &maker, &reissue, "task");
    approve(&rig, &reissue, "task");
    assert_eq!(rig.settled_effects(), (1, 0));
    assert_cannot_approve(&rig, &maker, &reissue, "mail");
    approve(&rig, &reissue, "mail");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn whoever_splits_or_lets_go_ahead_cannot_approve() {
    let rig = Rig::start(Setup::default());
    let (maker, keyless) = (both(&rig, "ana"), rig.begin(&event(Value::Null)));
    let mut other = event("S-100");
    let id = rig.begin(&other);
    rig.reach(&id, "completed");
    other["contact"]["email"] = json!("other@example.org");
    rig.deliver(&other).expect(422);
    decide(&maker, &id, &[("ruling", "split")]);
    let split = newest(&rig);
    assert_cannot_approve(&rig, &maker, &split, "task");
    approve(&rig, &split, "task");
    assert_eq!(rig.settled_effects(), (2, 1), "the other address waits for its own approval");
    assert_cannot_approve(&rig, &maker, &split, "mail");

    decide(&maker, &keyless, &[("ruling", "go_ahead")]);
    decide(&rig.sign_in("ops"), &keyless, &[("data.request_id", "S-500")]);
    assert_cannot_approve(&rig, &maker, &keyless, "task");
}

#[test]
fn everyone_who_wrote_unapproved_text_is_its_author_and_the_approver_sees_all_of_it() {
    let rig = Rig::start(Setup::default().approval());
    rig.db.execute("INSERT INTO pauses VALUES ('mail', true, now(), 'ops')");
    let (first, id) = (both(&rig, "ana"), rig.begin(&event("S-100")));
    rig.reach(&id, "awaiting_approval");
    let (edit, path) = (action(&id, "mail", "edit"), action(&id, "mail", "approve"));
    first.submit(&edit, &[("to", "elsewhere@example.org")]).expect(303);
    rig.sign_in("ops").submit(&edit, &[("subject", "Request, S-100")]).expect(303);
    assert_cannot_approve(&rig, &first, &id, "mail");
    let inserted = |person: &Browser| person.get(&path).texts(".changes ins");
    assert_eq!(inserted(&rig.sign_in("approver")), ["elsewhere@example.org", "Request,"]);

    approve(&rig, &id, "mail");
    rig.sign_in("ops").submit(&edit, &[("subject", "Order S-100")]).expect(303);
    assert_eq!(inserted(&first), ["Order"]);
    first.submit(&path, &[]).expect(303);
}

#[test]
fn a_typed_contact_is_a_changed_recipient() {
    let rig = Rig::start(
        Setup::default().workflow(r#"contact = "/contact/email""#).stage(1, r#"to = "{{ operation.contact }}""#),
    );
    let id = rig.begin(&without_address("S-100"));
    rig.held(&id, "missing_data");
    decide(&rig.sign_in("ops"), &id, &[("data.contact.email", "typed@example.org")]);
    rig.reach(&id, "awaiting_approval");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn an_earlier_author_under_the_release_cannot_approve_either() {
    let released = crate::released::Released::start();
    let path = action(released.id("edited-by-two"), "mail", "approve");
    let offers = |name| released.rig.sign_in(name).get(&path).form(&path).is_some();
    assert_eq!(["approver", "approver2", "both"].map(offers), [false, false, true]);
}
