//! The configuration changes under a running server.

use serde_json::json;

use crate::support::*;

const NEW_BODY: &str = r#"body = { subject = "New", ref = "{{ reference }}" }"#;
const NEW_KEY: &str = r#"key = ["/message"]"#;

fn changes(rig: &Rig) -> Vec<String> {
    let rows = rig.db.rows(
        "SELECT concat_ws(' ', actor, choice, subject, version, text) AS line
         FROM audit LEFT JOIN notes ON audit_id = id WHERE action LIKE 'configure%' ORDER BY id",
    );
    rows.iter().map(|row| row["line"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_reload_disturbs_no_call_and_each_operation_names_its_version() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::HoldReply]);
    let first = rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    rig.reload(|setup| setup.stage(0, NEW_BODY).crm(r#"timeout = "19s""#));
    let second = rig.reach(&rig.begin(&event("S-101")), "completed");
    rig.crm.release();
    let first = rig.reach(&first, "completed");

    assert_eq!(attempts(&first, 0), ["send:confirmed"]);
    assert_eq!((&first["workflow_version"], &second["workflow_version"]), (&json!(1), &json!(2)));
    assert_eq!((rig.effects(), &rig.crm.tasks()[1].body["subject"]), ((2, 2), &json!("New")));
    assert_eq!(
        changes(&rig),
        ["command line changed crm 2 timeout", "command line changed campaign 2 stages.1.body.subject"]
    );
    let admin = rig.sign_in("admin");
    let link = "/configuration/workflow/campaign/2".to_owned();
    assert!(admin.get("/audit").attributes("a", "href").contains(&link));
    assert!(admin.get(&link).text().contains("stages.1.body.subject"));
    for missing in
        ["workflow/campaign/3", "workflow/campaign/0", "other/campaign/1", "workflow/%00/1", "workflow/campaign/x"]
    {
        admin.get(&format!("/configuration/{missing}")).expect(404);
    }
}

#[test]
fn a_bad_file_is_reported_with_its_line_and_the_old_one_stays() {
    let rig = Rig::start(Setup::default());
    let (server, admin) = (rig.server(), rig.sign_in("admin"));
    let file = rig.deploy_to(&server);
    let good = std::fs::read_to_string(&file).unwrap();
    let place = format!("{}, line {}", file.display(), good.lines().count() + 1);
    for (text, says) in [(good.clone() + "[no such", &*place), (String::new(), "has no workflow")] {
        std::fs::write(&file, text).unwrap();
        assert!(!rig.hang_up(&server));
        assert!(rig.log().contains(says), "{}", rig.log());
        until("the console to say why", || admin.get("/configuration").text().contains(says));
    }
    assert!(admin.get("/").text().contains("the old one stays"));
    assert!(!rig.sign_in("ops").get("/").text().contains("the old one stays"));
    rig.reach(&rig.begin(&event("S-100")), "completed");

    std::fs::write(&file, good.replace("Call", "Ring")).unwrap();
    let page = admin.follow(admin.submit("/configuration", &[])).text();
    assert!(page.contains("was reloaded") && !page.contains("the old one stays"), "{page}");
    assert_eq!(changes(&rig), ["admin changed campaign 2 stages.1.body.subject"]);
}

#[test]
fn a_new_secret_works_at_once_is_never_stored_and_makes_no_version() {
    let with = |token: &'static str| move |setup: Setup| setup.crm(&format!(r#"headers = {{ X-Key = " {token} " }}"#));
    let rig = Rig::start(with("zq-first")(Setup::default().workflow(r#"callback = { url = "http://127.0.0.1:9/zq-hook", secret = "whsec_enF6cXpxenF6cXpxenF6cXpxenF6cXpxenF6cQ==" }"#)));
    rig.reload(with("zq-second"));
    rig.reach(&rig.begin(&event("S-100")), "completed");
    assert_eq!(rig.crm.writes()[0].header("x-key"), Some("zq-second"));
    assert_eq!((changes(&rig).len(), rig.db.count("definitions")), (0, 3));
    let stored = json!(rig.db.rows("SELECT * FROM definitions")).to_string();
    assert!(stored.contains("[secret]"));
    assert!(["zq-", "whsec_", SECRET].iter().all(|secret| !stored.contains(secret)), "{stored}");
}

#[test]
fn a_destinations_limit_holds_across_reloads_and_follows_the_file() {
    let rig = Rig::start(Setup::default().crm("concurrency = 2"));
    rig.crm.on_write.usually(CrmMove::HoldReply);
    let ids: Vec<_> = (0..6).map(|key| rig.begin(&event(format!("S-{key}")))).collect();
    until("two calls", || rig.crm.task_count() == 2);
    rig.reload(|setup| setup.crm("concurrency = 1"));
    rig.reload(|setup| setup.crm("concurrency = 3"));
    until("a third call", || rig.crm.task_count() >= 3);
    rig.crm.release();
    ids.iter().for_each(|id| drop(rig.reach(id, "completed")));
    assert_eq!((rig.effects(), rig.crm.peak_concurrency()), ((6, 6), 3));
}

#[test]
fn a_new_destination_is_served_and_a_removed_one_holds_its_work() {
    let rig = Rig::start(Setup::default().crm(r#"retry = { attempts = 3, first = "1h", max = "1h" }"#));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(429))]);
    let waiting = rig.begin(&event("S-100"));
    assert_eq!(rig.settled_effects(), (0, 0));
    rig.reload(|setup| {
        Setup::whole(&setup.text.replace("destinations.crm", "destinations.sales").replace("\"crm\"", "\"sales\""))
    });
    rig.held(&waiting, "destination_removed");
    rig.reach(&rig.begin(&event("S-101")), "completed");
    assert!(changes(&rig).contains(&"command line removed crm 2".to_owned()), "{:?}", changes(&rig));
}

#[test]
fn a_changed_key_waits_for_an_admins_word() {
    let rig = Rig::start(Setup::default());
    let (id, admin) = (rig.begin(&event("S-100")), rig.sign_in("admin"));
    rig.reconfigure(|setup| setup.workflow(NEW_KEY));
    rig.deploy_to(&rig.server());
    assert!(admin.follow(admin.submit("/configuration", &[])).text().contains("acted on twice"));
    assert_eq!(rig.begin(&event("S-100")), id);
    let ticket = || admin.get("/configuration").attributes("input[name=confirm_key]", "value").remove(0);
    let for_another_key = ticket();
    rig.reconfigure(|setup| setup.workflow(r#"key = ["/request_id", "/contact/id"]"#));
    rig.deploy_to(&rig.server());
    admin.submit("/configuration", &[("confirm_key", &for_another_key)]).expect(303);
    assert_eq!(rig.begin(&event("S-100")), id);
    let done = admin.follow(admin.submit("/configuration", &[("confirm_key", &ticket())])).text();
    assert!(done.contains("changed or removed: campaign"), "{done}");
    assert_eq!(rig.db.count("audit WHERE action = 'confirm_key' AND actor = 'admin'"), 1);
    assert_eq!(rig.operation(&rig.begin(&event("S-101")))["key"], json!(["S-101", "C-08"]));
}

#[test]
fn settings_that_need_a_restart_are_named_and_the_rest_is_taken() {
    let rig = Rig::start(Setup::default());
    rig.reload(|setup| setup.set("server", r#"data_dir = "elsewhere""#).stage(0, NEW_BODY));
    assert!(rig.log().contains("server.data_dir has changed, which takes a restart"));
    assert!(rig.sign_in("admin").get("/configuration").text().contains("waiting for a restart: server.data_dir"));
    assert_eq!(rig.operation(&rig.begin(&event("S-100")))["workflow_version"], 2);
}

#[test]
fn a_clients_file_is_taken_up_by_a_reload() {
    let rig = Rig::new(Setup::whole(&format!("include = [\"clients/*.toml\"]\n{}", Setup::default().text)));
    std::fs::create_dir(rig.folder.path().join("clients")).unwrap();
    rig.account("ops");
    let server = rig.serve();
    server.try_deliver("north", &event("S-100")).unwrap().expect(404);
    let north = format!(
        "[workflows.north]\nsource = {{ kind = 'bearer', secret = '{SECRET}' }}\nkey = ['/request_id']\n\
         [[workflows.north.stages]]\nname = 'task'\ndestination = 'crm'\n{NEW_BODY}"
    );
    rig.write("clients/north.toml", north);
    assert!(rig.hang_up(&server));
    server.try_deliver("north", &event("S-100")).unwrap().expect(200);
    assert_eq!(rig.settled_effects(), (1, 0));
}
