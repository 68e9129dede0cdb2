//! XOAUTH2 and the Sent folder, against a real Postfix and a real Dovecot.

use std::{
    fs,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

use serde_json::json;

use crate::mail::{
    fronts::breaking_proxy,
    real_servers::{SENDER, make_maildir, put},
    *,
};

/// Only the latest token that it gave is good.
struct Issuer {
    server: Listener,
    latest: Arc<AtomicUsize>,
}

impl Issuer {
    fn start() -> Self {
        let latest = Arc::new(AtomicUsize::new(1));
        let own = latest.clone();
        let server = service(move |request| {
            let good = format!("token-{}", own.load(SeqCst));
            let is_good = String::from_utf8_lossy(&request.body).split('&').any(|it| it == format!("token={good}"));
            let answer = match request.path() {
                "/token" => json!({ "access_token": good }),
                "/foreign" => json!({ "access_token": "of-another-tenant" }),
                _ => json!({ "active": is_good.to_string(), "email": SENDER }),
            };
            Some(Answer::json(200, &answer))
        });
        Self { server, latest }
    }
}

/// Postfix asks Dovecot about tokens, and files a copy of each mail in a folder that Dovecot marks as Sent.
fn hosted(issuer: &Issuer) -> (Postfix, Dovecot, Port) {
    let (postfix, sasl, port) = (Postfix::start(), Port::reserve(), Port::reserve());
    ["", ".Enviados"].iter().for_each(|folder| make_maildir(&postfix, folder));
    let etc = postfix.folder.path().join("etc");
    let introspection = "introspection_mode = post\nforce_introspection = yes\nusername_attribute = email\n\
                         active_attribute = active\nactive_value = true\n";
    fs::write(etc.join("oauth2"), format!("introspection_url = {}/look\n{introspection}", address_of(&issuer.server)))
        .unwrap();
    let dovecot = Dovecot::start_with(
        &postfix,
        &format!(
            "auth_mechanisms = xoauth2\npassdb {{\n driver = oauth2\n mechanisms = xoauth2\n args = {}/oauth2\n}}\n\
             service auth {{\n inet_listener {{\n address = 127.0.0.1\n port = {}\n }}\n}}\n\
             service anvil {{\n unix_listener anvil-auth-penalty {{\n mode = 0\n }}\n}}\n\
             namespace {{\n inbox = yes\n mailbox Enviados {{\n special_use = \\Sent\n }}\n}}\n",
            etc.display(),
            sasl.number
        ),
    );
    let append = |name: &str, text: String| {
        fs::write(etc.join(name), fs::read_to_string(etc.join(name)).unwrap() + &text).unwrap()
    };
    append(
        "main.cf",
        format!(
            "always_bcc = copy@example.com\n\
             virtual_mailbox_maps = inline:{{ {CONTACT}={CONTACT}/, {SENDER}={SENDER}/, copy@example.com={SENDER}/.Enviados/ }}\n"
        ),
    );
    append(
        "master.cf",
        format!(
            "127.0.0.1:{} inet n - n - - smtpd -o smtpd_sasl_auth_enable=yes -o smtpd_sasl_type=dovecot \
             -o smtpd_sasl_path=inet:127.0.0.1:{} -o smtpd_client_restrictions=permit_sasl_authenticated,reject\n",
            port.number, sasl.number
        ),
    );
    Ran::of(Command::new("/usr/sbin/postfix").arg("-c").arg(&etc).arg("reload"), "").ok();
    until("the new port", || port.is_open());
    (postfix, dovecot, port)
}

#[test]
fn a_token_signs_in_to_both_and_the_sent_folder_settles_a_lost_250() {
    let issuer = Issuer::start();
    let (postfix, dovecot, port) = hosted(&issuer);
    let proxy = breaking_proxy(port.number, |reply| reply.contains("queued as"));
    let oauth = |path: &str| {
        format!(
            "oauth = {{ token_url = '{}{path}', client_id = 'a', client_secret = 'b' }}",
            address_of(&issuer.server)
        )
    };
    let rig = Rig::start(only_mail().mail(&format!(
        "preset = 'microsoft-365'\ntenant = 'a'\nmailbox = '{SENDER}'\nport = {}\nrate = {{ calls = 100, per = '1s' }}\n{}\n\
         sent_folder = {{ host = '127.0.0.1', port = {}, tls = 'none', first = '300ms' }}\n\
         receipts = {{ kind = 'imap', every = '500ms' }}",
        proxy.port(),
        oauth("/token"),
        dovecot.port.number
    )));
    let said = rig.run(&["check"]).ok();
    assert!(
        said.contains("accepts the credentials") && said.contains("the Sent folder can be read: Enviados"),
        "{said}"
    );
    assert!(said.contains("the folder of reports can be read") && postfix.mailbox(CONTACT).is_empty(), "{said}");

    rig.reload(|setup| setup.without("destinations.mail.receipts"));
    for number in 1..=2 {
        let made = attempts(&rig.reach(&rig.begin(&event(number)), "completed"), 0);
        assert_eq!([&made[0], &made[made.len() - 1]], ["send:unknown", "lookup:found"], "{made:?}");
        until("the mail to arrive", || postfix.mailbox(CONTACT).len() == number);
        // Both servers now refuse the token that is in hand.
        issuer.latest.fetch_add(1, SeqCst);
    }

    rig.reload(|setup| setup.mail(&oauth("/foreign")));
    let id = rig.begin(&event("S-3"));
    rig.held(&id, "refused");
    assert!(details(&rig, &id)[0].starts_with("535 "), "{:?}", details(&rig, &id));
    let said = rig.run(&["check"]).failed();
    assert!(said.contains("the mail server: 535") && said.contains("refused the sign-in"), "{said}");
    assert!(!rig.log().contains("of-another-tenant") && !said.contains("of-another-tenant"));
}

#[test]
fn a_refresh_token_that_rotates_serves_both_smtp_and_imap() {
    let issuer = Issuer::start();
    let (postfix, dovecot, port) = hosted(&issuer);
    let proxy = breaking_proxy(port.number, |reply| reply.contains("queued as"));
    let (latest, generation) = (issuer.latest.clone(), AtomicUsize::new(0));
    let rotating = service(move |request| {
        let good = format!("refresh_token=refresh-{}", generation.load(SeqCst));
        if !String::from_utf8_lossy(&request.body).split('&').any(|it| it == good) {
            return Some(Answer::json(400, &json!({ "error": "invalid_grant" })));
        }
        let (access, next) = (latest.load(SeqCst), generation.fetch_add(1, SeqCst) + 1);
        let tokens = json!({ "access_token": format!("token-{access}"), "refresh_token": format!("refresh-{next}") });
        Some(Answer::json(200, &tokens))
    });
    let rig = Rig::start(only_mail().mail(&format!(
        "preset = 'google-workspace'\nmailbox = '{SENDER}'\nhost = '127.0.0.1'\nport = {}\n\
         oauth = {{ token_url = '{}', client_id = 'a', client_secret = 'b', refresh_token = 'refresh-0' }}\n\
         sent_folder = {{ host = '127.0.0.1', port = {}, tls = 'none', first = '300ms' }}",
        proxy.port(),
        address_of(&rotating),
        dovecot.port.number
    )));
    for number in 1..=2 {
        let made = attempts(&rig.reach(&rig.begin(&event(number)), "completed"), 0);
        assert_eq!([&made[0], &made[made.len() - 1]], ["send:unknown", "lookup:found"], "{made:?}");
        until("the mail to arrive", || postfix.mailbox(CONTACT).len() == number);
        issuer.latest.fetch_add(1, SeqCst);
    }
}

#[test]
fn an_empty_sent_folder_proves_nothing_and_verify_finds_a_late_copy() {
    let postfix = Postfix::start();
    ["", ".Sent"].iter().for_each(|folder| make_maildir(&postfix, folder));
    let dovecot = Dovecot::start(&postfix);
    let rig = Rig::start(only_mail().mail(&format!(
        "sent_folder = {{ host = '127.0.0.1', port = {}, tls = 'none', username = '{SENDER}', password = '{PASSWORD}', \
         attempts = 2, first = '100ms' }}",
        dovecot.port.number
    )));
    rig.mail.on_message.next([MailMove::LoseReply]);
    let id = rig.begin(&event("S-1"));
    assert_eq!(attempts(&rig.held(&id, "outcome_unknown"), 0), ["send:unknown", "lookup:absent", "lookup:absent"]);
    (0..250).for_each(|at| put(&postfix, ".Sent", &format!("other-{at}"), "Subject: Another\r\n\r\nText\r\n"));
    rig.sign_in("ops").submit(&action(&id, "mail", "verify"), &[]).expect(303);
    until("a third look-up", || attempts(&rig.held(&id, "outcome_unknown"), 0)[1..] == ["lookup:absent"; 3]);

    let mail = mail_of(&rig, &id);
    let renamed = String::from_utf8_lossy(&mail.raw).replace(&mail.message_id(), "replaced@example.net");
    ["1", "2"].iter().for_each(|name| put(&postfix, ".Sent", name, &renamed));
    rig.sign_in("ops").submit(&action(&id, "mail", "verify"), &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (0, 1));
}
