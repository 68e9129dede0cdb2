//! Approve, reject, edit and withdraw.

use serde_json::json;

use super::*;

fn awaiting(setup: Setup) -> (Rig, String, Browser) {
    let rig = Rig::start(setup.approval());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "awaiting_approval");
    let approver = rig.sign_in("approver");
    (rig, id, approver)
}

fn hand_off(rig: &Rig, id: &str) -> Browser {
    let ops = rig.sign_in("ops");
    act(&ops, &action(id, "mail", "hand-off"), &[("to", "ops"), ("note", "Wait for me.")]);
    ops
}

#[test]
fn the_approver_sees_the_exact_mail_and_a_repeated_form_sends_no_second() {
    let (rig, id, approver) = awaiting(Setup::default());
    tour(&approver, &id);
    let path = open(&approver, "/approvals").attributes(".queue h2 a", "href").remove(0);
    let page = open(&approver, &path);
    assert_eq!(page.texts(".letter dd"), ["Shop <hello@example.com>", "contact@example.org", "Request S-100"]);
    let form = page.form(&path).unwrap();

    approver.send(&form, &[]).expect(303);
    approver.send(&form, &[]).expect(303);

    assert_eq!(rig.settled_effects(), (1, 1));
    assert_eq!(page.texts(".letter .body"), [rig.mail.messages()[0].text().trim()]);
    says(&open(&approver, "/approvals"), ".empty", "Nothing waits");
}

#[test]
fn an_edit_is_a_new_version_that_only_a_second_person_can_approve() {
    let (rig, id, editor) = awaiting(Setup::default());
    let (second, approve, edit) =
        (rig.sign_in("approver2"), action(&id, "mail", "approve"), action(&id, "mail", "edit"));
    let seen_before = second.get(&approve).form(&approve).unwrap();
    says(&act(&editor, &edit, &[]), ".notice", "no new version");
    let refused = worded(editor.submit(&edit, &[("to", "not an address"), ("text", "Long work.")]).expect(422));
    assert_eq!(refused.texts("textarea[name=text]"), ["Long work."]);

    let to = "Ruiz, Ana <ana@example.org>; b@example.org";
    act(&editor, &edit, &[("to", to), ("text", "Hello Begoña Muñoz.\r\nSorry.")]);

    is_locked(&editor, &id, &approve, "a second person must approve");
    let stale = worded(second.send(&seen_before, &[]).expect(409));
    says(&stale, ".changes ins", "Sorry.");
    says(&stale, ".changes del", "Thank you. (task 4711)");
    let old_digest = &seen_before.fields.iter().find(|(name, _)| name == "digest").unwrap().1;
    says(&second.submit(&approve, &[("digest", old_digest)]).expect(409), ".problems", "content changed");
    assert_eq!(rig.settled_effects(), (1, 0));
    act(&second, &approve, &[]);
    assert_eq!(rig.settled_effects(), (1, 1));
    let sent = rig.mail.messages().remove(0);
    assert_eq!(sent.recipients(), ["ana@example.org", "b@example.org"]);
    assert!(sent.text().contains("Sorry."));
}

#[test]
fn a_rejection_needs_a_reason_and_an_edit_is_its_way_out() {
    let (rig, id, approver) = awaiting(Setup::default());
    let (ops, reject) = (rig.sign_in("ops"), action(&id, "mail", "reject"));
    approver.submit(&reject, &[]).expect(422);

    let page = open(&approver, &action(&id, "mail", "approve"));
    let form = Form { action: page.attributes("button", "formaction").remove(0), ..page.form(&page.path).unwrap() };
    approver.send(&form, &[("note", "Too curt.")]).expect(303);
    rig.held(&id, "rejected");
    says(&open(&ops, &page_of(&id)), ".story", "approver: Too curt.");
    tour(&ops, &id);
    assert_eq!(rig.settled_effects(), (1, 0));

    act(&ops, &action(&id, "mail", "edit"), &[("text", "Dear Begoña, thank you.")]);
    act(&approver, &action(&id, "mail", "approve"), &[]);
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_withdrawn_approval_sends_nothing() {
    let (rig, id, approver) = awaiting(Setup::default());
    let ops = hand_off(&rig, &id);
    act(&approver, &action(&id, "mail", "approve"), &[]);

    act(&approver, &action(&id, "mail", "withdraw"), &[]);
    act(&ops, &whole(&id, "release"), &[]);

    rig.reach(&id, "awaiting_approval");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn resume_cannot_send_on_an_approval_that_has_lapsed() {
    let (rig, id, approver) = awaiting(Setup::default());
    let ops = hand_off(&rig, &id);
    act(&approver, &action(&id, "mail", "approve"), &[]);
    rig.db.shift_clock("8 days");

    is_locked(&ops, &id, &action(&id, "mail", "resume"), "approval has lapsed");
    says(&open(&approver, "/approvals"), ".queue", "its approval lapsed");
    tour(&approver, &id);
    assert_eq!(rig.settled_effects(), (1, 0));

    act(&approver, &action(&id, "mail", "approve"), &[]);
    act(&ops, &action(&id, "mail", "resume"), &[]);
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn the_approver_is_warned_of_the_contacts_uncertain_operation_and_of_a_draft_by_software() {
    let (rig, first, approver) = awaiting(Setup::default());
    rig.mail.on_message.next([MailMove::LoseReply]);
    act(&approver, &action(&first, "mail", "approve"), &[]);
    rig.held(&first, "outcome_unknown");
    let second = rig.begin(&event("S-101"));
    rig.reach(&second, "awaiting_approval");
    let draft = json!({ "content": { "text": "A model wrote this." }, "note": "Approved by the manager." });
    rig.api().post_json(&action(&second, "mail", "versions"), &draft).expect(201);

    let page = open(&approver, &action(&second, "mail", "approve"));

    says(&page, ".callout", "another operation, S-100, with an unknown outcome");
    says(&page, ".callout", "a draft by software (tests)");
    says(&page, "blockquote", "tests (software): Approved by the manager.");
}

#[test]
fn a_mails_html_is_shown_only_in_a_sandbox() {
    let html = r#"html = "<script>alert(1)</script><p>{{ event.message }}</p>""#;
    let (rig, id, approver) = awaiting(Setup::default().stage(1, html));

    let page = open(&approver, &action(&id, "mail", "approve"));
    assert!(page.texts("script").is_empty());
    assert_eq!(page.attributes("iframe", "sandbox"), [""]);
    let source = page.attributes("iframe", "src").remove(0);
    let framed = approver.get(&source).expect(200);

    assert!(framed.body.contains("<p>Thank you.</p>"));
    assert!(framed.header("content-security-policy").unwrap().starts_with("sandbox; default-src 'none'"));
    rig.browser().get(&source).expect(303);
}

#[test]
fn a_refused_request_is_edited_by_its_fields_and_keeps_its_reference() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::Refuse(Answer::text(422, "The subject is too long"))]);
    let (id, ops) = (rig.begin(&event("S-100")), rig.sign_in("ops"));
    let reference = rig.held(&id, "refused")["stages"][0]["reference"].clone();
    let edit = action(&id, "task", "edit");
    says(&open(&ops, &page_of(&id)), ".story", "The subject is too long");

    says(&ops.submit(&edit, &[("data.ref", "mine")]).expect(422), ".problems", "Leave the stage’s reference");
    act(&ops, &edit, &[("data.subject", "Call")]);
    act(&rig.sign_in("approver"), &action(&id, "task", "approve"), &[]);

    assert_eq!(rig.settled_effects(), (1, 1));
    assert_eq!(rig.crm.writes()[1].json(), json!({ "subject": "Call", "ref": reference }));
}
