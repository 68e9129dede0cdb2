//! Our record against the destination's.

use serde_json::{Value, json};

use crate::support::*;

/// Three completed operations: one in order, one whose task was deleted, one whose task was copied.
fn drifted(setup: Setup) -> (Rig, [String; 3]) {
    let rig = Rig::start(setup.crm(LOOKUP));
    let ids = ["S-100", "S-101", "S-102"].map(|key| rig.begin(&event(key)));
    let [_, deleted, copied] = ids.each_ref().map(|id| rig.reach(id, "completed")["stages"][0].take());
    assert!(rig.run(&["reconcile"]).ok().contains("Stages compared: 3. Missing: 0. Doubled: 0."));
    rig.crm.delete(deleted["external_id"].as_str().unwrap());
    rig.crm.insert(copied["reference"].as_str().unwrap(), json!({}));
    (rig, ids)
}

fn verdicts(ran: &Ran) -> Vec<(String, String)> {
    let found: Value = serde_json::from_str(&ran.stdout).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut verdicts: Vec<_> = found["discrepancies"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (text(&it["verdict"]), text(&it["operation"])))
        .collect();
    verdicts.sort();
    verdicts
}

#[test]
fn what_is_missing_or_doubled_is_listed_and_nothing_is_sent() {
    let (rig, [_, deleted, copied]) = drifted(Setup::default());
    let ran = rig.run(&["reconcile", "--json"]);
    assert_eq!(
        (ran.code, verdicts(&ran)),
        (Some(1), vec![("doubled".into(), copied.clone()), ("missing".into(), deleted.clone())])
    );
    let listed = rig.run(&["reconcile"]).stdout;
    assert!(listed.contains(&format!("{deleted}  task  missing")) && listed.contains("Not compared: mail"), "{listed}");
    assert_eq!(
        (&rig.operation(&copied)["reason"], &rig.operation(&deleted)["state"]),
        (&json!("doubled"), &json!("completed"))
    );
    assert_eq!(
        (rig.crm.writes().len(), rig.crm.searches().len() as i64),
        (3, rig.db.count("attempts WHERE kind = 'lookup'"))
    );
    rig.db.shift_clock("8 days");
    assert!(rig.run(&["reconcile"]).ok().contains("Stages compared: 0."));
}

#[test]
fn an_unknown_stage_is_settled_or_listed_and_a_failed_lookup_is_no_all_clear() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.crm.set(|traits| traits.search_lag = std::time::Duration::MAX);
    let [saved, lost] = [("S-100", CrmMove::LoseReply), ("S-101", CrmMove::LoseRequest)].map(|(key, fault)| {
        rig.crm.on_write.next([fault]);
        rig.held(&rig.begin(&event(key)), "outcome_unknown")["id"].as_str().unwrap().to_owned()
    });
    rig.crm.set(|traits| traits.search_lag = std::time::Duration::ZERO);
    assert_eq!(verdicts(&rig.run(&["reconcile", "--json"])), [("still_unknown".into(), lost)]);
    rig.reach(&saved, "completed");
    rig.crm.on_search.usually(SearchMove::Answer(Answer::status(500)));
    let ran = rig.run(&["reconcile"]);
    assert!(ran.code == Some(1) && ran.stdout.contains("Could not be checked: 2."), "{}", ran.stdout);
}

#[test]
fn on_a_schedule_it_feeds_the_inbox_once() {
    let (rig, [whole, deleted, copied]) = drifted(Setup::default().append("[reconcile]\nevery = \"1d\""));
    let operator = rig.sign_in("ops");
    rig.db.shift_clock("2 hours");
    rig.db.execute("DELETE FROM chores");
    rig.restart();
    for (id, reason) in [(&deleted, "contradicted"), (&copied, "doubled")] {
        rig.held(id, reason);
        operator.submit(&format!("/operations/{id}/acknowledge"), &[("note", "Seen.")]).expect(303);
    }
    assert_eq!(rig.run(&["reconcile", "--hold"]).code, Some(1));
    assert!([whole, deleted, copied].iter().all(|id| rig.operation(id)["state"] == "completed"));
}
