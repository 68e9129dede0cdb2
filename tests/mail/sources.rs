//! Each kind of source: its signature, its own key, and its delivery id.

use data_encoding::HEXLOWER;
use intake::source::{Sent, Unauthenticated, authenticate};
use serde_json::json;

use super::*;

const ORDER: &str = r#"{"id":820982911946154508}"#;

type Pairs<'a> = &'a [(&'a str, &'a str)];

/// One task for each request, whatever its fields.
fn from_source(kind: &str, secret: &str) -> Setup {
    (Setup::default().without("workflows.campaign.stages.1").without("workflows.campaign.key"))
        .stage(0, r#"body = { ref = "{{ reference }}" }"#)
        .workflow(&format!("source = {{ kind = '{kind}', secret = [\"an older secret\", \"{secret}\"] }}"))
}

#[track_caller]
fn post(rig: &Rig, headers: Pairs, body: &str) -> Reply {
    let browser = rig.browser().with_header("Content-Type", "application/json");
    browser.request("POST", "/hooks/campaign", headers, body.as_bytes())
}

#[track_caller]
fn outcome(reply: Reply) -> String {
    reply.expect(200).json()["outcome"].as_str().unwrap().to_owned()
}

fn delivery_ids(rig: &Rig) -> Vec<Value> {
    rig.db.rows("SELECT delivery_id FROM events ORDER BY id").iter().map(|row| row["delivery_id"].clone()).collect()
}

fn shopify_signature(secret: &str, body: &str) -> String {
    BASE64.encode(&hmac(secret.as_bytes(), body))
}

/// Those of GitHub and Standard Webhooks are the publishers' own.
#[test]
fn known_signatures_verify_and_nothing_near_them_does() {
    let github = [("x-hub-signature-256", "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17")];
    let standard = [
        ("webhook-id", "msg_27UH4WbU6Z5A5EzD8u03UvzRbpk"),
        ("webhook-timestamp", "1649367553"),
        ("webhook-signature", "v1a,AAAA v1,AAAA v1,tZ1I4/hDygAJgO5TYxiSd6Sd0kDW6hPenDe+bTa3Kkw="),
    ];
    let user = r#"{"email":"test@example.com","username":"test_user"}"#;
    let stripe = "t=1700000000,v1=00,v1=dfc48fe03ac16de00efb83383e428d66ed93f1b1fd4f0537ec7a6ceb093dbcda,v0=00";
    let shopify = "Jlr1nN3SxdqyjXk6CAtfnEuBzqrlgELPtF8DBYwksFM=";
    let vectors: [(&str, &str, Pairs, &str, Option<i64>); 5] = [
        ("github", "It's a Secret to Everybody", &github, "Hello, World!", None),
        ("standard-webhooks", "whsec_C2FVsBQIhrscChlQIMV+b5sSYspob7oD", &standard, user, Some(1_649_367_553)),
        ("stripe", "whsec_test", &[("stripe-signature", stripe)], ORDER, Some(1_700_000_000)),
        ("shopify", "test-secret", &[("shopify-hmac-sha256", shopify)], ORDER, None),
        ("shopify-flow", "test-secret", &[("x-shopify-hmac-sha256", shopify)], ORDER, None),
    ];
    for (kind, secret, headers, body, signed_at) in vectors {
        let check = |secret: &str, headers: Pairs, body: &str, late: i64| {
            let config = parse(&from_source(kind, secret)).unwrap();
            let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
            let now = chrono::DateTime::from_timestamp(signed_at.unwrap_or(0) + late, 0).unwrap();
            authenticate(&config.workflows["campaign"].source, &Sent::with(&headers), body.as_bytes(), now)
        };
        assert_eq!(check(secret, headers, body, 300), Ok(()), "{kind}");
        assert!(check(secret, headers, &format!("{body} "), 0).is_err(), "{kind}");
        assert!(check(WEBHOOK_SECRET, headers, body, 0).is_err(), "{kind}");
        assert!(matches!(check(secret, &headers[1..], body, 0), Err(Unauthenticated::Missing(_))), "{kind}");
        for late in [301, -301] {
            assert_eq!(check(secret, headers, body, late).is_err(), signed_at.is_some(), "{kind}");
        }
    }
}

#[test]
fn two_shopify_subscriptions_announce_one_action() {
    let rig = Rig::start(from_source("shopify", SECRET));
    let deliver = |family: &str, secret: &str, webhook: &str, action: &str| {
        let signature = shopify_signature(secret, ORDER);
        let fields = [
            ("Hmac-Sha256", &*signature),
            ("Shop-Domain", "example.myshopify.com"),
            ("Topic", "orders/create"),
            ("Webhook-Id", webhook),
            ("Event-Id", action),
        ];
        let named = fields.map(|(name, value)| (format!("{family}-{name}"), value));
        let present: Vec<_> = named.iter().filter(|(_, it)| !it.is_empty()).map(|(name, it)| (&**name, *it)).collect();
        post(&rig, &present, ORDER)
    };
    let first = deliver("X-Shopify", SECRET, "w1", "e1").expect(200).json();
    assert_eq!(first["operation"]["key"], json!(["example.myshopify.com", "orders/create", "e1"]));
    assert_eq!(outcome(deliver("Shopify", "an older secret", "w2", "e1")), "duplicate");
    assert_eq!(outcome(deliver("X-Shopify", SECRET, "w3", "e2")), "created");
    assert_eq!(outcome(deliver("X-Shopify", SECRET, "w4", "")), "no_key");
    deliver("X-Shopify", "wrong", "w5", "e3").expect(401);
    assert_eq!(delivery_ids(&rig), ["w1", "w2", "w3", "w4"]);
    assert_eq!(rig.settled_effects(), (2, 0));
}

#[test]
fn flow_gets_its_200_while_the_crm_says_nothing() {
    let rig = Rig::start(from_source("shopify-flow", SECRET).crm("timeout = '10m'"));
    rig.crm.on_write.usually(CrmMove::Hang);
    let run = |shop: Value, note: &str| {
        let body = json!({ "shop_id": shop, "action_run_id": "r1", "properties": { "note": note } }).to_string();
        post(&rig, &[("X-Shopify-Hmac-Sha256", &shopify_signature(SECRET, &body))], &body).expect(200).json()
    };
    let first = run(42.into(), "a");
    assert_eq!(first["operation"]["key"], json!(["42", "r1"]));
    until("the call to the CRM", || rig.crm.task_count() == 1);
    assert_eq!(run(42.into(), "a")["outcome"], "duplicate");
    assert_eq!(run(42.into(), "b")["outcome"], "conflict");
    assert_eq!(run("gid://shopify/Shop/42".into(), "a")["operation"]["id"], first["operation"]["id"]);
    assert_eq!(rig.db.count("attempts WHERE ended_at IS NULL"), 1);
}

#[test]
fn standard_webhooks_come_under_either_name_and_cannot_be_replayed() {
    let rig = Rig::start(from_source("standard-webhooks", WEBHOOK_SECRET));
    let deliver = |family: &str, time: i64, more: Pairs| {
        let values = ["m1".to_owned(), time.to_string(), webhook_signature(WEBHOOK_SECRET, "m1", time, ORDER)];
        let names = ["id", "timestamp", "signature"].map(|name| format!("{family}-{name}"));
        let headers: Vec<_> = names.iter().zip(&values).map(|(name, value)| (&**name, &**value)).collect();
        post(&rig, &[&headers, more].concat(), ORDER)
    };
    assert_eq!(outcome(deliver("webhook", unix_now(), &[])), "created");
    assert_eq!(outcome(deliver("svix", unix_now(), &[("webhook-id", "not signed")])), "duplicate");
    assert!(deliver("svix", unix_now() - 3600, &[]).expect(401).body.contains("signed time"));
    assert_eq!(delivery_ids(&rig), ["m1", "m1"]);
    rig.write("sample.json", ORDER);
    let sample =
        ["check", "--offline", "--workflow", "campaign", "--event", "sample.json", "--header", "webhook-id: m-7"];
    rig.reconfigure(|setup| {
        setup.workflow(&format!("source = {{ kind = 'standard-webhooks', secret = '{WEBHOOK_SECRET}' }}"))
    });
    assert!(rig.run(&sample).ok().contains("m-7"));
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn stripe_events_are_keyed_by_id_and_filtered_by_when() {
    let rig = Rig::start(from_source("stripe", "whsec_test").workflow(r#"when = "event.type == 'invoice.paid'""#));
    let deliver = |id: &str, kind: &str, age: i64| {
        let (body, time) = (json!({ "id": id, "type": kind, "pending_webhooks": age }).to_string(), unix_now() - age);
        let signature = HEXLOWER.encode(&hmac(b"whsec_test", &format!("{time}.{body}")));
        post(&rig, &[("Stripe-Signature", &format!("t={time},v1={signature}"))], &body)
    };
    assert_eq!(outcome(deliver("evt_1", "invoice.paid", 5)), "created");
    assert_eq!(outcome(deliver("evt_1", "invoice.paid", 0)), "duplicate");
    assert_eq!(outcome(deliver("evt_2", "invoice.created", 0)), "ignored");
    deliver("evt_3", "invoice.paid", 3600).expect(401);
    assert_eq!(
        rig.db.value("SELECT delivery_id FROM events WHERE outcome = 'ignored' AND operation_id IS NULL"),
        "evt_2"
    );
    assert_eq!((rig.db.count("operations"), rig.settled_effects()), (1, (1, 0)));
}

#[test]
fn a_github_redelivery_is_a_repeat_and_its_ping_can_be_ignored() {
    let rig = Rig::start(from_source("github", SECRET).workflow(r#"when = "headers['x-github-event'] == 'issues'""#));
    let signature = format!("sha256={}", HEXLOWER.encode(&hmac(SECRET.as_bytes(), ORDER)));
    let deliver = |id, kind, body| {
        post(&rig, &[("X-Hub-Signature-256", &signature), ("X-GitHub-Delivery", id), ("X-GitHub-Event", kind)], body)
    };
    assert_eq!(outcome(deliver("d0", "ping", ORDER)), "ignored");
    assert_eq!(outcome(deliver("d1", "issues", ORDER)), "created");
    assert_eq!(outcome(deliver("d1", "issues", ORDER)), "duplicate");
    deliver("d2", "issues", "{}").expect(401);
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn a_quoted_and_a_bare_idempotency_key_are_one_key() {
    let rig = Rig::start(from_source("bearer", SECRET).workflow("key = ['header:Idempotency-Key']"));
    let deliver =
        |authorization: &str, key| post(&rig, &[("Authorization", authorization), ("Idempotency-Key", key)], ORDER);
    assert_eq!(outcome(deliver(&format!("Bearer {SECRET}"), "\"op-1\"")), "created");
    assert_eq!(outcome(deliver("bearer  an older secret", "op-1")), "duplicate");
    for wrong in ["Bearer", "Bearer wrong", SECRET, &format!("Basic {SECRET}")] {
        deliver(wrong, "op-2").expect(401);
    }
    assert_eq!((rig.db.count("events"), rig.settled_effects()), (2, (1, 0)));
}
