//! `after` and `not_before`.

use super::*;

pub const IN_THREE_DAYS: &str = r#"after = "3d""#;

fn waiting(rig: &Rig, key: &str) -> String {
    let id = rig.begin(&event(key));
    rig.reach(&id, "waiting");
    id
}

#[test]
fn a_wait_survives_a_restart_costs_nothing_and_is_not_unresolved() {
    let rig = Rig::start(Setup::default().stage(1, IN_THREE_DAYS).approval());
    let id = waiting(&rig, "S-1");
    assert_eq!(rig.operation(&id)["stages"][1]["version"], json!(null), "its content comes after the wait");
    assert_eq!(rig.db.count("operations WHERE due_at > db_now() + interval '71 hours'"), 1);
    assert_eq!(rig.api().get("/metrics").json()["unresolved"], 0);
    rig.kill();
    rig.db.shift_clock("71 hours");
    rig.serve();
    assert_eq!((rig.settled_effects(), rig.operation(&id)["state"].as_str()), ((1, 0), Some("waiting")));
    rig.db.shift_clock("73 hours");
    rig.reach(&id, "awaiting_approval");
    rig.sign_in("approver").submit(&action(&id, "mail", "approve"), &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_flood_of_waits_ends_though_its_destination_stalls_and_each_is_sent_once_with_its_own_content() {
    const FLOOD: usize = 300;
    let body = r#"body = { subject = "{{ event.request_id }}", ref = "{{ reference }}" }"#;
    let setup = Setup::default().without("workflows.campaign.stages.1").crm("timeout = '5m'");
    let rig = Rig::start(setup.stage(0, IN_THREE_DAYS).stage(0, body));
    let ids = rig.begin_many(FLOOD);
    rig.crm.on_write.next(vec![CrmMove::Ok; FLOOD / 3]);
    rig.crm.on_write.usually(CrmMove::HoldReply);
    rig.db.shift_clock("73 hours");
    rig.until_count(0, "state = 'waiting'");
    rig.crm.release();
    rig.until_count(FLOOD, "state = 'completed'");
    for (number, id) in ids.iter().enumerate() {
        let tasks = rig.crm.tasks_with(&format!("cst-{}-task", id.trim_start_matches("op_")));
        assert_eq!(Vec::from_iter(tasks.iter().map(|task| &task.body["subject"])), [&json!(format!("S-{number}"))]);
    }
    assert_eq!(rig.settled_effects(), (FLOOD, 0));
}

#[test]
fn a_person_sends_it_now_or_cancels_it_and_a_program_cancels_it() {
    let rig = Rig::start(Setup::default().stage(1, IN_THREE_DAYS));
    let ([sent, by_person, by_program], ops) = (["A", "B", "C"].map(|key| waiting(&rig, key)), rig.sign_in("ops"));
    ops.submit(&action(&sent, "mail", "send-now"), &[]).expect(303);
    rig.reach(&sent, "completed");
    ops.submit(&format!("/operations/{by_person}/cancel"), &[("note", "They rang.")]).expect(303);
    let cancel = |id: &str| rig.api().request("POST", &format!("/operations/{id}/cancel?note=Deal+won"), &[], b"");
    for _ in 0..2 {
        assert_eq!(cancel(&by_program).expect(200).json()["state"], "cancelled");
    }
    assert_says(&page_text(&rig, &by_program), &["Deal won"]);
    cancel(&sent).expect(409);
    let reader = format!("Bearer {}", rig.run(&["token", "add", "reader", "--scope", "read"]).ok().trim());
    let path = format!("/api/v1/operations/{by_person}/cancel");
    rig.browser().request("POST", &path, &[("Authorization", &reader)], b"").expect(403);
    rig.db.shift_clock("4 days");
    assert_eq!(rig.settled_effects(), (3, 1));
}

#[test]
fn not_before_takes_its_time_from_the_event() {
    let setup = Setup::default().workflow(r#"time_zone = "Europe/Madrid""#);
    let rig = Rig::start(setup.stage(1, r#"not_before = "{{ event.due }}""#));
    let begin = |key, due| rig.begin(&event_with(key, json!({ "due": due })));
    for (key, due, until) in
        [("A", "2099-07-01 09:00", "2099-07-01T07:00:00Z"), ("B", "2099-01-02", "2099-01-01T23:00:00Z")]
    {
        assert_eq!(rig.reach(&begin(key, due), "waiting")["stages"][1]["waits_until"], until);
    }
    rig.reach(&begin("past", "2020-01-01T00:00:00+0000"), "completed");
    let unreadable = begin("unreadable", "next week");
    rig.held(&unreadable, "missing_data");
    assert_says(&page_text(&rig, &unreadable), &["“due”"]);
    assert_eq!(rig.settled_effects(), (3, 1));
}
