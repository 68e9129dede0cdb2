//! The released database opens whole.

use std::{fs, path::Path};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::fixture::{self, ACCOUNTS, Released};
use crate::support::*;

/// A reply as JSON: a CSV file is a list of rows, and Prometheus's text a map of series.
pub fn answer(released: &Released, path: &str) -> Value {
    let bearer = format!("Bearer {}", released.world.tokens["reader"]);
    let reply = released.browser().with_header("Authorization", &bearer).get(path).expect(200);
    if path.contains(".csv") {
        let mut sheet = csv::Reader::from_reader(reply.body.as_bytes());
        let columns = sheet.headers().unwrap().clone();
        // Advice is for people, and its wording can change.
        let named = |row: csv::StringRecord| Value::from_iter(columns.iter().zip(&row).filter(|it| it.0 != "advice"));
        json!({ "columns": Vec::from_iter(&columns), "rows": Value::from_iter(sheet.records().map(|row| named(row.unwrap()))) })
    } else if path == "/metrics" {
        reply.body.lines().filter(|line| !line.starts_with("# HELP")).filter_map(|line| line.rsplit_once(' ')).collect()
    } else {
        reply.json()
    }
}

/// What `then` has and `now` lacks. Fields may have been added, and so may items where a list `may_grow`.
fn losses(at: &str, then: &Value, now: &Value, may_grow: bool) -> Vec<String> {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => (then.iter())
            .flat_map(|(name, then)| match now.get(name) {
                Some(now) => losses(&format!("{at}/{name}"), then, now, may_grow || name == "columns"),
                None => vec![format!("{at}/{name} is gone")],
            })
            .collect(),
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            let pairs = then.iter().zip(now).enumerate();
            pairs.flat_map(|(index, (then, now))| losses(&format!("{at}/{index}"), then, now, may_grow)).collect()
        }
        (Value::Array(then), Value::Array(now)) if may_grow => {
            let mut rest = now.iter();
            let lost = then.iter().find(|then| !rest.any(|now| losses(at, then, now, may_grow).is_empty()));
            Vec::from_iter(lost.map(|item| format!("{at} has lost {item}")))
        }
        _ if then == now => Vec::new(),
        _ => vec![format!("{at} was {then}, and is {now}")],
    }
}

#[test]
fn an_addition_is_no_loss_and_any_other_change_is() {
    let then = json!({ "a": null, "list": [{ "b": 1 }] });
    let count = |now: Value, may_grow| losses("", &then, &now, may_grow).len();
    assert_eq!(count(json!({ "a": null, "list": [{ "b": 1, "new": 2 }], "new": 3 }), false), 0);
    assert_eq!(count(json!({ "list": [{ "b": "1" }] }), false), 2);
    assert_eq!([false, true].map(|may_grow| count(json!({ "a": null, "list": [7, { "b": 1 }] }), may_grow)), [1, 0]);
    assert_eq!(count(json!({ "a": null, "list": [] }), true), 1);
}

#[test]
fn every_answer_of_the_release_is_still_given() {
    let released = Released::load();
    released.rig.serve();
    let answers: Value = serde_json::from_str(&fixture::read("answers.json")).unwrap();
    let lost = answers.as_object().unwrap().iter().flat_map(|(path, then)| {
        // Each figure is a row.
        losses(path, then, &answer(&released, path), path == "/reports/figures.csv")
    });
    assert_eq!(lost.collect::<Vec<_>>(), [""; 0]);
    assert_eq!((released.rig.crm.writes().len(), released.rig.mail.offered()), (0, 0));
}

#[test]
fn passwords_roles_and_tokens_hold() {
    let Released { rig, world } = Released::start();
    for name in ACCOUNTS.into_iter().filter(|name| *name != "left") {
        let is_admin = matches!(name, "admin" | "everything");
        rig.sign_in(name).get("/people").expect(if is_admin { 200 } else { 403 });
    }
    let disabled = rig.browser();
    disabled.submit("/login", &[("username", "left"), ("password", PASSWORD)]);
    disabled.get("/operations").expect(303);

    let notes = format!("/api/v1/operations/{}/notes", world.operations["completed"]);
    for (token, reads, writes) in [("tests", 200, 201), ("reader", 200, 403), ("revoked", 401, 401)] {
        let client = rig.browser().with_header("Authorization", &format!("Bearer {}", world.tokens[token]));
        client.get("/api/v1/operations").expect(reads);
        client.post_json(&notes, &json!({ "text": "Still here." })).expect(writes);
    }
}

#[test]
fn every_operation_is_found_and_its_pages_open() {
    let released = Released::start();
    let browser = released.browser();
    for id in released.world.operations.values() {
        let home = format!("/operations/{id}");
        let mut paths = browser.get(&home).expect(200).attributes(&format!("a[href^='{home}/']"), "href");
        paths.extend([format!("{home}/events"), format!("{home}/evidence"), home]);
        paths.sort();
        paths.dedup();
        for path in paths {
            let page = browser.get(path.split('#').next().unwrap()).expect(200);
            assert!(!page.body.contains('⟦'), "{path} lacks a message: {}", page.text());
        }
    }
    for term in ["delivered", "C-delivered", "delivered@example.org"] {
        let found = released.rig.api().get(&format!("/operations?q={term}")).expect(200);
        assert!(found.body.contains(released.id("delivered")), "{term}");
    }
}

/// Wherever in the repository they are kept.
fn digests_of(migration: &str, folder: &Path) -> Vec<String> {
    let here = fs::read(folder.join(migration)).map(|bytes| data_encoding::HEXLOWER.encode(&Sha256::digest(bytes)));
    let entries = fs::read_dir(folder).into_iter().flatten().map(Result::unwrap);
    let is_source = |name: &str| !name.starts_with('.') && !matches!(name, "target" | "node_modules");
    let folders = entries.filter(|it| it.file_type().unwrap().is_dir() && is_source(&it.file_name().to_string_lossy()));
    folders.flat_map(|it| digests_of(migration, &it.path())).chain(here).collect()
}

#[test]
fn no_released_migration_is_changed_or_removed() {
    let sums = fixture::read("migrations.sha256");
    assert_eq!(sums.lines().count(), 6);
    for (digest, migration) in sums.lines().map(|line| line.split_once("  ").unwrap()) {
        assert_eq!(digests_of(migration, fixture::repository()), [digest], "{migration} is released: add a new one");
    }
}
