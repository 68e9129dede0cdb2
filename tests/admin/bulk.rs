use super::scene::*;
use crate::support::*;

/// One call at a time, and the first is not answered until the CRM is released.
fn stalled_job(count: usize) -> (Rig, Browser, Vec<String>, String) {
    let rig = Rig::start(Setup::default().crm("concurrency = 1\ntimeout = \"2m\""));
    let (ops, ids) = (rig.sign_in("ops"), outage(&rig, count));
    rig.crm.on_write.next([CrmMove::HoldReply]);
    let job = start_bulk(&ops, EXHAUSTED);
    until("the first item to be done", || rig.db.count("bulk_items WHERE state = 'done'") == 1);
    until("the first task", || rig.crm.task_count() == 1);
    (rig, ops, ids, job)
}

fn paused_job(count: usize) -> (Rig, Browser, Vec<String>, String) {
    let rig = Rig::start(Setup::default());
    let (ops, ids) = (rig.sign_in("ops"), outage(&rig, count));
    ops.submit("/destinations/crm/pause", &[]).expect(303);
    assert!(ops.get(EXHAUSTED).text().contains("crm is paused"));
    let job = start_bulk(&ops, EXHAUSTED);
    (rig, ops, ids, job)
}

#[test]
fn only_the_safe_ones_are_resumed_and_a_repeated_form_starts_nothing() {
    let rig = Rig::start(Setup::default());
    let (ops, ids) = (rig.sign_in("ops"), outage(&rig, 4));
    rig.account("colleague");
    ops.submit(&action(&ids[3], "task", "hand-off"), &[("to", "colleague"), ("note", "Yours.")]).expect(303);
    rig.crm.on_write.next([CrmMove::LoseReply]);
    let unknown = rig.begin(&event("U-1"));
    rig.held(&unknown, "outcome_unknown");

    let preview = ops.get("/bulk?action=resume&state=unresolved").expect(200);
    assert_eq!(preview.texts("h2"), ["3 are safe to resume", "2 are locked, and will be left alone"]);
    let locks = preview.texts("#locked .group");
    assert!(locks.iter().any(|it| it.contains("could make a duplicate") && it.contains("U-1")), "{locks:?}");
    assert!(locks.iter().any(|it| it.contains("handed to a person") && it.contains("S-3")), "{locks:?}");
    assert_eq!(rig.effects(), (1, 0));

    let form = preview.form("/bulk").unwrap();
    let job = ops.send(&form, &[("note", "The CRM is back.")]).expect(303).header("location").unwrap().to_owned();
    assert_eq!(ops.send(&form, &[]).expect(303).header("location"), Some(&*job));
    let page = ended(&rig, &ops, &job);
    assert_eq!((rig.db.count("bulk_jobs"), rig.effects()), (1, (4, 3)));
    assert!(page.text().contains("3 of 3 moved on") && page.texts("#standing .group")[0].contains("Completed"));
    assert_eq!(page.header("refresh"), None);
    assert_eq!(rig.db.count("attempts WHERE kind = 'send' AND actor = 'ops'"), 3);
    assert!(ops.get(&format!("/operations/{}", ids[0])).text().contains("The CRM is back."));
    assert_eq!(
        rig.db.count(
            "efforts WHERE reason = 'retries_exhausted' AND operation_id IN (SELECT operation_id FROM bulk_items)"
        ),
        3
    );
    assert_eq!(ops.get("/bulk").attributes("tbody a", "href"), [job]);
}

#[test]
fn verifying_finds_lost_replies_and_sends_no_task() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    let ops = rig.sign_in("ops");
    rig.crm.on_search.usually(SearchMove::Answer(Answer::status(500)));
    rig.crm.on_write.next([CrmMove::LoseReply, CrmMove::LoseReply, CrmMove::LoseRequest]);
    for key in ["A", "B", "C"] {
        rig.held(&rig.begin(&event(key)), "outcome_unknown");
    }
    rig.crm.on_search.usually(SearchMove::Ok);

    let locked = ops.get("/bulk?action=resume&reason=outcome_unknown");
    assert!(locked.form("/bulk").is_none());
    let job = start_bulk(&ops, &locked.attributes("#locked a.button", "href")[0]);
    let standing = ended(&rig, &ops, &job).texts("#standing .group");
    assert!(standing[0].contains("Outcome unknown") && standing[0].ends_with("C Resolve all"), "{standing:?}");
    assert_eq!((rig.crm.writes().len(), rig.effects()), (3, (2, 2)));
}

#[test]
fn a_possible_duplicate_does_not_go_on_to_its_mail_in_bulk() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    let (ops, id) = (rig.sign_in("ops"), outage(&rig, 1).remove(0));
    let reference = rig.operation(&id)["stages"][0]["reference"].take();
    for _ in 0..2 {
        rig.crm.insert(reference.as_str().unwrap(), serde_json::json!({}));
    }
    ops.submit(&action(&id, "task", "verify"), &[]).expect(303);
    rig.held(&id, "doubled");
    let preview = ops.get("/bulk?action=resume&state=unresolved");
    assert!(preview.texts("#locked .group")[0].contains("Possible duplicate") && preview.form("/bulk").is_none());
}

#[test]
fn what_changed_or_arrived_after_the_preview_is_left_alone() {
    let rig = Rig::start(Setup::default());
    let (ops, ids) = (rig.sign_in("ops"), outage(&rig, 3));
    let form = ops.get(EXHAUSTED).form("/bulk").unwrap();
    rig.sign_in("colleague").submit(&format!("/operations/{}/take", ids[0]), &[]).expect(303);
    rig.crm.on_write.next(vec![CrmMove::Refuse(Answer::status(429)); 3]);
    rig.held(&rig.begin(&event("LATE")), "retries_exhausted");

    let job = ops.send(&form, &[]).expect(303).header("location").unwrap().to_owned();
    let refused = ended(&rig, &ops, &job).texts("#refused .group");
    assert!(refused[0].contains("changed after the preview") && refused[0].ends_with("S-0"), "{refused:?}");
    assert_eq!(rig.effects(), (2, 2));
}

#[test]
fn a_job_waits_out_a_pause_and_survives_a_crash_on_two_servers() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm("concurrency = 1\ntimeout = \"2m\""));
    let (ops, ids) = (rig.sign_in("ops"), outage(&rig, 20));
    rig.mail.on_message.next(vec![MailMove::Refuse("451 4.3.0 Try later".into()); 3]);
    let unmailed = rig.begin(&event("M-1"));
    rig.held(&unmailed, "retries_exhausted");
    ops.submit("/destinations/crm/pause", &[]).expect(303);
    assert!(ops.get(EXHAUSTED).text().contains("crm is paused"));
    let (job, writes) = (start_bulk(&ops, EXHAUSTED), rig.crm.writes().len());
    rig.serve();

    // A later job, at the destination that is not paused, shows that the workers have been round.
    start_bulk(&ops, &format!("/bulk?action=resume&id={unmailed}"));
    rig.reach(&unmailed, "completed");
    let page = ops.get(&job);
    assert!(page.text().contains("0 of 20 moved on") && page.text().contains("crm is paused"));
    assert!(page.header("refresh").is_some());
    assert_eq!(rig.crm.writes().len(), writes);

    // A server makes one call at a time, so two take both.
    rig.crm.on_write.usually(CrmMove::HoldReply);
    ops.submit("/destinations/crm/unpause", &[]).expect(303);
    until("each server to be in a call of the job", || rig.crm.writes().len() == writes + 2);
    rig.kill();
    assert_eq!(rig.db.count("attempts WHERE ended_at IS NULL"), 2);
    assert!(rig.db.count("bulk_items WHERE state = 'waiting'") >= 18);
    rig.crm.release();
    rig.db.shift_clock("3 minutes");
    (0..2).for_each(|_| drop(rig.serve()));

    assert!(ended(&rig, &ops, &job).text().contains(" of 20 moved on"));
    assert_eq!(rig.db.count("bulk_items WHERE state <> 'done'"), 0);
    assert_eq!((rig.effects(), rig.crm.writes().len()), ((21, 21), writes + 20));
    for id in ids {
        let task = rig.reach(&id, "completed")["stages"][0].take();
        assert_eq!(rig.crm.tasks_with(task["reference"].as_str().unwrap()).len(), 1);
    }
}

#[test]
fn an_item_that_is_taken_again_after_a_crash_is_not_sent_again() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    outage(&rig, 3);
    // Refused again, so only the revision stands between these and a further send.
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(429)));
    let job = start_bulk(&ops, EXHAUSTED);
    ended(&rig, &ops, &job);
    let writes = rig.crm.writes().len();
    rig.db.execute("UPDATE bulk_items SET state = 'waiting', due_at = db_now()");
    let page = ended(&rig, &ops, &job);
    assert_eq!((rig.crm.writes().len(), rig.db.count("bulk_items WHERE state = 'done'")), (writes, 3));
    assert!(page.texts("#standing .group")[0].contains("Out of retries"));
}

#[test]
fn a_job_keeps_to_the_destinations_pace_and_outwaits_a_busy_one() {
    let (rig, ops, _, job) = stalled_job(4);
    let given_back = "bulk_items WHERE state = 'waiting' AND due_at > (SELECT created_at FROM bulk_jobs)";
    until("a second item to be taken, the first having found no room", || rig.db.count(given_back) >= 2);
    assert_eq!(rig.crm.task_count(), 1);
    rig.crm.release();
    ended(&rig, &ops, &job);
    assert_eq!((rig.effects(), rig.crm.peak_concurrency()), ((4, 4), 1));
}

#[test]
fn a_stopped_job_touches_nothing_more() {
    let (rig, ops, _, job) = paused_job(3);
    let admin = rig.sign_in("admin");
    let page = admin.follow(admin.submit(&format!("{job}/stop"), &[]));
    assert!(page.text().contains("admin stopped it. 3 operations were not touched."), "{}", page.text());
    ops.submit("/destinations/crm/unpause", &[]).expect(303);
    // A later job shows that the worker has been round.
    let first = rig.db.value("SELECT min(id) FROM operations");
    let later = start_bulk(&ops, &format!("/bulk?action=resume&id={}", first.as_str().unwrap()));
    ended(&rig, &ops, &later);
    assert_eq!((rig.effects(), rig.db.count("audit WHERE action = 'stop_bulk' AND actor = 'admin'")), ((1, 1), 1));
}

#[test]
fn a_job_stops_when_its_account_may_no_longer_act() {
    let changes: [(&str, Pairs); 2] =
        [("/people/accounts/ops/disable", &[]), ("/people/accounts/ops", &[("role", "manager")])];
    for (path, fields) in changes {
        let (rig, _, _, job) = paused_job(3);
        let admin = rig.sign_in("admin");
        admin.submit(path, fields).expect(303);
        admin.submit("/destinations/crm/unpause", &[]).expect(303);
        assert!(ended(&rig, &admin, &job).text().contains("ops can no longer act"));
        assert_eq!(rig.effects(), (0, 0));
    }
}

#[test]
fn no_selection_chooses_nothing_and_a_bad_one_is_named() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    outage(&rig, 1);
    assert_eq!(ops.get("/bulk?action=resume").expect(200).texts("h1"), ["No operation is selected"]);
    for (query, name) in [
        ("action=erase", "action"),
        ("action=cancel&choice=skip", "choice"),
        ("action=resume&id=S-0", "id"),
        ("action=verify&state=x", "state"),
    ] {
        assert!(ops.get(&format!("/bulk?{query}")).expect(400).text().contains(&format!("“{name}”")));
    }
    let form = ops.get(EXHAUSTED).form("/bulk").unwrap();
    ops.send(&form, &[("seen", "")]).expect(400);
    ops.send(&form, &[("job", "job_\0")]).expect(400);
    ops.get("/bulk/job_%00").expect(404);
    assert_eq!(rig.db.count("bulk_jobs"), 0);
}

#[test]
fn a_whole_job_of_newer_locked_operations_does_not_hide_the_older_ones() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    outage(&rig, 1);
    std::thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| (0..250).for_each(|_| drop(rig.begin(&event(serde_json::Value::Null)))));
        }
    });

    let newest = ops.get("/bulk?action=resume&state=unresolved").expect(200);
    assert_eq!(newest.texts("h2"), ["5,000 are locked, and will be left alone"]);
    let path = newest.attributes("#older", "href").remove(0);
    let older = ops.get(&path).expect(200);
    assert_eq!(older.texts("h2"), ["1 is safe to resume"]);
    assert!(older.texts("#older").is_empty());
    ended(&rig, &ops, &start_bulk(&ops, &path));
    assert_eq!(rig.effects(), (1, 1));
}
