//! Verify, resume, hand off, release, resolve, acknowledge, reissue, cancel and take, counted at the destinations.

use super::*;

/// The CRM saved the task, its reply was lost, and its search does not show it yet.
fn lost_and_unfound(rig: &Rig) -> String {
    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.crm.on_search.usually(SearchMove::Answer(Answer::json(200, &serde_json::json!({ "results": [] }))));
    let id = rig.begin(&event("S-100"));
    rig.held(&id, "outcome_unknown");
    id
}

fn held_after(rig: &Rig, fault: CrmMove, reason: &str) -> String {
    rig.crm.on_write.next([fault]);
    let id = rig.begin(&event("S-100"));
    rig.held(&id, reason);
    id
}

#[test]
fn verify_looks_once_and_never_sends() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    let (id, ops) = (lost_and_unfound(&rig), rig.sign_in("ops"));
    tour(&ops, &id);
    assert_eq!(open(&ops, &page_of(&id)).texts(".story .primary"), ["Verify"]);
    let searches = rig.crm.searches().len();

    act(&ops, &action(&id, "task", "verify"), &[]);
    assert_eq!(rig.settled_effects(), (1, 0));
    assert_eq!(rig.crm.searches().len(), searches + 1);
    assert_eq!(open(&ops, &page_of(&id)).texts(".story .primary"), ["Resolve"]);

    rig.crm.on_search.usually(SearchMove::Ok);
    act(&ops, &action(&id, "task", "verify"), &[]);
    rig.reach(&id, "completed");
    says(&open(&ops, &page_of(&id)), ".stages", "after a lost reply");
    assert_eq!((rig.settled_effects(), rig.crm.writes().len()), ((1, 1), 1));
    tour(&ops, &id);
}

#[test]
fn an_unknown_mail_says_what_happened_and_locks_what_could_repeat_it() {
    let rig = Rig::start(Setup::default());
    rig.mail.on_message.next([MailMove::LoseReply]);
    let (id, ops) = (rig.begin(&event("S-100")), rig.sign_in("ops"));
    rig.held(&id, "outcome_unknown");
    tour(&ops, &id);

    let page = open(&ops, &page_of(&id));
    says(&page, ".story", "sent to the mail server, which never answered");
    assert_eq!(page.texts(".current button[disabled]"), ["Verify", "Resume"]);
    for fact in ["AcceptedNo reply", "No report yet", "None at this destination", "could make a duplicate"] {
        assert!(page.texts(".current").concat().replace("Accepted ", "Accepted").contains(fact), "{fact}");
    }
    is_locked(&ops, &id, &action(&id, "mail", "resume"), "could make a duplicate");
    is_locked(&ops, &id, &action(&id, "mail", "verify"), "cannot be searched");
    is_locked(&ops, &id, &action(&id, "mail", "edit"), "is unknown");
    is_locked(&ops, &id, &action(&id, "task", "resume"), "never runs again");
    is_locked(&ops, &id, &whole(&id, "reissue"), "is unknown");

    act(&ops, &action(&id, "mail", "resolve"), &[("finding", "applied"), ("note", "It is in the log.")]);
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn eight_clicks_on_resume_send_once_and_the_late_ones_learn_who_was_first() {
    let rig = Rig::start(Setup::default());
    rig.mail.on_message.usually(MailMove::Refuse("451 4.3.0 Try later".into()));
    let id = rig.begin(&event("S-100"));
    rig.held(&id, "retries_exhausted");
    rig.mail.on_message.usually(MailMove::Ok);
    let (path, people) = (action(&id, "mail", "resume"), ["ops", "ops2"].map(|name| rig.sign_in(name)));
    tour(&people[0], &id);
    says(&open(&people[0], &page_of(&id)), ".story", "Try later");
    let forms = people.each_ref().map(|person| person.get(&path).form(&path).unwrap());

    let replies: Vec<_> = std::thread::scope(|scope| {
        let clicks = people.iter().zip(&forms).cycle().take(8);
        let threads: Vec<_> = clicks.map(|(person, form)| scope.spawn(|| person.send(form, &[]))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });

    // Each of the winner's four clicks gets the one answer.
    assert_eq!(replies.iter().filter(|reply| reply.status == 303).count(), 4);
    for late in replies.into_iter().filter(|reply| reply.status != 303) {
        says(&late.expect(409), ".problems", "acted first: “Resume”");
    }
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn resume_is_offered_while_the_key_protects_and_locked_once_it_lapses() {
    let rig = Rig::start(Setup::default().crm(IDEMPOTENCY));
    rig.crm.set(|traits| traits.idempotency_window = std::time::Duration::from_secs(3600));
    rig.crm.on_write.usually(CrmMove::LoseReply);
    let (first, second, ops) = (rig.begin(&event("S-100")), rig.begin(&event("S-101")), rig.sign_in("ops"));
    for id in [&first, &second] {
        rig.held(id, "outcome_unknown");
    }
    rig.crm.on_write.usually(CrmMove::Ok);
    tour(&ops, &first);
    rig.db.shift_clock("10 minutes");
    says(&open(&ops, &page_of(&first)), ".current", "safe for another 23 h");

    act(&ops, &action(&first, "task", "resume"), &[]);
    rig.reach(&first, "completed");
    rig.db.shift_clock("25 hours");

    is_locked(&ops, &second, &action(&second, "task", "resume"), "protection has run out");
    tour(&ops, &second);
    assert_eq!(rig.settled_effects(), (2, 1));
}

#[test]
fn a_case_that_was_handed_off_sends_nothing_until_it_is_released() {
    let rig = Rig::start(Setup::default().approval());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "awaiting_approval");
    let (ops, ops2, approver) = (rig.sign_in("ops"), rig.sign_in("ops2"), rig.sign_in("approver"));
    let path = action(&id, "mail", "hand-off");
    let refused = ops.submit(&path, &[("to", "approver"), ("note", "Call her first.")]).expect(422);
    assert_eq!(refused.texts("textarea"), ["Call her first."]);

    let page = act(&ops, &path, &[("to", " OPS2 "), ("note", "Call her first.")]);
    says(&page, ".story", "Call her first.");
    act(&approver, &action(&id, "mail", "approve"), &[]);
    assert_eq!(rig.reach(&id, "handed_off")["owner"], "ops2");
    assert_eq!(rig.settled_effects(), (1, 0));
    says(&open(&ops2, "/?show=mine"), ".queue", "S-100");
    tour(&ops2, &id);

    act(&ops, &whole(&id, "take"), &[]);
    assert_eq!(rig.operation(&id)["owner"], "ops");
    act(&ops, &whole(&id, "release"), &[]);
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn it_happened_needs_the_records_id_which_later_stages_quote() {
    let rig = Rig::start(Setup::default());
    let (id, ops) = (held_after(&rig, CrmMove::LoseReply, "outcome_unknown"), rig.sign_in("ops"));
    let path = action(&id, "task", "resolve");

    let refused = worded(ops.submit(&path, &[("finding", "applied"), ("note", "Seen.")]).expect(422));
    assert_eq!(refused.attributes("[aria-invalid]", "name"), ["external_id"]);
    assert_eq!(refused.attributes("[checked]", "value"), ["applied"]);
    worded(ops.submit(&path, &[("finding", "not_applied"), ("external_id", "7"), ("note", "No.")]).expect(422));

    act(&ops, &path, &[("finding", "applied"), ("external_id", " 9001 ")]);
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
    assert!(rig.mail.messages()[0].text().contains("(task 9001)"));
    tour(&ops, &id);
}

#[test]
fn it_did_not_happen_needs_a_second_persons_approval() {
    let rig = Rig::start(Setup::default());
    rig.account_with("both", &["operator", "approver"]);
    let (id, both) = (held_after(&rig, CrmMove::LoseRequest, "outcome_unknown"), rig.sign_in("both"));
    let (resolve, approve) = (action(&id, "task", "resolve"), action(&id, "task", "approve"));
    both.submit(&resolve, &[("finding", "not_applied")]).expect(422);

    act(&both, &resolve, &[("finding", "not_applied"), ("note", "Searched by hand.")]);
    rig.reach(&id, "awaiting_approval");
    is_locked(&both, &id, &approve, "a second person must approve");
    assert_eq!(rig.settled_effects(), (0, 0));

    let approver = rig.sign_in("approver");
    tour(&approver, &id);
    says(&open(&approver, &approve), ".callout", "both says that it did not happen");
    act(&approver, &approve, &[]);
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_record_that_a_last_search_finds_wins_over_a_persons_finding() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    let (id, ops) = (lost_and_unfound(&rig), rig.sign_in("ops"));
    rig.crm.on_search.usually(SearchMove::Ok);

    let page = act(&ops, &action(&id, "task", "resolve"), &[("finding", "not_applied"), ("note", "Not there.")]);

    says(&page, ".notice", "A last search found the record");
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn skipping_lets_the_next_stage_run() {
    let rig = Rig::start(Setup::default().stage(1, r#"text = "Hello.""#));
    let (id, ops) = (held_after(&rig, CrmMove::Refuse(Answer::status(422)), "refused"), rig.sign_in("ops"));
    tour(&ops, &id);
    let path = action(&id, "task", "resolve");
    assert_eq!(open(&ops, &path).attributes("input[disabled]", "value"), ["not_applied"]);

    act(&ops, &path, &[("finding", "skip"), ("note", "No task is needed.")]);

    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (0, 1));
    says(&open(&ops, &page_of(&id)), ".story", "with a stage skipped");
}

#[test]
fn skipping_a_stage_that_the_next_one_quotes_is_no_dead_end() {
    let rig = Rig::start(Setup::default());
    let (id, ops) = (held_after(&rig, CrmMove::Refuse(Answer::status(422)), "refused"), rig.sign_in("ops"));
    act(&ops, &action(&id, "task", "resolve"), &[("finding", "skip"), ("note", "Later.")]);
    rig.held(&id, "missing_data");
    says(&open(&ops, &page_of(&id)), ".story", "Cancel, then reissue");
    tour(&ops, &id);

    act(&ops, &whole(&id, "cancel"), &[]);
    let new = id_of(&act(&ops, &whole(&id, "reissue"), &[("again", "task")]));
    rig.reach(&new, "awaiting_approval");
    act(&rig.sign_in("approver"), &action(&new, "task", "approve"), &[]);

    rig.reach(&new, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn cancel_stops_everything_and_leaves_the_doubt_to_be_resolved() {
    let rig = Rig::start(Setup::default());
    let (id, ops) = (held_after(&rig, CrmMove::LoseReply, "outcome_unknown"), rig.sign_in("ops"));

    let page = act(&ops, &whole(&id, "cancel"), &[]);

    says(&page, ".story", "is still unknown");
    assert_eq!(rig.reach(&id, "cancelled")["stages"][0]["state"], "unknown");
    is_locked(&ops, &id, &action(&id, "task", "resume"), "cancelled");
    tour(&ops, &id);
    act(&ops, &action(&id, "task", "resolve"), &[("finding", "applied"), ("external_id", "4711")]);
    assert_eq!(rig.reach(&id, "cancelled")["stages"][0]["state"], "confirmed");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn nothing_is_cancelled_or_handed_off_while_a_call_is_open() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    rig.crm.on_write.next([CrmMove::HoldReply]);
    let id = rig.begin(&event("S-100"));
    until("the call", || rig.crm.task_count() == 1);

    let page = open(&ops, &page_of(&id));
    assert_eq!(page.header("refresh"), Some(&*format!("3; url={}?refresh=1", page_of(&id))));
    assert!(page.texts("textarea").is_empty(), "a page that reloads holds nothing to type into");
    for path in [whole(&id, "cancel"), whole(&id, "reissue"), action(&id, "task", "hand-off")] {
        is_locked(&ops, &id, &path, "under way");
    }

    rig.crm.release();
    rig.reach(&id, "completed");
    assert_eq!(open(&ops, &page_of(&id)).header("refresh"), None);
}

#[test]
fn a_possible_duplicate_is_acknowledged_with_a_note() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    let (id, ops) = (lost_and_unfound(&rig), rig.sign_in("ops"));
    rig.crm.insert(rig.operation(&id)["stages"][0]["reference"].as_str().unwrap(), serde_json::json!({}));
    rig.crm.on_search.usually(SearchMove::Ok);
    act(&ops, &action(&id, "task", "verify"), &[]);
    rig.held(&id, "doubled");
    assert_eq!(open(&ops, &page_of(&id)).texts(".stages dd.row b"), ["4711", "4712"]);
    tour(&ops, &id);

    ops.submit(&whole(&id, "acknowledge"), &[("note", "  ")]).expect(422);
    let page = act(&ops, &whole(&id, "acknowledge"), &[("note", "Deleted the second.")]);

    says(&page, ".timeline", "Several found");
    rig.reach(&id, "completed");
    assert_eq!((rig.settled_effects().1, rig.crm.writes().len()), (1, 1));
}

#[test]
fn an_unclaimed_stage_is_released_to_its_caller_again() {
    let rig = Rig::start(Setup::default().external());
    let (id, ops) = (rig.begin(&event("S-100")), rig.sign_in("ops"));
    rig.settled_effects();
    tour(&ops, &id);
    rig.db.shift_clock("2 hours");
    rig.held(&id, "unclaimed");
    tour(&ops, &id);
    let reserve = || rig.api().post_json(&action(&id, "task", "reserve"), &serde_json::json!({})).status;
    assert_eq!(reserve(), 409);

    act(&ops, &whole(&id, "release"), &[]);

    assert_eq!(reserve(), 201);
    says(&open(&ops, &page_of(&id)), ".timeline", "tests (software) took on");
}

#[test]
fn a_bounce_is_reissued_to_a_corrected_address_without_a_second_task() {
    let rig = Rig::start(Setup::default().mail(r#"receipts = { kind = "dsn", secret = "$SECRET" }"#));
    let (id, ops, approver) = (rig.begin(&event("S-100")), rig.sign_in("ops"), rig.sign_in("approver"));
    rig.reach(&id, "completed");
    let report = rig.mail.messages()[0].report("contact@example.org", Report::Failed);
    let bearer = format!("Bearer {SECRET}");
    rig.browser().request("POST", "/receipts/mail", &[("Authorization", &bearer)], report.as_bytes()).expect(200);
    rig.held(&id, "bounced");
    tour(&ops, &id);
    let path = whole(&id, "reissue");
    says(&open(&ops, &path), "form .callout", "Mail to contact@example.org bounced. Correct that address below");
    let refused = worded(ops.submit(&path, &[("data.contact.email", "right at example.org")]).expect(422));
    assert_eq!(refused.attributes("[aria-invalid]", "value"), ["right at example.org"]);
    let form = ops.get(&path).form(&path).unwrap();

    let new = id_of(&ops.follow(ops.send(&form, &[("data.contact.email", " right@example.org ")])));
    says(&ops.send(&form, &[]).expect(409), ".problems", "ops acted first: “Reissue”");
    rig.reach(&new, "awaiting_approval");
    assert_eq!(rig.settled_effects(), (1, 1));
    tour(&approver, &new);
    act(&approver, &action(&new, "mail", "approve"), &[]);

    rig.reach(&new, "completed");
    assert_eq!(rig.settled_effects(), (1, 2));
    assert_eq!(rig.mail.messages()[1].recipients(), ["right@example.org"]);
    says(&open(&ops, &page_of(&id)), ".story", "Reissued as");

    let again =
        id_of(&act(&ops, &whole(&new, "reissue"), &[("again", "mail"), ("data.contact.email", "contact@example.org")]));
    rig.reach(&again, "awaiting_approval");
    says(&open(&approver, &action(&again, "mail", "approve")), ".callout", "Mail to contact@example.org bounced");
}

#[test]
fn a_case_whose_workflow_was_removed_is_resumed_once_it_is_back() {
    let another = r#"
        [workflows.another]
        source = { kind = "bearer", secret = "$SECRET" }
        key = ["/id"]
        stages = [{ name = "task", destination = "crm", body = { ref = "{{ reference }}" } }]"#;
    let setup = Setup::default().crm(r#"retry = { attempts = 3, first = "1h", max = "1h" }"#).append(another);
    let rig = Rig::start(setup.clone());
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(429))]);
    let (id, ops) = (rig.begin(&event("S-100")), rig.sign_in("ops"));
    rig.settled_effects();
    says(&open(&ops, &page_of(&id)), ".story", "will try again in");
    tour(&ops, &id);

    rig.reconfigure(|setup| setup.without("workflows.campaign"));
    rig.restart();
    rig.db.shift_clock("2 hours");
    rig.held(&id, "workflow_removed");
    is_locked(&ops, &id, &action(&id, "task", "resume"), "no longer in the configuration");
    tour(&ops, &id);
    rig.reconfigure(|_| setup);
    rig.restart();

    assert_eq!(open(&ops, &page_of(&id)).texts(".story .primary"), ["Resume"]);
    act(&ops, &action(&id, "task", "resume"), &[]);
    assert_eq!(rig.settled_effects(), (1, 1));
}
