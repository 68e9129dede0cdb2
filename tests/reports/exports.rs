//! CSV files, and one operation's whole record.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{column, lose_mail_reply, resolve, sheet};
use crate::support::*;

#[test]
fn no_cell_is_a_formula_and_accents_survive() {
    let rig = Rig::start(Setup::default());
    let keys = [
        ("=1+1", "'=1+1"),
        ("+34 600", "'+34 600"),
        ("-5", "'-5"),
        ("@SUM(A1)", "'@SUM(A1)"),
        (" \t=2", " \t'=2"),
        ("a;=3", "a;'=3"),
        ("b,\"=4", "b,\"'=4"),
        ("c\n＝5", "c\n'＝5"),
        ("Ñandú-7, «año»", "Ñandú-7, «año»"),
    ];
    for (key, _) in keys {
        rig.reach(&rig.begin(&event(key)), "completed");
    }
    let manager = rig.sign_in("manager");
    for path in ["/operations.csv", "/reports/rows.csv?figure=operations"] {
        let mut cells = column(&sheet(&manager, path), "key");
        cells.reverse();
        assert_eq!(cells, keys.map(|(_, cell)| cell), "{path}");
    }
    let file = manager.get("/operations.csv?separator=semicolon");
    assert!(file.body.starts_with("\u{FEFF}id;workflow;key;") && file.body.ends_with("\r\n"), "{}", file.body);
    assert!(file.header("content-disposition").unwrap().starts_with("attachment; filename=\"operations-"));
}

#[test]
fn the_list_is_exported_under_its_own_filters() {
    let rig = Rig::start(Setup::default());
    rig.reach(&rig.begin(&event("S-1")), "completed");
    let held = lose_mail_reply(&rig, "S-2");
    let manager = rig.sign_in("manager");
    let lines = sheet(&manager, "/operations.csv?state=unresolved");
    assert_eq!(lines.len(), 2);
    assert_eq!(lines[1][..7], [&held, "campaign", "S-2", "C-08", "needs_review", "outcome_unknown", "ops"]);
    assert_eq!(lines[1][9..14], ["UTC", "1", "task: confirmed | mail: unknown", "task: 4712", "mail: unconfirmed"]);
    assert_eq!(column(&sheet(&manager, "/operations.csv?q=s-1"), "key"), ["S-1"]);
    assert_eq!(sheet(&manager, "/operations.csv?reason=bounced").len(), 1);
    manager.get("/operations.csv?state=lost").expect(400);
    rig.browser().get("/operations.csv").expect(303);
}

#[test]
fn long_lists_lose_no_row_of_one_instant_between_pages() {
    let rig = Rig::start(Setup::default());
    rig.db.freeze_clock("2026-03-02T10:00:00Z");
    let server = rig.server();
    std::thread::scope(|threads| {
        for _ in 0..10 {
            threads.spawn(|| (0..51).for_each(|_| drop(server.deliver(&event(Value::Null)).expect(200))));
        }
    });
    let manager = rig.sign_in("manager");
    let files = [
        ("/operations.csv?", "id"),
        ("/reports/rows.csv?figure=events", "operation"),
        ("/reports/rows.csv?figure=unresolved", "operation"),
    ];
    for (path, name) in files {
        let ids = column(&sheet(&manager, path), name);
        assert_eq!((ids.len(), BTreeSet::from_iter(ids).len()), (510, 510), "{path}");
    }
    let (mut seen, mut next) = (Vec::new(), Some("/reports/rows?figure=holds&reason=no_key".to_owned()));
    while let Some(path) = next {
        let page = manager.get(&path).expect(200);
        seen.extend(page.attributes(".rows a", "href"));
        next = page.attributes("a[rel=next]", "href").pop();
    }
    assert_eq!((seen.len(), BTreeSet::from_iter(seen).len()), (510, 510));
}

#[test]
fn the_record_holds_every_event_version_attempt_and_action() {
    let rig = Rig::start(Setup::default());
    let id = lose_mail_reply(&rig, "S-1");
    (0..7).for_each(|_| drop(rig.begin(&event("S-1"))));
    resolve(&rig.sign_in("ops"), &id);
    let mut changed = event("S-1");
    changed["message"] = json!("<script>alert(1)</script>");
    rig.deliver(&changed).expect(422);

    let manager = rig.sign_in("manager");
    let record = manager.get(&format!("/operations/{id}/evidence.json")).expect(200).json();
    let each =
        |list: &str, field: &str| Value::from_iter(record[list].as_array().unwrap().iter().map(|it| it[field].clone()));
    assert_eq!(record["operation"], rig.operation(&id));
    assert_eq!(
        each("events", "body"),
        json!([event("S-1").to_string(), null, null, null, null, null, null, null, changed.to_string()])
    );
    assert_eq!(record["events"][7]["sha256"], record["events"][0]["sha256"]);
    assert_eq!(each("attempts", "outcome"), json!(["confirmed", "unknown", "applied"]));
    assert_eq!(each("actions", "note"), json!(["In the mail log."]));
    assert_eq!(record["versions"][1]["content"]["mail"]["subject"], "Request S-1");
    assert_eq!(each("operator_time", "account"), json!(["ops"]));

    let page = manager.get(&format!("/operations/{id}/evidence")).expect(200);
    for words in ["Hello Begoña Muñoz", "In the mail log.", "<script>alert(1)</script>", "4711"] {
        assert!(page.text().contains(words), "{words} is not in {}", page.text());
    }
    assert!(page.texts("script, details").is_empty() && !page.body.contains('⟦'), "{}", page.text());
    manager.get("/operations/op_000000000000000000000000/evidence").expect(404);
    rig.browser().get(&format!("/operations/{id}/evidence.json")).expect(303);
}

#[test]
fn a_file_has_words_beside_its_codes_and_says_what_it_covers() {
    let rig = Rig::start(Setup::default());
    rig.db.freeze_clock("2026-03-02T10:00:00Z");
    let [resolved, _] = ["S-1", "S-2"].map(|key| lose_mail_reply(&rig, key));
    resolve(&rig.sign_in("ops"), &resolved);
    let manager = rig.sign_in("manager");
    manager.submit("/account", &[("language", "es"), ("time_zone", "Europe/Madrid")]).expect(303);
    let scope = "workflow=campaign&from=2026-03-01&to=2026-03-02";

    let overrides = format!("/reports/rows.csv?figure=overrides&{scope}");
    let lines = sheet(&manager, &overrides);
    assert_eq!(column(&lines, "detail"), ["resolve_applied"]);
    let shown = manager.get(&overrides.replace(".csv", "")).texts("td");
    assert!(shown.contains(&column(&lines, "detail_label")[0]), "{shown:?} {lines:?}");
    let unresolved = sheet(&manager, "/operations.csv?state=unresolved");
    assert_eq!(column(&unresolved, "reason_label"), manager.get("/operations?state=unresolved").texts(".state .muted"));
    assert_eq!(column(&unresolved, "covers_workflow"), ["Todos los flujos"]);

    let tables = ["/reports/figures", "/reports/days", "/reports/causes", "/operations"];
    for path in tables.map(|name| format!("{name}.csv?{scope}")).into_iter().chain([overrides]) {
        let lines = sheet(&manager, &path);
        assert_eq!(lines[1][lines[0].len() - 4..], ["campaign", "2026-03-01", "2026-03-02", "Europe/Madrid"], "{path}");
        assert!(!lines.concat().concat().contains('⟦'), "{path}");
    }
}
