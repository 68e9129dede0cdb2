//! Mail through Microsoft Graph and Resend's API, each played by a stand-in written from its documentation.

use std::sync::{Arc, Mutex};

use serde_json::json;

use super::*;

fn through(destination: &str) -> Setup {
    let more = format!(
        "bcc = 'archive@example.com'\nattachments = [{{ path = '{}/clippy.toml' }}]",
        env!("CARGO_MANIFEST_DIR")
    );
    (only_mail().without("destinations.mail").mail(destination).stage(0, &more))
        .mail("retry = { attempts = 3, first = '200ms', max = '200ms' }\nrate = { calls = 100, per = '1s' }")
}

#[derive(Default)]
struct Mailbox {
    drafts: Vec<Message>,
    sent: Vec<usize>,
    /// What goes wrong next: the end of the request's path, and whether it takes effect before the line is cut.
    fault: Option<(&'static str, bool)>,
}

fn graph(mailbox: &mut Mailbox, request: &HttpRequest) -> Option<Answer> {
    if request.path() == "/token" {
        return Some(Answer::json(200, &json!({ "access_token": "token-1" })));
    }
    assert_eq!(
        (request.header("authorization"), request.header("prefer")),
        (Some("Bearer token-1"), Some(r#"IdType="ImmutableId""#))
    );
    let fault = mailbox.fault.take_if(|(path, _)| request.method == "POST" && request.path().ends_with(*path));
    let path = request.path().replace("%40", "@");
    let answer = match path.strip_prefix("/users/hello@example.com/").unwrap().split('/').collect::<Vec<_>>()[..] {
        _ if fault.is_some_and(|(_, takes_effect)| !takes_effect) => return None,
        ["messages"] => {
            mailbox.drafts.push(Message { raw: BASE64.decode(&request.body).unwrap(), ..Message::default() });
            Answer::json(201, &json!({ "id": format!("AA/{}", mailbox.drafts.len() - 1) }))
        }
        ["messages", id, "send"] => {
            mailbox.sent.push(id.strip_prefix("AA%2F").unwrap().parse().unwrap());
            Answer::text(202, "")
        }
        ["mailFolders", "sentitems", "messages"] => {
            let ids = mailbox.sent.iter().map(|at| (at, format!("<{}>", mailbox.drafts[*at].message_id())));
            let found = ids.filter(|(_, id)| request.query("$filter") == Some(format!("internetMessageId eq '{id}'")));
            let found = found.map(|(at, id)| json!({ "id": format!("AA/{at}"), "internetMessageId": id }));
            Answer::json(200, &json!({ "value": found.collect::<Vec<_>>() }))
        }
        _ => Answer::json(200, &json!({})),
    };
    fault.is_none().then_some(answer)
}

#[test]
fn graph_sends_a_draft_once_whichever_reply_is_lost() {
    let mailbox = Arc::new(Mutex::new(Mailbox::default()));
    let own = mailbox.clone();
    let server = service(move |request| graph(&mut own.lock().unwrap(), request));
    let rig = Rig::start(through(&format!(
        "preset = 'microsoft-graph'\ntenant = 'a'\nmailbox = 'hello@example.com'\nbase_url = '{0}'\n\
         oauth = {{ token_url = '{0}/token', client_id = 'id', client_secret = 'secret' }}\n\
         lookup = {{ attempts = 1, first = '100ms' }}",
        address_of(&server)
    )));
    assert!(rig.run(&["check"]).ok().contains("accepts the credentials"));
    let cases: [(_, _, &[&str]); 4] = [
        (None, "completed", &["send:confirmed"]),
        (Some(("/messages", true)), "completed", &["send:not_applied", "send:confirmed"]),
        (Some(("/send", true)), "completed", &["send:unknown", "lookup:found"]),
        (Some(("/send", false)), "needs_review", &["send:unknown", "lookup:absent"]),
    ];
    for (number, (fault, state, expected)) in cases.into_iter().enumerate() {
        mailbox.lock().unwrap().fault = fault;
        let operation = rig.reach(&rig.begin(&event(number)), state);
        assert_eq!(attempts(&operation, 0), expected);
        assert_eq!(operation["stages"][0]["delivery"], "unconfirmed");
    }
    rig.settled_effects();
    let mailbox = mailbox.lock().unwrap();
    assert_eq!(mailbox.sent, [0, 2, 3]);
    assert_eq!(
        (mailbox.drafts[0].header("Bcc").unwrap(), mailbox.drafts[0].attachments().len()),
        ("archive@example.com".into(), 1)
    );
}

#[test]
fn resends_api_gets_the_same_key_and_body_again_and_waits_out_its_quota() {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = requests.clone();
    let server = service(move |request| {
        let mut seen = seen.lock().unwrap();
        seen.push((request.header("idempotency-key").unwrap().to_owned(), request.json()));
        match seen.len() {
            1 => None,
            2 => Some(Answer::json(409, &json!({ "name": "concurrent_idempotent_requests" }))),
            3 => Some(Answer::json(200, &json!({ "id": "e-1" }))),
            _ => Some(Answer::json(429, &json!({ "name": "daily_quota_exceeded" }))),
        }
    });
    let receipts = format!("receipts = {{ kind = 'resend', secret = '{WEBHOOK_SECRET}' }}");
    let rig = Rig::start(through(&format!(
        "preset = 'resend-api'\ntoken = 'key'\nbase_url = '{}'\n{receipts}",
        address_of(&server)
    )));
    let id = rig.begin(&event("S-1"));
    let operation = rig.reach(&id, "completed");
    assert_eq!(attempts(&operation, 0), ["send:unknown", "send:unknown", "send:confirmed"]);
    assert_eq!(operation["stages"][0]["acceptance"]["reply"], "HTTP 200 OK");
    let sent = requests.lock().unwrap().clone();
    assert!(sent.iter().all(|request| *request == sent[0]));
    let body = &sent[0].1;
    assert_eq!([&body["bcc"][0], &body["attachments"][0]["filename"]], ["archive@example.com", "clippy.toml"]);

    let data = json!({ "to": [CONTACT], "tags": { "constancia": body["tags"][0]["value"] } });
    post_as_resend(&rig, &json!({ "type": "email.delivered", "data": data }));
    assert_eq!(rig.operation(&id)["stages"][0]["recipients"][0]["delivery"], "delivered");

    rig.begin(&event("S-2"));
    until("the long wait", || rig.db.count("operations WHERE due_at > db_now() + interval '50 minutes'") == 1);
}

#[test]
fn init_writes_a_valid_file_for_each_way_to_send() {
    let rig = Rig::new(only_mail());
    for way in ["microsoft-365", "microsoft-graph", "google-workspace", "resend-api", "ses", "brevo"] {
        let file = format!("{way}.toml");
        rig.run(&["--config", &file, "init", "--mail", way]).ok();
        let said = rig.run(&["--config", &file, "check", "--offline"]).ok();
        assert!(said.contains("Sent folder") || said.contains("a delivery report"), "{said}");
    }
}

#[test]
fn a_listed_failure_in_a_200_is_no_acceptance_unless_it_may_be_an_echo() {
    let answers = Mutex::new(vec!["Busy", "Suppressed", "Suppressed"].into_iter());
    let server =
        service(move |_| Some(Answer::json(200, &json!({ "id": "e", "is": answers.lock().unwrap().next()? }))));
    let rig = Rig::start(through(&format!(
        "kind = 'mail_api'\nbase_url = '{}'\ncreate = {{ path = '/emails', id = '/id' }}\n\
         not_applied = [{{ status = 200, at = '/is', equals = ['Busy'] }}]\n\
         refused = [{{ status = 200, body_contains = 'Suppressed' }}]",
        address_of(&server)
    )));
    assert_eq!(attempts(&rig.held(&rig.begin(&event(1)), "refused"), 0), ["send:not_applied"; 2]);
    let mut quoting = event(2);
    quoting["message"] = json!("Suppressed");
    assert_eq!(attempts(&rig.held(&rig.begin(&quoting), "outcome_unknown"), 0), ["send:unknown"]);
}

#[test]
fn a_draft_whose_sending_cannot_connect_was_not_sent() {
    let port = Port::reserve();
    let listener = std::net::TcpListener::bind(("127.0.0.1", port.number)).unwrap();
    let address = listener.local_addr().unwrap();
    let saves_one_draft = std::thread::spawn(move || {
        let (stream, _) = listener.accept().unwrap();
        drop(listener);
        // A process that another test is starting can hold the socket for a moment.
        until("the port to close", || std::net::TcpStream::connect(address).is_err());
        HttpRequest::read(&mut std::io::BufReader::new(&stream)).unwrap();
        let saved = Answer::json(201, &json!({ "id": "d" })).header("Connection", "close");
        std::io::Write::write_all(&mut &stream, &saved.to_bytes()).unwrap();
    });
    let rig = Rig::start(through(&format!(
        "kind = 'mail_api'\nbase_url = 'http://127.0.0.1:{}'\ncreate = {{ path = '/drafts', id = '/id' }}\n\
             send_draft = '/drafts/{{id}}/send'",
        port.number
    )));
    let ended = |operation: &Value| operation["stages"][0]["attempts"][0]["outcome"].is_string();
    assert_eq!(attempts(&rig.reach_where(&rig.begin(&event(1)), "its end", ended), 0)[0], "send:not_applied");
    saves_one_draft.join().unwrap();
}

#[test]
fn staff_are_notified_through_a_mail_api() {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = requests.clone();
    let server = service(move |request| {
        seen.lock().unwrap().push((request.header("idempotency-key").is_some(), request.json()));
        Some(Answer::json(200, &json!({ "id": "e-1" })))
    });
    let setup = through(&format!("preset = 'resend-api'\ntoken = 'key'\nbase_url = '{}'", address_of(&server)));
    let notifying = "destination = 'mail'\nfrom = 'constancia@example.com'\ndigest_every = '100ms'";
    let rig = Rig::start(setup.stage(0, "approval = true").set("notifications", notifying));
    rig.account("approver");
    let id = rig.begin(&event("S-1"));

    let (has_key, body) = wait_for("the notification", || requests.lock().unwrap().pop());
    assert!(has_key && body["text"].as_str().unwrap().contains(&id), "{body}");
    assert_eq!([&body["to"][0], &body["headers"]["Auto-Submitted"]], ["approver@example.com", "auto-generated"]);
}
