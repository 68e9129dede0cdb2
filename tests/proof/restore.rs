//! A restored backup has forgotten sends that really happened.

use diesel::connection::SimpleConnection;
use serde_json::json;

use super::upgrading::install_release;
use crate::support::*;

/// With `pg_dump` and `pg_restore` themselves, into a new database of the same name.
pub fn dump(rig: &Rig) {
    Ran::of(rig.db.postgres.tool("pg_dump").args(["-Fc", "-f", &format!("{}.dump", rig.db.name), &rig.db.url]), "")
        .ok();
}

pub fn empty_the_database(rig: &Rig) {
    rig.kill();
    let name = &rig.db.name;
    let commands = ["-c", &format!("DROP DATABASE {name} WITH (FORCE)"), "-c", &format!("CREATE DATABASE {name}")];
    Ran::of(rig.db.postgres.tool("psql").arg(rig.db.postgres.url("postgres")).args(commands), "").ok();
}

pub fn pg_restore(rig: &Rig, options: &[&str]) {
    let file = format!("{}.dump", rig.db.name);
    Ran::of(rig.db.postgres.tool("pg_restore").args(["--exit-on-error", "-d", &rig.db.url, &file]).args(options), "")
        .ok();
}

pub fn restore(rig: &Rig) {
    empty_the_database(rig);
    pg_restore(rig, &[]);
    rig.run(&["after-restore"]).ok();
    rig.serve();
}

#[test]
fn forgotten_sends_are_looked_up_or_brought_to_a_person_and_never_repeated() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).approval());
    let approver = rig.sign_in("approver");
    let approve = |id: &str| {
        rig.reach(id, "awaiting_approval");
        approver.submit(&action(id, "mail", "approve"), &[]).expect(303);
        rig.reach(id, "completed");
    };
    let [finished, unfinished] = ["S-100", "S-101"].map(|key| rig.begin(&event(key)));
    approve(&finished);
    rig.reach(&unfinished, "awaiting_approval");
    dump(&rig);
    let forgotten = rig.begin(&event("S-102"));
    [&unfinished, &forgotten].into_iter().for_each(|id| approve(id));

    restore(&rig);
    assert_eq!(rig.deliver(&event("S-100")).json()["outcome"], "duplicate");
    assert_eq!(rig.begin(&event("S-102")), forgotten, "an operation's id survives a restore");
    assert_eq!(rig.held(&unfinished, "outcome_unknown")["stages"][1]["state"], "unknown");
    let operation = rig.held(&forgotten, "outcome_unknown");
    assert_eq!(attempts(&operation, 0), ["send:unknown", "lookup:found"]);
    assert_eq!(
        (&operation["stages"][0]["attempts"][0]["actor"], &operation["stages"][1]["state"]),
        (&json!("restore"), &json!("unknown"))
    );
    assert_eq!((rig.settled_effects(), rig.operation(&finished)["state"].clone()), ((3, 3), json!("completed")));
}

#[test]
fn an_idempotency_key_is_no_protection_after_a_restore() {
    let rig = Rig::start(Setup::default().crm(IDEMPOTENCY));
    rig.token();
    dump(&rig);
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "completed");
    restore(&rig);
    rig.held(&rig.begin(&event("S-100")), "outcome_unknown");
    let path = action(&id, "task", "resume");
    assert!(rig.sign_in("ops").get(&path).form(&path).is_none());
    assert_eq!((rig.settled_effects(), rig.crm.writes().len()), ((1, 1), 1));
}

#[test]
fn a_unique_reference_lets_new_work_through_and_the_window_ends() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm(UNIQUE_REFERENCE).without("workflows.campaign.stages.1"));
    rig.crm.set(|traits| traits.unique_reference = true);
    rig.run(&["after-restore", "--window", "1h"]).ok();
    let during = rig.reach(&rig.begin(&event("S-100")), "completed");
    assert_eq!(attempts(&during, 0), ["send:unknown", "lookup:absent", "send:confirmed"]);
    rig.db.shift_clock("61 minutes");
    assert_eq!(attempts(&rig.reach(&rig.begin(&event("S-101")), "completed"), 0), ["send:confirmed"]);
    assert_eq!(rig.settled_effects(), (2, 0));
}

#[test]
fn backup_and_restore_move_the_embedded_database() {
    let rig = Rig::new(Setup::default());
    std::fs::set_permissions(rig.folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let embedded = |data_dir: &str, args: &[&str]| {
        rig.reconfigure(|setup| setup.set("server", &format!("data_dir = \"{data_dir}\"")));
        Ran::of(rig.command(args).env_remove("DATABASE_URL"), "")
    };
    embedded("old", &["token", "add", "kept"]).ok();
    embedded("old", &["backup", "one.dump"]).ok();
    assert!(embedded("old", &["backup", "one.dump"]).failed().contains("exists already"));
    assert!(embedded("old", &["restore", "one.dump"]).failed().contains("in use"));
    rig.write("broken.dump", "not a dump");
    assert!(embedded("new", &["restore", "broken.dump"]).failed().contains("nothing was restored"));
    assert!(embedded("new", &["restore", "one.dump"]).ok().contains("counts as unknown"));
    assert!(embedded("new", &["token", "list"]).ok().contains("kept"));
}

/// Starts `restore`, and kills it while its `pg_restore` is halfway. That goes on to commit unless it is cut off too.
fn kill_a_restore(rig: &Rig, cut_off: bool) {
    rig.db.execute(
        "CREATE FUNCTION stall() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(7); END'; \
         CREATE EVENT TRIGGER stall ON ddl_command_start WHEN TAG IN ('CREATE INDEX') EXECUTE FUNCTION stall()",
    );
    let mut blocker = rig.db.connect();
    blocker.batch_execute("SELECT pg_advisory_lock(7)").unwrap();
    let mut restore = rig.command(&["restore", "one.dump"]).spawn().unwrap();
    let loader = "pg_stat_activity WHERE datname = current_database() AND application_name = 'pg_restore'";
    until("pg_restore to be halfway", || rig.db.count(&format!("{loader} AND wait_event = 'advisory'")) == 1);
    restore.kill().unwrap();
    restore.wait().unwrap();
    if cut_off {
        rig.db.execute(&format!("SELECT pg_terminate_backend(pid, 30000) FROM {loader}"));
    }
    drop(blocker);
    until("pg_restore to end", || rig.db.count(loader) == 0);
}

#[test]
fn a_killed_restore_serves_nothing_until_it_is_finished_even_from_a_backup_of_the_release() {
    for (cut_off, advice, remedy) in
        [(false, "run after-restore", &["after-restore"][..]), (true, "run restore again", &["restore", "one.dump"])]
    {
        let rig = Rig::new(Setup::default());
        install_release(&rig.db);
        rig.run(&["backup", "one.dump"]).ok();
        empty_the_database(&rig);
        kill_a_restore(&rig, cut_off);
        for command in [&["token", "list"][..], &["serve"], &["backup", "two.dump"]] {
            assert!(rig.run(command).failed().contains(advice), "{command:?}");
        }
        rig.run(remedy).ok();
        rig.serve();
        rig.held(&rig.begin(&event("S-100")), "outcome_unknown");
        assert_eq!(rig.settled_effects(), (0, 0));
    }
}

#[test]
fn a_restore_into_another_schema_names_search_path_and_can_be_finished() {
    let rig = Rig::new(Setup::default());
    let own_schema = format!("ALTER DATABASE {} SET search_path = own", rig.db.name);
    rig.db.execute(&format!("CREATE SCHEMA own; {own_schema}"));
    rig.serve();
    rig.reach(&rig.begin(&event("S-100")), "completed");
    rig.run(&["backup", "one.dump"]).ok();

    empty_the_database(&rig);
    for command in [&["restore", "one.dump"][..], &["serve"], &["after-restore"]] {
        assert!(rig.run(command).failed().contains(&own_schema), "{command:?}");
    }
    rig.db.execute(&own_schema);
    rig.run(&["after-restore"]).ok();
    assert_eq!(rig.serve().deliver(&event("S-100")).json()["outcome"], "duplicate");

    empty_the_database(&rig);
    rig.db.execute(&own_schema);
    rig.run(&["restore", "one.dump"]).ok();
    assert_eq!(rig.serve().deliver(&event("S-100")).json()["outcome"], "duplicate");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn a_move_that_lost_nothing_begins_no_checks_and_ends_no_older_ones() {
    let rig = Rig::new(Setup::default());
    rig.run(&["after-restore"]).ok();
    rig.run(&["backup", "one.dump"]).ok();
    empty_the_database(&rig);
    assert!(rig.run(&["restore", "one.dump", "--nothing-lost"]).ok().contains("no checks begin"));
    assert!(rig.run(&["after-restore", "--nothing-lost"]).ok().contains("an earlier restore go on"));
    rig.serve();
    rig.held(&rig.begin(&event("S-100")), "outcome_unknown");
    assert_eq!(
        rig.db.rows("SELECT number, cleared_at FROM restore_epochs"),
        [json!({ "number": 1, "cleared_at": null })]
    );
}

#[test]
fn a_lookup_at_a_new_host_does_not_settle_a_send_that_the_backup_forgot() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm("settles_within = \"1s\"\ntimeout = \"2s\""));
    rig.db.execute("INSERT INTO pauses VALUES ('crm', true, now(), 'ops')");
    let id = rig.begin(&event("S-100"));
    rig.token();
    dump(&rig);
    rig.db.execute("DELETE FROM pauses");
    rig.reach(&id, "completed");
    let port = Port::reserve();
    let moved = Crm::start(port.number).unwrap();
    rig.reconfigure(|setup| setup.crm(&format!(r#"base_url = "{}""#, moved.url())));
    restore(&rig);
    rig.db.execute("DELETE FROM pauses");
    rig.held(&id, "outcome_unknown");
    assert_eq!((rig.crm.task_count(), moved.task_count()), (1, 0));
}
