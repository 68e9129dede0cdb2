//! Servers that differ, as they do during a deploy, hold nothing and double nothing.

use serde_json::json;

use crate::support::*;

const ADDED: &str = r#"
[destinations.added]
kind = "http"
base_url = "$CRM_URL"
create = { path = "/tasks", id = "/id" }
rate = { calls = 10, per = "1s" }

[workflows.added]
source = { kind = "bearer", secret = "$SECRET" }
key = ["/request_id"]

[[workflows.added.stages]]
name = "task"
destination = "added"
body = { ref = "{{ reference }}" }
"#;

fn never_held(rig: &Rig) {
    assert_eq!(rig.db.count("spells WHERE kind = 'held'"), 0);
}

#[test]
fn a_server_leaves_alone_what_only_another_has_even_when_it_restarts() {
    let rig = Rig::start(Setup::default());
    let old = rig.server();
    rig.reconfigure(|setup| setup.append(ADDED));
    let new = rig.serve();
    (0..30).for_each(|key| drop(new.try_deliver("added", &event(format!("S-{key}"))).unwrap().expect(200)));
    old.kill();
    rig.reconfigure(|_| Setup::default());
    rig.serve();
    until("every task", || rig.db.count("operations WHERE state = 'completed'") == 30);
    assert_eq!(rig.effects(), (30, 0));
    never_held(&rig);
}

#[test]
fn only_a_server_with_the_current_destination_calls_it() {
    let rig = Rig::start(Setup::default().crm(r#"base_url = "$CRM_URL""#));
    let (old, port) = (rig.server(), Port::reserve());
    let moved = Crm::start(port.number).unwrap();
    rig.reconfigure(|setup| setup.crm(&format!(r#"base_url = "{}""#, moved.url())));
    rig.serve();
    (0..10).for_each(|key| drop(old.deliver(&event(format!("S-{key}"))).expect(200)));
    until("every mail", || rig.mail.message_count() == 10);
    assert_eq!((rig.crm.writes().len(), moved.task_count()), (0, 10));
    never_held(&rig);
    let page = rig.sign_in("admin").get("/configuration").text();
    assert!(page.contains("lacks the current version of: crm"), "{page}");
}

#[test]
fn a_server_with_the_old_key_takes_no_event() {
    let rig = Rig::start(Setup::default());
    let old = rig.server();
    rig.reconfigure(|setup| setup.workflow(r#"key = ["/request_id", "/contact/id"]"#));
    // As `serve --confirm-key` would record it.
    rig.db.execute(r#"UPDATE workflows SET key_spec = '["/request_id","/contact/id"]'"#);
    let new = rig.serve();
    let refused = old.deliver(&event("S-100")).expect(503);
    assert_eq!(
        (&refused.json()["code"], refused.header("retry-after").is_some()),
        (&json!("configuration_out_of_date"), true)
    );
    assert!(old.is_healthy());
    assert_eq!(new.deliver(&event("S-100")).json()["outcome"], "created");
    rig.deploy_to(&old);
    assert!(rig.hang_up(&old));
    assert_eq!(old.deliver(&event("S-100")).json()["outcome"], "duplicate");
    assert_eq!(rig.settled_effects(), (1, 1));
}

#[test]
fn the_button_reloads_every_server() {
    let rig = Rig::start(Setup::default());
    let (first, second) = (rig.server(), rig.serve());
    rig.reconfigure(|setup| setup.append(ADDED));
    rig.deploy_to(&first);
    rig.deploy_to(&second);
    rig.sign_in("admin").submit("/configuration", &[]).expect(303);
    until("the other to follow", || first.try_deliver("added", &event("S-100")).unwrap().status == 200);
    assert_eq!(rig.db.count("definitions WHERE number > 1"), 0);
}

#[test]
fn once_the_newer_server_is_gone_its_additions_are_removed_and_the_older_takes_over() {
    let rig = Rig::start(Setup::default());
    let old = rig.server();
    rig.reconfigure(|setup| setup.append(ADDED).crm(r#"timeout = "19s""#));
    let new = rig.serve();
    rig.db.execute("INSERT INTO pauses VALUES ('added', true, now(), 'ops')");
    let stranded = new.try_deliver("added", &event("S-100")).unwrap().json()["operation"]["id"].take();
    new.kill();
    let waiting = old.deliver(&event("S-101")).json()["operation"]["id"].take();
    assert_eq!(rig.crm.writes().len(), 0);
    // Its three missed heartbeats, without the wait.
    rig.db.execute("UPDATE server_configurations SET seen_at = seen_at - interval '2 minutes'");
    rig.held(stranded.as_str().unwrap(), "destination_removed");
    rig.reach(waiting.as_str().unwrap(), "completed");
    assert_eq!(rig.effects(), (1, 1));
}

#[test]
fn a_command_with_an_older_file_holds_nothing() {
    let rig = Rig::start(Setup::default().append(ADDED));
    rig.db.execute("INSERT INTO pauses VALUES ('added', true, now(), 'ops')");
    rig.server().try_deliver("added", &event("S-100")).unwrap().expect(200);
    rig.reconfigure(|_| Setup::default());
    rig.run(&["after-restore"]).ok();
    until("the restore to reach it", || rig.db.count("attempts WHERE cause = 'restored'") == 1);
    assert_eq!(rig.db.count("spells WHERE reason LIKE '%removed'"), 0);
}

#[test]
fn a_comparison_with_an_older_file_asks_nobody() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.reach(&rig.begin(&event("S-100")), "completed");
    rig.reconfigure(|setup| setup.crm(&LOOKUP.replace("?ref=", "?ref=old-")));
    assert!(rig.run(&["reconcile", "--since", "1h", "--hold"]).stdout.contains("unchecked"));
    assert_eq!(rig.crm.searches().len(), 0);
    never_held(&rig);
}

#[test]
fn a_server_with_the_old_id_or_without_the_workflow_has_the_sender_try_again() {
    let rig = Rig::start(Setup::default());
    let old = rig.server();
    rig.serve();
    rig.reconfigure(|setup| {
        setup.workflow(r#"id = "another""#).append(ADDED).mail(r#"receipts = { kind = "dsn", secret = "$SECRET" }"#)
    });
    rig.deploy_to(&rig.server());
    let admin = rig.sign_in("admin");
    admin.submit("/configuration", &[]).expect(303);
    admin.submit("/configuration", &[("confirm_key", "campaign"), ("confirm_key", "added")]).expect(303);
    let statuses =
        || ["campaign", "added", "unheard-of"].map(|name| old.try_deliver(name, &event("S-100")).unwrap().status);
    assert_eq!(statuses(), [503, 503, 404]);
    old.browser().request("POST", "/receipts/mail", &[], b"").expect(503);
    // Its own file has not changed, so reading it again undoes nothing.
    rig.hang_up(&old);
    assert_eq!(statuses(), [503, 503, 404]);
    assert_eq!(rig.deliver(&event("S-100")).json()["outcome"], "created");
    assert_eq!(rig.settled_effects(), (1, 1));
}
