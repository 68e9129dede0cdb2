//! A practice destination for one stage, with just the protection that the stage's real one declares.
//!
//! Each stage has its own, so whatever it holds is that stage's effect, whatever the templates say.

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::Context;
use definition::{Config, Destination};
use practice::{Answer, Crm, CrmMove, HttpRequest, Listener, MailMove, MailServer, SearchMove};
use rules::{Channel, Policy, Prompt, StagePlan};
use serde_json::{Map, Value, json};

/// Where a practice record or answer has the fields that the stage keeps.
pub const KEPT: &str = "kept";

pub enum StandIn {
    Crm(Crm),
    Mail { server: Arc<MailServer>, search: Listener },
}

impl StandIn {
    /// `fields` are what the stage will keep.
    pub fn start(stage: &StagePlan, policy: &Policy, fields: &Map<String, Value>) -> anyhow::Result<Self> {
        let window = policy.protection.idempotency_window.unwrap_or_default();
        if policy.channel == Channel::Smtp {
            let server = Arc::new(MailServer::start(0)?);
            server.honour_keys(window);
            return Ok(Self::Mail { search: server.serve_sent_folder(0)?, server });
        }
        let crm = Crm::start(0)?;
        crm.set(|crm| {
            (crm.idempotency_window, crm.unique_reference) = (window, policy.protection.unique_reference);
            crm.only_stage = Some(stage.name.to_string());
            crm.added_fields.insert(KEPT.to_owned(), json!(fields));
        });
        if stage.shape.is_read {
            let (channel, [for_posts, for_gets]) = (policy.channel, [fields.clone(), fields.clone()]);
            crm.on_write.by(move |request| CrmMove::Refuse(answer_to_read(channel, &for_posts, request)));
            crm.on_search.by(move |request| SearchMove::Answer(answer_to_read(channel, &for_gets, request)));
        }
        Ok(Self::Crm(crm))
    }

    /// Written afresh, so that no address or secret of `real` can carry over. Only its policy does.
    pub fn destination(&self, real: &Destination) -> anyhow::Result<Destination> {
        let settings = match self {
            Self::Crm(crm) if real.policy.channel == Channel::Model => {
                format!("kind = 'model'\nbase_url = '{}'\nmodel = 'practice'", crm.url())
            }
            Self::Crm(crm) => crm_settings(crm, &real.policy),
            Self::Mail { server, search } => mail_settings(server, search, real),
        };
        let mut config = Config::parse(&format!("[destinations.practice]\n{settings}"), Path::new("/"))?;
        let (_, practice) = config.destinations.pop_first().context("the practice destination is missing")?;
        // The faults come in a row on purpose, and each must meet the rules.
        Ok(Destination { policy: real.policy.clone(), rest_after: None, ..practice })
    }

    /// The next read gets no answer.
    pub fn lose_answer(&self) {
        if let Self::Crm(crm) = self {
            crm.on_write.next([CrmMove::LoseRequest]);
            crm.on_search.next([SearchMove::LoseReply]);
        }
    }

    /// The next write takes effect and gets no answer, until [`Self::cut`].
    pub fn withhold_reply(&self) {
        match self {
            Self::Crm(crm) => crm.on_write.next([CrmMove::Hang]),
            Self::Mail { server, .. } => server.on_message.next([MailMove::Hang]),
        }
    }

    pub fn cut(&self) {
        match self {
            Self::Crm(crm) => crm.listener.cut_connections(),
            Self::Mail { server, .. } => server.listener.cut_connections(),
        }
    }

    pub fn pass_time(&self, time: Duration) {
        match self {
            Self::Crm(crm) => crm.pass_time(time),
            Self::Mail { server, .. } => server.pass_time(time),
        }
    }

    pub fn effects(&self) -> usize {
        match self {
            Self::Crm(crm) => crm.task_count(),
            Self::Mail { server, .. } => server.message_count(),
        }
    }
}

fn answer_to_read(channel: Channel, fields: &Map<String, Value>, request: &HttpRequest) -> Answer {
    let text = fields.get(Prompt::TEXT).map(|text| text.as_str().map_or_else(|| text.to_string(), str::to_owned));
    match text.filter(|_| request.json()["response_format"].is_null()) {
        _ if channel != Channel::Model => Answer::json(200, &json!({ KEPT: fields })),
        Some(text) => Answer::completion(&text),
        None => Answer::completion(&json!(fields).to_string()),
    }
}

fn crm_settings(crm: &Crm, policy: &Policy) -> String {
    let writes = policy.channel == Channel::Http;
    let lines = [
        (true, &*format!("kind = '{}'\nbase_url = '{}'", policy.channel, crm.url())),
        (
            true,
            "lookup = { path = '/tasks?ref={{ reference }}', results = '/results', id = '/id', reference = '/ref' }",
        ),
        (writes, "create = { path = '/tasks', id = '/id' }"),
        (
            writes && policy.protection.idempotency_window.is_some(),
            "idempotency = { header = 'Idempotency-Key', window = '24h' }",
        ),
        (
            writes && policy.protection.unique_reference,
            "unique_reference = { status = 400, body_contains = 'DUPLICATE_VALUE' }",
        ),
    ];
    lines.iter().filter(|(applies, _)| *applies).map(|(_, line)| format!("{line}\n")).collect()
}

/// Whichever way the real mail leaves, its look-up is played by a Sent folder, and its key by a header.
fn mail_settings(server: &MailServer, search: &Listener, Destination { policy, .. }: &Destination) -> String {
    let mut settings = format!("kind = 'smtp'\nhost = '127.0.0.1'\nport = {}\ntls = 'none'\n", server.port());
    settings.extend(policy.protection.idempotency_window.map(|_| "provider = 'resend'\n"));
    let folder = format!("host = '127.0.0.1', port = {}, tls = 'none', username = 'a', password = 'b'", search.port());
    settings.extend(policy.lookup.map(|_| format!("sent_folder = {{ {folder} }}")));
    settings
}
