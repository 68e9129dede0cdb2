//! Every route, as someone who has every role in another team.

use super::*;
use crate::admin::{
    routes::{Visitor, routes, state},
    scene::Scene,
};

/// These name nothing of anyone's, so they open, and show nothing of north's. Every other route is 404.
const OPEN: &[&str] = &[
    "/",
    "/operations",
    "/operations.csv",
    "/approvals",
    "/events",
    "/events/run-ignored",
    "/reports",
    "/reports/definitions",
    "/reports/rows",
    "/reports/rows.csv",
    "/reports/{table}.csv",
    "/bulk",
    "/destinations",
    "/destinations/unmatched",
    "/workflows",
    "/audit",
    "/status",
    "/people",
    "/people/new",
    "/people/tokens",
    "/account",
    "/account/password",
];
/// These are the same for everyone, signed in or not.
const PUBLIC: &[&str] = &[
    "/setup",
    "/login",
    "/login/{provider}",
    "/login/{provider}/callback",
    "/welcome",
    "/logout",
    "/static/{digest}.css",
    "/static/icon.svg",
];
const OF_NORTH: &[&str] = &[
    "north",
    "campaign",
    "drafted",
    "op_",
    "evt_",
    "/bulk/job_",
    "Begoña",
    "C-08",
    "R-1",
    "spare",
    "stranger@",
    "writer",
    "token has expired",
];

fn north_is_busy() -> Scene {
    let scene = Scene::with(|setup| {
        let south = r#"team = "south"
            source = { kind = "bearer", secret = "$SECRET" }
            key = ["/request_id"]
            stages = [{ name = "pick", destination = "depot", body = { ref = "{{ reference }}" } }]"#;
        let setup = setup.set("destinations.depot", "kind = 'external'").set("workflows.parcels", south);
        // `later` stays without a team.
        ["campaign", "lines", "drafted"]
            .iter()
            .fold(setup, |setup, it| setup.set(&format!("workflows.{it}"), "team = 'north'"))
    });
    scene.rig.run(&["user", "teams", "spare", "--team", "north"]).ok();
    join(&scene.rig, "outsider", EVERY_ROLE, "south");
    scene
}

#[test]
fn no_route_shows_or_changes_another_teams_work() {
    let scene = north_is_busy();
    let (rig, token) = (&scene.rig, token_of(&scene.rig, "south"));
    let (outsider, before) = (Visitor::new(rig, "outsider"), (state(rig), rig.effects()));

    for route in routes(&scene).iter().filter(|route| !PUBLIC.contains(&route.pattern)) {
        if OPEN.contains(&route.pattern) {
            let page = outsider.browser.get(&route.path);
            shows(&page, &[], OF_NORTH);
            assert!(page.texts(".side .count").is_empty(), "{}", route.path);
            continue;
        }
        route.get.iter().for_each(|_| drop(outsider.browser.get(&route.path).expect(404)));
        route.post.iter().for_each(|_| drop(outsider.post(route, &outsider.csrf).expect(404)));
    }
    forms_that_name_things(&scene, &outsider);
    searches_and_figures(&scene, &outsider.browser);
    every_api_route(&scene, &token);
    assert_eq!((state(rig), rig.settled_effects()), before);
}

fn forms_that_name_things(scene: &Scene, Visitor { browser, csrf, .. }: &Visitor) {
    let revision = scene
        .rig
        .db
        .value(&format!("SELECT record::json ->> 'revision' FROM operations WHERE id = '{}'", scene.refused));
    let seen = format!("{}:{}", scene.refused, revision.as_str().unwrap_or("0"));
    let job = [("csrf", &**csrf), ("job", "job_000000000000000000000000"), ("action", "cancel"), ("seen", &seen)];
    browser.post_form("/bulk", &job).expect(404);
    let now = chrono::Utc::now().to_rfc3339();
    for route in ["callback:campaign", "webhook", "mail:ops"] {
        browser.post_form("/status", &[("csrf", csrf), ("route", route), ("listed_at", &now)]).expect(404);
    }
    browser.post_form("/events/run-ignored", &[("csrf", csrf), ("event", &scene.upload.0)]).expect(303);
}

fn searches_and_figures(scene: &Scene, browser: &Browser) {
    let no_case = |path: &str| {
        let page = browser.get(path).expect(200);
        assert!(
            !page.body.contains("/operations/op_") && page.texts(".count").iter().all(|it| it == "0"),
            "{path}: {}",
            page.text()
        );
    };
    for text in ["R-1", "C-08", "contact@example.org", &scene.refused, &scene.refused[..10], "1"] {
        ["/operations?q=", "/audit?q=", "/bulk?action=cancel&q="]
            .iter()
            .for_each(|path| no_case(&format!("{path}{text}")));
    }
    for filter in ["workflow=campaign", "workflow=later", "owner=ops", "owner=-", "destination=crm", "state=unresolved"]
    {
        no_case(&format!("/operations?{filter}"));
    }
    no_case(&format!("/bulk?action=cancel&id={}", scene.refused));
    for figure in <store::reports::Figure as strum::VariantArray>::VARIANTS {
        no_case(&format!("/reports/rows?figure={figure}"));
    }
    let figures = browser.get("/reports").texts(".figure");
    assert!(
        figures.len() > 20 && figures.iter().all(|it| !it.contains(|it: char| ('1'..='9').contains(&it))),
        "{figures:?}"
    );
    // Another team's name is answered as an unknown one is.
    for path in ["/reports?workflow=", "/events?workflow=", "/?team="] {
        let [theirs, unknown] = [if path.contains("team") { "north" } else { "campaign" }, "nothing"]
            .map(|it| browser.get(&format!("{path}{it}")));
        assert!(theirs.status >= 400 && (theirs.status, theirs.text()) == (unknown.status, unknown.text()), "{path}");
    }
}

/// Those of the OpenAPI document, so a new route is walked too.
fn every_api_route(scene: &Scene, token: &Browser) {
    let attempt = scene.rig.operation(&scene.awaiting)["stages"][0]["attempts"][0]["id"].as_str().unwrap().to_owned();
    let document = token.get("/api/v1/openapi.json").json();
    let routes = document["paths"].as_object().unwrap().iter();
    let routes =
        routes.flat_map(|(path, item)| item.as_object().unwrap().iter().map(move |(method, it)| (path, method, it)));
    let mut walked = 0;
    for (pattern, method, _) in routes.filter(|(.., route)| route["security"][0].get("token").is_some()) {
        let id = if pattern.contains("/attempts/") { &attempt } else { &scene.awaiting };
        let filled =
            [("{id}", &**id), ("{workflow}", "campaign"), ("{stage}", "mail"), ("{version}", "1"), ("{position}", "1")];
        let path = filled.iter().fold(pattern.clone(), |path, (name, value)| path.replace(name, value));
        assert!(!path.contains('{'), "say here what {pattern} names");
        let body = match pattern.rsplit('/').next().unwrap() {
            "report" => json!({ "outcome": "unknown" }),
            "notes" => json!({ "text": "Hello" }),
            "versions" => json!({ "content": { "text": "Hello" } }),
            _ => json!({}),
        };
        let reply = if method == "get" { token.get(&path) } else { token.post_json(&path, &body) };
        if path == *pattern {
            shows(&reply, &[], OF_NORTH)
        } else {
            drop(reply.expect(404))
        }
        walked += 1;
    }
    assert!(walked >= 11, "{walked}");
    let figures = token.get("/api/v1/metrics").json();
    assert!(figures.as_object().unwrap().values().all(|it| it.as_i64().unwrap_or(0) == 0), "{figures}");
    shows(&token.get("/metrics"), &["parcels"], &["crm", "database_bytes"]);
    for query in ["workflow=campaign", "owner=spare", "team=north"] {
        token.get(&format!("/api/v1/operations?{query}")).expect(400);
    }
}
