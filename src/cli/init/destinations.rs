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
    Ses,
    Brevo,
    ResendApi,
    #[value(name = "microsoft-365")]
    Microsoft365,
    MicrosoftGraph,
    GoogleWorkspace,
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
                r#"kind = "smtp"
host = "smtp.example.com"              # see docs/services/smtp.md
# username = "hello@example.com"
# password = { env = "SMTP_PASSWORD" }
# If the server files a copy of what it sends, this settles a lost reply.
# sent_folder = { host = "imap.example.com" }
# Delivery and bounces are known only from reports. This reads them from the sender's mailbox.
# receipts = { kind = "imap", host = "imap.example.com", username = "hello@example.com", password = { env = "IMAP_PASSWORD" } }"#
            }
            Self::Postmark => {
                r#"kind = "smtp"
provider = "postmark"                  # see docs/services/postmark.md
password = { env = "POSTMARK_SERVER_TOKEN" }
lookup = { token = { env = "POSTMARK_SERVER_TOKEN" } }
receipts = { kind = "postmark", secret = { env = "RECEIPTS_SECRET" } }"#
            }
            Self::Resend => {
                r#"kind = "smtp"
provider = "resend"                    # see docs/services/resend.md
password = { env = "RESEND_API_KEY" }
receipts = { kind = "resend", secret = { env = "RESEND_WEBHOOK_SECRET" } }"#
            }
            Self::Mailgun => {
                r#"kind = "smtp"
provider = "mailgun"                   # see docs/services/mailgun.md
username = "postmaster@mg.example.com"
password = { env = "MAILGUN_SMTP_PASSWORD" }
receipts = { kind = "mailgun", secret = { env = "MAILGUN_SIGNING_KEY" } }"#
            }
            Self::Ses => {
                r#"kind = "smtp"
provider = "ses"                       # see docs/services/ses.md
host = "email-smtp.eu-west-1.amazonaws.com"
username = { env = "SES_SMTP_USER" }
password = { env = "SES_SMTP_PASSWORD" }
configuration_set = "constancia"
receipts = { kind = "ses", topic = "arn:aws:sns:eu-west-1:123456789012:mail-events" }"#
            }
            Self::Brevo => {
                r#"kind = "smtp"
provider = "brevo"                     # see docs/services/brevo.md
username = { env = "BREVO_SMTP_LOGIN" }
password = { env = "BREVO_SMTP_KEY" }
receipts = { kind = "brevo", secret = { env = "RECEIPTS_SECRET" } }"#
            }
            Self::ResendApi => {
                r#"preset = "resend-api"                  # see docs/services/resend.md
token = { env = "RESEND_API_KEY" }
receipts = { kind = "resend", secret = { env = "RESEND_WEBHOOK_SECRET" } }"#
            }
            Self::Microsoft365 => {
                r#"preset = "microsoft-365"               # see docs/services/microsoft-365.md
tenant = "contoso.onmicrosoft.com"
mailbox = "hello@example.com"
oauth = { client_id = { env = "MICROSOFT_CLIENT_ID" }, client_secret = { env = "MICROSOFT_CLIENT_SECRET" } }"#
            }
            Self::MicrosoftGraph => {
                r#"preset = "microsoft-graph"             # see docs/services/microsoft-365.md
tenant = "contoso.onmicrosoft.com"
mailbox = "hello@example.com"
oauth = { client_id = { env = "MICROSOFT_CLIENT_ID" }, client_secret = { env = "MICROSOFT_CLIENT_SECRET" } }"#
            }
            Self::GoogleWorkspace => {
                r#"preset = "google-workspace"            # see docs/services/google-workspace.md
mailbox = "hello@example.com"
oauth = { service_account = { env = "GOOGLE_SERVICE_ACCOUNT" } }"#
            }
            Self::Sendgrid => {
                r#"kind = "smtp"
provider = "sendgrid"                  # see docs/services/sendgrid.md
password = { env = "SENDGRID_API_KEY" }
receipts = { kind = "sendgrid", secret = { env = "SENDGRID_VERIFICATION_KEY" } }"#
            }
        }
    }
}
