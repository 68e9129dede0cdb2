//! What items, waits and many workflows cost.

use serde_json::{Value, json};

use crate::{
    Bench, median,
    pace::idle_cpu_percent,
    product::{Product, destination, stage, workflow},
    round,
    sender::{Amount, SENDERS},
    servers::build_backlog,
    system::until,
};

const REQUESTS: u64 = 1500;
const DUE_TOGETHER: u64 = 10_000;
const WORKFLOWS: usize = 200;

pub fn measure(bench: &Bench, waiting: u64) -> Value {
    let stages: String = (2..12).map(|step| stage("ten", step, "usual1", &format!("body.step = {step}"))).collect();
    let items = stage("ten", 0, "usual1", "for_each = 'range(2, 12) | list'\nbody.step = '{{ item }}'");
    let rounds = [(); 3].map(|()| [&stages, &items].map(|stages| cpu_ms_a_request(bench, stages)));
    let [stages, items] = [0, 1].map(|side| median(rounds.map(|it| it[side]), |it| *it));
    let result = json!({
        "cpu_ms_a_request": { "ten_stages": stages, "ten_items": items },
        "waits": waits(bench, waiting),
        "many_workflows_idle_cpu_percent": many_workflows(bench),
    });
    eprintln!("shapes: {result}");
    result
}

/// Of the server and Postgres together.
fn cpu_ms_a_request(bench: &Bench, stages: &str) -> f64 {
    let database = bench.postgres.database();
    let product = Product::with(bench, &database, &(workflow("ten", "large") + stages));
    let cpu = || product.process.cpu_time() + database.cpu_time();
    let run = |requests| {
        let effects = bench.stand_in.effects(11).0;
        bench.send(&product.hook("ten"), SENDERS, Amount::Events(requests));
        bench.stand_in.await_effects(11, effects + requests);
        until(|| database.count("operations WHERE state <> 'completed'") == 0);
    };
    // Postgres does this by itself after the first minute.
    run(REQUESTS / 3);
    database.execute("ANALYZE");
    let before = cpu();
    run(REQUESTS);
    round((cpu() - before).as_secs_f64() * 1000.0 / REQUESTS as f64)
}

fn waits(bench: &Bench, waiting: u64) -> Value {
    let database = bench.postgres.database();
    let more =
        workflow("later", "large") + &stage("later", 0, "usual0", "after = '1h'") + &stage("later", 1, "usual1", "");
    let product = Product::with(bench, &database, &more);
    bench.send(&product.hook("later"), SENDERS, Amount::Events(DUE_TOGETHER));
    // The rest are copies that never fall due, so nothing reads their records.
    database.execute(&format!(
        "INSERT INTO operations (id, due_at, workflow, state, stage, destination, created_at, state_since, queue, events, erasable, record) \
         SELECT id || copy, due_at + interval '1 year', workflow, state, stage, destination, created_at, state_since, queue, events, erasable, '' \
         FROM operations, generate_series(1, {}) AS copy",
        waiting.saturating_sub(DUE_TOGETHER) / DUE_TOGETHER
    ));
    database.execute("VACUUM ANALYZE");
    database.execute("CHECKPOINT");
    let (stored, idle) = (database.count("operations WHERE state = 'waiting'"), idle_cpu_percent(&product, &database));
    let due_together = bench.drain(DUE_TOGETHER, || database.set_clock("clock_timestamp() + interval '2 hours'"));
    build_backlog(bench, &database, &product, DUE_TOGETHER);
    let backlog = bench.drain(DUE_TOGETHER, || database.execute("DELETE FROM pauses"));
    json!({
        "waiting": stored,
        "idle_cpu_percent": idle,
        "due_together_ops_per_second": due_together,
        "backlog_ops_per_second": backlog,
    })
}

fn many_workflows(bench: &Bench) -> Value {
    let pair = |name: String| {
        destination(&name, &bench.stand_in.url, "/fast/1", "") + &workflow(&name, "large") + &stage(&name, 0, &name, "")
    };
    let database = bench.postgres.database();
    let product =
        Product::with(bench, &database, &String::from_iter((0..WORKFLOWS).map(|at| pair(format!("client{at}")))));
    bench.throughput(&product.hook("client0"), Amount::Events(1000));
    idle_cpu_percent(&product, &database)
}
