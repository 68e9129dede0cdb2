//! Each CRM as its documentation describes it, faults included. None of them is the real service.

mod espocrm;
mod hubspot;
mod redmine;
mod salesforce;

use std::{
    collections::VecDeque,
    io::{BufReader, Write},
    sync::{Arc, Mutex, MutexGuard},
};

use serde_json::Value;

use crate::support::*;

pub use espocrm::ESPOCRM;
pub use hubspot::HUBSPOT;
pub use redmine::REDMINE;
pub use salesforce::SALESFORCE;

pub const KEY: &str = "the-key-of-the-account";

pub struct Vendor {
    pub name: &'static str,
    /// The variable from which `init`'s configuration reads [`KEY`].
    key_variable: &'static str,
    create_path: &'static str,
    answer: fn(&mut Account, &HttpRequest) -> Answer,
}

pub const VENDORS: [&Vendor; 4] = [&HUBSPOT, &SALESFORCE, &ESPOCRM, &REDMINE];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Field {
    #[default]
    Plain,
    Unique,
    Missing,
    /// Not a filter in Redmine; not editable in EspoCRM.
    Restricted,
}

pub enum Fault {
    LoseReply,
    LoseRequest,
    Refuse(Answer),
    SaveThen(Answer),
}

#[derive(Default)]
pub struct Account {
    /// The one that holds our reference.
    pub field: Field,
    pub tasks: Vec<Value>,
    /// Their addresses. Ids count from 101.
    pub contacts: Vec<&'static str>,
    /// How many more searches for tasks find nothing.
    pub lag: usize,
    /// For the next creates.
    pub faults: VecDeque<Fault>,
    /// Only the latest access token is valid.
    pub session: u32,
    pub token_life: Option<u32>,
    pub requests: Vec<HttpRequest>,
}

impl Account {
    /// Gives the task's id.
    fn save(&mut self, task: Value) -> usize {
        self.tasks.push(task);
        self.tasks.len()
    }

    fn has(&self, pointer: &str, value: &Value) -> bool {
        self.tasks.iter().any(|task| task.pointer(pointer) == Some(value))
    }

    /// The ids of the tasks that a search for `value` sees.
    fn search(&mut self, pointer: &str, value: &Value) -> Vec<usize> {
        let indexed = self.lag == 0;
        self.lag = self.lag.saturating_sub(1);
        (1..=self.tasks.len()).filter(|id| indexed && self.tasks[id - 1].pointer(pointer) == Some(value)).collect()
    }

    fn contacts_with(&self, email: &str) -> impl Iterator<Item = (String, &str)> {
        let numbered = self.contacts.iter().zip(101..).map(|(known, id): (_, u32)| (id.to_string(), *known));
        numbered.filter(move |(_, known)| known.eq_ignore_ascii_case(email))
    }
}

pub struct StandIn {
    vendor: &'static Vendor,
    account: Arc<Mutex<Account>>,
    listener: Listener,
}

impl StandIn {
    pub fn start(vendor: &'static Vendor) -> Self {
        let account = Arc::<Mutex<Account>>::default();
        let served = account.clone();
        let listener = Listener::start(0, move |mut stream| {
            let mut reader = BufReader::new(stream);
            while let Some(request) = HttpRequest::read(&mut reader)? {
                let Some(answer) = vendor.handle(&mut served.lock().unwrap(), &request) else { break };
                stream.write_all(&answer.to_bytes())?;
            }
            Ok(())
        });
        Self { vendor, account, listener: listener.unwrap() }
    }

    pub fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap()
    }

    pub fn creates(&self) -> usize {
        self.account().requests.iter().filter(|request| self.vendor.is_create(request)).count()
    }

    /// The destination and the stage that `init` writes for this CRM, pointed at the stand-in.
    pub fn setup(&self) -> Setup {
        let folder = tempfile::tempdir().unwrap();
        Ran::of(std::process::Command::new(BINARY).current_dir(&folder).args(["init", "--crm", self.vendor.name]), "")
            .ok();
        let written: toml::Table =
            std::fs::read_to_string(folder.path().join("constancia.toml")).unwrap().parse().unwrap();
        let lines = |table: &toml::Value| toml::to_string(table).unwrap();
        super::task_only()
            .without("destinations.crm.create")
            .crm(&lines(&written["destinations"]["crm"]))
            .crm(&format!(r#"base_url = "http://127.0.0.1:{}""#, self.listener.port()))
            .crm(r#"lookup = { attempts = 3, first = "200ms", max = "200ms" }"#)
            .stage(0, &lines(&written["workflows"]["campaign"]["stages"][0]))
            .env("SALESFORCE_CLIENT_ID", "the-client")
            .env(self.vendor.key_variable, KEY)
    }

    pub fn setup_with_wrong_key(&self) -> Setup {
        self.setup().env(self.vendor.key_variable, "a-revoked-key")
    }
}

impl Vendor {
    fn is_create(&self, request: &HttpRequest) -> bool {
        request.method != "GET" && request.path() == self.create_path
    }

    /// None closes the connection.
    fn handle(&self, account: &mut Account, request: &HttpRequest) -> Option<Answer> {
        account.requests.push(request.clone());
        let fault = self.is_create(request).then(|| account.faults.pop_front()).flatten();
        let mut serve = || (self.answer)(account, request);
        match fault {
            None => Some(serve()),
            Some(Fault::LoseRequest) => None,
            Some(Fault::Refuse(answer)) => Some(answer),
            Some(Fault::LoseReply) => Some(serve()).filter(|_| false),
            Some(Fault::SaveThen(answer)) => Some(serve()).and(Some(answer)),
        }
    }
}
