//! Behind a connection pooler, and through a failover.

use std::{ops::Range, thread};

use crate::support::*;

/// Delivers each key, to each server in turn, until one acknowledges it.
fn deliver_all(rig: &Rig, keys: Range<u32>) {
    let servers = rig.servers();
    for key in keys {
        let mut turns = servers.iter().cycle().skip(key as usize);
        until("an acknowledgement", || {
            turns.next().unwrap().try_deliver("campaign", &event(key)).is_ok_and(|it| it.status == 200)
        });
    }
}

fn with_lost_replies(setup: Setup) -> Rig {
    let rig = Rig::new(
        setup.crm(LOOKUP).crm(UNIQUE_REFERENCE).crm(r#"timeout = "5s""#).without("workflows.campaign.stages.1"),
    );
    rig.crm.set(|traits| traits.unique_reference = true);
    let mut moves = [CrmMove::Ok, CrmMove::Ok, CrmMove::LoseReply].into_iter().cycle();
    rig.crm.on_write.by(move |_| moves.next().unwrap());
    rig
}

#[test]
fn nothing_is_lost_or_doubled_when_a_synchronous_standby_is_promoted() {
    let rig = with_lost_replies(Setup::default().private_postgres());
    let standby = Standby::synchronous(&rig);
    (0..2).for_each(|_| drop(rig.serve()));

    thread::scope(|scope| {
        (0..4).for_each(|sender| {
            drop(scope.spawn({
                let rig = &rig;
                move || deliver_all(rig, sender * 75 + 1..sender * 75 + 76)
            }))
        });
        until("work to be under way", || rig.crm.task_count() >= 60);
        standby.take_over(&rig);
    });

    let promoted = &standby.db;
    until("every operation to complete", || promoted.count("operations WHERE state = 'completed'") == 300);
    assert_eq!(rig.crm.task_count(), 300);
    // The CRM would hide a repeat by refusing it, so the requests themselves are counted.
    assert_eq!(rig.crm.writes().len(), 300);
    assert_eq!(promoted.count("restore_epochs"), 0, "{}", rig.log());
}

#[test]
fn a_server_that_restarts_across_a_synchronous_failover_begins_no_checks() {
    let rig = Rig::new(Setup::default().private_postgres());
    let standby = Standby::synchronous(&rig);
    rig.serve();
    rig.reach(&rig.begin(&event("S-100")), "completed");
    rig.server().terminate();
    standby.take_over(&rig);
    rig.serve();
    rig.reach(&rig.begin(&event("S-101")), "completed");
    assert_eq!((standby.db.count("restore_epochs"), rig.effects()), (0, (2, 2)));
}

#[test]
fn a_server_that_remembers_nothing_cannot_tell_a_synchronous_failover_from_a_recovery() {
    let rig = Rig::new(Setup::default().private_postgres());
    let standby = Standby::synchronous(&rig);
    rig.serve().terminate();
    standby.take_over(&rig);
    rig.reconfigure(|setup| setup.set("server", "data_dir = 'another'"));
    rig.serve();
    assert_eq!(standby.db.value("SELECT cause || ': ' || seen FROM restore_epochs"), "new_timeline: timeline 1 → 2");
}

#[test]
fn a_lagging_standby_is_noticed_once_by_two_servers_and_doubles_nothing() {
    let rig = Rig::new(Setup::default().private_postgres().crm(LOOKUP).without("workflows.campaign.stages.1"));
    let standby = Standby::asynchronous(&rig);
    (0..2).for_each(|_| drop(rig.serve()));
    standby.fall_behind(&rig);
    deliver_all(&rig, 1..21);
    assert_eq!(rig.settled_effects(), (20, 0));
    standby.take_over(&rig);
    deliver_all(&rig, 1..21);
    until("each task to be found", || standby.db.count("operations WHERE state = 'completed'") == 20);
    assert_eq!((rig.crm.writes().len(), standby.db.count("restore_epochs")), (20, 1));
}

#[test]
fn a_standby_that_only_was_synchronous_is_noticed_by_the_missing_commits() {
    let rig = Rig::new(Setup::default().private_postgres());
    let standby = Standby::synchronous(&rig);
    rig.token();
    rig.serve();
    standby.fall_behind(&rig);
    assert_eq!(standby.db.count("database_identity WHERE synchronous"), 1);
    rig.reach(&rig.begin(&event("S-100")), "completed");
    rig.server().terminate();
    standby.take_over(&rig);
    rig.serve();
    rig.held(&rig.begin(&event("S-100")), "outcome_unknown");
    assert_eq!((standby.db.value("SELECT cause FROM restore_epochs"), rig.effects()), ("lost_commits".into(), (1, 1)));
}

mod real_servers {
    use super::*;

    #[test]
    fn it_works_behind_pgbouncer_in_transaction_mode() {
        let rig = with_lost_replies(Setup::default());
        let _pooler = PgBouncer::before(&rig);
        (0..2).for_each(|_| drop(rig.serve()));

        thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| deliver_all(&rig, 1..61)))));
        assert_eq!((rig.settled_effects(), rig.crm.writes().len()), ((60, 0), 60));
        assert_eq!(rig.db.count("events"), 240, "no delivery had to be repeated");
        assert_eq!(rig.db.count("restore_epochs"), 0);
        let manager = rig.sign_in("manager");
        ["/", "/operations", "/reports", "/audit"].iter().for_each(|path| drop(manager.get(path).expect(200)));
        assert!(!rig.log().contains("WARN"), "{}", rig.log());
    }
}
