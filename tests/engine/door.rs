//! The reservation: what Postgres enforces, and what a lost, late or frozen call leads to.

use diesel::connection::SimpleConnection;
use serde_json::json;

use crate::support::*;

fn raw_attempt(number: u32, kind: &str, outcome: Option<&str>) -> String {
    let (ended_at, outcome) = outcome.map_or(("NULL", "NULL".to_owned()), |outcome| ("now()", format!("'{outcome}'")));
    format!(
        "INSERT INTO attempts (operation_id, number, id, workflow, stage, destination, kind, actor_kind, actor, \
                               started_at, deadline, ended_at, outcome) \
         SELECT id, {number}, 'att_raw', workflow, 'task', 'crm', '{kind}', 'worker', 'worker', now(), now(), \
                {ended_at}, {outcome} FROM operations"
    )
}

#[test]
fn postgres_refuses_a_second_open_attempt_of_any_kind() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::Hang]);
    rig.begin(&event("S-100"));
    for kind in ["lookup", "hand_off", "resolve"] {
        assert!(rig.db.try_execute(&raw_attempt(9, kind, None)).unwrap_err().contains("one_open_attempt"));
    }
    rig.db.execute(&raw_attempt(9, "lookup", Some("absent")));
}

#[test]
fn postgres_refuses_a_second_standing_send() {
    for (first, state) in [(CrmMove::LoseReply, "needs_review"), (CrmMove::Ok, "completed")] {
        let rig = Rig::start(Setup::default());
        rig.crm.on_write.next([first]);
        rig.reach(&rig.begin(&event("S-100")), state);
        for outcome in [None, Some("unknown"), Some("confirmed")] {
            assert!(rig.db.try_execute(&raw_attempt(9, "send", outcome)).unwrap_err().contains("one_standing_send"));
        }
        assert!(rig.db.try_execute("DELETE FROM attempts").unwrap_err().contains("permanent"));
    }
}

#[test]
fn no_call_is_made_unless_its_reservation_commits() {
    let rig = Rig::start(Setup::default());
    rig.db.execute(
        "CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON attempts DEFERRABLE INITIALLY DEFERRED \
         FOR EACH ROW EXECUTE FUNCTION refuse_change()",
    );
    rig.deliver(&event("S-100")).expect(503);
    rig.db.execute("DROP TRIGGER at_commit ON attempts");
    assert_eq!(rig.deliver(&event("S-100")).expect(200).json()["outcome"], "created");
    assert_eq!((rig.settled_effects(), rig.crm.writes().len()), ((1, 1), 1));
}

/// Other sessions of this database that are in a transaction, or hold a lock of any kind.
const HOLDERS: &str = "pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' \
                       AND pid <> pg_backend_pid() AND (xact_start IS NOT NULL OR pid IN (SELECT pid FROM pg_locks))";

#[test]
fn a_call_holds_no_lock_and_no_transaction() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm(r#"timeout = "10m""#).mail(r#"timeout = "10m""#));
    rig.crm.on_write.next([CrmMove::Hang, CrmMove::LoseReply]);
    rig.crm.on_search.next([SearchMove::Hang]);
    rig.mail.on_message.next([MailMove::Hang]);
    (1..=3).for_each(|key| drop(rig.begin(&event(key))));
    until("a send, a look-up and a mail to hang", || rig.effects() == (3, 1) && rig.crm.searches().len() == 1);

    // Polls come and go, but what a call held would be there at every look.
    until("a moment with no lock and no transaction", || rig.db.count(HOLDERS) == 0);
    assert_eq!(rig.db.count("attempts WHERE ended_at IS NULL"), 3, "the calls are still under way");

    for held in ["BEGIN", "SELECT pg_advisory_lock(1)"] {
        let mut holder = rig.db.connect();
        holder.batch_execute(&format!("SET application_name = '{held}'; COMMIT; {held}")).unwrap();
        assert_eq!(rig.db.count(&format!("{HOLDERS} AND application_name = '{held}'")), 1, "{held} would be seen");
    }
}

#[test]
fn more_locked_operations_than_connections_do_not_stop_intake() {
    let rig = &Rig::start(Setup::default());
    (1..=24).for_each(|key| drop(rig.begin(&event(key))));
    assert_eq!(rig.settled_effects(), (24, 24));
    let mut frozen = rig.db.connect();
    frozen.batch_execute("BEGIN; SELECT FROM operations FOR UPDATE").unwrap();
    std::thread::scope(|scope| {
        let repeats: Vec<_> = (1..=24).map(|key| scope.spawn(move || rig.deliver(&event(key)))).collect();
        let waiting = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' \
                       AND query_start < now() - interval '2 seconds'";
        until("jobs to wait alone", || rig.db.count(waiting) > 0);
        rig.reach(&rig.begin(&event(25)), "completed");
        frozen.batch_execute("ROLLBACK").unwrap();
        for repeat in repeats {
            assert_eq!(repeat.join().unwrap().expect(200).json()["outcome"], "duplicate");
        }
    });
    assert_eq!(rig.settled_effects(), (25, 25));
}

#[test]
fn a_hundred_lost_replies_make_a_hundred_tasks_and_need_nobody() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.crm.on_write.usually(CrmMove::LoseReply);
    let ids: Vec<_> = (1..=100).map(|key| rig.begin(&event(key))).collect();
    assert_eq!((rig.settled_effects(), rig.crm.writes().len()), ((100, 100), 100));
    assert_eq!(rig.db.count("operations WHERE state = 'completed'"), 100);
    assert_eq!(attempts(&rig.operation(&ids[0]), 0), ["send:unknown", "lookup:found"]);
}

#[test]
fn a_call_cut_short_by_a_crash_becomes_unknown_and_is_looked_up() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.crm.on_write.next([CrmMove::Hang]);
    let id = rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    rig.restart();
    assert_eq!(attempts(&rig.operation(&id), 0), ["send:open"], "its deadline has not passed");
    rig.db.shift_clock("30 seconds");
    assert_eq!(attempts(&rig.reach(&id, "completed"), 0), ["send:unknown", "lookup:found"]);
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn an_abandoned_lookup_is_closed_too() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.crm.on_search.next([SearchMove::Hang]);
    let id = rig.begin(&event("S-100"));
    until("the look-up", || rig.crm.searches().len() == 1);
    rig.restart();
    rig.db.shift_clock("30 seconds");
    assert_eq!(attempts(&rig.reach(&id, "completed"), 0), ["send:unknown", "lookup:inconclusive", "lookup:found"]);
}

/// The attempt expires on the database's clock while its sender still waits for the reply.
fn expired_while_waiting(rig: &Rig) -> String {
    rig.crm.on_write.next([CrmMove::HoldReply]);
    let id = rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    rig.db.shift_clock("10 minutes");
    rig.held(&id, "outcome_unknown");
    id
}

#[test]
fn a_late_reply_still_confirms_the_stage() {
    let rig = Rig::start(Setup::default().crm(r#"timeout = "5m""#));
    let id = expired_while_waiting(&rig);
    rig.crm.release();
    let task = &rig.reach(&id, "completed")["stages"][0];
    assert_eq!((&task["external_id"], &task["attempts"][0]["late_outcome"]), (&json!("4711"), &json!("confirmed")));
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn late_proof_overrides_an_attested_absence_and_reports_a_double_if_a_second_send_has_left() {
    for second_send_leaves in [false, true] {
        let rig = Rig::start(Setup::default().crm(r#"timeout = "5m""#));
        let id = expired_while_waiting(&rig);
        let finding = [("finding", "not_applied"), ("note", "Searched by hand.")];
        rig.sign_in("ops").submit(&action(&id, "task", "resolve"), &finding).expect(303);
        rig.reach(&id, "awaiting_approval");
        if second_send_leaves {
            rig.sign_in("approver").submit(&action(&id, "task", "approve"), &[]).expect(303);
            rig.reach(&id, "completed");
        }
        rig.crm.release();
        match second_send_leaves {
            true => rig.held(&id, "doubled"),
            false => rig.reach(&id, "completed"),
        };
        assert_eq!(rig.settled_effects(), (1 + usize::from(second_send_leaves), 1));
    }
}

#[test]
fn an_outcome_survives_a_database_outage() {
    let rig = Rig::start(Setup::default().private_postgres().crm(r#"timeout = "5m""#));
    rig.token();
    rig.crm.on_write.next([CrmMove::HoldReply]);
    let id = rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    rig.db.postgres.crash();
    rig.crm.release();
    let refused = rig.deliver(&event("S-101")).expect(503);
    assert!(refused.header("retry-after").is_some());
    rig.browser().get("/healthz").expect(503);
    rig.db.postgres.start();
    assert_eq!(attempts(&rig.reach(&id, "completed"), 0), ["send:confirmed"]);
    assert_eq!(rig.deliver(&event("S-101")).expect(200).json()["outcome"], "created");
    assert_eq!(rig.settled_effects(), (2, 2));
}

#[test]
fn a_frozen_server_loses_its_locks_and_sends_nothing_when_it_wakes() {
    let rig = Rig::start(Setup::default());
    let (frozen, other) = (rig.server(), rig.serve());
    let mut blocker = rig.db.connect();
    diesel::connection::SimpleConnection::batch_execute(&mut blocker, "BEGIN; LOCK TABLE terms").unwrap();
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| frozen.deliver(&event("S-100")).status);
        // Past the batch's short patience, so that it will not give its locks up by itself.
        let blocked = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' \
                       AND clock_timestamp() - query_start > interval '1 second'";
        until("the server to be inside its transaction", || rig.db.count(blocked) == 1);
        frozen.freeze();
        drop(blocker);
        assert_eq!(other.deliver(&event("S-101")).json()["outcome"], "created");
        assert_eq!(other.deliver(&event("S-100")).json()["outcome"], "created");
        frozen.signal(Signal::SIGCONT);
        assert_eq!(waiting.join().unwrap(), 503);
    });
    assert_eq!(rig.settled_effects(), (2, 2));
}

#[test]
fn an_unreadable_operation_holds_up_no_other() {
    let rig = Rig::start(Setup::default().crm(r#"retry = { attempts = 3, first = "1h", max = "1h" }"#));
    rig.crm.on_write.next(vec![CrmMove::Refuse(Answer::status(429)); 2]);
    let [broken, whole] = ["S-100", "S-101"].map(|key| rig.begin(&event(key)));
    assert_eq!(rig.settled_effects(), (0, 0));
    rig.db.execute(&format!("UPDATE operations SET record = 'damaged' WHERE id = '{broken}'"));
    rig.db.shift_clock("2 hours");
    rig.reach(&whole, "completed");
    until("the log to name the operation", || rig.log().contains(&broken));
}

#[test]
fn an_operation_whose_content_was_altered_is_set_aside() {
    let rig = Rig::start(Setup::default().crm(r#"retry = { attempts = 3, first = "1h", max = "1h" }"#));
    rig.crm.on_write.next(vec![CrmMove::Refuse(Answer::status(429)); 2]);
    let [broken, whole] = ["S-100", "S-101"].map(|key| rig.begin(&event(key)));
    assert_eq!(rig.settled_effects(), (0, 0));
    rig.db.execute(&format!("UPDATE versions SET content = NULL WHERE operation_id = '{broken}'"));
    rig.db.shift_clock("2 hours");
    rig.reach(&whole, "completed");
    until("the log to name the operation", || {
        rig.log().lines().any(|line| line.contains(&broken) && line.contains("cannot be processed"))
    });
    assert_eq!(rig.crm.task_count(), 1);
}
