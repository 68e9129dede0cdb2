//! The work that the release left is finished, and nothing that it did is repeated.

use serde_json::{Value, json};

use super::{
    Released,
    fixture::{post_report, request, text},
};
use crate::support::*;

/// Those that were cancelled, or that nobody can finish.
const CANCELLED: [&str; 4] = ["cancelled", "copy", "destination-removed", "workflow-removed"];

#[test]
fn redeliveries_are_duplicates_and_new_requests_run() {
    let released = Released::start();
    let (rig, operations) = (&released.rig, released.rig.db.count("operations"));
    for (workflow, event) in &released.world.events {
        let reply = rig.server().try_deliver(workflow, event).unwrap().expect(200).json();
        assert_eq!(reply["outcome"], "duplicate", "{event}");
    }
    assert_eq!(rig.db.count("operations"), operations);
    rig.held(&rig.begin(&request("COMPLETED")), "similar_key");
    rig.reach(&rig.begin(&request("new")), "completed");
    assert_eq!((rig.crm.writes().len(), rig.mail.offered()), (1, 1));

    post_report(rig, &released.world.late_bounce);
    rig.held(released.id("completed"), "bounced");
}

#[test]
fn unfinished_work_is_finished_and_no_effect_is_repeated() {
    let released = Released::start();
    let rig = &released.rig;
    let reserved = rig.operation(released.id("reserved-by-caller"))["stages"][0].take();
    perform(rig, &reserved["attempts"][0]["id"], &reserved["reference"]);
    // Past every deadline and retry, and past the idempotency key's window.
    rig.db.shift_clock("2 hours");
    let ops = rig.sign_in("ops");
    for destination in ["paused-crm", "paused-mail"] {
        ops.submit(&format!("/destinations/{destination}/unpause"), &[]).expect(303);
    }
    for name in ["received", "retrying", "waiting-in-bulk", "in-flight", "reconciling-task-made"] {
        rig.reach(released.id(name), "completed");
    }

    let all = || released.world.operations.iter().map(|(name, id)| (name.as_str(), rig.operation(id)));
    for _round in 0..10 {
        rig.settled_effects();
        let open: Vec<_> = all().filter(|(_, it)| !matches!(text(&it["state"]), "completed" | "cancelled")).collect();
        if open.is_empty() {
            break;
        }
        let people = [rig.sign_in("ops"), rig.sign_in("approver-who-wrote-nothing")];
        open.iter().for_each(|(_, operation)| attend(&released, &people, operation));
        if open.iter().all(|(_, operation)| operation["state"] == "reconciling") {
            rig.db.shift_clock("2 hours");
        }
    }

    let mut made = 0;
    for (name, operation) in all() {
        let is_cancelled = CANCELLED.contains(&name);
        assert_eq!(operation["state"], if is_cancelled { "cancelled" } else { "completed" }, "{name}: {operation:#}");
        for stage in operation["stages"].as_array().unwrap() {
            let expected = match (name, text(&stage["name"])) {
                _ if is_cancelled => 0,
                ("doubled", "task") => 2,
                ("contradicted" | "skipped" | "reissue" | "reissue-with-new-contact", "task") => 0,
                _ => 1,
            };
            assert_eq!(effects(&released, stage), expected, "{name}: {stage:#}");
            made += expected;
        }
    }
    assert_eq!(rig.crm.task_count() + rig.mail.message_count() + released.world.mails.len(), made);
    let recipients: Vec<_> = rig.mail.messages().iter().map(|message| message.recipients().join(" ")).collect();
    for corrected in ["someone-else", "later", "split", "reissue"] {
        assert!(recipients.contains(&format!("{corrected}@example.org")), "{corrected}: {recipients:?}");
    }
}

/// At the destinations, under the release and since.
fn effects(released: &Released, stage: &Value) -> usize {
    let (rig, reference) = (&released.rig, text(&stage["reference"]));
    let mails = rig.mail.messages().into_iter().filter_map(|it| it.reference()).chain(released.world.mails.clone());
    rig.crm.tasks_with(reference).len() + mails.filter(|it| it == reference).count()
}

/// As the program behind an `external` stage.
fn perform(rig: &Rig, attempt: &Value, reference: &Value) {
    let report = json!({ "outcome": "confirmed", "external_id": rig.crm.insert(text(reference), json!({})).id });
    rig.api().post_json(&format!("/attempts/{}/report", text(attempt)), &report).expect(200);
}

/// Takes the next step that a truthful person, or the caller, would.
fn attend(released: &Released, [ops, approver]: &[Browser; 2], operation: &Value) {
    let (rig, id, stages) = (&released.rig, text(&operation["id"]), operation["stages"].as_array().unwrap());
    let stage = stages.iter().find(|it| !matches!(text(&it["state"]), "confirmed" | "skipped")).unwrap_or(&stages[0]);
    let whole = |name| format!("/operations/{id}/{name}");
    let on_stage = |name| action(id, text(&stage["name"]), name);
    let task = rig.crm.tasks_with(text(&stage["reference"])).pop().map(|task| task.id).unwrap_or_default();
    let note = ("note", "Checked at the destination.");
    let reply = match (text(&operation["state"]), operation["reason"].as_str().unwrap_or_default()) {
        ("awaiting_approval", _) => approver.submit(&on_stage("approve"), &[]),
        ("handed_off", _) | (_, "unclaimed") => ops.submit(&whole("release"), &[]),
        (_, "outcome_unknown") if effects(released, stage) == 0 => {
            ops.submit(&on_stage("resolve"), &[("finding", "not_applied"), note])
        }
        (_, "outcome_unknown") => {
            ops.submit(&on_stage("resolve"), &[("finding", "applied"), ("external_id", &task), note])
        }
        (_, "doubled" | "bounced" | "contradicted") => ops.submit(&whole("acknowledge"), &[note]),
        (_, "refused" | "retries_exhausted") => ops.submit(&on_stage("resume"), &[]),
        (_, "rejected") => ops.submit(&on_stage("edit"), &[("subject", "With our thanks")]),
        (_, "conflict") => ops.submit(&whole("decide"), &[("ruling", "keep")]),
        (_, "no_key" | "similar_key") => ops.submit(&whole("decide"), &[("ruling", "go_ahead")]),
        (_, "missing_data") => ops.submit(&whole("decide"), &[("data.contact.email", "found@example.org")]),
        (_, "destination_removed" | "workflow_removed") => ops.submit(&whole("cancel"), &[note]),
        _ if operation["workflow"] == "guarded" => {
            let reserved = rig.api().post_json(&on_stage("reserve"), &json!({})).expect(201).json();
            return perform(rig, &reserved["attempt"], &reserved["reference"]);
        }
        _ => return,
    };
    reply.expect(303);
}
