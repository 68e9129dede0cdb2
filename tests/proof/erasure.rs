//! What is erased is gone from the whole database, and a redelivery is still a duplicate.

use serde_json::{Value, json};

use crate::support::*;

/// Every word of it is distinctive, so that a dump can be searched for each.
fn personal(key: &str) -> Value {
    let contact = json!({ "id": "zqcontact", "name": "Zqname", "email": "zqaddress@example.org" });
    json!({ "request_id": key, "contact": contact, "message": "Zqmessage" })
}

/// The distinctive words that the database still holds, as text or as bytes.
fn traces(rig: &Rig) -> Vec<&'static str> {
    let dump = Ran::of(rig.db.postgres.tool("pg_dump").args(["--data-only", &rig.db.url]), "").ok().to_lowercase();
    let hex = |word: &str| data_encoding::HEXLOWER.encode(&word.as_bytes()[1..]);
    let words = ["zqkey", "zqcontact", "zqname", "zqaddress", "zqmessage", "zqnote", "zqdetail"];
    words.into_iter().filter(|word| dump.contains(word) || dump.contains(&hex(word))).collect()
}

/// An operation that has been through a refusal, a note, a conflict and a delivery report.
fn lived(setup: Setup) -> (Rig, String) {
    let setup =
        setup.mail(r#"receipts = { kind = "dsn", secret = "$SECRET" }"#).env("CONSTANCIA_LOG", "constancia=trace");
    let rig = Rig::start(setup.workflow(r#"when = "'ignored' not in event.message""#));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::text(422, "zqdetail"))]);
    rig.mail.on_message.next([MailMove::KeepThen("250 ok for zqaddress@example.org".into())]);
    let id = rig.begin(&personal("zqkey"));
    rig.held(&id, "refused");
    let operator = rig.sign_in("ops");
    operator.submit(&action(&id, "task", "hand-off"), &[("to", "ops"), ("note", "zqnote")]).expect(303);
    operator.submit(&action(&id, "task", "resume"), &[]).expect(303);
    rig.reach(&id, "completed");
    let report = rig.mail.messages()[0].report("zqaddress@example.org", Report::Delivered);
    let headers = [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", "message/rfc822")];
    rig.browser().request("POST", "/receipts/mail", &headers, report.as_bytes()).expect(200);
    let mut ignored = personal("zqkey-2");
    ignored["message"] = json!("Zqmessage, ignored");
    assert_eq!(rig.deliver(&ignored).json()["outcome"], "ignored");
    assert_eq!(traces(&rig).len(), 7);
    (rig, id)
}

const ERASE: [&str; 5] = ["erase", "--workflow", "campaign", "--contact", "zqcontact"];

#[test]
fn erase_leaves_no_trace_and_keeps_deduplication_and_the_figures() {
    let (rig, id) = lived(Setup::default());
    let bystander = rig.begin(&event("S-100"));
    rig.reach(&bystander, "completed");
    let figures = rig.api().get("/metrics").expect(200).json();
    assert!(rig.run(&ERASE).ok().contains("Operations erased: 1. Other events erased: 1."));
    assert_eq!(traces(&rig), [""; 0]);
    assert_eq!(rig.api().get("/metrics").json(), figures);
    assert_eq!(rig.operation(&bystander)["contact"], "C-08");
    rig.sign_in("ops").get(&format!("/operations/{id}")).expect(200);

    rig.db.shift_clock("1 year");
    let again = rig.deliver(&personal("zqkey")).expect(200).json();
    assert_eq!((&again["outcome"], &again["operation"]["id"]), (&json!("duplicate"), &json!(id)));
    assert_eq!((traces(&rig), rig.settled_effects()), (vec![], (2, 2)));
    assert_eq!(rig.deliver(&personal("ZQKEY")).json()["operation"]["reason"], "similar_key");
    let log = rig.log().to_lowercase();
    assert!(!log.contains("zq") && !log.contains(SECRET) && !log.contains(&rig.token().to_lowercase()), "{log}");
}

#[test]
fn erase_drops_an_unfinished_request_only_when_told_to() {
    let rig = Rig::start(Setup::default().approval());
    let id = rig.begin(&personal("zqkey"));
    rig.reach(&id, "awaiting_approval");
    assert!(rig.run(&ERASE).failed().contains(&format!("{id} is not erased")));
    assert_eq!(rig.operation(&id)["contact"], "zqcontact");
    rig.run(&[&ERASE[..], &["--cancel-unfinished"]].concat()).ok();
    assert_eq!((traces(&rig), &rig.operation(&id)["state"]), (vec![], &json!("cancelled")));
    assert_eq!(rig.operation(&id)["stages"][1]["state"], "pending");
    assert!(rig.run(&ERASE).failed().contains("It may be erased already"));
}

#[test]
fn erase_fails_on_what_is_not_a_contacts_id_and_names_the_ids_that_it_leads_to() {
    let rig = Rig::start(Setup::default());
    let id = rig.begin(&personal("zqkey"));
    rig.reach(&id, "completed");
    for typed in ["zqaddress@example.org", "ZQcontact", "zqkey"] {
        let said = rig.run(&[&ERASE[..4], &[typed]].concat()).failed();
        assert!(said.contains("no contact of workflow campaign has the id"), "{said}");
        assert!(said.contains(r#"contact ids: "zqcontact""#), "{said}");
    }
    assert_eq!(rig.operation(&id)["contact"], "zqcontact");
}

#[test]
fn erase_reaches_an_event_that_came_under_another_contacts_key() {
    let rig = Rig::start(Setup::default());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "completed");
    rig.deliver(&personal("S-100")).expect(422);
    rig.run(&ERASE).ok();
    assert_eq!((traces(&rig), &rig.operation(&id)["contact"]), (vec![], &json!("C-08")));
    rig.sign_in("ops").get(&format!("/operations/{id}/decide")).expect(200);
}

#[test]
fn retention_removes_old_payloads_and_keeps_keys_and_open_work() {
    let (rig, id) = lived(Setup::default().append("[retention]\npayloads = \"90d\""));
    let open = rig.begin(&event(""));
    rig.db.shift_clock("89 days");
    let young = rig.begin(&event("S-100"));
    rig.reach(&young, "completed");
    rig.db.shift_clock("2 days");
    rig.restart();
    until("the payloads to go", || traces(&rig) == ["zqkey", "zqcontact"]);
    assert_eq!(rig.db.count(&format!("events WHERE body IS NOT NULL AND operation_id IN ('{open}', '{young}')")), 2);
    assert_eq!(rig.begin(&personal("zqkey")), id);
    rig.run(&ERASE).ok();
    assert_eq!((traces(&rig), rig.settled_effects()), (vec![], (2, 2)));
}

#[test]
fn an_operation_is_found_and_erased_by_every_contact_that_it_has_held() {
    let typed: Pairs = &[("data.contact.id", "zqcontact"), ("data.contact.email", "zqaddress@example.org")];
    for (way, erased) in
        ["correct", "supply", "reissue"].into_iter().flat_map(|way| [(way, "zqcontact"), (way, "C-08")])
    {
        let rig = Rig::start(Setup::default().approval());
        let (operator, mut first) = (rig.sign_in("ops"), event("S-100"));
        first["contact"]["email"] = if way == "supply" { Value::Null } else { json!("first@example.org") };
        let id = rig.begin(&first);
        rig.settled_effects();
        let (action, fields) = match way {
            "correct" => (rig.deliver(&personal("S-100")).expect(422), ("decide", &[("ruling", "correct")][..])).1,
            "supply" => ("decide", typed),
            _ => ("reissue", typed),
        };
        operator.submit(&format!("/operations/{id}/{action}"), fields).expect(303);
        rig.settled_effects();
        assert_eq!(rig.api().get("/operations?q=zqcontact").json()["operations"].as_array().unwrap().len(), 1, "{way}");
        rig.run(&["erase", "--workflow", "campaign", "--contact", erased, "--cancel-unfinished"]).ok();
        assert_eq!(traces(&rig), [""; 0], "{way}, erased as {erased}");
        assert_eq!((rig.db.count("operations WHERE state <> 'cancelled'"), rig.mail.message_count()), (0, 0));
    }
}

#[test]
fn erase_reaches_the_request_that_had_no_contact_until_its_reissue() {
    let rig = Rig::start(Setup::default().approval());
    let mut first = personal("S-100");
    first["contact"]["id"] = Value::Null;
    let id = rig.begin(&first);
    rig.reach(&id, "awaiting_approval");
    rig.sign_in("ops").submit(&format!("/operations/{id}/reissue"), &[("data.contact.id", "zqcontact")]).expect(303);
    rig.settled_effects();
    rig.run(&[&ERASE[..], &["--cancel-unfinished"]].concat()).ok();
    assert_eq!(traces(&rig), [""; 0]);
}

#[test]
fn a_redelivered_conflict_does_not_bring_back_what_was_erased() {
    let rig = Rig::start(Setup::default());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "completed");
    rig.deliver(&personal("S-100")).expect(422);
    rig.sign_in("ops").submit(&format!("/operations/{id}/decide"), &[("ruling", "split")]).expect(303);
    rig.settled_effects();
    rig.run(&[&ERASE[..], &["--cancel-unfinished"]].concat()).ok();
    rig.deliver(&personal("S-100")).expect(422);
    assert_eq!(traces(&rig), [""; 0]);
}

#[test]
fn erasing_a_contact_does_not_take_the_data_of_an_open_split_that_has_none() {
    let rig = Rig::start(Setup::default());
    let (id, mut other) = (rig.begin(&personal("S-100")), event("S-100"));
    rig.reach(&id, "completed");
    other["contact"]["id"] = Value::Null;
    rig.deliver(&other).expect(422);
    rig.sign_in("ops").submit(&format!("/operations/{id}/decide"), &[("ruling", "split")]).expect(303);
    rig.settled_effects();
    assert!(rig.run(&[&ERASE[..], &["--cancel-unfinished"]].concat()).failed().contains("made from it"));
    assert_eq!(rig.db.count("events WHERE body IS NULL"), 0);
}

#[test]
fn contacts_that_people_typed_under_the_release_are_erased_too() {
    let released = crate::released::Released::start();
    let rig = &released.rig;
    let holds = |text: &str| {
        Ran::of(rig.db.postgres.tool("pg_dump").args(["--data-only", &rig.db.url]), "").ok().contains(text)
    };
    for (name, contact) in [
        ("supplied-new-contact", "C-supplied"),
        ("reissue-with-new-contact", "C-new-in-reissue"),
        ("later-data-changed-contact", "C-later"),
    ] {
        let workflow = rig.operation(released.id(name))["workflow"].take();
        assert!(holds(contact));
        rig.run(&["erase", "--workflow", workflow.as_str().unwrap(), "--contact", contact, "--cancel-unfinished"]).ok();
        assert!(!holds(contact), "{contact}");
    }
}
