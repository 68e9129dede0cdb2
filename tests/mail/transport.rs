//! TLS and authentication.

use super::{fronts::Certificate, *};

fn through(front: &Listener, tls: &str) -> impl FnOnce(Setup) -> Setup + use<> {
    let lines = format!("port = {}\ntls = '{tls}'\nusername = 'shop'\npassword = '$SECRET'", front.port());
    move |setup| setup.mail(&lines)
}

fn start(rig: &Rig) {
    rig.account("ops");
    rig.restart();
}

#[test]
fn mail_goes_over_either_kind_of_tls_after_signing_in() {
    let (rig, certificate) = (Rig::new(only_mail().mail("ca_file = 'ca.pem'")), Certificate::of("127.0.0.1"));
    rig.write("ca.pem", &certificate.pem);
    for tls in ["implicit", "starttls"] {
        let front = certificate.in_front_of(rig.mail.port(), tls);
        rig.reconfigure(through(&front, tls));
        start(&rig);
        let id = rig.begin(&event(tls));
        assert_eq!(attempts(&rig.reach(&id, "completed"), 0), ["send:confirmed"]);
        assert!(mail_of(&rig, &id).envelope_id().is_some());
    }
    let signing_in = format!("AUTH PLAIN {}", BASE64.encode(format!("\0shop\0{SECRET}").as_bytes()));
    assert_eq!(rig.mail.commands().iter().filter(|command| **command == signing_in).count(), 2);
}

#[test]
fn nothing_is_said_to_a_server_whose_certificate_is_unknown_or_for_another_name() {
    let (unknown, misnamed) = (Certificate::of("127.0.0.1"), Certificate::of("other.test"));
    let rig = Rig::new(only_mail().mail("ca_file = 'ca.pem'\nretry = { attempts = 1 }"));
    rig.write("ca.pem", &misnamed.pem);
    for (certificate, tls) in [(&unknown, "starttls"), (&misnamed, "implicit")] {
        let front = certificate.in_front_of(rig.mail.port(), tls);
        rig.reconfigure(through(&front, tls));
        start(&rig);
        let id = rig.begin(&event(tls));
        assert_eq!(attempts(&rig.held(&id, "retries_exhausted"), 0), ["send:not_applied"]);
        assert!(details(&rig, &id)[0].contains("certificate"), "{:?}", details(&rig, &id));
    }
    assert_eq!(rig.mail.commands(), [""; 0]);
}

#[test]
fn starttls_is_never_given_up() {
    let rig = Rig::start(only_mail().mail("tls = 'starttls'\nusername = 'shop'\npassword = '$SECRET'"));
    let id = rig.begin(&event("not offered"));
    rig.held(&id, "retries_exhausted");
    assert_eq!(details(&rig, &id)[0], "the server does not offer STARTTLS");

    rig.mail.advertise(&["STARTTLS", "AUTH PLAIN"]);
    rig.held(&rig.begin(&event("offered, then refused")), "refused");
    let commands = rig.mail.commands();
    assert!(!commands.iter().any(|command| command.starts_with("AUTH") || command.starts_with("MAIL")), "{commands:?}");
}

#[test]
fn a_refused_password_is_not_kept_and_a_server_without_auth_gets_no_mail() {
    let rig = Rig::start(only_mail().mail("username = 'shop'\npassword = '$SECRET'"));
    let encoded = BASE64.encode(format!("\0shop\0{SECRET}").as_bytes());
    rig.mail.on_session.next([SessionMove::Reply(Phase::Auth, format!("535 5.7.8 Bad {encoded} ({SECRET})"))]);
    let id = rig.begin(&event("S-1"));
    rig.held(&id, "refused");
    assert_eq!(details(&rig, &id), ["535 5.7.8 Bad [secret] ([secret]) (AUTH)"]);

    rig.mail.advertise(&[]);
    rig.held(&rig.begin(&event("S-2")), "retries_exhausted");
    assert_eq!(rig.mail.offered(), 0);
    assert!(!rig.log().contains(SECRET));
}
