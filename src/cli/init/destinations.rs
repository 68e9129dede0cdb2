//! The settings of the destinations that have no preset to say them.

use definition::{Preset, PresetExample};

/// Stands for any service that has no preset.
pub const PLAIN_HTTP: &str = "http";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Mail {
    Smtp,
    Postmark,
    Resend,
    Mailgun,
    Sendgrid,
}

pub fn example(service: &str) -> PresetExample {
    let destination = r#"kind = "http"
base_url = "https://crm.example.com"
# headers = { Authorization = { env = "CRM_AUTHORIZATION" } }
timeout = "10s"
retry = { attempts = 5, first = "2s", max = "5m" }   # only after proof that nothing was done
create = { path = "/tasks", id = "/id" }
# After a lost reply, this finds the task by the reference that it carries.
lookup = { path = "/tasks?ref={{ reference }}", results = "/results", id = "/id", reference = "/ref" }
link = "https://crm.example.com/tasks/{{ external_id }}"
# Each of these allows a resend. Declare only what the service documents.
# idempotency = { header = "Idempotency-Key", window = "24h" }
# unique_reference = { status = 400, body_contains = "DUPLICATE_VALUE" }
# settles_within = "2m""#;
    let stages = r#"[[workflows.campaign.stages]]
name = "task"
destination = "crm"
body = { subject = "Follow up $REQUEST with $NAME", ref = "{{ reference }}" }"#;
    Preset::example(service).unwrap_or_else(|| PresetExample {
        destination_name: "crm".to_owned(),
        destination: destination.to_owned(),
        stages: stages.to_owned(),
    })
}

impl Mail {
    pub fn destination(self) -> &'static str {
        match self {
            Self::Smtp => {
                r#"host = "smtp.example.com"              # see docs/services/smtp.md
# username = "hello@example.com"
# password = { env = "SMTP_PASSWORD" }
# Delivery and bounces are known only from reports. This reads them from the sender's mailbox.
# receipts = { kind = "imap", host = "imap.example.com", username = "hello@example.com", password = { env = "IMAP_PASSWORD" } }"#
            }
            Self::Postmark => {
                r#"provider = "postmark"                  # see docs/services/postmark.md
password = { env = "POSTMARK_SERVER_TOKEN" }
lookup = { token = { env = "POSTMARK_SERVER_TOKEN" } }
receipts = { kind = "postmark", secret = { env = "RECEIPTS_SECRET" } }"#
            }
            Self::Resend => {
                r#"provider = "resend"                    # see docs/services/resend.md
password = { env = "RESEND_API_KEY" }
receipts = { kind = "resend", secret = { env = "RESEND_WEBHOOK_SECRET" } }"#
            }
            Self::Mailgun => {
                r#"provider = "mailgun"                   # see docs/services/mailgun.md
username = "postmaster@mg.example.com"
password = { env = "MAILGUN_SMTP_PASSWORD" }
receipts = { kind = "mailgun", secret = { env = "MAILGUN_SIGNING_KEY" } }"#
            }
            Self::Sendgrid => {
                r#"provider = "sendgrid"                  # see docs/services/sendgrid.md
password = { env = "SENDGRID_API_KEY" }
receipts = { kind = "sendgrid", secret = { env = "SENDGRID_VERIFICATION_KEY" } }"#
            }
        }
    }
}
