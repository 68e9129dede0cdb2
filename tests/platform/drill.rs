//! `drill`, on workflows with each kind of protection.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

struct Drilled {
    ran: Ran,
    report: Value,
}

fn command(rig: &Rig, event: &Value, more: &[&str]) -> Ran {
    rig.write("event.json", event.to_string());
    rig.run(&[&["drill", "--workflow", "campaign", "--event", "event.json", "--json", "report.json"], more].concat())
}

fn drill(setup: Setup, event: &Value) -> Drilled {
    let rig = Rig::new(setup);
    let ran = command(&rig, event, &[]);
    assert_eq!((rig.crm.listener.connections(), rig.mail.listener.connections()), (0, 0));
    assert_eq!(rig.db.count("pg_tables WHERE schemaname = 'public'"), 0);
    let report = fs::read(rig.folder.path().join("report.json")).unwrap_or_else(|_| panic!("{ran:?}"));
    Drilled { ran, report: serde_json::from_slice(&report).unwrap() }
}

impl Drilled {
    #[track_caller]
    fn passed(self) -> Self {
        assert_eq!((self.ran.code, &self.report["passed"]), (Some(0), &json!(true)), "{}", self.ran.stdout);
        self
    }

    fn run(&self, case: &str, stage: Option<&str>) -> &Value {
        let mut runs = self.report["runs"].as_array().unwrap().iter();
        runs.find(|run| run["case"] == case && run["stage"].as_str() == stage).unwrap()
    }

    /// The final state, each stage's effects, and the attempts at the stage that lost its reply.
    fn story(&self, case: &str, stage: &str) -> String {
        let run = self.run(case, Some(stage));
        let stages = run["stages"].as_array().unwrap();
        let effects: Vec<_> = stages.iter().map(|stage| stage["effects"].to_string()).collect();
        let at = stages.iter().position(|it| it["name"] == stage).unwrap();
        format!("{} {}: {}", run["state"].as_str().unwrap(), effects.join("+"), attempts(run, at).join(" "))
    }
}

#[test]
fn rehearses_seven_cases_and_touches_nothing_of_the_users() {
    let setup = (Setup::default().crm(LOOKUP).approval())
        .crm("headers = { Authorization = { env = 'A_VARIABLE_THAT_IS_NOT_SET' } }")
        .workflow("callback = { url = '$CRM_URL/callback', secret = 'whsec_c2VjcmV0LWZvci10aGUtdGVzdHMtb25seQ==' }");
    let drilled = drill(setup, &event("S-100")).passed();
    let mut cases: Vec<_> = drilled.report["runs"].as_array().unwrap().iter().map(|run| &run["case"]).collect();
    cases.dedup();
    assert_eq!(cases, ["normal", "repeat", "at_once", "lost_reply", "changed_data", "approval", "lapsed"]);
    assert_eq!(drilled.run("at_once", None)["events"], json!(["created", "duplicate"]));
    assert_eq!(drilled.run("changed_data", None)["reason"], "conflict");
    assert_eq!(drilled.story("approval", "mail"), "completed 1+1: send:confirmed");
    assert_eq!(drilled.story("lost_reply", "task"), "completed 1+1: send:unknown lookup:found");
    assert_eq!(drilled.story("lost_reply", "mail"), "needs_review 1+1: send:unknown");

    let Ran { stdout, stderr, .. } = drilled.ran;
    let rows: Vec<_> = stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert!(rows.contains(&"2 A repeated event 2 2 0 task 1, mail 1 completed ok".to_owned()), "{stdout}");
    assert!(stdout.contains("simulated") && stderr.contains("Case 7"), "{stdout}{stderr}");
}

#[test]
fn a_key_protects_a_resend_until_its_window_has_passed() {
    let slow = "retry = { attempts = 3, first = '20m', max = '1h' }";
    let setup = Setup::default().crm(IDEMPOTENCY).crm(slow).mail("provider = 'resend'");
    let drilled = drill(setup, &event("S-100")).passed();
    for stage in ["task", "mail"] {
        assert_eq!(drilled.story("lost_reply", stage), "completed 1+1: send:unknown send:confirmed");
    }
    assert_eq!(drilled.story("lapsed", "task"), "needs_review 1+0: send:unknown");
    assert_eq!(drilled.story("lapsed", "mail"), "needs_review 1+1: send:unknown");
}

#[test]
fn plays_the_caller_of_an_external_stage_and_makes_up_a_sources_headers() {
    let setup = (Setup::default().external().crm(IDEMPOTENCY))
        .mail("provider = 'postmark'\nlookup = { token = 'unused', base_url = '$CRM_URL' }")
        .workflow("source = { kind = 'shopify', secret = '$SECRET' }\ncompare = ['/order/total']")
        .without("workflows.campaign.key");
    let drilled = drill(setup, &event("S-100")).passed();
    assert_eq!(drilled.story("lost_reply", "task"), "completed 1+1: send:unknown send:confirmed");
    assert_eq!(drilled.story("lapsed", "task"), "needs_review 1+0: send:unknown");
    assert_eq!(drilled.story("lost_reply", "mail"), "completed 1+1: send:unknown lookup:found");
    assert!(drilled.run("changed_data", None)["note"].as_str().unwrap().contains("/order/total"));
}

#[test]
fn fails_when_the_reference_would_not_reach_the_destination() {
    let body = r#"body = { ref = "{{ reference | upper }}" }"#;
    let setup = Setup::default().crm(LOOKUP).stage(0, body).without("workflows.campaign.stages.1");
    let drilled = drill(setup, &event("S-100"));
    assert_eq!((drilled.ran.code, &drilled.report["passed"]), (Some(1), &json!(false)));
    assert_eq!(drilled.run("normal", None)["passed"], true);
    assert_eq!(drilled.run("lost_reply", Some("task"))["passed"], false);
    assert!(drilled.ran.stdout.contains("FAILED"));
}

#[test]
fn names_the_field_that_a_template_lacks() {
    let drilled = drill(Setup::default(), &json!({ "request_id": "S-100", "contact": { "name": "A shop" } }));
    assert_eq!(drilled.ran.code, Some(1));
    assert!(drilled.ran.stdout.contains("event.contact.email is missing"), "{}", drilled.ran.stdout);
}

#[test]
fn refuses_an_event_that_would_never_run() {
    let rig = Rig::new(Setup::default().workflow(r#"when = "event.message != 'spam'""#));
    assert!(command(&rig, &json!({ "message": "hello" }), &[]).failed().contains("needs /request_id"));
    assert!(command(&rig, &json!({ "message": "spam" }), &[]).failed().contains("would ignore this event"));
    assert!(command(&rig, &json!(7), &[]).failed().contains("event.json"));
}
