//! Each way that a send can end, and what a mail looks like on the wire.

use super::*;

const BEFORE_THE_BODY: [Phase; 6] =
    [Phase::Greeting, Phase::Hello, Phase::Auth, Phase::From, Phase::Recipient, Phase::Data];

fn signed_in() -> Setup {
    only_mail().mail("username = 'shop'\npassword = '$SECRET'")
}

#[test]
fn a_250_is_acceptance_and_not_delivery() {
    let rig = Rig::start(only_mail());
    let id = rig.begin(&event("S-1"));
    let stage = rig.reach(&id, "completed")["stages"][0].clone();
    assert_eq!(stage["acceptance"]["reply"], "250 2.0.0 Ok: queued as Q1");
    assert_eq!(stage["delivery"], "unconfirmed");
    let (mail, reference) = (mail_of(&rig, &id), stage["reference"].as_str().unwrap());
    assert_eq!(mail.message_id(), format!("{reference}.v1@example.com"));
    assert_eq!(mail.mail_from, format!("MAIL FROM:<hello@example.com> RET=HDRS ENVID={reference}.v1.a1"));
    assert_eq!(mail.rcpt_to, [format!("RCPT TO:<{CONTACT}> NOTIFY=FAILURE,DELAY ORCPT=rfc822;{CONTACT}")]);
}

#[test]
fn reports_are_asked_for_only_where_they_are_offered() {
    let rig = Rig::start(only_mail().mail(DSN_RECEIPTS).mail("return_path = 'back@example.com'\nehlo_name = 'a.test'"));
    let mail = mail_of(&rig, &rig.begin(&event_to("S-1", "a+b@example.org")));
    assert_eq!(mail.sender(), "back@example.com");
    assert_eq!(mail.rcpt_to, ["RCPT TO:<a+b@example.org> NOTIFY=SUCCESS,FAILURE,DELAY ORCPT=rfc822;a+2Bb@example.org"]);
    assert_eq!(rig.mail.commands()[0], "EHLO a.test");

    rig.mail.advertise(&[]);
    let mail = mail_of(&rig, &rig.begin(&event("S-2")));
    assert_eq!(mail.mail_from, "MAIL FROM:<back@example.com>");
    assert_eq!(mail.rcpt_to, [format!("RCPT TO:<{CONTACT}>")]);
}

#[test]
fn a_passing_failure_before_the_body_is_retried() {
    let rig = Rig::start(signed_in());
    let faults = BEFORE_THE_BODY.map(|at| [SessionMove::Close(at), SessionMove::Reply(at, "451 4.3.0 Later".into())]);
    let odd_replies = [(Phase::Data, "250 Ok"), (Phase::Recipient, "354 Go on"), (Phase::From, "nonsense")];
    let odd_replies = odd_replies.map(|(at, reply)| SessionMove::Reply(at, reply.into()));
    for (number, fault) in faults.into_iter().flatten().chain(odd_replies).enumerate() {
        rig.mail.on_session.next([fault.clone()]);
        let operation = rig.reach(&rig.begin(&event(number)), "completed");
        assert_eq!(attempts(&operation, 0), ["send:not_applied", "send:confirmed"], "{fault:?}");
        assert_eq!(rig.mail.offered(), number + 1, "{fault:?}");
    }
}

#[test]
fn silence_before_the_body_is_not_a_send() {
    let rig = Rig::start(signed_in().mail("timeout = '2s'\ngrace = '30s'\nconcurrency = 8\nretry = { attempts = 1 }"));
    rig.mail.on_session.next(BEFORE_THE_BODY.map(SessionMove::Hang));
    let ids: Vec<_> = (0..BEFORE_THE_BODY.len()).map(|number| rig.begin(&event(number))).collect();
    for id in ids {
        assert_eq!(attempts(&rig.held(&id, "retries_exhausted"), 0), ["send:not_applied"]);
        assert!(details(&rig, &id)[0].ends_with("no reply in time"));
    }
    assert_eq!(rig.mail.offered(), 0);
}

#[test]
fn a_server_that_stays_down_exhausts_the_retries() {
    let rig = Rig::start(only_mail());
    rig.mail.listener.go_down();
    let id = rig.begin(&event("S-1"));
    assert_eq!(attempts(&rig.held(&id, "retries_exhausted"), 0), ["send:not_applied"; 3]);
    assert!(details(&rig, &id)[0].starts_with("connecting to 127.0.0.1:"), "{:?}", details(&rig, &id));
}

#[test]
fn a_5xx_is_held_with_the_servers_words() {
    let rig = Rig::start(signed_in());
    for (number, at) in BEFORE_THE_BODY.into_iter().enumerate() {
        rig.mail.on_session.next([SessionMove::Reply(at, "554-5.7.1 Not\r\n554 5.7.1 from you".into())]);
        let id = rig.begin(&event(number));
        assert_eq!(attempts(&rig.held(&id, "refused"), 0), ["send:not_applied"], "{at:?}");
        assert!(details(&rig, &id)[0].starts_with("554 5.7.1 Not from you ("), "{:?}", details(&rig, &id));
    }
    assert_eq!(rig.mail.offered(), 0);
}

#[test]
fn a_refusal_of_the_dot_proves_that_nothing_was_sent() {
    let rig = Rig::start(only_mail());
    rig.mail.on_message.next([MailMove::Refuse("452 4.3.1 Full".into()), MailMove::Refuse("552 5.3.4 Too big".into())]);
    let id = rig.begin(&event("S-1"));
    assert_eq!(attempts(&rig.held(&id, "refused"), 0), ["send:not_applied"; 2]);
    assert_eq!(details(&rig, &id), ["452 4.3.1 Full", "552 5.3.4 Too big"]);
    assert_eq!(rig.settled_effects(), (0, 0));
}

#[test]
fn without_a_clear_reply_to_the_dot_the_mail_is_never_sent_again() {
    let rig = Rig::start(only_mail().mail("timeout = '5s'"));
    let unclear = ["354 Again", "nonsense"].map(|reply| MailMove::KeepThen(reply.into()));
    for (number, fault) in
        [MailMove::LoseReply, MailMove::LoseMessage, MailMove::Hang].iter().chain(&unclear).enumerate()
    {
        rig.mail.on_message.next([fault.clone()]);
        let operation = rig.held(&rig.begin(&event(number)), "outcome_unknown");
        assert_eq!(attempts(&operation, 0), ["send:unknown"], "{fault:?}");
        assert!(operation["stages"][0]["acceptance"].is_null());
    }
    assert_eq!((rig.settled_effects(), rig.mail.offered()), ((0, 4), 5));
}

#[test]
fn a_sender_that_wakes_after_its_deadline_writes_nothing() {
    let rig = Rig::start(only_mail().mail("timeout = '4s'\ngrace = '60s'\nretry = { attempts = 1 }"));
    rig.mail.on_session.next([SessionMove::Hold(Phase::Data)]);
    let id = rig.begin(&event("S-1"));
    until("DATA", || rig.mail.commands().iter().any(|command| command == "DATA"));
    rig.server().freeze();
    until("the deadline", || rig.db.count("attempts WHERE started_at + interval '5 seconds' < db_now()") == 1);
    rig.mail.release();
    rig.server().signal(Signal::SIGCONT);
    assert_eq!(attempts(&rig.held(&id, "retries_exhausted"), 0), ["send:not_applied"]);
    assert_eq!(rig.mail.offered(), 0);
}

#[test]
fn one_refused_recipient_stops_the_mail_for_all() {
    let rig = Rig::start(only_mail().stage(0, "cc = ['gone@example.org']"));
    rig.mail.refuse_recipient("gone@example.org", "550 5.1.1 No such user");
    let id = rig.begin(&event("S-1"));
    rig.held(&id, "refused");
    assert_eq!(details(&rig, &id), ["550 5.1.1 No such user (RCPT TO:<gone@example.org>)"]);
    assert!(!rig.mail.commands().contains(&"DATA".to_owned()));
}

#[test]
fn an_address_outside_ascii_needs_smtputf8() {
    let rig = Rig::start(only_mail());
    let mail = mail_of(&rig, &rig.begin(&event_to("S-1", "begoña@example.org")));
    assert!(mail.mail_from.contains(" SMTPUTF8"));
    assert_eq!(mail.recipients(), ["begoña@example.org"]);

    rig.mail.advertise(&["8BITMIME"]);
    let id = rig.begin(&event_to("S-2", "begoña@example.org"));
    rig.held(&id, "refused");
    assert!(details(&rig, &id)[0].contains("SMTPUTF8"));
}

#[test]
fn an_events_text_stays_text() {
    let stage = "subject = '{{ event.subject }}'\nhtml = '<p>{{ event.message }}</p>'\n\
                 cc = ['\"Muñoz, Begoña\" <copy@example.org>', 'CONTACT@example.org']";
    let rig = Rig::start(only_mail().stage(0, stage));
    let long = "x".repeat(3000);
    let message = format!("año\r.\rMAIL FROM:<a@example.net>\n.\n--=_constancia--\n{long}\n.");
    let subjects =
        [("¿Sí?\r\nBcc: a@example.net", "¿Sí? Bcc: a@example.net"), ("=?utf-8?q?x?=", "=?utf-8?q?x?="), (&long, &long)];
    for (number, (given, shown)) in subjects.into_iter().enumerate() {
        let mut event = event(number);
        (event["subject"], event["message"]) = (given.into(), message.as_str().into());
        let mail = mail_of(&rig, &rig.begin(&event));
        assert_eq!(mail.recipients(), [CONTACT, "copy@example.org"]);
        assert_eq!(mail.subject(), shown);
        assert_eq!(mail.text().replace("\r\n", "\n"), message.replace('\r', "\n"));
        assert_eq!(mail.parsed().cc().unwrap().first().unwrap().name(), Some("Muñoz, Begoña"));
        assert!(mail.parsed().body_html(0).unwrap().contains("&lt;a@example.net&gt;"));
        let raw = String::from_utf8(mail.raw).unwrap();
        assert!(raw.split("\r\n").all(|line| line.is_ascii() && line.len() <= 998 && !line.contains(['\r', '\n'])));
    }
}
