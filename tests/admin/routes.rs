//! Every route of the console, with every role and with none.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::Value;

use super::scene::*;
use crate::support::*;

/// Accounts are named after their one role, and `nobody` is not signed in.
type Who = &'static [&'static str];

const ANYONE: Who = &["nobody", "operator", "approver", "manager", "admin"];
const SIGNED_IN: Who = &["operator", "approver", "manager", "admin"];
const OPERATOR: Who = &["operator"];
const APPROVER: Who = &["approver"];
const ADMIN: Who = &["admin"];
const OPERATOR_OR_APPROVER: Who = &["operator", "approver"];
const OPERATOR_OR_ADMIN: Who = &["operator", "admin"];

pub struct Route {
    /// As the source spells it.
    pub pattern: &'static str,
    pub path: String,
    pub get: Option<Who>,
    pub post: Option<Who>,
}

fn page(pattern: &'static str, who: Who) -> Route {
    Route { pattern, path: pattern.to_owned(), get: Some(who), post: None }
}

fn form(pattern: &'static str, who: Who) -> Route {
    Route { post: Some(who), ..page(pattern, who) }
}

impl Route {
    /// Fills the pattern's placeholders, in order.
    fn with(mut self, values: &[&str]) -> Self {
        for value in values {
            let placeholder = self.path.find('{').unwrap()..=self.path.find('}').unwrap();
            self.path.replace_range(placeholder, value);
        }
        self
    }

    fn query(self, query: &str) -> Self {
        Self { path: format!("{}?{query}", self.path), ..self }
    }

    fn read_by(self, who: Who) -> Self {
        Self { get: Some(who), ..self }
    }
}

fn operation_routes(scene: &Scene) -> Vec<Route> {
    let Scene { rig, refused, unknown, awaiting, conflict, keyless, incomplete, bounced, handed_off, .. } = scene;
    let Scene { with_items, waiting, drafted, undrafted, .. } = scene;
    let event = rig.db.value(&format!("SELECT id FROM events WHERE operation_id = '{awaiting}'"));
    let on_stage = |id: &str, stage, action, who| {
        form("/operations/{id}/stages/{stage}/{action}", who).with(&[id, stage, action]).read_by(SIGNED_IN)
    };
    let on_whole =
        |id: &str, action, who| form("/operations/{id}/{action}", who).with(&[id, action]).read_by(SIGNED_IN);
    let each = [refused, unknown, awaiting, conflict, keyless, incomplete, bounced, handed_off];
    let each = each.into_iter().chain([with_items, waiting, drafted, undrafted]);
    let mut routes = Vec::from_iter(each.map(|id| page("/operations/{id}", SIGNED_IN).with(&[id])));
    routes.extend([
        page("/operations/{id}/events", SIGNED_IN).with(&[conflict]),
        page("/operations/{id}/events/{event}", SIGNED_IN).with(&[awaiting, event.as_str().unwrap()]),
        page("/operations/{id}/stages/{stage}/versions/{number}", SIGNED_IN).with(&[awaiting, "mail", "1"]),
        page("/operations/{id}/stages/{stage}/versions/{number}/html", SIGNED_IN).with(&[awaiting, "mail", "1"]),
        page("/operations/{id}/stages/{stage}/versions/{number}/attachments/{position}", SIGNED_IN)
            .with(&[awaiting, "mail", "1", "1"]),
        Route {
            get: None,
            ..form("/operations/{id}/stages/{stage}/versions/{number}/preview", SIGNED_IN)
                .with(&[awaiting, "mail", "1"])
        },
        page("/operations/{id}/evidence", SIGNED_IN).with(&[bounced]),
        page("/operations/{id}/evidence.json", SIGNED_IN).with(&[bounced]),
        form("/operations/{id}/time", OPERATOR).with(&[refused]).read_by(SIGNED_IN),
        on_stage(unknown, "task", "verify", OPERATOR),
        on_stage(unknown, "task", "resume", OPERATOR),
        on_stage(refused, "task", "resume", OPERATOR),
        on_stage(refused, "task", "prepare-again", OPERATOR),
        on_stage(refused, "task", "hand-off", OPERATOR),
        on_stage(unknown, "task", "resolve", OPERATOR),
        on_stage(awaiting, "mail", "approve", APPROVER),
        on_stage(awaiting, "mail", "reject", APPROVER),
        on_stage(awaiting, "mail", "withdraw", APPROVER),
        on_stage(awaiting, "mail", "edit", OPERATOR_OR_APPROVER),
        on_stage(refused, "task", "edit", OPERATOR_OR_APPROVER),
        page("/operations/{id}/stages/{stage}/items", SIGNED_IN).with(&[with_items, "task"]),
        page("/operations/{id}/evidence", SIGNED_IN).with(&[drafted]),
        on_stage(drafted, "task", "approve", APPROVER),
        on_stage(drafted, "draft", "redraft", OPERATOR_OR_APPROVER),
        on_stage(undrafted, "draft", "fill-in", OPERATOR),
        on_stage(waiting, "task", "send-now", OPERATOR),
        on_whole(conflict, "decide", OPERATOR),
        on_whole(keyless, "decide", OPERATOR),
        on_whole(incomplete, "decide", OPERATOR),
        on_whole(bounced, "reissue", OPERATOR),
        on_whole(bounced, "acknowledge", OPERATOR),
        on_whole(refused, "cancel", OPERATOR),
        on_whole(handed_off, "release", OPERATOR),
        on_whole(handed_off, "take", OPERATOR),
        on_whole(refused, "note", OPERATOR_OR_APPROVER),
    ]);
    routes
}

/// The roles' test keeps this list whole, and the outsider's test walks it too.
pub fn routes(scene: &Scene) -> Vec<Route> {
    let job = scene.job.strip_prefix("/bulk/").unwrap();
    let mut routes = operation_routes(scene);
    routes.extend([
        page("/", SIGNED_IN),
        page("/operations", SIGNED_IN),
        page("/operations.csv", SIGNED_IN),
        page("/approvals", SIGNED_IN),
        page("/events", SIGNED_IN),
        form("/events/run-ignored", OPERATOR).read_by(SIGNED_IN),
        page("/events/{event}", SIGNED_IN).with(&[&scene.upload.0]),
        page("/events/{event}/download", SIGNED_IN).with(&[&scene.upload.0]),
        page("/events/{event}/files/{sha256}", SIGNED_IN).with(&[&scene.upload.0, &scene.upload.1]),
        page("/reports", SIGNED_IN),
        page("/reports/definitions", SIGNED_IN),
        page("/reports/rows", SIGNED_IN).query("figure=operations"),
        page("/reports/rows.csv", SIGNED_IN).query("figure=operations"),
        page("/reports/{table}.csv", SIGNED_IN).with(&["figures"]),
        page("/bulk", SIGNED_IN),
        form("/bulk", OPERATOR).query("action=resume&state=unresolved"),
        page("/bulk/{job}", SIGNED_IN).with(&[job]),
        form("/bulk/{job}/stop", OPERATOR_OR_ADMIN).with(&[job]).read_by(SIGNED_IN),
        page("/destinations", SIGNED_IN),
        page("/destinations/unmatched", SIGNED_IN),
        form("/destinations/{name}/{switch}", OPERATOR_OR_ADMIN).with(&["crm", "pause"]),
        form("/destinations/{name}/{switch}", OPERATOR_OR_ADMIN).with(&["crm", "unpause"]),
        Route { get: None, ..form("/destinations/{name}/try", OPERATOR_OR_ADMIN).with(&["crm"]) },
        page("/workflows", SIGNED_IN),
        form("/workflows/{name}", ADMIN).with(&["campaign"]).read_by(SIGNED_IN),
        page("/bulk", APPROVER).query("action=approve"),
        form("/after-restore/end", ADMIN),
        page("/audit", SIGNED_IN),
        form("/configuration", ADMIN),
        form("/status", ADMIN),
        page("/configuration/{kind}/{name}/{number}", ADMIN).with(&["workflow", "campaign", "1"]),
        page("/people", ADMIN),
        form("/people/new", ADMIN),
        form("/people/accounts/{name}", ADMIN).with(&["spare"]),
        form("/people/accounts/{name}/password", ADMIN).with(&["spare"]),
        form("/people/accounts/{name}/disable", ADMIN).with(&["spare"]),
        form("/people/accounts/{name}/enable", ADMIN).with(&["spare"]),
        form("/people/tokens", ADMIN),
        form("/people/tokens/{name}/revoke", ADMIN).with(&["tests"]),
        form("/account", SIGNED_IN),
        form("/account/password", SIGNED_IN),
        form("/setup", ANYONE),
        form("/login", ANYONE),
        form("/login/{provider}", SIGNED_IN).read_by(ANYONE).with(&["acme"]),
        page("/login/{provider}/callback", ANYONE).with(&["acme"]),
        form("/welcome", ANYONE).query(scene.invitation.split_once('?').unwrap().1),
        page("/static/{digest}.css", ANYONE).with(&["any"]),
        page("/static/icon.svg", ANYONE),
        Route { get: None, ..form("/logout", ANYONE) },
    ]);
    routes
}

/// Each string that starts with `/` in a function called `routes`.
fn patterns_under(folder: &Path) -> BTreeSet<String> {
    let mut patterns = BTreeSet::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            patterns.extend(patterns_under(&path));
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let (before, rest) = source.split_once("fn routes(").unwrap_or((&source, ""));
        let (body, after) = rest.split_once("\n}").unwrap_or_default();
        let mounts = |code: &str| code.contains(".route(") || code.contains("resource(");
        assert!(!mounts(before) && !mounts(after), "{} mounts a route outside `routes`", path.display());
        patterns.extend(body.split('"').skip(1).step_by(2).filter(|text| text.starts_with('/')).map(str::to_owned));
    }
    patterns
}

/// Everything that only a POST may change.
pub fn state(rig: &Rig) -> Vec<Value> {
    let tables = ["operations", "attempts", "audit", "accounts", "pauses", "bulk_jobs", "bulk_items", "installation"];
    let digest = |table| rig.db.value(&format!("SELECT md5(string_agg(t::text, '' ORDER BY t::text)) FROM {table} t"));
    tables.into_iter().map(digest).collect()
}

pub struct Visitor {
    name: &'static str,
    pub browser: Browser,
    pub csrf: String,
}

impl Visitor {
    pub fn new(rig: &Rig, name: &'static str) -> Self {
        let (browser, page) =
            if name == "nobody" { (rig.browser(), "/login") } else { (rig.sign_in(name), "/account") };
        Self { name, csrf: browser.get(page).attributes("[name=csrf]", "value").remove(0), browser }
    }

    /// With enough fields for any form to be read, and too few for most to do anything.
    pub fn post(&self, route: &Route, csrf: &str) -> Reply {
        let bulk = [("job", ""), ("action", "resume"), ("seen", "")];
        let others = [("name", ""), ("scope", "read"), ("language", "en"), ("time_zone", "UTC"), ("theme", "system")];
        self.browser.post_form(&route.path, &[&[("csrf", csrf)], &bulk[..], &others].concat())
    }

    fn is_kept_out(&self, reply: &Reply) -> bool {
        match self.name {
            "nobody" => reply.status == 303 && reply.header("location").unwrap().starts_with("/login?next="),
            _ => reply.status == 403,
        }
    }

    #[track_caller]
    fn expect(&self, who: Who, method: &str, reply: &Reply) {
        let said = format!("{method} {} as {}: {} {}", reply.path, self.name, reply.status, reply.text());
        assert_eq!(self.is_kept_out(reply), !who.contains(&self.name), "{said}");
        assert!(!matches!(reply.status, 404 | 405 | 500..) && !reply.body.contains('⟦'), "{said}");
        assert!(method == "POST" || reply.status != 400, "{said}");
    }
}

fn check_policy(reply: &Reply) {
    assert_eq!(reply.header("x-content-type-options"), Some("nosniff"), "{}", reply.path);
    if reply.header("content-type").is_some_and(|kind| kind.starts_with("text/html")) {
        let policy = reply.header("content-security-policy").unwrap();
        assert!(policy.contains("default-src 'none'") && policy.contains("frame-ancestors"), "{}", reply.path);
        assert!(!policy.contains("script") && !policy.contains('*'), "{}: {policy}", reply.path);
        assert!(reply.texts("script").is_empty(), "{}", reply.path);
    }
}

#[test]
fn every_route_checks_its_role_and_only_a_rightful_post_changes_anything() {
    let scene = Scene::new();
    let (rig, routes) = (&scene.rig, routes(&scene));
    let in_source = patterns_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/web/console"));
    let listed: BTreeSet<_> = routes.iter().map(|route| route.pattern.to_owned()).collect();
    let differing: Vec<_> = in_source.symmetric_difference(&listed).collect();
    assert!(differing.is_empty(), "list each route here, with the roles that it needs: {differing:?}");

    let visitors: Vec<_> = ANYONE.iter().map(|name| Visitor::new(rig, name)).collect();
    let each = || routes.iter().flat_map(|route| visitors.iter().map(move |visitor| (route, visitor)));
    let before = (state(rig), rig.effects(), rig.crm.searches().len());
    for (route, visitor) in each() {
        if let Some(who) = route.get {
            let reply = visitor.browser.get(&route.path);
            visitor.expect(who, "GET", &reply);
            check_policy(&reply);
            assert_eq!(visitor.browser.request("HEAD", &route.path, &[], b"").status, reply.status, "{}", route.path);
        }
        match route.post {
            Some(who) if who.contains(&visitor.name) => drop(visitor.post(route, "forged").expect(403)),
            Some(who) => visitor.expect(who, "POST", &visitor.post(route, &visitor.csrf)),
            None if routes.iter().any(|other| other.pattern == route.pattern && other.post.is_some()) => {}
            None => assert!(!matches!(visitor.post(route, &visitor.csrf).status, 200 | 500..), "{}", route.path),
        }
    }
    assert_eq!((state(rig), rig.settled_effects(), rig.crm.searches().len()), before);

    for (route, visitor) in each() {
        if let Some(who) = route.post.filter(|who| who.contains(&visitor.name)) {
            visitor.expect(who, "POST", &visitor.post(route, &visitor.csrf));
        }
    }
}
