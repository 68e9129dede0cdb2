//! Two versions never write to one database.

use std::{fs, path::Path, thread};

use diesel::connection::SimpleConnection;

use crate::support::*;

/// The tables of version 0.1.0, with nothing in them.
pub fn install_release(db: &Database) {
    db.execute(
        "CREATE TABLE __diesel_schema_migrations \
         (version varchar(50) PRIMARY KEY, run_on timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP)",
    );
    for name in ["0001_operations", "0002_accounts", "0003_bulk", "0004_reports", "0005_receipts", "0006_dispatches"] {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("migrations").join(name).join("up.sql");
        db.execute(&fs::read_to_string(file).unwrap());
        db.execute(&format!("INSERT INTO __diesel_schema_migrations VALUES ('{}')", &name[..4]));
    }
}

fn is_of_the_release(db: &Database) -> bool {
    db.count("__diesel_schema_migrations") == 6
}

#[test]
fn backup_neither_migrates_nor_creates() {
    let rig = Rig::new(Setup::default());
    assert!(
        Ran::of(rig.command(&["backup", "one.dump"]).env_remove("DATABASE_URL"), "").failed().contains("no database")
    );
    assert!(rig.run(&["backup", "one.dump"]).failed().contains("nothing to back up"));
    assert_eq!(rig.db.count("pg_tables WHERE schemaname = 'public'"), 0);
    install_release(&rig.db);
    rig.run(&["backup", "one.dump"]).ok();
    assert!(is_of_the_release(&rig.db));
}

#[test]
fn nothing_migrates_under_a_live_server_of_the_release_and_a_killed_one_only_delays_it() {
    let rig = Rig::new(Setup::default());
    install_release(&rig.db);
    rig.db.execute("INSERT INTO servers VALUES ('srv_old', db_now())");
    for command in [&["token", "list"][..], &["after-restore"]] {
        thread::scope(|scope| {
            let running = scope.spawn(|| rig.run(command));
            until("the command to end", || {
                rig.db.execute("UPDATE servers SET seen_at = db_now()");
                running.is_finished()
            });
            assert!(running.join().unwrap().failed().contains("Stop every server"));
        });
    }
    assert!(is_of_the_release(&rig.db));

    rig.db.execute("UPDATE servers SET seen_at = db_now() - interval '12 seconds'");
    rig.serve();
    rig.reach(&rig.begin(&event("S-100")), "completed");
    assert_eq!(rig.db.count("restore_epochs"), 0);
    // What a frozen server of the release asks in each transaction of its door.
    assert!(rig.db.try_execute("SELECT suspect_until FROM installation").is_err());
}

#[test]
fn an_open_window_of_the_release_carries_over() {
    let rig = Rig::new(Setup::default());
    install_release(&rig.db);
    rig.db.execute("UPDATE installation SET suspect_until = db_now() + interval '1 hour'");
    rig.serve();
    rig.held(&rig.begin(&event("S-100")), "outcome_unknown");
    rig.db.shift_clock("61 minutes");
    rig.reach(&rig.begin(&event("S-101")), "completed");
    assert_eq!(rig.effects(), (1, 1));
}

#[test]
fn a_server_stops_writing_to_a_newer_database_even_with_an_event_under_way() {
    let rig = Rig::start(Setup::default());
    let idle = rig.server();
    let busy = rig.serve();
    let mut migration = rig.db.connect();
    migration
        .batch_execute(
            "BEGIN; LOCK TABLE operations, __diesel_schema_migrations; \
             INSERT INTO __diesel_schema_migrations VALUES ('9999')",
        )
        .unwrap();
    thread::scope(|scope| {
        let delivery = scope.spawn(|| busy.deliver(&event("S-100")));
        let waiting = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' \
                       AND query ILIKE '%FOR %UPDATE%'";
        until("the event to wait for the migration", || rig.db.count(waiting) > 0);
        migration.batch_execute("COMMIT").unwrap();
        delivery.join().unwrap().expect(503);
    });
    until("both servers to say so", || !idle.is_healthy() && !busy.is_healthy());
    assert_eq!((rig.db.count("events"), rig.effects()), (0, (0, 0)));
    assert!(
        rig.log().contains("newer Constancia") && rig.run(&["token", "list"]).failed().contains("newer Constancia")
    );
}
