//! Each service as its documentation describes it, faults included. None of them is the real service.

mod airtable;
mod espocrm;
mod google_sheets;
mod hubspot;
mod jira;
mod notion;
mod pipedrive;
mod redmine;
mod salesforce;
mod slack;
mod stripe;
mod telegram;
mod twilio;
mod whatsapp;
mod zendesk;

use std::{
    collections::{HashMap, VecDeque},
    io::{BufReader, Write},
    sync::{Arc, Mutex, MutexGuard},
};

use serde_json::{Value, json};

use crate::support::*;

pub use self::{
    airtable::AIRTABLE,
    espocrm::ESPOCRM,
    google_sheets::{GOOGLE_SHEETS, rsa_key},
    hubspot::HUBSPOT,
    jira::JIRA,
    notion::NOTION,
    pipedrive::PIPEDRIVE,
    redmine::REDMINE,
    salesforce::SALESFORCE,
    slack::SLACK,
    stripe::STRIPE,
    telegram::TELEGRAM,
    twilio::TWILIO,
    whatsapp::WHATSAPP,
    zendesk::ZENDESK,
};

pub const KEY: &str = "the-key-of-the-account";

pub struct Vendor {
    pub name: &'static str,
    /// The variable from which `init`'s configuration reads [`KEY`].
    key_variable: &'static str,
    create_path: &'static str,
    answer: fn(&mut Account, &HttpRequest) -> Answer,
    pub has_lookup: bool,
    pub report: Option<Reporter>,
}

/// Posts the callback that gives the record with this id this status.
type Reporter = fn(&Rig, &Account, usize, &str) -> Reply;

const PLAIN: Vendor = Vendor {
    name: "",
    key_variable: "",
    create_path: "",
    answer: |_, _| Answer::status(404),
    has_lookup: true,
    report: None,
};

/// The CRMs that keep our reference in a field that the user makes.
pub const VENDORS: [&Vendor; 4] = [&HUBSPOT, &SALESFORCE, &ESPOCRM, &REDMINE];
pub const SERVICES: [&Vendor; 11] =
    [&SLACK, &TELEGRAM, &GOOGLE_SHEETS, &AIRTABLE, &NOTION, &TWILIO, &WHATSAPP, &PIPEDRIVE, &JIRA, &ZENDESK, &STRIPE];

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
    /// Of other kinds than `tasks`, each with the path that made it.
    pub others: Vec<(String, Value)>,
    /// The body and the answer of each idempotency key.
    pub keys: HashMap<String, (Vec<u8>, Answer)>,
}

fn has_bearer(request: &HttpRequest, token: &str) -> bool {
    request.header("authorization") == Some(&format!("Bearer {token}"))
}

fn has_basic(request: &HttpRequest, username: &str) -> bool {
    let pair = data_encoding::BASE64.encode(format!("{username}:{KEY}").as_bytes());
    request.header("authorization") == Some(&format!("Basic {pair}"))
}

/// Null unless it is a form.
pub fn form_of(request: &HttpRequest) -> Value {
    let is_form = request.header("content-type") == Some("application/x-www-form-urlencoded");
    if is_form { form_urlencoded::parse(&request.body).into_owned().collect() } else { Value::Null }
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

    /// Newest first, two at a time, from below the id `before`. Gives the id to go on from, if there are more.
    fn page(&mut self, before: Option<String>) -> (Vec<(usize, Value)>, Option<usize>) {
        let indexed = if self.lag == 0 { self.tasks.len() } else { 0 };
        self.lag = self.lag.saturating_sub(1);
        let first = before.map_or(indexed, |id| id.parse::<usize>().unwrap() - 1);
        let page: Vec<_> = (1..=first).rev().take(2).map(|id| (id, self.tasks[id - 1].clone())).collect();
        (page, (first > 2).then(|| first - 1))
    }

    /// The first answer to the request's key again, or `misuse` if the key came with another body.
    fn once(&mut self, request: &HttpRequest, misuse: Answer, act: impl FnOnce(&mut Self) -> Answer) -> Answer {
        let key = request.header("idempotency-key").unwrap().to_owned();
        match self.keys.get(&key) {
            Some((body, answer)) => {
                if *body == request.body {
                    answer.clone()
                } else {
                    misuse
                }
            }
            None => {
                let answer = act(self);
                self.keys.insert(key, (request.body.clone(), answer.clone()));
                answer
            }
        }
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

    /// The destination and the stage that `init` writes for this service, pointed at the stand-in.
    pub fn setup(&self) -> Setup {
        let folder = tempfile::tempdir().unwrap();
        Ran::of(
            std::process::Command::new(BINARY.as_str()).current_dir(&folder).args(["init", "--crm", self.vendor.name]),
            "",
        )
        .ok();
        let written: toml::Table =
            std::fs::read_to_string(folder.path().join("constancia.toml")).unwrap().parse().unwrap();
        let is_ours = |name: &str| name != "mail";
        let (_, destination) = written["destinations"].as_table().unwrap().iter().find(|it| is_ours(it.0)).unwrap();
        let mut stages = written["workflows"]["campaign"]["stages"].as_array().unwrap().clone();
        stages.retain(|stage| is_ours(stage["name"].as_str().unwrap()));
        for stage in stages.iter_mut().map(|stage| stage.as_table_mut().unwrap()) {
            stage.extend([("destination".to_owned(), "crm".into()), ("approval".to_owned(), false.into())]);
        }
        let origin = format!("http://127.0.0.1:{}", self.listener.port());
        let mut setup = super::task_only()
            .without("destinations.crm.create")
            .crm(&toml::to_string(destination).unwrap())
            .crm(&format!("base_url = '{origin}'\nrate = {{ calls = 1000, per = '1s' }}"))
            .workflow(&toml::to_string(&toml::Table::from_iter([("stages".to_owned(), stages.into())])).unwrap());
        if self.vendor.has_lookup {
            setup = setup.crm(r#"lookup = { attempts = 3, first = "200ms", max = "200ms" }"#);
        }
        if self.vendor.name == GOOGLE_SHEETS.name {
            setup = setup.set("destinations.crm.oauth", &format!("token_url = '{origin}/token'"));
        }
        let others = ["SALESFORCE_CLIENT_ID", "ZENDESK_CLIENT_ID", "META_APP_SECRET", "META_VERIFY_TOKEN"];
        self.with_key(others.into_iter().fold(setup, |setup, name| setup.env(name, "the-client")), KEY)
    }

    fn with_key(&self, setup: Setup, key: &str) -> Setup {
        let is_account = self.vendor.name == GOOGLE_SHEETS.name;
        let account = || json!({ "client_email": key, "private_key": rsa_key().0 }).to_string();
        setup.env(self.vendor.key_variable, &if is_account { account() } else { key.to_owned() })
    }

    pub fn setup_with_wrong_key(&self) -> Setup {
        self.with_key(self.setup(), "a-revoked-key")
    }
}

impl Vendor {
    fn is_create(&self, request: &HttpRequest) -> bool {
        request.method != "GET" && request.path().ends_with(self.create_path)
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
