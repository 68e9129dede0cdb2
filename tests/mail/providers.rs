//! Each mail provider, played by the practice mail server and by events written as its documentation shows them.

use std::{
    io::{BufReader, Write},
    sync::{Arc, Mutex},
};

use data_encoding::HEXLOWER;
use ring::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair},
};
use serde_json::json;

use super::*;

fn reporting(provider: &str, secret: &str) -> Setup {
    only_mail().mail(&format!("provider = '{provider}'\nreceipts = {{ kind = '{provider}', secret = '{secret}' }}"))
}

#[track_caller]
fn header(mail: &Message, name: &'static str) -> String {
    mail.parsed().header_raw(name).unwrap().trim().to_owned()
}

#[track_caller]
fn post(rig: &Rig, headers: &[(&str, &str)], body: &str) -> Reply {
    rig.browser().request("POST", "/receipts/mail", headers, body.as_bytes())
}

/// Reports each event of a mail whose reply was lost. `report` is given the mail and the event's own fields.
#[track_caller]
fn each_event_settles(rig: &Rig, events: &[(Value, &str)], report: impl Fn(&Message, &Value) -> Reply) {
    rig.mail.on_message.usually(MailMove::LoseReply);
    for (number, (fields, delivery)) in events.iter().enumerate() {
        let id = rig.begin(&event(number));
        rig.held(&id, "outcome_unknown");
        let expected = json!([{ "recipient": CONTACT, "delivery": delivery, "matched": true }]);
        let expected = if delivery.is_empty() { json!([]) } else { expected };
        for _ in 0..2 {
            assert_eq!(report(&mail_of(rig, &id), fields).expect(200).json()["receipts"], expected, "{fields}");
        }
        let stage = &rig.operation(&id)["stages"][0];
        let expected = if delivery.is_empty() { ["unknown", "unconfirmed"] } else { ["confirmed", delivery] };
        assert_eq!([&stage["state"], &stage["delivery"]], expected, "{fields}");
    }
    assert_eq!(rig.db.count("receipts") as usize, events.iter().filter(|(_, delivery)| !delivery.is_empty()).count());
    assert_eq!(rig.settled_effects(), (0, events.len()));
}

fn merged(mut base: Value, fields: &Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

#[test]
fn postmark_reports_with_basic_authentication() {
    let rig = Rig::start(reporting("postmark", SECRET));
    let basic = |password: &str| format!("Basic {}", BASE64.encode(format!("anyone:{password}").as_bytes()));
    let bounce = |kind| json!({ "RecordType": "Bounce", "Type": kind, "Email": CONTACT });
    let events = [
        (json!({ "RecordType": "Delivery", "Recipient": CONTACT }), "delivered"),
        (bounce("HardBounce"), "bounced"),
        (bounce("SMTPApiError"), "bounced"),
        (bounce("Transient"), "delayed"),
        (bounce("DnsError"), "delayed"),
        (bounce("SpamNotification"), "delivered"),
        (bounce("AutoResponder"), ""),
        (json!({ "RecordType": "Open", "Recipient": CONTACT }), ""),
    ];
    each_event_settles(&rig, &events, |mail, fields| {
        let event = json!({ "Metadata": { "constancia": header(mail, "X-PM-Metadata-constancia") } });
        post(&rig, &[("Authorization", &basic(SECRET))], &merged(event, fields).to_string())
    });
    post(&rig, &[("Authorization", &basic("wrong"))], "{}").expect(401);
    post(&rig, &[], "{}").expect(401);
    assert!(post(&rig, &[("Authorization", &basic(SECRET))], "{").expect(400).body.contains("not JSON"));
    assert!(post(&rig, &[("Authorization", &basic(SECRET))], "{}").expect(400).body.contains("RecordType"));
}

#[test]
fn postmarks_search_proves_a_send_and_never_its_absence() {
    let indexed = Arc::new(Mutex::new(Vec::<Value>::new()));
    let shown = indexed.clone();
    let search = Listener::start(0, move |mut stream| {
        let mut reader = BufReader::new(stream);
        while let Some(request) = HttpRequest::read(&mut reader)? {
            let mut messages = shown.lock().unwrap().clone();
            messages
                .retain(|it| it["Metadata"]["reference"].as_str() == request.query("metadata_reference").as_deref());
            let answer = match (request.path(), request.header("X-Postmark-Server-Token")) {
                ("/messages/outbound", Some(SECRET)) => {
                    Answer::json(200, &json!({ "TotalCount": messages.len(), "Messages": messages }))
                }
                _ => Answer::status(401),
            };
            stream.write_all(&answer.to_bytes())?;
        }
        Ok(())
    });
    let search = search.unwrap();
    let lookup =
        format!("token = '$SECRET', base_url = 'http://127.0.0.1:{}', attempts = 2, first = '200ms'", search.port());
    let rig = Rig::start(only_mail().mail(&format!("provider = 'postmark'\nlookup = {{ {lookup} }}")));
    rig.mail.on_message.next([MailMove::LoseReply]);
    rig.mail.on_message.by(move |mail| {
        let metadata = json!({ "reference": header(mail, "X-PM-Metadata-reference") });
        indexed.lock().unwrap().push(json!({ "MessageID": "pm-1", "Status": "Sent", "Metadata": metadata }));
        MailMove::LoseReply
    });
    let unseen = rig.held(&rig.begin(&event("not indexed")), "outcome_unknown");
    assert_eq!(attempts(&unseen, 0), ["send:unknown", "lookup:absent", "lookup:absent"]);
    let found = rig.reach(&rig.begin(&event("indexed")), "completed");
    assert_eq!(attempts(&found, 0), ["send:unknown", "lookup:found"]);
    assert_eq!([&found["stages"][0]["external_id"], &found["stages"][0]["delivery"]], ["pm-1", "unconfirmed"]);
    assert_eq!(rig.settled_effects(), (0, 2));
}

#[test]
fn resend_reports_with_a_svix_signature() {
    let rig = Rig::start(reporting("resend", WEBHOOK_SECRET).mail("retry = { attempts = 1 }"));
    let signed = |body: &str, signed_body: &str| {
        let time = unix_now();
        let signature = webhook_signature(WEBHOOK_SECRET, "m1", time, signed_body);
        post(&rig, &[("svix-id", "m1"), ("svix-timestamp", &time.to_string()), ("svix-signature", &signature)], body)
    };
    let events = [
        ("email.sent", "unconfirmed"),
        ("email.delivery_delayed", "delayed"),
        ("email.delivered", "delivered"),
        ("email.bounced", "bounced"),
        ("email.suppressed", "bounced"),
        ("email.opened", ""),
    ];
    each_event_settles(&rig, &events.map(|(kind, delivery)| (json!(kind), delivery)), |mail, kind| {
        let naming = match kind.as_str() {
            Some("email.bounced") => json!({ "message_id": format!("<{}>", mail.message_id()) }),
            _ => json!({ "headers": [{ "name": "x-constancia-tag", "value": header(mail, "X-Constancia-Tag") }] }),
        };
        let body = json!({ "type": kind, "data": merged(json!({ "to": [CONTACT] }), &naming) }).to_string();
        signed(&body, &body)
    });
    signed("{}", "[]").expect(401);
}

#[test]
fn resend_gets_the_same_key_and_bytes_again_and_a_refusal_settles_nothing() {
    let setup = only_mail().mail("provider = 'resend'\nretry = { attempts = 2, first = '2s' }");
    let rig = Rig::start(setup.stage(0, "html = '<p>{{ event.message }}</p>'"));
    rig.mail.on_message.next([MailMove::LoseReply]);
    let id = rig.begin(&event("S-1"));
    let operation = rig.reach(&id, "completed");
    assert_eq!(attempts(&operation, 0), ["send:unknown", "send:confirmed"]);
    let mails = mails_of(&rig, &id);
    assert_eq!(mails[0].raw, mails[1].raw);
    let reference = operation["stages"][0]["reference"].as_str().unwrap();
    assert_eq!(header(&mails[0], "Resend-Idempotency-Key"), format!("{reference}.v1"));

    rig.mail.on_message.next([MailMove::LoseReply, MailMove::Refuse("550 Key in use".into())]);
    let operation = rig.held(&rig.begin(&event("S-2")), "outcome_unknown");
    assert_eq!(attempts(&operation, 0), ["send:unknown", "send:not_applied"]);
}

#[test]
fn mailgun_reports_with_a_token_that_serves_for_one_event() {
    let rig = Rig::start(reporting("mailgun", SECRET));
    let now = unix_now();
    let signed = |secret: &str, time: i64, token: &str, event: Value| {
        let signature = HEXLOWER.encode(&hmac(secret.as_bytes(), &format!("{time}{token}")));
        let seal = json!({ "timestamp": time.to_string(), "token": token, "signature": signature });
        post(&rig, &[], &json!({ "signature": seal, "event-data": event }).to_string())
    };
    let events = [
        (json!({ "event": "accepted" }), "unconfirmed"),
        (json!({ "event": "failed", "severity": "temporary" }), "delayed"),
        (json!({ "event": "delivered" }), "delivered"),
        (json!({ "event": "failed", "severity": "permanent", "user-variables": {} }), "bounced"),
        (json!({ "event": "rejected", "recipient": null, "message": { "recipients": [CONTACT] } }), "bounced"),
        (json!({ "event": "clicked" }), ""),
    ];
    each_event_settles(&rig, &events, |mail, fields| {
        let variables: Value = serde_json::from_str(&header(mail, "X-Mailgun-Variables")).unwrap();
        let message = json!({ "headers": { "message-id": mail.message_id() } });
        let event = json!({ "recipient": CONTACT, "timestamp": 1.5, "user-variables": variables, "message": message });
        signed(SECRET, now - 8 * 3600, &mail.message_id(), merged(event, fields))
    });
    let event = |kind| json!({ "event": kind, "recipient": "someone@example.net" });
    signed("wrong", now, "t1", event("delivered")).expect(401);
    signed(SECRET, now - 25 * 3600, "t1", event("delivered")).expect(401);
    signed(SECRET, now, "t1", event("opened")).expect(200);
    assert!(signed(SECRET, now, "t1", event("failed")).expect(401).body.contains("another event"));
    assert_eq!(rig.db.count("receipts WHERE operation_id IS NULL"), 0);
}

#[test]
fn sendgrid_reports_in_signed_batches() {
    let (made, random) = (rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap(), SystemRandom::new());
    let key = EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_ASN1_SIGNING, &made.serialize_der(), &random).unwrap();
    let public = BASE64.encode(&rcgen::PublicKeyData::subject_public_key_info(&made));
    let rig = Rig::start(reporting("sendgrid", &public));
    let signed = |body: &str, signed_body: &str| {
        let signature =
            BASE64.encode(key.sign(&random, format!("1700000000{signed_body}").as_bytes()).unwrap().as_ref());
        let headers = [
            ("X-Twilio-Email-Event-Webhook-Timestamp", "1700000000"),
            ("X-Twilio-Email-Event-Webhook-Signature", &signature),
        ];
        post(&rig, &headers, body)
    };
    let events = [
        (json!({ "event": "processed" }), "unconfirmed"),
        (json!({ "event": "deferred" }), "delayed"),
        (json!({ "event": "delivered", "constancia": null }), "delivered"),
        (json!({ "event": "bounce", "type": "blocked", "smtp-id": null }), "bounced"),
        (json!({ "event": "dropped" }), "bounced"),
        (json!({ "event": "open" }), ""),
    ];
    each_event_settles(&rig, &events, |mail, fields| {
        let arguments: Value = serde_json::from_str(&header(mail, "X-SMTPAPI")).unwrap();
        let event = json!({ "email": CONTACT, "sg_event_id": mail.message_id(), "smtp-id": format!("<{}>", mail.message_id()) });
        let body =
            format!("{}\r\n", json!([{ "odd": true }, merged(merged(event, &arguments["unique_args"]), fields)]));
        signed(&body, &body)
    });
    signed("[]", "[ ]").expect(401);

    let foreign =
        |number: usize| json!({ "event": "delivered", "email": "a@example.net", "sg_event_id": number.to_string() });
    let batch = Value::from_iter((0..3000).map(|number| foreign(number % 2500))).to_string();
    assert_eq!(signed(&batch, &batch).expect(200).json()["receipts"].as_array().unwrap().len(), 3000);
    assert_eq!(rig.db.count("receipts WHERE operation_id IS NULL"), 2500);

    rig.reconfigure(|_| reporting("sendgrid", "SG.an-api-key"));
    rig.restart();
    assert!(signed("[]", "[]").expect(401).body.contains("not a SendGrid verification key"));
}

#[test]
fn resends_quota_and_an_automatic_reply_blame_no_address() {
    let rig = Rig::start(reporting("resend", WEBHOOK_SECRET));
    let bounce = |bounce| json!({ "type": "email.bounced", "data": { "bounce": bounce } });
    let events = [
        (json!({ "type": "email.failed", "data": { "failed": { "reason": "reached_daily_quota" } } }), "unsent"),
        (bounce(json!({ "type": "Transient", "subType": "General", "message": "A general bounce." })), "unsent"),
        (bounce(json!({ "type": "Transient", "message": "An out-of-office answer." })), "unconfirmed"),
        (
            bounce(json!({ "type": "Transient", "subType": "General", "diagnosticCode": ["smtp; 554 4.4.7"] })),
            "bounced",
        ),
        (bounce(json!({ "type": "Transient", "subType": "MailboxFull" })), "bounced"),
    ];
    for (number, (mut report, delivery)) in events.into_iter().enumerate() {
        let id = rig.begin(&event(number));
        rig.reach(&id, "completed");
        (report["data"]["to"], report["data"]["message_id"]) =
            (json!([CONTACT]), json!(mail_of(&rig, &id).message_id()));
        post_as_resend(&rig, &report);
        assert_eq!(rig.operation(&id)["stages"][0]["delivery"], delivery);
        let page = rig.sign_in("ops").get(&format!("/operations/{id}")).text();
        assert_eq!(page.contains("The address is not at fault"), delivery == "unsent", "{page}");
    }
    assert_eq!(rig.db.count("operations WHERE reason = 'bounced'"), 2);
}

#[test]
fn a_dropped_mail_reads_the_same_in_any_order_of_reports() {
    let rig = Rig::start(reporting("resend", WEBHOOK_SECRET).stage(0, "cc = 'copy@example.org'"));
    let report = |id: &str, (kind, to): (&str, &str)| {
        let data = json!({ "to": [to], "message_id": mail_of(&rig, id).message_id(), "failed": { "reason": "quota" } });
        post_as_resend(&rig, &json!({ "type": format!("email.{kind}"), "data": data }));
    };
    let dropped = ("failed", CONTACT);
    let stories = [
        (("delivered", CONTACT), "delivered", Value::Null),
        (("delivered", "copy@example.org"), "unsent", json!("contradicted")),
        (("bounced", "copy@example.org"), "unsent", json!("bounced")),
    ];
    for (number, (other, delivery, reason)) in stories.into_iter().enumerate() {
        for (turn, reports) in [[dropped, other], [other, dropped]].into_iter().enumerate() {
            let id = rig.begin(&event(number * 2 + turn));
            rig.reach(&id, "completed");
            reports.into_iter().for_each(|it| report(&id, it));
            let operation = rig.operation(&id);
            let mut recipients = operation["stages"][0]["recipients"].as_array().unwrap().iter();
            let first = recipients.find(|it| it["address"] == CONTACT).unwrap();
            assert_eq!((&first["delivery"], &operation["reason"]), (&json!(delivery), &reason), "{reports:?}");
        }
    }

    let id = rig.begin(&event("reissued"));
    rig.reach(&id, "completed");
    report(&id, dropped);
    rig.sign_in("ops").submit(&format!("/operations/{id}/reissue"), &[]).expect(303);
    report(&id, ("delivered", CONTACT));
    rig.held(&id, "doubled");
}

#[test]
fn a_mailgun_subaccount_signs_under_its_parents_key_with_a_number_for_the_time() {
    let rig = Rig::start(reporting("mailgun", SECRET));
    each_event_settles(
        &rig,
        &[(json!({ "event": "delivered", "recipient": CONTACT }), "delivered")],
        |mail, fields| {
            let time = unix_now();
            let sign = |key: &str| HEXLOWER.encode(&hmac(key.as_bytes(), &format!("{time}t")));
            let seal =
                json!({ "timestamp": time, "token": "t", "signature": sign("own"), "parent-signature": sign(SECRET) });
            let event = merged(json!({ "message": { "headers": { "message-id": mail.message_id() } } }), fields);
            post(&rig, &[], &json!({ "signature": seal, "event-data": event }).to_string())
        },
    );
}

#[test]
fn brevo_reports_with_a_token_and_is_told_429_to_try_again() {
    let (rig, bearer) = (Rig::start(reporting("brevo", SECRET)), format!("Bearer {SECRET}"));
    let meanings = [
        ("request", "unconfirmed"),
        ("deferred", "delayed"),
        ("delivered", "delivered"),
        ("hard_bounce", "bounced"),
        ("error", "unsent"),
        ("opened", ""),
    ];
    each_event_settles(
        &rig,
        &meanings.map(|(event, delivery)| (json!({ "event": event }), delivery)),
        |mail, fields| {
            let event = merged(json!({ "email": CONTACT, "X-Mailin-custom": header(mail, "X-Mailin-custom") }), fields);
            post(&rig, &[("Authorization", &bearer)], &json!([event]).to_string())
        },
    );
    let event = json!({ "event": "delivered", "email": CONTACT }).to_string();
    post(&rig, &[("Authorization", "Bearer wrong")], &event).expect(401);
    rig.db.execute("CREATE TRIGGER broken BEFORE INSERT ON receipts EXECUTE FUNCTION refuse_change()");
    post(&rig, &[("Authorization", &bearer)], &event).expect(429);
}
