//! A database that forgot is noticed unaided, and one that did not costs nothing.

use serde_json::{Value, json};

use super::restore::{dump, empty_the_database, pg_restore};
use crate::support::*;

fn causes(rig: &Rig) -> Value {
    rig.db.value("SELECT coalesce(json_agg(cause ORDER BY number), '[]') FROM restore_epochs")
}

/// As on another machine.
fn with_new_data_dir(rig: &Rig) {
    rig.reconfigure(|setup| setup.set("server", "data_dir = 'another'"));
}

#[test]
fn a_plain_pg_restore_is_noticed_and_the_admin_is_told_what_was_seen() {
    let setup = Setup::default().crm(LOOKUP).without("workflows.campaign.stages.1");
    let rig = Rig::start(setup.set("notifications", "destination = 'mail'\nfrom = 'constancia@example.com'"));
    rig.account("admin");
    rig.token();
    dump(&rig);
    rig.reach(&rig.begin(&event("S-100")), "completed");
    empty_the_database(&rig);
    pg_restore(&rig, &[]);
    with_new_data_dir(&rig);
    [rig.spawn_server(), rig.spawn_server()].iter().for_each(|server| until("a server", || server.is_healthy()));

    let again = rig.reach(&rig.begin(&event("S-100")), "completed");
    assert_eq!((attempts(&again, 0), rig.crm.writes().len()), (vec!["send:unknown".into(), "lookup:found".into()], 1));
    assert_eq!(causes(&rig), json!(["copied"]));
    let (admin, words) = (rig.sign_in("admin"), "is a copy of the one that Constancia was using");
    assert!(admin.get("/").texts(".callout")[0].contains(words));
    assert!(admin.get("/audit").text().contains("database OID") && rig.log().contains("database OID"));
    let notice = wait_for("the notification", || rig.mail.messages().pop());
    assert_eq!(notice.recipients(), ["admin@example.com"]);
    assert!(notice.subject().contains("may have forgotten"), "{}", notice.subject());
    let scraper = rig.browser().with_header("Authorization", &format!("Bearer {}", rig.token()));
    assert!(scraper.get("/metrics").body.contains("constancia_restore_window_seconds{workflow=\"campaign\"} 25"));
}

#[test]
fn tables_put_back_in_the_same_database_are_noticed_by_an_ordinary_owner() {
    let rig = Rig::new(Setup::default());
    let owner = format!("owner_of_{}", rig.db.name);
    rig.db.execute(&format!("CREATE ROLE {owner} LOGIN; ALTER DATABASE {} OWNER TO {owner}", rig.db.name));
    rig.reconfigure(|setup| setup.env("DATABASE_URL", &rig.db.url.replace("postgres@", &format!("{owner}@"))));
    rig.token();
    assert_eq!(rig.db.count("database_identity WHERE system IS NOT NULL AND timeline = 1"), 1);
    dump(&rig);
    rig.serve();
    rig.reach(&rig.begin(&event("S-100")), "completed");
    rig.kill();
    pg_restore(&rig, &["--clean"]);
    with_new_data_dir(&rig);
    rig.serve();
    rig.held(&rig.begin(&event("S-100")), "outcome_unknown");
    assert_eq!((causes(&rig), rig.settled_effects()), (json!(["copied"]), (1, 1)));
}

#[test]
fn a_host_that_withholds_the_identity_is_still_served() {
    let rig = Rig::new(Setup::default());
    let owner = format!("owner_of_{}", rig.db.name);
    rig.db.execute(&format!(
        "CREATE ROLE {owner} LOGIN; ALTER DATABASE {} OWNER TO {owner}; \
         REVOKE EXECUTE ON FUNCTION pg_control_system, pg_current_wal_lsn FROM PUBLIC",
        rig.db.name
    ));
    rig.reconfigure(|setup| setup.env("DATABASE_URL", &rig.db.url.replace("postgres@", &format!("{owner}@"))));
    rig.serve();
    rig.reach(&rig.begin(&event("S-100")), "completed");
    assert_eq!(rig.db.count("database_identity WHERE system IS NULL AND timeline IS NULL"), 1);
}

#[test]
fn a_crash_costs_nothing_but_a_disk_snapshot_put_back_is_noticed() {
    let rig = Rig::start(Setup::default().private_postgres());
    let postgres = &rig.db.postgres;
    let shell = |script: &str| {
        Ran::of(std::process::Command::new("sh").args(["-c", script]).current_dir(&postgres.folder), "").ok()
    };
    let recover = || {
        postgres.start();
        until("the server to recover", || rig.server().is_healthy());
    };
    rig.reach(&rig.begin(&event("S-100")), "completed");
    postgres.crash();
    shell("cp -a data snapshot");
    recover();
    rig.restart();
    rig.reach(&rig.begin(&event("S-101")), "completed");
    assert_eq!(causes(&rig), json!([]));

    postgres.crash();
    shell("rm -r data && mv snapshot data");
    recover();
    let again = wait_for("an acknowledgement", || Some(rig.deliver(&event("S-101"))).filter(|it| it.status == 200));
    rig.held(again.json()["operation"]["id"].as_str().unwrap(), "outcome_unknown");
    assert_eq!((causes(&rig), rig.settled_effects()), (json!(["lost_commits"]), (2, 2)));
}

#[test]
fn an_idle_server_notices_and_the_lists_follow_the_epoch_up_and_down() {
    let rig =
        Rig::start(Setup::default().without("workflows.campaign.stages.0").stage(0, "text = 'Hello'\napproval = true"));
    (1..=3).for_each(|key| drop(rig.reach(&rig.begin(&event(key)), "awaiting_approval")));
    rig.db.execute("UPDATE database_identity SET system = system - 1");
    until("every operation to be held", || rig.db.count("operations WHERE reason = 'outcome_unknown'") == 3);

    assert!(rig.run(&["after-restore", "--nothing-lost"]).ok().contains("system identifier"));
    until("the holds to be lifted", || rig.db.count("operations WHERE state = 'awaiting_approval'") == 3);
    until("the pass to end", || rig.db.count("catch_up") == 0);
    rig.reach(&rig.begin(&event(4)), "awaiting_approval");
    assert_eq!((rig.db.count("audit WHERE action = 'nothing_lost'"), rig.settled_effects()), (1, (0, 0)));
}

#[test]
fn nothing_lost_ends_the_checks_of_the_latest_move_alone() {
    let rig = Rig::new(Setup::default());
    let counting = || rig.db.count("restore_epochs WHERE cleared_at IS NULL");
    rig.run(&["after-restore"]).ok();
    for is_noticed in [true, false] {
        dump(&rig);
        empty_the_database(&rig);
        pg_restore(&rig, &[]);
        if is_noticed {
            rig.serve().terminate();
            assert_eq!(counting(), 2);
        }
        (0..2).for_each(|_| drop(rig.run(&["after-restore", "--nothing-lost"]).ok()));
        rig.serve().terminate();
        assert_eq!((causes(&rig), counting()), (json!(["declared", "copied"]), 1));
    }
}
