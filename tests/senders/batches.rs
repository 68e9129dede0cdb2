//! `split`.

use super::*;

fn splitting(subject: &str) -> Setup {
    one_task(subject).workflow(r#"split = "/events/*""#)
}

fn batch(keys: &[&str]) -> Value {
    json!({ "shop": "north", "events": Value::from_iter(keys.iter().map(|key| event(*key))) })
}

#[test]
fn a_regrouped_retry_repeats_nothing() {
    let rig = Rig::start(splitting("{{ batch.shop }} {{ event.request_id }} {{ event | length }}"));
    assert_eq!(outcomes(rig.deliver(&batch(&["a", "b", "a"]))), ["created", "created", "duplicate"]);
    let mut regrouped = batch(&["c", "b"]);
    regrouped["sent_at"] = json!("later");
    assert_eq!(outcomes(rig.deliver(&regrouped)), ["created", "duplicate"]);
    assert_eq!(outcomes(rig.deliver(&batch(&[]))), [""; 0]);
    let mut made = subjects(&rig);
    made.sort_by_key(Value::to_string);
    assert_eq!(made, ["north a 3", "north b 3", "north c 3"]);
}

#[test]
fn one_bad_element_loses_no_other_and_is_itself_kept() {
    let rig = Rig::start(splitting("{{ event.request_id }}").workflow(r#"when = "event.kind != 'noise'""#));
    let (long, deep) = (event("k".repeat(2000)), format!("{}{}", "[".repeat(200), "]".repeat(200)));
    let elements =
        format!(r#"7, {{"request_id": 1, "request_id": 2}}, {long}, {deep}, {{"kind": "noise"}}, {}"#, event("good"));
    let answered = outcomes(post(&rig, JSON, format!(r#"{{"events": [{elements}]}}"#)));
    assert_eq!(answered, ["no_key", "no_key", "no_key", "no_key", "ignored", "created"]);
    assert_eq!(outcomes(rig.deliver(&json!({ "evnets": [event("lost")] }))), ["no_key"]);
    assert_eq!(subjects(&rig), ["good"]);
}

#[test]
fn elements_of_one_batch_see_each_other() {
    let rig = Rig::start(splitting("{{ event.request_id }}"));
    rig.deliver(&batch(&["old"]));
    rig.settled_effects();
    let other = |key| json!({ "request_id": key, "message": "Other." });
    let events = json!([event("a"), other("a"), other("a"), other("old"), event("b"), event("B")]);
    let answer = rig.deliver(&json!({ "events": events }));
    assert_eq!(answer.json()["events"][5]["operation"]["reason"], "similar_key");
    assert_eq!(outcomes(answer), ["created", "conflict", "conflict", "conflict", "created", "created"]);
    assert_eq!((rig.db.count("conflicts"), subjects(&rig)), (2, vec![json!("old"), json!("b")]));
}

#[test]
fn a_thousand_elements_are_stored_together_though_two_servers_get_them_at_once() {
    let rig = Rig::start(splitting("{{ event.request_id }}"));
    let keys = Vec::from_iter((0..1000).map(|number| format!("K{number}x")));
    let body = &batch(&Vec::from_iter(keys.iter().map(String::as_str)));
    let mut answers = std::thread::scope(|scope| {
        [rig.server(), rig.serve()]
            .map(|server| scope.spawn(move || outcomes(server.deliver(body))))
            .map(|it| it.join().unwrap())
    });
    answers.sort_by_key(|it| it[0].to_string());
    assert_eq!(answers, [["created"; 1000], ["duplicate"; 1000]]);
    until("every task", || rig.crm.task_count() == 1000);
    assert_eq!(rig.settled_effects(), (1000, 0));
    assert!(rig.deliver(&json!({ "events": vec![json!({}); 5001] })).expect(413).body.contains("5000"));
}

#[test]
fn a_batch_that_cannot_be_stored_leaves_no_element_behind() {
    let rig = Rig::start(splitting("Hello"));
    rig.db.execute("ALTER TABLE terms ADD CONSTRAINT on_cue CHECK (term <> 'b')");
    rig.deliver(&batch(&["a", "b", "c"])).expect(503);
    assert_eq!((rig.db.count("events"), rig.db.count("operations")), (0, 0));
}

#[test]
fn erasing_one_person_leaves_nothing_of_them_in_the_others_events() {
    let rig = Rig::start(splitting("Hello"));
    let mut body = batch(&["a", "b"]);
    body["events"][0]["contact"] = json!({ "id": "C-01", "name": "To be forgotten" });
    rig.deliver(&body);
    rig.settled_effects();
    rig.run(&["erase", "--workflow", "campaign", "--contact", "C-01"]).ok();
    assert!(!crate::shapes::whole_database(&rig).contains("To be forgotten"));
    assert_eq!(rig.db.count("events WHERE body IS NOT NULL"), 1);
}

#[test]
fn check_and_drill_take_a_batch_and_templates_can_read_all_of_it() {
    let rig = Rig::new(splitting("{{ event.request_id }} of {{ batch.events | length }}"));
    rig.write("batch.json", batch(&["a", "b"]).to_string());
    let said = rig.run(&["check", "--event", "batch.json"]).ok();
    assert!(said.contains("a of 2") && said.contains("b of 2"), "{said}");
    rig.run(&["drill", "--event", "batch.json"]).ok();
    assert!(Rig::new(one_task("{{ batch.shop }}")).run(&["check"]).failed().contains("`split`"));
}

#[test]
fn a_field_of_the_batch_can_be_part_of_the_key_and_a_repeated_list_loses_nothing() {
    let rig = Rig::start(splitting("{{ event.request_id }}").workflow(r#"key = ["batch:/shop", "/request_id"]"#));
    let of = |shop| outcomes(rig.deliver(&json!({ "shop": shop, "events": [event("a")] })));
    assert_eq!([of("north"), of("south"), of("north")].concat(), ["created", "created", "duplicate"]);
    let twice = format!(r#"{{"shop": "east", "events": [{}], "events": [{}]}}"#, event("a"), event("b"));
    assert_eq!(outcomes(post(&rig, JSON, twice)), ["created", "created"]);
}

#[test]
fn a_senders_own_key_that_is_one_for_the_whole_batch_is_refused() {
    let setup = splitting("-").workflow(r#"source = { kind = "github", secret = "s" }"#);
    let complaint = Rig::new(setup.without("workflows.campaign.key")).run(&["check", "--offline"]).failed();
    assert!(complaint.contains("the same key"), "{complaint}");
}
