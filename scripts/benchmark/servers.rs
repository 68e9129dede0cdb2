//! Several servers on one Postgres: what they cost it, and how they keep to a rate.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::{
    Bench, median,
    product::{Product, destination, stage, workflow},
    round,
    sender::{Amount, SENDERS},
    system::{Database, until},
};

const BACKLOG: u64 = 20_000;
const AT_RATE_FOR_SECONDS: u64 = 10;

pub fn measure(bench: &Bench) -> Value {
    // Three on databases of their own share only the cores, so they show what is not contention.
    let rounds = [(); 5].map(|()| [(1, 1), (1, 3), (3, 1)].map(|(databases, each)| drain(bench, databases, each)));
    let [one, three, apart] = [0, 1, 2].map(|side| median(rounds.map(|it| it[side]), |it| it.postgres_us_an_operation));
    let result = json!({
        "one": one,
        "three": three,
        "three_apart": apart,
        "three_at_20_each": at_rate(bench, "calls = 20", 60),
        "three_at_20_shared": at_rate(bench, "calls = 20, shared = true", 20),
        "three_at_500_shared": at_rate(bench, "calls = 500, shared = true", 500),
    });
    eprintln!("servers: {result}");
    result
}

#[derive(Clone, Copy, serde::Serialize)]
struct Drained {
    ops_per_second: f64,
    postgres_us_an_operation: f64,
}

fn drain(bench: &Bench, databases: usize, servers_of_each: usize) -> Drained {
    let all = Vec::from_iter((0..databases).map(|_| bench.postgres.database()));
    let start = |database| Vec::from_iter((0..servers_of_each).map(|_| Product::start(bench, database)));
    let products = Vec::from_iter(all.iter().map(start));
    all.iter().zip(&products).for_each(|(database, products)| build_backlog(bench, database, &products[0], BACKLOG));
    let (operations, cpu_before) = (BACKLOG * databases as u64, all[0].cpu_time());
    let ops_per_second = bench.drain(operations, || all.iter().for_each(|it| it.execute("DELETE FROM pauses")));
    let cpu = (all[0].cpu_time() - cpu_before).as_micros() as f64;
    let drained = Drained { ops_per_second, postgres_us_an_operation: round(cpu / operations as f64) };
    eprintln!("{servers_of_each} on each of {databases}: {}", json!(drained));
    drained
}

/// Behind a paused destination.
pub fn build_backlog(bench: &Bench, database: &Database, product: &Product, operations: u64) {
    database.execute("INSERT INTO pauses VALUES ('usual0', true, now(), 'bench')");
    bench.send(&product.hook("usual"), SENDERS, Amount::Events(operations));
    database.execute("VACUUM ANALYZE");
}

/// Three servers drain a backlog. Counted at the stand-in.
fn at_rate(bench: &Bench, rate: &str, expected: u64) -> Value {
    let limited =
        destination("limited", &bench.stand_in.url, "/limited/1", &format!("rate = {{ {rate}, per = '1s' }}"));
    let (database, more) =
        (bench.postgres.database(), limited + &workflow("limited", "large") + &stage("limited", 0, "limited", ""));
    let products = [(); 3].map(|()| Product::with(bench, &database, &more));
    database.execute("INSERT INTO pauses VALUES ('limited', true, now(), 'bench')");
    bench.send(&products[0].hook("limited"), SENDERS, Amount::Events(expected * AT_RATE_FOR_SECONDS));
    database.execute("DELETE FROM pauses");
    until(|| database.count("operations WHERE due_at IS NOT NULL") == 0);
    let calls = bench.stand_in.take_limited_calls();
    let in_second_from =
        |(at, from): (usize, &Instant)| calls[at..].partition_point(|it| *it < *from + Duration::from_secs(1));
    json!({
        "calls_per_second": round((calls.len() - 1) as f64 / (calls[calls.len() - 1] - calls[0]).as_secs_f64()),
        "most_in_any_second": calls.iter().enumerate().map(in_second_from).max(),
    })
}
