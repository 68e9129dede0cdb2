//! How soon the first call leaves, what idling costs, and what slow and dead destinations do.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{
    Bench,
    browser::Browser,
    median, percentile_ms,
    product::{Product, SECRET, SLOW_CONCURRENCY},
    round,
    scale::page_p95_ms,
    sender::{Amount, SENDERS, Throughput},
    stand_in::SLOW_ANSWER,
    system::{Database, until},
};

const IDLE: Duration = Duration::from_secs(20);
const SLOW_TURNS: u64 = 40;

pub fn measure(bench: &Bench) -> Value {
    let database = bench.postgres.database();
    let product = Product::start(bench, &database);
    let first_call = |_| {
        sleep(Duration::from_millis(200));
        let (before, sent) = (bench.stand_in.effects(0).0, Instant::now());
        bench.send(&product.hook("fast"), 1, Amount::Events(1));
        bench.stand_in.await_effects(0, before + 1) - sent
    };
    let mut first_calls: Vec<_> = (0..50).map(first_call).collect();

    let idle = idle_cpu_percent(&product, &database);
    let mut waits = Vec::from_iter((0..50).map(|_| answer_after_effect(bench, &product)));

    let slow = bench.throughput(&product.hook("slow"), Amount::Events(SLOW_CONCURRENCY * SLOW_TURNS));
    // The second stage ends one turn after the first.
    let ceiling = (SLOW_CONCURRENCY * SLOW_TURNS) as f64 / ((SLOW_TURNS + 1) as f64 * SLOW_ANSWER.as_secs_f64());
    drop((product, database));

    let rounds = [(); 5].map(|()| ["fast", "hanging", "refusing"].map(|first| beside(bench, first)));
    let [healthy, hanging, refusing] =
        [0, 1, 2].map(|side| median(rounds.map(|it| it[side]), |it| it.others.ops_per_second));
    let result = json!({
        "first_call_ms": { "median": percentile_ms(&mut first_calls, 50), "slowest": percentile_ms(&mut first_calls, 100) },
        "answer_after_last_effect_ms": { "median": percentile_ms(&mut waits, 50), "slowest": percentile_ms(&mut waits, 100) },
    "idle_cpu_percent": idle,
    "slow_destinations": { "ops_per_second": slow.ops_per_second, "ceiling": round(ceiling) },
        "all_healthy": healthy,
        "one_hanging": hanging,
        "one_refusing": refusing,
    });
    eprintln!("pace: {result}");
    result
}

pub fn idle_cpu_percent(product: &Product, database: &Database) -> Value {
    let cpu_times = || [product.process.cpu_time(), database.cpu_time()];
    let before = cpu_times();
    sleep(IDLE);
    let after = cpu_times();
    let percent = |at: usize| round(100.0 * after[at].saturating_sub(before[at]).div_duration_f64(IDLE));
    json!({ "constancia": percent(0), "postgres": percent(1) })
}

/// For a sender that waits for the result.
fn answer_after_effect(bench: &Bench, product: &Product) -> Duration {
    let headers =
        [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", "application/json"), ("Prefer", "wait=5")];
    let event = json!({ "key": bench.stand_in.fresh_key(), "contact": { "id": "C", "name": "Contact" } }).to_string();
    let answer = Browser::new(&product.url("")).request("POST", "/hooks/usual", &headers, event.as_bytes());
    let waited = bench.stand_in.effects(1).1.unwrap().elapsed();
    assert_eq!(answer.json()["operation"]["state"], "completed");
    waited
}

#[derive(Clone, Copy, serde::Serialize)]
struct Beside {
    others: Throughput,
    inbox_p95_ms: f64,
}

/// How a healthy workflow and the inbox do on a new database, once the workflow `first` has taken 10,000 events.
fn beside(bench: &Bench, first: &str) -> Beside {
    let database = bench.postgres.database();
    let product = Product::start(bench, &database);
    bench.send(&product.hook(first), SENDERS, Amount::Events(10_000));
    until(|| database.count("operations WHERE workflow = 'fast' AND state <> 'completed'") == 0);
    let others = bench.throughput(&product.hook("fast"), Amount::Events(10_000));
    Beside { others, inbox_p95_ms: page_p95_ms(&product.sign_in("ops", None), "/") }
}
