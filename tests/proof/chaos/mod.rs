//! Three servers on one Postgres, while everything that can fail does. Judged at the destinations.
//!
//! `CHAOS_OPERATIONS` and `CHAOS_SEED` set the size and the seed. The seed fixes the faults, not the scheduler.
//! `CHAOS_CALM` thins the faults out, for long runs: see [`calm`].

mod destinations;
mod failover;
mod faults;
mod mail;
mod mail_api;
mod verdict;

use std::{
    collections::HashMap,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use diesel::{connection::SimpleConnection, dsl::sql, prelude::*, select, sql_types::BigInt};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::json;

use self::{destinations::Destinations, failover::Failover};
use crate::support::*;

const SENDERS: u64 = 64;
/// Senders wait so that at least this many faults strike while they send, however few the operations.
const FEWEST_FAULTS: usize = 12;
/// Faults go on until this many buttons have worked.
const FEWEST_PRESSES: usize = 10;
/// Senders also wait for the workers, so that faults meet calls and not only a backlog.
const LONGEST_BACKLOG: i64 = 1500;

const TRY_NOW: &str = "UPDATE outages SET next_try_at = db_now() WHERE next_try_at > db_now() + interval '7 seconds'";

struct Chaos {
    rig: Rig,
    proxy: Proxy,
    destinations: Destinations,
    operations: usize,
    next_key: AtomicUsize,
    faults: AtomicUsize,
    presses: AtomicUsize,
    /// Each acknowledged key's operation, and how many of its events were acknowledged.
    acknowledged: Mutex<HashMap<usize, (String, i64)>>,
    failover: Mutex<Failover>,
    /// An acknowledgement that is given now may be forgotten.
    at_risk: AtomicBool,
    repointings: AtomicUsize,
    /// How many of the mails have been seen by what reports on them.
    reported: AtomicUsize,
    /// How many operations are overdue for their next step.
    backlog: AtomicI64,
    over: AtomicBool,
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Each step adds a second after each fault, a spell without faults at the destinations, a pause of the operators', a
/// plain request for each with shapes, and more senders.
fn calm() -> u64 {
    setting("CHAOS_CALM", 0)
}

#[test]
fn nothing_is_doubled_lost_or_hidden() {
    let (seed, started) = (setting("CHAOS_SEED", 1), Instant::now());
    let rng = |stream: u64| StdRng::seed_from_u64(seed * 1000 + stream);
    let destinations = Destinations::start(seed);
    let rig = Rig::new(destinations.setup().private_postgres());
    let proxy = Proxy::before(&rig);
    // A crash makes Postgres forget what needs a vacuum, and by default it would look only once a minute.
    for setting in ["autovacuum_naptime = 5", "shared_buffers = '1GB'", "max_wal_size = '256MB'"] {
        rig.db.execute(&format!("ALTER SYSTEM SET {setting}"));
    }
    rig.db.postgres.crash();
    rig.db.postgres.start();
    destinations::misbehave(&rig.mail, seed);
    let _sent_folder = rig.mail.serve_sent_folder(destinations.imap.number).unwrap();
    rig.account("ops");
    (0..3).for_each(|_| drop(rig.serve()));
    let operators = ["ops", "ops2"].map(|name| rig.sign_in(name));
    let chaos = &Chaos {
        rig,
        proxy,
        destinations,
        operations: setting("CHAOS_OPERATIONS", 600) as usize,
        next_key: 0.into(),
        faults: 0.into(),
        presses: 0.into(),
        acknowledged: Mutex::default(),
        failover: Mutex::default(),
        at_risk: false.into(),
        repointings: 0.into(),
        reported: 0.into(),
        backlog: 0.into(),
        over: false.into(),
    };
    thread::scope(|scope| {
        scope.spawn(|| faults::strike_until_over(chaos, rng(100)));
        scope.spawn(|| {
            while !chaos.over.load(SeqCst) {
                thread::sleep(Duration::from_secs(1));
                mail::report_new(chaos);
            }
        });
        scope.spawn(|| chaos.watch_backlog());
        for (operator, stream) in operators.iter().zip(200..) {
            scope.spawn(move || chaos.press_buttons(operator, rng(stream)));
        }
        let senders: Vec<_> =
            (0..SENDERS + 14 * calm()).map(|stream| scope.spawn(move || chaos.send(rng(600 + stream)))).collect();
        let ended: Vec<_> = senders.into_iter().map(|sender| sender.join()).collect();
        let deadline = Instant::now() + Duration::from_secs(60);
        while chaos.presses.load(SeqCst) < FEWEST_PRESSES && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(100));
        }
        chaos.over.store(true, SeqCst);
        assert!(ended.iter().all(Result::is_ok), "a sender failed");
    });
    let mut summary = verdict::judge(chaos);
    (summary["seed"], summary["seconds"]) = (json!(seed), json!(started.elapsed().as_secs()));
    println!("{summary}");
}

impl Chaos {
    /// Like a webhook sender: repeats until acknowledged, and now and then even after that.
    fn send(&self, mut rng: StdRng) {
        loop {
            let key = self.next_key.fetch_add(1, SeqCst);
            if key >= self.operations {
                return;
            }
            let faults_first = (key * FEWEST_FAULTS * 5 / 4 / self.operations).min(FEWEST_FAULTS);
            until("the next fault", || self.faults.load(SeqCst) >= faults_first);
            until("the failover", || self.failover.lock().unwrap().lets_through(key, self.operations));
            until("the workers", || self.backlog.load(SeqCst) < LONGEST_BACKLOG);
            let (workflow, mut event) = destinations::request(key);
            for copy in 0..*[1, 1, 1, 2, 3].choose(&mut rng).unwrap() {
                if copy == 2 && rng.random_ratio(1, 50) {
                    event["message"] = json!("Changed.");
                }
                // A source that redelivers is all that can bring back an event which the database has forgotten.
                let reply = wait_for("an acknowledgement that lasts", || {
                    let was_at_risk = self.at_risk.load(SeqCst);
                    let reply = self.rig.servers().choose(&mut rng)?.try_deliver(&workflow, &event).ok()?;
                    assert!([200, 422, 503].contains(&reply.status), "{}: {}", reply.status, reply.body);
                    (reply.status != 503 && !was_at_risk && !self.at_risk.load(SeqCst)).then_some(reply)
                });
                let id = reply.json()["operation"]["id"].as_str().unwrap().to_owned();
                let mut acknowledged = self.acknowledged.lock().unwrap();
                let known = acknowledged.entry(key).or_insert((id.clone(), 0));
                assert_eq!(known.0, id, "one key, two operations");
                known.1 += 1;
            }
        }
    }

    /// It also ends the longer waits of a rest, as an operator would with Try now.
    fn watch_backlog(&self) {
        while !self.over.load(SeqCst) {
            thread::sleep(Duration::from_millis(500));
            let Ok(mut connection) = PgConnection::establish(&self.rig.db.url) else { continue };
            let due = sql::<BigInt>("(SELECT count(*) FROM operations WHERE due_at <= (SELECT db_now()))");
            if let Ok(due) = connection.batch_execute(TRY_NOW).and_then(|()| select(due).get_result(&mut connection)) {
                self.backlog.store(due, SeqCst);
            }
        }
    }

    /// Presses any button on any recent operation, offered or not. Only the door stands in the way.
    fn press_buttons(&self, signed_in: &Browser, mut rng: StdRng) {
        let cookies = signed_in.cookies.lock().unwrap().clone();
        while !self.over.load(SeqCst) {
            thread::sleep(Duration::from_millis(rng.random_range(20..200) * (1 + calm())));
            let Some(browser) = self.rig.servers().choose(&mut rng).map(|server| server.browser()) else { continue };
            browser.cookies.lock().unwrap().clone_from(&cookies);
            let press = match rng.random_range(0..20) {
                0 => press_many,
                1..10 => press_offered,
                _ => press_one,
            };
            if press(&browser, &mut rng) == Some(303) {
                self.presses.fetch_add(1, SeqCst);
            }
        }
    }
}

/// The status of the POST, if a server was there to answer.
fn press_one(browser: &Browser, rng: &mut StdRng) -> Option<u16> {
    let get = |path: &str| browser.try_request("GET", path, &[], b"").ok().filter(|reply| reply.status == 200);
    let state = ["needs_review", "reconciling", "handed_off", "in_progress"].choose(rng)?;
    let links = get(&format!("/operations?state={state}"))?.attributes("main a[href^='/operations/op_']", "href");
    let request = links.choose(rng)?.split(['/', '?', '#']).nth(2)?;
    // Its page links to itself, its items and its shared effect.
    let links = get(&format!("/operations/{request}"))?.attributes("main a[href^='/operations/op_']", "href");
    let id = links.choose(rng)?.split(['/', '?', '#']).nth(2)?.to_owned();
    let stage = ["task", "task", "mail", "mail", "contact", "look"].choose(rng)?;
    let with_form = if id == request { action(&id, stage, "hand-off") } else { format!("/operations/{id}/note") };
    let fields = handing_off(get(&with_form)?.form(&with_form)?.fields);
    let path =
        match *["resume", "resume", "resume", "verify", "verify", "hand-off", "release", "send-now", "prepare-again"]
            .choose(rng)?
        {
            "release" => format!("/operations/{id}/release"),
            button => action(&id, stage, button),
        };
    post(browser, &path, fields)
}

/// Most buttons that are pressed at random are refused, so these are the ones that do something.
fn press_offered(browser: &Browser, rng: &mut StdRng) -> Option<u16> {
    let get = |path: &str| browser.try_request("GET", path, &[], b"").ok().filter(|reply| reply.status == 200);
    let cases = get("/operations?state=unresolved")?.attributes("main a[href^='/operations/op_']", "href");
    let mut offered = get(cases.choose(rng)?)?.attributes("main a[href^='/operations/op_']", "href");
    offered.retain(|path| ["/resume", "/verify", "/hand-off", "/release"].iter().any(|button| path.ends_with(button)));
    let path = offered.choose(rng)?;
    post(browser, path, handing_off(get(path)?.form(path)?.fields))
}

fn handing_off(mut fields: Vec<(String, String)>) -> Vec<(String, String)> {
    fields.retain(|(name, _)| name != "to" && name != "note");
    fields.extend([("to", "ops2"), ("note", "Yours.")].map(|(name, value)| (name.to_owned(), value.to_owned())));
    fields
}

fn press_many(browser: &Browser, rng: &mut StdRng) -> Option<u16> {
    let preview =
        format!("/bulk?action={}&state=unresolved", ["resume", "verify", "prepare_again", "release"].choose(rng)?);
    post(browser, "/bulk", browser.try_request("GET", &preview, &[], b"").ok()?.form("/bulk")?.fields)
}

fn post(browser: &Browser, path: &str, fields: Vec<(String, String)>) -> Option<u16> {
    let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    let headers = [("Origin", browser.origin.as_str()), ("Content-Type", "application/x-www-form-urlencoded")];
    browser.try_request("POST", path, &headers, body.as_bytes()).ok().map(|reply| reply.status)
}
