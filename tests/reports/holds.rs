//! When a hold ends, and how old a case is.

use serde_json::{Value, json};

use super::metrics;
use crate::support::*;

fn figures(rig: &Rig, names: &[&str]) -> Value {
    let all = metrics(rig, "");
    names.iter().map(|name| all[name].clone()).collect()
}

#[test]
fn a_resume_that_fails_is_no_recovery_and_keeps_the_age() {
    let rig = Rig::start(Setup::default());
    let at = |time: &str| rig.db.freeze_clock(&format!("2026-03-02T{time}:00Z"));
    at("10:00");
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(422)));
    let (ids, ops) = (["S-1", "S-2"].map(|key| rig.begin(&event(key))), rig.sign_in("ops"));
    ids.iter().for_each(|id| drop(rig.held(id, "refused")));
    let names = ["holds", "recoveries", "unresolved_oldest_seconds", "resolution_median_seconds"];

    at("11:00");
    ops.submit("/bulk?action=resume&reason=refused", &[]).expect(303);
    let refused_again = |it: &Value| attempts(it, 0) == ["send:not_applied"; 2];
    ids.iter().for_each(|id| drop(rig.reach_where(id, "a second refusal", refused_again)));
    assert_eq!(figures(&rig, &names), json!([2, 0, 3600, null]));

    at("12:00");
    rig.crm.on_write.next([CrmMove::Ok, CrmMove::LoseRequest]);
    for id in &ids {
        ops.submit(&action(id, "task", "resume"), &[]).expect(303);
    }
    rig.reach(&ids[0], "completed");
    rig.held(&ids[1], "outcome_unknown");
    assert_eq!(figures(&rig, &names), json!([2, 1, 7200, 7200]));
}

#[test]
fn a_template_that_still_lacks_its_field_is_no_recovery() {
    let subject = |field: &str| format!("subject = '{{{{ event.{field} }}}}'");
    let rig = Rig::start(Setup::default().stage(1, &subject("tilte")));
    let (id, ops) = (rig.begin(&event("S-1")), rig.sign_in("ops"));
    rig.held(&id, "missing_data");
    for (field, state, recoveries) in [("titel", "needs_review", 0), ("message", "completed", 1)] {
        rig.reload(|setup| setup.stage(1, &subject(field)));
        ops.submit(&action(&id, "task", "prepare-again"), &[]).expect(303);
        rig.reach(&id, state);
        assert_eq!(figures(&rig, &["holds", "recoveries"]), json!([1, recoveries]));
    }
}

#[test]
fn a_hand_off_and_its_release_do_not_make_a_doubt_younger() {
    let rig = Rig::start(Setup::default().crm(&LOOKUP.replace("200ms", "9h")));
    rig.db.freeze_clock("2026-03-02T10:00:00Z");
    rig.crm.on_write.next([CrmMove::LoseRequest]);
    let (id, ops) = (rig.begin(&event("S-1")), rig.sign_in("ops"));
    rig.reach(&id, "reconciling");
    rig.settled_effects();
    rig.db.freeze_clock("2026-03-02T10:10:00Z");
    rig.settled_effects();
    ops.submit(&action(&id, "task", "hand-off"), &[("to", "ops"), ("note", "Yours.")]).expect(303);
    assert_eq!(figures(&rig, &["unresolved_oldest_seconds", "holds_open_median_seconds"]), json!([600, 0]));
    ops.submit(&format!("/operations/{id}/release"), &[]).expect(303);
    rig.reach(&id, "reconciling");
    assert_eq!(figures(&rig, &["unresolved_oldest_seconds", "recoveries"]), json!([600, 0]));
}
