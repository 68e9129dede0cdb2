//! The built binary, with a workflow for each manner of destination.

use std::{
    io::Write as _,
    process::{Command, Stdio},
};

use crate::{
    Bench,
    browser::Browser,
    stand_in::StandIn,
    system::{Database, Process, free_port, until},
};

pub const SECRET: &str = "a-secret-for-the-benchmark-only";
/// For the slow destinations. The fast ones have room enough not to be the limit.
pub const SLOW_CONCURRENCY: u64 = 64;

pub struct Product {
    pub process: Process,
    origin: String,
    command: Box<dyn Fn() -> Command>,
}

impl Product {
    pub fn start(bench: &Bench, database: &Database) -> Self {
        Self::with(bench, database, "")
    }

    /// `more` is added to its configuration.
    pub fn with(bench: &Bench, database: &Database, more: &str) -> Self {
        let (port, folder, url) = (free_port(), bench.postgres.folder(), database.url.clone());
        std::fs::write(folder.join("constancia.toml"), configuration(port, &bench.stand_in) + more).unwrap();
        let command = move || {
            let mut command = Command::new(env!("CARGO_BIN_EXE_constancia"));
            command.current_dir(&folder).env("DATABASE_URL", &url).env("CONSTANCIA_LOG", "warn").env("NO_PROXY", "*");
            command
        };
        let process = Process::listening_on(port, command().arg("serve"));
        let product = Self { process, origin: format!("http://127.0.0.1:{port}"), command: Box::new(command) };
        until(|| Browser::new(&product.origin).get("/healthz").status == 200);
        product
    }

    pub fn hook(&self, workflow: &str) -> String {
        format!("{}/hooks/{workflow}", self.origin)
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    /// Adds the account, with every role.
    pub fn sign_in(&self, name: &str, team: Option<&str>) -> Browser {
        let mut add = (self.command)();
        add.args(["user", "add", name, "--email", "bench@example.com", "--password-stdin"]);
        add.args(["operator", "approver", "manager"].iter().flat_map(|role| ["--role", role]));
        add.args(team.iter().flat_map(|team| ["--team", team]));
        let mut adding = add.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        adding.stdin.take().unwrap().write_all(SECRET.as_bytes()).unwrap();
        assert!(adding.wait().unwrap().success());
        let browser = Browser::new(&self.origin);
        browser.submit("/login", &[("username", name), ("password", SECRET)]).expect(303);
        browser
    }
}

fn configuration(port: u16, stand_in: &StandIn) -> String {
    let mut text = format!("[server]\nlisten = \"127.0.0.1:{port}\"\npublic_url = \"http://127.0.0.1:{port}\"\n");
    for manner in ["fast", "usual", "slow", "hanging", "refusing", "failing"] {
        let url = if manner == "refusing" { stand_in.refusing_url() } else { stand_in.url.clone() };
        let settings = match manner {
            "fast" => "concurrency = 256".to_owned(),
            "usual" => String::new(),
            _ => format!("concurrency = {SLOW_CONCURRENCY}\nrest_after = {}", manner != "failing"),
        };
        text += &workflow(manner, "large");
        for at in 0..2 {
            let name = format!("{manner}{at}");
            text += &(destination(&name, &url, &format!("/{manner}/{at}"), &settings) + &stage(manner, at, &name, ""));
        }
    }
    text + &workflow("small", "small") + &stage("small", 0, "failing0", "") + &stage("small", 1, "failing1", "")
}

pub fn workflow(name: &str, team: &str) -> String {
    format!(
        "[workflows.{name}]\nsource = {{ kind = 'bearer', secret = '{SECRET}' }}\nteam = '{team}'\n\
         key = ['/key']\ncontact = '/contact/id'\nowner = 'ops'\n"
    )
}

pub fn destination(name: &str, url: &str, path: &str, settings: &str) -> String {
    // The long timeout outlasts the fast clock that `scale` fills the database under.
    format!(
        "[destinations.{name}]\nkind = 'http'\nbase_url = '{url}'\ntimeout = '10d'\n\
         create = {{ path = '{path}', id = '/id' }}\n{settings}\n"
    )
}

pub fn stage(workflow: &str, at: usize, destination: &str, settings: &str) -> String {
    format!(
        "[[workflows.{workflow}.stages]]\nname = 'stage{at}'\ndestination = '{destination}'\n\
         body.key = '{{{{ event.key }}}}'\nbody.subject = 'Follow up with {{{{ event.contact.name }}}}'\n\
         body.ref = '{{{{ reference }}}}'\n{settings}\n"
    )
}
