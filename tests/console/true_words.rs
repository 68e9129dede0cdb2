//! Each sentence follows from the facts that it states.

use serde_json::json;

use super::*;

#[track_caller]
fn never_says(page: &Reply, words: &str) {
    assert!(!page.text().contains(words), "{} says “{words}”: {}", page.path, page.text());
}

#[test]
fn a_draft_that_a_person_has_approved_is_not_called_unchecked() {
    let rig = Rig::start(Setup::default().approval());
    let (id, approver) = (awaiting_approval(&rig, "S-1"), rig.sign_in("approver"));
    rig.api().post_json(&action(&id, "mail", "versions"), &json!({ "content": { "text": "Drafted." } })).expect(201);
    let approve = action(&id, "mail", "approve");
    says(&open(&approver, &approve), ".callout", "No person has checked it yet");
    act(&rig.sign_in("ops"), "/destinations/mail/pause", &[]);
    act(&approver, &approve, &[]);
    says(&open(&approver, &approve), ".callout", "a draft by software");
    never_says(&open(&approver, &approve), "No person has checked");
}

#[test]
fn a_refusal_is_neither_called_unseen_nor_shown_under_a_newer_version() {
    let rig = Rig::start(Setup::default());
    rig.mail.on_message.usually(MailMove::Refuse("550 5.1.1 No such user".into()));
    let ([attested, edited], ops) =
        (["S-1", "S-2"].map(|key| held_for(&rig, &event(key), "refused")), rig.sign_in("ops"));
    says(&open(&ops, &action(&attested, "mail", "resolve")), ".choice", "the operation finishes");
    let page = act(&ops, &action(&attested, "mail", "resolve"), &[("finding", "applied"), ("note", "Sent by hand.")]);
    says(&page, ".stages", "A person says so, though the server refused it");
    says(&page, ".story", "rests on a person’s word");
    never_says(&page, "never seen");

    let page = act(&ops, &action(&edited, "mail", "edit"), &[("to", "right@example.org")]);
    assert_eq!(page.texts(".story blockquote"), [""; 0]);
    says(&page, ".stages", "This version has not been sent");
    tour(&ops, &edited);
}

#[test]
fn a_doubt_promises_only_what_can_follow() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.crm.on_write.next([CrmMove::LoseRequest]);
    let (id, ops) = (held_for(&rig, &event("S-1"), "outcome_unknown"), rig.sign_in("ops"));
    let (verify, resolve) = (action(&id, "task", "verify"), action(&id, "task", "resolve"));
    says(&open(&ops, &resolve), ".choice", "held again, since a later stage cannot be prepared");
    never_says(&open(&ops, &resolve), "goes on without it");
    rig.crm.on_search.next([SearchMove::Answer(Answer::status(503))]);
    assert_eq!(act(&ops, &verify, &[]).texts(".story .primary"), ["Verify"]);
    assert_eq!(act(&ops, &verify, &[]).texts(".story .primary"), ["Resolve"]);

    act(&ops, &whole(&id, "cancel"), &[]);
    says(&open(&ops, &resolve), ".choice", "It is still not sent");
    never_says(&open(&ops, &resolve), "can be sent again");
    never_says(&open(&ops, &verify), "goes on");
    tour(&ops, &id);
}

#[test]
fn an_operation_does_not_vouch_for_a_reissue_that_was_cancelled() {
    let rig = Rig::start(Setup::default().approval());
    let (id, ops) = (awaiting_approval(&rig, "S-1"), rig.sign_in("ops"));
    let new = id_of(&act(&ops, &whole(&id, "reissue"), &[]));
    rig.reach(&new, "awaiting_approval");
    act(&ops, &whole(&new, "cancel"), &[]);
    let page = open(&ops, &page_of(&id));
    says(&page, ".story", "Reissued as S-1 Cancelled");
    never_says(&page, "goes on");
}

#[test]
fn a_doubt_that_a_report_can_settle_says_so_under_protection() {
    let rig = Rig::start(Setup::default().mail(crate::admin::scene::RECEIPTS));
    rig.mail.on_message.next([MailMove::LoseReply]);
    let page = open(&rig.sign_in("ops"), &page_of(&held_for(&rig, &event("S-1"), "outcome_unknown")));
    says(&page, ".stages", "A delivery report can still prove");
    never_says(&page, "None at this destination");
}

#[test]
fn the_api_page_is_linked_and_whole() {
    let rig = Rig::start(Setup::default());
    let page = open(&rig.browser(), "/api/docs");
    assert_eq!(open(&rig.sign_in("manager"), "/").attributes("footer a[href='/api/docs']", "href").len(), 1);
    for (css, words) in [
        ("#Metrics", "recoveries"),
        ("#Metrics", "time_zone required"),
        ("#conflicts", "could_duplicate Can help, after 60 s"),
        ("#conflicts", "already_confirmed Cannot help"),
        ("#take_event pre", "\"request_id\": \"S-100\""),
        ("a[href='/people/tokens']", "API tokens"),
    ] {
        says(&page, css, words);
    }
    never_says(&page, "::");
}
