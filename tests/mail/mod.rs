//! Sources, sending mail, and delivery reports.

mod amazon;
mod apis;
mod attachments;
pub mod fronts;
mod preview;
mod providers;
mod real_servers;
mod replies;
mod report_forms;
mod reports;
mod sending;
mod sent_folder;
mod settings;
mod sources;
mod transport;

use std::path::Path;

use data_encoding::BASE64;
use definition::{Config, ConfigError};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;

use crate::support::*;

const CONTACT: &str = "contact@example.org";
const DSN_RECEIPTS: &str = r#"receipts = { kind = "dsn", secret = "$SECRET" }"#;
const WEBHOOK_SECRET: &str = "whsec_YSBrZXkgZm9yIHRoZSB0ZXN0cyBvbmx5";

/// The default workflow without its task, so that the mail is stage 0.
fn only_mail() -> Setup {
    Setup::default()
        .without("destinations.crm")
        .without("workflows.campaign.stages.0")
        .stage(0, r#"text = "{{ event.message }}""#)
}

fn event_to(key: &str, address: &str) -> Value {
    let mut event = event(key);
    event["contact"]["email"] = address.into();
    event
}

/// Waits until the operation's mail is at the practice server.
#[track_caller]
fn mail_of(rig: &Rig, id: &str) -> Message {
    wait_for("the mail", || mails_of(rig, id).pop())
}

fn mails_of(rig: &Rig, id: &str) -> Vec<Message> {
    let is_ours = |message: &Message| message.message_id().contains(id.trim_start_matches("op_"));
    rig.mail.messages().into_iter().filter(is_ours).collect()
}

/// The words kept of each attempt.
fn details(rig: &Rig, id: &str) -> Vec<String> {
    let rows = rig.db.rows(&format!("SELECT detail FROM attempts WHERE operation_id = '{id}' ORDER BY number"));
    rows.iter().map(|row| row["detail"].as_str().unwrap_or_default().to_owned()).collect()
}

#[track_caller]
fn post_report(rig: &Rig, report: &str) -> Reply {
    let headers = [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", "message/rfc822")];
    rig.browser().request("POST", "/receipts/mail", &headers, report.as_bytes())
}

fn hmac(key: &[u8], message: &str) -> Vec<u8> {
    Hmac::<sha2::Sha256>::new_from_slice(key).unwrap().chain_update(message).finalize().into_bytes().to_vec()
}

fn webhook_signature(secret: &str, id: &str, time: i64, body: &str) -> String {
    let key = BASE64.decode(secret.trim_start_matches("whsec_").as_bytes()).unwrap();
    format!("v1,{}", BASE64.encode(&hmac(&key, &format!("{id}.{time}.{body}"))))
}

fn unix_now() -> i64 {
    chrono::Utc::now().timestamp()
}

/// For what can be judged without a server.
fn parse(setup: &Setup) -> Result<Config, ConfigError> {
    let text = (setup.text.replace("$LISTEN", "127.0.0.1:1").replace("\"$MAIL_PORT\"", "1"))
        .replace("$PUBLIC_URL", "http://127.0.0.1:1")
        .replace("$CRM_URL", "http://127.0.0.1:1");
    Config::parse(&text, Path::new(env!("CARGO_MANIFEST_DIR")))
}

#[track_caller]
fn post_as_resend(rig: &Rig, event: &Value) {
    let (body, time) = (event.to_string(), unix_now());
    let signature = webhook_signature(WEBHOOK_SECRET, "m", time, &body);
    let headers = [("svix-id", "m"), ("svix-timestamp", &time.to_string()), ("svix-signature", &signature)];
    rig.browser().request("POST", "/receipts/mail", &headers, body.as_bytes()).expect(200);
}

/// An HTTP service on this machine. With no answer, it hangs up.
pub fn service(answer: impl Fn(&HttpRequest) -> Option<Answer> + Send + Sync + 'static) -> Listener {
    let serve = move |mut stream: &std::net::TcpStream| {
        let mut reader = std::io::BufReader::new(stream);
        while let Some(answer) = HttpRequest::read(&mut reader)?.as_ref().and_then(&answer) {
            std::io::Write::write_all(&mut stream, &answer.to_bytes())?;
        }
        Ok(())
    };
    Listener::start(0, serve).unwrap()
}

pub fn address_of(service: &Listener) -> String {
    format!("http://127.0.0.1:{}", service.port())
}
