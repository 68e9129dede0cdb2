//! Replies and reports that are easy to misread.

use std::{
    io::{BufRead, BufReader, Write},
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
};

use serde_json::json;

use super::*;

#[test]
fn the_code_of_a_reply_decides_whatever_its_text() {
    let endings: [(&[u8], &str); 5] = [
        (b"250\r\n", "confirmed"),
        (b"250 Aceptado, se\xf1or\0\r\n", "confirmed"),
        (b"250-\r\n250 \n", "confirmed"),
        (b"554 No, se\xf1or\r\n", "not_applied"),
        (b"250-Yes\r\n554 No\r\n", "unknown"),
    ];
    let mail_number = AtomicUsize::new(0);
    let terse = Listener::start(0, move |mut stream| {
        stream.write_all(b"220\r\n")?;
        let mut is_body = false;
        for line in BufReader::new(stream).lines() {
            let line = line?;
            stream.write_all(match &*line {
                "." => endings[mail_number.fetch_add(1, SeqCst)].0,
                _ if is_body => continue,
                "DATA" => b"354\r\n",
                _ if line.starts_with("EHLO") => b"250-a.test\r\n250-   \r\n250-\r\n250 \xff\r\n",
                _ => b"250\r\n",
            })?;
            is_body = line == "DATA";
        }
        Ok(())
    });
    let terse = terse.unwrap();
    let rig = Rig::start(only_mail().mail(&format!("port = {}", terse.port())));
    for (number, (_, outcome)) in endings.into_iter().enumerate() {
        let ended = |operation: &Value| operation["stages"][0]["attempts"][0]["outcome"].is_string();
        assert_eq!(
            attempts(&rig.reach_where(&rig.begin(&event(number)), outcome, ended), 0),
            [format!("send:{outcome}")]
        );
    }
}

#[test]
fn a_listed_5xx_is_a_limit_that_passes() {
    let rig =
        Rig::start(only_mail().mail("provider = 'resend'\nnot_applied = [{ status = 554, body_contains = 'Busy' }]"));
    let replies = ["550 Too many requests. You can only make 10 requests per second.", "554 Busy", "550 No"];
    rig.mail.on_message.next(replies.map(|reply| MailMove::Refuse(reply.into())));
    assert_eq!(attempts(&rig.held(&rig.begin(&event("S-1")), "refused"), 0), ["send:not_applied"; 3]);
}

#[test]
fn accepted_mail_is_delivered_bounced_or_unreported_in_any_order() {
    use Report::*;
    let rig = Rig::start(only_mail().mail(DSN_RECEIPTS));
    let forwarded = "forward@example.org";
    let stories: [&[(&str, Report)]; 5] = [
        &[(CONTACT, Delivered), (CONTACT, Failed)],
        &[(CONTACT, Failed), (CONTACT, Delivered)],
        &[(CONTACT, Delivered), (forwarded, Delayed), (forwarded, Delivered)],
        &[(CONTACT, Delayed)],
        &[],
    ];
    for (number, reports) in stories.into_iter().enumerate() {
        let id = rig.begin(&event(number));
        rig.reach(&id, "completed");
        reports
            .iter()
            .for_each(|(to, kind)| drop(post_report(&rig, &mail_of(&rig, &id).report(to, *kind)).expect(200)));
    }
    let (figures, manager) = (rig.api().get("/metrics").json(), rig.sign_in("manager"));
    for (figure, count) in [("mail_accepted", 5), ("mail_delivered", 1), ("mail_bounced", 2), ("mail_unreported", 2)] {
        let listed = manager.get(&format!("/reports/rows?figure={figure}")).expect(200).texts("tbody tr").len();
        assert_eq!((&figures[figure], listed), (&json!(count), count), "{figure}");
    }
}
