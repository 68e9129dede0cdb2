//! A CRM for each kind of protection, and the ways in which they and the mail server fail.

use std::time::Duration;

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::mail_api::MailApi;
use crate::support::*;

/// Longer than any freeze, late commit or lag here: that is the assumption which `settles_within` states.
const SETTLES: &str = r#"settles_within = "8s""#;
const PATIENT_LOOKUP: &str = r#"lookup = { path = "/tasks?ref={{ reference }}", results = "/results", id = "/id", reference = "/ref", attempts = 6, first = "300ms", max = "2s" }"#;
pub const PACE: &str = "rest_after = 3\ntimeout = \"2s\"\ngrace = \"1s\"\nconcurrency = 32\nretry = { attempts = 6, first = \"200ms\", max = \"2s\" }";

/// Of calls. Faults come in spells, so that servers come to reserve ahead in between.
const SPELL: u64 = 300;

/// Each names a destination, and the workflow whose first stage goes there.
pub const PROTECTIONS: [(&str, &[&str]); 6] = [
    ("bare", &[]),
    ("lookup", &[PATIENT_LOOKUP]),
    ("key", &[IDEMPOTENCY]),
    ("unique", &[PATIENT_LOOKUP, UNIQUE_REFERENCE]),
    ("settles", &[PATIENT_LOOKUP, SETTLES]),
    ("upsert", &[r#"repeatable = "1h""#]),
];

/// The workflow `NAME-shapes` of each protection. `$TO` is its destination.
const SHAPES: &str = r#"
[[stages]]
name = "contact"
destination = "$TO"
once_per = "event.group"
body = { ref = "{{ reference }}" }

[[stages]]
name = "look"
destination = "$TO"
read = { path = "/tasks/{{ stages.contact.external_id }}" }
keep = { id = "/id" }

[[stages]]
name = "task"
destination = "$TO"
for_each = "event.lines"
when = "item != 'left out'"
body = { line = "{{ item }}", of = "{{ event.request_id }}", ref = "{{ reference }}" }

[[stages]]
name = "mail"
destination = "mail"
after = "1s"
when = "event.wants_mail"
from = "hello@example.com"
to = "{{ event.contact.email }}"
subject = "Request {{ event.request_id }}"
text = "{{ stages.task.each | length }} tasks"
"#;

/// The workflow and the event of a key. Some have a shared effect, a read, items, a wait and conditions.
pub fn request(key: usize) -> (String, Value) {
    let (protection, mut event) = (PROTECTIONS[key % PROTECTIONS.len()].0, event(key));
    event["contact"]["id"] = json!(key);
    let one_in = 4 + super::calm() as usize;
    if !(key / PROTECTIONS.len()).is_multiple_of(one_in) {
        return (protection.to_owned(), event);
    }
    (event["group"], event["lines"]) = (json!(key / (15 * one_in)), json!(["first", "left out", "second"]));
    event["wants_mail"] = json!(!key.is_multiple_of(5));
    (format!("{protection}-shapes"), event)
}

pub struct Destinations {
    /// One for each protection, and then another host for each, which knows nothing of the first.
    pub crms: Vec<Crm>,
    pub imap: Port,
    pub mail_api: MailApi,
    _ports: Vec<Port>,
}

/// One time in `odds`, one of `faults`.
pub fn sometimes<Request, Move: Clone + Default>(
    seed: u64,
    odds: u32,
    faults: Vec<Move>,
) -> impl FnMut(&Request) -> Move {
    in_spells(super::calm(), seed, odds, faults)
}

/// The same, with `calm` spells without faults after each one with.
fn in_spells<Request, Move: Clone + Default>(
    calm: u64,
    seed: u64,
    odds: u32,
    faults: Vec<Move>,
) -> impl FnMut(&Request) -> Move {
    let (mut rng, mut calls) = (StdRng::seed_from_u64(seed), 0);
    move |_| {
        calls += 1;
        let strikes = (calls / SPELL).is_multiple_of(1 + calm) && rng.random_ratio(1, odds);
        if strikes { faults.choose(&mut rng).unwrap().clone() } else { Move::default() }
    }
}

impl Destinations {
    pub fn start(seed: u64) -> Self {
        let ports: Vec<_> = (0..2 * PROTECTIONS.len()).map(|_| Port::reserve()).collect();
        let crms: Vec<_> = ports.iter().map(|port| Crm::start(port.number).unwrap()).collect();
        for ((crm, (name, _)), seed) in crms.iter().zip(PROTECTIONS.into_iter().cycle()).zip(seed * 1000 + 300..) {
            crm.set(|traits| {
                traits.unique_reference = name == "unique";
                traits.idempotency_window = Duration::from_secs(if name == "key" { 24 * 3600 } else { 0 });
                traits.upserts = name == "upsert";
                traits.search_lag = Duration::from_millis(700);
            });
            let saves = [302, 408, 409, 500, 503].map(|status| CrmMove::SaveThen(Answer::status(status)));
            let refuses = [422, 429, 429, 500].map(|status| CrmMove::Refuse(Answer::status(status)));
            let others = [
                CrmMove::SaveThen(Answer::json(200, &json!({}))),
                CrmMove::Refuse(Answer::status(429).header("Retry-After", 2.5)),
                CrmMove::LoseReply,
                CrmMove::CutReply,
                CrmMove::Hang,
                CrmMove::HangUnsaved,
                CrmMove::LoseRequest,
                CrmMove::CommitLate(Duration::from_secs(3)),
            ];
            crm.on_write.by(in_spells(super::calm().max(1), seed, 10, [&saves[..], &refuses, &others].concat()));
            let unreadable = [Answer::status(500), Answer::text(200, "<html>")].map(SearchMove::Answer);
            let silent = [SearchMove::LoseReply, SearchMove::CutReply, SearchMove::Hang];
            crm.on_search.by(sometimes(seed + 100, 10, [&unreadable[..], &silent].concat()));
        }
        Self { crms, imap: Port::reserve(), mail_api: MailApi::start(seed), _ports: ports }
    }

    pub fn task_count(&self) -> usize {
        self.crms.iter().map(Crm::task_count).sum()
    }

    pub fn writes_to(&self, protection: usize) -> usize {
        self.crms.iter().skip(protection).step_by(PROTECTIONS.len()).map(|crm| crm.writes().len()).sum()
    }

    /// Points each destination at its first host or its second, by turns.
    pub fn repoint(&self, setup: Setup, turn: usize) -> Setup {
        let hosts = self.crms.iter().skip(turn % 2 * PROTECTIONS.len()).zip(PROTECTIONS);
        hosts.fold(setup, |setup, (crm, (name, _))| {
            // The template changes too, so that there is something to prepare again.
            setup
                .set(&format!("destinations.{name}"), &format!("base_url = \"{}\"", crm.url()))
                .set(&format!("workflows.{name}.stages.0.body"), &format!("edition = {turn}"))
        })
    }

    pub fn setup(&self) -> Setup {
        let default: toml::Table = Setup::default().text.parse().unwrap();
        let mut setup = Setup::default().mail(PACE).without("workflows").without("destinations.crm");
        for (crm, (name, protections)) in self.crms.iter().zip(PROTECTIONS) {
            let destination = format!("destinations.{name}");
            let lines = format!("{PACE}\nbase_url = \"{}\"\n{}", crm.url(), protections.join("\n"));
            setup = (setup.set(&destination, &toml::to_string(&default["destinations"]["crm"]).unwrap()))
                .set(&destination, &lines)
                .set(&format!("workflows.{name}"), &toml::to_string(&default["workflows"]["campaign"]).unwrap())
                .set(&format!("workflows.{name}.stages.0"), &format!("destination = \"{name}\""))
                .set(&format!("workflows.{name}-shapes"), &toml::to_string(&default["workflows"]["campaign"]).unwrap())
                .set(&format!("workflows.{name}-shapes"), &SHAPES.replace("$TO", name));
        }
        PROTECTIONS.iter().zip(0..).fold(setup, |setup, ((name, _), at)| super::mail::vary(setup, name, at, self))
    }
}

pub fn misbehave(mail: &MailServer, seed: u64) {
    let early = [Phase::Greeting, Phase::From, Phase::Recipient, Phase::Data];
    let faults = early
        .into_iter()
        .flat_map(|at| [SessionMove::Close(at), SessionMove::Hang(at), SessionMove::Reply(at, "451 later".into())]);
    mail.on_session.by(sometimes(seed * 1000 + 500, 30, faults.chain([SessionMove::Close(Phase::Body)]).collect()));
    let refuses = ["451 later", "451 later", "554 no"].map(|reply| MailMove::Refuse(reply.into()));
    let silent = [MailMove::LoseReply, MailMove::Hang, MailMove::LoseMessage];
    let mut usual = sometimes(seed * 1000 + 501, 50, [&refuses[..], &silent].concat());
    let mut lossy = sometimes(seed * 1000 + 502, 4, vec![MailMove::LoseReply]);
    mail.on_message.by(move |message| match lossy(&()) {
        MailMove::LoseReply if super::mail::can_settle(message) => MailMove::LoseReply,
        _ => usual(&()),
    });
}
