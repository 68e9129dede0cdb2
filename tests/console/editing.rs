//! What Edit doubts, what Approve remembers, and what Reissue and Decide start from.

use serde_json::{Value, json};

use super::*;

#[test]
fn edit_doubts_a_mail_with_two_prices_or_nothing_in_it_until_told_to_save_it() {
    let rig = Rig::start(Setup::default().approval().stage(1, "text = 'It costs 40.'\nhtml = '<p>It costs 40.</p>'"));
    let (edit, ops) = (action(&awaiting_approval(&rig, "S-1"), "mail", "edit"), rig.sign_in("ops"));
    let doubted = |fields: Pairs, words| {
        let page = worded(ops.submit(&edit, fields).expect(422));
        says(&page, ".problems", words);
        page
    };
    doubted(&[("html", "<p>It costs 45.</p>")], "the text, which some readers see");
    doubted(&[("text", " "), ("html", "")], "The mail is empty");
    doubted(&[("subject", "")], "no subject");
    let page = doubted(&[("text", "It costs 45.")], "the HTML, which most readers see");
    let (form, tick) = (page.form(&edit).unwrap(), page.attributes("[name=anyway]", "value").remove(0));
    ops.send(&form, &[]).expect(422);
    ops.send(&form, &[("anyway", &tick), ("text", "It costs 50.")]).expect(422);
    ops.send(&form, &[("anyway", &tick)]).expect(303);
    act(&ops, &edit, &[("text", "It costs 60."), ("html", "<p>It costs 60.</p>")]);
}

#[test]
fn edit_doubts_a_number_that_became_text_and_adds_and_removes_fields() {
    let body = r#"body = { subjcet = "Call", price = 40, tags = ["a", "b", "c"], ref = "{{ reference }}" }"#;
    let rig = Rig::start(Setup::default().stage(0, body));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(422))]);
    let (id, ops) = (held_for(&rig, &event("S-1"), "refused"), rig.sign_in("ops"));
    let edit = action(&id, "task", "edit");
    says(&ops.submit(&edit, &[("data.price", "45,50")]).expect(422), ".problems", "“price” was a number");
    assert!(!open(&ops, &edit).attributes("[name=remove]", "value").contains(&"/ref".to_owned()));
    let removed = ["/subjcet", "/tags/0", "/tags/1"].map(|field| ("remove", field));
    act(
        &ops,
        &edit,
        &[&removed[..], &[("new_field", "subject"), ("new_value", "Call"), ("data.price", "45")]].concat(),
    );
    act(&rig.sign_in("approver"), &action(&id, "task", "approve"), &[]);
    let reference = rig.reach(&id, "completed")["stages"][0]["reference"].clone();
    assert_eq!(rig.crm.writes()[1].json(), json!({ "subject": "Call", "price": 45, "tags": ["c"], "ref": reference }));
}

#[test]
fn approve_says_who_rejected_or_withdrew_this_same_content_and_why() {
    let rig = Rig::start(Setup::default().approval());
    let (id, ops, approver) = (awaiting_approval(&rig, "S-1"), rig.sign_in("ops"), rig.sign_in("approver"));
    let [approve, edit] = ["approve", "edit"].map(|name| action(&id, "mail", name));
    act(&ops, "/destinations/mail/pause", &[]);
    act(&approver, &approve, &[]);
    act(&approver, &action(&id, "mail", "withdraw"), &[]);
    says(&open(&approver, &approve), ".callout", "approver withdrew the approval of this same content");
    act(&approver, &action(&id, "mail", "reject"), &[("note", "Too curt.")]);
    act(&ops, &edit, &[("subject", "Other")]);
    assert!(!open(&approver, &approve).text().contains("same content"));
    act(&ops, &edit, &[("subject", "Request S-1")]);
    says(&open(&approver, &approve), ".callout", "approver rejected this same content");
    says(&open(&approver, &approve), ".callout", "The reason: “Too curt.”");
}

#[test]
fn each_reissue_starts_from_what_was_last_approved_and_takes_a_corrected_address() {
    let rig = Rig::start(Setup::default().approval());
    let (mut id, ops, approver) = (awaiting_approval(&rig, "S-1"), rig.sign_in("ops"), rig.sign_in("approver"));
    act(&ops, &action(&id, "mail", "edit"), &[("text", "It costs 45."), ("to", "edited@example.org")]);
    for corrected in [&[][..], &[("data.contact.email", "right@example.org")]] {
        act(&approver, &action(&id, "mail", "approve"), &[]);
        rig.reach(&id, "completed");
        says(&open(&ops, &whole(&id, "reissue")), "#edits-mail ins", "45");
        id = id_of(&act(&ops, &whole(&id, "reissue"), &[&[("again", "mail")], corrected].concat()));
        rig.reach(&id, "awaiting_approval");
        says(&open(&approver, &action(&id, "mail", "approve")), ".callout", "It starts from an edit");
    }
    act(&approver, &action(&id, "mail", "approve"), &[]);
    assert_eq!(rig.settled_effects(), (1, 3));
    let sent =
        Vec::from_iter(rig.mail.messages().iter().map(|it| format!("{} {}", it.recipients()[0], it.text().trim())));
    assert_eq!(sent, ["edited", "edited", "right"].map(|name| format!("{name}@example.org It costs 45.")));
}

#[test]
fn a_reissued_request_keeps_an_approved_edit_under_its_own_reference_and_no_unapproved_one() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(422)), CrmMove::Refuse(Answer::status(422))]);
    let (id, ops, approver) = (held_for(&rig, &event("S-1"), "refused"), rig.sign_in("ops"), rig.sign_in("approver"));
    act(&ops, &action(&id, "task", "edit"), &[("data.subject", "Approved")]);
    act(&approver, &action(&id, "task", "approve"), &[]);
    rig.held(&id, "refused");
    act(&ops, &action(&id, "task", "edit"), &[("data.subject", "Never approved")]);
    let new = id_of(&act(&ops, &whole(&id, "reissue"), &[]));
    rig.reach(&new, "awaiting_approval");
    act(&approver, &action(&new, "task", "approve"), &[]);
    let reference = rig.reach(&new, "completed")["stages"][0]["reference"].clone();
    assert_eq!(rig.crm.writes()[2].json(), json!({ "subject": "Approved", "ref": reference }));
}

#[test]
fn one_decision_takes_the_field_that_the_sender_has_since_sent() {
    let rig = Rig::start(Setup::default());
    let id = held_for(&rig, &with(event("S-1"), "/contact/email", Value::Null), "missing_data");
    let (ops, decide) = (rig.sign_in("ops"), whole(&id, "decide"));
    rig.deliver(&event("S-1")).expect(422);
    says(&open(&ops, &page_of(&id)), ".story", "The sender has since sent other data");
    says(&open(&ops, &decide), ".lead", "held over “contact.email”. The sender has since sent it again");
    act(&ops, &decide, &[]);
    rig.reach(&id, "completed");
    assert_eq!(rig.mail.messages()[0].recipients(), ["contact@example.org"]);
}

#[test]
fn later_data_that_also_changes_what_was_given_is_not_suggested() {
    let rig = Rig::start(Setup::default());
    let id = held_for(&rig, &with(event("S-1"), "/contact/email", Value::Null), "missing_data");
    rig.deliver(&with(event("S-1"), "/contact/name", json!("Someone else"))).expect(422);
    let page = open(&rig.sign_in("ops"), &whole(&id, "decide"));
    assert!(page.attributes("[name=ruling]", "value").contains(&"correct".to_owned()));
    assert!(page.attributes("[name=ruling][checked]", "value").is_empty());
}
