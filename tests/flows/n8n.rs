//! The n8n node: its own tests, and the proof in real n8n. Both need what `scripts/n8n` installs.

use std::{process::Command, time::Duration};

use super::{n8n_server::*, *};
use crate::operating::chromium::Chromium;

const CALLBACK_SECRET: &str = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=";
const NODE: &str = "n8n-nodes-constancia.constancia";

/// Nothing protects the CRM. Constancia makes the calls of `enquiry`, and the caller those of `follow-up`.
fn setup() -> Setup {
    let workflow = |destination: &str| {
        format!(
            r#"source = {{ kind = "bearer", secret = "$SECRET" }}
            key = ["/request_id"]
            when = "event.skip is not defined"
            stages = [{{ name = "task", destination = "{destination}", approval = "event.large is defined", body = {{ for = "{{{{ event.request_id }}}}", ref = "{{{{ reference }}}}" }} }}]"#
        )
    };
    let outside = "kind = 'external'\ntimeout = '8s'\ngrace = '1s'\nrest_after = false";
    let setup = Setup::default().set("destinations.outside", outside).set("workflows.enquiry", &workflow("crm"));
    let keyed = "kind = 'external'\ntimeout = '2s'\nidempotency = { header = 'X-Once', window = '1h' }";
    let setup = setup.set("destinations.keyed", keyed).set("workflows.keyed", &workflow("keyed"));
    setup.set("workflows.follow-up", &workflow("outside"))
}

#[test]
#[ignore = "scripts/n8n check"]
fn the_nodes_own_tests() {
    let rig = Rig::start(setup());
    rig.crm.on_write.next([CrmMove::LoseRequest]);
    let answer = rig.server().try_deliver("enquiry", &json!({ "request_id": "skipped-1" })).unwrap().json();
    let id = answer["operation"]["id"].as_str().unwrap();
    rig.reach(id, "needs_review");
    rig.sign_in("ops")
        .submit(&action(id, "task", "resolve"), &[("finding", "skip"), ("note", "Not wanted.")])
        .expect(303);
    let mut node = Command::new("node");
    node.current_dir(folder("N8N_NODE_FOLDER")).args(["--test", "test/node.test.mjs"]);
    let report =
        Ran::of(node.env("CONSTANCIA_URL", &rig.server().origin).env("CONSTANCIA_TOKEN", rig.token()), "").ok();
    assert!(report.contains("fail 0") && !report.contains("pass 0"), "{report}");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Plain,
    Guarded,
    RunOnce,
}

struct Lab {
    n8n: N8n,
    rig: Rig,
    credential: Value,
}

impl Lab {
    fn start() -> Self {
        let (rig, n8n) = (Rig::start(setup()), N8n::start());
        let data = json!({ "url": format!("{}/ ", rig.server().origin), "token": rig.token(), "callbackSecret": CALLBACK_SECRET });
        Self { credential: n8n.credential("constanciaApi", data), n8n, rig }
    }

    /// The node under test, with `settings` merged into it.
    fn step(&self, way: Way, mut settings: Value) -> Value {
        let url = format!("{}/tasks", self.rig.crm.url());
        let ours = |operation, workflow| {
            let parameters = json!({ "operation": operation, "workflow": workflow, "stage": "task", "url": url, "key": "={{ $json.request_id }}" });
            json!({ "type": NODE, "typeVersion": 1, "parameters": parameters, "credentials": { "constanciaApi": self.credential } })
        };
        let plain = json!({ "method": "POST", "url": url, "sendBody": true, "specifyBody": "json", "jsonBody": "={{ { for: $json.request_id } }}" });
        let mut node = match way {
            Way::Plain => json!({ "type": "n8n-nodes-base.httpRequest", "typeVersion": 4.2, "parameters": plain }),
            Way::Guarded => ours("guardedRequest", "follow-up"),
            Way::RunOnce => ours("runOnce", "enquiry"),
        };
        definition::merge_json(&mut node, json!({ "name": "Step", "position": [400, 0] }));
        definition::merge_json(&mut settings, node);
        settings
    }

    /// A webhook at `path` whose `items` each go through `step`.
    fn flow(&self, path: &str, step: Value) -> String {
        let hook = json!({ "name": "Hook", "type": "n8n-nodes-base.webhook", "typeVersion": 2, "position": [0, 0], "webhookId": path,
            "parameters": { "httpMethod": "POST", "path": path } });
        let split = json!({ "name": "Split", "type": "n8n-nodes-base.splitOut", "typeVersion": 1, "position": [200, 0],
            "parameters": { "fieldToSplitOut": "body.items" } });
        let to = |node| json!({ "main": [[{ "node": node, "type": "main", "index": 0 }]] });
        let connections = json!({ "Hook": to("Split"), "Split": to("Step") });
        self.n8n.activate(&json!({ "name": path, "nodes": [hook, split, step], "connections": connections, "settings": { "executionOrder": "v1" } }))
    }

    fn trigger(&self, path: &str, keys: &[&str]) {
        self.n8n
            .trigger(path, &json!({ "items": Vec::from_iter(keys.iter().map(|key| json!({ "request_id": key }))) }));
    }

    fn tasks_for(&self, key: &str) -> usize {
        self.rig.crm.tasks().iter().filter(|task| task.body["for"] == key).count()
    }

    /// How many tasks one request leaves in the CRM.
    fn play(&mut self, case: &str, way: Way, key: &str) -> usize {
        let fails = if way == Way::Plain { json!({}) } else { json!({ "options": { "failUnlessDone": true } }) };
        let retries = json!({ "retryOnFail": case.contains("Retry On Fail"), "maxTries": 3, "waitBetweenTries": 100, "parameters": fails });
        let flow = self.flow(key, self.step(way, retries));
        self.rig.crm.on_write.next(match case {
            _ if case.contains("lost reply") => Some(CrmMove::LoseReply),
            _ if case.contains("at once") => Some(CrmMove::Delay(Duration::from_secs(2))),
            _ if case.contains("killed") => Some(CrmMove::HoldReply),
            _ => None,
        });
        self.rig.crm.hold_again();
        self.trigger(key, &[key]);
        until("the first call", || self.tasks_for(key) > 0);
        if case.contains("killed") {
            self.n8n.crash();
            self.rig.crm.release();
        }
        if !case.contains("at once") {
            let (run, _) = self.n8n.ended(&flow, 1);
            if case.contains("Retry On Fail") {
                return self.tasks_for(key);
            }
            if case.contains("Retry execution") {
                self.n8n.rest(&format!("/executions/{run}/retry"), &json!({}));
            }
        }
        if !case.contains("Retry execution") {
            self.trigger(key, &[key]);
        }
        self.n8n.ended(&flow, 2);
        self.tasks_for(key)
    }
}

#[test]
#[ignore = "scripts/test n8n"]
fn in_real_n8n_no_retry_repeats_an_effect() {
    let mut lab = Lab::start();
    several_items_under_each_continue_setting(&lab);
    credentials_and_lists(&lab);
    the_examples_go_on_after_an_approval(&lab);
    let cases = [
        "The trigger fires again",
        "Two runs at once",
        "A lost reply, and the trigger fires again",
        "A lost reply, with Retry On Fail",
        "A lost reply, then \"Retry execution\"",
        "n8n is killed mid-call, and the trigger fires again",
    ];
    for (at, case) in cases.into_iter().enumerate() {
        let [plain, guarded, once] =
            [Way::Plain, Way::Guarded, Way::RunOnce].map(|way| lab.play(case, way, &format!("{way:?}-{at}")));
        let row = format!("| {case} | {plain} | {guarded} | {once} |");
        println!("{row}");
        assert!((guarded, once) == (1, 1) && include_str!("../../docs/guard.md").contains(&row), "{row}");
    }
}

fn several_items_under_each_continue_setting(lab: &Lab) {
    for (way, on_error) in [Way::Guarded, Way::RunOnce]
        .into_iter()
        .flat_map(|way| [(way, "continueRegularOutput"), (way, "continueErrorOutput")])
    {
        let path = format!("{way:?}-{on_error}");
        let flow = lab.flow(&path, lab.step(way, json!({ "onError": on_error, "retryOnFail": true })));
        let keys = ["fine", "lost", "refused"].map(|it| format!("{path}-{it}"));
        lab.rig.crm.on_write.next([CrmMove::Ok, CrmMove::LoseReply, CrmMove::Refuse(Answer::status(422))]);
        for runs in [1, 2] {
            lab.trigger(&path, &["", &keys[0], &keys[1], &keys[2], &keys[0]]);
            let counts = Vec::from_iter(lab.n8n.outputs(&lab.n8n.ended(&flow, runs).0, "Step").iter().map(Vec::len));
            assert_eq!(
                counts,
                if on_error == "continueErrorOutput" { vec![2, 0, 2, 1] } else { vec![2, 0, 3] },
                "{path}"
            );
        }
        assert_eq!(keys.map(|key| lab.tasks_for(&key)), [1, 1, 0], "{path}");
    }
    let by_run =
        json!({ "onError": "continueRegularOutput", "parameters": { "key": "={{ $execution.id }}", "event": "{}" } });
    let flow = lab.flow("by-run", lab.step(Way::Guarded, by_run));
    lab.trigger("by-run", &["any"]);
    let outputs = lab.n8n.outputs(&lab.n8n.ended(&flow, 1).0, "Step");
    assert!(
        outputs[0].is_empty() && outputs[2][0]["error"].as_str().unwrap().contains("changes when the flow runs again"),
        "{outputs:?}"
    );
}

fn credentials_and_lists(lab: &Lab) {
    let oauth = json!({ "grantType": "clientCredentials", "accessTokenUrl": lab.rig.crm.url(), "clientId": "a", "clientSecret": "b",
        "oauthTokenData": { "access_token": "granted", "token_type": "bearer" } });
    for (kind, data, header) in [
        ("httpBasicAuth", json!({ "user": "a", "password": "b" }), "Basic YTpi"),
        ("httpBearerAuth", json!({ "token": "abc" }), "Bearer abc"),
        ("httpHeaderAuth", json!({ "name": "Authorization", "value": "Key abc" }), "Key abc"),
        ("constanciaServiceOAuth2Api", oauth, "Bearer granted"),
    ] {
        let settings = json!({ "parameters": { "authentication": kind }, "credentials": { kind: lab.n8n.credential(kind, data) } });
        let flow = lab.flow(kind, lab.step(Way::Guarded, settings));
        let keys = ["fine", "lost", "refused"].map(|it| format!("{kind}-{it}"));
        lab.rig.crm.on_write.next([CrmMove::Ok, CrmMove::CutReply, CrmMove::Refuse(Answer::status(422))]);
        let before = lab.rig.crm.writes().len();
        lab.trigger(kind, &keys.each_ref().map(String::as_str));
        let outputs = lab.n8n.outputs(&lab.n8n.ended(&flow, 1).0, "Step");
        let reasons = Vec::from_iter(outputs[2].iter().map(|it| it["reason"].as_str()));
        assert_eq!((outputs[0].len(), reasons), (1, vec![Some("outcome_unknown"), Some("refused")]), "{outputs:?}");
        assert_eq!(
            Vec::from_iter(lab.rig.crm.writes()[before..].iter().map(|it| it.header("authorization"))),
            [Some(header); 3]
        );
    }

    let reader = lab.rig.run(&["token", "add", "reader"]).ok();
    for (token, status) in [(lab.rig.token(), "OK"), (reader.as_str(), "Error"), ("cst_wrong", "Error")] {
        let data = json!({ "url": lab.rig.server().origin, "token": token });
        let credentials =
            json!({ "id": lab.credential["id"], "name": "constanciaApi", "type": "constanciaApi", "data": data });
        assert_eq!(lab.n8n.rest("/credentials/test", &json!({ "credentials": credentials }))["status"], status);
    }
    let list = |method: &str| {
        let asked = json!({ "nodeTypeAndVersion": { "name": NODE, "version": 1 }, "path": "parameters.workflow", "methodName": method,
            "currentNodeParameters": { "operation": "guardedRequest", "workflow": "follow-up" }, "credentials": { "constanciaApi": lab.credential } });
        Vec::from_iter(
            lab.n8n
                .rest("/dynamic-node-parameters/options", &asked)
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["value"].clone()),
        )
    };
    assert_eq!([list("workflows"), list("stages")], [vec!["follow-up", "keyed"], vec!["task"]]);
}

fn the_examples_go_on_after_an_approval(lab: &Lab) {
    let [once, guarded] = ["run-once", "guarded-request"].map(|name| {
        let text = std::fs::read_to_string(folder("N8N_NODE_FOLDER").join(format!("examples/{name}.json"))).unwrap();
        let mut flow: Value =
            serde_json::from_str(&text.replace("https://crm.example.com", &lab.rig.crm.url())).unwrap();
        let ours = flow["nodes"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .filter(|node| node["type"].as_str().unwrap().starts_with(NODE));
        ours.for_each(|node| node["credentials"] = json!({ "constanciaApi": lab.credential }));
        lab.n8n.activate(&flow)
    });
    lab.n8n.trigger("enquiry", &json!({ "request_id": "E-1" }));
    let done = &lab.n8n.outputs(&lab.n8n.ended(&once, 1).0, "Carry on")[0][0];
    assert_eq!(done["stages"]["task"]["external_id"], lab.rig.crm.tasks().pop().unwrap().id);

    let address = "/webhook/follow-up-approved/callback";
    let callback = format!("url = '{}{address}'\nsecret = '{CALLBACK_SECRET}'", lab.n8n.browser.origin);
    lab.rig.reload(|setup| setup.set("workflows.follow-up.callback", &callback));
    lab.n8n.trigger("follow-up", &json!({ "request_id": "F-1", "large": true }));
    let waiting = &lab.n8n.outputs(&lab.n8n.ended(&guarded, 1).0, "Make the task")[2][0];
    let id = waiting["operation"].as_str().unwrap();
    lab.n8n
        .browser
        .post_json(address, &json!({ "type": "operation.approved", "data": { "operation": id } }))
        .expect(401);
    assert_eq!((&waiting["state"], lab.tasks_for("F-1")), (&json!("awaiting_approval"), 0));
    lab.rig.sign_in("approver").submit(&action(id, "task", "approve"), &[]).expect(303);
    lab.rig.reach(id, "completed");
    assert_eq!((lab.n8n.outputs(&lab.n8n.ended(&guarded, 2).0, "Carry on")[0].len(), lab.tasks_for("F-1")), (1, 1));

    if let Some(file) = std::env::var_os("N8N_PICTURE") {
        let editor = Chromium::start(&lab.n8n.browser.origin);
        editor.open("/signin");
        let login = json!({ "emailOrLdapLoginId": OWNER[0], "password": OWNER[1] });
        editor.evaluate(&format!("fetch('/rest/login', {{ method: 'POST', headers: {{ 'content-type': 'application/json', 'browser-id': localStorage['n8n-browserId'] }}, body: '{login}' }}).then(it => it.status)"));
        editor.resize((1100, 640));
        editor.open(&format!("/workflow/{once}"));
        until("the editor", || {
            editor.text().contains("Needs a Person")
                && editor.evaluate("[...document.images].every(it => it.complete)") == true
        });
        editor.screenshot(file);
    }
}
