//! `init` and `check`.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::support::*;

fn run(folder: &TempDir, args: &[&str]) -> Ran {
    Ran::of(std::process::Command::new(BINARY.as_str()).current_dir(folder).env_clear().args(args), "")
}

#[test]
fn every_combination_of_init_is_valid_and_renders_its_sources_event() {
    let person = json!({ "id": 7, "name": "Ana", "email": "ana@example.org" });
    let checkout = json!({ "object": { "id": "cs_1", "customer_details": person, "payment_status": "paid" } });
    let sources = [
        ("bearer", event("S-100")),
        ("shopify", json!({ "id": 1, "name": "#1001", "email": "ana@example.org", "customer": null })),
        ("shopify-flow", json!({ "shop_id": 1, "action_run_id": "r", "properties": person })),
        ("standard-webhooks", json!({ "data": person })),
        ("stripe", json!({ "type": "checkout.session.completed", "data": checkout })),
        ("github", json!({ "action": "opened", "issue": { "id": 1, "number": 2, "user": { "login": "ana" } } })),
        ("url", json!({ "request_id": 1, "name": "Ana", "email": "ana@example.org" })),
        ("hmac", event("S-100")),
        (
            "typeform",
            json!({ "event_type": "form_response", "form_response": { "token": "t", "answers": [{ "email": "ana@example.org", "field": { "ref": "email" } }] } }),
        ),
        (
            "tally",
            json!({ "data": { "responseId": "r", "fields": [{ "label": "Email", "value": "ana@example.org" }] } }),
        ),
        ("woocommerce", json!({ "id": 1, "number": "1", "status": "processing", "billing": person })),
        (
            "calendly",
            json!({ "event": "invitee.created", "payload": { "uri": "u", "name": "Ana", "email": "ana@example.org" } }),
        ),
        (
            "hubspot",
            json!([{ "subscriptionType": "contact.creation", "portalId": 1, "subscriptionId": 2, "objectId": 3, "occurredAt": 4, "eventId": 5 }]),
        ),
        ("meta", json!({ "entry": [{ "changes": [{ "field": "leadgen", "value": { "leadgen_id": 1 } }] }] })),
        ("slack", json!({ "event_id": "Ev1", "event": { "type": "app_mention" } })),
        ("telegram", json!({ "update_id": 1, "message": { "text": "Hello" } })),
    ];
    assert_eq!(sources.len(), definition::Sender::kinds().count());
    let folder = tempfile::tempdir().unwrap();
    for (source, event) in sources {
        fs::write(folder.path().join("event.json"), event.to_string()).unwrap();
        for crm in ["http"].into_iter().chain(definition::Preset::names()) {
            // The mail's settings read nothing of the source.
            for mail in &["smtp", "postmark", "resend", "mailgun", "sendgrid"]
                [..if (source, crm) == ("bearer", "http") { 5 } else { 1 }]
            {
                let file = format!("--config={source}/{crm}-{mail}.toml");
                run(&folder, &[&file, "init", "--source", source, "--crm", crm, "--mail", mail]).ok();
                let headers = ["--header=Svix-Id: msg_1", "--header=X-GitHub-Event: issues"];
                let report =
                    run(&folder, &[&[&file, "check", "--offline", "--event=event.json"], &headers[..]].concat()).ok();
                assert!(report.contains("Subject: We have received"), "{report}");
                assert!(report.contains("cst-") || crm == "telegram", "{report}");
            }
        }
    }
}

#[test]
fn init_never_overwrites_and_makes_a_new_secret_each_time() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run(&folder, &["check"]).failed().contains("constancia init"));
    run(&folder, &["init"]).ok();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let first = read("constancia.toml");
    assert!(run(&folder, &["init", "--crm", "redmine"]).failed().contains("exists already"));
    assert_eq!(read("constancia.toml"), first);
    run(&folder, &["init", "--config", "other.toml"]).ok();
    assert_ne!(read("other.toml"), first);
}

#[test]
fn check_names_the_line_of_a_mistake_and_the_variables_that_are_not_set() {
    let folder = tempfile::tempdir().unwrap();
    let check = |text: &str, args: &[&str]| {
        fs::write(folder.path().join("constancia.toml"), text).unwrap();
        run(&folder, args)
    };
    assert!(check(&edited("timeout", "timeuot"), &["check"]).failed().contains("constancia.toml, line 8"));
    let local = edited("https://crm.example.com/api/", "http://127.0.0.1:9");
    assert!(check(&local, &["check"]).failed().contains("CRM_AUTHORIZATION"));
    assert!(check(&local, &["check", "--offline"]).ok().contains("set these environment variables: CRM_AUTHORIZATION"));
}

#[test]
fn check_explains_protection_and_keys_and_shows_an_event_without_sending_it() {
    let rig =
        Rig::new(Setup::default().crm(LOOKUP).crm(IDEMPOTENCY).workflow(r#"key = ["/request_id", "/contact/id"]"#));
    rig.write("event.json", event(9_007_199_254_740_993_u64).to_string());
    let report = rig.run(&["check", "--event", "event.json", "--workflow", "campaign"]).ok();
    let expected = [
        "idempotency key, for 24h",
        "No protection",
        "two real requests that agree in all these parts",
        r#"Key: ["9007199254740993","C-08"]"#,
        r#""subject": "Call Begoña Muñoz""#,
        "To: contact@example.org",
    ];
    assert!(expected.iter().all(|words| report.contains(words)) && !report.contains(SECRET), "{report}");
    assert_eq!((rig.crm.writes().len(), rig.mail.message_count()), (0, 0));

    rig.write("form.txt", "contact[name]=Ana&message=Hi\n");
    let complaint = rig.run(&["check", "--event", "form.txt"]).failed();
    assert!(complaint.contains("no_key") && complaint.contains("event.contact.email is missing"), "{complaint}");
    assert!(
        rig.run(&["check", "--event", "event.json", "--workflow", "other"]).failed().contains("there are: campaign")
    );
}

#[test]
fn only_the_commands_that_use_a_secret_need_its_variable() {
    use crate::support::{Rig, Setup};
    let rig = Rig::new(Setup::default().workflow(r#"source = { kind = "bearer", secret = { env = "NEVER_SET" } }"#));
    rig.account("ops");
    for args in [&["user", "disable", "ops"][..], &["token", "list"], &["after-restore"], &["backup", "one.dump"]] {
        rig.run(args).ok();
    }
    assert!(rig.run(&["restore", "one.dump"]).failed().contains("in use"));
    assert!(rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08"]).failed().contains("no contact"));
    for command in ["reconcile", "serve"] {
        assert!(rig.run(&[command]).failed().contains("NEVER_SET"), "{command}");
    }
}
