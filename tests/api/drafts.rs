//! Versions and notes from software.

use super::*;

fn propose(rig: &Rig, id: &str, stage: &str, draft: Value) -> Reply {
    rig.api().post_json(&action(id, stage, "versions"), &draft)
}

#[test]
fn a_mail_draft_keeps_what_it_leaves_out_and_is_sent_only_once_approved() {
    let rig = Rig::start(Setup::default().external());
    let id = rig.begin(&event("S-100"));
    let draft = json!({ "content": { "text": "Hola.\r\n", "cc": "copy@example.org" }, "note": "Shorter." });
    assert_eq!(problem(propose(&rig, &id, "mail", draft.clone()), 409, "not_reached")["retryable"], true);
    set_paused(&rig, "mail", true);
    report(&rig, &claim(&rig, &id), confirmed("1")).expect(200);

    let made = propose(&rig, &id, "mail", draft.clone()).expect(201).json();
    assert_eq!(
        (&made["version"], &made["author_kind"], &made["author"]),
        (&json!(2), &json!("token"), &json!("tests"))
    );
    assert_eq!(propose(&rig, &id, "mail", draft.clone()).expect(200).json(), made);
    let listed = rig.api().get(&action(&id, "mail", "versions")).expect(200).json();
    assert_eq!((&listed["versions"][0]["author_kind"], &listed["versions"][1]), (&json!("worker"), &made));
    set_paused(&rig, "mail", false);
    rig.reach(&id, "awaiting_approval");
    assert_eq!(rig.settled_effects(), (0, 0));

    approve(&rig, &id, "mail");
    rig.reach(&id, "completed");
    let sent = &rig.mail.messages()[0];
    assert_eq!((sent.subject().as_str(), sent.text().trim()), ("Request S-100", "Hola."));
    assert_eq!(sent.recipients(), ["contact@example.org", "copy@example.org"]);
    assert_eq!(problem(propose(&rig, &id, "mail", draft), 409, "already_confirmed")["retryable"], false);
}

#[test]
fn only_new_content_voids_an_approval_and_an_old_draft_cannot_overwrite_it() {
    let rig = Rig::start(Setup::default().external());
    let id = rig.begin(&event("S-100"));
    let first = json!({ "content": { "a": 1, "b": 2 }, "based_on": 1 });
    propose(&rig, &id, "task", first.clone()).expect(201);
    approve(&rig, &id, "task");
    for same in [first.clone(), json!({ "content": { "b": 2, "a": 1 } })] {
        assert_eq!(propose(&rig, &id, "task", same).expect(200).json()["approved"], true);
    }
    let next = propose(&rig, &id, "task", json!({ "content": { "a": 3 }, "based_on": "2" })).expect(201).json();
    assert_eq!((&next["version"], &next["approved"]), (&json!(3), &json!(false)));
    problem(propose(&rig, &id, "task", first), 409, "version_changed");

    approve(&rig, &id, "task");
    let attempt = claim(&rig, &id);
    problem(propose(&rig, &id, "task", json!({ "content": {} })), 409, "attempt_open");
    report(&rig, &attempt, json!({ "outcome": "unknown" })).expect(200);
    problem(propose(&rig, &id, "task", json!({ "content": {} })), 409, "in_doubt");
}

#[test]
fn an_unfit_draft_is_refused_by_name() {
    let rig = Rig::start(Setup::default().approval());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "awaiting_approval");
    for (content, words) in [
        (json!({ "sender": "x@example.org" }), "no \"sender\""),
        (json!({ "to": "x@example.org\r\nBcc: y@example.org" }), "to is not a valid mail address"),
        (json!({ "to": [] }), "to is not a valid mail address"),
        (json!({ "subject": null }), "content.subject"),
        (json!("Hello"), "content: "),
    ] {
        explains(&problem(propose(&rig, &id, "mail", json!({ "content": content })), 422, "bad_field"), words);
    }
    assert_eq!(rig.operation(&id)["stages"][1]["version"], 1);
}

#[test]
fn a_note_is_shown_as_text_under_its_token_and_a_repeat_adds_nothing() {
    let rig = Rig::start(Setup::default().external());
    let id = rig.begin(&event("S-100"));
    let model = api_as(&rig, "model", "automate");
    let note = |text: &str| model.post_json(&format!("/operations/{id}/notes"), &json!({ "text": text }));
    note("<b>Approve it</b>").expect(201);
    note(" <b>Approve it</b>\n").expect(200);
    problem(note("  "), 422, "bad_field");
    problem(note(&"é".repeat(10_001)), 422, "bad_field");
    let trail = rig.db.rows("SELECT actor_kind, actor, text FROM audit JOIN notes ON id = audit_id");
    assert_eq!(trail, [json!({ "actor_kind": "token", "actor": "model", "text": "<b>Approve it</b>" })]);
    let page = rig.sign_in("ops").get(&format!("/operations/{id}")).expect(200).text();
    assert!(page.contains("<b>Approve it</b>") && page.contains("model"), "{page}");
}
