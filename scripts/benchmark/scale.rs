//! Pages, memory and throughput as the database grows, and a backlog draining. Every row comes from the real engine.

use std::time::Instant;

use serde_json::{Value, json};

use crate::{
    Bench,
    browser::Browser,
    median, percentile_ms,
    product::Product,
    round,
    sender::{Amount, SENDERS},
    system::{Database, until},
};

const DAYS: f64 = 88.0;
const CHUNKS: u64 = 10;

pub fn page_p95_ms(browser: &Browser, path: &str) -> f64 {
    let load = |_| {
        let started = Instant::now();
        browser.get(path).expect(200);
        started.elapsed()
    };
    percentile_ms(&mut (0..40).map(load).collect::<Vec<_>>(), 95)
}

/// Measures at a tenth of `operations`, then at all of them. A hundredth of the final number are unresolved both times.
pub fn grow(bench: &Bench, operations: u64) -> Value {
    let database = bench.postgres.database();
    let mut sizes = Vec::new();
    for (size, unresolved) in [(operations / 10, operations / 100), (operations, 0)] {
        fill(bench, &database, size, unresolved);
        eprintln!("scale: {}", sizes.push_mut(at_this_size(bench, &database, size)));
    }
    json!(sizes)
}

/// The database's clock runs fast meanwhile, so that the history is spread over the report's period.
fn fill(bench: &Bench, database: &Database, size: u64, unresolved: u64) {
    let product = Product::start(bench, database);
    let each = size.saturating_sub(database.count("operations") + unresolved) / CHUNKS;
    let mut rate = 2000.0;
    for chunk in 0..CHUNKS {
        let (days, ago) = (DAYS / CHUNKS as f64, DAYS * (CHUNKS - chunk) as f64 / CHUNKS as f64);
        let speed = days * 86400.0 * rate / each.max(1) as f64;
        let began = chrono::Utc::now().to_rfc3339();
        let elapsed = format!("least((clock_timestamp() - '{began}') * {speed}, interval '{days} days')");
        set_clock(database, &format!("timestamptz '{began}' - interval '{ago} days' + {elapsed}"));
        bench.send(&product.hook("failing"), SENDERS, Amount::Events(unresolved / CHUNKS));
        await_rest(database);
        rate = bench.throughput(&product.hook("fast"), Amount::Events(each.max(1))).ops_per_second;
        await_rest(database);
        eprintln!("filling to {size}: part {} of {CHUNKS}, {rate} a second", chunk + 1);
    }
    set_clock(database, "clock_timestamp()");
}

fn await_rest(database: &Database) {
    until(|| database.count("operations WHERE due_at IS NOT NULL") == 0);
}

fn set_clock(database: &Database, time: &str) {
    database.execute(&format!(
        "CREATE OR REPLACE FUNCTION db_now() RETURNS timestamptz LANGUAGE sql VOLATILE AS $$SELECT {time}$$"
    ));
}

fn at_this_size(bench: &Bench, database: &Database, size: u64) -> Value {
    let product = Product::start(bench, database);
    let account = if database.count("accounts") == 0 { "ops".to_owned() } else { format!("ops{size}") };
    let browser = product.sign_in(&account);
    // These fill the inbox's rows, below its incidents.
    for held in listed(&browser, "state=needs_review&destination=failing0") {
        browser.submit(&format!("{held}/stages/stage0/hand-off"), &[("to", &account), ("note", "Yours.")]).expect(303);
    }
    // A quiet server: autovacuum has caught up.
    database.execute("VACUUM ANALYZE");
    database.execute("CHECKPOINT");
    let operation = listed(&browser, "").remove(0);
    let today = chrono::Utc::now().date_naive();
    let pages = [
        ("inbox", "/?show=all".to_owned()),
        ("list", "/operations".to_owned()),
        ("list_unresolved", "/operations?state=unresolved".to_owned()),
        ("list_of_destination", "/operations?destination=failing1".to_owned()),
        // Each filter alone matches many, and together they match none.
        ("list_of_none", "/operations?state=unresolved&workflow=fast".to_owned()),
        ("search", format!("/operations?q=c-{}", bench.stand_in.fresh_key() - 1)),
        ("operation", operation),
        ("destinations", "/destinations".to_owned()),
        ("report_90_days", format!("/reports?from={}&to={today}", today - chrono::Days::new(89))),
    ];
    let p95_ms: Value = pages.iter().map(|(name, path)| (*name, page_p95_ms(&browser, path))).collect();
    let (stored, unresolved) = (database.count("operations"), database.count("operations WHERE state <> 'completed'"));
    // The machine's speed drifts between the two sizes, so a server on a new database takes turns with this one.
    let empty = bench.postgres.database();
    let control = Product::start(bench, &empty);
    let rate = |it: &Product| bench.throughput(&it.hook("fast"), Amount::Events(size.min(100_000) / 10)).ops_per_second;
    let rounds = [(); 5].map(|()| [&product, &control].map(rate));
    let [rate, control_rate] = [0, 1].map(|side| median(rounds.map(|it| it[side]), |rate| *rate));
    await_rest(database);
    json!({
        "stored": stored,
        "unresolved": unresolved,
        "p95_ms": p95_ms,
        "ops_per_second": rate,
        "new_database_ops_per_second": control_rate,
        "peak_mb": product.process.peak_megabytes(),
    })
}

/// The paths of the operations on a list's first page.
fn listed(browser: &Browser, query: &str) -> Vec<String> {
    browser.get(&format!("/operations?{query}")).attributes("main a[href^='/operations/op_']", "href")
}

/// A fresh server drains what built up behind a paused destination.
pub fn backlog(bench: &Bench, size: u64) -> Value {
    let database = bench.postgres.database();
    let product = Product::start(bench, &database);
    database.execute("INSERT INTO pauses VALUES ('fast0', true, now(), 'bench')");
    bench.send(&product.hook("fast"), SENDERS, Amount::Events(size));
    drop(product);
    let (product, before) = (Product::start(bench, &database), bench.stand_in.effects(1).0);
    database.execute("DELETE FROM pauses");
    let started = Instant::now();
    let peaks = [size / 10, size / 2, size].map(|drained| {
        bench.stand_in.await_effects(1, before + drained);
        product.process.peak_megabytes()
    });
    let rate = round(size as f64 / started.elapsed().as_secs_f64());
    let result = json!({ "operations": size, "ops_per_second": rate, "peak_mb_at_10_50_100_percent": peaks });
    eprintln!("backlog: {result}");
    result
}
