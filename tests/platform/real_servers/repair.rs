//! An outage, and then a mended template, against a real Redmine.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use practice::{Answer, HttpRequest, Listener};

use super::{redmine::Redmine, story::CONFIGURATION};
use crate::support::*;

const ISSUE: &str = "workflows.follow-up.stages.0.body.issue";

/// Answers 503 while `is_down`, as the web server in front of a stopped Redmine does, and counts the writes that it fails.
fn gateway(to: u16, is_down: Arc<AtomicBool>, failed: Arc<AtomicUsize>) -> Listener {
    let relay = move |mut client: &TcpStream| {
        let Some(request) = HttpRequest::read(&mut io::BufReader::new(client))? else { return Ok(()) };
        if is_down.load(SeqCst) {
            failed.fetch_add(usize::from(request.method == "POST"), SeqCst);
            return client.write_all(&Answer::status(503).to_bytes());
        }
        let mut server = &TcpStream::connect(("127.0.0.1", to))?;
        let headers: String = request.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("{} {} HTTP/1.1\r\n{headers}connection: close\r\n\r\n", request.method, request.target);
        io::copy(&mut head.as_bytes().chain(&request.body[..]), &mut server)?;
        io::copy(&mut server, &mut client)?;
        client.shutdown(Shutdown::Both)
    };
    Listener::start(0, relay).unwrap()
}

#[test]
fn an_outage_and_a_typo_each_end_with_one_issue_for_every_request() {
    let (redmine, is_down, failed) = (Redmine::start(), Arc::new(AtomicBool::new(true)), Arc::<AtomicUsize>::default());
    let gateway = gateway(redmine.port.number, is_down.clone(), failed.clone());
    let settings = format!(
        "base_url = 'http://127.0.0.1:{}'\nconcurrency = 1\nlookup.attempts = 2\nlookup.first = '200ms'",
        gateway.port()
    );
    let setup = (Setup::whole(CONFIGURATION).env("REDMINE_API_KEY", &redmine.key).env("HOOK_SECRET", SECRET))
        .set("server", "listen = '$LISTEN'\npublic_url = '$PUBLIC_URL'")
        .set("destinations.redmine", &settings)
        .without("workflows.follow-up.stages.1");
    let rig = Rig::start(setup.clone());
    let (ops, approver) = (rig.sign_in("ops"), rig.sign_in("approver"));
    let remedy = |words: &str| {
        let inbox = ops.get("/");
        let at = inbox.texts(".incident .button").iter().position(|it| it == words).unwrap();
        inbox.attributes(".incident .button", "href").remove(at)
    };

    (0..12).for_each(|key| drop(rig.begin_in("follow-up", &event(key))));
    until("a rest and a failed try", || rig.db.count("outages WHERE tries > 1") == 1);
    let doubts = failed.load(SeqCst);
    assert!((5..=6).contains(&doubts), "{doubts} sends went into the outage");
    is_down.store(false, SeqCst);
    rig.until_count(12 - doubts, "state = 'completed'");
    rig.until_count(doubts, "reason = 'outcome_unknown'");
    ops.submit(&remedy("Resolve all"), &[("note", "Redmine was stopped.")]).expect(303);
    rig.until_count(doubts, "state = 'awaiting_approval'");
    approver.submit("/bulk?action=approve", &[]).expect(303);
    rig.until_count(12, "state = 'completed'");
    assert_eq!(redmine.issues().len(), 12);

    rig.reload(|setup| {
        setup.without(&format!("{ISSUE}.subject")).set(ISSUE, "subjcet = 'Call {{ event.request_id }}'")
    });
    (12..18).for_each(|key| drop(rig.begin_in("follow-up", &event(key))));
    rig.until_count(6, "reason = 'refused'");
    assert!(ops.get("/").texts(".incident .quote")[0].contains("Subject cannot be blank"));
    rig.reload(|_| setup);
    ops.submit(&remedy("Prepare all again"), &[]).expect(303);
    rig.until_count(18, "state = 'completed'");
    let subjects: std::collections::BTreeSet<_> =
        redmine.issues().iter().map(|issue| issue["subject"].to_string()).collect();
    assert_eq!((redmine.issues().len(), subjects.len()), (18, 18));
}
