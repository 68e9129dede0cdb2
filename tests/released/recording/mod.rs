//! Has a released binary write the files in `713bfad/`. Ids differ on each run, and nothing else should.
//!
//! ```text
//! RELEASED_BINARY=/path/to/constancia cargo test --test product released::recording -- --ignored
//! ```

mod history;

use std::{collections::BTreeMap, fs};

use serde_json::Value;

use super::{
    database::answer,
    fixture::{self, Released, text},
    names,
};
use crate::support::*;

const REPORTS: [&str; 10] = [
    "/api/v1/operations?limit=1000",
    "/api/v1/metrics",
    "/api/v1/metrics?days=2&workflow=campaign&time_zone=America/Santiago",
    "/metrics",
    "/operations.csv",
    "/reports/figures.csv",
    "/reports/days.csv?days=2",
    "/reports/unresolved.csv",
    "/reports/causes.csv",
    "/reports/rows.csv?figure=overrides",
];

#[test]
#[ignore = "rewrites the recorded files, and needs RELEASED_BINARY"]
fn record() {
    let binary = std::env::var("RELEASED_BINARY").expect("RELEASED_BINARY names the released build");
    let rig = Rig::new(fixture::setup().binary(&binary));
    rig.run(&["user", "list"]).ok();
    let real_clock = rig.db.value("SELECT pg_get_functiondef('db_now'::regproc)");
    let mut world = history::write(&rig);

    world.time = text(&rig.db.value("SELECT db_now()")).to_owned();
    rig.db.freeze_clock(&world.time);
    world.tasks = rig.crm.tasks().iter().map(|task| (task.id.parse().unwrap(), task.to_json())).collect();
    world.mails = rig.mail.messages().iter().map(|message| message.reference().unwrap()).collect();
    let released = Released { rig, world };
    write("answers.json", &one_a_line(&answers(&released)));
    write("world.json", &serde_json::to_string_pretty(&released.world).unwrap());

    let rig = &released.rig;
    rig.kill();
    // A killed server leaves its heartbeat, which would look fresh at the time that the tests set.
    rig.db.execute("DELETE FROM servers");
    rig.db.execute(text(&real_clock));
    write("database.sql", &dump(rig));

    let again = Released::load();
    again.rig.reconfigure(|setup| setup.binary(&binary));
    write("names.txt", &Vec::from_iter(names::all(&again)).join("\n"));
}

fn write(name: &str, content: &str) {
    fs::write(fixture::path(name), format!("{}\n", content.trim())).unwrap();
}

fn answers(released: &Released) -> BTreeMap<String, Value> {
    let mut paths = Vec::from(REPORTS.map(str::to_owned));
    for id in released.world.operations.values() {
        paths.extend([format!("/api/v1/operations/{id}"), format!("/operations/{id}/evidence.json")]);
        let stages = released.rig.operation(id)["stages"].take();
        let versions = |stage: &Value| format!("/api/v1{}", action(id, text(&stage["name"]), "versions"));
        paths.extend(stages.as_array().unwrap().iter().map(versions));
    }
    paths.into_iter().map(|path| (path.clone(), answer(released, &path))).collect()
}

fn one_a_line(answers: &BTreeMap<String, Value>) -> String {
    let lines: Vec<_> = answers.iter().map(|(path, answer)| format!("{path:?}: {answer}")).collect();
    format!("{{\n{}\n}}", lines.join(",\n"))
}

/// Without comments, or the lines that only `psql` or a recent Postgres understands.
fn dump(rig: &Rig) -> String {
    let mut pg_dump = rig.db.postgres.tool("pg_dump");
    let dump = Ran::of(pg_dump.args(["--inserts", "--no-owner", "--encoding=UTF8", &rig.db.url]), "").ok();
    let noise = ["-- Name:", "-- Data for", "-- Dumped", "\\restrict", "\\unrestrict", "SET transaction_timeout"];
    let is_kept = |line: &&str| *line != "--" && !noise.iter().any(|start| line.starts_with(start));
    dump.split('\n').filter(is_kept).collect::<Vec<_>>().join("\n").replace(";\n\n\n\n", ";\n")
}
