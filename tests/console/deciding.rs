//! Answers to the questions raised at intake.

use serde_json::{Value, json};

use super::*;

fn changed(key: impl Into<Value>, message: &str) -> Value {
    let mut event = event(key);
    event["message"] = message.into();
    event
}

/// The task exists, the mail waits for approval, and the same key has come with another message.
fn in_conflict() -> (Rig, String, Browser) {
    let rig = Rig::start(Setup::default().approval());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "awaiting_approval");
    rig.deliver(&changed("S-100", "Something else.")).expect(422);
    let ops = rig.sign_in("ops");
    (rig, id, ops)
}

fn approve(rig: &Rig, id: &str, stage: &str) {
    rig.reach(id, "awaiting_approval");
    act(&rig.sign_in("approver"), &action(id, stage, "approve"), &[]);
}

#[test]
fn a_conflict_shows_the_fields_that_differ_and_can_keep_the_original() {
    let (rig, id, ops) = in_conflict();
    tour(&ops, &id);
    let page = open(&ops, &whole(&id, "decide"));
    assert_eq!(page.texts(".comparison tbody :is(th, td)"), ["message", "Thank you.", "Something else."]);
    ops.submit(&whole(&id, "decide"), &[]).expect(422);

    act(&ops, &whole(&id, "decide"), &[("ruling", "keep")]);
    approve(&rig, &id, "mail");

    assert_eq!(rig.settled_effects(), (1, 1));
    assert!(rig.mail.messages()[0].text().contains("Thank you."));
}

#[test]
fn correcting_makes_a_new_version_of_the_unsent_stage_alone() {
    let (rig, id, ops) = in_conflict();

    act(&ops, &whole(&id, "decide"), &[("ruling", "correct")]);
    rig.reach(&id, "awaiting_approval");
    says(&open(&ops, &action(&id, "mail", "approve")), ".changes ins", "Something");
    approve(&rig, &id, "mail");

    assert_eq!(rig.settled_effects(), (1, 1));
    assert!(rig.mail.messages()[0].text().contains("Something else."));
}

#[test]
fn a_request_that_is_split_off_needs_an_approval_before_its_first_effect() {
    let (rig, id, ops) = in_conflict();

    let split = id_of(&act(&ops, &whole(&id, "decide"), &[("ruling", "split")]));
    assert_ne!(split, id);
    assert_eq!(rig.settled_effects(), (1, 0));
    tour(&ops, &split);
    approve(&rig, &split, "task");

    assert_eq!(rig.settled_effects(), (2, 0));
}

#[test]
fn nothing_is_split_off_an_operation_with_an_unknown_send() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::LoseReply]);
    let (id, ops) = (rig.begin(&event("S-100")), rig.sign_in("ops"));
    rig.held(&id, "outcome_unknown");
    rig.deliver(&changed("S-100", "Something else.")).expect(422);
    let path = whole(&id, "decide");

    assert_eq!(open(&ops, &path).attributes("input[disabled]", "value"), ["split"]);
    says(&ops.submit(&path, &[("ruling", "split"), ("note", "Two orders.")]).expect(409), "textarea", "Two orders.");
    assert_eq!((rig.db.count("operations"), rig.settled_effects()), (1, (1, 0)));
}

#[test]
fn several_conflicts_are_decided_one_by_one_or_all_at_once() {
    let (rig, id, ops) = in_conflict();
    for message in ["A third.", "A fourth."] {
        rig.deliver(&changed("S-100", message)).expect(422);
    }
    let path = whole(&id, "decide");
    let third = open(&ops, &path).attributes("a[href*='?event=']", "href").remove(0);
    says(&open(&ops, &third), ".comparison", "A third.");

    act(&ops, &third, &[("ruling", "correct")]);
    rig.held(&id, "conflict");
    act(&ops, &path, &[("ruling", "keep_all")]);
    approve(&rig, &id, "mail");

    assert_eq!(rig.settled_effects(), (1, 1));
    assert!(rig.mail.messages()[0].text().contains("A third."));
}

#[test]
fn a_keyless_arrival_shows_its_twin_and_can_be_marked_as_its_copy() {
    let rig = Rig::start(Setup::default());
    let (twin, ops) = (rig.begin(&event("S-100")), rig.sign_in("ops"));
    rig.begin(&changed("S-101", "Another matter."));
    let id = rig.begin(&event(Value::Null));
    tour(&ops, &id);
    let page = open(&ops, &whole(&id, "decide"));
    assert_eq!(page.texts("h3 a"), ["S-100", "S-101"]);
    says(&page, "main", "The same data");

    let page = act(&ops, &whole(&id, "decide"), &[("ruling", &twin)]);

    says(&page, ".story", "A copy of S-100");
    rig.reach(&id, "cancelled");
    assert_eq!(rig.settled_effects(), (2, 2));
}

#[test]
fn an_original_is_named_by_its_key_and_two_copies_cannot_drop_a_request() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    let [first, second] = [(); 2].map(|()| rig.begin(&event(Value::Null)));
    act(&ops, &whole(&second, "decide"), &[("ruling", &first)]);
    rig.begin(&event("S-100"));
    let path = whole(&first, "decide");

    for (of, why) in [("S-999", "No other operation"), ("C-08", "Several operations"), (&second, "itself a copy")] {
        says(&ops.submit(&path, &[("ruling", "copy"), ("of", of)]).expect(422), ".problem", why);
    }
    says(&act(&ops, &path, &[("ruling", "copy"), ("of", " s-100 ")]), ".story", "A copy of S-100");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_similar_key_goes_ahead_after_an_approval() {
    let rig = Rig::start(Setup::default());
    rig.begin(&event("S-100"));
    let (id, ops) = (rig.begin(&event("s-100")), rig.sign_in("ops"));
    rig.held(&id, "similar_key");
    tour(&ops, &id);

    act(&ops, &whole(&id, "decide"), &[("ruling", "go_ahead")]);
    assert_eq!(rig.settled_effects(), (1, 1));
    approve(&rig, &id, "task");

    assert_eq!(rig.settled_effects(), (2, 2));
}

#[test]
fn missing_data_is_supplied_field_by_field_and_the_rest_stays_exact() {
    let body =
        r#"body = { subject = "Call {{ event.contact.name }}", ref = "{{ reference }}", rest = "{{ event.rest }}" }"#;
    let rig = Rig::start(Setup::default().stage(0, body));
    let rest: Value = serde_json::from_str(
        r#"{"big": 820982911946154508123, "lines": "a\r\nb", "padded": " x ", "none": null, "a.b/c": [], "count": 1}"#,
    )
    .unwrap();
    let id =
        rig.begin(&json!({ "request_id": "S-100", "contact": { "name": "Begoña" }, "message": "Hi.", "rest": rest }));
    rig.held(&id, "missing_data");
    let (ops, path) = (rig.sign_in("ops"), whole(&id, "decide"));
    tour(&ops, &id);
    says(&open(&ops, &page_of(&id)), ".story", "“contact.email” is missing");

    says(&ops.submit(&path, &[]).expect(422), ".problem", "still missing");
    says(&ops.submit(&path, &[("data.contact.email", "nobody")]).expect(422), ".problem", "needs one mail address");
    let misplaced = [("data.contact.email", "b@example.org"), ("new_field", "message.part"), ("new_value", "x")];
    says(&ops.submit(&path, &misplaced).expect(422), ".problem", "no place");
    assert_eq!(rig.settled_effects(), (0, 0));
    act(&ops, &path, &[("data.contact.email", "b@example.org"), ("data.rest.count", "2")]);
    approve(&rig, &id, "task");
    rig.settled_effects();
    approve(&rig, &id, "mail");

    assert_eq!(rig.settled_effects(), (1, 1));
    assert_eq!(rig.mail.messages()[0].recipients(), ["b@example.org"]);
    let mut expected = rest;
    expected["count"] = 2.into();
    assert_eq!(rig.crm.writes()[0].json()["rest"], expected);
}
