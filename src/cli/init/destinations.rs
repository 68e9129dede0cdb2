//! For each service, its destination's settings, and a task in its own format.

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Crm {
    Http,
    Hubspot,
    Salesforce,
    Espocrm,
    Redmine,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Mail {
    Smtp,
    Postmark,
    Resend,
    Mailgun,
    Sendgrid,
}

impl Crm {
    pub fn destination(self) -> &'static str {
        match self {
            Self::Http => {
                r#"kind = "http"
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
# settles_within = "2m""#
            }
            Self::Hubspot => {
                r#"kind = "http"
preset = "hubspot"                     # see docs/services/hubspot.md
token = { env = "HUBSPOT_TOKEN" }
reference_field = "constancia_reference"   # a text property of tasks, which you create"#
            }
            Self::Salesforce => {
                r#"kind = "http"
preset = "salesforce"                  # see docs/services/salesforce.md
base_url = "https://your-org.example.com"   # your My Domain address
oauth = { client_id = { env = "SALESFORCE_CLIENT_ID" }, client_secret = { env = "SALESFORCE_CLIENT_SECRET" } }
reference_field = "Constancia_Reference__c"   # a text field of Activity, which you create
# unique_reference = true              # allows safe resends, once `constancia check` says that the field is unique"#
            }
            Self::Espocrm => {
                r#"kind = "http"
preset = "espocrm"                     # see docs/services/espocrm.md
base_url = "https://crm.example.com"
token = { env = "ESPOCRM_API_KEY" }
reference_field = "cConstanciaReference"   # a varchar field of Task, which you create"#
            }
            Self::Redmine => {
                r#"kind = "http"
preset = "redmine"                     # see docs/services/redmine.md
base_url = "https://redmine.example.com"
token = { env = "REDMINE_API_KEY" }
reference_field = 1                    # the id of an issue custom field that is "used as a filter""#
            }
        }
    }

    pub fn task(self) -> &'static str {
        match self {
            Self::Http => r#"body = { subject = "Follow up $REQUEST with $NAME", ref = "{{ reference }}" }"#,
            Self::Hubspot => {
                r#"contact_email = "$EMAIL"   # links the task to the contact with this address
body.properties.hs_task_subject = "Follow up $REQUEST with $NAME"
body.properties.hs_timestamp = "{{ operation.created_at | after('1d') }}""#
            }
            Self::Salesforce => {
                r#"contact_email = "$EMAIL"   # links the task to the contact with this address
body.Subject = "Follow up $REQUEST with $NAME"
body.ActivityDate = "{{ operation.created_at | after('1d') | date }}""#
            }
            Self::Espocrm => {
                r#"contact_email = "$EMAIL"   # links the task to the contact with this address
body.name = "Follow up $REQUEST with $NAME"
body.assignedUserId = "1"              # the id in the address of that user's page"#
            }
            Self::Redmine => {
                r#"body.issue.project_id = "sales"        # the project's identifier
body.issue.subject = "Follow up $REQUEST with $NAME""#
            }
        }
    }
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
