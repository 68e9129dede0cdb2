//! Tokens, lists, errors and the documentation.

use super::*;

fn keys(page: &Value) -> Vec<&str> {
    page["operations"].as_array().unwrap().iter().map(|it| it["key"][0].as_str().unwrap()).collect()
}

#[test]
fn lists_are_filtered_and_paged_newest_first() {
    let rig = Rig::start(Setup::default().external());
    let ids = ["A", "B", "C"].map(|key| rig.begin(&event(key)));
    report(&rig, &claim(&rig, &ids[1]), json!({ "outcome": "refused" })).expect(200);
    let list = |query: &str| rig.api().get(&format!("/operations?{query}")).expect(200).json();

    let first = list("limit=2");
    assert_eq!(keys(&first), ["C", "B"]);
    rig.begin(&event("D"));
    let second = list(&format!("limit=2&cursor={}", first["next"].as_str().unwrap()));
    assert_eq!((keys(&second), &second["next"]), (vec!["A"], &Value::Null));

    assert_eq!(keys(&list("workflow=&state=&q=&limit=&cursor=")), ["D", "C", "B", "A"]);
    for query in ["state=unresolved", "state=needs_review&workflow=campaign", "reason=refused", "q=B"] {
        assert_eq!(keys(&list(query)), ["B"], "{query}");
    }
    for query in ["owner=ops&q=E", "workflow=campaign&q=E", "q=%00", "to=2000-01-01"] {
        assert!(keys(&list(query)).is_empty(), "{query}");
    }
}

#[test]
fn every_error_is_a_problem_that_names_its_cause() {
    let rig = Rig::start(Setup::default().external());
    let (id, api) = (rig.begin(&event("S-100")), rig.api());
    for (query, words) in [
        ("stat=completed", "unknown field `stat`"),
        ("state=done", "one of received"),
        ("limit=0", "1 to 1000"),
        ("limit=many", "1 to 1000"),
        ("cursor=x", "`cursor`"),
        ("from=yesterday", "`from`"),
        ("from=2026-03-02&to=2026-03-01", "after `to`"),
        ("workflow=campain", "`workflow`"),
        ("owner=nobody", "`owner`"),
    ] {
        explains(&problem(api.get(&format!("/operations?{query}")), 400, "bad_query"), words);
    }
    problem(api.get("/operations/op_000000000000000000000000"), 404, "no_such_operation");
    problem(api.get("/operations/%00"), 404, "no_such_operation");
    problem(api.get(&action(&id, "other", "versions")), 404, "no_such_stage");
    problem(api.post_json(&action(&id, "other", "reserve"), &json!({})), 404, "no_such_stage");
    problem(report(&rig, "att_1", confirmed("1")), 404, "no_such_attempt");
    let wrong_method = api.get(&action(&id, "task", "reserve"));
    assert_eq!(wrong_method.header("allow"), Some("POST"));
    problem(wrong_method, 405, "method_not_allowed");

    let note = |body: &[u8]| api.request("POST", &format!("/operations/{id}/notes/"), &[], body);
    explains(&problem(note(b"{\"text\":"), 400, "unreadable"), "not valid JSON");
    explains(&problem(note(b"[\"hello\"]"), 400, "unreadable"), "send an object");
    explains(&problem(note(b"{}"), 422, "bad_field"), "missing field `text`");
    explains(&problem(note(b"{\"text\":[]}"), 422, "bad_field"), "text: ");
}

#[test]
fn a_token_does_only_what_its_scope_allows() {
    let rig = Rig::start(Setup::default().external());
    let id = rig.begin(&event("S-100"));
    let stranger = rig.browser().get("/api/v1/operations");
    assert_eq!(stranger.header("www-authenticate"), Some("Bearer"));
    problem(stranger, 401, "unauthenticated");
    problem(rig.sign_in("ops").get("/api/v1/operations"), 401, "unauthenticated");
    let with = |bearer: &str| rig.api().request("GET", "/operations", &[("Authorization", bearer)], b"");
    problem(with(&format!("Bearer {SECRET}")), 401, "unauthenticated");
    with(&format!("bearer  {}", rig.token())).expect(200);

    let reader = api_as(&rig, "dashboard", "read");
    reader.get(&format!("/operations/{id}")).expect(200);
    let (notes, report) = (format!("/operations/{id}/notes"), "/attempts/att_1/report".to_owned());
    for path in [action(&id, "task", "reserve"), action(&id, "task", "versions"), notes, report] {
        problem(reader.post_json(&path, &json!({})), 403, "scope_too_narrow");
    }
    for name in ["approve", "resolve", "resume"] {
        problem(rig.api().post_json(&action(&id, "task", name), &json!({})), 404, "no_such_route");
    }
    rig.run(&["token", "revoke", "dashboard"]).ok();
    problem(reader.get("/operations"), 401, "unauthenticated");
}

#[test]
fn the_reference_page_shows_every_route_of_the_document() {
    let rig = Rig::start(Setup::default());
    let document = rig.browser().get("/api/v1/openapi.json").expect(200).json();
    assert_eq!(document["servers"][0]["url"], rig.server().origin);
    let page = rig.browser().get("/api/docs").expect(200);
    let listed = page.texts(".api-reference nav code");
    assert!(listed.contains(&"POST /api/v1/attempts/{id}/report".to_owned()), "{listed:?}");
    for (path, item) in document["paths"].as_object().unwrap() {
        for method in item.as_object().unwrap().keys() {
            assert!(listed.contains(&format!("{} {path}", method.to_uppercase())), "{method} {path}");
        }
    }
    let anchors = page.attributes("[id]", "id");
    for link in page.attributes(".api-reference a[href^='#']", "href") {
        assert!(anchors.iter().any(|id| *id == link[1..]), "{link} leads nowhere");
    }
}
