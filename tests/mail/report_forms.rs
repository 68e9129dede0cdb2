//! The shapes in which mail servers write their reports.

use intake::receipts::{RecipientOutcome, dsn};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use rules::Delivery;

const KEY: &str = "cst-0123456789abcdefghijklmn-Second-mail.v2";

/// `returned` is a whole MIME part.
fn report(fields: &str, returned: &str) -> String {
    format!(
        "From: MAILER-DAEMON@example.org\nContent-Type: multipart/report; report-type=delivery-status;\n boundary=b\n\n\
         --b\n\nSorry.\n--b\ncontent-type: Message/Delivery-Status\n\n{fields}\n--b\n{returned}\n--b--\n"
    )
}

fn read(message: &str) -> Vec<RecipientOutcome> {
    dsn::read(message.as_bytes()).unwrap()
}

fn said(fields: &str) -> Vec<String> {
    let readings = read(&report(&format!("Reporting-MTA: dns; mx.test\n\n{fields}"), ""));
    readings.iter().map(|it| format!("{} {}", it.recipient, it.delivery)).collect()
}

#[test]
fn the_action_decides() {
    for (action, delivery) in [
        ("delivered", Some(Delivery::Delivered)),
        ("Relayed (to a server without DSN)", Some(Delivery::Relayed)),
        ("expanded", Some(Delivery::Relayed)),
        ("delayed", Some(Delivery::Delayed)),
        ("FAILED", Some(Delivery::Bounced)),
        ("expired", Some(Delivery::Bounced)),
        ("deliverable", None),
    ] {
        let expected = Vec::from_iter(delivery.map(|delivery| format!("a@example.org {delivery}")));
        assert_eq!(
            said(&format!("Final-Recipient: rfc822; a@example.org\nAction: {action}\nStatus: 4.4.7\n")),
            expected
        );
    }
}

#[test]
fn fields_come_in_any_order_case_and_spacing() {
    let both = ["a@example.org bounced", "b@example.org delayed"];
    for fields in [
        "Action: failed\nFinal-Recipient: rfc822;a@example.org\n\n\nAction: delayed\nFinal-Recipient: rfc822;b@example.org",
        "final-recipient: RFC822; <a@example.org>\naction:failed\nfinal-recipient: b@example.org\naction: delayed",
        "Final-Recipient: rfc822;\n\ta@example.org\nAction: failed\n \nOriginal-Recipient: rfc822;b@example.org\nAction: delayed",
    ] {
        assert_eq!(said(fields), both, "{fields}");
    }
    let folded =
        "Final-Recipient: rfc822; a@example.org\nAction: failed\nDiagnostic-Code: smtp; 550 No:\n  user: a; sorry";
    assert_eq!(read(&report(folded, ""))[0].detail, "550 No: user: a; sorry");
}

#[test]
fn a_report_is_the_same_however_it_was_saved() {
    let clean = report("Reporting-MTA: dns; mx.test\n\nFinal-Recipient: a@example.org\nAction: failed\n", "");
    let ends = ["\r\n", "\r", "\r\r\n"].map(|end| clean.replace('\n', end));
    let starts =
        ["\u{feff}", "\n", "From MAILER-DAEMON Thu Jan 15 10:05:02 2026\n"].map(|start| format!("{start}{clean}"));
    assert_eq!(read(&clean).len(), 1);
    for saved in ends.iter().chain(&starts) {
        assert_eq!(read(saved), read(&clean), "{saved:?}");
    }
}

#[test]
fn the_envelope_id_comes_first_and_then_the_returned_message_id() {
    let failure = "\nFinal-Recipient: rfc822; a@example.org\nAction: failed\n";
    let named =
        |message: String| read(&message)[0].tag.clone().map(|it| (it.stage.to_string(), it.version, it.attempt));
    let returning =
        |kind: &str, id: &str| format!("Content-Type: {kind}\n\nMessage-Id:\n <{id}@example.com>\n\nHello.");
    let ours = |attempt| Some(("Second-mail".to_owned(), 2, attempt));

    let by_envelope = format!("Original-Envelope-Id: {KEY}.a7\n{failure}");
    assert_eq!(named(report(&by_envelope, &returning("message/rfc822", KEY))), ours(Some(7)));
    let foreign_envelope = format!("Original-Envelope-Id: a-relays-own\n{failure}");
    for kind in ["message/rfc822", "text/rfc822-headers", "message/global-headers"] {
        assert_eq!(named(report(&foreign_envelope, &returning(kind, KEY))), ours(None), "{kind}");
    }
    let answering = |returned: &str| format!("In-Reply-To: <{KEY}@example.com>\n{}", report(failure, returned));
    assert_eq!(named(answering("")), ours(None));
    assert_eq!(named(answering(&returning("message/rfc822", "another"))), None);

    let whole = report(failure, &returning("message/rfc822", KEY));
    assert_eq!(named(whole[..whole.len() - 10].to_owned()), ours(None), "cut short");
}

#[test]
fn what_only_talks_about_a_mail_is_no_report() {
    let bounce =
        report(&format!("Original-Envelope-Id: {KEY}.a1\n\nFinal-Recipient: a@example.org\nAction: failed"), "");
    for message in [
        String::new(),
        format!(
            "Auto-Submitted: auto-replied\nIn-Reply-To: <{KEY}@example.com>\n\nFinal-Recipient: a@example.org\nAction: failed"
        ),
        format!("Content-Type: multipart/mixed; boundary=c\n\n--c\nContent-Type: message/rfc822\n\n{bounce}\n--c--\n"),
        bounce.replace("Delivery-Status", "disposition-notification"),
    ] {
        assert_eq!(read(&message), [], "{message}");
    }
}

#[test]
fn a_persons_mail_is_not_worth_downloading() {
    for (headers, expected) in [
        ("From: a@example.org\r\nContent-Type: multipart/report;\r\n report-type=delivery-status\r\n\r\n", true),
        ("From: Mail System <MAILER-DAEMON@example.org>\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n", true),
        ("Return-Path: <>\r\nFrom: system@example.org\r\n\r\n", true),
        ("Return-Path: <a@example.org>\r\nFrom: a@example.org\r\nContent-Type: multipart/mixed\r\n\r\n", false),
        ("\r\n", false),
    ] {
        assert_eq!(dsn::may_be_report(headers.as_bytes()), expected, "{headers}");
    }
}

/// Anyone can write to the mailbox, so no message may stop its reader.
#[test]
fn a_damaged_or_endless_report_does_no_harm() {
    let fields = "Original-Envelope-Id: a-relays-own\n\nFinal-Recipient: a@example.org\nAction: failed\n";
    let whole = report(fields, "Content-Type: message/rfc822\n\nMessage-Id: <a@b>\n\nHello.");
    let pieces = ["\n", "\n\n", "\0", "ñ", "--b\n", "--b--", ":", ";", "<", " ", "Content-Transfer-Encoding: base64\n"];
    let mut random = StdRng::seed_from_u64(3464);
    for round in 0..5000 {
        let mut damaged = whole.clone().into_bytes();
        for _ in 0..round % 4 {
            let at = random.random_range(0..damaged.len());
            let until = damaged.len().min(at + random.random_range(0..30));
            damaged.splice(at..until, pieces[random.random_range(0..pieces.len())].bytes());
        }
        damaged.truncate(random.random_range(0..2 * whole.len()));
        dsn::may_be_report(&damaged);
        assert!(dsn::read(&damaged).unwrap_or_default().iter().all(|reading| reading.tag.is_none()));
    }
    let two_types = ["text/rfc822-headers", "message/rfc822"].map(|kind| format!("Content-Type: {kind}\n"));
    let [first, last] = [[0, 1], [1, 0]].map(|[a, b]| format!("{}{}\n", two_types[a], two_types[b]));
    for layer in
        [&first, &last, "Content-Type: message/rfc822\n\n", "Content-Type: multipart/mixed; boundary=c\n\n--c\n"]
    {
        assert_eq!(read(&report(fields, &layer.repeat(30_000))).len(), 1);
    }
}
