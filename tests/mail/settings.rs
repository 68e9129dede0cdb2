//! What the settings of sources, mail servers and receipts come to.

use definition::{DestinationKind, Provider, Receipts, Smtp, Tls};

use super::*;

fn with_mail(lines: &str) -> Setup {
    only_mail().without("destinations.mail").mail("kind = 'smtp'").mail(lines)
}

fn smtp(lines: &str) -> Smtp {
    let config = parse(&with_mail(lines)).unwrap();
    let DestinationKind::Smtp(smtp) = &config.destinations["mail"].kind else { panic!("not smtp") };
    smtp.clone()
}

#[test]
fn a_provider_brings_its_server_and_its_user_name() {
    for (lines, expected) in [
        ("provider = 'postmark'", ("smtp.postmarkapp.com", 587, Tls::Starttls, "key")),
        ("provider = 'resend'", ("smtp.resend.com", 465, Tls::Implicit, "resend")),
        ("provider = 'sendgrid'\nport = 587", ("smtp.sendgrid.net", 587, Tls::Starttls, "apikey")),
        ("provider = 'mailgun'\nusername = 'shop'", ("smtp.mailgun.org", 465, Tls::Implicit, "shop")),
        ("host = 'mail.test'\nusername = 'shop'", ("mail.test", 465, Tls::Implicit, "shop")),
    ] {
        let smtp = smtp(&format!("{lines}\npassword = 'key'"));
        assert_eq!((&*smtp.host, smtp.port, smtp.tls, smtp.login.as_ref().unwrap().username.expose()), expected);
    }
    let implied = smtp("host = 'mail.test'\nreceipts = { kind = 'mailgun', secret = 's' }");
    assert_eq!(implied.provider, Some(Provider::Mailgun));
}

#[test]
fn a_mailbox_is_read_over_tls_unless_told_otherwise() {
    let lines = "host = 'mail.test'\nreceipts = { kind = 'imap', host = 'imap.test', username = 'a', password = 'b' }";
    let Some(Receipts::Imap(imap, every)) = smtp(lines).mailing.receipts else { panic!("not imap") };
    assert_eq!((imap.port, imap.tls, &*imap.folder.unwrap(), every.as_secs()), (993, Tls::Implicit, "INBOX", 60));
}

#[test]
fn a_mistake_is_named() {
    let server = |lines: &str| with_mail(&format!("host = 'mail.test'\n{lines}"));
    for (setup, complaint) in [
        (with_mail("host = 'mail.test:587'"), "no scheme and no port"),
        (with_mail("provider = 'resend'"), "needs `password`"),
        (with_mail("provider = 'mailgun'\npassword = 'key'"), "needs `username`"),
        (server("provider = 'resend'\nreceipts = { kind = 'mailgun', secret = 's' }"), "make them agree"),
        (server("lookup = { token = 't' }"), "postmark"),
        (server("return_path = 'Shop <a@example.com>'"), "bare mail address"),
        (server("ca_file = 'Cargo.toml'"), "holds no certificate"),
        (server("ca_file = 'absent.pem'"), "cannot be read"),
        (server("receipts = { kind = 'dsn', secret = [] }"), "at least one secret"),
        (server("receipts = { kind = 'imap', secret = 's' }"), "unknown key"),
        (only_mail().workflow("source = { kind = 'github', secret = 's', tolerance = '1m' }"), "signs no time"),
    ] {
        let error = parse(&setup).unwrap_err().to_string();
        assert!(error.starts_with("line ") && error.contains(complaint), "{error}");
    }
}
