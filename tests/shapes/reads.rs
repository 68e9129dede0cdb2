//! `read`, `keep` and `actions`.

use super::*;

const READ: &str = r#"
read = { path = "/orders/{{ event.request_id }}", query = { email = "{{ event.contact.email }}" } }
keep = { total = "/total", note = "/note" }"#;
const KEEP_NUMBER: &str = r#"keep = { number = "/number" }"#;
const QUOTE_NUMBER: &str = r#"text = "Invoice {{ stages.task.fields.number }}""#;

pub fn reading() -> Setup {
    let text = r#"text = "Total {{ stages.task.fields.total }}""#;
    Setup::default().without("workflows.campaign.stages.0.body").stage(0, READ).stage(1, text)
}

fn answer(body: Value) -> SearchMove {
    SearchMove::Answer(Answer::json(200, &body))
}

fn invoicing(setup: Setup) -> Rig {
    let rig = Rig::start(setup.stage(0, KEEP_NUMBER).stage(1, QUOTE_NUMBER));
    rig.crm.set(|traits| drop(traits.added_fields.insert("number".into(), "F-$ID".into())));
    rig
}

#[test]
fn a_read_is_retried_freely_and_only_its_named_fields_are_stored() {
    let rig = Rig::start(reading().approval());
    rig.crm.on_search.next([SearchMove::LoseReply, SearchMove::Answer(Answer::status(503))]);
    rig.crm.on_search.next([answer(json!({ "total": "19.90", "card": "not-to-be-stored" }))]);
    rig.crm.on_search.usually(answer(json!({ "total": "changed" })));
    let id = rig.begin(&event("S/1 &x"));
    let operation = rig.reach(&id, "awaiting_approval");
    assert_eq!(attempts(&operation, 0), ["read:failed", "read:failed", "read:answered"]);
    assert_eq!(operation["stages"][0]["fields"], json!({ "total": "19.90", "note": null }));
    assert_eq!(rig.crm.searches()[0].target, "/orders/S%2F1%20%26x?email=contact%40example.org");
    rig.restart();
    rig.sign_in("approver").submit(&action(&id, "mail", "approve"), &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!((mail_text(&rig, 0).as_str(), rig.crm.searches().len()), ("Total 19.90", 3));
    assert_eq!(rig.db.count("milestones WHERE kind = 'doubt_began'"), 0);
    assert!(!super::upkeep::whole_database(&rig).contains("not-to-be-stored"));
}

#[test]
fn not_found_is_an_empty_answer() {
    let rig = Rig::start(reading().stage(1, r#"when = "stages.task.fields.total""#));
    for (key, empty) in [("A", Answer::status(404)), ("B", Answer::text(204, ""))] {
        rig.crm.on_search.next([SearchMove::Answer(empty)]);
        assert_eq!(rig.reach(&rig.begin(&event(key)), "completed")["stages"][1]["state"], "skipped");
    }
}

#[test]
fn a_failure_inside_a_success_is_no_answer() {
    let rig = Rig::start(reading().crm("reads = { succeeded = 'reply.ok' }"));
    rig.crm.on_search.next([answer(json!({ "ok": false })), answer(json!({ "ok": true, "total": 5 }))]);
    assert_eq!(rig.reach(&rig.begin(&event("A")), "completed")["stages"][0]["fields"]["total"], 5);
}

#[test]
fn a_refused_read_is_resumed_or_filled_in() {
    let rig = Rig::start(reading());
    let ops = rig.sign_in("ops");
    rig.crm.on_search.usually(SearchMove::Answer(Answer::status(403)));
    let [resumed, typed] = ["A", "B"].map(|key| rig.begin(&event(key)));
    [&resumed, &typed].into_iter().for_each(|id| drop(rig.held(id, "refused")));
    rig.crm.on_search.usually(answer(json!({ "total": 5 })));
    ops.submit(&action(&resumed, "task", "resume"), &[]).expect(303);
    rig.reach(&resumed, "completed");
    ops.submit(&action(&typed, "task", "fill-in"), &[("kept.total", " 7 ")]).expect(303);
    rig.reach(&typed, "awaiting_approval");
    rig.sign_in("approver").submit(&action(&typed, "mail", "approve"), &[]).expect(303);
    rig.reach(&typed, "completed");
    assert_eq!([mail_text(&rig, 0), mail_text(&rig, 1)], ["Total 5", "Total 7"]);
}

#[test]
fn a_kept_field_survives_a_lost_reply() {
    let rig = invoicing(Setup::default().crm(LOOKUP));
    rig.reach(&rig.begin(&event("A")), "completed");
    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.reach(&rig.begin(&event("B")), "completed");
    assert_eq!([mail_text(&rig, 0), mail_text(&rig, 1)], ["Invoice F-4711", "Invoice F-4712"]);
    assert_eq!(rig.settled_effects(), (2, 2));
}

#[test]
fn the_person_who_resolves_gives_the_kept_field() {
    let rig = invoicing(Setup::default().workflow("second_person = false"));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    let id = rig.begin(&event("A"));
    rig.held(&id, "outcome_unknown");
    let found = [("finding", "applied"), ("external_id", "4711"), ("kept.number", "F-4711"), ("note", "Seen.")];
    rig.sign_in("ops").submit(&action(&id, "task", "resolve"), &found).expect(303);
    rig.reach(&id, "completed");
    assert_eq!((mail_text(&rig, 0).as_str(), rig.settled_effects()), ("Invoice F-4711", (1, 1)));
}

#[test]
fn a_reply_that_lacks_a_field_confirms_its_stage_and_holds_the_one_that_needs_it() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).stage(0, KEEP_NUMBER).stage(1, QUOTE_NUMBER));
    let id = rig.begin(&event("A"));
    assert_eq!(rig.held(&id, "missing_data")["stages"][0]["state"], "confirmed");
    assert_says(&page_text(&rig, &id), &["stages.task.fields.number"]);
    let record = json!({ "id": "4711", "ref": rig.crm.tasks()[0].reference, "number": "F-1" });
    rig.crm.on_search.usually(answer(json!({ "results": [record] })));
    rig.sign_in("ops").submit(&action(&id, "task", "verify"), &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!((mail_text(&rig, 0).as_str(), rig.settled_effects()), ("Invoice F-1", (1, 1)));
}

#[test]
fn an_action_has_its_own_protection_and_its_destinations_credentials_and_pause() {
    let contact = r#"create = { path = "/contacts", id = "/id" }"#;
    let setup = Setup::default().crm(LOOKUP).crm(r#"token = "a-token-of-the-crm""#);
    let rig = Rig::start(setup.set("destinations.crm.actions.contact", contact).stage(0, r#"action = "contact""#));
    let admin = rig.sign_in("admin");
    admin.submit("/destinations/crm/pause", &[]).expect(303);
    let id = rig.begin(&event("A"));
    rig.reach_where(&id, "its content", |it| it["stages"][0]["version"] == 1);
    assert_eq!(rig.effects(), (0, 0));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    admin.submit("/destinations/crm/unpause", &[]).expect(303);
    assert_eq!(attempts(&rig.held(&id, "outcome_unknown"), 0), ["send:unknown"], "the look-up is the tasks' alone");
    let write = &rig.crm.writes()[0];
    assert_eq!((write.path(), write.header("authorization")), ("/contacts", Some("Bearer a-token-of-the-crm")));
}

#[test]
fn a_blank_filter_is_never_asked() {
    let read = r#"read = { path = "/contacts", query = { phone = "{{ event.phone | trim }}" } }"#;
    let rig = Rig::start(reading().stage(0, read));
    rig.held(&rig.begin(&event_with("A", json!({ "phone": " " }))), "missing_data");
    assert_eq!(rig.crm.searches().len(), 0);
}

#[test]
fn a_kept_field_is_found_by_search_and_stays_erased() {
    let rig = invoicing(Setup::default().crm(LOOKUP));
    let id = rig.begin(&event("A"));
    rig.reach(&id, "completed");
    assert_eq!(rig.api().get("/operations?q=f-4711").json()["operations"][0]["id"], id);
    rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08"]).ok();
    rig.run(&["reconcile"]).ok();
    assert!(!super::upkeep::whole_database(&rig).to_lowercase().contains("f-4711"));
}
