//! A destination that asks us to wait.

use super::{stand_ins::*, *};

/// How many seconds are left of the wait that follows the first attempt.
fn wait_of(rig: &Rig, id: &str) -> i64 {
    rig.reach_where(id, "an attempt", |it| attempts(it, 0).last().is_some_and(|it| !it.ends_with("open")));
    let seconds = format!(
        "SELECT extract(epoch FROM due_at - max(ended_at))::int FROM operations JOIN attempts ON operation_id = operations.id WHERE operations.id = '{id}' GROUP BY due_at"
    );
    rig.db.value(&seconds).as_i64().unwrap()
}

#[test]
fn the_wait_may_have_a_decimal_point_or_be_in_the_body() {
    let rig = Rig::start(task_only().crm("retry_after = ['/parameters/retry_after', 'header:X-Reset']"));
    let answers = [
        Answer::status(429).header("Retry-After", "299.9"),
        Answer::json(429, &json!({ "parameters": { "retry_after": 300 } })),
        Answer::status(429).header("X-Reset", "300"),
    ];
    for (key, answer) in answers.into_iter().enumerate() {
        rig.crm.on_write.next([CrmMove::Refuse(answer)]);
        assert_eq!(wait_of(&rig, &rig.begin(&event(key))), 300);
    }
}

#[test]
fn a_daily_quota_is_waited_out_at_no_cost_in_tries_and_the_page_says_until_when() {
    let (service, rig) = started(&HUBSPOT);
    let daily = || Fault::Refuse(Answer::json(429, &json!({ "errorType": "RATE_LIMIT", "policyName": "DAILY" })));
    service.account().faults.extend((0..5).map(|_| daily()));
    let id = rig.begin(&event("S-1"));
    assert_eq!(wait_of(&rig, &id), 1800);
    let said = page(&rig, &id).text();
    assert!(said.contains("asks us to wait") && said.contains("Constancia will try again in 30 min, on"), "{said}");
    for made in 1..=5 {
        rig.reach_where(&id, "a deferral", |it| attempts(it, 0) == ["send:not_applied"].repeat(made));
        rig.db.shift_clock("31 minutes");
    }
    rig.reach(&id, "completed");
    assert_eq!(service.account().tasks.len(), 1);
}

#[test]
fn a_quota_that_never_comes_back_reaches_a_person() {
    let rig = Rig::start(task_only().crm("retry = { attempts = 1 }"));
    rig.crm.on_write.by(|_| CrmMove::Refuse(Answer::status(429).header("Retry-After", 86_400)));
    let id = rig.begin(&event("S-1"));
    for made in 1..=3 {
        rig.reach_where(&id, "a deferral", |it| {
            attempts(it, 0) == ["send:not_applied"].repeat(made) && it["reason"].is_null()
        });
        rig.db.shift_clock("25 hours");
    }
    rig.held(&id, "retries_exhausted");
}

#[test]
fn a_look_up_waits_a_quota_out_too() {
    let rig = Rig::start(task_only().crm(&LOOKUP.replace("attempts = 3", "attempts = 1")));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.crm.on_search.next([SearchMove::Answer(Answer::status(429).header("Retry-After", 3600))]);
    let id = rig.begin(&event("S-1"));
    rig.reach_where(&id, "a look-up", |it| attempts(it, 0) == ["send:unknown", "lookup:inconclusive"]);
    assert_eq!(wait_of(&rig, &id), 3600);
    rig.db.shift_clock("61 minutes");
    assert_eq!(attempts(&rig.reach(&id, "completed"), 0)[2], "lookup:found");
}
