//! Reissued and split-off operations: what happens to one must reach the other.

use serde_json::{Value, json};

use crate::support::*;

fn other_data() -> Value {
    let mut other = event("S-100");
    other["message"] = json!("Other.");
    other
}

fn submit(person: &Browser, path: &str, fields: Pairs) -> Reply {
    person.submit(path, &[fields, &[("note", "Checked.")]].concat())
}

/// Gives the new operation's id.
fn create(rig: &Rig, operator: &Browser, id: &str, how: &str, fields: Pairs) -> String {
    submit(operator, &format!("/operations/{id}/{how}"), fields).expect(303);
    rig.db.value("SELECT id FROM operations ORDER BY created_at DESC").as_str().unwrap().to_owned()
}

/// An operation whose task was refused, and its reissue, which awaits approval.
fn reissued() -> (Rig, String, String) {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(422))]);
    let id = rig.begin(&event("S-100"));
    rig.held(&id, "refused");
    let reissue = create(&rig, &rig.sign_in("ops"), &id, "reissue", &[]);
    rig.reach(&reissue, "awaiting_approval");
    (rig, id, reissue)
}

#[test]
fn late_proof_of_the_original_stops_an_approved_reissue() {
    let rig = Rig::start(Setup::default().crm(r#"timeout = "5m""#));
    let (operator, approver) = (rig.sign_in("ops"), rig.sign_in("approver"));
    rig.crm.on_write.next([CrmMove::HoldReply]);
    let id = rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    rig.db.shift_clock("10 minutes");
    rig.held(&id, "outcome_unknown");
    submit(&operator, &action(&id, "task", "resolve"), &[("finding", "not_applied")]).expect(303);
    let reissue = create(&rig, &operator, &id, "reissue", &[]);
    rig.db.execute("INSERT INTO pauses VALUES ('crm', true, now(), 'ops')");
    submit(&approver, &action(&reissue, "task", "approve"), &[]).expect(303);
    rig.crm.release();
    assert_eq!(rig.held(&reissue, "contradicted")["stages"][0]["state"], "awaiting_approval");
    rig.db.execute("DELETE FROM pauses");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn a_conflict_stops_the_reissue_and_can_correct_it() {
    let (rig, id, reissue) = reissued();
    (0..2).for_each(|_| drop(rig.deliver(&other_data()).expect(422)));
    rig.held(&reissue, "conflict");
    assert_eq!(rig.operation(&id)["state"], "cancelled");
    submit(&rig.sign_in("ops"), &format!("/operations/{reissue}/decide"), &[("ruling", "correct")]).expect(303);
    submit(&rig.sign_in("approver"), &action(&reissue, "task", "approve"), &[]).expect(303);
    rig.reach(&reissue, "completed");
    assert!(rig.mail.messages()[0].text().contains("Other."));
    assert_eq!((rig.deliver(&other_data()).json()["outcome"].as_str(), rig.effects()), (Some("duplicate"), (1, 1)));
}

#[test]
fn a_stage_confirmed_by_hand_does_not_count_as_the_approved_first_effect() {
    let (rig, _, reissue) = reissued();
    submit(&rig.sign_in("approver"), &action(&reissue, "task", "reject"), &[]).expect(303);
    let finding = [("finding", "applied"), ("external_id", "7")];
    submit(&rig.sign_in("ops"), &action(&reissue, "task", "resolve"), &finding).expect(303);
    assert_eq!(rig.operation(&reissue)["stages"][1]["state"], "awaiting_approval");
    assert_eq!(rig.settled_effects(), (0, 0));
}

#[test]
fn erase_spares_what_an_open_reissue_or_another_persons_conflict_needs() {
    let (rig, id, reissue) = reissued();
    let erase = ["erase", "--workflow", "campaign", "--contact", "C-08"];
    assert!(rig.run(&erase).failed().contains(&format!("{id} is not erased")));
    submit(&rig.sign_in("approver"), &action(&reissue, "task", "approve"), &[]).expect(303);
    rig.reach(&reissue, "completed");

    let mut stranger = event("S-100");
    stranger["contact"]["id"] = json!("C-09");
    rig.deliver(&stranger).expect(422);
    assert!(rig.run(&[&erase[..], &["--cancel-unfinished"]].concat()).failed().contains("Decide that first"));
    assert_eq!(rig.operation(&reissue)["reason"], "conflict");
}

#[test]
fn a_correction_that_no_stage_could_take_is_refused() {
    let rig = Rig::start(Setup::default());
    rig.mail.on_message.next([MailMove::LoseReply]);
    let id = rig.begin(&event("S-100"));
    rig.held(&id, "outcome_unknown");
    rig.deliver(&other_data()).expect(422);
    submit(&rig.sign_in("ops"), &format!("/operations/{id}/decide"), &[("ruling", "correct")]).expect(409);
    rig.deliver(&other_data()).expect(422);
}

#[test]
fn after_a_restore_a_held_stage_needs_an_approval_since_it_may_have_been_reissued() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm(UNIQUE_REFERENCE));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(403))]);
    let id = rig.begin(&event("S-100"));
    rig.held(&id, "refused");
    rig.run(&["after-restore"]).ok();
    rig.reach(&id, "awaiting_approval");
    assert_eq!(rig.settled_effects(), (0, 0));
}

#[test]
fn after_a_restore_a_conflict_can_still_be_split_once_each_stage_is_resolved() {
    let rig = Rig::start(Setup::default());
    rig.run(&["after-restore"]).ok();
    let (operator, id) = (rig.sign_in("ops"), rig.begin(&event("S-100")));
    rig.deliver(&other_data()).expect(422);
    for stage in ["task", "mail"] {
        submit(&operator, &action(&id, stage, "resolve"), &[("finding", "applied"), ("external_id", "7")]).expect(303);
    }
    rig.held(&create(&rig, &operator, &id, "decide", &[("ruling", "split")]), "outcome_unknown");
    assert_eq!((rig.operation(&id)["state"].as_str(), rig.settled_effects()), (Some("completed"), (0, 0)));
}

#[test]
fn a_draft_cannot_move_the_reference_out_of_its_field() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).stage(0, "approval = true"));
    let id = rig.begin(&event("S-100"));
    let reference = rig.operation(&id)["stages"][0]["reference"].take();
    let draft = |content| rig.api().post_json(&action(&id, "task", "versions"), &json!({ "content": content }));
    assert_eq!(draft(json!({ "subject": reference })).expect(409).json()["code"], "reference_dropped");
    draft(json!({ "subject": "Better words", "ref": reference })).expect(201);
}

#[test]
fn supplied_data_must_satisfy_when() {
    let rig = Rig::start(Setup::default().workflow(r#"when = "event.total + 0 > 10""#));
    let mut odd = event("S-100");
    odd["total"] = json!("many");
    let id = rig.begin(&odd);
    rig.held(&id, "missing_data");
    submit(&rig.sign_in("ops"), &format!("/operations/{id}/decide"), &[("ruling", "supply")]).expect(409);
    assert_eq!(rig.settled_effects(), (0, 0));
}

#[test]
fn a_key_typed_into_a_keyless_case_meets_the_operation_that_has_it() {
    let rig = Rig::start(Setup::default().workflow(r#"similar_keys = "distinct""#));
    let operator = rig.sign_in("ops");
    let given_key = |key: &str| {
        let id = rig.begin(&event(Value::Null));
        let decide = format!("/operations/{id}/decide");
        submit(&operator, &decide, &[("ruling", "go_ahead")]).expect(303);
        submit(&operator, &decide, &[("ruling", "supply"), ("data.request_id", key)]).expect(303);
        rig.operation(&id)
    };
    rig.reach(&rig.begin(&event("S-100")), "completed");
    assert_eq!(given_key("S-100")["reason"], "similar_key");
    assert_eq!(given_key("S-500")["state"], "awaiting_approval");
    rig.held(&rig.begin(&event("S-500")), "similar_key");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_typed_key_meets_an_operation_that_is_still_committing() {
    let rig = Rig::start(Setup::default());
    let (operator, id) = (rig.sign_in("ops"), rig.begin(&event(Value::Null)));
    let decide = format!("/operations/{id}/decide");
    submit(&operator, &decide, &[("ruling", "go_ahead")]).expect(303);
    rig.db.execute(
        "CREATE FUNCTION await_rival() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN \
             FOR turn IN 1..1000 LOOP \
                 EXIT WHEN EXISTS (SELECT FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))); \
                 PERFORM pg_sleep(0.01); \
             END LOOP; \
             RETURN NULL; \
         END $$; \
         CREATE TRIGGER stall AFTER INSERT ON operations FOR EACH ROW EXECUTE FUNCTION await_rival()",
    );
    std::thread::scope(|scope| {
        let arriving = scope.spawn(|| rig.begin(&event("S-100")));
        let stalled = "pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
        until("the arrival to stall", || rig.db.count(stalled) == 1);
        submit(&operator, &decide, &[("ruling", "supply"), ("data.request_id", "S-100")]).expect(303);
        rig.reach(&arriving.join().unwrap(), "completed");
    });
    assert_eq!(rig.operation(&id)["reason"], "similar_key");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_second_report_can_add_the_id_that_the_first_lacked() {
    let rig = Rig::start(Setup::default().external().without("workflows.campaign.stages.1"));
    let id = rig.begin(&event("S-100"));
    let reserved = rig.api().post_json(&action(&id, "task", "reserve"), &json!({})).expect(201).json();
    let path = format!("/attempts/{}/report", reserved["attempt"].as_str().unwrap());
    for report in [json!({ "outcome": "confirmed" }), json!({ "outcome": "confirmed", "external_id": "12" })] {
        rig.api().post_json(&path, &report).expect(200);
    }
    assert_eq!(rig.reach(&id, "completed")["stages"][0]["external_id"], "12");
}

#[test]
fn a_reissue_after_a_restore_does_not_repeat_a_reissue_that_the_backup_forgot() {
    // Its own protection would let a reissue through, since the forgotten one had another reference.
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm(UNIQUE_REFERENCE));
    let (operator, id) = (rig.sign_in("ops"), rig.begin(&event("S-100")));
    rig.reach(&id, "completed");
    rig.run(&["after-restore", "--window", "0s"]).ok();
    let reissue = create(&rig, &operator, &id, "reissue", &[("again", "task"), ("again", "mail")]);
    rig.held(&reissue, "outcome_unknown");
    submit(&operator, &action(&reissue, "task", "resolve"), &[("finding", "applied"), ("external_id", "7")])
        .expect(303);
    assert_eq!(rig.held(&reissue, "outcome_unknown")["stages"][1]["state"], "unknown");
    assert_eq!(rig.settled_effects(), (1, 1));
}
