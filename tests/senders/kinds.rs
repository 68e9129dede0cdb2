//! Each kind of source: its proof, its key, and its ways of testing an address.

use data_encoding::{BASE64, HEXLOWER};
use definition::{Config, Sender};
use intake::source::{Sent, authenticate};
use ring::hmac;

use super::*;

fn of_kind(kind: &str, subject: &str) -> Setup {
    let token = if kind == "meta" { ", verify_token = 'let-me-in'" } else { "" };
    one_task(subject)
        .without("workflows.campaign.key")
        .workflow(&format!("source = {{ kind = '{kind}', secret = '$SECRET'{token} }}"))
}

fn mac(message: &str) -> Vec<u8> {
    hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, SECRET.as_bytes()), message.as_bytes()).as_ref().to_vec()
}

/// As each service's documents say.
fn signed(rig: &Rig, kind: &str, body: &str) -> Vec<(&'static str, String)> {
    let now = chrono::Utc::now().timestamp();
    let (hex, base64) = (|text: &str| HEXLOWER.encode(&mac(text)), |text: &str| BASE64.encode(&mac(text)));
    match kind {
        "typeform" => vec![("Typeform-Signature", format!("sha256={}", base64(body)))],
        "tally" => vec![("Tally-Signature", base64(body))],
        "woocommerce" => vec![
            ("X-WC-Webhook-Signature", base64(body)),
            ("X-WC-Webhook-Source", "https://shop.example.com/".into()),
            ("X-WC-Webhook-Topic", "order.created".into()),
        ],
        "calendly" => vec![("Calendly-Webhook-Signature", format!("t={now},v1={}", hex(&format!("{now}.{body}"))))],
        "stripe" => vec![("Stripe-Signature", format!("t={now},v1={}", hex(&format!("{now}.{body}"))))],
        "hubspot" => vec![
            ("X-HubSpot-Signature-v3", base64(&format!("POST{}/hooks/campaign{body}{now}000", rig.server().origin))),
            ("X-HubSpot-Request-Timestamp", format!("{now}000")),
        ],
        "meta" => vec![("X-Hub-Signature-256", format!("sha256={}", hex(body)))],
        "slack" => vec![
            ("X-Slack-Signature", format!("v0={}", hex(&format!("v0:{now}:{body}")))),
            ("X-Slack-Request-Timestamp", now.to_string()),
        ],
        "telegram" => vec![("X-Telegram-Bot-Api-Secret-Token", SECRET.into())],
        _ => unreachable!(),
    }
}

fn send(rig: &Rig, path: &str, headers: &[(&str, String)], body: &str) -> Reply {
    let content_type = if body.starts_with(['{', '[']) { JSON } else { FORM };
    let headers = headers.iter().map(|(name, value)| (*name, value.as_str())).chain([("Content-Type", content_type)]);
    rig.browser().request("POST", path, &Vec::from_iter(headers), body.as_bytes())
}

fn send_as(rig: &Rig, kind: &str, body: &str) -> Reply {
    send(rig, "/hooks/campaign", &signed(rig, kind, body), body)
}

/// A first delivery, what changes in its retry, and the key. `TEXT` is data that is compared.
const DELIVERIES: [(&str, &str, [&str; 2], &str); 8] = [
    ("typeform", r#"{"event_id":"e1","form_response":{"token":"tok","hidden":"TEXT"}}"#, ["e1", "e2"], r#"["tok"]"#),
    (
        "tally",
        r#"{"eventId":"e1","createdAt":"e1","data":{"responseId":"r","formName":"TEXT"}}"#,
        ["e1", "e2"],
        r#"["r"]"#,
    ),
    (
        "woocommerce",
        r#"{"id":970,"status":"TEXT","date_modified":"e1"}"#,
        ["e1", "e2"],
        r#"["https://shop.example.com/","order.created","970"]"#,
    ),
    (
        "calendly",
        r#"{"event":"invitee.created","created_at":"e1","payload":{"uri":"u","name":"TEXT"}}"#,
        ["e1", "e2"],
        r#"["invitee.created","u"]"#,
    ),
    (
        "hubspot",
        r#"[{"eventId":5,"portalId":1,"subscriptionId":2,"objectId":3,"occurredAt":4,"attemptNumber":0,"propertyValue":"TEXT"}]"#,
        [":0,", ":1,"],
        r#"["1","2","3","4","5"]"#,
    ),
    (
        "meta",
        r#"{"entry":[{"time":1,"changes":[{"field":"leadgen","value":{"leadgen_id":12345678901234567,"ad":"TEXT"}}]}]}"#,
        [r#""time":1"#, r#""time":2"#],
        r#"["12345678901234567"]"#,
    ),
    ("slack", r#"{"type":"event_callback","event_id":"Ev1","event":{"text":"TEXT"}}"#, ["", ""], r#"["Ev1"]"#),
    ("telegram", r#"{"update_id":7,"message":{"text":"TEXT"}}"#, ["", ""], r#"["7"]"#),
];

#[test]
fn each_sender_is_believed_keyed_and_never_told_of_a_conflict() {
    for (kind, body, [old, new], key) in DELIVERIES {
        let rig = Rig::start(of_kind(kind, "Hello"));
        let answer = |body: &str| {
            let answer = send_as(&rig, kind, body).expect(200).json();
            if answer["events"].is_array() { answer["events"][0].clone() } else { answer }
        };
        assert_eq!(answer(body)["operation"]["key"].to_string(), key);
        assert_eq!(rig.settled_effects(), (1, 0), "{kind}");
        assert_eq!(answer(&body.replace(old, new))["outcome"], "duplicate", "{kind}");
        assert_eq!(answer(&body.replace("TEXT", "other"))["outcome"], "conflict", "{kind}");
        let mut wrong = signed(&rig, kind, "{}");
        wrong.iter_mut().filter(|_| kind == "telegram").for_each(|(_, secret)| secret.push('x'));
        send(&rig, "/hooks/campaign", &wrong, body).expect(401);
        send(&rig, "/hooks/campaign", &[], body).expect(401);
        assert_eq!((rig.db.count("events"), rig.settled_effects()), (3, (1, 0)), "{kind}");
        assert_eq!(rig.db.count(&format!("events WHERE origin LIKE '%{SECRET}%'")), 0);
    }
}

/// Made by `@hubspot/api-client` 13.5, `stripe` 23.4 and `@octokit/webhooks-methods` 6.0, and accepted by
/// `@slack/bolt` 5.2 and `@shopify/shopify-api` 13.1.
#[test]
fn what_the_makers_libraries_sign_is_believed() {
    let (body, time) = (r#"{"id":1,"name":"Begoña 😀"}"#, 1_700_000_000);
    let slack = "v0=04227fbd87c00ec7ecb1d0619562901100104bb0f390032fb41a8c57065b5db6";
    let stripe = "t=1700000000,v1=ddc91c681ae3986817d23652a69dda1e70a3fcc11c81974cfd6fd65beacb48c7";
    let github = "sha256=abfedc5109ab57e901f79cec86686247fe2e6cf40ccd8aae35927f5a9510e655";
    let hubspot = "enqAZ1vGK/bzKSURkLWHTOxtRFZ+EOUDWAbs6F7rhPw=";
    let vectors: [(&str, Pairs); 5] = [
        ("hubspot", &[("x-hubspot-signature-v3", hubspot), ("x-hubspot-request-timestamp", "1700000000000")]),
        ("slack", &[("x-slack-signature", slack), ("x-slack-request-timestamp", "1700000000")]),
        ("stripe", &[("stripe-signature", stripe)]),
        ("github", &[("x-hub-signature-256", github)]),
        ("shopify", &[("x-shopify-hmac-sha256", "q/7cUQmrV+kB95zshmhiR/4ubPQMzYquNZJ/WpUQ5lU=")]),
    ];
    for (kind, headers) in vectors {
        let source =
            super::properties::workflow(&format!("source = {{ kind = '{kind}', secret = '{SECRET}' }}"), "").source;
        let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let sent = Sent { url: "https://constancia.example.com/hooks/campaign".to_owned(), ..Sent::with(&headers) };
        let check = |body: &str, late: i64| {
            authenticate(&source, &sent, body.as_bytes(), chrono::DateTime::from_timestamp(time + late, 0).unwrap())
        };
        assert_eq!(check(body, 299), Ok(()), "{kind}");
        assert!(check(&body.replace('1', "2"), 0).is_err(), "{kind}");
        assert_eq!(check(body, 301).is_err(), !["github", "shopify"].contains(&kind), "{kind}");
    }
}

#[test]
fn every_kind_but_hmac_is_whole_by_itself() {
    assert_eq!(Vec::from_iter(Sender::kinds().filter(|kind| !Sender::built_in().contains_key(kind))), ["hmac"]);
}

#[test]
fn a_secret_in_the_address_reaches_no_log_no_page_and_no_row() {
    let secret = "a+secret/with=signs-of-base64";
    let rig = Rig::start(
        Setup::default()
            .workflow(&format!("source = {{ kind = 'url', secret = '{secret}' }}"))
            .env("CONSTANCIA_LOG", "debug"),
    );
    let escaped = secret.replace('+', "%2B").replace('/', "%2F");
    for (path, status) in [
        (format!("/hooks/campaign/{secret}"), 200),
        (format!("/hooks/campaign/{escaped}/"), 200),
        (format!("/hooks/campaign?a=1&token={secret}"), 200),
        (format!("/hooks/campaign/?token={escaped}"), 200),
        (format!("/hooks/campaign/{secret}/more"), 401),
        (format!("/hooks/misspelt/{secret}"), 404),
        ("/hooks/campaign".to_owned(), 401),
    ] {
        let reply = send(&rig, &path, &[], &event("S-1").to_string()).expect(status);
        assert!(!reply.body.contains("signs-of"), "{}", reply.body);
    }
    for method in ["GET", "HEAD"] {
        rig.browser().request(method, &format!("/hooks/campaign/{escaped}"), &[], b"").expect(200);
    }
    assert_eq!((rig.db.count("events"), rig.settled_effects()), (4, (1, 1)));
    let said = [
        rig.sign_in("ops").get("/events").body,
        rig.log(),
        crate::shapes::whole_database(&rig),
        rig.run(&["check"]).ok(),
    ];
    assert!(said.iter().all(|text| !text.contains("signs-of")));
}

#[test]
fn a_bearer_secret_is_also_a_basic_password() {
    let rig = Rig::start(Setup::default());
    for (password, status) in [(SECRET, 200), ("wrong", 401)] {
        let basic = format!("Basic {}", BASE64.encode(format!("anyone:{password}").as_bytes()));
        send(&rig, "/hooks/campaign", &[("Authorization", basic)], &event("S-1").to_string()).expect(status);
    }
}

#[test]
fn any_signed_sender_is_described_in_place_or_in_a_file_of_ones_own() {
    let rig = Rig::new(one_task("Hello").workflow(
        "source = { kind = 'hmac', header = 'X-Sign', encoding = 'base64', prefix = 'v2 ', secret = '$SECRET' }",
    ));
    rig.serve();
    let body = event("S-1").to_string();
    send(&rig, "/hooks/campaign", &[("X-Sign", format!("v2 {}", BASE64.encode(&mac(&body))))], &body).expect(200);
    send(&rig, "/hooks/campaign", &[("X-Sign", format!("v2 {}", HEXLOWER.encode(&mac(&body))))], &body).expect(401);

    rig.write("mine.toml", "header = 'X-Sign'\nsigned = '{header:X-Nonce}|{body}'\nidentity = [['header:X-Nonce']]");
    rig.reload(|setup| setup.workflow("source = { kind = 'mine.toml', secret = '$SECRET' }"));
    let headers = [("X-Sign", HEXLOWER.encode(&mac(&format!("n1|{body}")))), ("X-Nonce", "n1".to_owned())];
    assert_eq!(outcome(send(&rig, "/hooks/campaign", &headers, &body)), "duplicate");
    for (source, said) in [
        ("kind = 'hmac'", "needs `header`"),
        ("kind = 'hmac', header = 'X', signed = '{time}'", "{body}"),
        ("kind = 'typform'", "did you mean `typeform`"),
        ("kind = 'meta'", "verify_token"),
        ("kind = 'tally', tolerance = '1m'", "signs no time"),
        ("kind = 'absent.toml'", "absent.toml"),
    ] {
        let text = one_task("Hello")
            .workflow(&format!("source = {{ {source}, secret = 'a-secret' }}"))
            .without("server")
            .without("destinations.mail");
        let refusal = Config::parse(&text.text.replace("$CRM_URL", "http://localhost"), rig.folder.path())
            .unwrap_err()
            .to_string();
        assert!(refusal.contains(said), "{refusal}");
    }
}

#[test]
fn tests_of_the_address_are_answered_and_not_stored() {
    let [woocommerce, slack, meta] = ["woocommerce", "slack", "meta"].map(|kind| Rig::start(of_kind(kind, "Hello")));
    send(&woocommerce, "/hooks/campaign", &[], "webhook_id=4").expect(200);
    send(&woocommerce, "/hooks/campaign", &[], "id=4").expect(401);
    send(&slack, "/hooks/campaign", &[], "ssl_check=1&token=x&event_id=Ev9").expect(200);
    let challenge = r#"{"type":"url_verification","challenge":"<abc>"}"#;
    assert_eq!(send_as(&slack, "slack", challenge).expect(200).json(), json!({ "challenge": "<abc>" }));
    send(&slack, "/hooks/campaign", &[], challenge).expect(401);
    let handshake = |token| {
        meta.browser()
            .get(&format!("/hooks/campaign?hub.mode=subscribe&hub.verify_token={token}&hub.challenge=%3Cb%3E1"))
    };
    let answer = handshake("let-me-in").expect(200);
    assert_eq!((answer.body.as_str(), answer.header("content-type")), ("<b>1", Some("text/plain; charset=utf-8")));
    handshake("guess").expect(401);
    assert_eq!([woocommerce, slack, meta].map(|rig| rig.db.count("events")), [0; 3]);
}

#[test]
fn a_click_in_slack_is_a_form_whose_payload_is_signed_as_it_came() {
    let rig = Rig::start(of_kind("slack", "{{ event.actions[0].value }}"));
    let click =
        json!({ "user": { "id": "U1" }, "actions": [{ "action_id": "ok", "action_ts": "1.5", "value": "yes" }] });
    let answer = send_as(&rig, "slack", &form(&[("payload", &click.to_string())])).expect(200).json();
    assert_eq!((&answer["operation"]["key"], subjects(&rig)), (&json!(["U1", "ok", "1.5"]), vec![json!("yes")]));
}

#[test]
fn a_sender_that_gives_up_at_a_404_is_asked_to_try_again() {
    let rig = Rig::start(Setup::default());
    send(&rig, "/hooks/renamed", &signed(&rig, "typeform", "{}"), "{}").expect(503);
    send(&rig, "/hooks/renamed", &signed(&rig, "tally", "{}"), "{}").expect(404);
}

#[test]
fn a_forms_answers_are_read_by_name() {
    let typeform = Rig::start(of_kind(
        "typeform",
        "{{ event.answers.email }} {{ event.answers.size }} {{ event.answers.many | join }} {{ event.answers.name | default('-') }}",
    ));
    let answers = json!([
        { "type": "choice", "choice": { "label": "Large" }, "field": { "ref": "size" } },
        { "type": "email", "email": "a@example.org", "field": { "ref": "email" } },
        { "type": "choices", "choices": { "labels": ["A", "B"], "other": "C" }, "field": { "ref": "many" } },
    ]);
    send_as(&typeform, "typeform", &json!({ "form_response": { "token": "t", "answers": answers } }).to_string());
    assert_eq!(subjects(&typeform), ["a@example.org Large ABC -"]);

    let subject = "{{ event.answers['Your drinks'] | join('+') }} {{ event.answers.Phone | default('?') }} {{ event.answers.q3 }}";
    let tally = Rig::start(of_kind("tally", subject));
    let options = json!([{ "id": "o1", "text": "Tea" }, { "id": "o2", "text": "Coffee" }]);
    let fields = json!([
        { "key": "q1", "label": "Your drinks ", "value": ["o2", "o1"], "options": options },
        { "key": "q2", "label": "Phone", "value": null },
        { "key": "q3", "label": "Phone", "value": "2" },
    ]);
    send_as(&tally, "tally", &json!({ "data": { "responseId": "r", "fields": fields } }).to_string());
    assert_eq!(subjects(&tally), ["Coffee+Tea ? 2"]);
}

#[test]
fn shopifys_newer_headers_have_a_key() {
    let rig = Rig::start(of_kind("shopify", "Hello"));
    let deliver = |id: &str| {
        let headers = [("Shopify-Shop-Domain", "a.example"), ("Shopify-Topic", "Product"), ("Shopify-Webhook-Id", id)];
        let headers = headers.map(|(name, value)| (name, value.to_owned()));
        outcome(send(
            &rig,
            "/hooks/campaign",
            &[&headers[..], &[("Shopify-Hmac-Sha256", BASE64.encode(&mac("{}")))]].concat(),
            "{}",
        ))
    };
    assert_eq!(["w1", "w1", "w2"].map(deliver), ["created", "duplicate", "created"]);
}

#[test]
fn the_stripe_example_acts_once_when_a_checkout_is_paid() {
    let rig = Rig::new(Setup::default());
    rig.run(&["--config", "stripe.toml", "init", "--source", "stripe"]).ok();
    let written: toml::Table = std::fs::read_to_string(rig.folder.path().join("stripe.toml")).unwrap().parse().unwrap();
    let mut settings = written["workflows"]["campaign"].as_table().unwrap().clone();
    settings.remove("stages");
    rig.reconfigure(|_| {
        one_task("{{ event.data.object.id }}").workflow(&settings.to_string()).env("STRIPE_WEBHOOK_SECRET", SECRET)
    });
    rig.serve();
    let deliver = |(session, kind, status): (&str, &str, &str)| {
        let object = json!({ "id": session, "payment_status": status, "amount_total": 500, "note": kind });
        let event = json!({ "id": kind, "type": format!("checkout.session.{kind}"), "data": { "object": object } });
        outcome(send_as(&rig, "stripe", &event.to_string()))
    };
    let events = [
        ("later", "completed", "unpaid"),
        ("never", "async_payment_failed", "unpaid"),
        ("later", "async_payment_succeeded", "paid"),
        ("later", "completed", "paid"),
    ];
    assert_eq!(events.map(deliver), ["ignored", "ignored", "created", "duplicate"]);
    assert_eq!(subjects(&rig), ["later"]);
}
