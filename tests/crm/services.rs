//! The drill's cases, and each service's own traps, for every preset as `init` writes it.

use super::{stand_ins::*, *};

/// The stage whose records the stand-in counts.
fn main_stage(vendor: &Vendor) -> usize {
    usize::from(vendor.name == STRIPE.name)
}

fn rehearse(vendor: &'static Vendor) {
    let (service, rig) = started(vendor);
    let (at, effects) = (main_stage(vendor), || rig.settled_effects().0 + service.account().tasks.len());
    // Strangers' records, so that a list has pages.
    service.account().tasks = vec![json!({}); 3];

    let id = rig.begin(&event("normal"));
    rig.reach(&id, "completed");
    assert_eq!((rig.begin(&event("normal")), effects()), (id.clone(), 4));
    let links = page(&rig, &id).attributes(".facts a[target]", "href");
    assert_eq!(links.is_empty(), vendor.name == WHATSAPP.name, "{links:?}");

    let copies = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| rig.begin(&event("at once")))).map(|it| it.join().unwrap())
    });
    rig.reach(&copies[0], "completed");
    assert_eq!((&copies[0], effects()), (&copies[1], 5));

    let mut changed = event("normal");
    changed["message"] = json!("Other.");
    assert_eq!((rig.deliver(&changed).json()["outcome"].as_str(), effects()), (Some("conflict"), 5));

    service.account().faults.push_back(Fault::LoseReply);
    let lost = rig.begin(&event("lost reply"));
    if !vendor.has_lookup {
        rig.held(&lost, "outcome_unknown");
    }
    if let Some(report) = vendor.report {
        report(&rig, &service.account(), 6, "sent").expect(200);
    }
    if vendor.has_lookup || vendor.report.is_some() {
        assert!(rig.reach(&lost, "completed")["stages"][at]["external_id"].is_string());
    }
    assert_eq!(effects(), 6);

    // The search shows nothing, and the destination has forgotten its keys.
    rig.reload(|setup| setup.crm("retry = { attempts = 3, first = '1h', max = '1h' }"));
    service.account().faults.push_back(Fault::LoseReply);
    service.account().lag = usize::MAX;
    let lapsed = rig.begin(&event("lapsed"));
    rig.reach_where(&lapsed, "a doubt", |it| attempts(it, at).first().is_some_and(|it| it == "send:unknown"));
    service.account().keys.clear();
    rig.db.shift_clock("40 days");
    rig.reach_where(&lapsed, "an end", |it| it["reason"] == "outcome_unknown" || it["state"] == "completed");
    assert_eq!((rig.begin(&event("lapsed")), effects()), (lapsed, 7));

    rig.reload(|setup| setup.stage(at, "approval = true"));
    let approved = rig.begin(&event("approved"));
    let stage = rig.reach(&approved, "awaiting_approval")["stages"][at]["name"].clone();
    rig.restart();
    assert_eq!(effects(), 7);
    rig.sign_in("approver").submit(&action(&approved, stage.as_str().unwrap(), "approve"), &[]).expect(303);
    rig.reach(&approved, "completed");
    assert_eq!(effects(), 8);
    assert!(!format!("{}{}", rig.log(), crate::shapes::whole_database(&rig)).contains(KEY));
}

macro_rules! rehearsals {
    ($($name:ident: $vendor:ident),*) => {$(
        #[test]
        fn $name() {
            rehearse(&$vendor);
        }
    )*};
}

rehearsals!(
    slack: SLACK, telegram: TELEGRAM, google_sheets: GOOGLE_SHEETS, airtable: AIRTABLE, notion: NOTION, twilio: TWILIO,
    whatsapp: WHATSAPP, pipedrive: PIPEDRIVE, jira: JIRA, zendesk: ZENDESK, stripe: STRIPE
);

#[test]
fn check_tries_each_account_and_says_what_a_lost_reply_needs() {
    assert_eq!(SERVICES.len() + VENDORS.len(), definition::Preset::names().count());
    for vendor in SERVICES {
        let service = StandIn::start(vendor);
        let report = Rig::new(service.setup()).run(&["check"]).ok();
        assert!(report.contains("accepts the credentials") && !report.contains("not checked"), "{report}");
        assert_eq!(report.contains("needs someone to look"), vendor.name == TELEGRAM.name, "{report}");
        let refused = Rig::new(service.setup_with_wrong_key()).run(&["check"]);
        assert!(!format!("{refused:?}").contains("a-revoked-key"));
        assert!(refused.failed().contains("signing in failed"), "{}", vendor.name);
        assert_eq!(service.creates(), 0);
    }
}

#[test]
fn a_lost_request_is_sent_again_only_where_the_service_promises_that_it_is_safe() {
    for vendor in SERVICES {
        let (service, rig) = started(vendor);
        service.account().faults.push_back(Fault::LoseRequest);
        let id = rig.begin(&event("S-1"));
        let is_protected = [AIRTABLE.name, ZENDESK.name, STRIPE.name].contains(&vendor.name);
        rig.reach(&id, if is_protected { "completed" } else { "needs_review" });
        assert_eq!(service.account().tasks.len(), usize::from(is_protected), "{}", vendor.name);
    }
}

#[test]
fn a_resend_after_a_search_that_lags_makes_no_second_record() {
    for vendor in [&AIRTABLE, &ZENDESK, &STRIPE] {
        let (service, rig) = started(vendor);
        service.account().faults.push_back(Fault::LoseReply);
        service.account().lag = 1;
        let operation = rig.reach(&rig.begin(&event("S-1")), "completed");
        assert_eq!(attempts(&operation, main_stage(vendor)), ["send:unknown", "lookup:absent", "send:confirmed"]);
        assert_eq!(service.account().tasks.len(), 1);
    }
}

#[test]
fn an_answer_that_only_looks_like_a_refusal_is_unknown() {
    let slack = |code| Answer::json(200, &json!({ "ok": false, "error": code, "ts": "1.2" }));
    let meta = |code| Answer::json(400, &json!({ "error": { "code": code } }));
    let cases = [
        (&SLACK, slack("fatal_error"), slack("is_archived")),
        (&WHATSAPP, meta(131000), meta(131026)),
        (&ZENDESK, Answer::json(400, &json!({ "error": "IdempotentRequestError" })), Answer::status(422)),
        (&NOTION, Answer::status(409), Answer::status(404)),
    ];
    for (vendor, unclear, refusal) in cases {
        let (service, rig) = started(vendor);
        service.account().faults.push_back(Fault::Refuse(refusal));
        rig.held(&rig.begin(&event("refused")), "refused");
        service.account().faults.push_back(Fault::SaveThen(unclear));
        let id = rig.begin(&event("unclear"));
        let ended = rig.reach(&id, if vendor.has_lookup { "completed" } else { "needs_review" });
        assert_eq!((attempts(&ended, 0)[0].as_str(), service.account().tasks.len()), ("send:unknown", 1));
    }
}

#[test]
fn a_500_that_stripe_would_replay_is_settled_by_the_list_and_each_call_is_made_once() {
    let (service, rig) = started(&STRIPE);
    service.account().field = Field::Restricted;
    assert_eq!(attempts(&rig.reach(&rig.begin(&event("S-1")), "completed"), 1), ["send:unknown", "lookup:found"]);
    let paths: Vec<_> = service.account().others.iter().map(|(path, _)| path.clone()).collect();
    assert_eq!(paths, ["/v1/customers", "/v1/invoiceitems", "/v1/invoices/in_1/finalize", "/v1/invoices/in_1/send"]);
    assert_eq!(service.account().tasks[0]["auto_advance"], "false");
}

#[test]
fn a_query_that_notion_cut_short_is_no_absence() {
    let (service, rig) = started(&NOTION);
    service.account().field = Field::Restricted;
    service.account().faults.push_back(Fault::LoseReply);
    assert_eq!(attempts(&rig.held(&rig.begin(&event("S-1")), "outcome_unknown"), 0)[1], "lookup:inconclusive");
}

#[test]
fn a_failed_delivery_is_held_whatever_the_order_of_the_reports() {
    for vendor in [&TWILIO, &WHATSAPP] {
        let ((service, rig), report) = (started(vendor), vendor.report.unwrap());
        // WhatsApp may not give our reference back, and then the id tells.
        service.account().field = Field::Missing;
        let [good, bad] = ["S-1", "S-2"].map(|key| rig.reach(&rig.begin(&event(key)), "completed")["id"].clone());
        for (id, status) in [(1, "delivered"), (1, "sent"), (2, "failed"), (2, "sent"), (2, "failed")] {
            assert_eq!(report(&rig, &service.account(), id, status).expect(200).json()["receipts"][0]["matched"], true);
        }
        assert_eq!(rig.reach(good.as_str().unwrap(), "completed")["stages"][0]["delivery"], "delivered");
        rig.held(bad.as_str().unwrap(), "bounced");
        assert!(page(&rig, bad.as_str().unwrap()).text().contains("could not deliver it"));
        rig.browser().request("POST", "/receipts/crm", &[("X-Twilio-Signature", "AAAA")], b"To=1").expect(401);
        rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08", "--cancel-unfinished"]).ok();
        assert_eq!(rig.db.count("operations WHERE operations::text LIKE '%5005550009%'") + rig.db.count("receipts"), 0);
    }
}

#[test]
fn a_late_report_of_a_message_that_was_sent_again_shows_the_double_once() {
    let ((service, rig), report) = (started(&TWILIO), TWILIO.report.unwrap());
    service.account().faults.push_back(Fault::LoseReply);
    let (id, ops) = (rig.begin(&event("S-1")), rig.sign_in("ops"));
    rig.held(&id, "outcome_unknown");
    ops.submit(&action(&id, "sms", "resolve"), &[("finding", "not_applied"), ("note", "Not in the log.")]).expect(303);
    rig.sign_in("approver").submit(&action(&id, "sms", "approve"), &[]).expect(303);
    rig.reach(&id, "completed");
    report(&rig, &service.account(), 1, "sent").expect(200);
    rig.held(&id, "doubled");
    assert_eq!(page(&rig, &id).texts(".facts a[target] b"), ["SM1", "SM2"]);
    ops.submit(&format!("/operations/{id}/acknowledge"), &[("note", "Told the customer.")]).expect(303);
    report(&rig, &service.account(), 1, "delivered").expect(200);
    assert_eq!(rig.operation(&id)["state"], "completed");
}

#[test]
fn metas_handshake_is_answered_at_the_address_of_the_reports() {
    let (_service, rig) = started(&WHATSAPP);
    let ask = |token| rig.browser().get(&format!("/receipts/crm?hub.verify_token={token}&hub.challenge=42"));
    assert_eq!(ask("the-client").expect(200).body, "42");
    ask("another").expect(401);
}

#[test]
fn where_nothing_can_look_resolve_says_where_and_needs_no_id() {
    let (service, rig) = started(&TELEGRAM);
    service.account().faults.push_back(Fault::LoseReply);
    let (id, ops) = (rig.begin(&event("S-1")), rig.sign_in("ops"));
    rig.held(&id, "outcome_unknown");
    let form = ops.get(&action(&id, "notice", "resolve")).text();
    assert!(form.contains("Open the chat -1001234567890") && form.contains("from Begoña Muñoz"), "{form}");
    ops.submit(&action(&id, "notice", "resolve"), &[("finding", "applied"), ("note", "It is there.")]).expect(303);
    rig.reach(&id, "completed");
}

#[test]
fn two_rows_with_one_reference_are_a_double_though_rows_have_no_id() {
    let (service, rig) = started(&GOOGLE_SHEETS);
    let id = rig.reach(&rig.begin(&event("S-1")), "completed")["id"].clone();
    let copy = service.account().tasks[0].clone();
    service.account().tasks.push(copy);
    assert!(format!("{:?}", rig.run(&["reconcile", "--since", "1d"])).contains("doubled"));
    rig.held(id.as_str().unwrap(), "doubled");
}
