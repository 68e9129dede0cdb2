//! Reports posted to `/receipts/{destination}`.

use rand::{RngExt, SeedableRng, rngs::StdRng};
use rules::OperationId;
use serde_json::json;
use store::receipts;

use super::*;

const COPY: &str = "copy@example.org";

fn with_reports() -> Setup {
    only_mail().mail(DSN_RECEIPTS)
}

#[track_caller]
fn matched(rig: &Rig, report: &str) -> bool {
    post_report(rig, report).expect(200).json()["receipts"][0]["matched"].as_bool().unwrap()
}

#[test]
fn a_report_settles_a_lost_reply_by_envelope_id_or_by_message_id() {
    let rig = Rig::start(with_reports());
    rig.mail.on_message.usually(MailMove::LoseReply);
    for extensions in [&["DSN"][..], &[]] {
        rig.mail.advertise(extensions);
        let id = rig.begin(&event(extensions.len()));
        rig.held(&id, "outcome_unknown");
        let answer = post_report(&rig, &mail_of(&rig, &id).report(CONTACT, Report::Delivered)).expect(200).json();
        assert_eq!(answer, json!({ "receipts": [{ "recipient": CONTACT, "delivery": "delivered", "matched": true }] }));
        let operation = rig.operation(&id);
        assert_eq!([&operation["state"], &operation["stages"][0]["delivery"]], ["completed", "delivered"]);
        assert!(operation["stages"][0]["acceptance"].is_null());
    }
    assert_eq!(rig.settled_effects(), (0, 2));
}

#[test]
fn a_report_may_come_before_the_250() {
    let rig = Rig::start(with_reports());
    rig.mail.on_message.usually(MailMove::HoldReply);
    let (delivered, bounced) = (rig.begin(&event("S-1")), rig.begin(&event("S-2")));
    assert!(matched(&rig, &mail_of(&rig, &delivered).report(CONTACT, Report::Delivered)));
    assert!(matched(&rig, &mail_of(&rig, &bounced).report(CONTACT, Report::Failed)));
    rig.mail.release();
    for (id, expected) in [(delivered, ["completed", "delivered"]), (bounced, ["needs_review", "bounced"])] {
        let operation = rig.reach_where(&id, "the 250", |it| it["stages"][0]["acceptance"].is_object());
        assert_eq!([&operation["state"], &operation["stages"][0]["delivery"]], expected);
    }
    assert_eq!(rig.settled_effects(), (0, 2));
}

#[test]
fn any_order_and_repetition_of_reports_gives_the_same_result() {
    const RANKED: [(Report, &str); 4] = [
        (Report::Delayed, "delayed"),
        (Report::Relayed, "relayed"),
        (Report::Delivered, "delivered"),
        (Report::Failed, "bounced"),
    ];
    let rig = Rig::start(with_reports().stage(0, &format!("cc = ['{COPY}']")));
    for seed in 0..24 {
        let mut random = StdRng::seed_from_u64(seed);
        rig.mail.on_message.next([[MailMove::Ok, MailMove::LoseReply][random.random_range(0..2)].clone()]);
        let id = rig.begin(&event(seed));
        let mail = mail_of(&rig, &id);
        let mut draw = || ([CONTACT, COPY][random.random_range(0..2)], random.random_range(0..RANKED.len()));
        let drawn: Vec<_> = (0..=seed % 6).map(|_| draw()).collect();
        std::thread::scope(|scope| {
            for (address, rank) in drawn.iter().chain(&drawn[..1]) {
                scope.spawn(|| assert!(matched(&rig, &mail.report(address, RANKED[*rank].0))));
            }
        });
        let best = |address| drawn.iter().filter(|it| it.0 == address).map(|it| it.1).max();
        let expected = [CONTACT, COPY]
            .map(|it| json!({ "address": it, "delivery": best(it).map_or("unconfirmed", |rank| RANKED[rank].1) }));
        let bounced = drawn.iter().any(|(_, rank)| RANKED[*rank].0 == Report::Failed);
        let operation = rig.reach(&id, if bounced { "needs_review" } else { "completed" });
        assert_eq!(operation["stages"][0]["recipients"], json!(expected), "seed {seed}");
        assert_eq!(operation["reason"], json!(bounced.then_some("bounced")), "seed {seed}");
        let kept = receipts::of_operation(&mut rig.db.connect(), &OperationId::new(&id)).unwrap();
        assert_eq!(kept.len(), std::collections::BTreeSet::from_iter(&drawn).len(), "seed {seed}");
    }
    assert_eq!(rig.settled_effects(), (0, 24));
}

#[test]
fn a_report_about_an_alias_counts_for_the_address_that_was_written_to() {
    let rig = Rig::start(with_reports());
    let id = rig.begin(&event("S-1"));
    let report = mail_of(&rig, &id).report("inner@example.net", Report::Failed);
    assert!(matched(&rig, &report.replace("Action:", "Original-Recipient: rfc822;Contact@Example.org\r\nAction:")));
    assert_eq!(
        rig.held(&id, "bounced")["stages"][0]["recipients"],
        json!([{ "address": CONTACT, "delivery": "bounced" }])
    );

    let asked = ["CONTACT@example.org".to_owned(), COPY.to_owned()];
    let bounces = receipts::last_bounces(&mut rig.db.connect(), &store::Reach::whole(), &asked).unwrap();
    let bounces: Vec<_> = bounces.iter().map(|it| (&*it.recipient, &*it.detail)).collect();
    assert_eq!(bounces, [(CONTACT, "550 5.1.1 no such mailbox")]);
}

#[test]
fn a_report_that_names_no_send_of_this_destination_is_kept_and_changes_nothing() {
    let other = format!("[destinations.other]\nkind = 'smtp'\nhost = '127.0.0.1'\nport = 1\n{DSN_RECEIPTS}");
    let rig = Rig::start(Setup::default().mail(DSN_RECEIPTS).append(&other));
    let id = rig.begin(&event("S-1"));
    let report = mail_of(&rig, &id).report(CONTACT, Report::Failed);
    let strays =
        [(&id[3..], "0123456789abcdefghijklmn"), ("-mail.", "-task."), (".v1", ".v2"), (".a2", ".a9"), ("cst-", "\0")];
    for (ours, theirs) in strays.iter().chain(&strays) {
        assert!(!matched(&rig, &report.replace(ours, theirs)), "{theirs}");
    }
    let bearer = rig.browser().with_header("Authorization", &format!("Bearer {SECRET}"));
    assert_eq!(
        bearer.request("POST", "/receipts/other", &[], report.as_bytes()).json()["receipts"][0]["matched"],
        false
    );
    assert_eq!(rig.reach(&id, "completed")["stages"][1]["delivery"], "unconfirmed");

    assert!(rig.sign_in("admin").get("/destinations/unmatched").expect(200).text().contains("no such mailbox"));
    let newest = receipts::unmatched(&mut rig.db.connect(), &store::Reach::whole(), None, 4).unwrap();
    let older = receipts::unmatched(&mut rig.db.connect(), &store::Reach::whole(), Some(&newest[3].id), 4).unwrap();
    assert_eq!((newest[0].destination.as_str(), older.len()), ("other", 2));
}

#[test]
fn what_cannot_be_taken_is_refused_with_its_cause() {
    let rig = Rig::start(with_reports());
    let report = mail_of(&rig, &rig.begin(&event("S-1"))).report(CONTACT, Report::Failed);
    let post = |path, secret: &str, body: &str| {
        rig.browser().request("POST", path, &[("Authorization", &format!("Bearer {secret}"))], body.as_bytes())
    };
    let crowd = report.replace("Action:", &format!("{}Action:", "Action: failed\r\n\r\n".repeat(1000)));
    for (reply, status, cause) in [
        (post("/receipts/mail", "wrong", &report), 401, "secret"),
        (post("/receipts/crm", SECRET, &report), 404, "receipts"),
        (post("/receipts/nothing", SECRET, &report), 404, "receipts"),
        (post("/receipts/mail", SECRET, &report.replace("\r\n", "")), 400, "line breaks"),
        (post("/receipts/mail", SECRET, &crowd), 400, "1000 recipients"),
    ] {
        assert_eq!(reply.header("content-type"), Some("application/problem+json"));
        assert!(reply.expect(status).json()["detail"].as_str().unwrap().contains(cause), "{cause}");
    }
    assert_eq!(post_report(&rig, "Subject: Away\r\n\r\nBack soon.").expect(200).json(), json!({ "receipts": [] }));
    assert_eq!(rig.db.count("receipts"), 0);
}

#[test]
fn a_report_that_was_not_stored_gets_no_200() {
    let rig = Rig::start(with_reports());
    let id = rig.begin(&event("S-1"));
    let report = mail_of(&rig, &id).report(CONTACT, Report::Failed);
    rig.db.execute("CREATE TRIGGER broken BEFORE INSERT ON receipts EXECUTE FUNCTION refuse_change()");
    assert!(post_report(&rig, &report).status >= 500);
    rig.db.execute("DROP TRIGGER broken ON receipts");
    assert!(matched(&rig, &report));
    rig.held(&id, "bounced");
    assert_eq!(rig.db.count("receipts"), 1);
}

#[test]
fn a_late_report_of_a_send_that_was_attested_absent_shows_the_double() {
    let rig = Rig::start(with_reports());
    rig.mail.on_message.next([MailMove::LoseReply]);
    let id = rig.begin(&event("S-1"));
    rig.held(&id, "outcome_unknown");
    let finding = [("finding", "not_applied"), ("note", "It is not in the server's log.")];
    rig.sign_in("ops").submit(&action(&id, "mail", "resolve"), &finding).expect(303);
    rig.sign_in("approver").submit(&action(&id, "mail", "approve"), &[]).expect(303);
    rig.reach(&id, "completed");

    let mails = mails_of(&rig, &id);
    assert!(matched(&rig, &mails[1].report(CONTACT, Report::Delivered)));
    assert_eq!(rig.operation(&id)["state"], "completed");
    assert!(matched(&rig, &mails[0].report(CONTACT, Report::Delivered)));
    assert_eq!(rig.operation(&id)["reason"], "doubled");
}

#[test]
fn a_bounce_is_shown_and_warns_the_next_approver_until_its_contact_is_erased() {
    let rig = Rig::start(with_reports().stage(0, "approval = true"));
    let (ops, approver) = (rig.sign_in("ops"), rig.sign_in("approver"));
    let approval_of = |key| {
        let id = rig.begin(&event(key));
        rig.reach(&id, "awaiting_approval");
        (action(&id, "mail", "approve"), id)
    };
    let (approve, id) = approval_of("S-1");
    approver.submit(&approve, &[]).expect(303);
    let report = mail_of(&rig, &id).report(CONTACT, Report::Failed);
    assert!(matched(&rig, &report));
    assert!(ops.get(&format!("/operations/{id}")).text().contains("no such mailbox"));
    ops.submit(&format!("/operations/{id}/acknowledge"), &[("note", "We will call.")]).expect(303);
    assert!(matched(&rig, &report));
    rig.reach(&id, "completed");

    let (approve, second) = approval_of("S-2");
    assert!(approver.get(&approve).expect(200).text().contains("no such mailbox"));
    ops.submit(&format!("/operations/{second}/cancel"), &[("note", "The address is gone.")]).expect(303);

    assert!(!matched(&rig, &report.replace("cst-", "")));
    rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08"]).ok();
    assert!(matched(&rig, &report));
    assert_eq!(rig.db.count("receipts"), 0);
    assert!(!rig.operation(&id).to_string().contains(CONTACT));
}
