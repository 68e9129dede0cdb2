//! A week in Santiago, played through the real product under a stopped clock.
//!
//! On 6 September 2026 the clocks there skip midnight. In UTC, the 5th begins at 04:00 on the 5th, the 6th at 04:00,
//! the 7th at 03:00 and the 8th at 03:00. The period is the 5th to the 7th.

use serde_json::json;

use super::{lose_mail_reply, resolve};
use crate::support::*;

pub const PERIOD: &str = "from=2026-09-05&to=2026-09-07";
pub const ZONE: &str = "America/Santiago";

const REFUNDS: &str = r#"
[workflows.refund]
source = { kind = "bearer", secret = "$SECRET" }
key = ["/request_id"]
stages = [{ name = "task", destination = "crm", approval = true, body = { ref = "{{ reference }}" } }]
"#;

/// Its clock stands at 03:30 UTC on the 8th.
pub fn played() -> Rig {
    let receipts = r#"receipts = { kind = "dsn", secret = "$SECRET" }"#;
    let setup = Setup::default().crm(LOOKUP).mail(receipts).workflow(r#"when = "event.request_id != 'test'""#);
    let rig = Rig::start(setup.append(REFUNDS));
    let carried_over = the_days_before(&rig);
    let repeated = the_fifth(&rig, &carried_over);
    the_sixth(&rig, &repeated);
    the_seventh(&rig);
    at(&rig, "08T03:00:00");
    lose_mail_reply(&rig, "S-8");
    at(&rig, "08T03:30:00");
    rig
}

fn at(rig: &Rig, time: &str) {
    rig.db.freeze_clock(&format!("2026-09-{time}Z"));
}

fn report_last_mail(rig: &Rig, report: Report) {
    let message = rig.mail.messages().pop().unwrap().report("contact@example.org", report);
    let headers = [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", "message/rfc822")];
    rig.browser().request("POST", "/receipts/mail", &headers, message.as_bytes()).expect(200);
}

/// The operator opens the operation at that time.
fn open(rig: &Rig, time: &str, id: &str) -> Browser {
    at(rig, time);
    let operator = rig.sign_in("ops");
    operator.get(&format!("/operations/{id}")).expect(200);
    operator
}

fn act(rig: &Rig, operator: &Browser, time: &str, id: &str, action: &str) {
    at(rig, time);
    operator.submit(&format!("/operations/{id}/{action}"), &[("note", "Llamé al cliente.")]).expect(303);
}

fn the_days_before(rig: &Rig) -> String {
    at(rig, "04T12:00:00");
    rig.reach(&rig.begin(&event("S-1")), "completed");
    report_last_mail(rig, Report::Delivered);

    at(rig, "04T13:00:00");
    let resolved = lose_mail_reply(rig, "S-2");
    let operator = open(rig, "04T14:00:00", &resolved);
    at(rig, "04T14:01:00");
    resolve(&operator, &resolved);

    at(rig, "05T03:59:59");
    lose_mail_reply(rig, "S-3")
}

fn the_fifth(rig: &Rig, carried_over: &str) -> String {
    at(rig, "05T04:00:00");
    let repeated = rig.begin(&event("S-4"));
    rig.reach(&repeated, "completed");
    report_last_mail(rig, Report::Delivered);
    rig.begin(&event("S-4"));
    assert_eq!(rig.deliver(&event("test")).json()["outcome"], "ignored");

    let operator = open(rig, "05T13:59:29", carried_over);
    act(rig, &operator, "05T13:59:59", carried_over, "note");
    at(rig, "05T15:59:59");
    resolve(&operator, carried_over);
    // A colleague's time, since their own would be taken off the gap before it.
    rig.sign_in("ops2").submit(&format!("/operations/{carried_over}/time"), &[("minutes", "15")]).expect(303);
    repeated
}

/// It begins with a doubt from the last minute of the 5th.
fn the_sixth(rig: &Rig, repeated: &str) {
    at(rig, "06T03:59:00");
    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.crm.on_search.next([SearchMove::Answer(Answer::status(503))]);
    let found = rig.begin(&event("S-5"));
    rig.reach_where(&found, "a look-up to fail", |it| attempts(it, 0) == ["send:unknown", "lookup:inconclusive"]);
    at(rig, "06T04:01:00");
    rig.reach(&found, "completed");

    at(rig, "06T05:00:00");
    report_last_mail(rig, Report::Failed);
    let operator = open(rig, "06T05:18:00", &found);
    act(rig, &operator, "06T05:20:00", &found, "acknowledge");

    at(rig, "07T02:59:59");
    let mut changed = event("S-4");
    changed["message"] = json!("Something else.");
    rig.deliver(&changed).expect(422);
    rig.held(repeated, "conflict");
}

fn the_seventh(rig: &Rig) {
    at(rig, "07T03:00:00");
    let refunds = ["R-1", "R-2", "R-3"].map(|key| {
        let reply = rig.server().try_deliver("refund", &event(key)).unwrap().json();
        reply["operation"]["id"].as_str().unwrap().to_owned()
    });
    for (id, time) in refunds.iter().zip(["07T03:10:00", "07T04:00:00"]) {
        at(rig, time);
        rig.sign_in("approver").submit(&action(id, "task", "approve"), &[]).expect(303);
        rig.reach(id, "completed");
    }

    at(rig, "07T12:00:00");
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(401))]);
    let refused = rig.begin(&event("S-6"));
    rig.held(&refused, "refused");
    let operator = open(rig, "07T12:24:00", &refused);
    act(rig, &operator, "07T12:25:00", &refused, "note");
    act(rig, &operator, "07T12:30:00", &refused, "cancel");

    at(rig, "07T20:00:00");
    lose_mail_reply(rig, "S-7");
}
