//! What each answer to a look-up proves.

use super::*;

const SEARCH: &str = r#"results = "/results", id = "/id", reference = "/ref", attempts = 1, first = "100ms""#;

fn rig_with(request: &str) -> Rig {
    let rig = Rig::start(task_only().crm(&format!("lookup = {{ {request}, {SEARCH} }}")));
    rig.crm.on_write.usually(CrmMove::LoseReply);
    rig
}

fn rig_paged(pages: &str) -> Rig {
    rig_with(&format!(r#"path = "/tasks?ref={{{{ reference }}}}", pages = {pages}"#))
}

/// Loses a write's reply, answers the look-up with `pages` in which `$REF` is the reference, and gives its outcome.
fn outcome(rig: &Rig, pages: &[Value]) -> String {
    let mut answers: Vec<_> = pages.iter().rev().map(Value::to_string).collect();
    let mut reference = String::new();
    rig.crm.on_search.by(move |request| {
        reference = request.reference().unwrap_or(reference.clone());
        let body =
            answers.pop().map(|page| page.replace("$REF", &reference).replace("$UPPER", &reference.to_uppercase()));
        SearchMove::Answer(body.map_or(Answer::status(500), |body| Answer::text(200, body)))
    });
    first_lookup(rig)
}

fn first_lookup(rig: &Rig) -> String {
    let id = rig.begin(&event(rig.crm.writes().len()));
    let ended = |operation: &Value| operation["state"] == "completed" || operation["state"] == "needs_review";
    let operation = rig.reach_where(&id, "the look-up to end", ended);
    let [send, lookup] = &attempts(&operation, 0)[..] else { panic!("{operation:#}") };
    assert_eq!(send, "send:unknown");
    assert_eq!(operation["state"] == "completed", lookup == "lookup:found");
    assert_eq!(operation["reason"] == "doubled", lookup == "lookup:several");
    lookup.replace("lookup:", "")
}

fn ours(id: u32) -> Value {
    json!({ "id": id, "ref": "$REF" })
}

fn other(id: u32) -> Value {
    json!({ "id": id, "ref": "another" })
}

#[test]
fn only_a_record_with_our_exact_reference_confirms() {
    let rig = rig_with(r#"path = "/tasks?ref={{ reference }}""#);
    let cases = [
        (json!([ours(1)]), "found"),
        (json!([other(1), ours(2), { "id": 3 }]), "found"),
        (json!([ours(1), ours(1)]), "found"),
        (json!([ours(1), ours(2)]), "several"),
        (json!([]), "absent"),
        (json!([other(1)]), "inconclusive"),
        (
            json!([{ "id": 1, "ref": "$REF-2" }, { "id": 2, "ref": "$UPPER" }, { "id": 3, "ref": " $REF" }]),
            "inconclusive",
        ),
        (json!([{ "ref": "$REF" }]), "inconclusive"),
        (json!(null), "absent"),
        (ours(1), "inconclusive"),
    ];
    for (results, expected) in &cases {
        assert_eq!(outcome(&rig, &[json!({ "results": results })]), *expected, "{results}");
    }
    assert_eq!(rig.settled_effects(), (cases.len(), 0));
}

#[test]
fn an_error_or_a_cut_off_page_is_inconclusive() {
    let rig = rig_with(r#"path = "/tasks?ref={{ reference }}""#);
    let empty =
        |status| SearchMove::Answer(Answer::json(status, &json!({ "results": [] })).header("Location", "/tasks"));
    let mut faults = Vec::from([302, 401, 404, 429, 500].map(empty));
    faults.extend([SearchMove::Answer(Answer::text(200, "<html>")), SearchMove::CutReply, SearchMove::LoseReply]);
    for fault in &faults {
        rig.crm.on_search.next([fault.clone()]);
        assert_eq!(first_lookup(&rig), "inconclusive", "{fault:?}");
    }
    assert_eq!(rig.crm.searches().len(), faults.len());
}

#[test]
fn a_cursor_is_followed_to_the_end_in_a_post() {
    let request = r#"method = "POST", path = "/tasks/search", body = { ref = "{{ reference }}" }"#;
    let rig = rig_with(&format!(r#"{request}, pages = {{ next = "/next", parameter = "after" }}"#));
    let first = |record: Value| json!({ "results": [record], "next": "c&2" });
    let last = |record: Value| json!({ "results": [record], "next": null });
    assert_eq!(outcome(&rig, &[first(other(1)), last(ours(2))]), "found");
    assert_eq!(rig.crm.searches()[1].json()["after"], "c&2");
    assert_eq!(outcome(&rig, &[first(ours(1)), last(ours(2))]), "several");
    assert_eq!(outcome(&rig, &[first(other(1)), last(other(2))]), "absent");
    assert_eq!(outcome(&rig, &[first(other(1)), last(json!({ "id": 2 }))]), "inconclusive", "ours may hide its field");
    assert_eq!(outcome(&rig, &[first(other(1))]), "inconclusive", "the second page failed");

    let before = rig.crm.searches().len();
    assert_eq!(outcome(&rig, &vec![first(other(1)); 30]), "inconclusive", "the list never ends");
    assert_eq!(rig.crm.searches().len() - before, 20);
}

#[test]
fn an_offset_is_followed_while_the_count_stays_the_same() {
    let rig = rig_paged(r#"{ total = "/total", parameter = "offset" }"#);
    let page = |record: Value, total: i32| json!({ "results": [record], "total": total });
    assert_eq!(outcome(&rig, &[page(other(1), 2), page(other(2), 2)]), "absent");
    assert_eq!(rig.crm.searches()[1].query("offset").unwrap(), "1");
    assert_eq!(outcome(&rig, &[page(other(1), 3), page(other(3), 2)]), "inconclusive", "the list shifted");
    assert_eq!(outcome(&rig, &[page(other(1), -1)]), "inconclusive");
    assert_eq!(outcome(&rig, &[json!({ "results": [], "total": 1 })]), "inconclusive");
}

#[test]
fn a_link_is_followed_only_within_the_service() {
    let rig = rig_paged(r#"{ next = "/next" }"#);
    let elsewhere = Crm::start(0).unwrap();
    let first = |next: &str| json!({ "results": [other(1)], "next": next });
    assert_eq!(outcome(&rig, &[first("/more?page=2"), json!({ "results": [ours(2)] })]), "found");
    assert_eq!(rig.crm.searches()[1].target, "/more?page=2");
    assert_eq!(outcome(&rig, &[first(&elsewhere.url())]), "inconclusive");
    assert_eq!(elsewhere.listener.connections(), 0);
}

#[test]
fn absence_alone_never_frees_the_stage() {
    let rig = Rig::start(task_only().crm(LOOKUP));
    rig.crm.on_write.next([CrmMove::LoseRequest]);
    let operation = rig.held(&rig.begin(&event("S-100")), "outcome_unknown");
    assert_eq!(attempts(&operation, 0), ["send:unknown", "lookup:absent", "lookup:absent", "lookup:absent"]);
    assert_eq!((rig.settled_effects(), rig.crm.writes().len()), ((0, 0), 1));
}

#[test]
fn absence_frees_the_stage_once_the_destination_has_settled() {
    let rig = Rig::start(task_only().crm(LOOKUP).crm(r#"settles_within = "1h""#));
    rig.crm.on_write.next([CrmMove::LoseRequest]);
    let id = rig.begin(&event("S-100"));
    until("a look-up", || !rig.crm.searches().is_empty());
    assert_eq!(rig.settled_effects(), (0, 0));
    rig.db.shift_clock("2 hours");
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (1, 0));
}
