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
    let (primary, standby) = (&rig.db.postgres, Postgres::empty());
    let copy = ["-D", "data", "-R", "-N", "-c", "fast", "-d", &primary.url("postgres")];
    Ran::of(standby.tool("pg_basebackup").args(copy), "").ok();
    standby.start();
    rig.db.execute("ALTER SYSTEM SET synchronous_standby_names = '*'");
    rig.db.execute("SELECT pg_reload_conf()");
    until("the standby to be synchronous", || rig.db.count("pg_stat_replication WHERE sync_state = 'sync'") == 1);
    let hosts = [primary, &standby].map(|postgres| format!("127.0.0.1:{}", postgres.port.number)).join(",");
    let url = format!("postgres://postgres@{hosts}/{}?target_session_attrs=read-write", rig.db.name);
    rig.reconfigure(|setup| setup.env("DATABASE_URL", &url));
    (0..2).for_each(|_| drop(rig.serve()));

    thread::scope(|scope| {
        (0..4).for_each(|sender| {
            drop(scope.spawn({
                let rig = &rig;
                move || deliver_all(rig, sender * 75 + 1..sender * 75 + 76)
            }))
        });
        until("work to be under way", || rig.crm.task_count() >= 60);
        primary.crash();
        Ran::of(standby.tool("pg_ctl").args(["-D", "data", "-w", "promote"]), "").ok();
    });

    let promoted = Database { name: rig.db.name.clone(), url: standby.url(&rig.db.name), postgres: standby.clone() };
    until("every operation to complete", || promoted.count("operations WHERE state = 'completed'") == 300);
    assert_eq!(rig.crm.task_count(), 300);
    // The CRM would hide a repeat by refusing it, so the requests themselves are counted.
    assert_eq!(rig.crm.writes().len(), 300);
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
        let manager = rig.sign_in("manager");
        ["/", "/operations", "/reports", "/audit"].iter().for_each(|path| drop(manager.get(path).expect(200)));
        assert!(!rig.log().contains("WARN"), "{}", rig.log());
    }
}
