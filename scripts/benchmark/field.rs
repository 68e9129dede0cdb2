//! One operation is an event, durable deduplication, and two stages that each POST and record the result.

use std::{path::Path, process::Command, time::Duration};

use serde::Serialize;
use serde_json::{Map, Value, json};
use store::embedded::Programs;

use crate::{
    Bench, median,
    product::Product,
    round,
    sender::{Amount, SENDERS, Throughput},
    system::{Process, free_port, until},
};

const WARM_UP: Amount = Amount::Events(1000);
const SENDING: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Default, Serialize)]
struct Run {
    #[serde(flatten)]
    throughput: Throughput,
    /// Without Postgres.
    peak_mb: u64,
}

type System<'a> = Box<dyn Fn() -> Run + 'a>;

/// The systems take turns in each round, and each figure is from its system's median round.
pub fn compare(bench: &Bench, rounds: usize, peers: Option<&Path>) -> Map<String, Value> {
    let mut systems: Vec<(&str, System)> = vec![
        ("constancia", Box::new(|| constancia(bench, "fast"))),
        ("default", Box::new(|| constancia(bench, "usual"))),
        ("postgres", Box::new(|| pgbench(bench))),
    ];
    if let Some(peers) = peers {
        systems.push(("restate", Box::new(|| restate(bench, peers))));
        systems.push(("dbos", Box::new(|| dbos(bench, peers))));
    }
    let mut runs = vec![Vec::new(); systems.len()];
    for _ in 0..rounds {
        for ((name, run), runs) in systems.iter().zip(&mut runs) {
            eprintln!("{name}: {}", json!(runs.push_mut(run())));
        }
    }
    let mut result = Map::new();
    for ((name, _), runs) in systems.iter().zip(runs) {
        let median = median(runs, |run| run.throughput.ops_per_second);
        match (*name, json!(median)) {
            ("constancia", Value::Object(figures)) => result.extend(figures),
            ("postgres", _) => {
                drop(result.insert("postgres_ops_per_second".into(), json!(median.throughput.ops_per_second)))
            }
            (_, figures) => drop(result.insert((*name).into(), figures)),
        }
    }
    result.insert("default_ops_per_second".into(), result["default"]["ops_per_second"].clone());
    result.insert("harness_ops_per_second".into(), json!(harness_ceiling(bench)));
    result
}

/// What the senders and the stand-in allow with nothing between them. An operation is three requests.
fn harness_ceiling(bench: &Bench) -> f64 {
    let time = Duration::from_secs(2);
    let requests = bench.send(&format!("{}/fast/0", bench.stand_in.url), SENDERS, Amount::For(time)).len();
    round(requests as f64 / time.as_secs_f64() / 3.0)
}

fn measure(bench: &Bench, url: &str, processes: &[&Process]) -> Run {
    bench.throughput(url, WARM_UP);
    let throughput = bench.throughput(url, Amount::For(SENDING));
    // Off the clock. The new events behind the repeats give any duplicate time to reach the stand-in.
    bench.send(url, SENDERS, Amount::Repeats(200));
    bench.throughput(url, Amount::Events(200));
    Run { throughput, peak_mb: processes.iter().map(|process| process.peak_megabytes()).sum() }
}

fn constancia(bench: &Bench, workflow: &str) -> Run {
    let database = bench.postgres.database();
    let product = Product::start(bench, &database);
    let run = measure(bench, &product.hook(workflow), &[&product.process]);
    until(|| database.count("operations WHERE state <> 'completed'") == 0);
    run
}

fn pgbench(bench: &Bench) -> Run {
    let (database, script) = (bench.postgres.database(), bench.postgres.folder().join("operation.sql"));
    database.execute(include_str!("pgbench_schema.sql"));
    std::fs::write(&script, include_str!("pgbench_operation.sql")).unwrap();
    let mut pgbench = Command::new(Programs::newest().unwrap().folder.join("pgbench"));
    pgbench.args(["--no-vacuum", "--protocol=prepared", "--jobs=2", &format!("--client={SENDERS}")]);
    let ran = pgbench
        .arg(format!("--time={}", SENDING.as_secs()))
        .arg("--file")
        .arg(script)
        .arg(&database.url)
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let report = String::from_utf8(ran.stdout).unwrap();
    let rate = report.split("tps = ").nth(1).and_then(|rest| rest.split(' ').next()).unwrap().parse().unwrap();
    let throughput =
        Throughput { ops_per_second: round(rate), operations: database.count("operations"), ack_p99_ms: 0.0 };
    Run { throughput, peak_mb: 0 }
}

fn node(bench: &Bench, peers: &Path, script: &str, port: u16) -> Command {
    let mut node = Command::new("node");
    node.current_dir(peers).args(["--experimental-strip-types", "--no-warnings", script]);
    node.env("PORT", port.to_string()).env("STAND_IN", &bench.stand_in.url).env("NODE_ENV", "production");
    node
}

fn restate(bench: &Bench, peers: &Path) -> Run {
    // Restate asks its makers for news at each start, whatever its settings.
    let interfaces = std::fs::read_to_string("/proc/net/dev").unwrap();
    assert!(
        interfaces.lines().skip(2).all(|line| line.trim_start().starts_with("lo:")),
        "run this through scripts/bench"
    );
    let port = free_port();
    let service = Process::listening_on(port, node(bench, peers, "restate.ts", port).env("RESTATE_LOGGING", "ERROR"));
    let platform = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let mut server = Command::new(
        peers.join(format!("node_modules/@restatedev/restate-server-linux-{platform}/bin/restate-server")),
    );
    server.current_dir(bench.postgres.folder()).envs([
        ("RESTATE_DEFAULT_NUM_PARTITIONS", "1"),
        ("RESTATE_BIND_IP", "127.0.0.1"),
        ("RESTATE_ADVERTISED_HOST", "127.0.0.1"),
        ("RESTATE_LISTEN_MODE", "tcp"),
        ("RESTATE_DISABLE_TELEMETRY", "true"),
        ("RESTATE_LOG_FILTER", "error"),
    ]);
    let server = Process::listening_on(8080, &mut server);
    let (admin, deployment) =
        (crate::browser::Browser::new("http://127.0.0.1:9070"), json!({ "uri": format!("http://127.0.0.1:{port}") }));
    let register = || {
        admin.try_request(
            "POST",
            "/deployments",
            &[("Content-Type", "application/json")],
            deployment.to_string().as_bytes(),
        )
    };
    until(|| register().is_ok_and(|reply| reply.status < 300));
    until(|| {
        crate::browser::Browser::new("http://127.0.0.1:8080").post_json("/operations/ready", &json!({})).status == 200
    });
    measure(bench, "http://127.0.0.1:8080/operations/run/send", &[&server, &service])
}

fn dbos(bench: &Bench, peers: &Path) -> Run {
    let (database, port) = (bench.postgres.database(), free_port());
    let process = Process::listening_on(port, node(bench, peers, "dbos.ts", port).env("DATABASE_URL", &database.url));
    measure(bench, &format!("http://127.0.0.1:{port}/"), &[&process])
}
