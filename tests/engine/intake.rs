//! Each row of the intake table.

use std::thread;

use serde_json::{Value, json};

use crate::support::*;

fn changed(key: &str, pointer: &str, value: Value) -> Value {
    let mut event = event(key);
    *event.pointer_mut(pointer).unwrap() = value;
    event
}

#[test]
fn a_new_key_is_a_new_operation_even_for_a_known_contact() {
    let rig = Rig::start(Setup::default());
    let ids = ["S-100", "S-101"].map(|key| rig.begin(&event(key)));
    assert_ne!(ids[0], ids[1]);
    let operation = rig.reach(&ids[0], "completed");
    assert_eq!(rig.settled_effects(), (2, 2));
    assert_eq!(
        (&operation["key"], &operation["contact"], &operation["owner"]),
        (&json!(["S-100"]), &json!("C-08"), &json!("ops"))
    );
    let task = &rig.crm.tasks_with(operation["stages"][0]["reference"].as_str().unwrap())[0];
    assert_eq!(
        (&task.body["subject"], &operation["stages"][0]["external_id"]),
        (&json!("Call Begoña Muñoz"), &json!(task.id))
    );
    assert_eq!(operation["stages"][1]["delivery"], "unconfirmed", "acceptance is not delivery");
}

#[test]
fn a_repeat_gets_the_saved_result_and_is_kept() {
    let rig = Rig::start(Setup::default());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "completed");
    rig.restart();
    let again = rig.deliver(&event("S-100")).expect(200).json();
    assert_eq!((&again["outcome"], &again["operation"]["id"]), (&json!("duplicate"), &json!(id)));
    assert_eq!(
        (&again["operation"]["stages"][0]["external_id"], &again["operation"]["events"]),
        (&json!("4711"), &json!(2))
    );
    assert_eq!(rig.db.count("events WHERE body IS NOT NULL"), 2);
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn copies_at_once_to_two_servers_make_one_operation() {
    let rig = Rig::start(Setup::default());
    let servers = [rig.server(), rig.serve()];
    let outcomes: Vec<Value> = thread::scope(|scope| {
        let deliver =
            |server| scope.spawn(move || Server::deliver(server, &event("S-100")).expect(200).json()["outcome"].take());
        let senders: Vec<_> = servers.iter().cycle().take(40).map(|server| deliver(server)).collect();
        senders.into_iter().map(|sender| sender.join().unwrap()).collect()
    });
    assert_eq!(outcomes.iter().filter(|it| *it == "created").count(), 1);
    assert_eq!(rig.settled_effects(), (1, 1));
    assert_eq!(rig.db.value("SELECT events FROM operations"), 40);
}

#[test]
fn other_data_under_a_key_stops_unsent_stages_and_opens_one_review() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::HoldReply]);
    let id = rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    for _ in 0..2 {
        let answer = rig.deliver(&changed("S-100", "/message", json!("Other."))).expect(422).json();
        assert_eq!((&answer["outcome"], &answer["operation"]["reason"]), (&json!("conflict"), &json!("conflict")));
    }
    assert_eq!(rig.deliver(&event("S-100")).expect(200).json()["outcome"], "duplicate");
    rig.crm.release();
    assert_eq!(rig.settled_effects(), (1, 0));
    assert_eq!(rig.held(&id, "conflict")["stages"][0]["state"], "confirmed");
    assert_eq!(rig.db.value("SELECT json_array_length(record::json->'reviews') FROM operations"), 1);
}

#[test]
fn a_conflict_reopens_a_completed_operation() {
    let rig = Rig::start(Setup::default());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "completed");
    rig.deliver(&changed("S-100", "/contact/email", json!("other@example.org"))).expect(422);
    assert_eq!(rig.operation(&id)["state"], "needs_review");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn an_ignored_field_is_no_conflict_even_for_an_operation_from_before_it_was_ignored() {
    let rig = Rig::start(Setup::default());
    let id = rig.begin(&changed("S-100", "/message", json!("First.")));
    rig.reach(&id, "completed");
    rig.reconfigure(|setup| setup.workflow(r#"ignore = ["/message"]"#));
    rig.restart();
    assert_eq!(rig.deliver(&changed("S-100", "/message", json!("Second."))).expect(200).json()["outcome"], "duplicate");
    rig.deliver(&changed("S-100", "/contact/name", json!("Other"))).expect(422);
}

#[test]
fn keyless_arrivals_are_held_and_never_merged() {
    let rig = Rig::start(Setup::default());
    let mut absent = event("");
    absent.as_object_mut().unwrap().remove("request_id");
    for keyless in [event(Value::Null), event(Value::Null), event(""), event(" \t"), event(json!({})), absent] {
        let answer = rig.deliver(&keyless).expect(200).json();
        assert_eq!((&answer["outcome"], &answer["operation"]["reason"]), (&json!("no_key"), &json!("no_key")));
    }
    assert_eq!(rig.db.count("operations"), 6);
    assert_eq!(rig.settled_effects(), (0, 0));
}

#[test]
fn a_key_that_nearly_repeats_another_is_held_apart() {
    let rig = Rig::start(Setup::default());
    for (first, twins) in [("S-100", ["s-100", " S-100 ", "S-0100"]), ("7", ["007", "07", "7 "])] {
        rig.begin(&event(first));
        for twin in twins {
            let operation = &rig.deliver(&event(twin)).expect(200).json()["operation"];
            assert_eq!((&operation["reason"], &operation["key"]), (&json!("similar_key"), &json!([twin])));
        }
    }
    ["S-1000", "S-10", "70"].iter().for_each(|distinct| drop(rig.begin(&event(*distinct))));
    assert_eq!(rig.settled_effects(), (5, 5));
}

#[test]
fn similar_keys_that_arrive_together_see_each_other() {
    let rig = Rig::start(Setup::default());
    let servers = [rig.server(), rig.serve()];
    for number in 0..20 {
        thread::scope(|scope| {
            for (server, prefix) in servers.iter().zip(["k", "K"]) {
                scope.spawn(move || server.deliver(&event(format!("{prefix}-{number}"))).expect(200));
            }
        });
    }
    assert_eq!(rig.settled_effects(), (20, 20));
    assert_eq!(rig.db.count("operations WHERE reason = 'similar_key'"), 20);
}

#[test]
fn a_workflow_can_say_that_similar_keys_are_distinct() {
    let rig = Rig::start(Setup::default().workflow(r#"similar_keys = "distinct""#));
    ["aB", "Ab"].iter().for_each(|key| drop(rig.begin(&event(*key))));
    assert_eq!(rig.settled_effects(), (2, 2));
}

#[test]
fn a_gap_in_any_stage_holds_the_operation_before_its_first_effect_and_is_named() {
    let rig = Rig::start(Setup::default());
    let operator = rig.sign_in("ops");
    let mut absent = event("S-100");
    absent.as_object_mut().unwrap().remove("message");
    for (event, field) in
        [(absent, "message"), (changed("S-101", "/contact/email", json!("not an address")), "contact.email")]
    {
        let id = rig.begin(&event);
        rig.held(&id, "missing_data");
        assert!(operator.get(&format!("/operations/{id}")).text().contains(field));
    }
    assert_eq!(rig.settled_effects(), (0, 0));
}

#[test]
fn the_parts_of_a_key_cannot_run_into_each_other() {
    let rig = Rig::start(Setup::default().workflow(r#"key = ["/request_id", "/message"]"#));
    let ids = [("ab", "c"), ("a", "bc")].map(|(key, message)| rig.begin(&changed(key, "/message", json!(message))));
    assert_ne!(ids[0], ids[1]);
    assert_eq!(rig.settled_effects(), (2, 2));
}
