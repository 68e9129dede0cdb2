//! The ways in which a service is asked, and answers.

use super::{stand_ins::form_of, *};

/// How a request ends whose write gets this answer: its reason or its state, and its id.
fn ending(rig: &Rig, key: &str, answer: Answer) -> (String, Value) {
    rig.crm.on_write.next([CrmMove::Refuse(answer)]);
    let ended =
        rig.reach_where(&rig.begin(&event(key)), "an end", |it| it["state"] == "completed" || it["reason"].is_string());
    (ended["reason"].as_str().unwrap_or("completed").to_owned(), ended["stages"][0]["external_id"].clone())
}

#[test]
fn a_form_nests_its_tables_and_numbers_its_lists() {
    let settings =
        "create = { path = '/tasks', id = '/id', encoding = 'form' }\nbasic = { username = 'AC1', password = 'p:w' }";
    let body = "body = { To = '{{ event.message }}', meta = { on = true }, lines = [{ n = 1 }, { n = 2.5 }], none = '{{ none }}' }";
    let rig = Rig::start(task_only().crm(settings).stage(0, body));
    let mut event = event("S-1");
    event["message"] = json!("50% & ñ &To=+1");
    rig.reach(&rig.begin(&event), "completed");
    let write = &rig.crm.writes()[0];
    let fields =
        json!({ "To": "50% & ñ &To=+1", "meta[on]": "true", "lines[0][n]": "1", "lines[1][n]": "2.5", "none": "" });
    assert_eq!((form_of(write), write.header("authorization")), (fields, Some("Basic QUMxOnA6dw==")));
}

#[test]
fn a_form_with_no_field_whose_reply_is_lost_is_unknown() {
    let rig = Rig::start(
        task_only().crm("create = { path = '/tasks', id = '/id', encoding = 'form' }").stage(0, "body = {}"),
    );
    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.held(&rig.begin(&event("S-1")), "outcome_unknown");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn a_success_may_have_no_id_or_one_in_a_header() {
    let rig = Rig::start(task_only().crm("create = { path = '/tasks', id = false }"));
    assert_eq!(ending(&rig, "text", Answer::text(200, "ok")), ("completed".to_owned(), Value::Null));
    rig.reload(|setup| setup.crm("create = { path = '/tasks', id = 'header:Location' }"));
    let located = |key, value| ending(&rig, key, Answer::text(201, "").header("Location", value));
    assert_eq!(located("a", "https://crm.example.com/t/a%2088/?v=1").1, "a 88");
    assert_eq!(located("b", "T/9").1, "T/9");
    assert_eq!(located("c", "/").0, "outcome_unknown");
    assert_eq!(ending(&rig, "d", Answer::json(201, &json!({ "id": 7 }))).0, "outcome_unknown");
}

#[test]
fn a_failure_inside_a_200_is_unknown_unless_it_is_listed() {
    let rig = Rig::start(task_only().crm(
        "create = { path = '/tasks', id = '/id', succeeded = 'reply.ok' }
         refused = [{ status = 200, body_contains = 'no_channel' }]
         not_applied = [{ status = 200, at = '/code', equals = [4, 17] }]",
    ));
    let of = |key, body| ending(&rig, key, Answer::json(200, &body));
    assert_eq!(
        of("a", json!({ "ok": false, "id": "900", "error": "no_channel" })),
        ("refused".to_owned(), Value::Null)
    );
    assert_eq!(
        of("b", json!({ "ok": false, "id": "900", "error": "fatal" })),
        ("outcome_unknown".to_owned(), Value::Null)
    );
    assert_eq!(of("c", json!({ "ok": true, "id": "5", "text": "no_channel" })), ("completed".to_owned(), json!("5")));
    assert_eq!(ending(&rig, "d", Answer::text(200, "<html>")).0, "outcome_unknown");
    rig.crm.on_write.next([CrmMove::Refuse(Answer::json(200, &json!({ "code": "17" })))]);
    assert_eq!(attempts(&rig.held(&rig.begin(&event("e")), "outcome_unknown"), 0)[0], "send:not_applied");
}

#[test]
fn a_customer_cannot_make_a_success_look_like_a_listed_failure() {
    let rig = Rig::start(task_only().crm("not_applied = [{ status = 201, body_contains = 'BUSY' }]"));
    let mut echoed = event("echoed");
    echoed["contact"]["name"] = json!("BUSY");
    rig.held(&rig.begin(&echoed), "outcome_unknown");
    rig.crm.on_write.next([CrmMove::Refuse(Answer::json(201, &json!({ "id": "900", "error": "BUSY" })))]);
    assert_eq!(
        attempts(&rig.reach(&rig.begin(&event("busy")), "completed"), 0),
        ["send:not_applied", "send:confirmed"]
    );
    assert_eq!(rig.settled_effects(), (2, 0));
}

#[test]
fn a_repeatable_request_is_repeated_only_within_its_time_and_with_its_method() {
    const PUT: &str = "create = { method = 'PUT', path = '/tasks/{{ reference }}', id = '/id' }\nrepeatable = '1h'";
    let rig = Rig::start(task_only().crm(PUT));
    rig.crm.set(|crm| crm.upserts = true);
    rig.crm.on_write.next([CrmMove::LoseReply]);
    assert_eq!(attempts(&rig.reach(&rig.begin(&event("S-1")), "completed"), 0), ["send:unknown", "send:confirmed"]);
    assert_eq!(rig.crm.writes()[0].body, rig.crm.writes()[1].body);

    rig.reload(|setup| setup.crm("retry = { first = '30m' }"));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    let id = rig.begin(&event("S-2"));
    rig.reach(&id, "reconciling");
    rig.reload(|setup| setup.crm(&PUT.replace("PUT", "POST")));
    rig.db.shift_clock("31 minutes");
    rig.held(&id, "outcome_unknown");
    assert_eq!(rig.settled_effects(), (2, 0));
}

#[test]
fn a_request_written_before_the_upsert_is_not_repeated() {
    let rig = Rig::start(task_only().stage(0, "approval = true"));
    let (id, approver) = (rig.begin(&event("S-1")), rig.sign_in("approver"));
    rig.reach(&id, "awaiting_approval");
    rig.reload(|setup| setup.crm("create = { path = '/tasks/upsert', id = '/id' }\nrepeatable = '1h'"));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    approver.submit(&action(&id, "task", "approve"), &[]).expect(303);
    rig.held(&id, "outcome_unknown");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn a_repeat_keeps_its_distance_whatever_the_schedule() {
    let put = "create = { method = 'PUT', path = '/tasks/{{ reference }}', id = '/id' }";
    let rig = Rig::start(task_only().crm(put).crm("repeatable = { within = '1h', after = '20m' }"));
    rig.crm.set(|crm| crm.upserts = true);
    rig.crm.on_write.next([CrmMove::LoseReply]);
    let id = rig.begin(&event("S-1"));
    rig.reach(&id, "reconciling");
    rig.db.shift_clock("19 minutes");
    rig.reach(&rig.begin(&event("S-2")), "completed");
    assert_eq!(rig.crm.writes().len(), 2);
    rig.db.shift_clock("2 minutes");
    assert_eq!(attempts(&rig.reach(&id, "completed"), 0), ["send:unknown", "send:confirmed"]);
}

#[test]
fn an_unreadable_success_is_unknown_though_its_status_is_listed() {
    let create = "create = { path = '/tasks', id = '/id', succeeded = 'reply.ok' }\nrefused = [{ status = 200 }]";
    let rig = Rig::start(task_only().crm(create));
    assert_eq!(ending(&rig, "S-1", Answer::text(200, r#"{"ok":false}"#)).0, "refused");
    assert_eq!(ending(&rig, "S-2", Answer::text(200, r#"{"ok":true,"#)).0, "outcome_unknown");
}

#[test]
fn an_empty_page_with_a_cursor_is_not_the_end() {
    let paged = "attempts = 1, pages = { next = '/next', parameter = 'after' }, nothing_found = [{ status = 404 }]";
    let rig = Rig::start(task_only().crm(&LOOKUP.replace("attempts = 3", paged)));
    let empty = |results: Value| SearchMove::Answer(Answer::json(200, &json!({ "results": results, "next": "a" })));

    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.crm.on_search.next([empty(Value::Null)]);
    assert_eq!(attempts(&rig.reach(&rig.begin(&event("S-1")), "completed"), 0), ["send:unknown", "lookup:found"]);

    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.crm.on_search.next([empty(json!([])), SearchMove::Answer(Answer::status(404))]);
    assert_eq!(attempts(&rig.held(&rig.begin(&event("S-2")), "outcome_unknown"), 0)[1], "lookup:inconclusive");
}

#[test]
fn nothing_found_has_several_shapes_and_any_other_is_inconclusive() {
    let lookup =
        LOOKUP.replace("attempts = 3", "attempts = 1, nothing_found = [{ status = 404, body_contains = 'no such' }]");
    let rig = Rig::start(task_only().crm(&lookup));
    let cases = [
        (Answer::text(204, ""), "absent"),
        (Answer::text(200, "null"), "absent"),
        (Answer::json(200, &json!({ "results": null })), "absent"),
        (Answer::text(404, "no such task"), "absent"),
        (Answer::text(404, "<html>"), "inconclusive"),
        (Answer::text(200, ""), "inconclusive"),
        (Answer::json(200, &json!({})), "inconclusive"),
        (Answer::json(200, &json!({ "results": false })), "inconclusive"),
    ];
    for (key, (answer, outcome)) in cases.into_iter().enumerate() {
        rig.crm.on_write.next([CrmMove::LoseRequest]);
        rig.crm.on_search.next([SearchMove::Answer(answer)]);
        assert_eq!(
            attempts(&rig.held(&rig.begin(&event(key)), "outcome_unknown"), 0)[1],
            format!("lookup:{outcome}"),
            "{key}"
        );
    }
}

#[test]
fn a_new_customer_is_no_failure() {
    let contacts = "contacts = { path = '/people/{{ email }}', results = false, nothing_found = { status = 404 }, \
                    id = '/id', email = '/email', attach = { contact = '{{ contact_id }}' } }";
    let rig = Rig::start(task_only().crm(contacts).stage(0, "contact_email = '{{ event.contact.email }}'"));
    let known = Answer::json(200, &json!({ "id": 8, "email": "contact@example.org" }));
    for (key, answer) in
        [Answer::status(404), Answer::text(204, ""), Answer::text(200, "null"), known].into_iter().enumerate()
    {
        rig.crm.on_search.next([SearchMove::Answer(answer)]);
        rig.reach(&rig.begin(&event(key)), "completed");
    }
    assert_eq!(
        Value::from_iter(rig.crm.tasks().iter().map(|it| it.body["contact"].clone())),
        json!([null, null, null, 8])
    );
}

#[test]
fn a_reference_within_text_is_a_whole_word() {
    let rig = Rig::start(task_only().crm(&LOOKUP.replace("attempts", "within_text = true, scans = true, attempts")));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.crm.on_search.by(|search| {
        let note = |id, more| json!({ "id": id, "ref": format!("<p>See {}{more}</p>", search.query("ref").unwrap()) });
        SearchMove::Answer(Answer::json(200, &json!({ "results": [note(1, "-2"), { "id": 2 }, note(3, ".")] })))
    });
    assert_eq!(external_id(&rig.reach(&rig.begin(&event("S-1")), "completed")), "3");
}
