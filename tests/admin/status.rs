//! The status page, and sending again what failed.

use crate::{
    api::receiver::{Receiver, Response, drained},
    support::*,
};

fn failures(rig: &Rig, count: i64) {
    until("the failures to be recorded", || {
        rig.db.count("dispatches WHERE problem IS NOT NULL AND due_at IS NULL") == count
    });
}

fn gauge(rig: &Rig, name: &str) -> i64 {
    let text = rig.browser().with_header("Authorization", &format!("Bearer {}", rig.token())).get("/metrics").body;
    text.lines().find_map(|line| line.strip_prefix(&format!("constancia_{name} "))).unwrap().parse().unwrap()
}

#[test]
fn it_shows_each_server_the_database_the_last_backup_and_each_mailbox() {
    let closed = Port::reserve();
    let mailbox = format!(
        "receipts = {{ kind = 'imap', host = '127.0.0.1', port = {}, username = 'a', password = 'b' }}",
        closed.number
    );
    let rig = Rig::start(Setup::default().mail(&mailbox));
    let (admin, second) = (rig.sign_in("admin"), rig.serve());
    let servers = || admin.get("/status").expect(200).texts("#servers tbody tr");
    let running = format!("Running {}", env!("CARGO_PKG_VERSION"));
    assert_eq!(
        servers().iter().filter(|row| row.contains(&running) && row.contains("Up to date")).count(),
        2,
        "{:?}",
        servers()
    );
    second.kill();
    let place = second.origin.trim_start_matches("http://");
    rig.db.execute(&format!(
        "UPDATE server_configurations SET seen_at = seen_at - interval '5 minutes' WHERE place LIKE '% {place}'"
    ));
    assert!(
        servers()[1].contains(&format!("{place} Silent")) && servers()[1].ends_with("5 min ago"),
        "{:?}",
        servers()
    );

    let database = || admin.get("/status").texts("#database dd");
    assert!(database()[1].ends_with('B') && database()[2].starts_with("None yet"), "{:?}", database());
    assert_eq!(gauge(&rig, "last_backup_timestamp_seconds"), 0);
    rig.run(&["backup", "one.dump"]).ok();
    assert!(database()[2].contains(" kB") && !database()[2].contains("36 hours"), "{:?}", database());
    assert!(chrono::Utc::now().timestamp().abs_diff(gauge(&rig, "last_backup_timestamp_seconds")) < 120);
    rig.db.execute("UPDATE last_backup SET made_at = made_at - interval '2 days'");
    assert!(database()[2].contains("Over 36 hours old"));

    until("the mailbox to fail", || admin.get("/status").texts("#mailboxes tbody tr")[0].starts_with("mail Failing"));
    assert_eq!(gauge(&rig, "failing_mailboxes"), 1);
}

#[test]
fn failed_callbacks_are_sent_again_under_their_ids_and_a_second_click_adds_nothing() {
    let receiver = Receiver::scripted([410, 410, 410, 410, 200].map(Response::Status));
    let callback = format!("callback = {{ url = '{}', secret = 'whsec_{}' }}", receiver.url(), "A".repeat(32));
    let rig = Rig::start(Setup::default().workflow(&callback));
    let admin = rig.sign_in("admin");
    for key in ["S-1", "S-2", "S-3"] {
        rig.begin(&event(key));
    }
    failures(&rig, 3);
    let page = admin.get("/status");
    assert!(
        page.texts(".failed tbody tr").iter().all(|row| row.contains(": finished Given up") && row.contains("410")),
        "{}",
        page.text()
    );
    assert!(!page.body.contains("part-of-the-secret"));
    assert_eq!(gauge(&rig, "failed_announcements"), 3);

    let (form, first) = (page.form("/status").unwrap(), page.attributes("[name=only]", "value").remove(0));
    admin.send(&form, &[("only", &first)]).expect(303);
    assert_eq!(receiver.wait_for(4)[3].header("webhook-id"), Some(first.as_str()));
    failures(&rig, 3);
    admin.send(&form, &[("only", &first)]).expect(303);
    let of_another_tab = [("only", first.as_str()), ("form_id", "other")];
    assert!(admin.follow(admin.send(&form, &of_another_tab)).text().contains("Nothing was sent"));

    assert!(admin.follow(admin.submit("/status", &[])).text().contains("3 will be sent again"));
    drained(&rig);
    let ids = |requests: &[HttpRequest]| {
        std::collections::BTreeSet::from_iter(requests.iter().map(|it| it.header("webhook-id").unwrap().to_owned()))
    };
    let requests = receiver.requests();
    assert_eq!((requests.len(), ids(&requests[4..])), (7, ids(&requests[..3])));
    assert_eq!(admin.get("/status").texts("#no-failures").len(), 1);
    assert_eq!((rig.db.count("audit WHERE action = 'send_again' AND actor = 'admin'"), rig.effects()), (2, (3, 3)));
}

#[test]
fn a_notification_in_doubt_is_sent_again_by_a_person_but_not_while_it_is_under_way() {
    let chat = Receiver::scripted([Response::Drop, Response::Hang]);
    let rig = Rig::start(Setup::default().set("notifications", &format!("webhook = '{}'", chat.url())));
    let admin = rig.sign_in("admin");
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(422))]);
    rig.begin(&event("S-1"));
    failures(&rig, 1);
    let page = admin.get("/status");
    assert!(page.texts(".failed tbody tr")[0].starts_with("S-1: held May have arrived"), "{}", page.text());

    let form = page.form("/status").unwrap();
    admin.send(&form, &[]).expect(303);
    let requests = chat.wait_for(2);
    assert_eq!(requests[0].body, requests[1].body);
    assert!(admin.get("/status").texts(".failed").is_empty());
    assert!(
        admin.follow(admin.send(&form, &[("listed_at", "2100-01-01T00:00:00Z")])).text().contains("Nothing was sent")
    );
    admin.send(&form, &[("route", "callback:campaign")]).expect(409);
    assert_eq!(chat.requests().len(), 2);
}
