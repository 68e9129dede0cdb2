//! Real n8n, with the packed node, driven as its editor drives it. `scripts/n8n` installs both.

use std::path::{Path, PathBuf};

use super::*;

pub const OWNER: [&str; 2] = ["owner@example.com", "Correct-horse-42"];
const TURNED_OFF: [&str; 10] = [
    "N8N_DIAGNOSTICS_ENABLED",
    "N8N_VERSION_NOTIFICATIONS_ENABLED",
    "N8N_TEMPLATES_ENABLED",
    "N8N_PERSONALIZATION_ENABLED",
    "N8N_COMMUNITY_PACKAGES_ENABLED",
    "N8N_VERIFIED_PACKAGES_ENABLED",
    "N8N_DYNAMIC_BANNERS_ENABLED",
    "N8N_LICENSE_AUTO_RENEW_ENABLED",
    "N8N_RUNNERS_ENABLED",
    "N8N_SECURE_COOKIE",
];
const EMPTIED: [&str; 3] =
    ["EXTERNAL_FRONTEND_HOOKS_URLS", "N8N_DIAGNOSTICS_CONFIG_FRONTEND", "N8N_DIAGNOSTICS_CONFIG_BACKEND"];

pub fn folder(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set: scripts/n8n sets it")).into()
}

pub struct N8n {
    pub browser: Browser,
    process: Process,
    db: Database,
    ports: [Port; 2],
    home: tempfile::TempDir,
}

impl N8n {
    pub fn start() -> Self {
        let (home, ports) =
            (tempfile::TempDir::with_prefix("constancia-test-").unwrap(), [Port::reserve(), Port::reserve()]);
        let nodes = home.path().join(".n8n/nodes/node_modules/n8n-nodes-constancia");
        std::fs::create_dir_all(&nodes).unwrap();
        let mut unpack = std::process::Command::new("tar");
        Ran::of(unpack.args(["--strip-components=1", "-xzf"]).arg(folder("N8N_NODE_PACKAGE")).arg("-C").arg(nodes), "")
            .ok();
        let (db, browser) =
            (Postgres::shared().database(), Browser::new(&format!("http://127.0.0.1:{}", ports[0].number)));
        let n8n = Self { process: spawn(home.path(), &ports, &db), browser, db, ports, home };
        let owner = json!({ "email": OWNER[0], "password": OWNER[1], "firstName": "Owner", "lastName": "Account" });
        n8n.await_ready();
        n8n.rest("/owner/setup", &owner);
        n8n
    }

    fn await_ready(&self) {
        // Its first start runs every migration, which can outlast one wait.
        let is_ready = || {
            self.browser.try_request("GET", "/rest/settings", &[], b"").is_ok_and(|it| it.body.starts_with("{\"data"))
        };
        assert!((0..4).any(|_| patiently(|| is_ready().then_some(())).is_some()), "n8n did not start");
    }

    /// `kill -9`, and a new start.
    pub fn crash(&mut self) {
        self.process.kill();
        self.process = spawn(self.home.path(), &self.ports, &self.db);
        self.await_ready();
    }

    #[track_caller]
    pub fn rest(&self, path: &str, body: &Value) -> Value {
        self.browser.post_json(&format!("/rest{path}"), body).expect(200).json()["data"].clone()
    }

    /// As a node's `credentials` name it.
    pub fn credential(&self, kind: &str, data: Value) -> Value {
        let made = self.rest("/credentials", &json!({ "name": kind, "type": kind, "data": data }));
        json!({ "id": made["id"], "name": kind })
    }

    /// Gives its id.
    pub fn activate(&self, flow: &Value) -> String {
        let mut flow = flow.clone();
        flow["active"] = json!(false);
        let made = self.rest("/workflows", &flow);
        let id = made["id"].as_str().unwrap();
        self.rest(&format!("/workflows/{id}/activate"), &json!({ "versionId": made["versionId"] }));
        id.to_owned()
    }

    /// Starts a run, and does not wait for it.
    pub fn trigger(&self, path: &str, body: &Value) {
        // After a start, its webhooks come a moment later than its API.
        until("the webhook", || self.browser.post_json(&format!("/webhook/{path}"), body).status == 200);
    }

    /// Waits until the flow has had `count` runs and none is under way. Gives the last one's id and status.
    pub fn ended(&self, flow: &str, count: usize) -> (String, String) {
        let runs = format!(
            r#"SELECT id::text, status FROM execution_entity WHERE "workflowId" = '{flow}' ORDER BY execution_entity.id"#
        );
        let has_ended = |run: &Value| !["new", "running"].contains(&run["status"].as_str().unwrap());
        let mut runs = wait_for("the runs to end", || {
            Some(self.db.rows(&runs)).filter(|it| it.len() == count && it.iter().all(has_ended))
        });
        let last = runs.pop().unwrap();
        (last["id"].as_str().unwrap().to_owned(), last["status"].as_str().unwrap().to_owned())
    }

    /// The items that left `node` by each of its outputs.
    pub fn outputs(&self, run: &str, node: &str) -> Vec<Vec<Value>> {
        let flat = self.db.value(&format!(r#"SELECT data FROM execution_data WHERE "executionId" = {run}"#));
        let flat: Vec<Value> = serde_json::from_str(flat.as_str().unwrap()).unwrap();
        let whole = unflatten(&flat, &flat[0]);
        let main = whole["resultData"]["runData"][node][0]["data"]["main"].as_array();
        let items = |output: &Value| output.as_array().into_iter().flatten().map(|item| item["json"].clone()).collect();
        main.unwrap_or_else(|| panic!("{:#}", whole["resultData"]["error"])).iter().map(items).collect()
    }
}

/// n8n stores a run as a list, in which each text within an object or a list is the position of its value.
fn unflatten(all: &[Value], value: &Value) -> Value {
    let inner =
        |it: &Value| it.as_str().map_or_else(|| it.clone(), |at| unflatten(all, &all[at.parse::<usize>().unwrap()]));
    match value {
        Value::Array(items) => items.iter().map(inner).collect(),
        Value::Object(fields) => fields.iter().map(|(name, it)| (name.clone(), inner(it))).collect(),
        other => other.clone(),
    }
}

fn spawn(home: &Path, [port, broker]: &[Port; 2], db: &Database) -> Process {
    let database = url::Url::parse(&db.url).unwrap();
    let mut command = Process::command(folder("N8N_FOLDER").join("node_modules/.bin/n8n"));
    command.envs(TURNED_OFF.map(|name| (name, "false"))).envs(EMPTIED.map(|name| (name, "")));
    command.envs(
        ["N8N_LISTEN_ADDRESS", "N8N_HOST", "NO_PROXY", "no_proxy", "DB_POSTGRESDB_HOST"]
            .map(|name| (name, "127.0.0.1")),
    );
    command
        .env("N8N_USER_FOLDER", home)
        .env("N8N_PORT", port.number.to_string())
        .env("N8N_RUNNERS_BROKER_PORT", broker.number.to_string());
    // The usual engine needs a native module, which is not built here.
    command.env("N8N_EXPRESSION_ENGINE", "legacy").env("DB_TYPE", "postgresdb");
    command
        .env("DB_POSTGRESDB_PORT", database.port().unwrap().to_string())
        .env("DB_POSTGRESDB_USER", database.username());
    Process::spawn(command.env("DB_POSTGRESDB_DATABASE", &database.path()[1..]).arg("start"), &home.join("log"))
}

impl Drop for N8n {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = std::fs::read_to_string(self.home.path().join("log")).unwrap_or_default();
            eprintln!("n8n's log ends:\n{}", Vec::from_iter(log.lines().rev().take(30)).join("\n"));
        }
    }
}
