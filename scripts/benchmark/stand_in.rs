//! The destination: answers at once unless told otherwise, and counts each effect.

use std::{
    net::TcpListener,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use actix_web::{
    App, HttpResponse, HttpServer,
    web::{self, Data, Json, Path},
};
use serde::Deserialize;
use serde_json::json;
use tokio::net::TcpSocket;

pub const SLOW_ANSWER: Duration = Duration::from_millis(500);

#[derive(Default)]
struct Counts {
    /// For each key, a bit for each stage that took effect.
    seen: Vec<u16>,
    duplicates: u64,
    /// For each stage, how many effects, and when the latest came.
    stages: [(u64, Option<Instant>); 12],
    /// When each call to a `limited` destination came.
    limited: Vec<Instant>,
    next_key: u64,
}

impl Counts {
    fn add(&mut self, key: usize, stage: usize) {
        self.seen.resize(self.seen.len().max(key + 1), 0);
        if self.seen[key] & 1 << stage == 0 {
            self.seen[key] |= 1 << stage;
            self.stages[stage] = (self.stages[stage].0 + 1, Some(Instant::now()));
        } else {
            self.duplicates += 1;
        }
    }
}

pub struct StandIn {
    pub url: String,
    /// Holds a port without listening, so that connections to it are refused.
    closed: TcpSocket,
    counts: Arc<Mutex<Counts>>,
}

#[derive(Deserialize)]
struct Effect {
    key: usize,
    /// Counts as the stage, where several go to one address.
    step: Option<usize>,
}

impl StandIn {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        nix::sys::socket::listen(&listener, nix::sys::socket::Backlog::MAXCONN).unwrap();
        let closed = TcpSocket::new_v4().unwrap();
        closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let this = Self { url: format!("http://{}", listener.local_addr().unwrap()), closed, counts: Arc::default() };
        let counts = Data::from(this.counts.clone());
        let app = move || App::new().app_data(counts.clone()).route("/{manner}/{stage}", web::post().to(take));
        std::thread::spawn(move || {
            let server = HttpServer::new(app).workers(1).disable_signals().listen(listener).unwrap();
            actix_web::rt::System::new().block_on(async { server.run().await }).unwrap();
        });
        this
    }

    pub fn refusing_url(&self) -> String {
        format!("http://{}", self.closed.local_addr().unwrap())
    }

    /// A key that no run has used.
    pub fn fresh_key(&self) -> u64 {
        let mut counts = self.counts.lock().unwrap();
        counts.next_key += 1;
        counts.next_key
    }

    /// How many effects a stage has had, and when its latest came.
    pub fn effects(&self, stage: usize) -> (u64, Option<Instant>) {
        self.counts.lock().unwrap().stages[stage]
    }

    /// Waits until a stage has had `count` effects, and gives the time of the last.
    pub fn await_effects(&self, stage: usize, count: u64) -> Instant {
        let mut progress = (0, Instant::now());
        loop {
            match self.effects(stage) {
                (now, Some(at)) if now >= count => return at,
                (now, _) if now != progress.0 => progress = (now, Instant::now()),
                (now, _) => assert!(progress.1.elapsed() < crate::PATIENCE, "stuck at {now} of {count} effects"),
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn take_limited_calls(&self) -> Vec<Instant> {
        std::mem::take(&mut self.counts.lock().unwrap().limited)
    }

    pub fn duplicates(&self) -> u64 {
        self.counts.lock().unwrap().duplicates
    }
}

async fn take(counts: Data<Mutex<Counts>>, path: Path<(String, usize)>, effect: Json<Effect>) -> HttpResponse {
    let (manner, stage) = path.into_inner();
    if manner == "slow" {
        tokio::time::sleep(SLOW_ANSWER).await;
    }
    let stage = effect.step.unwrap_or(stage);
    counts.lock().unwrap().add(effect.key, stage);
    counts.lock().unwrap().limited.extend((manner == "limited").then(Instant::now));
    match (manner.as_str(), stage, effect.key % 4) {
        ("hanging", ..) => std::future::pending().await,
        // Four incidents: two causes at each stage.
        ("failing", 0, 0) | ("failing", 1, 2) => HttpResponse::InternalServerError().finish(),
        ("failing", 0, 1) | ("failing", 1, 3) => HttpResponse::BadRequest().finish(),
        _ => HttpResponse::Created().json(json!({ "id": format!("{}-{stage}", effect.key) })),
    }
}
