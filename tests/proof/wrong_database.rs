//! To an empty database every request looks new, so none is begun by mistake, or quietly.

use std::fs;

use crate::support::*;

fn without_url(rig: &Rig, args: &[&str]) -> Ran {
    Ran::of(rig.command(args).env_remove("DATABASE_URL"), "")
}

#[test]
fn an_empty_installation_is_announced_once_whatever_the_log_level() {
    let rig = Rig::new(Setup::default().env("CONSTANCIA_LOG", "off"));
    let first = rig.run(&["token", "add", "first"]);
    assert!(first.stderr.contains("NEW, EMPTY installation"), "{first:?}");
    assert_eq!(first.ok().split_whitespace().count(), 1);
    assert!(!rig.run(&["token", "list"]).stderr.contains("EMPTY"));
}

#[test]
fn a_lost_database_url_is_refused_until_the_note_is_deleted() {
    let rig = Rig::new(Setup::default());
    rig.reconfigure(|setup| setup.env("DATABASE_URL", &rig.db.url.replace("postgres@", "postgres:hunter2@")));
    rig.serve().terminate();
    rig.run(&["backup", "one.dump"]).ok();
    for command in [&["token", "list"][..], &["serve"], &["after-restore"], &["backup", "b"], &["restore", "one.dump"]]
    {
        assert!(without_url(&rig, command).failed().contains("database-is-elsewhere"), "{command:?}");
    }
    let data_dir = rig.folder.path().join("constancia-data");
    for file in fs::read_dir(&data_dir).unwrap() {
        assert!(!fs::read_to_string(file.unwrap().path()).unwrap().contains("hunter2"));
    }
    fs::remove_file(data_dir.join("database-is-elsewhere")).unwrap();
    without_url(&rig, &["restore", "one.dump"]).ok();
}

#[test]
fn an_embedded_installation_is_left_only_by_moving_its_data() {
    let rig = Rig::new(Setup::default());
    without_url(&rig, &["token", "add", "kept"]).ok();
    assert!(rig.run(&["token", "list"]).failed().contains("holds an embedded one"));
    without_url(&rig, &["backup", "one.dump"]).ok();
    rig.run(&["restore", "one.dump", "--nothing-lost"]).ok();
    rig.serve();
    rig.reach(&rig.begin(&event("S-100")), "completed");
    assert!(without_url(&rig, &["token", "list"]).failed().contains("DATABASE_URL is not set"));
}

#[test]
fn a_data_dir_that_cannot_be_written_stops_nothing() {
    let rig = Rig::new(Setup::default().set("server", "data_dir = 'a-file/data'"));
    rig.write("a-file", "");
    rig.serve();
    rig.reach(&rig.begin(&event("S-100")), "completed");
    assert!(rig.server().terminate().success());
}

#[test]
fn a_schema_put_ahead_of_the_tables_does_not_begin_a_second_installation() {
    let rig = Rig::new(Setup::default());
    rig.token();
    rig.db.execute(&format!("CREATE SCHEMA other; ALTER DATABASE {} SET search_path = other, public", rig.db.name));
    assert!(rig.run(&["token", "list"]).failed().contains("search_path = public"));
    assert_eq!(rig.db.count("pg_tables WHERE schemaname = 'other'"), 0);
}
