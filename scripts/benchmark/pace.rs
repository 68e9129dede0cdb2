//! How soon the first call leaves, what idling costs, and what slow and dead destinations do.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{
    Bench, percentile_ms,
    product::{Product, SLOW_CONCURRENCY},
    round,
    scale::page_p95_ms,
    sender::{Amount, SENDERS},
};

const IDLE: Duration = Duration::from_secs(15);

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

    let busy_before = product.process.cpu_time();
    sleep(IDLE);
    let idle_share = (product.process.cpu_time() - busy_before).as_secs_f64() / IDLE.as_secs_f64();

    let slow = bench.throughput(&product.hook("slow"), Amount::Events(SLOW_CONCURRENCY * 40));

    let browser = product.sign_in("ops");
    let others = || json!({ "others": bench.throughput(&product.hook("fast"), Amount::Events(20_000)), "inbox_p95_ms": page_p95_ms(&browser, "/") });
    let healthy = others();
    bench.send(&product.hook("dead"), SENDERS, Amount::Events(10_000));
    let result = json!({
        "first_call_ms": { "median": percentile_ms(&mut first_calls, 50), "slowest": percentile_ms(&mut first_calls, 100) },
        "idle_cpu_percent": round(idle_share * 100.0),
        "slow_destinations": { "ops_per_second": slow.ops_per_second, "ceiling": SLOW_CONCURRENCY * 2 },
        "all_healthy": healthy,
        "one_dead_with_10000_waiting": others(),
    });
    eprintln!("pace: {result}");
    result
}
