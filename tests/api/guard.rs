//! Reserving an `external` stage, and reporting on it.

use super::*;

fn external() -> Setup {
    Setup::default().external().crm(r#"timeout = "10m""#)
}

/// A 409 with this code, which says whether to ask again.
#[track_caller]
fn refused(rig: &Rig, id: &str, code: &str, retryable: bool) -> Value {
    let reply = reserve(rig, id);
    assert_eq!(reply.header("retry-after").is_some(), retryable, "{}", reply.body);
    let problem = problem(reply, 409, code);
    assert_eq!(problem["retryable"], retryable);
    problem
}

#[test]
fn one_of_many_callers_on_two_servers_is_told_to_act() {
    let rig = Rig::start(external());
    let apis = [rig.api(), (rig.serve(), rig.api()).1];
    let id = rig.begin(&event("S-100"));
    let path = action(&id, "task", "reserve");
    let answers: Vec<_> = std::thread::scope(|scope| {
        let callers = apis.iter().cycle().take(12).map(|api| scope.spawn(|| api.post_json(&path, &json!({}))));
        callers.collect::<Vec<_>>().into_iter().map(|caller| caller.join().unwrap()).collect()
    });
    let (winners, losers): (Vec<_>, Vec<_>) = answers.into_iter().partition(|answer| answer.status == 201);
    assert_eq!(winners.len(), 1);
    losers.into_iter().for_each(|loser| assert_eq!(problem(loser, 409, "attempt_open")["retryable"], true));

    let reserved = winners[0].json();
    assert_eq!(reserved["content"], json!({ "subject": "Call Begoña Muñoz", "ref": reserved["reference"] }));
    let attempt = reserved["attempt"].as_str().unwrap();
    report(&rig, attempt, json!({ "outcome": "confirmed", "external_id": 12345678901234567890u64 })).expect(200);
    rig.reach(&id, "completed");
    let repeated = report(&rig, attempt, confirmed("12345678901234567890")).expect(200).json();
    assert_eq!((&repeated["state"], attempts(&repeated, 0)), (&json!("completed"), vec!["send:confirmed".to_owned()]));
    assert_eq!(repeated["stages"][0]["attempts"][0]["actor"], "tests");
    let saved = json!({ "state": "confirmed", "external_id": "12345678901234567890", "operation": id });
    assert_eq!(reserve(&rig, &id).expect(200).json(), saved);
    assert_eq!(rig.settled_effects(), (0, 1));
    assert!(rig.mail.messages()[0].text().contains("task 12345678901234567890"));
}

#[test]
fn a_silent_caller_leaves_a_doubt_that_its_late_report_ends() {
    let rig = Rig::start(external());
    let ids = ["did-it", "did-not"].map(|key| rig.begin(&event(key)));
    let claims = ids.each_ref().map(|id| claim(&rig, id));
    rig.db.shift_clock("11 minutes");
    for id in &ids {
        assert_eq!(rig.held(id, "outcome_unknown")["stages"][0]["attempts"][0]["cause"], "expired");
        explains(&refused(&rig, id, "held", true), "outcome_unknown");
    }
    let late = report(&rig, &claims[0], confirmed("77")).expect(200).json();
    let send = &late["stages"][0]["attempts"][0];
    assert_eq!((&send["outcome"], &send["late_outcome"]), (&json!("unknown"), &json!("confirmed")));
    rig.reach(&ids[0], "completed");
    report(&rig, &claims[1], json!({ "outcome": "not_applied" })).expect(200);
    assert_ne!(claim(&rig, &ids[1]), claims[1]);
}

#[test]
fn a_report_that_contradicts_the_record_holds_the_operation() {
    let rig = Rig::start(external().without("workflows.campaign.stages.1"));
    let not_applied = json!({ "outcome": "not_applied" });
    for (key, first, second, reason) in [
        ("taken-back", confirmed("1"), not_applied.clone(), "contradicted"),
        ("happened-after-all", not_applied.clone(), confirmed("2"), "contradicted"),
        ("two-records", confirmed("3"), confirmed("4"), "doubled"),
    ] {
        let id = rig.begin(&event(key));
        let attempt = claim(&rig, &id);
        report(&rig, &attempt, first).expect(200);
        let held = report(&rig, &attempt, second).expect(200).json();
        assert_eq!((&held["state"], &held["reason"]), (&json!("needs_review"), &json!(reason)), "{key}");
        reserve(&rig, &id).expect(200);
    }
}

#[test]
fn proof_of_no_effect_frees_the_stage_a_bounded_number_of_times() {
    let rig = Rig::start(external());
    let id = rig.begin(&event("S-100"));
    let mut earlier: Option<String> = None;
    for _ in 0..3 {
        let attempt = claim(&rig, &id);
        if let Some(earlier) = earlier.replace(attempt.clone()) {
            report(&rig, &earlier, json!({ "outcome": "not_applied" })).expect(200);
            refused(&rig, &id, "attempt_open", true);
        }
        let form = [("outcome", " Not applied"), ("external_id", "")];
        rig.api().post_form(&format!("/attempts/{attempt}/report"), &form).expect(200);
    }
    explains(&refused(&rig, &id, "held", true), "retries_exhausted");

    let id = rig.begin(&event("S-101"));
    let refusal = json!({ "outcome": "refused", "detail": "No such\0 owner" });
    let held = report(&rig, &claim(&rig, &id), refusal).expect(200).json();
    assert_eq!(held["reason"], "refused");
    assert_eq!(held["stages"][0]["attempts"][0]["detail"], "No such\u{fffd} owner");
}

#[test]
fn only_the_token_that_reserved_can_report_and_only_in_clear_terms() {
    let rig = Rig::start(external());
    let id = rig.begin(&event("S-100"));
    let attempt = claim(&rig, &id);
    let other = api_as(&rig, "model", "automate").post_json(&format!("/attempts/{attempt}/report"), &confirmed("1"));
    problem(other, 403, "not_your_attempt");
    for (body, words) in [
        (json!({ "outcome": "ok" }), "`confirmed`"),
        (json!({ "outcome": "not_applied", "external_id": "1" }), "goes with `confirmed`"),
        (json!({ "outcome": "confirmed", "id": "1" }), "unknown field `id`"),
        (confirmed(&"7".repeat(256)), "at most 255"),
    ] {
        explains(&problem(report(&rig, &attempt, body), 422, "bad_field"), words);
    }
    assert_eq!(attempts(&rig.operation(&id), 0), ["send:open"]);

    rig.mail.on_message.next([MailMove::LoseReply]);
    report(&rig, &attempt, confirmed("1")).expect(200);
    let held = rig.held(&id, "outcome_unknown");
    let workers = held["stages"][1]["attempts"][0]["id"].as_str().unwrap();
    problem(report(&rig, workers, json!({ "outcome": "not_applied" })), 403, "not_your_attempt");
    let ours = problem(rig.api().post_json(&action(&id, "mail", "reserve"), &json!({})), 409, "not_external");
    assert_eq!((&ours["retryable"], rig.settled_effects()), (&json!(false), (0, 1)));
}

#[test]
fn a_stage_that_nobody_reserves_is_held_until_a_person_releases_or_cancels_it() {
    let rig = Rig::start(external());
    let ids = ["wanted", "unwanted"].map(|key| rig.begin(&event(key)));
    rig.db.shift_clock("61 minutes");
    for id in &ids {
        rig.held(id, "unclaimed");
        explains(&refused(&rig, id, "held", true), "unclaimed");
    }
    let operator = rig.sign_in("ops");
    operator.submit(&format!("/operations/{}/release", ids[0]), &[]).expect(303);
    claim(&rig, &ids[0]);
    operator.submit(&format!("/operations/{}/cancel", ids[1]), &[("note", "Not wanted.")]).expect(303);
    refused(&rig, &ids[1], "cancelled", false);
}

#[test]
fn a_look_up_finds_what_a_silent_caller_made_and_absence_frees_nothing() {
    let rig = Rig::start(external().crm(LOOKUP));
    let ids = ["made", "absent"].map(|key| rig.begin(&event(key)));
    let reserved = reserve(&rig, &ids[0]).expect(201).json();
    let task = rig.crm.insert(reserved["reference"].as_str().unwrap(), reserved["content"].clone());
    claim(&rig, &ids[1]);
    rig.db.shift_clock("11 minutes");
    assert_eq!(attempts(&rig.reach(&ids[0], "completed"), 0), ["send:unknown", "lookup:found"]);
    assert_eq!(reserve(&rig, &ids[0]).expect(200).json()["external_id"], task.id);
    rig.reach_where(&ids[1], "a hold", |operation| {
        assert_eq!(reserve(&rig, &ids[1]).expect(409).json()["retryable"], true);
        operation["reason"] == "outcome_unknown"
    });
}

#[test]
fn protection_allows_a_repeat_with_the_same_key_until_it_lapses() {
    let rig = Rig::start(external().crm(IDEMPOTENCY));
    let id = rig.begin(&event("S-100"));
    let attempt_with = |outcome: &str| {
        let reserved = reserve(&rig, &id).expect(201).json();
        let operation = report(&rig, reserved["attempt"].as_str().unwrap(), json!({ "outcome": outcome })).json();
        assert_eq!(operation["stages"][0]["state"], "unknown", "a failed repeat says nothing of the first");
        (reserved["idempotency_key"].as_str().unwrap().to_owned(), reserved["content"].clone())
    };
    assert_eq!(attempt_with("unknown"), attempt_with("not_applied"));
    rig.db.shift_clock("25 hours");
    reserve(&rig, &id).expect(409);
    rig.held(&id, "outcome_unknown");
}

#[test]
fn the_caller_gets_only_what_was_approved() {
    let rig = Rig::start(external().stage(0, "approval = true").workflow(r#"approval_valid_for = "10m""#));
    let id = rig.begin(&event("S-100"));
    assert!(!refused(&rig, &id, "needs_approval", true).to_string().contains("Begoña"));
    approve(&rig, &id, "task");
    let draft = json!({ "content": { "subject": "Call tomorrow" } });
    rig.api().post_json(&action(&id, "task", "versions"), &draft).expect(201);
    refused(&rig, &id, "needs_approval", true);
    approve(&rig, &id, "task");
    rig.db.shift_clock("11 minutes");
    refused(&rig, &id, "approval_lapsed", true);
    approve(&rig, &id, "task");
    let reserved = reserve(&rig, &id).expect(201).json();
    assert_eq!((&reserved["content"], &reserved["version"]), (&draft["content"], &json!(2)));
}

#[test]
fn a_pause_stops_reservations_and_the_wait_for_them_but_not_reports() {
    let rig = Rig::start(external());
    let ids = ["under-way", "waiting"].map(|key| rig.begin(&event(key)));
    let attempt = claim(&rig, &ids[0]);
    set_paused(&rig, "crm", true);
    report(&rig, &attempt, confirmed("1")).expect(200);
    rig.reach(&ids[0], "completed");
    rig.db.shift_clock("2 hours");
    refused(&rig, &ids[1], "paused", true);
    set_paused(&rig, "crm", false);
    claim(&rig, &ids[1]);
}

#[test]
fn a_conflict_or_a_missing_key_stops_the_caller() {
    let rig = Rig::start(external());
    let id = rig.begin(&event("S-100"));
    let mut changed = event("S-100");
    changed["message"] = json!("Something else.");
    rig.deliver(&changed).expect(422);
    explains(&refused(&rig, &id, "held", true), "conflict");
    explains(&refused(&rig, &rig.begin(&event("")), "held", true), "no_key");
}
