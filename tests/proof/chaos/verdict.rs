//! Our record, held against what the destinations really hold.

use std::{
    collections::{HashMap, HashSet},
    sync::atomic::Ordering::SeqCst,
};

use rules::{Operation, Proof, Reference, Stage};
use serde_json::{Value, json};

use super::{Chaos, destinations::PROTECTIONS, failover::Failover};
use crate::support::*;

/// Asserts the promise, and returns the run's figures.
pub fn judge(chaos: &Chaos) -> Value {
    let Chaos { rig, destinations, .. } = chaos;
    until("the lists to catch up with the failover", || rig.db.count("catch_up") == 0);
    let (mut due, mut attempts) = (i64::MAX, 0);
    while due > 0 {
        let next = patiently(|| {
            rig.db.execute(super::TRY_NOW);
            let left = "SELECT (SELECT count(*) FROM operations WHERE due_at IS NOT NULL) + (SELECT count(*) FROM wakeups) \
                        + (SELECT count(*) FROM bulk_items WHERE state = 'waiting')";
            // A request that goes on can make more parts due, so any change is progress. So is a look-up: at a resting
            // destination they go one at a time, and every doubt has its first before any has its last.
            Some((rig.db.value(left).as_i64()?, rig.db.count("attempts"))).filter(|now| *now != (due, attempts))
        });
        (due, attempts) = next.unwrap_or_else(|| {
            let waiting = "SELECT id, state, queue, due_at - db_now() AS due_in, record FROM operations WHERE due_at IS NOT NULL LIMIT 5";
            let tables = [waiting, "SELECT *, db_now() FROM outages", "SELECT * FROM bulk_items WHERE state = 'waiting' LIMIT 5", "SELECT * FROM wakeups"];
            panic!("{due} are stuck: {}", json!(tables.map(|query| rig.db.rows(query))))
        });
    }
    super::mail::report_new(chaos);
    let tasks = destinations.crms.iter().flat_map(Crm::tasks).map(|task| (task.reference.unwrap(), Some(task.id)));
    let mails = rig.mail.messages().into_iter().map(|message| (message.reference().unwrap(), None));
    let mut effects = HashMap::new();
    for (reference, id) in tasks.chain(mails).chain(destinations.mail_api.mails()) {
        assert_eq!(effects.insert(reference.clone(), id), None, "{reference} took effect twice");
    }

    let rows = rig.db.rows("SELECT id, state, events, record, part_of FROM operations");
    let by_id: HashMap<_, _> = rows.iter().map(|row| (row["id"].as_str().unwrap(), row)).collect();
    let acknowledged = chaos.acknowledged.lock().unwrap();
    let requests = rows.iter().filter(|row| row["part_of"].is_null()).count();
    assert_eq!((acknowledged.len(), requests), (chaos.operations, chaos.operations));
    for (id, events) in acknowledged.values() {
        assert!(by_id[id.as_str()]["events"].as_i64() >= Some(*events), "{id} lost an acknowledged event");
    }
    let mut suspect = Vec::new();
    for row in &rows {
        let operation: Operation = serde_json::from_str(row["record"].as_str().unwrap()).unwrap();
        // One that waits for a shared effect is in sight through the request that leads it.
        let shared = operation.current_stage().and_then(|at| operation.stages[at].shared_part());
        let lead = shared.map_or(row, |part| by_id[part.as_str()])["part_of"].as_str();
        let state = |row: &Value| row["state"].as_str().unwrap().to_owned();
        // A stage that was held at the failover needs an approval after it.
        let is_shown = |row| ["needs_review", "handed_off", "awaiting_approval"].contains(&state(row).as_str());
        let is_in_sight = state(row) == "completed" || is_shown(row) || lead.is_some_and(|lead| is_shown(by_id[lead]));
        let parts =
            || Vec::from_iter(rows.iter().filter(|it| it["part_of"] == row["id"]).map(Value::to_string)).join("\n");
        assert!(is_in_sight, "out of sight: {row}\n{}", parts());
        check_stages(&operation, &effects);
        suspect.extend(
            operation.stages.iter().filter(|stage| may_be_forgotten(stage)).map(|stage| operation.reference(stage)),
        );
    }
    check_shapes(chaos, &effects);
    assert_eq!(rig.db.value("SELECT sum(events)::bigint FROM operations"), rig.db.count("events"));
    assert_eq!(rig.db.count("operations WHERE reason IN ('doubled', 'contradicted')"), 0);
    assert_eq!(rig.db.count("attempts WHERE ended_at IS NULL"), 0);
    // An effect that our record denies would be sent again by the next Resume.
    let standing = rig.db.rows("SELECT 'cst-' || substr(operation_id, 4) || '-' || stage AS it FROM attempts WHERE kind = 'send' AND freed IS NULL");
    let standing = standing.iter().map(|row| row["it"].as_str().unwrap());
    let standing: HashSet<_> = standing.chain(suspect.iter().map(Reference::as_str)).collect();
    assert_eq!(
        effects.keys().find(|reference| !standing.contains(reference.as_str())),
        None,
        "an effect with no standing send"
    );
    let Failover::Done(forgotten) = *chaos.failover.lock().unwrap() else { panic!("no replica was promoted") };
    for (at, (name, _)) in PROTECTIONS.into_iter().enumerate() {
        let recorded = rig.db.count(&format!("attempts WHERE kind = 'send' AND destination = '{name}'")) as usize;
        assert!(
            destinations.writes_to(at) <= recorded + forgotten[at],
            "{name} got a request with no attempt on record"
        );
    }
    assert_eq!(rig.db.count("restore_epochs"), 1, "the failover, and nothing else, counts as a restore");
    assert!(chaos.repointings.load(SeqCst) > 0, "the configuration never changed");
    assert!(chaos.presses.load(SeqCst) > 0, "no button worked, so the operators proved nothing");
    assert!(chaos.proxy.lost_replies() > 0, "no reply to a COMMIT was lost");
    let mut figures = figures(chaos, effects.len());
    figures["mail"] = super::mail::judge(chaos, &effects);
    figures
}

fn check_stages(operation: &Operation, effects: &HashMap<String, Option<String>>) {
    let mut earlier_confirmed = true;
    for stage in &operation.stages {
        let reference = operation.reference(stage);
        let effect = effects.get(reference.as_str());
        assert!(
            earlier_confirmed || effect.is_none() || may_be_forgotten(stage),
            "{reference} ran before its predecessor"
        );
        assert!(!stage.is_left_out() || effect.is_none(), "{reference} was left out, and ran");
        if stage.is_confirmed() && !stage.shape.is_read && !stage.shape.for_each {
            // A mail has no id of the server's. One that was found is named by its tag.
            let id = stage.external_id().filter(|id| !id.starts_with(reference.as_str()));
            assert_eq!(effect.map(Option::as_deref), Some(id), "{reference} is confirmed wrongly");
        }
        earlier_confirmed &= stage.is_confirmed();
    }
}

/// Each item was made at most once, whatever its reference, and each mail only after both of its request's.
fn check_shapes(Chaos { rig, destinations, .. }: &Chaos, effects: &HashMap<String, Option<String>>) {
    let mut lines = HashSet::new();
    for Task { body, .. } in destinations.crms.iter().flat_map(Crm::tasks).filter(|task| task.body["line"].is_string())
    {
        assert!(body["line"] != "left out" && lines.insert(format!("{} {}", body["of"], body["line"])), "{body}");
    }
    let shaped = rig.db.rows("SELECT record FROM operations WHERE workflow LIKE '%-shapes' AND part_of IS NULL");
    let mut mails = 0;
    for row in shaped {
        let request: Operation = serde_json::from_str(row["record"].as_str().unwrap()).unwrap();
        if effects.contains_key(request.reference(&request.stages[3]).as_str()) {
            let key = &request.key.as_ref().unwrap()[0];
            assert!(["first", "second"].iter().all(|line| lines.contains(&format!("{key} \"{line}\""))), "{key}");
            mails += 1;
        }
    }
    assert!(mails > 0, "no request with shapes got as far as its mail");
}

fn figures(Chaos { rig, operations, faults, presses, .. }: &Chaos, effects: usize) -> Value {
    let by_name = |query: &str| -> Value {
        let rows = rig.db.rows(query).into_iter();
        rows.map(|row| (row["name"].as_str().unwrap_or("other").to_owned(), row["figures"].clone())).collect()
    };
    // The failover's doubts are mostly of sends that were never made.
    let unknown_by_destination = by_name(
        "SELECT destination AS name, json_build_object('unknown', count(*) FILTER (WHERE kind = 'doubt_began'), \
                'settled_alone', count(*) FILTER (WHERE kind = 'doubt_settled_alone')) AS figures \
         FROM milestones WHERE (operation_id, stage) IN \
             (SELECT operation_id, stage FROM attempts WHERE kind = 'send' AND outcome = 'unknown' AND actor_kind <> 'restore') GROUP BY 1",
    );
    let with_a_person = by_name(
        "SELECT reason AS name, count(*) AS figures FROM operations WHERE state <> 'completed' AND part_of IS NULL GROUP BY 1",
    );
    let untouched = "operations WHERE state = 'completed' AND part_of IS NULL AND id NOT IN (SELECT request_of(operation_id) FROM audit WHERE operation_id IS NOT NULL)";
    json!({
        "operations": operations, "events": rig.db.count("events"), "faults": faults.load(SeqCst),
        "buttons": presses.load(SeqCst), "sends": rig.db.count("attempts WHERE kind = 'send'"), "effects": effects,
        "completed": rig.db.count("operations WHERE state = 'completed' AND part_of IS NULL"),
        "completed_without_a_person": rig.db.count(untouched),
        "with_a_person": with_a_person, "destinations": unknown_by_destination,
    })
}

/// The failover may have lost its send, or a report has proved that it did: the rules take a report of a stage with no
/// send only while it is suspect, and confirming it ends the suspicion.
fn may_be_forgotten(stage: &Stage) -> bool {
    stage.suspect || stage.sends().next().is_none() && stage.confirmation().is_some_and(|it| it.proof == Proof::Report)
}
