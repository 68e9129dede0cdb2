//! A database that misbehaves: silent connections, a full disk, and hostile defaults.

use std::{
    thread,
    time::{Duration, Instant},
};

use diesel::connection::SimpleConnection;
use store::{
    Db, DbError,
    transaction::{Locks, in_batch},
};

use crate::support::*;

#[track_caller]
fn within<T>(seconds: u64, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    assert!(began.elapsed() < Duration::from_secs(seconds), "it took {:?}", began.elapsed());
    result
}

fn deliver_until_taken(rig: &Rig, key: &str) {
    until("an acknowledgement", || rig.deliver(&event(key)).status == 200);
}

fn behind_proxy(setup: Setup) -> (Rig, Proxy) {
    let rig = Rig::new(setup);
    let proxy = Proxy::before(&rig);
    rig.account("ops");
    rig.serve();
    (rig, proxy)
}

#[test]
fn a_whole_pool_of_silent_connections_is_given_up_at_once() {
    let rig = Rig::new(Setup::default());
    let proxy = Proxy::before(&rig);
    let db = Db::open(&proxy.url(&rig.db)).unwrap();
    drop([(); 14].map(|()| wait_for("a connection", || db.connection().ok())));
    proxy.fall_silent();
    within(15, || until("a connection that works", || db.connection().is_ok()));
    until("the silent ones to be closed", || proxy.open_connections() <= 3);
}

#[test]
fn events_are_taken_again_after_a_batch_meets_silence() {
    let (rig, proxy) = behind_proxy(Setup::default());
    // By then the batch has its locks, and Postgres goes on holding them.
    proxy.fall_silent_after(r#"INSERT INTO "events""#);
    within(30, || {
        thread::scope(|scope| {
            let stalled = scope.spawn(|| rig.deliver(&event("S-100")).status);
            within(10, || until("a 503 from /healthz", || !rig.server().is_healthy()));
            assert_eq!(stalled.join().unwrap(), 503);
        });
        deliver_until_taken(&rig, "S-100");
    });
    until("a 200 from /healthz", || rig.server().is_healthy());
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_commit_that_is_never_answered_is_unavailable() {
    let rig = Rig::new(Setup::default());
    let proxy = Proxy::before(&rig);
    let mut connection = Db::open(&proxy.url(&rig.db)).unwrap().connection().unwrap();
    proxy.fall_silent_after("COMMIT\0");
    let write = |connection: &mut diesel::PgConnection| Ok(connection.batch_execute("CREATE TABLE kept ()")?);
    let result = within(25, || in_batch(&mut connection, &Locks::default(), Duration::from_secs(1), write));
    assert!(matches!(result, Err(DbError::Unavailable(_))), "{result:?}");
    assert_eq!(rig.db.count("pg_tables WHERE tablename = 'kept'"), 1);
}

#[test]
fn a_server_outlasts_a_silent_database_and_leaks_no_connection() {
    let (rig, proxy) = behind_proxy(Setup::default());
    proxy.stay_silent();
    within(6, || rig.browser().get("/healthz").expect(503));
    (0..3).for_each(|_| drop(rig.deliver(&event("S-100")).expect(503)));
    assert!(proxy.open_connections() <= 17);
    proxy.come_back();
    within(30, || deliver_until_taken(&rig, "S-100"));
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_server_stops_though_its_database_stays_silent() {
    let (rig, proxy) = behind_proxy(Setup::default().crm(r#"timeout = "5m""#));
    rig.crm.on_write.next([CrmMove::HoldReply]);
    rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    let server = rig.server();
    proxy.stay_silent();
    server.signal(Signal::SIGTERM);
    until("a connection to be given up", || rig.log().contains("did not answer in time"));
    assert_eq!(server.exit_status(), None, "it waits for the call");
    rig.crm.release();
    assert!(within(45, || server.wait()).success());
    assert!(rig.log().contains("an outcome is not recorded yet"));
}

#[test]
fn a_command_gives_up_on_silence_at_any_step() {
    thread::scope(|scope| {
        for step in ["user\0", "SET TIME ZONE", "pg_advisory_xact_lock"] {
            scope.spawn(move || {
                let rig = Rig::new(Setup::default());
                let proxy = Proxy::before(&rig);
                proxy.fall_silent_after(step);
                let error = within(30, || rig.run(&["user", "list"]).failed());
                assert!(error.contains("the database cannot be reached"), "{step}: {error}");
            });
        }
    });
}

#[test]
fn a_silent_host_is_passed_over_for_the_next() {
    let rig = Rig::new(Setup::default());
    let proxy = Proxy::before(&rig);
    proxy.stay_silent();
    let both = proxy.url(&rig.db).replace("/test", &format!(",127.0.0.1:{}/test", rig.db.postgres.port.number));
    within(20, || store::connect(&both)).unwrap().batch_execute("SELECT").unwrap();
}

fn outlast_the_deadline_for_silence(url: &str) {
    Db::open(url).unwrap().connection().unwrap().batch_execute("SELECT pg_sleep(22)").unwrap();
}

#[test]
fn slow_work_is_not_taken_for_silence() {
    outlast_the_deadline_for_silence(&Postgres::shared().database().url);
}

#[test]
fn a_lost_commit_reply_needs_no_person() {
    let retry = r#"retry = { attempts = 8, first = "200ms", max = "200ms" }"#;
    let (rig, proxy) = behind_proxy(Setup::default().crm(LOOKUP).crm(retry).mail(retry));
    proxy.lose_commit_replies(Some(7));
    (0..30).for_each(|key| deliver_until_taken(&rig, &format!("S-{key}")));
    proxy.lose_commit_replies(None);
    assert!(proxy.lost_replies() >= 2);
    assert_eq!(rig.settled_effects(), (30, 30));
    assert_eq!(rig.db.count("operations WHERE state = 'completed'"), 30);
}

#[test]
fn a_server_goes_on_when_its_address_leads_to_a_copy() {
    let (rig, proxy) = behind_proxy(Setup::default().private_postgres());
    let copy = Postgres::empty();
    let from = rig.db.postgres.url("postgres");
    Ran::of(copy.tool("pg_basebackup").args(["-D", "data", "-R", "-N", "-c", "fast", "-d", &from]), "").ok();
    copy.start();
    proxy.switch_to(&copy);
    rig.browser().get("/healthz").expect(503);
    Ran::of(copy.tool("pg_ctl").args(["-D", "data", "-w", "promote"]), "").ok();
    deliver_until_taken(&rig, "S-100");
    until("a 200 from /healthz", || rig.server().is_healthy());
    assert_eq!(rig.db.count("events"), 0);
}

/// Counts each try in the sequence `tries`, which no rollback takes back.
fn refuse_events(db: &Database, when: &str) {
    db.execute(&format!(
        "CREATE SEQUENCE tries; \
         CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN \
             PERFORM nextval('tries'); IF {when} THEN RAISE disk_full; END IF; RETURN NEW; END$$; \
         CREATE TRIGGER refuse BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION refuse()"
    ));
}

#[test]
fn health_follows_a_full_disk_with_few_writes() {
    let rig = Rig::start(Setup::default());
    let tries = || rig.db.value("SELECT coalesce(pg_sequence_last_value('tries'), 0)").as_u64().unwrap();
    rig.db.execute("CREATE TABLE disk AS SELECT true AS is_full");
    refuse_events(&rig.db, "(SELECT is_full FROM disk)");
    rig.deliver(&event("S-100")).expect(503);
    let (before, mut probes) = (tries(), 0);
    until("two trials", || {
        rig.browser().get("/healthz").expect(503);
        probes += 1;
        tries() >= before + 2
    });
    assert!(probes > 4, "only {probes} probes");

    rig.db.execute("UPDATE disk SET is_full = false");
    within(10, || until("a 200 from /healthz", || rig.server().is_healthy()));
    let before = tries();
    (0..10).for_each(|_| drop(rig.browser().get("/healthz").expect(200)));
    assert_eq!((tries(), rig.db.count("events"), rig.db.count("pg_tables WHERE tablename ~ '^trial'")), (before, 0, 0));
}

#[test]
fn one_refused_event_is_soon_forgotten_by_health() {
    let rig = Rig::start(Setup::default());
    refuse_events(&rig.db, "position('poison' IN NEW.body) > 0");
    rig.deliver(&event("poison")).expect(503);
    within(10, || until("a 200 from /healthz", || rig.server().is_healthy()));
}

fn encoded_as(encoding: &str) -> Rig {
    let rig = Rig::new(Setup::default());
    let (other, name) = (rig.db.postgres.database(), &rig.db.name);
    other.execute(&format!("DROP DATABASE {name}"));
    other.execute(&format!("CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"));
    rig
}

#[test]
fn a_latin1_database_is_refused_before_anything_is_made() {
    let rig = encoded_as("LATIN1");
    assert!(!rig.spawn_server().wait().success());
    assert!(rig.log().contains("encoding is LATIN1") && rig.log().contains("ENCODING 'UTF8'"), "{}", rig.log());
    assert_eq!(rig.db.count("pg_tables WHERE schemaname = 'public'"), 0);
}

#[test]
fn an_sql_ascii_database_keeps_any_text() {
    let rig = encoded_as("SQL_ASCII");
    let manager = (rig.serve(), rig.sign_in("manager")).1;
    let mut request = event("鍵-1");
    request["contact"]["name"] = "Begoña 山田 🙂".into();
    let id = rig.begin(&request);
    rig.reach(&id, "completed");
    assert!(manager.get(&format!("/operations/{id}")).expect(200).text().contains("Begoña 山田 🙂"));
    manager.get("/reports").expect(200);
}

fn set_default(rig: &Rig, setting: &str) {
    rig.db.execute(&format!("ALTER DATABASE {} SET {setting}", rig.db.name));
}

/// In the table `wrong_level`.
fn note_writes_at_other_levels(db: &Database) {
    let tables = db.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    db.execute(
        "CREATE TABLE wrong_level (name text); \
         CREATE FUNCTION check_level() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN \
             INSERT INTO wrong_level SELECT TG_TABLE_NAME \
             WHERE current_setting('transaction_isolation') <> 'read committed'; RETURN NULL; END$$",
    );
    for table in tables.iter().map(|row| &row["tablename"]) {
        db.execute(&format!(
            "CREATE TRIGGER level AFTER INSERT OR UPDATE OR DELETE ON {table} EXECUTE FUNCTION check_level()"
        ));
    }
}

fn start_together_and_work(rig: &Rig) {
    let servers = [(); 4].map(|()| rig.spawn_server());
    for server in &servers {
        until("every server to come up", || {
            assert_eq!(server.exit_status(), None);
            server.is_healthy()
        });
    }
    note_writes_at_other_levels(&rig.db);
    rig.serve();
    let ops = rig.sign_in("ops");
    thread::scope(|scope| {
        for server in &servers {
            scope.spawn(|| (0..10).for_each(|key| drop(server.deliver(&event(key)).expect(200))));
        }
    });
    assert_eq!(rig.settled_effects(), (10, 10));
    let id = rig.begin(&event(0));
    rig.reach(&id, "completed");
    ops.get(&format!("/operations/{id}")).expect(200);
    rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08"]).ok();
    assert!(servers.iter().all(|server| server.terminate().success()));
    assert_eq!(rig.db.value("SELECT array_agg(DISTINCT name) FROM wrong_level"), serde_json::Value::Null);
}

#[test]
fn servers_start_together_and_work_whatever_the_defaults() {
    for level in ["serializable", "repeatable read"] {
        let rig = Rig::new(Setup::default());
        set_default(&rig, &format!("default_transaction_isolation = '{level}'"));
        for setting in ["DateStyle = 'SQL, DMY'", "client_encoding = 'LATIN1'", "TimeZone = 'Asia/Kathmandu'"] {
            set_default(&rig, setting);
        }
        start_together_and_work(&rig);
    }
}

#[test]
fn a_short_statement_timeout_does_not_reach_into_a_transaction() {
    let rig = Rig::new(Setup::default());
    set_default(&rig, "statement_timeout = '1s'");
    let mut connection = Db::open(&rig.db.url).unwrap().connection().unwrap();
    let slow = |connection: &mut diesel::PgConnection| Ok(connection.batch_execute("SELECT pg_sleep(1.5)")?);
    in_batch(&mut connection, &Locks::default(), Duration::from_secs(1), slow).unwrap();
}

mod real_servers {
    use super::*;

    #[test]
    fn the_isolation_level_holds_behind_pgbouncer() {
        let rig = Rig::new(Setup::default());
        set_default(&rig, "default_transaction_isolation = 'serializable'");
        let _pooler = PgBouncer::before(&rig);
        start_together_and_work(&rig);
    }

    #[test]
    fn slow_work_is_not_taken_for_silence_behind_pgbouncer() {
        let rig = Rig::new(Setup::default());
        outlast_the_deadline_for_silence(&PgBouncer::before(&rig).url);
    }
}
