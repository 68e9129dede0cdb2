//! The configuration, its templates, and the commands that write and explain it.

mod commands;
mod including;
mod reading;
mod templates;

use std::path::Path;

use definition::{Config, ConfigError};

const FILE: &str = r#"[server]
listen = "127.0.0.1:8080"

[destinations.crm]
kind = "http"
base_url = "https://crm.example.com/api/"
headers = { Authorization = { env = "CRM_AUTHORIZATION" } }
timeout = "10s"
create = { path = "/tasks", id = "/id" }
lookup = { path = "/tasks?ref={{ reference }}", results = "/results", id = "/id", reference = "/ref" }
link = "https://crm.example.com/tasks/{{ external_id }}"

[destinations.mail]
kind = "smtp"
host = "smtp.example.com"

[workflows.campaign]
source = { kind = "bearer", secret = "hidden-hook-secret" }
key = ["/request_id"]
contact = "/contact/id"

[[workflows.campaign.stages]]
name = "task"
destination = "crm"
body = { subject = "Call {{ event.contact.name }}", ref = "{{ reference }}" }

[[workflows.campaign.stages]]
name = "mail"
destination = "mail"
from = "Shop <hello@example.com>"
to = "{{ event.contact.email }}"
subject = "Your request"
text = """
Hello.
Task {{ stages.task.external_id }}."""
"#;

fn parse(text: &str) -> Result<Config, ConfigError> {
    let variables = |name: &str| (name == "CRM_AUTHORIZATION").then(|| "Bearer hidden-crm-key\n".to_owned());
    Config::parse_with(text, Path::new("/srv/shop"), &variables)
}

/// [`FILE`] with the first `old` replaced.
#[track_caller]
fn edited(old: &str, new: &str) -> String {
    assert!(FILE.contains(old), "{old}");
    FILE.replacen(old, new, 1)
}
