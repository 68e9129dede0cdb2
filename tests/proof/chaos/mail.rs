//! Mail whose doubts should settle alone: by a Sent folder, by delivery reports, or by an API's idempotency key.

use std::{collections::HashMap, sync::atomic::Ordering::SeqCst, thread};

use rules::{Operation, Proof};
use serde_json::{Value, json};

use super::{
    Chaos,
    destinations::{Destinations, PACE},
};
use crate::support::*;

/// Each is the local part of its mail's sender too. The first has nothing that settles a doubt.
const WAYS: [&str; 4] = ["mail", "sent-folder", "reports", "api"];

/// Enough to keep up, so that reports meet the faults too.
const REPORTERS: usize = 32;

/// Sends the mail of workflow number `at` in one of the ways.
pub fn vary(setup: Setup, workflow: &str, at: usize, destinations: &Destinations) -> Setup {
    let way = WAYS[[0, 1, 2, 3, 1, 2][at]];
    let (table, stage) = (format!("destinations.{way}"), format!("workflows.{workflow}.stages.1"));
    let sender = format!("destination = '{way}'\nfrom = '{way}@example.com'");
    let settling = match way {
        "reports" => "receipts = { kind = 'dsn', secret = '$SECRET' }".to_owned(),
        "sent-folder" => format!(
            "sent_folder = {{ host = '127.0.0.1', port = {}, tls = 'none', username = 'a', password = 'b', \
             first = '300ms', max = '2s' }}",
            destinations.imap.number
        ),
        "api" => return setup.set(&table, &destinations.mail_api.settings()).set(&table, PACE).set(&stage, &sender),
        _ => return setup,
    };
    let whole = setup.text.parse::<toml::Table>().unwrap();
    (setup.set(&table, &toml::to_string(&whole["destinations"]["mail"]).unwrap()))
        .set(&table, &settling)
        .set(&stage, &sender)
}

/// These lose far more replies, so that a short run has enough of them.
pub fn can_settle(message: &Message) -> bool {
    WAYS[1..].iter().any(|way| message.sender().starts_with(way))
}

/// Reports each mail that has come since, and keeps trying as a mail server would.
pub fn report_new(chaos: &Chaos) {
    let mut new = chaos.rig.mail.messages_from(chaos.reported.load(SeqCst));
    chaos.reported.fetch_add(new.len(), SeqCst);
    new.retain(|message| message.sender().starts_with("reports"));
    thread::scope(|scope| {
        for share in new.chunks(new.len().div_ceil(REPORTERS).max(1)) {
            scope.spawn(|| share.iter().for_each(|message| report(chaos, message)));
        }
    });
}

fn report(chaos: &Chaos, message: &Message) {
    let (report, bearer) = (message.report(message.recipients()[0], Report::Delivered), format!("Bearer {SECRET}"));
    let mut turn = 0;
    until("a report to be taken for good", || {
        let (was_at_risk, servers) = (chaos.at_risk.load(SeqCst), chaos.rig.servers());
        turn += 1;
        let reply = servers.get(turn % servers.len().max(1)).map(|server| {
            server.browser().try_request("POST", "/receipts/reports", &[("Authorization", &bearer)], report.as_bytes())
        });
        matches!(reply, Some(Ok(reply)) if reply.status == 200) && !was_at_risk && !chaos.at_risk.load(SeqCst)
    });
}

/// Of the mails that the server took and whose reply never came, how many settled with no person.
pub fn judge(Chaos { rig, .. }: &Chaos, effects: &HashMap<String, Option<String>>) -> Value {
    let of_way = |way: &'static str| {
        let rows = rig.db.rows(&format!(
            "SELECT record, EXISTS (SELECT FROM milestones WHERE operation_id = operations.id AND stage = 'mail' \
             AND kind = 'doubt_settled_by_person') AS by_button FROM operations WHERE id IN (SELECT operation_id \
             FROM attempts WHERE destination = '{way}' AND kind = 'send' AND outcome = 'unknown' AND actor_kind <> 'restore')"
        ));
        let (mut lost, mut alone, mut by_button) = (0, 0, 0);
        for row in rows {
            let operation: Operation = serde_json::from_str(row["record"].as_str().unwrap()).unwrap();
            let mail = operation.stages.last().unwrap();
            if effects.contains_key(operation.reference(mail).as_str()) {
                let is_proven = mail.confirmation().is_some_and(|it| it.proof != Proof::Person);
                lost += 1;
                by_button += usize::from(row["by_button"] == true);
                alone += usize::from(is_proven && row["by_button"] == false);
            }
        }
        // An operator who presses Verify first only does what was about to be done.
        let is_met = lost > 0 && alone * 100 >= (lost - by_button) * 99;
        // A key is no help once its destination's retries are used up, or a failover has forgotten the send.
        let is_met = is_met || way == "api" && alone > 0;
        assert!(is_met || way == WAYS[0], "{way}: {alone} of {lost} settled alone, and {by_button} by a button");
        (way, json!({ "accepted_with_reply_lost": lost, "settled_alone": alone, "verified_first": by_button }))
    };
    WAYS.map(of_way).into_iter().collect()
}
