//! What one workflow or one key can make the door do.

use std::time::Duration;

use rules::MOST_OPEN_CONFLICTS;
use serde_json::json;

use super::{OTHER, time_other, timed};
use crate::support::*;

const SLOW: &str = "{% for a in range(600) %}{% for b in range(600) %}{% endfor %}{% endfor %}done";

#[test]
fn a_slow_template_delays_no_other_workflow_and_is_still_sent_once() {
    let setup = Setup::default().without("workflows.campaign.stages.0").append(OTHER);
    let rig = &Rig::start(setup.stage(
        0,
        &format!(
            r#"text = "{SLOW}"
html = "{SLOW}""#
        ),
    ));
    let ((), one) = timed(|| drop(rig.reach(&rig.begin(&event("first")), "completed")));
    let slowest = std::thread::scope(|scope| {
        (1..=24).for_each(|key| drop(scope.spawn(move || rig.begin(&event(key)))));
        let mut slowest = Duration::ZERO;
        for key in 1..=5 {
            slowest = slowest.max(time_other(rig, key));
        }
        assert!(rig.mail.message_count() < 25, "the other workflow's five events waited for all the slow ones");
        slowest
    });
    println!("one slow operation: {one:?}; another workflow's, beside 24 of them: {slowest:?}");
    until("the slow ones", || rig.mail.message_count() >= 25);
    assert_eq!(rig.settled_effects(), (5, 25));
}

#[test]
fn a_key_that_keeps_bringing_new_data_keeps_every_arrival_and_a_small_record() {
    let rig = Rig::start(Setup::default());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "completed");
    let arrive = |number: usize| {
        let mut other = event("S-100");
        other["message"] = json!(format!("Number {number}."));
        rig.deliver(&other).expect(422);
    };
    let size = || rig.db.value(&format!("SELECT length(record) FROM operations WHERE id = '{id}'")).as_i64().unwrap();
    (0..30).for_each(arrive);
    let early = size();
    (0..150).for_each(arrive);
    assert!(size() < early + 10, "{early} bytes became {}", size());
    assert_eq!((rig.db.count("events WHERE body IS NOT NULL"), rig.db.count("conflicts")), (181, 150));

    let (operator, decide) = (rig.sign_in("ops"), format!("/operations/{id}/decide"));
    assert!(operator.get(&decide).text().contains("149 more arrivals"));
    (0..MOST_OPEN_CONFLICTS).for_each(|_| drop(operator.submit(&decide, &[("ruling", "keep")]).expect(303)));
    assert!(operator.get(&decide).text().contains(&format!("Number {MOST_OPEN_CONFLICTS}.")), "each gets its turn");
    operator.submit(&decide, &[("ruling", "keep_all")]).expect(303);
    [0, 149].into_iter().for_each(arrive);
    assert_eq!((rig.operation(&id)["state"].as_str(), rig.effects()), (Some("completed"), (1, 1)));
}
