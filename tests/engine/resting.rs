//! A destination that keeps failing is tried by one call at a time, while the rest wait unsent.

use practice::{Answer, CrmMove, MailMove, SearchMove};

use crate::{api::receiver::Receiver, support::*};

const RESTS: &str = "rest_after = 3\nconcurrency = 2";

fn fail(rig: &Rig, status: u16) {
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::text(status, "Not now")));
    rig.crm.on_search.usually(SearchMove::Answer(Answer::text(status, "Not now")));
}

fn recover(rig: &Rig) {
    rig.crm.on_write.usually(CrmMove::Ok);
    rig.crm.on_search.usually(SearchMove::Ok);
}

/// Waits for `count` more tries, skipping the waits between them.
fn tries(rig: &Rig, count: i64) {
    until("a rest", || rig.db.count("outages") == 1);
    for _ in 0..count {
        let made = rig.db.value("SELECT tries FROM outages");
        rig.db
            .execute("UPDATE outages SET next_try_at = db_now() WHERE next_try_at < db_now() + interval '19 seconds'");
        until("a try", || rig.db.value("SELECT tries FROM outages") != made);
    }
}

#[test]
fn an_outage_is_probed_by_look_ups_and_the_rest_go_by_themselves_after_a_restart() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm(RESTS));
    fail(&rig, 503);
    rig.begin_many(30);
    tries(&rig, 0);
    rig.restart();
    tries(&rig, 2);
    let sent = rig.crm.writes().len();
    assert!((3..=6).contains(&sent), "{sent} sends went into the outage");
    let ops = rig.sign_in("ops");
    let inbox = ops.get("/");
    assert_eq!(inbox.texts(".resting h2"), ["crm keeps failing, so it is resting"]);
    assert!(ops.get("/destinations").texts(".resting")[0].contains("HTTP 503: Not now"));
    let scraped = rig.browser().with_header("Authorization", &format!("Bearer {}", rig.token())).get("/metrics").body;
    assert!(
        scraped.contains("resting_seconds{destination=\"mail\"} 0") && !scraped.contains("\"crm\"} 0\n"),
        "{scraped}"
    );

    recover(&rig);
    ops.send(&inbox.form("/destinations/crm/try").unwrap(), &[]).expect(303);
    rig.until_count(30 - sent, "state = 'completed'");
    assert_eq!((rig.db.count("outages"), rig.effects()), (0, (30 - sent, 30 - sent)));
    assert!(ops.get("/").texts(".resting").is_empty());
}

#[test]
fn tries_use_up_no_attempts_and_an_expired_credential_holds_only_the_first_few() {
    for (status, kind) in [(429, "down"), (401, "credential")] {
        let rig = Rig::start(
            Setup::default()
                .crm("rest_after = 3\nconcurrency = 1\nretry = { attempts = 1, first = '10ms', max = '10ms' }"),
        );
        fail(&rig, status);
        rig.begin_many(4);
        tries(&rig, 3);
        assert_eq!(rig.db.value("SELECT kind FROM outages"), kind);
        assert_eq!(rig.db.count("operations WHERE state = 'needs_review'"), 2, "those before the rest");
        recover(&rig);
        rig.reload(|setup| setup.crm("token = 'a-new-one'"));
        rig.until_count(2, "state = 'completed'");
        assert_eq!(rig.settled_effects(), (2, 2));
    }
}

#[test]
fn one_bad_request_or_a_typo_rests_nothing() {
    let rig = Rig::start(Setup::default().crm(RESTS));
    fail(&rig, 429);
    rig.held(&rig.begin(&event("ONE")), "retries_exhausted");
    fail(&rig, 422);
    rig.begin_many(6);
    rig.until_count(6, "reason = 'refused'");
    assert_eq!(rig.db.count("outages"), 0);
}

#[test]
fn a_search_that_stays_broken_holds_sends_back_for_an_hour_at_most() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm(RESTS));
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(429)));
    rig.crm.on_search.usually(SearchMove::Answer(Answer::status(500)));
    rig.begin_many(3);
    tries(&rig, 1);
    rig.crm.on_write.usually(CrmMove::Ok);
    tries(&rig, 1);
    assert_eq!(rig.effects(), (0, 0));
    rig.db.shift_clock("61 minutes");
    until("the rest to end", || rig.db.count("outages") == 0 && rig.crm.task_count() > 0);
}

#[test]
fn one_failed_search_late_in_a_rest_costs_a_short_wait() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm(RESTS));
    fail(&rig, 429);
    rig.begin_many(4);
    tries(&rig, 1);
    rig.db.execute("UPDATE outages SET tries = 25, failed_searches = 0");
    tries(&rig, 1);
    assert_eq!(rig.db.count("outages WHERE next_try_at < db_now() + interval '1 minute'"), 1);
    recover(&rig);
    rig.until_count(4, "state = 'completed'");
}

#[test]
fn a_mail_server_rests_too_and_a_long_rest_is_announced_once() {
    let chat = Receiver::start();
    let settings = format!("webhook = '{}'\ndigest_every = '1s'", chat.url());
    let rig = Rig::start(
        Setup::default()
            .mail(RESTS)
            .mail("retry = { attempts = 50, first = '10ms', max = '10ms' }")
            .set("notifications", &settings)
            .workflow("quiet_after = '10s'"),
    );
    rig.mail.on_message.usually(MailMove::Refuse("451 4.3.0 Try later".into()));
    rig.begin_many(5);
    tries(&rig, 0);
    assert_eq!(rig.db.count("announcements WHERE kind = 'resting'"), 0);
    rig.db.shift_clock("16 minutes");
    let told = || {
        chat.requests()
            .iter()
            .filter(|it| it.json()["text"].as_str().unwrap().contains("mail has been failing"))
            .count()
    };
    until("the notification", || told() == 1);
    tries(&rig, 1);
    rig.mail.on_message.usually(MailMove::Ok);
    rig.db.shift_clock("5 minutes");
    rig.until_count(5, "state = 'completed'");
    assert_eq!((rig.effects(), rig.db.count("announcements WHERE kind = 'resting'")), ((5, 5), 1));
}

#[test]
fn a_bulk_resume_does_not_pour_into_an_outage() {
    let rig = Rig::start(Setup::default().crm(RESTS));
    fail(&rig, 422);
    rig.begin_many(20);
    rig.until_count(20, "reason = 'refused'");
    fail(&rig, 503);
    let ops = rig.sign_in("ops");
    let job = ops.follow(ops.submit("/bulk?action=resume&reason=refused", &[])).path;
    tries(&rig, 1);
    assert!(rig.crm.writes().len() <= 20 + 9, "{} sends", rig.crm.writes().len());
    assert!(ops.get(&job).text().contains("crm is resting"));
    recover(&rig);
    rig.db.shift_clock("1 minute");
    until("the job to end", || rig.db.count("bulk_items WHERE state = 'waiting'") == 0);
    assert!(rig.settled_effects().0 >= 11);
}

#[test]
fn erasure_reaches_the_words_that_a_rest_quotes() {
    let rig = Rig::start(Setup::default().crm("rest_after = 1"));
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::text(503, "No room for contact@example.org")));
    rig.held(&rig.begin(&event("S-1")), "outcome_unknown");
    let ops = rig.sign_in("ops");
    assert!(ops.get("/destinations").texts(".resting")[0].contains("contact@example.org"));
    rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08", "--cancel-unfinished"]).ok();
    assert!(!ops.get("/destinations").text().contains("contact@example.org"));
}

#[test]
fn bad_requests_at_the_head_do_not_hold_up_a_good_one() {
    let rig = Rig::start(Setup::default().crm("rest_after = 3\nconcurrency = 1"));
    fail(&rig, 500);
    rig.begin_many(30);
    tries(&rig, 1);
    rig.crm.on_write.by(|request| match request.json().to_string().contains("GOOD") {
        true => CrmMove::Ok,
        false => CrmMove::Refuse(Answer::status(500)),
    });
    let mut good = event("S-good");
    good["contact"]["name"] = "GOOD".into();
    let good = rig.begin(&good);
    until("the good one's task", || {
        rig.db
            .execute("UPDATE outages SET next_try_at = db_now() WHERE next_try_at < db_now() + interval '19 seconds'");
        rig.effects().0 == 1
    });
    rig.reach(&good, "completed");
    let place = rig.crm.writes().iter().position(|it| it.json().to_string().contains("GOOD")).unwrap();
    assert!(place < 10, "it waited behind {place}");
}

#[test]
fn doubts_whose_look_ups_work_do_not_keep_the_turn_from_a_send() {
    let lookup = LOOKUP.replace("attempts = 3", "attempts = 100").replace("200ms", "1ms");
    let rig = Rig::start(Setup::default().crm(&lookup).crm(RESTS));
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(503)));
    rig.begin_many(20);
    tries(&rig, 0);
    recover(&rig);
    rig.db.execute("UPDATE outages SET next_try_at = db_now()");
    until("the rest to end", || rig.db.count("outages") == 0);
    assert_eq!(rig.db.count("operations WHERE state = 'needs_review'"), 0, "no doubt had to use up its look-ups first");
}

#[test]
fn a_protection_that_runs_out_during_a_rest_reaches_the_inbox() {
    let rig = Rig::start(Setup::default().crm(IDEMPOTENCY).crm(RESTS).crm("retry = { first = '1h' }"));
    fail(&rig, 503);
    rig.begin_many(12);
    tries(&rig, 0);
    rig.db.shift_clock("25 hours");
    until("the first doubts", || rig.db.count("operations WHERE reason = 'outcome_unknown'") >= 3);
}

#[test]
fn a_rest_with_nothing_left_to_try_ends() {
    let rig = Rig::start(Setup::default().crm("rest_after = 3\nconcurrency = 1"));
    fail(&rig, 503);
    rig.begin_many(3);
    tries(&rig, 0);
    rig.db.shift_clock("61 minutes");
    until("its end", || rig.db.count("outages") == 0);
}
