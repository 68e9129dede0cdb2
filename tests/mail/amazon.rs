//! Amazon SES's events, signed by a stand-in for SNS.

use std::{
    fs,
    process::Command,
    sync::{Arc, Mutex},
};

use serde_json::json;

use super::*;

const TOPIC: &str = "arn:aws:sns:eu-west-1:123456789012:mail";

fn receipts(more: &str) -> Setup {
    only_mail().mail(&format!("configuration_set = 'events'\nreceipts = {{ kind = 'ses', topic = '{TOPIC}'{more} }}"))
}

fn openssl(folder: &Path, arguments: &str) {
    Ran::of(Command::new("openssl").current_dir(folder).args(arguments.split(' ')), "").ok();
}

fn signed(folder: &Path, mut message: Value) -> Value {
    let names = ["Message", "MessageId", "SubscribeURL", "Timestamp", "Token", "TopicArn", "Type"];
    let text: String = names.iter().filter_map(|name| Some(format!("{name}\n{}\n", message[name].as_str()?))).collect();
    fs::write(folder.join("text"), text).unwrap();
    let digest = if message["SignatureVersion"] == "1" { "sha1" } else { "sha256" };
    openssl(folder, &format!("dgst -{digest} -sign key.pem -out signature text"));
    message["Signature"] = json!(BASE64.encode(&fs::read(folder.join("signature")).unwrap()));
    message
}

#[test]
fn only_the_topics_signed_events_count_and_nothing_is_fetched_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    openssl(folder.path(), "req -x509 -newkey rsa:2048 -nodes -subj /CN=sns -keyout key.pem -out cert.pem");
    let (pem, visits) = (fs::read_to_string(folder.path().join("cert.pem")).unwrap(), Arc::new(Mutex::new(Vec::new())));
    let (seen, elsewhere) = (visits.clone(), service(|_| None));
    let sns = service(move |request| {
        seen.lock().unwrap().push(request.target.clone());
        Some(Answer::text(200, &pem))
    });
    let rig = Rig::start(receipts(&format!(", endpoint = '{}'", address_of(&sns))));
    let post = |message: &Value| rig.browser().request("POST", "/receipts/mail", &[], message.to_string().as_bytes());
    let message = |changes: Value| {
        let mut message = json!({
            "Type": "Notification", "MessageId": "1", "TopicArn": TOPIC, "Message": "A test.", "SignatureVersion": "2",
            "Timestamp": "2026-01-15T09:00:00.000Z", "SigningCertURL": format!("{}/a.pem", address_of(&sns)),
        });
        message.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        signed(folder.path(), message)
    };
    let asking = |at| json!({ "Type": "SubscriptionConfirmation", "Token": "t", "SubscribeURL": format!("{}/?Token=t", address_of(at)) });
    post(&message(asking(&sns))).expect(200);

    rig.mail.on_message.usually(MailMove::LoseReply);
    let recipients = json!([{ "emailAddress": CONTACT }]);
    let failed = json!({ "bounceType": "Permanent", "bouncedRecipients": recipients });
    let away = json!({ "bounceType": "Transient", "bounceSubType": "General", "bouncedRecipients": recipients });
    let events = [
        ("1", json!({ "eventType": "Delivery", "delivery": { "recipients": [CONTACT] } }), "delivered"),
        ("2", json!({ "eventType": "Bounce", "bounce": failed }), "bounced"),
        ("2", json!({ "notificationType": "Bounce", "bounce": away }), "unsent"),
    ];
    for (number, (version, mut report, delivery)) in events.into_iter().enumerate() {
        let id = rig.begin(&event(number));
        rig.held(&id, "outcome_unknown");
        let mail = mail_of(&rig, &id);
        assert_eq!(mail.header("X-SES-CONFIGURATION-SET").unwrap(), "events");
        let tags = mail.header("X-SES-MESSAGE-TAGS").unwrap();
        report["mail"] = json!({ "tags": { "constancia": [tags.strip_prefix("constancia=").unwrap()] } });
        let mut altered = message(json!({}));
        altered["Message"] = json!(report.to_string());
        post(&altered).expect(401);
        post(&message(json!({ "Message": report.to_string(), "SignatureVersion": version }))).expect(200);
        let stage = &rig.operation(&id)["stages"][0];
        assert_eq!([&stage["state"], &stage["delivery"]], ["confirmed", delivery]);
    }

    post(&message(json!({ "TopicArn": format!("{TOPIC}2") }))).expect(401);
    post(&message(json!({ "SigningCertURL": format!("{}/a.pem", address_of(&elsewhere)) }))).expect(401);
    for more in ["?1", "#1"] {
        post(&message(json!({ "SigningCertURL": format!("{}/a.pem{more}", address_of(&sns)) }))).expect(401);
    }
    post(&message(asking(&elsewhere))).expect(401);
    assert_eq!(*visits.lock().unwrap(), ["/a.pem", "/?Token=t"]);
    assert_eq!(elsewhere.connections(), 0);
}

/// It only compares addresses, and connects to none.
#[test]
fn a_topics_own_host_is_sns_in_its_region_over_tls() {
    let config = parse(&receipts("")).unwrap();
    let Some(definition::Receipts::Sns(topic)) = config.destinations["mail"].mail_receipts() else { panic!() };
    assert!(topic.own_address("https://sns.eu-west-1.amazonaws.com/a.pem").is_some());
    for other in [
        "http://sns.eu-west-1.amazonaws.com/a.pem",
        "https://sns.eu-west-1.amazonaws.com:8443/a.pem",
        "https://sns.eu-west-1.amazonaws.com.example.com/a.pem",
        "https://sns.eu-west-1.amazonaws.com@example.com/a.pem",
        "https://sns.s3-eu-west-1.amazonaws.com/a.pem",
    ] {
        assert_eq!(topic.own_address(other), None, "{other}");
    }
}
