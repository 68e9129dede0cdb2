//! A real Postfix writes the reports, and a real Dovecot serves them.

use std::{
    fs,
    os::unix::fs::{MetadataExt, chown},
    path::PathBuf,
    process::Command,
    sync::Mutex,
};

use super::{
    fronts::{Certificate, breaking_proxy},
    *,
};

pub const SENDER: &str = "hello@example.com";

fn reading(smtp_port: u16, imap_port: u16) -> Setup {
    let mailbox = format!(
        "kind = 'imap'\nhost = '127.0.0.1'\nport = {imap_port}\ntls = 'none'\n\
         username = '{SENDER}'\npassword = '{PASSWORD}'\nevery = '500ms'"
    );
    only_mail().mail(&format!("port = {smtp_port}")).set("destinations.mail.receipts", &mailbox)
}

fn servers() -> (Postfix, Dovecot) {
    let postfix = Postfix::start();
    make_maildir(&postfix, "");
    let dovecot = Dovecot::start(&postfix);
    (postfix, dovecot)
}

fn maildir(postfix: &Postfix) -> PathBuf {
    postfix.folder.path().join("mail").join(SENDER)
}

pub fn make_maildir(postfix: &Postfix, folder: &str) {
    let owner = fs::metadata(postfix.folder.path().join("mail")).unwrap();
    for part in ["", "new", "cur", "tmp"].map(|part| maildir(postfix).join(folder).join(part)) {
        fs::create_dir_all(&part).unwrap();
        chown(part, Some(owner.uid()), Some(owner.gid())).unwrap();
    }
}

pub fn put(postfix: &Postfix, folder: &str, name: &str, message: &str) {
    let at = |part| maildir(postfix).join(folder).join(part).join(name);
    fs::write(at("tmp"), message).unwrap();
    fs::rename(at("tmp"), at("new")).unwrap();
}

#[track_caller]
fn reach_delivery(rig: &Rig, id: &str, delivery: &str) -> Value {
    rig.reach_where(id, delivery, |operation| operation["stages"][0]["delivery"] == delivery)
}

#[track_caller]
fn await_problem(rig: &Rig, words: &str) {
    until(words, || rig.db.count(&format!("mailboxes WHERE problem LIKE '%{words}%'")) == 1);
}

#[test]
fn one_mail_is_delivered_and_another_bounces_with_two_servers_reading() {
    let (postfix, dovecot) = servers();
    put(&postfix, "", "1.personal", "From: a@example.org\nSubject: Lunch\n\nAt two?\n");
    let rig = Rig::start(reading(postfix.port.number, dovecot.port.number));
    rig.serve();
    let (known, unknown) = (rig.begin(&event("S-1")), rig.begin(&event_to("S-2", "no+body@example.org")));

    let delivered = reach_delivery(&rig, &known, "delivered");
    assert_eq!(delivered["state"], "completed");
    assert!(delivered["stages"][0]["acceptance"]["reply"].as_str().unwrap().starts_with("250 2.0.0 Ok: queued as "));
    let bounced = reach_delivery(&rig, &unknown, "bounced");
    assert_eq!(
        [&bounced["reason"], &bounced["stages"][0]["recipients"][0]["address"]],
        ["bounced", "no+body@example.org"]
    );

    until("the mailbox to be read to its end", || rig.db.count("mailboxes WHERE last_uid = 3") == 1);
    assert_eq!((rig.db.count("receipts"), postfix.mailbox(CONTACT).len()), (2, 1));
    assert_eq!(fs::read_dir(maildir(&postfix).join("new")).unwrap().count(), 3, "nothing is moved or marked");
    post_report(&rig, "").expect(404);
}

#[test]
fn a_swallowed_250_is_settled_by_the_real_report() {
    let (postfix, dovecot) = servers();
    let proxy = breaking_proxy(postfix.port.number, |reply| reply.contains("queued as"));
    let rig = Rig::start(reading(proxy.port(), dovecot.port.number));
    let operation = reach_delivery(&rig, &rig.begin(&event("S-1")), "delivered");
    assert_eq!(operation["state"], "completed");
    assert!(operation["stages"][0]["acceptance"].is_null());
    rig.settled_effects();
    until("Postfix to be idle", || postfix.is_idle());
    assert_eq!(rig.db.value("SELECT outcome FROM attempts"), "unknown");
    assert_eq!((proxy.connections(), postfix.mailbox(CONTACT).len()), (1, 1));
}

#[test]
fn a_recipient_refused_by_postfix_is_held_in_its_words() {
    let postfix = Postfix::start();
    let rig = Rig::start(only_mail().mail(&format!("port = {}", postfix.strict_port.number)));
    let id = rig.begin(&event_to("S-1", "nobody@example.org"));
    rig.held(&id, "refused");
    assert!(details(&rig, &id)[0].starts_with("550 5.1.1 <nobody@example.org>"), "{:?}", details(&rig, &id));
}

/// Adds two ports that take mail only after TLS and a sign-in, which Dovecot checks.
fn secure(postfix: &Postfix, dovecot: &Dovecot, certificate: &Certificate) -> [(&'static str, Port); 2] {
    let (sasl, ports) = (Port::reserve(), [("implicit", Port::reserve()), ("starttls", Port::reserve())]);
    let append = |path: &Path, text: &str| fs::write(path, fs::read_to_string(path).unwrap() + text).unwrap();
    let (etc, dovecot_conf) = (postfix.folder.path().join("etc"), dovecot.folder.path().join("dovecot.conf"));
    let listener =
        format!("service auth {{\n inet_listener {{\n address = 127.0.0.1\n port = {}\n }}\n}}\n", sasl.number);
    append(&dovecot_conf, &format!("auth_mechanisms = plain login\n{listener}"));
    Ran::of(Command::new("/usr/bin/doveadm").arg("-c").arg(dovecot_conf).arg("reload"), "").ok();

    fs::write(etc.join("chain.pem"), format!("{}{}", certificate.key_pem, certificate.pem)).unwrap();
    append(&etc.join("master.cf"), "tlsmgr unix - - n 1000? 1 tlsmgr\n");
    for (tls, port) in &ports {
        let options = [
            format!("smtpd_tls_wrappermode={}", if *tls == "implicit" { "yes" } else { "no" }),
            format!("smtpd_sasl_mechanism_filter={}", if *tls == "implicit" { "plain" } else { "login" }),
            format!("smtpd_tls_chain_files={}/chain.pem", etc.display()),
            format!("smtpd_sasl_path=inet:127.0.0.1:{}", sasl.number),
            "smtpd_tls_security_level=encrypt -o smtpd_sasl_auth_enable=yes -o smtpd_sasl_type=dovecot".to_owned(),
            "smtpd_client_restrictions=permit_sasl_authenticated,reject".to_owned(),
        ];
        let service = format!("127.0.0.1:{} inet n - n - - smtpd -o {}\n", port.number, options.join(" -o "));
        append(&etc.join("master.cf"), &service);
    }
    Ran::of(Command::new("/usr/sbin/postfix").arg("-c").arg(etc).arg("reload"), "").ok();
    until("the new ports", || sasl.is_open() && ports.iter().all(|(_, port)| port.is_open()));
    ports
}

#[test]
fn postfix_takes_mail_after_tls_and_a_sign_in() {
    let ((postfix, dovecot), certificate) = (servers(), Certificate::of("127.0.0.1"));
    let login = format!("ca_file = 'ca.pem'\nusername = '{SENDER}'\npassword = '{PASSWORD}'");
    let rig = Rig::new(reading(postfix.port.number, dovecot.port.number).mail(&login));
    rig.write("ca.pem", &certificate.pem);
    rig.account("ops");
    let ports = secure(&postfix, &dovecot, &certificate);
    for (tls, port) in &ports {
        rig.reconfigure(|setup| setup.mail(&format!("tls = '{tls}'\nport = {}", port.number)));
        rig.restart();
        reach_delivery(&rig, &rig.begin(&event(*tls)), "delivered");
    }
    rig.settled_effects();
    rig.reconfigure(|setup| setup.mail("password = 'a wrong password'"));
    rig.restart();
    let id = rig.begin(&event("S-3"));
    rig.held(&id, "refused");
    assert!(details(&rig, &id)[0].starts_with("535 5.7.8 "), "{:?}", details(&rig, &id));
    assert_eq!(postfix.mailbox(CONTACT).len(), 2);
}

#[test]
fn no_report_is_lost_to_a_restart_or_to_new_uids() {
    let (postfix, dovecot) = servers();
    let rig = Rig::start(reading(postfix.port.number, dovecot.port.number).mail("port = '$MAIL_PORT'"));
    let ids = ["S-1", "S-2", "S-3"].map(|key| rig.begin(&event(key)));
    let reports = ids.each_ref().map(|id| mail_of(&rig, id).report(CONTACT, Report::Delivered));
    rig.settled_effects();
    for number in 0..250 {
        put(&postfix, "", &format!("{number}.personal"), "From: a@example.org\n\nHello.\n");
    }
    put(&postfix, "", "300.report", &reports[0]);
    reach_delivery(&rig, &ids[0], "delivered");

    rig.kill();
    let attachment = format!("{}\r\n", "x".repeat(70)).repeat(30_000);
    put(&postfix, "", "301.report", &reports[1].replace("--part--", &format!("--part\r\n\r\n{attachment}--part--")));
    rig.serve();
    reach_delivery(&rig, &ids[1], "delivered");
    until("the mailbox to be read to its end", || rig.db.count("mailboxes WHERE last_uid = 252") == 1);

    rig.kill();
    let is_gone = |name: &str| name.ends_with("personal") || name.contains("uidlist") || name.contains(".index");
    for file in ["", "new"].into_iter().flat_map(|part| fs::read_dir(maildir(&postfix).join(part)).unwrap()).flatten() {
        if is_gone(file.file_name().to_str().unwrap()) {
            fs::remove_file(file.path()).unwrap();
        }
    }
    put(&postfix, "", "302.report", &reports[2]);
    rig.serve();
    reach_delivery(&rig, &ids[2], "delivered");
    until("the mailbox to be read again", || rig.db.count("mailboxes WHERE last_uid = 3") == 1);
    assert_eq!(rig.db.count("receipts"), 3);
}

#[test]
fn no_report_is_lost_to_a_broken_connection_or_a_failing_database() {
    let (postfix, dovecot) = servers();
    let breaks = Mutex::new(vec!["BODY[]", "BODY[HEADER"]);
    let proxy = breaking_proxy(dovecot.port.number, move |reply| {
        breaks.lock().unwrap().pop_if(|next| reply.contains(*next)).is_some()
    });
    let rig = Rig::start(reading(postfix.port.number, proxy.port()));
    rig.db.execute("CREATE TRIGGER broken BEFORE INSERT ON receipts EXECUTE FUNCTION refuse_change()");
    let id = rig.begin(&event("S-1"));
    await_problem(&rig, "database");
    assert_eq!(rig.db.value("SELECT last_uid FROM mailboxes"), 0);
    assert_eq!(rig.log().matches("the connection to the IMAP server failed").count(), 2);
    rig.db.execute("DROP TRIGGER broken ON receipts");
    until("the problem to pass", || rig.db.count("mailboxes WHERE problem IS NULL AND last_uid = 1") == 1);
    assert_eq!(rig.db.value("SELECT operation_id FROM receipts"), *id);
}

#[test]
fn a_mailbox_is_read_over_tls_and_says_why_when_it_is_not() {
    let (postfix, dovecot) = servers();
    make_maildir(&postfix, ".Devoluci&APM-n");
    let certificate = Certificate::of("127.0.0.1");
    let rig = Rig::new(reading(postfix.port.number, dovecot.port.number));
    rig.write("ca.pem", &certificate.pem);
    rig.account("ops");
    let change = |lines: &str| {
        rig.reconfigure(|setup| setup.set("destinations.mail.receipts", lines));
        rig.restart();
    };
    change("tls = 'starttls'");
    await_problem(&rig, "refused STARTTLS");
    let fronts = ["implicit", "starttls"].map(|tls| (tls, certificate.in_front_of(dovecot.port.number, tls)));
    change(&format!("port = {}", fronts[1].1.port()));
    await_problem(&rig, "certificate");
    change("ca_file = 'ca.pem'\nfolder = 'Absent'");
    await_problem(&rig, "refused the folder: Mailbox doesn");
    let mail = Message { raw: b"Subject: Not ours\r\n\r\n".into(), ..Message::default() };
    for (count, (tls, front)) in (1..).zip(&fronts) {
        rig.kill();
        put(&postfix, ".Devoluci&APM-n", tls, &mail.report(&format!("{tls}@example.org"), Report::Failed));
        change(&format!("tls = '{tls}'\nport = {}\nfolder = 'Devolución'", front.port()));
        until("the report", || rig.db.count("receipts") == count);
    }
    change("password = 'a wrong password'");
    await_problem(&rig, "refused the sign-in: %Authentication failed.");
    assert!(rig.sign_in("admin").get("/destinations").text().contains("refused the sign-in"));
    assert!(!rig.log().contains("a wrong password") && !rig.log().contains(PASSWORD));
}
