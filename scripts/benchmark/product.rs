//! The built binary, with a workflow for each manner of destination.

use std::{
    fmt::Write as _,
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
const DEFAULT_CONCURRENCY: u64 = 16;

pub struct Product {
    pub process: Process,
    origin: String,
    command: Box<dyn Fn() -> Command>,
}

impl Product {
    pub fn start(bench: &Bench, database: &Database) -> Self {
        let (port, folder, url) = (free_port(), bench.postgres.folder(), database.url.clone());
        std::fs::write(folder.join("constancia.toml"), configuration(port, &bench.stand_in)).unwrap();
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

    /// Adds the account, with every role.
    pub fn sign_in(&self, name: &str) -> Browser {
        let mut add = (self.command)();
        add.args(["user", "add", name, "--email", "bench@example.com", "--password-stdin"]);
        add.args(["operator", "approver", "manager"].iter().flat_map(|role| ["--role", role]));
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
        let concurrency = match manner {
            "fast" => 256,
            "usual" => DEFAULT_CONCURRENCY,
            _ => SLOW_CONCURRENCY,
        };
        let _ = write!(
            text,
            "[workflows.{manner}]\nsource = {{ kind = \"bearer\", secret = \"{SECRET}\" }}\n\
             key = [\"/key\"]\ncontact = \"/contact/id\"\nowner = \"ops\"\n"
        );
        for stage in 0..2 {
            // The long timeout outlasts the fast clock that `scale` fills the database under.
            let _ = write!(
                text,
                "[destinations.{manner}{stage}]\nkind = \"http\"\nbase_url = \"{url}\"\ntimeout = \"10d\"\n\
                 concurrency = {concurrency}\ncreate = {{ path = \"/{manner}/{stage}\", id = \"/id\" }}\n\
                 [[workflows.{manner}.stages]]\nname = \"stage{stage}\"\ndestination = \"{manner}{stage}\"\n\
                 body = {{ key = \"{{{{ event.key }}}}\", subject = \"Follow up with {{{{ event.contact.name }}}}\", \
                 ref = \"{{{{ reference }}}}\" }}\n"
            );
        }
    }
    text
}
