//! Situations that several tests start from.

use serde_json::{Value, json};

use crate::support::*;

pub const EXHAUSTED: &str = "/bulk?action=resume&state=needs_review&reason=retries_exhausted&destination=crm";
pub const RECEIPTS: &str = r#"receipts = { kind = "dsn", secret = "$SECRET" }"#;

/// Operations `S-0` and on ran out of retries while the CRM was down. It works again.
pub fn outage(rig: &Rig, count: usize) -> Vec<String> {
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(429)));
    let ids = (0..count).map(|number| rig.begin(&event(format!("S-{number}")))).collect();
    until("the outage to hold them all", || {
        rig.db.count("operations WHERE reason = 'retries_exhausted'") == count as i64
    });
    rig.crm.on_write.usually(CrmMove::Ok);
    ids
}

/// Confirms a preview, and gives the address of the job's page.
#[track_caller]
pub fn start_bulk(browser: &Browser, preview: &str) -> String {
    browser.submit(preview, &[]).expect(303).header("location").unwrap().to_owned()
}

/// Waits until nothing of a job waits, and gives its page.
#[track_caller]
pub fn ended(rig: &Rig, browser: &Browser, job: &str) -> Reply {
    until("the job to end", || rig.db.count("bulk_items WHERE state = 'waiting'") == 0);
    rig.settled_effects();
    browser.get(job).expect(200)
}

pub fn report(rig: &Rig, message: &str) -> Value {
    let bearer = format!("Bearer {SECRET}");
    rig.browser()
        .request("POST", "/receipts/mail", &[("Authorization", &bearer)], message.as_bytes())
        .expect(200)
        .json()
}

/// A bounce of a mail that was not ours.
pub const STRANGERS_BOUNCE: &str = "From: MAILER-DAEMON@example.org\r\n\
    Content-Type: multipart/report; report-type=delivery-status; boundary=b\r\n\r\n\
    --b\r\nContent-Type: text/plain\r\n\r\nIt failed.\r\n\
    --b\r\nContent-Type: message/delivery-status\r\n\r\nReporting-MTA: dns; mx.example.org\r\n\r\n\
    Final-Recipient: rfc822; stranger@example.org\r\nAction: failed\r\nStatus: 5.1.1\r\n\
    Diagnostic-Code: smtp; 550 <b>No such user</b>\r\n\r\n--b--\r\n";

/// A workflow for each shape that has a page or a button of its own.
const SHAPES: [(&str, &str); 3] = [
    (
        "lines",
        r#"{ name = "task", destination = "crm", for_each = "event.lines", when = "item != 0", body = { ref = "{{ reference }}" } }"#,
    ),
    ("later", r#"{ name = "task", destination = "crm", after = "3d", body = { ref = "{{ reference }}" } }"#),
    (
        "drafted",
        r#"{ name = "draft", destination = "writer", prompt = "{{ event.message }}" },
        { name = "task", destination = "crm", body = { text = "{{ stages.draft.fields.text }}", ref = "{{ reference }}" } }"#,
    ),
];

fn with_shapes(setup: Setup) -> Setup {
    let setup = setup.set("destinations.writer", "kind = \"model\"\nbase_url = \"$CRM_URL\"\nmodel = \"a-model\"");
    SHAPES.into_iter().fold(setup, |setup, (name, stages)| {
        let source = "source = { kind = \"bearer\", secret = \"$SECRET\" }\nkey = [\"/request_id\"]";
        setup.set(&format!("workflows.{name}"), &format!("{source}\nstages = [{stages}]"))
    })
}

/// An installation at rest with something on every page. Each field is an operation's id, but for `job`.
pub struct Scene {
    pub rig: Rig,
    pub refused: String,
    pub unknown: String,
    pub awaiting: String,
    pub conflict: String,
    pub keyless: String,
    pub incomplete: String,
    pub bounced: String,
    pub handed_off: String,
    pub with_items: String,
    pub waiting: String,
    pub drafted: String,
    pub undrafted: String,
    pub job: String,
    /// The path of an unused one-time link.
    pub invitation: String,
    /// An event's id, and the digest of the file that came with it.
    pub upload: (String, String),
}

impl Scene {
    pub fn new() -> Self {
        Self::with(|setup| setup)
    }

    pub fn with(change: impl FnOnce(Setup) -> Setup) -> Self {
        let html = concat!(
            "html = '<p>Hello {{ event.contact.name }}</p>'\nattachments = [{ path = '",
            env!("CARGO_MANIFEST_DIR"),
            "/clippy.toml' }]"
        );
        let rig =
            Rig::start(change(with_shapes(Setup::default().crm(LOOKUP).mail(RECEIPTS).approval().stage(1, html))));
        let (ops, approver) = (rig.sign_in("ops"), rig.sign_in("approver"));
        rig.account("spare");
        rig.account_with("everything", &["operator", "approver", "manager", "admin"]);
        let held = outage(&rig, 6);
        let job = start_bulk(&ops, &format!("/bulk?action=resume&id={}&id={}", held[0], held[1]));
        let (awaiting, bounced, handed_off) = (held[0].clone(), held[1].clone(), held[2].clone());
        ended(&rig, &ops, &job);
        approver.submit(&action(&bounced, "mail", "approve"), &[]).expect(303);
        rig.reach(&bounced, "completed");
        report(&rig, &rig.mail.messages()[0].report("contact@example.org", Report::Failed));
        report(&rig, STRANGERS_BOUNCE);
        ops.submit(&action(&handed_off, "task", "hand-off"), &[("to", "spare"), ("note", "Yours today.")]).expect(303);

        rig.crm.on_write.next([CrmMove::Refuse(Answer::text(401, "The token has expired"))]);
        let refused = rig.begin(&event("R-1"));
        rig.held(&refused, "refused");
        rig.crm.on_write.next([CrmMove::LoseRequest]);
        let unknown = rig.begin(&event("U-1"));
        rig.held(&unknown, "outcome_unknown");
        let conflict = rig.begin(&event("K-1"));
        rig.reach(&conflict, "awaiting_approval");
        rig.deliver(&changed("K-1", "/message", "Thank you very much.")).expect(422);
        let keyless = rig.begin(&event(Value::Null));
        let incomplete = rig.begin(&changed("M-1", "/contact/email", "not an address"));
        rig.held(&incomplete, "missing_data");
        let refusal = CrmMove::Refuse(Answer::status(422));
        let [with_items, waiting, drafted, undrafted] = [
            ("lines", "L-1", Some(refusal.clone()), "needs_review"),
            ("later", "W-1", None, "waiting"),
            ("drafted", "D-1", Some(CrmMove::Refuse(Answer::completion("A draft."))), "awaiting_approval"),
            ("drafted", "D-2", Some(refusal), "needs_review"),
        ]
        .map(|(workflow, key, cue, state)| {
            rig.crm.on_write.next(cue);
            let id = rig.begin_in(workflow, &json!({ "request_id": key, "lines": [0, 1, 2], "message": "Hello" }));
            rig.reach(&id, state);
            rig.settled_effects();
            id
        });
        let (content_type, body) = crate::senders::multipart(
            "b",
            &[("name=\"request_id\"", b"F-1"), ("name=\"photo\"; filename=\"cup.png\"", b"PNG")],
        );
        let headers = [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", &content_type)];
        rig.browser().request("POST", "/hooks/later", &headers, &body).expect(200);
        rig.browser().request("POST", "/hooks/later", &[], &body).expect(401);
        let stored = &rig
            .db
            .rows("SELECT id, data::json #>> '{photo,sha256}' AS digest FROM events WHERE data LIKE '%cup.png%'")[0];
        let upload = (stored["id"].as_str().unwrap().to_owned(), stored["digest"].as_str().unwrap().to_owned());
        rig.settled_effects();
        let invited = rig.run(&["user", "invite", "invited", "--email", "invited@example.com", "--role", "manager"]);
        Self {
            invitation: super::links::path_of(&invited.ok()),
            upload,
            rig,
            with_items,
            waiting,
            drafted,
            undrafted,
            refused,
            unknown,
            awaiting,
            conflict,
            keyless,
            incomplete,
            bounced,
            handed_off,
            job,
        }
    }
}

/// The default event, with one value replaced.
pub fn changed(key: &str, pointer: &str, value: &str) -> Value {
    let mut event = event(key);
    *event.pointer_mut(pointer).unwrap() = json!(value);
    event
}
