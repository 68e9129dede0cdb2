//! The benchmark behind `docs/performance.md`. Run it through `scripts/bench`.
#![allow(clippy::unwrap_used)]

#[expect(dead_code, reason = "shared with the tests, which use the rest")]
#[path = "../../tests/support/browser.rs"]
mod browser;
mod field;
mod pace;
mod product;
mod scale;
mod sender;
mod servers;
mod shapes;
mod stand_in;
mod system;

use std::{path::PathBuf, time::Duration};

use clap::{Parser, ValueEnum};
use serde_json::{Map, json};

use self::{stand_in::StandIn, system::Postgres};

const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Throughput beside pgbench, Restate and DBOS
    Field,
    /// Latency, idle CPU, and slow and dead destinations
    Pace,
    /// Pages, memory and throughput at a million operations
    Scale,
    /// Draining a backlog
    Backlog,
    /// One server against three, and rates among them
    Servers,
    /// Items, waits and many workflows
    Shapes,
}

#[derive(Parser)]
#[command(name = "scripts/bench")]
struct Options {
    /// Only Constancia and pgbench, once
    #[arg(long, conflicts_with = "parts")]
    quick: bool,
    /// What to measure; all by default
    parts: Vec<Part>,
    /// How many operations `scale` ends with, and `shapes` has waiting
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1000..=2_000_000))]
    operations: u64,
    /// The folder where Restate and DBOS are installed
    #[arg(long, env = "BENCH_PEERS", hide = true)]
    peers: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

pub struct Bench {
    stand_in: StandIn,
    postgres: Postgres,
    runtime: tokio::runtime::Runtime,
}

fn main() {
    let options = Options::parse();
    #[expect(deprecated, reason = "the product's own choice")]
    rustls::crypto::ring::default_provider().install_default().unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let bench = Bench { stand_in: StandIn::start(), postgres: Postgres::start(), runtime };
    let wanted = |part| !options.quick && (options.parts.is_empty() || options.parts.contains(&part));
    let mut result = Map::new();
    if options.quick {
        result.extend(field::compare(&bench, 1, None));
    }
    if wanted(Part::Field) {
        result.extend(field::compare(
            &bench,
            3,
            Some(options.peers.as_deref().expect("run this through scripts/bench")),
        ));
    }
    if wanted(Part::Pace) {
        result.insert("pace".into(), pace::measure(&bench));
    }
    if wanted(Part::Backlog) {
        result.insert("backlog".into(), scale::backlog(&bench, options.operations / 10));
    }
    if wanted(Part::Servers) {
        result.insert("servers".into(), servers::measure(&bench));
    }
    if wanted(Part::Shapes) {
        result.insert("shapes".into(), shapes::measure(&bench, options.operations));
    }
    if wanted(Part::Scale) {
        result.insert("scale".into(), scale::grow(&bench, options.operations));
    }
    let duplicates = bench.stand_in.duplicates();
    result.insert("duplicates".into(), json!(duplicates));
    println!("{}", json!(result));
    assert_eq!(duplicates, 0);
}

/// To one decimal.
fn round(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// The round whose `figure` is the middle one.
fn median<T>(rounds: impl IntoIterator<Item = T>, figure: impl Fn(&T) -> f64) -> T {
    let mut rounds: Vec<_> = rounds.into_iter().collect();
    rounds.sort_by(|a, b| figure(a).total_cmp(&figure(b)));
    rounds.swap_remove(rounds.len() / 2)
}

fn percentile_ms(times: &mut [Duration], percent: usize) -> f64 {
    times.sort_unstable();
    round(times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0)
}
