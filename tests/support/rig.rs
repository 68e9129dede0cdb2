//! One test's world: a database, the practice servers, and copies of the product.

use std::{
    collections::BTreeSet,
    fs,
    ops::Deref,
    path::PathBuf,
    process::Command,
    sync::{Arc, Mutex, OnceLock},
};

use serde_json::Value;
use tempfile::TempDir;

use super::*;

/// Every method takes `&self`, so threads can share it. A failing test prints the servers' log.
pub struct Rig {
    servers: Mutex<Vec<Arc<Server>>>,
    pub crm: Crm,
    pub mail: MailServer,
    pub db: Database,
    /// Where commands run. Holds `constancia.toml` and `log`.
    pub folder: TempDir,
    setup: Mutex<Setup>,
    accounts: Mutex<BTreeSet<String>>,
    token: OnceLock<String>,
    /// The first server's, and that of any which replaces it.
    port: Arc<Port>,
    _practice_ports: [Port; 2],
}

/// One `serve`. It has a [`Process`]'s methods: `kill`, `terminate`, `signal`.
pub struct Server {
    pub origin: String,
    process: Process,
    port: Arc<Port>,
}

impl Deref for Server {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl Server {
    pub fn browser(&self) -> Browser {
        Browser::new(&self.origin)
    }

    pub fn is_healthy(&self) -> bool {
        self.browser().try_request("GET", "/healthz", &[], b"").is_ok_and(|reply| reply.status == 200)
    }

    /// Posts to a workflow with a `bearer` source. An error means that no answer came.
    pub fn try_deliver(&self, workflow: &str, event: &Value) -> Result<Reply, ureq::Error> {
        let headers = [("Authorization", &*format!("Bearer {SECRET}")), ("Content-Type", "application/json")];
        self.browser().try_request("POST", &format!("/hooks/{workflow}"), &headers, event.to_string().as_bytes())
    }

    #[track_caller]
    pub fn deliver(&self, event: &Value) -> Reply {
        self.try_deliver("campaign", event).unwrap()
    }
}

impl Rig {
    /// With the account `ops` and one server.
    #[track_caller]
    pub fn start(setup: Setup) -> Self {
        // Another binary has other migrations, and a template pays only where several tests copy it.
        let is_usual = !setup.private_postgres && setup.binary == Setup::default().binary;
        let rig = if is_usual { Self::on(Postgres::shared().migrated_database(), setup) } else { Self::new(setup) };
        rig.account("ops");
        rig.serve();
        rig
    }

    /// Nothing of the product has run yet.
    pub fn new(setup: Setup) -> Self {
        Self::on(if setup.private_postgres { Postgres::private() } else { Postgres::shared() }.database(), setup)
    }

    fn on(db: Database, setup: Setup) -> Self {
        let ports = [Port::reserve(), Port::reserve()];
        let rig = Self {
            servers: Mutex::default(),
            crm: Crm::start(ports[0].number).unwrap(),
            mail: MailServer::start(ports[1].number).unwrap(),
            db,
            folder: TempDir::with_prefix("constancia-test-").unwrap(),
            setup: Mutex::new(setup),
            accounts: Mutex::default(),
            token: OnceLock::new(),
            port: Arc::new(Port::reserve()),
            _practice_ports: ports,
        };
        rig.reconfigure(|setup| setup);
        rig
    }

    /// For later commands and servers.
    pub fn reconfigure(&self, change: impl FnOnce(Setup) -> Setup) {
        let changed = change(self.setup.lock().unwrap().clone());
        *self.setup.lock().unwrap() = changed;
        self.write("constancia.toml", self.config_text(&self.port));
    }

    fn config_text(&self, port: &Port) -> String {
        let mail_port = self.mail.port().to_string();
        (self.setup.lock().unwrap().text)
            .replace("$LISTEN", &format!("127.0.0.1:{}", port.number))
            .replace("$PUBLIC_URL", &format!("http://127.0.0.1:{}", port.number))
            .replace("$CRM_URL", &self.crm.url())
            .replace("\"$MAIL_PORT\"", &mail_port)
            .replace("$MAIL_PORT", &mail_port)
            .replace("$SECRET", SECRET)
            .replace("$FOLDER", self.folder.path().to_str().unwrap())
    }

    /// Writes a file where commands run.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, content).unwrap();
        path
    }

    fn binary(&self) -> String {
        self.setup.lock().unwrap().binary.clone()
    }

    fn in_world(&self, mut command: Command) -> Command {
        command.current_dir(self.folder.path()).env("DATABASE_URL", &self.db.url).env("NO_PROXY", "*");
        command.envs(self.setup.lock().unwrap().env.clone());
        command
    }

    /// The binary, with this world's folder and environment.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.in_world(Command::new(self.binary()));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], stdin: &str) -> Ran {
        Ran::of(&mut self.command(args), stdin)
    }

    /// Starts one more server, and waits until it takes events.
    #[track_caller]
    pub fn serve(&self) -> Arc<Server> {
        let server = self.spawn_server();
        until("the server to take events", || {
            assert_eq!(server.exit_status(), None, "the server exited");
            server.is_healthy()
        });
        server
    }

    /// Starts one more server, without waiting. It takes the first one's address if that is free.
    pub fn spawn_server(&self) -> Arc<Server> {
        let mut servers = self.servers.lock().unwrap();
        servers.retain(|server| server.exit_status().is_none());
        let is_taken = servers.iter().any(|server| Arc::ptr_eq(&server.port, &self.port));
        let port = if is_taken { Arc::new(Port::reserve()) } else { self.port.clone() };
        let config = self.write_config(&port);
        let mut command = self.in_world(Process::command(self.binary()));
        let process = Process::spawn(command.arg("--config").arg(config).arg("serve"), &self.folder.path().join("log"));
        let server = Arc::new(Server { origin: format!("http://127.0.0.1:{}", port.number), process, port });
        servers.push(server.clone());
        server
    }

    fn write_config(&self, port: &Port) -> PathBuf {
        self.write(&format!("{}.toml", port.number), self.config_text(port))
    }

    /// Brings the server's own file up to date with [`Self::reconfigure`].
    pub fn deploy_to(&self, server: &Server) -> PathBuf {
        self.write_config(&server.port)
    }

    /// Sends SIGHUP, waits for the answer, and says whether the files were taken.
    pub fn hang_up(&self, server: &Server) -> bool {
        let answers = || ["was reloaded", "was not reloaded"].map(|answer| self.log().matches(answer).count());
        let before = answers();
        server.signal(nix::sys::signal::Signal::SIGHUP);
        wait_for("the reload", || Some(answers()).filter(|now| *now != before))[0] > before[0]
    }

    /// Changes the newest server's configuration while it runs.
    #[track_caller]
    pub fn reload(&self, change: impl FnOnce(Setup) -> Setup) {
        self.reconfigure(change);
        self.deploy_to(&self.server());
        assert!(self.hang_up(&self.server()), "{}", self.log());
    }

    /// Those that still run, oldest first.
    pub fn servers(&self) -> Vec<Arc<Server>> {
        self.servers.lock().unwrap().iter().filter(|server| server.exit_status().is_none()).cloned().collect()
    }

    /// The newest that still runs: the one that the rig's own requests go to.
    #[track_caller]
    pub fn server(&self) -> Arc<Server> {
        self.servers().pop().expect("no server is running")
    }

    /// `kill -9` to every server.
    pub fn kill(&self) {
        self.servers().iter().for_each(|server| server.kill());
    }

    /// Kills every server, and starts one at the first address, so that browsers stay signed in.
    #[track_caller]
    pub fn restart(&self) -> Arc<Server> {
        self.kill();
        self.serve()
    }

    /// What every server has printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("log")).unwrap_or_default()).into_owned()
    }

    #[track_caller]
    pub fn deliver(&self, event: &Value) -> Reply {
        self.server().deliver(event)
    }

    /// Delivers an event, and gives its operation's id.
    #[track_caller]
    pub fn begin(&self, event: &Value) -> String {
        self.deliver(event).expect(200).json()["operation"]["id"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn begin_in(&self, workflow: &str, event: &Value) -> String {
        let answer = self.server().try_deliver(workflow, event).unwrap().expect(200).json();
        answer["operation"]["id"].as_str().unwrap().to_owned()
    }

    /// The token `tests`, with the scope `automate`.
    pub fn token(&self) -> &str {
        self.token.get_or_init(|| self.run(&["token", "add", "tests", "--scope", "automate"]).ok().trim().to_owned())
    }

    /// For a database that already has these accounts, and this as the token `tests`.
    pub fn adopt(&self, accounts: &[&str], token: &str) {
        self.accounts.lock().unwrap().extend(accounts.iter().map(|name| (*name).to_owned()));
        self.token.set(token.to_owned()).unwrap();
    }

    /// A client whose paths begin after `/api/v1`.
    #[track_caller]
    pub fn api(&self) -> Browser {
        let bearer = format!("Bearer {}", self.token());
        Browser::new(&format!("{}/api/v1", self.server().origin)).with_header("Authorization", &bearer)
    }

    #[track_caller]
    pub fn operation(&self, id: &str) -> Value {
        self.api().get(&format!("/operations/{id}")).expect(200).json()
    }

    /// Waits for a state, and gives the operation.
    #[track_caller]
    pub fn reach(&self, id: &str, state: &str) -> Value {
        self.reach_where(id, state, |operation| operation["state"] == state)
    }

    /// Waits until a person is needed for this reason.
    #[track_caller]
    pub fn held(&self, id: &str, reason: &str) -> Value {
        self.reach_where(id, reason, |operation| operation["reason"] == reason)
    }

    #[track_caller]
    pub fn reach_where(&self, id: &str, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let (api, path) = (self.api(), format!("/operations/{id}"));
        let read = || api.try_request("GET", &path, &[], b"").ok().filter(|reply| reply.status == 200);
        let Some(operation) = patiently(|| read().map(|reply| reply.json()).filter(&holds)) else {
            panic!("waited for {what}, with effects {:?}: {:#}", self.effects(), self.operation(id));
        };
        operation
    }

    /// Tasks and messages, counted at the destinations.
    pub fn effects(&self) -> (usize, usize) {
        (self.crm.task_count(), self.mail.message_count())
    }

    /// Waits until the worker has nothing in flight and nothing due within a minute, then counts the effects.
    #[track_caller]
    pub fn settled_effects(&self) -> (usize, usize) {
        let busy = "operations WHERE due_at < db_now() + interval '1 minute' \
                    OR id IN (SELECT operation_id FROM attempts WHERE ended_at IS NULL)";
        until("the worker to have nothing left to do", || self.db.count(busy) == 0);
        self.effects()
    }

    /// Adds an account, once. Its role is the one that its name begins with, or else `operator`.
    #[track_caller]
    pub fn account(&self, name: &str) {
        let role = ["approver", "manager", "admin"].into_iter().find(|role| name.starts_with(role));
        self.account_with(name, &[role.unwrap_or("operator")]);
    }

    #[track_caller]
    pub fn account_with(&self, name: &str, roles: &[&str]) {
        self.account_in(name, roles, &[]);
    }

    #[track_caller]
    pub fn account_in(&self, name: &str, roles: &[&str], teams: &[&str]) {
        let mut accounts = self.accounts.lock().unwrap();
        if accounts.insert(name.to_owned()) {
            let email = format!("{name}@example.com");
            let mut args = vec!["user", "add", name, "--email", &email, "--password-stdin"];
            args.extend(roles.iter().flat_map(|role| ["--role", role]));
            args.extend(teams.iter().flat_map(|team| ["--team", team]));
            self.run_with_input(&args, &format!("{PASSWORD}\n")).ok();
        }
    }

    /// Not signed in.
    #[track_caller]
    pub fn browser(&self) -> Browser {
        self.server().browser()
    }

    /// Adds the account if need be.
    #[track_caller]
    pub fn sign_in(&self, name: &str) -> Browser {
        self.account(name);
        let browser = self.browser();
        browser.submit("/login", &[("username", name), ("password", PASSWORD)]).expect(303);
        browser
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            eprintln!("The servers' log ends:\n{}", lines[lines.len().saturating_sub(40)..].join("\n"));
        }
    }
}

/// The address of an action on a stage.
pub fn action(id: &str, stage: &str, name: &str) -> String {
    format!("/operations/{id}/stages/{stage}/{name}")
}

/// A stage's attempts in an operation from the API, each as `kind:outcome`, such as `send:unknown`.
#[track_caller]
pub fn attempts(operation: &Value, stage: usize) -> Vec<String> {
    let said = |it: &Value| format!("{}:{}", it["kind"].as_str().unwrap(), it["outcome"].as_str().unwrap_or("open"));
    operation["stages"][stage]["attempts"].as_array().unwrap().iter().map(said).collect()
}

impl Rig {
    /// Begins the operations `S-0` and on.
    pub fn begin_many(&self, count: usize) -> Vec<String> {
        (0..count).map(|number| self.begin(&super::event(format!("S-{number}")))).collect()
    }

    /// Waits until exactly `count` requests meet an SQL condition.
    #[track_caller]
    pub fn until_count(&self, count: usize, condition: &str) {
        until(condition, || {
            self.db.count(&format!("operations WHERE part_of IS NULL AND {condition}")) == count as i64
        });
    }
}
