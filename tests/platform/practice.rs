//! Other tests believe what the practice servers count, so it is checked here with ordinary clients.

use std::time::Duration;

use lettre::Transport;
use serde_json::json;

use crate::support::*;

#[test]
fn the_crm_duplicates_unless_a_protection_holds() {
    let rig = Rig::new(Setup::default().crm(LOOKUP).approval());
    let client = Browser::new(&rig.crm.url()).with_header("Idempotency-Key", "one");
    let write = || client.try_request("POST", "/tasks", &[], br#"{"ref": "R"}"#);
    rig.crm.on_write.next([CrmMove::LoseReply, CrmMove::CutReply, CrmMove::LoseRequest]);
    assert!(write().is_err() && write().is_err() && write().is_err());
    assert_eq!((rig.crm.writes().len(), rig.crm.task_count()), (3, 2));
    assert_eq!(client.get("/tasks?ref=R").json()["results"][1], json!({ "ref": "R", "id": "4712" }));

    rig.crm.set(|crm| crm.idempotency_window = Duration::from_secs(3600));
    assert_eq!(write().unwrap().json()["id"], "4712");
    rig.crm.forget_keys();
    rig.crm.set(|crm| crm.unique_reference = true);
    assert_eq!(write().unwrap().status, 400);
    rig.crm.listener.go_down();
    assert!(write().is_err());
    rig.crm.listener.come_back().unwrap();
    assert_eq!(client.get("/tasks?ref=other").json()["results"], json!([]));
    assert_eq!(rig.crm.task_count(), 2);
}

#[test]
fn the_mail_server_keeps_a_message_whose_reply_it_loses() {
    let mail = MailServer::start(0).unwrap();
    let client = lettre::SmtpTransport::builder_dangerous("127.0.0.1").port(mail.port()).build();
    let message = lettre::Message::builder().from("a@example.com".parse().unwrap());
    let message = message.to("b@example.org".parse().unwrap()).subject("Año").body(".dot".to_owned()).unwrap();
    mail.on_session.next([SessionMove::Reply(Phase::Recipient, "450 later".into()), SessionMove::Close(Phase::Body)]);
    mail.on_message.next([MailMove::Refuse("554 no".into()), MailMove::LoseReply]);
    assert_eq!([(); 5].map(|()| client.send(&message).is_ok()), [false, false, false, false, true]);
    let kept = mail.messages();
    assert_eq!((mail.offered(), kept.len()), (3, 2));
    assert_eq!((kept[0].subject().as_str(), kept[0].text().trim()), ("Año", ".dot"));
    assert_eq!(kept[0].recipients(), ["b@example.org"]);
}

#[test]
fn a_databases_clock_can_be_moved() {
    let db = Postgres::shared().database();
    store::Db::open(&db.url).unwrap();
    db.set_clock("2020-01-01T00:00:00Z");
    db.shift_clock("1 day");
    db.shift_clock("25 hours");
    assert_eq!(db.now().format("%F %H").to_string(), "2020-01-03 01");
}
