//! The release's routes, commands, settings and variables still work.

use super::{
    fixture::{self, Released, request, text},
    names,
};
use crate::support::*;

const PAGES: &str = "/ /operations /approvals /reports /reports/definitions /reports/rows?figure=operations /bulk \
    /bulk/JOB /destinations /destinations/unmatched /audit /people /api/docs /healthz /static/icon.svg \
    /operations?workflow=campaign&state=unresolved&reason=refused&owner=ops&destination=crm&q=refused \
    /operations.csv?separator=semicolon&from=2026-03-01&to=2026-03-03 \
    /operations/ID/events/EVENT /operations/ID/stages/mail/versions/1 /operations/ID/stages/mail/versions/1/html";

const FORMS: &str = "/operations/ID/stages/mail/verify /operations/ID/stages/mail/resume \
    /operations/ID/stages/mail/hand-off /operations/ID/stages/mail/resolve /operations/ID/stages/mail/reject \
    /operations/ID/stages/mail/approve /operations/ID/stages/mail/withdraw /operations/ID/stages/mail/edit \
    /operations/ID/decide /operations/ID/reissue /operations/ID/release /operations/ID/acknowledge \
    /operations/ID/take /operations/ID/note /operations/ID/time /operations/ID/cancel \
    /bulk?action=verify&state=unresolved /bulk/JOB/stop /destinations/crm/pause /destinations/crm/unpause \
    /after-restore/end /people/new /people/accounts/ops2 /people/accounts/ops2/password /people/accounts/ops2/disable \
    /people/accounts/ops2/enable /people/tokens /people/tokens/reader/revoke /account /account/password /setup \
    /login /logout";

#[test]
fn every_command_flag_and_json_name_is_still_there() {
    let (now, then) = (names::all(&Released::load()), fixture::read("names.txt"));
    assert_eq!(then.lines().filter(|name| !now.contains(*name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_route_of_the_console_answers() {
    let released = Released::start();
    let (db, browser, id) = (&released.rig.db, released.browser(), released.id("awaiting-approval"));
    let job = db.value("SELECT job_id FROM bulk_items WHERE state = 'waiting'");
    let event = db.value(&format!("SELECT id FROM events WHERE operation_id = '{id}'"));
    let filled = |path: &str| path.replace("ID", id).replace("JOB", text(&job)).replace("EVENT", text(&event));
    for path in PAGES.split_whitespace() {
        browser.get(&filled(path)).expect(200);
    }
    // With enough fields for any form to be read, and too few for most to do anything.
    let csrf = browser.get("/account").attributes("[name=csrf]", "value").remove(0);
    let bulk = [("csrf", &*csrf), ("job", ""), ("action", "resume"), ("seen", "")];
    let others = [("name", ""), ("scope", "read"), ("language", "en"), ("time_zone", "UTC"), ("theme", "system")];
    for path in FORMS.split_whitespace().map(filled) {
        for reply in [browser.get(&path), browser.post_form(&path, &[&bulk[..], &others].concat())] {
            assert!(!matches!(reply.status, 403..=405 | 500..), "{path}: {} {}", reply.status, reply.text());
        }
    }
    browser.get("/account").expect(303);
}

#[test]
fn every_setting_is_still_read() {
    let rig = Rig::new(Setup::whole(&fixture::read("every-setting.toml")));
    rig.write("authority.pem", rcgen::generate_simple_self_signed(["example.com".to_owned()]).unwrap().cert.pem());
    rig.write("event.json", request("S-100").to_string());
    let event = ["--event", "event.json", "--workflow", "bearer", "--header", "X-Shop: one"];
    let said = rig.run(&[&["--config", "constancia.toml", "check", "--offline"], &event[..]].concat()).ok();
    assert!(said.contains("S-100@example.org") && said.contains("Hello customer: cst-"), "{said}");
}

#[test]
fn the_commands_work_on_the_released_database() {
    let released = Released::load();
    let (rig, run) = (&released.rig, |line: &str| released.rig.run(&Vec::from_iter(line.split(' '))).ok());
    run("backup released.dump");
    assert!(run("user list").contains("approver2") && run("token list").contains("reader"));
    rig.run_with_input(&["user", "password", "left", "--password-stdin"], "another long password to use\n").ok();
    for line in ["user enable left", "user disable ops2", "token revoke reader", "token add new --scope automate"] {
        run(line);
    }
    run("erase --workflow campaign --contact C-refused --cancel-unfinished");
    run("after-restore --window 1h");
    run("--config new.toml init --source shopify --crm hubspot --mail postmark");
    run("--config new.toml check --offline");

    let copy = Rig::new(fixture::setup());
    copy.run(&["restore", rig.folder.path().join("released.dump").to_str().unwrap(), "--window", "0s"]).ok();
    assert_eq!(copy.db.count("operations"), released.world.operations.len() as i64);

    rig.serve();
    assert_eq!(rig.operation(released.id("refused"))["state"], "cancelled");
    rig.browser().submit("/login", &[("username", "left"), ("password", "another long password to use")]).expect(303);
}

#[test]
fn the_environment_variables_are_still_read() {
    let source = r#"source = { kind = "bearer", secret = { env = "HOOK_SECRET" } }"#;
    for (filter, informs) in [("error", false), ("warn,constancia=info", true)] {
        let rig =
            Rig::start(Setup::default().workflow(source).env("HOOK_SECRET", SECRET).env("CONSTANCIA_LOG", filter));
        rig.reach(&rig.begin(&event("S-100")), "completed");
        rig.server().terminate();
        assert_eq!((rig.db.count("operations"), rig.log().contains("INFO")), (1, informs), "{filter}");
    }
    let rig = Rig::new(Setup::default().env("CONSTANCIA_POSTGRES_BIN", "no-postgres-here"));
    let said = Ran::of(rig.command(&["user", "list"]).env_remove("DATABASE_URL"), "").failed();
    assert!(said.contains("CONSTANCIA_POSTGRES_BIN"), "{said}");
}
