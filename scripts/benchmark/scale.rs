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
/// How many operations the small team gains at each size.
const SMALL_TEAM: u64 = 100;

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
        let while_filling = fill(bench, &database, size, unresolved);
        let mut figures = at_this_size(bench, &database, size);
        figures["while_filling"] = while_filling;
        eprintln!("scale: {}", sizes.push_mut(figures));
    }
    json!(sizes)
}

/// The database's clock runs fast meanwhile, so that the history is spread over the report's period. Gives the server's
/// memory and the dead rows after each part.
fn fill(bench: &Bench, database: &Database, size: u64, unresolved: u64) -> Value {
    let product = Product::start(bench, database);
    let each = size.saturating_sub(database.count("operations") + unresolved) / CHUNKS;
    let (mut rate, mut parts) = (2000.0, Vec::new());
    for chunk in 0..CHUNKS {
        let (days, ago) = (DAYS / CHUNKS as f64, DAYS * (CHUNKS - chunk) as f64 / CHUNKS as f64);
        let speed = days * 86400.0 * rate / each.max(1) as f64;
        let began = chrono::Utc::now().to_rfc3339();
        let elapsed = format!("least((clock_timestamp() - '{began}') * {speed}, interval '{days} days')");
        database.set_clock(&format!("timestamptz '{began}' - interval '{ago} days' + {elapsed}"));
        bench.send(&product.hook("small"), SENDERS, Amount::Events(SMALL_TEAM / CHUNKS));
        bench.send(&product.hook("failing"), SENDERS, Amount::Events(unresolved / CHUNKS));
        await_rest(database);
        rate = bench.throughput(&product.hook("fast"), Amount::Events(each.max(1))).ops_per_second;
        await_rest(database);
        let part = json!({ "ops_per_second": rate, "peak_mb": product.process.peak_megabytes(), "dead_rows": database.dead_rows() });
        eprintln!("filling to {size}: part {} of {CHUNKS}, {}", chunk + 1, parts.push_mut(part));
    }
    database.set_clock("clock_timestamp()");
    json!(parts)
}

fn await_rest(database: &Database) {
    until(|| database.count("operations WHERE due_at IS NOT NULL") == 0);
}

fn at_this_size(bench: &Bench, database: &Database, size: u64) -> Value {
    let product = Product::start(bench, database);
    let account = if database.count("accounts") == 0 { "ops".to_owned() } else { format!("ops{size}") };
    let browser = product.sign_in(&account, None);
    // These fill the inbox's rows, below its incidents.
    for held in listed(&browser, "state=needs_review&destination=failing0") {
        browser.submit(&format!("{held}/stages/stage0/hand-off"), &[("to", &account), ("note", "Yours.")]).expect(303);
    }
    // A quiet server: autovacuum has caught up.
    database.execute("VACUUM ANALYZE");
    database.execute("CHECKPOINT");
    let today = chrono::Utc::now().date_naive();
    let pages = [
        ("inbox", "/?show=all".to_owned()),
        ("list", "/operations".to_owned()),
        ("list_unresolved", "/operations?state=unresolved".to_owned()),
        ("list_of_destination", "/operations?destination=failing1".to_owned()),
        // Each filter alone matches many, and together they match none.
        ("list_of_none", "/operations?state=unresolved&workflow=fast".to_owned()),
        ("search", format!("/operations?q=c-{}", bench.stand_in.fresh_key() - 1)),
        ("list_of_owner", format!("/operations?workflow=fast&owner={account}")),
        ("approvals", "/approvals".to_owned()),
        ("workflows", "/workflows".to_owned()),
        ("events", "/events".to_owned()),
        ("events_of_none", "/events?outcome=ignored".to_owned()),
        ("audit", "/audit".to_owned()),
        ("rows_of_many", "/reports/rows?figure=operations&days=90".to_owned()),
        ("rows_of_few", "/reports/rows?figure=unknown_outcomes&days=90".to_owned()),
        ("rows_of_none", "/reports/rows?figure=lookups&days=90".to_owned()),
        ("destinations", "/destinations".to_owned()),
        ("report_90_days", format!("/reports?from={}&to={today}", today - chrono::Days::new(89))),
    ];
    let time_pages = |browser: &Browser| -> Value {
        let operation = listed(browser, "").remove(0);
        let workflow = browser.get("/workflows").attributes("main a[href^='/workflows/']", "href").remove(0);
        let own = [("operation", operation), ("workflow", workflow)];
        // The small team has no workflow `fast`.
        let seen = pages
            .iter()
            .chain(&own)
            .filter(|(_, path)| !path.contains("workflow=fast") || browser.get(path).status == 200);
        seen.map(|(name, path)| (*name, page_p95_ms(browser, path))).collect()
    };
    let [small, large] =
        ["small", "large"].map(|team| time_pages(&product.sign_in(&format!("{team}{size}"), Some(team))));
    let (p95_ms, csv_seconds) = (time_pages(&browser), csv_seconds(bench, &product, &browser, database));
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
    "small_team_p95_ms": small,
    "large_team_p95_ms": large,
    "csv_seconds": csv_seconds,
        "ops_per_second": rate,
        "new_database_ops_per_second": control_rate,
        "peak_mb": product.process.peak_megabytes(),
    })
}

fn csv_seconds(bench: &Bench, product: &Product, browser: &Browser, database: &Database) -> f64 {
    let cookies = Vec::from_iter(browser.cookies.lock().unwrap().iter().map(|(name, value)| format!("{name}={value}")))
        .join("; ");
    let (client, started) = (reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap(), Instant::now());
    let lines = bench.runtime.block_on(async {
        let mut file = client.get(product.url("/operations.csv")).header("cookie", cookies).send().await.unwrap();
        let mut lines = 0;
        while let Some(chunk) = file.chunk().await.unwrap() {
            lines += chunk.iter().filter(|byte| **byte == b'\n').count() as u64;
        }
        lines
    });
    let seconds = round(started.elapsed().as_secs_f64());
    assert_eq!(lines, 1 + database.count("operations"));
    seconds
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
