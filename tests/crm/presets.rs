//! Each preset, as `init` writes it, against its stand-in.

use super::{stand_ins::*, *};

#[test]
fn each_finds_its_task_after_a_lost_reply_and_never_concludes_from_a_miss() {
    for vendor in VENDORS {
        let (crm, rig) = started(vendor);
        assert_eq!(external_id(&rig.reach(&rig.begin(&event("plain")), "completed")), "1", "{}", vendor.name);

        crm.account().lag = 1;
        crm.account().faults.extend([Fault::LoseReply, Fault::SaveThen(Answer::status(500)), Fault::LoseRequest]);
        let found = rig.reach(&rig.begin(&event("lost reply")), "completed");
        assert_eq!(attempts(&found, 0), ["send:unknown", "lookup:absent", "lookup:found"], "{}", vendor.name);
        assert_eq!(external_id(&found), "2");
        assert_eq!(external_id(&rig.reach(&rig.begin(&event("saved, then 500")), "completed")), "3");
        rig.held(&rig.begin(&event("lost request")), "outcome_unknown");
        rig.settled_effects();
        assert_eq!(crm.creates(), 4, "{}", vendor.name);
        assert_eq!(crm.account().tasks.len(), 3, "{}", vendor.name);
    }
}

#[test]
fn a_task_is_linked_to_the_one_contact_with_the_address_and_no_request_is_suppressed() {
    let links = [(&HUBSPOT, "/associations/0/to/id"), (&SALESFORCE, "/WhoId"), (&ESPOCRM, "/parentId")];
    for (vendor, link) in links {
        let (crm, rig) = started(vendor);
        crm.account().contacts = vec!["shared@example.org", "shared@example.org", "o'neill+shop@example.org"];
        let addresses =
            ["O'Neill+shop@example.org", " o'neill+shop@example.org ", "shared@example.org", "new@example.org", "none"];
        for (key, address) in addresses.into_iter().enumerate() {
            let mut event = event(key);
            event["contact"]["email"] = address.into();
            rig.reach(&rig.begin(&event), "completed");
        }
        let tasks = crm.account().tasks.clone();
        let linked: Vec<_> = tasks.iter().map(|task| task.pointer(link).and_then(Value::as_str)).collect();
        assert_eq!(linked, [Some("103"), Some("103"), None, None, None], "{}", vendor.name);
        assert!(!json!(tasks).to_string().contains("$contact_email"));
    }
}

#[test]
fn a_wrong_key_holds_the_stage_and_creates_nothing() {
    for vendor in VENDORS {
        let crm = StandIn::start(vendor);
        let rig = Rig::start(crm.setup_with_wrong_key());
        assert_eq!(attempts(&rig.held(&rig.begin(&event("S-100")), "refused"), 0), ["send:not_applied"]);
        assert!(crm.account().tasks.is_empty(), "{}", vendor.name);
    }
}

#[test]
fn a_unique_field_makes_a_resend_safe() {
    for vendor in [&SALESFORCE, &HUBSPOT] {
        let crm = StandIn::start(vendor);
        let rig = Rig::start(crm.setup().crm("unique_reference = true"));
        crm.account().field = Field::Unique;
        crm.account().faults.push_back(Fault::LoseRequest);
        let resent = rig.reach(&rig.begin(&event("lost request")), "completed");
        assert_eq!(attempts(&resent, 0), ["send:unknown", "lookup:absent", "send:confirmed"]);

        crm.account().lag = 1;
        crm.account().faults.push_back(Fault::LoseReply);
        let refused = rig.reach(&rig.begin(&event("lost reply")), "completed");
        assert_eq!(attempts(&refused, 0), ["send:unknown", "lookup:absent", "send:unknown", "lookup:found"]);
        assert_eq!(crm.account().tasks.len(), 2);
        assert!(crm.account().requests.iter().all(|request| request.method != "PATCH"));
    }
}

#[test]
fn each_vendors_own_way_of_saying_later_is_retried() {
    let code = |status, code| Answer::json(status, &json!([{ "errorCode": code, "message": "Try later." }]));
    let cases = [
        (
            &SALESFORCE,
            [code(403, "REQUEST_LIMIT_EXCEEDED"), code(400, "UNABLE_TO_LOCK_ROW")],
            code(403, "INSUFFICIENT_ACCESS"),
        ),
        (&HUBSPOT, [Answer::status(423), Answer::status(477).header("Retry-After", 1)], Answer::status(403)),
    ];
    for (vendor, passing, lasting) in cases {
        let (crm, rig) = started(vendor);
        crm.account().faults.extend(passing.map(Fault::Refuse));
        let operation = rig.reach(&rig.begin(&event("later")), "completed");
        assert_eq!(attempts(&operation, 0), ["send:not_applied", "send:not_applied", "send:confirmed"]);
        crm.account().faults.push_back(Fault::Refuse(lasting));
        rig.held(&rig.begin(&event("never")), "refused");
        assert_eq!(crm.account().tasks.len(), 1);
    }
}

#[test]
fn an_access_token_is_reused_and_renewed() {
    let crm = StandIn::start(&SALESFORCE);
    let rig = Rig::start(crm.setup().without("workflows.campaign.stages.0.contact_email"));
    let run = |key| attempts(&rig.reach(&rig.begin(&event(key)), "completed"), 0);
    run("first");
    run("second");
    assert_eq!(crm.account().session, 1);

    // Revoked, and the next one states that it lapses at once.
    crm.account().session += 1;
    crm.account().token_life = Some(0);
    assert_eq!(run("revoked"), ["send:not_applied", "send:confirmed"]);
    crm.account().session += 1;
    assert_eq!(run("lapsed"), ["send:confirmed"]);
    assert_eq!(crm.account().tasks.len(), 4);
}

#[test]
fn a_read_renews_a_revoked_token_by_itself() {
    let (crm, rig) = started(&SALESFORCE);
    rig.reach(&rig.begin(&event("first")), "completed");
    crm.account().session += 1;
    assert_eq!(attempts(&rig.reach(&rig.begin(&event("second")), "completed"), 0), ["send:confirmed"]);
}

#[test]
fn a_reference_that_was_silently_dropped_is_noticed() {
    for (vendor, field) in [(&ESPOCRM, Field::Restricted), (&REDMINE, Field::Missing)] {
        let (crm, rig) = started(vendor);
        crm.account().field = field;
        let id = rig.begin(&event("S-100"));
        rig.held(&id, "outcome_unknown");
        assert!(details(&rig, &id).contains("record 1 was saved without our reference"));
        assert_eq!(crm.creates(), 1);
    }
}

#[test]
fn a_refusal_is_read_from_where_the_vendor_puts_it() {
    let cases = [
        (&ESPOCRM, "assignedUserId", "HTTP 400: Field validation failure; field: assignedUser, type: required."),
        (&REDMINE, "issue.subject", "HTTP 422: Subject cannot be blank"),
        (&SALESFORCE, "ActivityDate", "HTTP 400: INVALID_FIELD; See the code."),
    ];
    for (vendor, required, words) in cases {
        let crm = StandIn::start(vendor);
        let rig = Rig::start(crm.setup().without(&format!("workflows.campaign.stages.0.body.{required}")));
        let id = rig.begin(&event("S-100"));
        rig.held(&id, "refused");
        assert_eq!(details(&rig, &id), words);
    }
}

#[test]
fn redmine_is_read_page_by_page_when_it_ignores_the_filter() {
    let (crm, rig) = started(&REDMINE);
    crm.account().field = Field::Restricted;
    crm.account().tasks = vec![json!({}); 250];
    crm.account().faults.extend([Fault::LoseReply, Fault::LoseRequest]);
    assert_eq!(external_id(&rig.reach(&rig.begin(&event("saved")), "completed")), "251");
    let missing = rig.held(&rig.begin(&event("not saved")), "outcome_unknown");
    assert_eq!(attempts(&missing, 0)[1], "lookup:absent");
}
