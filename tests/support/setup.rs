//! The configuration that a test runs with.

use serde_json::{Value, json};

pub const SECRET: &str = "a-secret-for-the-tests-only";
pub const PASSWORD: &str = "correct horse on a long road";

/// Lines for [`Setup::crm`].
pub const LOOKUP: &str = r#"lookup = { path = "/tasks?ref={{ reference }}", results = "/results", id = "/id", reference = "/ref", attempts = 3, first = "200ms", max = "200ms" }"#;
pub const IDEMPOTENCY: &str = r#"idempotency = { header = "Idempotency-Key", window = "24h" }"#;
pub const UNIQUE_REFERENCE: &str = r#"unique_reference = { status = 400, body_contains = "DUPLICATE_VALUE" }"#;

/// Timeouts are long, so that a busy machine causes no fault of its own.
const DEFAULT: &str = r#"
[server]
listen = "$LISTEN"
public_url = "$PUBLIC_URL"

[destinations.crm]
kind = "http"
base_url = "$CRM_URL"
timeout = "20s"
grace = "1s"
retry = { attempts = 3, first = "200ms", max = "200ms" }
rest_after = false
create = { path = "/tasks", id = "/id" }

[destinations.mail]
kind = "smtp"
host = "127.0.0.1"
port = "$MAIL_PORT"
tls = "none"
timeout = "20s"
grace = "1s"
retry = { attempts = 3, first = "200ms", max = "200ms" }
rest_after = false

[workflows.campaign]
source = { kind = "bearer", secret = "$SECRET" }
key = ["/request_id"]
contact = "/contact/id"
owner = "ops"

[[workflows.campaign.stages]]
name = "task"
destination = "crm"
body = { subject = "Call {{ event.contact.name }}", ref = "{{ reference }}" }

[[workflows.campaign.stages]]
name = "mail"
destination = "mail"
from = "Shop <hello@example.com>"
to = "{{ event.contact.email }}"
subject = "Request {{ event.request_id }}"
text = "Hello {{ event.contact.name }}. {{ event.message }} (task {{ stages.task.external_id }})"
"#;

/// An event for the default workflow.
pub fn event(key: impl Into<Value>) -> Value {
    let contact = json!({ "id": "C-08", "name": "Begoña Muñoz", "email": "contact@example.org" });
    json!({ "request_id": key.into(), "contact": contact, "message": "Thank you." })
}

/// The text may use `$LISTEN`, `$PUBLIC_URL`, `$CRM_URL`, `$MAIL_PORT`, `$SECRET` and `$FOLDER`.
///
/// The default is the workflow `campaign`: a stage `task` at `crm`, which has no protection, then a stage `mail`.
#[derive(Clone)]
pub struct Setup {
    pub text: String,
    pub env: Vec<(String, String)>,
    pub(super) private_postgres: bool,
    pub(super) binary: String,
}

impl Default for Setup {
    fn default() -> Self {
        Self::whole(DEFAULT)
    }
}

impl Setup {
    pub fn whole(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            env: Vec::new(),
            private_postgres: false,
            binary: super::BINARY.as_str().to_owned(),
        }
    }

    /// Sets keys of the table at a dotted path, such as `workflows.campaign.stages.0`. Each replaces any of its name.
    #[track_caller]
    pub fn set(self, path: &str, lines: &str) -> Self {
        let lines: toml::Table = lines.parse().unwrap();
        self.edit(path, |table| table.as_table_mut().unwrap().extend(lines))
    }

    /// Removes a key, a table or a stage.
    #[track_caller]
    pub fn without(self, path: &str) -> Self {
        let (parent, last) = path.rsplit_once('.').unwrap_or(("", path));
        self.edit(parent, |parent| match parent {
            toml::Value::Array(items) => drop(items.remove(last.parse().unwrap())),
            _ => drop(parent.as_table_mut().unwrap().remove(last).unwrap()),
        })
    }

    #[track_caller]
    fn edit(mut self, path: &str, change: impl FnOnce(&mut toml::Value)) -> Self {
        let mut root = toml::Value::Table(self.text.parse().unwrap());
        change(path.split_terminator('.').fold(&mut root, |parent, step| match parent {
            toml::Value::Array(items) => &mut items[step.parse::<usize>().unwrap()],
            _ => parent.as_table_mut().unwrap().entry(step).or_insert(toml::Table::new().into()),
        }));
        self.text = toml::to_string(&root).unwrap();
        self
    }

    /// Adds whole tables at the end.
    pub fn append(mut self, tables: &str) -> Self {
        self.text = format!("{}\n{tables}\n", self.text);
        self
    }

    pub fn crm(self, lines: &str) -> Self {
        self.set("destinations.crm", lines)
    }

    pub fn mail(self, lines: &str) -> Self {
        self.set("destinations.mail", lines)
    }

    pub fn workflow(self, lines: &str) -> Self {
        self.set("workflows.campaign", lines)
    }

    pub fn stage(self, index: usize, lines: &str) -> Self {
        self.set(&format!("workflows.campaign.stages.{index}"), lines)
    }

    /// The mail needs an approval.
    pub fn approval(self) -> Self {
        self.stage(1, "approval = true")
    }

    /// The caller performs the task.
    pub fn external(self) -> Self {
        self.crm(r#"kind = "external""#).without("destinations.crm.create")
    }

    /// Also overrides `DATABASE_URL`.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Runs another build in place of today's.
    pub fn binary(mut self, path: &str) -> Self {
        self.binary = path.to_owned();
        self
    }

    /// For a test that stops or crashes Postgres.
    pub fn private_postgres(mut self) -> Self {
        self.private_postgres = true;
        self
    }
}
