//! The main job, with the configuration in `examples/redmine-postfix`.

use std::{
    io::{self, Read},
    net::{Shutdown, TcpStream},
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

use serde_json::Value;

use super::redmine::Redmine;
use crate::{operating::chromium::Chromium, support::*};

pub const CONFIGURATION: &str = include_str!("../../../examples/redmine-postfix/constancia.toml");
const EVENT: &str = include_str!("../../../examples/redmine-postfix/event.json");

/// Passes everything on, but hangs up on a POST as soon as the server begins to answer it.
fn reply_swallowing_proxy(to: u16, swallowed: Arc<AtomicUsize>) -> Listener {
    let relay = move |mut client: &TcpStream| {
        let mut server = &TcpStream::connect(("127.0.0.1", to))?;
        let mut reader = io::BufReader::new(client);
        let Some(request) = HttpRequest::read(&mut reader)? else { return Ok(()) };
        let headers: String = request.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("{} {} HTTP/1.1\r\n{headers}connection: close\r\n\r\n", request.method, request.target);
        io::copy(&mut head.as_bytes().chain(&request.body[..]), &mut server)?;
        if request.method == "POST" {
            server.read_exact(&mut [0])?;
            swallowed.fetch_add(1, SeqCst);
        } else {
            io::copy(&mut server, &mut client)?;
        }
        client.shutdown(Shutdown::Both)
    };
    Listener::start(0, relay).unwrap()
}

fn curl(rig: &Rig) -> Value {
    let mut curl = Command::new("curl");
    curl.current_dir(&rig.folder).env("no_proxy", "*").args(["-H", &format!("Authorization: Bearer {SECRET}")]);
    curl.args(["--json", "@event.json", &format!("{}/hooks/follow-up", rig.server().origin)]);
    serde_json::from_str(&Ran::of(&mut curl, "").ok()).unwrap()
}

#[test]
fn an_event_becomes_one_issue_and_one_approved_email_though_the_reply_is_lost() {
    let (redmine, postfix, swallowed) = (Redmine::start(), Postfix::start(), Arc::<AtomicUsize>::default());
    let proxy = reply_swallowing_proxy(redmine.port.number, swallowed.clone());
    let setup = (Setup::whole(CONFIGURATION).env("REDMINE_API_KEY", &redmine.key).env("HOOK_SECRET", SECRET))
        .set("server", "listen = '$LISTEN'\npublic_url = '$PUBLIC_URL'")
        .set("destinations.redmine", &format!("base_url = 'http://127.0.0.1:{}'", proxy.port()))
        .set("destinations.postfix", &format!("port = {}", postfix.port.number));
    let rig = Rig::new(setup.clone());
    rig.write("event.json", EVENT);

    // `check` asks the live Redmine, and writes nothing.
    assert!(rig.run(&["check", "--event", "event.json"]).ok().contains("it is searchable"));
    for (mistake, named) in [("reference_field = 7", "field 7"), ("token = 'not-the-key'", "401")] {
        rig.reconfigure(|_| setup.clone().set("destinations.redmine", mistake));
        let said = rig.run(&["check"]).failed();
        assert!(said.contains("destination redmine") && said.contains(named), "{said}");
    }
    rig.reconfigure(|_| setup);
    assert_eq!(redmine.issues().len(), 0);

    rig.account_with("operator", &["operator", "approver"]);
    rig.serve();
    let id = curl(&rig)["operation"]["id"].as_str().unwrap().to_owned();
    let waiting = rig.reach(&id, "awaiting_approval");
    assert_eq!(attempts(&waiting, 0), ["send:unknown", "lookup:found"]);
    let issue = redmine.issues().remove(0);
    assert_eq!(issue["subject"], "Call Panadería Ñandú about S-100");
    assert_eq!(waiting["stages"][0]["external_id"], issue["id"].to_string());
    assert!(postfix.is_idle() && postfix.mailbox("contact@example.org").is_empty());

    let chromium = Chromium::start(&rig.server().origin);
    chromium.sign_in("operator", &action(&id, "mail", "approve"));
    assert!(chromium.text().contains("We have your request S-100"));
    chromium.follow("main form[method=post] .primary");
    let completed = rig.reach(&id, "completed");
    assert!(completed["stages"][1]["acceptance"]["reply"].as_str().unwrap().contains("queued as"));

    assert_eq!(curl(&rig)["outcome"], "duplicate");
    rig.settled_effects();
    until("Postfix to deliver", || postfix.is_idle());
    let mailbox = postfix.mailbox("contact@example.org");
    assert_eq!((swallowed.load(SeqCst), redmine.issues().len(), mailbox.len()), (1, 1, 1), "{}", postfix.log());
    let message = Message { raw: mailbox[0].clone().into_bytes(), ..Message::default() };
    assert!(message.text().contains(&format!("We have opened case {}", issue["id"])), "{}", message.text());
}
