//! What staff are told, and how often.

use super::{receiver::*, *};

/// The task is external and the only stage, so all mail is notifications.
fn notifying(chat: &Receiver) -> Setup {
    let settings = format!("destination = 'mail'\nfrom = 'constancia@example.com'\nwebhook = '{}'", chat.url());
    let setup = Setup::default().external().without("workflows.campaign.stages.1").crm("claim_within = '30d'");
    setup.set("notifications", &settings)
}

fn hold(rig: &Rig, key: &str) -> String {
    let id = rig.begin(&event(key));
    report(rig, &claim(rig, &id), json!({ "outcome": "refused", "detail": "Begoña is unknown" })).expect(200);
    id
}

/// Waits for this many mails in all, and for no more to be due. Gives each as "recipient: subject".
#[track_caller]
fn mails(rig: &Rig, count: usize) -> Vec<String> {
    until("the notifications", || rig.mail.message_count() >= count);
    drained(rig);
    let line = |it: &Message| format!("{}: {}", it.recipients().concat().replace("@example.com", ""), it.subject());
    let lines: Vec<_> = rig.mail.messages().iter().map(line).collect();
    assert_eq!(lines.len(), count, "{lines:#?}");
    lines
}

fn said(request: &HttpRequest) -> String {
    request.json()["text"].as_str().unwrap().to_owned()
}

#[test]
fn nobody_is_notified_without_the_section() {
    let rig = Rig::start(Setup::default().external());
    hold(&rig, "S-100");
    assert_eq!((rig.settled_effects(), rig.db.count("announcements")), ((0, 0), 0));
    rig.reconfigure(|setup| setup.set("notifications", "language = 'es'"));
    assert!(rig.run(&["serve"]).failed().contains("tells nobody"));
}

#[test]
fn each_person_hears_of_their_own_work_in_their_language_with_no_customer_data() {
    let chat = Receiver::start();
    let rig = Rig::start(notifying(&chat).stage(0, "approval = true").set("notifications", "digest_every = '100ms'"));
    rig.serve();
    ["approver", "colleague", "manager"].into_iter().for_each(|name| rig.account(name));
    rig.db.execute("UPDATE accounts SET language = 'es' WHERE name = 'approver'");

    let id = rig.begin(&event("S-100"));
    assert_eq!(mails(&rig, 1), ["approver: [Constancia] campaign: hay una aprobación pendiente"]);
    approve(&rig, &id, "task");
    report(&rig, &claim(&rig, &id), json!({ "outcome": "unknown", "detail": "Begoña" })).expect(200);
    assert_eq!(mails(&rig, 2)[1], "ops: [Constancia] campaign: a case is held for review (Outcome unknown)");
    let hand_off = [("to", "colleague"), ("note", "About Begoña.")];
    rig.sign_in("ops").submit(&action(&id, "task", "hand-off"), &hand_off).expect(303);
    assert_eq!(mails(&rig, 3)[2], "colleague: [Constancia] campaign: a case was handed to you (Outcome unknown)");

    let posts: Vec<_> = chat.wait_for(3).iter().map(said).collect();
    assert!(posts[2].starts_with("campaign: a case was handed to colleague"), "{posts:?}");
    for text in rig.mail.messages().iter().map(Message::text).chain(posts) {
        assert!(text.contains("http://127.0.0.1:") && text.contains(&format!("/operations/{id}")), "{text}");
        assert!(["S-100", "C-08", "Begoña", "contact@", "⟦"].iter().all(|data| !text.contains(data)), "{text}");
    }
}

#[test]
fn work_with_no_owner_goes_to_operators_or_else_to_admins() {
    let chat = Receiver::start();
    let rig = Rig::new(notifying(&chat).without("workflows.campaign.owner"));
    rig.account("admin");
    rig.serve();
    hold(&rig, "A");
    assert!(mails(&rig, 1)[0].starts_with("admin: "));
    rig.account("ops");
    rig.db.shift_clock("6 minutes");
    hold(&rig, "B");
    assert!(mails(&rig, 2)[1].starts_with("ops: "));
}

#[test]
fn a_burst_becomes_one_digest_without_what_was_dealt_with() {
    let chat = Receiver::start();
    let rig = Rig::start(notifying(&chat));
    rig.serve();
    hold(&rig, "first");
    mails(&rig, 1);
    let ids: Vec<_> = (0..6).map(|number| hold(&rig, &format!("S-{number}"))).collect();
    let keyless = rig.begin(&event(""));
    rig.sign_in("ops").submit(&format!("/operations/{}/cancel", ids[0]), &[("note", "Not wanted.")]).expect(303);
    until("all to be routed", || rig.db.count("announcements WHERE NOT routed") == 0);
    assert_eq!(rig.mail.message_count(), 1);

    rig.db.shift_clock("6 minutes");
    assert_eq!(mails(&rig, 2)[1], "ops: [Constancia] 6 matters need your attention");
    for text in [rig.mail.messages()[1].text(), said(&chat.wait_for(2)[1])] {
        assert!(text.contains("5 cases are held for review (Refused by the destination)"), "{text}");
        assert!(text.contains("a case is held for review (No key)") && text.contains(&keyless), "{text}");
    }
    assert_eq!(chat.requests().len(), 2);
}

#[test]
fn the_webhook_works_while_mail_is_down_and_mail_catches_up_in_one_digest() {
    let chat = Receiver::scripted([Response::Status(429), Response::Status(200)]);
    let rig = Rig::start(notifying(&chat).set("notifications", "digest_every = '100ms'\nlanguage = 'es'"));
    rig.mail.listener.go_down();
    hold(&rig, "A");
    assert!(said(&chat.wait_for(2)[1]).contains("hay un caso retenido"));
    hold(&rig, "B");
    chat.wait_for(3);
    until("mail to fail for both", || rig.db.count("dispatches WHERE tries > 0 AND due_at IS NOT NULL") == 2);
    rig.mail.listener.come_back().unwrap();
    rig.db.shift_clock("6 minutes");
    assert!(mails(&rig, 1)[0].contains("hay 2 casos retenidos"));
    assert!(!rig.log().contains("part-of-the-secret"));
}

#[test]
fn a_notification_in_doubt_is_never_repeated() {
    let chat = Receiver::scripted([Response::Hang, Response::Status(200)]);
    let rig = Rig::start(notifying(&chat));
    rig.mail.on_message.next([MailMove::LoseReply]);
    let first = hold(&rig, "A");
    chat.wait_for(1);
    until("the lost reply", || rig.log().contains("may not have arrived"));
    rig.restart();
    rig.db.shift_clock("1 hour");
    let second = hold(&rig, "B");
    mails(&rig, 2);
    for text in [rig.mail.messages()[1].text(), said(&chat.wait_for(2)[1])] {
        assert!(text.contains(&second) && !text.contains(&first), "{text}");
    }
}

#[test]
fn an_overdue_case_is_announced_once_across_servers_and_restarts() {
    let chat = Receiver::start();
    let rig = Rig::start(notifying(&chat).workflow("resolve_within = '4h'"));
    rig.account("manager");
    rig.serve();
    rig.begin(&event("not-unresolved"));
    hold(&rig, "A");
    mails(&rig, 1);
    rig.db.shift_clock("3 hours");
    let later = hold(&rig, "B");
    mails(&rig, 2);
    rig.db.shift_clock("2 hours");
    let mut overdue = mails(&rig, 4).split_off(2);
    overdue.sort();
    let subject = "[Constancia] campaign: a case has been unresolved for more than 4 h (Refused by the destination)";
    assert_eq!(overdue, [format!("manager: {subject}"), format!("ops: {subject}")]);

    rig.restart();
    rig.db.shift_clock("3 hours");
    mails(&rig, 6);
    assert!(rig.mail.messages()[5].text().contains(&later));
    assert_eq!(rig.db.count("announcements WHERE kind = 'overdue'"), 2);
}

#[test]
fn a_quiet_source_is_announced_once_for_each_silence() {
    let chat = Receiver::start();
    let rig = Rig::start(notifying(&chat).workflow("quiet_after = '6h'"));
    rig.serve();
    rig.begin(&event("A"));
    rig.db.shift_clock("7 hours");
    assert_eq!(mails(&rig, 1), ["ops: [Constancia] campaign: no event has arrived for more than 6 h"]);
    rig.restart();
    rig.begin(&event("B"));
    rig.db.shift_clock("7 hours");
    mails(&rig, 2);
    assert_eq!(rig.db.count("announcements WHERE kind = 'quiet'"), 2);
}
