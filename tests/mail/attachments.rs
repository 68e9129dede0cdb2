//! What a mail carries besides its words: files, a reply address, blind copies, and people's names.

use std::sync::Mutex;

use serde_json::json;

use super::*;

const PHOTO: &[u8] = b"\x89PNG\r\n\x00\xff\n.\r\nend";

fn upload(rig: &Rig, key: &str, name: &str, bytes: &[u8]) -> String {
    let fields = [
        ("request_id", key),
        ("contact[id]", "C-08"),
        ("contact[name]", "Ana"),
        ("contact[email]", CONTACT),
        ("message", "Hi"),
    ];
    let part = |(name, value)| format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n");
    let head = format!("--b\r\nContent-Disposition: form-data; name=\"photo\"; filename=\"{name}\"\r\n\r\n");
    let body = [fields.map(part).concat().as_bytes(), head.as_bytes(), bytes, b"\r\n--b--\r\n"].concat();
    let headers =
        [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", "multipart/form-data; boundary=b")];
    let answer = rig.browser().request("POST", "/hooks/campaign", &headers, &body).expect(200).json();
    answer["operation"]["id"].as_str().unwrap().to_owned()
}

#[test]
fn an_upload_goes_whole_with_a_blind_copy_and_is_erased_with_its_contact() {
    let stage = "reply_to = 'Desk <desk@example.com>'\nbcc = ['archive@example.com']\nhtml = '<p>Hi</p>'\n\
                 attachments = [{ file = 'event.photo' }, { file = 'event.other', optional = true, name = '{{ event.x }}' }]";
    let rig = Rig::start(only_mail().stage(0, stage));
    let id = upload(&rig, "S-1", "../taza ñ.png", PHOTO);
    rig.reach(&id, "completed");
    let mail = mail_of(&rig, &id);

    assert_eq!(mail.attachments(), [(".._taza ñ.png".to_owned(), "image/png".to_owned(), PHOTO.to_vec())]);
    assert_eq!(mail.recipients(), [CONTACT, "archive@example.com"]);
    assert_eq!((mail.header("Bcc"), mail.header("Reply-To").unwrap().as_str()), (None, "Desk <desk@example.com>"));
    assert_eq!(rig.db.count("files"), 1);
    rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08"]).ok();
    assert_eq!(rig.db.count("files"), 0);
}

#[test]
fn too_much_or_no_file_holds_the_operation_before_any_effect() {
    let rig =
        Rig::start(Setup::default().mail("attachments_mb = 1").stage(1, "attachments = [{ file = 'event.photo' }]"));
    let large = upload(&rig, "S-1", "large.png", &vec![b'x'; 1_000_001]);
    let mut text = event("S-2");
    text["photo"] = json!("https://example.com/cup.png");

    for (id, words) in
        [(large, "1.1 MB"), (rig.begin(&text), "neither an uploaded file"), (rig.begin(&event("S-3")), "photo")]
    {
        rig.held(&id, "missing_data");
        assert!(rig.sign_in("ops").get(&format!("/operations/{id}/decide")).text().contains(words), "{words}");
    }
    assert_eq!(rig.settled_effects(), (0, 0));
}

#[test]
fn an_event_cannot_attach_another_events_file_by_describing_it() {
    let rig = Rig::start(only_mail().stage(0, "attachments = [{ file = 'event.photo' }]"));
    rig.reach(&upload(&rig, "S-1", "cup.png", PHOTO), "completed");
    let mut other = event("S-2");
    other["photo"] = json!(rules::File::new(PHOTO).described("cup.png".into(), "image/png".into()));

    rig.held(&rig.begin(&other), "missing_data");
    assert_eq!(rig.settled_effects(), (0, 1));
}

#[test]
fn an_event_cannot_attach_another_stages_fixed_file_by_describing_it() {
    let setup = only_mail().stage(0, "attachments = [{ file = 'event.photo' }]").set(
        "workflows.staff",
        "source = { kind = 'bearer', secret = '$SECRET' }\nkey = ['/id']\n\
         stages = [{ name = 'mail', destination = 'mail', from = 'a@example.com', to = 'b@example.com', \
         subject = 'Pay', text = 'Here.', attachments = [{ path = 'pay.txt' }] }]",
    );
    let rig = Rig::new(setup);
    rig.write("pay.txt", "Salaries");
    rig.account("ops");
    rig.serve();
    let mut describing = event("S-1");
    describing["photo"] = json!(rules::File::new(&b"Salaries"[..]).described("a.txt".into(), "text/plain".into()));

    rig.held(&rig.begin(&describing), "missing_data");
    assert_eq!((rig.db.count("files"), rig.settled_effects()), (1, (0, 0)));
}

#[test]
fn a_mail_that_is_cut_off_before_its_dot_was_not_sent() {
    let rig = Rig::new(only_mail().mail("timeout = '50s'").stage(0, "attachments = [{ path = 'large.bin' }]"));
    // More than the sockets' buffers hold, so that the write itself fails.
    rig.write("large.bin", "x".repeat(6_000_000));
    rig.account("ops");
    rig.serve();
    rig.mail.on_session.next([SessionMove::Close(Phase::Body)]);

    let operation = rig.reach(&rig.begin(&event("S-1")), "completed");
    assert_eq!(attempts(&operation, 0), ["send:not_applied", "send:confirmed"]);
    assert_eq!(rig.settled_effects(), (0, 1));
}

#[test]
fn a_fixed_file_is_frozen_with_what_is_approved_and_can_only_be_left_out() {
    let stage = "approval = true\nattachments = [{ path = 'terms.txt' }, { path = 'terms.txt', name = 'Copy.txt' }]";
    let rig = Rig::new(only_mail().stage(0, stage));
    rig.write("terms.txt", "First\nedition");
    rig.account("ops");
    rig.serve();
    let ids = ["S-1", "S-2"].map(|key| rig.begin(&event(key)));
    ids.iter().for_each(|id| drop(rig.reach(id, "awaiting_approval")));
    rig.write("terms.txt", "Second edition");
    rig.restart();
    let (approver, versions) = (rig.sign_in("approver"), format!("/operations/{}/stages/mail/versions", ids[0]));

    let link = approver.get(&action(&ids[0], "mail", "approve")).attributes(".attachments a", "href").remove(0);
    let opened = approver.get(&link).expect(200);
    assert_eq!((&*opened.body, opened.header("content-type")), ("First\nedition", Some("application/octet-stream")));
    assert_eq!(rig.api().get(&format!("{versions}/1/attachments/2")).expect(200).body, "First\nedition");
    rig.api().get(&format!("{versions}/1/attachments/3")).expect(404);
    let added = json!([rules::File::new(&b"Second edition"[..]).described("a.txt".into(), "text/plain".into())]);
    rig.api().post_json(&versions, &json!({ "content": { "attachments": added } })).expect(422);
    rig.sign_in("ops")
        .submit(&action(&ids[1], "mail", "edit"), &[("detach", "1"), ("bcc", "a@example.com")])
        .expect(303);
    assert!(approver.get(&action(&ids[1], "mail", "approve")).texts(".changes del").concat().contains("terms.txt"));
    ids.iter().for_each(|id| drop(approver.submit(&action(id, "mail", "approve"), &[]).expect(303)));

    let file = |name: &str| (name.to_owned(), "text/plain".to_owned(), b"First\nedition".to_vec());
    assert_eq!(mail_of(&rig, &ids[0]).attachments(), [file("terms.txt"), file("Copy.txt")]);
    assert_eq!(mail_of(&rig, &ids[1]).attachments(), [file("Copy.txt")]);
}

fn fetching(billing: &Listener, path: &str, keep: &str) -> Setup {
    (Setup::default().crm(&format!("base_url = '{}'", address_of(billing))).without("workflows.campaign.stages.0.body"))
        .stage(0, &format!("read = {{ path = '{path}' }}\nkeep = {{ pdf = '{keep}' }}"))
        .stage(1, "text = 'Here.'\nattachments = [{ file = 'stages.task.fields.pdf' }]")
        .mail(DSN_RECEIPTS)
}

#[test]
fn a_read_fetches_the_invoice_once_and_a_reissue_carries_the_same() {
    let billing = service(|request| match request.path() {
        "/json" => Some(Answer::json(200, &json!({ "data": BASE64.encode(PHOTO) }))),
        _ => Some(
            Answer::text(200, "%PDF-1.7").header("Content-Disposition", "attachment; filename*=UTF-8''n%C2%BA7.pdf"),
        ),
    });
    let rig = Rig::start(fetching(&billing, "/invoices/7", "file"));
    let id = rig.begin(&event("S-1"));
    let invoice = [("nº7.pdf".to_owned(), "application/pdf".to_owned(), b"%PDF-1.7".to_vec())];
    rig.reach(&id, "completed");
    assert_eq!(mail_of(&rig, &id).attachments(), invoice);

    post_report(&rig, &mail_of(&rig, &id).report(CONTACT, Report::Failed)).expect(200);
    rig.held(&id, "bounced");
    let reissued = rig.sign_in("ops").submit(&format!("/operations/{id}/reissue"), &[]).expect(303);
    let reissue = reissued.header("location").unwrap().rsplit('/').next().unwrap();
    rig.reach(reissue, "awaiting_approval");
    rig.sign_in("approver").submit(&action(reissue, "mail", "approve"), &[]).expect(303);
    assert_eq!((mail_of(&rig, reissue).attachments(), billing.connections()), (invoice.to_vec(), 1));

    rig.reload(|_| fetching(&billing, "/json", "base64:/data"));
    assert_eq!(mail_of(&rig, &rig.begin(&event("S-2"))).attachments()[0].2, PHOTO);
}

#[test]
fn neither_a_202_nor_a_listed_failure_becomes_the_invoice() {
    let failure = |code: &str| Answer::json(200, &json!({ "error": code }));
    let answers = [Answer::text(202, "Soon"), failure("busy"), Answer::text(200, "%PDF-1.7 Sign in")];
    let answers = Mutex::new(answers.into_iter().chain([Answer::text(200, "<h1>Sign in</h1>")]));
    let billing = service(move |_| answers.lock().unwrap().next());
    let rig = Rig::start(fetching(&billing, "/invoices/7", "file").crm(
        "not_applied = [{ status = 200, at = '/error', equals = ['busy'] }]\n\
         refused = [{ status = 200, body_contains = 'Sign in' }]\nretry = { attempts = 3, first = '100ms', max = '100ms' }",
    ));
    assert_eq!(mail_of(&rig, &rig.begin(&event("S-1"))).attachments()[0].2, b"%PDF-1.7 Sign in");
    rig.held(&rig.begin(&event("S-2")), "refused");
    assert_eq!(rig.settled_effects().1, 1);
}

#[test]
fn a_redirect_to_a_file_is_followed_and_credentials_stay_at_their_origin() {
    let key = |request: &HttpRequest| request.header("x-key").unwrap_or("none").to_owned();
    let storage = service(move |request| Some(Answer::text(200, format!("%PDF-{} {}", request.target, key(request)))));
    let away = address_of(&storage);
    let billing = service(move |request| {
        let location = match request.path() {
            "/S-1" => "/moved".to_owned(),
            "/moved" => format!("{away}/7.pdf?was={}", key(request)),
            "/S-2" => away.replace("127.0.0.1", "localhost"),
            same => same.to_owned(),
        };
        Some(Answer::text(302, "").header("Location", location))
    });
    let setup = fetching(&billing, "/{{ event.request_id }}", "file")
        .crm("headers = { X-Key = 'secret' }\nretry = { attempts = 1 }");
    let rig = Rig::start(setup);
    assert_eq!(mail_of(&rig, &rig.begin(&event("S-1"))).attachments()[0].2, b"%PDF-/7.pdf?was=secret none");

    for (key, words) in [("S-2", "not a named host over HTTPS"), ("S-3", "more than 5 times")] {
        let id = rig.begin(&event(key));
        rig.reach(&id, "needs_review");
        assert!(details(&rig, &id)[0].contains(words), "{:?}", details(&rig, &id));
    }
    assert_eq!(storage.connections(), 1);
}

#[test]
fn a_drill_makes_up_the_files_and_plays_the_sent_folder() {
    let billing = service(|_| None);
    let folder =
        format!("sent_folder = {{ host = '127.0.0.1', port = {}, username = 'a', password = 'b' }}", billing.port());
    let rig = Rig::new(fetching(&billing, "/invoices/7", "file").mail(&folder));
    rig.write("event.json", event("S-1").to_string());
    let report = rig.run(&["drill", "--event", "event.json"]).ok();
    assert!(report.contains("A reply lost after the write") && !report.contains("outcome_unknown"), "{report}");
    assert_eq!(billing.connections(), 0);
}

#[test]
fn any_name_gets_its_mail_and_adds_no_recipient() {
    let named = "to = '{{ event.contact.name }} <{{ event.contact.email }}>'\nfrom = '{{ event.contact.name }} <hello@example.com>'";
    let rig = Rig::start(only_mail().stage(0, named));
    let names = [
        "Taller @ Sur",
        "Muñoz, Begoña",
        r#"Bar "El Faro""#,
        r#""A" y "Ñ""#,
        "Ana (ventas) <Sur> [1]; x: y",
        r"A\B",
        "x@example.net, B <b@example.net>",
        r#"a" <x@example.net>, "b"#,
    ];
    for (number, name) in names.into_iter().enumerate() {
        let mut event = event(number);
        event["contact"]["name"] = json!(name);
        let id = rig.begin(&event);
        let ended = rig.reach_where(&id, "its end", |it| it["state"] == "completed" || it["state"] == "needs_review");
        assert_eq!(ended["state"], "completed", "{name}: {:?}", details(&rig, &id));
        let mail = mail_of(&rig, &id);
        let parsed = mail.parsed();
        let to: Vec<_> = parsed.to().unwrap().iter().map(|it| (it.name(), it.address())).collect();
        assert_eq!((mail.recipients(), to), (vec![CONTACT], vec![(Some(name), Some(CONTACT))]));
    }
}
