//! A stage's `when`, `approval` as an expression, and `values`.

use super::*;

#[test]
fn a_stage_is_left_out_by_its_rule_and_its_missing_fields_hold_nothing() {
    let rig = Rig::start(Setup::default().stage(1, "when = \"event.phone\"\ntext = \"We ring {{ event.phone }}.\""));
    let without = rig.begin(&event("S-1"));
    let mail = &rig.reach(&without, "completed")["stages"][1];
    assert_eq!((&mail["state"], &mail["rules"][0]["holds"]), (&json!("skipped"), &json!(false)));
    assert_says(&page_text(&rig, &without), &["Left out", "event.phone", "is missing"]);
    rig.reach(&rig.begin(&event_with("S-2", json!({ "phone": "600" }))), "completed");
    assert_eq!(rig.settled_effects(), (2, 1));
    assert_eq!(rig.db.count("spells"), 0, "it cost an operator's time");
}

#[test]
fn only_a_large_order_needs_approval_and_the_page_says_why() {
    let rig = Rig::start(Setup::default().stage(1, r#"approval = "event.total > 1000""#));
    for (key, total) in [("A", json!("19.90")), ("B", json!(1000)), ("C", json!(" 999,5 "))] {
        rig.reach(&rig.begin(&event_with(key, json!({ "total": total }))), "completed");
    }
    let large = rig.begin(&event_with("D", json!({ "total": "1200.00" })));
    rig.reach(&large, "awaiting_approval");
    assert_eq!(rig.settled_effects(), (4, 3));
    let (approver, approve) = (rig.sign_in("approver"), action(&large, "mail", "approve"));
    assert_says(&approver.get(&approve).text(), &["event.total > 1000", "1200.00"]);
    approver.submit(&approve, &[]).expect(303);
    rig.reach(&large, "completed");
    assert_eq!(rig.effects(), (4, 4));
}

#[test]
fn what_cannot_be_judged_holds_the_operation_and_names_the_field() {
    for rule in ["when", "approval"] {
        let rig = Rig::start(Setup::default().stage(1, &format!("{rule} = \"event.total > 1000\"")));
        for (key, total) in [("A", json!("on request")), ("B", json!("1,200")), ("C", json!(null)), ("D", json!([]))] {
            let id = rig.begin(&event_with(key, json!({ "total": total })));
            rig.held(&id, "missing_data");
            assert_says(&page_text(&rig, &id), &["“total”"]);
        }
        assert_eq!(rig.settled_effects(), (0, 0), "{rule}");
    }
}

#[test]
fn a_workflows_when_reads_text_as_an_amount_and_keys_stay_exact() {
    let rig = Rig::start(Setup::default().workflow(r#"when = "event.total > 1000""#));
    let outcome = |key, total| rig.deliver(&event_with(key, json!({ "total": total }))).json()["outcome"].clone();
    assert_eq!(
        [outcome("1", "19.90"), outcome("2.0", "1200.00"), outcome("2.00", "1200")],
        ["ignored", "created", "created"]
    );
    rig.held(&rig.begin(&event_with("3", json!({ "total": "lots" }))), "missing_data");
    assert_eq!(rig.db.count("operations"), 3);
}

#[test]
fn a_decision_is_not_made_again_when_the_rule_changes() {
    let rig = Rig::start(Setup::default().stage(0, "when = \"event.urgent\"").stage(1, "text = \"Hello\"").approval());
    let id = rig.begin(&event("S-1"));
    rig.reach(&id, "awaiting_approval");
    rig.reload(|setup| setup.stage(0, "when = \"not event.urgent\""));
    rig.sign_in("approver").submit(&action(&id, "mail", "approve"), &[]).expect(303);
    assert_eq!(rig.reach(&id, "completed")["stages"][0]["state"], "skipped");
    assert_eq!(rig.settled_effects(), (0, 1));
}

#[test]
fn a_value_is_written_once_and_read_everywhere() {
    let values =
        r#"values = { desk = "'north' if event.region == 'N' else 'south'", to = "values.desk ~ '@example.com'" }"#;
    let setup = Setup::default().workflow(values).stage(0, r#"body = { desk = "{{ values.desk }}" }"#);
    let rig = Rig::start(setup.stage(1, "to = \"{{ values.to }}\"\nwhen = \"values.desk == 'north'\""));
    for region in ["N", "S"] {
        rig.reach(&rig.begin(&event_with(region, json!({ "region": region }))), "completed");
    }
    assert_eq!(Vec::from_iter(rig.crm.tasks().iter().map(|task| task.body["desk"].clone())), ["north", "south"]);
    assert_eq!(Vec::from_iter(rig.mail.messages().iter().flat_map(|it| it.recipients())), ["north@example.com"]);
}

#[test]
fn a_form_says_no_in_text_and_a_filter_passes_over_events_of_other_shapes() {
    let rig = Rig::start(
        Setup::default().workflow(r#"when = "event.quantity | int > 0""#).stage(1, r#"when = "event.consent""#),
    );
    assert_eq!(rig.deliver(&event("other")).json()["outcome"], "ignored");
    for consent in ["0", "No", "off", "false", " ", "yes"] {
        rig.reach(
            &rig.begin(&event_with(&format!("k{consent}k"), json!({ "quantity": "2", "consent": consent }))),
            "completed",
        );
    }
    assert_eq!(rig.settled_effects(), (6, 1));
}

#[test]
fn the_dearest_line_is_found_by_amount_or_not_at_all() {
    let rig = Rig::start(Setup::default().stage(1, r#"approval = "event.prices | max > 1000""#));
    rig.reach(&rig.begin(&event_with("A", json!({ "prices": ["99.00", "1200.00"] }))), "awaiting_approval");
    rig.held(&rig.begin(&event_with("B", json!({ "prices": ["99.00", "1,200"] }))), "missing_data");
}
