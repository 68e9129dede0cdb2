//! `demo`, driven by what it prints.

use std::{collections::BTreeSet, fs, process::Command};

use rules::OperationState;
use serde_json::Value;
use strum::VariantArray;
use tempfile::TempDir;

use crate::{
    operating::chromium::{Chromium, PHONE},
    support::*,
};

struct Demo {
    process: Process,
    said: String,
    /// Its working folder, and its folder for temporary files.
    folder: TempDir,
}

impl Demo {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("log");
        let mut command = Process::command(BINARY.as_str());
        command.args(["demo", "--listen", "127.0.0.1:0"]).current_dir(&folder).env("TMPDIR", folder.path());
        let process = Process::spawn(command.env("DATABASE_URL", "it must not be read"), &log);
        let said = wait_for("the demo to be ready", || {
            let said = fs::read_to_string(&log).unwrap();
            assert_eq!(process.exit_status(), None, "{said}");
            said.contains("Ctrl-C").then_some(said)
        });
        Self { process, said, folder }
    }

    fn printed(&self, label: &str) -> &str {
        self.said.lines().find_map(|line| line.strip_prefix("  ")?.strip_prefix(label)).unwrap().trim()
    }

    fn sign_in(&self, name: &str) -> Browser {
        let browser = Browser::new(self.printed("Console"));
        browser.submit("/login", &[("username", name), ("password", self.printed("Password"))]).expect(303);
        browser
    }

    fn api(&self, path: &str) -> Value {
        let bearer = format!("Bearer {}", self.printed("API token"));
        let api = Browser::new(self.printed("Console")).with_header("Authorization", &bearer);
        api.get(&format!("/api/v1{path}")).expect(200).json()
    }

    fn operations(&self, query: &str) -> Vec<Value> {
        self.api(&format!("/operations?{query}"))["operations"].as_array().unwrap().clone()
    }
}

#[test]
fn shows_every_state_takes_its_own_curl_line_and_leaves_nothing_behind() {
    let demo = Demo::start();
    for state in OperationState::VARIANTS {
        assert!(!demo.operations(&format!("state={state}")).is_empty(), "nothing is {state}");
    }
    let held = demo.operations("state=needs_review");
    let reasons: BTreeSet<_> = held.iter().map(|operation| operation["reason"].as_str().unwrap()).collect();
    let main =
        "bounced conflict doubled missing_data no_key outcome_unknown refused rejected retries_exhausted similar_key";
    assert!(reasons.is_superset(&main.split(' ').collect()), "{reasons:?}");
    let metrics = demo.api("/metrics?days=14");
    assert!(metrics["sample"] == true && metrics["recoveries"].as_u64() > Some(0), "{metrics}");
    for name in ["operator", "approver", "manager", "admin"] {
        assert_eq!(demo.sign_in(name).get("/").attributes("nav a[href='/practice']", "href").len(), 1);
    }

    let line = format!("curl {}", demo.printed("curl"));
    for outcome in ["created", "duplicate"] {
        let answer = Ran::of(Command::new("sh").args(["-c", &line]).env("no_proxy", "*"), "").ok();
        assert_eq!(serde_json::from_str::<Value>(&answer).unwrap()["outcome"], outcome);
    }
    demo.process.signal(Signal::SIGINT);
    assert!(demo.process.wait().success());
    assert_eq!(fs::read_dir(&demo.folder).unwrap().count(), 1, "more than the log is left");
}

#[test]
fn the_practice_page_plays_each_fault_and_counts_at_the_destinations() {
    let demo = Demo::start();
    assert_eq!(Browser::new(demo.printed("Console")).get("/practice").status, 303);
    let browser = demo.sign_in("operator");
    let newest = |page: Reply| page.texts("#played tbody tr:first-child td")[1..].join(" | ");
    for (scene, state_events_tasks_emails) in [
        ("repeat", "Completed | 2 | 1 | 1"),
        ("lost_crm_reply", "Completed | 1 | 1 | 1"),
        ("changed_data", "Needs review Conflicting data | 2 | 1 | 1"),
        ("lost_mail_reply", "Needs review Outcome unknown | 1 | 1 | 1"),
    ] {
        assert_eq!(newest(browser.follow(browser.submit("/practice", &[("scene", scene)]))), state_events_tasks_emails);
    }
    browser.send(&browser.get("/practice").form("/practice/report").unwrap(), &[]).expect(303);
    assert_eq!(newest(browser.get("/practice")), "Completed | 1 | 1 | 1");
    browser.submit("/practice", &[("scene", "cancelled")]).expect(400);

    for (language, title) in [("en", "Practice"), ("es", "Práctica")] {
        let page = browser.request("GET", "/practice", &[("Accept-Language", language)], b"");
        assert_eq!(page.texts("h1"), [title]);
        assert!(!page.body.contains('⟦'), "a message is missing: {}", page.text());
    }
}

#[test]
fn its_outage_and_its_typo_can_be_mended() {
    let demo = Demo::start();
    let browser = demo.sign_in("operator");
    let inbox = wait_for("the rest", || Some(browser.get("/")).filter(|it| !it.texts(".resting").is_empty()));
    assert_eq!(inbox.texts(".resting h2"), ["helpdesk keeps failing, so it is resting"]);
    assert!(inbox.texts(".incident .quote").iter().any(|it| it.contains("subjcet")));
    for _ in ["outage", "typo"] {
        browser.send(&browser.get("/practice").form("/practice/mend").unwrap(), &[]).expect(303);
    }
    assert!(browser.get("/practice").form("/practice/mend").is_none());
    browser.submit("/bulk?action=prepare_again&workflow=visit", &[]).expect(303);
    for (query, count) in
        [("visit&state=completed", 4), ("support&state=completed", 5), ("support&reason=outcome_unknown", 3)]
    {
        until(query, || demo.operations(&format!("workflow={query}")).len() == count);
    }
}

#[test]
fn the_practice_page_is_accessible_and_fits_a_phone() {
    let demo = Demo::start();
    let chromium = Chromium::start(demo.printed("Console"));
    chromium.open("/practice");
    chromium.fill("[name=username]", "admin");
    chromium.fill("[name=password]", demo.printed("Password"));
    chromium.press("Sign in");
    chromium.click("[value=lost_crm_reply]");
    chromium.press("Send an event");
    assert!(chromium.text().contains("was sent"));
    assert_eq!(chromium.serious_violations(), [""; 0]);
    chromium.resize(PHONE);
    assert!(!chromium.scrolls_sideways());
}

#[test]
fn nothing_of_it_is_reachable_under_serve() {
    let rig = Rig::start(Setup::default());
    let browser = rig.sign_in("admin");
    let inbox = browser.get("/").expect(200);
    assert!(!inbox.body.contains("/practice"));
    browser.get("/practice").expect(404);
    for action in ["/practice", "/practice/report"] {
        let form = Form { action: action.to_owned(), ..inbox.form("/logout").unwrap() };
        browser.send(&form, &[("scene", "normal")]).expect(404);
    }
    assert_eq!((rig.db.count("operations"), rig.db.count("accounts")), (0, 2));
}

#[test]
fn says_what_to_do_when_its_port_is_taken() {
    let taken = Crm::start(0).unwrap();
    let listen = format!("localhost:{}", taken.listener.port());
    let said = Ran::of(Command::new(BINARY.as_str()).args(["demo", "--listen", &listen]), "").failed();
    assert!(said.contains("--listen") && said.contains("in use"), "{said}");
}

#[test]
fn the_practice_page_passes_over_a_key_posted_by_hand_and_says_what_each_row_waits_for() {
    let demo = Demo::start();
    let browser = demo.sign_in("operator");
    let play = |scene| browser.follow(browser.submit("/practice", &[("scene", scene)]));
    let newest_key = |page: &Reply| page.texts("#played tbody th").remove(0);
    let page = play("lost_mail_reply");
    assert_eq!(page.texts("#played tbody tr:first-child button"), ["Send its delivery report"]);

    let number: usize = newest_key(&page)[2..].parse().unwrap();
    let secret = demo.printed("curl").split("Bearer ").nth(1).unwrap().split('\'').next().unwrap();
    let sender = Browser::new(demo.printed("Console")).with_header("Authorization", &format!("Bearer {secret}"));
    sender.post_json("/hooks/follow-up", &event(format!("S-{}", number + 1))).expect(200);
    assert_eq!(newest_key(&play("normal")), format!("S-{}", number + 2));

    browser.submit("/destinations/crm/pause", &[]).expect(303);
    let row = play("normal").texts("#played tbody tr").remove(0);
    assert!(row.contains("It waits because crm is paused"), "{row}");
}
