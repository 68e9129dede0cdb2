//! An authenticated event, read and identified, with all the work done that needs no database.

use std::sync::Arc;

use definition::{Condition, KeyPart, Workflow};
use rules::{Digest, Envelope, Gap, IdSecret, OperationId, Origin, PayloadId};
use serde_json::Value;

use super::{BodyError, Event, Headers, KeyTooLong, contact_of, fingerprint, key::likeness, key_of, source};

/// Headers that describe an event, kept with it. Any other might hold a credential.
const DESCRIPTIVE_HEADERS: [&str; 16] = [
    "content-type",
    "user-agent",
    "idempotency-key",
    "x-forwarded-for",
    "x-request-id",
    "x-shopify-topic",
    "x-shopify-shop-domain",
    "x-shopify-event-id",
    "x-shopify-triggered-at",
    "shopify-topic",
    "shopify-shop-domain",
    "shopify-event-id",
    "shopify-triggered-at",
    "webhook-timestamp",
    "svix-timestamp",
    "x-github-event",
];

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error(transparent)]
    Body(#[from] BodyError),
    #[error(transparent)]
    Key(#[from] KeyTooLong),
}

#[derive(Debug)]
pub struct Arrival {
    pub envelope: Arc<Envelope>,
    pub data: Arc<Value>,
    pub contact: Option<String>,
    pub identity: Identity,
    /// The workflow's `when` could not be judged. Neither dropping the event nor acting on it would be safe.
    pub gap: Option<Gap>,
    /// The ignored event that it was read from.
    pub reruns: Option<PayloadId>,
    /// Its fingerprint as [`Event::as_plain_form`].
    pub former_fingerprint: Option<Digest>,
}

#[derive(Debug)]
pub enum Identity {
    /// The workflow's `when` does not hold.
    Ignored,
    Keyless {
        id: OperationId,
    },
    Keyed {
        id: OperationId,
        key: Vec<String>,
        likeness: Digest,
        fingerprint: Digest,
    },
}

/// Filed beside the likenesses by a keyless operation in which a person typed the key of operation `id`.
pub fn claim_on(id: &OperationId) -> Digest {
    Digest::new(id.as_str())
}

impl Identity {
    pub fn operation(&self) -> Option<&OperationId> {
        match self {
            Self::Ignored => None,
            Self::Keyless { id } | Self::Keyed { id, .. } => Some(id),
        }
    }
}

impl Arrival {
    /// Call it before the arrival is shared.
    pub fn posted_with(mut self, token: Option<String>) -> Self {
        Arc::get_mut(&mut self.envelope).into_iter().for_each(|envelope| envelope.origin.token.clone_from(&token));
        self
    }

    /// Of the whole body.
    pub fn read(
        secret: &IdSecret,
        workflow: &Workflow,
        headers: &Headers,
        peer: Option<String>,
        body: Vec<u8>,
    ) -> Result<Self, Unreadable> {
        Ok(Self::of(secret, workflow, headers, peer, Event::read(workflow, headers, body)?)?)
    }

    pub fn of(
        secret: &IdSecret,
        workflow: &Workflow,
        headers: &Headers,
        peer: Option<String>,
        event: Event,
    ) -> Result<Self, KeyTooLong> {
        let Event { data, body, is_verbatim, was_mended, is_unreadable, as_plain_form } = event;
        let when = workflow.when.as_ref().filter(|_| !is_unreadable);
        let wanted = when.map_or(Ok(true), |condition| condition.holds(&data, headers));
        let identity = if wanted == Ok(false) {
            Identity::Ignored
        } else {
            let key = match key_of(workflow, headers, &data) {
                // Refusing it would lose the other elements.
                Err(_) if workflow.split.is_some() => None,
                key => key?.filter(|_| !is_unreadable),
            };
            let is_exact = |key: &Vec<String>| !was_mended || !key.concat().contains(char::REPLACEMENT_CHARACTER);
            identify(secret, workflow, key.filter(is_exact), &data)
        };
        let kept = harmless(workflow, headers);
        let envelope = Envelope {
            id: PayloadId::new(rules::sortable_id("evt", chrono::Utc::now(), rand::random())),
            workflow: workflow.id.clone(),
            delivery_id: source::delivery_id(&workflow.source, headers, &data),
            origin: Origin {
                source: workflow.source.kind.clone(),
                peer,
                token: None,
                ignored_by: when.filter(|_| wanted == Ok(false)).map(|when| when.failure(&data, &kept)),
                headers: kept,
            },
            body,
            data: (!is_verbatim).then(|| data.to_string()),
        };
        Ok(Self {
            envelope: Arc::new(envelope),
            contact: contact_of(workflow, &data),
            data: Arc::new(data),
            identity,
            gap: wanted.err().map(|error| Gap::in_when(error.to_string())),
            reruns: None,
            former_fingerprint: as_plain_form.map(|form| fingerprint(secret, workflow, &form)),
        })
    }
}

/// The names of the headers that describe an event or are part of its key.
fn harmless_names(workflow: &Workflow) -> Vec<String> {
    let of_key = workflow.key.iter().filter_map(KeyPart::header).chain(DESCRIPTIVE_HEADERS).map(str::to_owned);
    workflow.source.sender.telling_headers().chain(of_key).collect()
}

fn harmless(workflow: &Workflow, headers: &Headers) -> Headers {
    let kept = harmless_names(workflow);
    headers.iter().filter(|(name, _)| kept.contains(name)).map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Whether the workflow's `when` reads only what is stored with an event.
pub fn can_judge_again(workflow: &Workflow) -> bool {
    let kept = harmless_names(workflow);
    workflow.when.iter().flat_map(Condition::headers_read).all(|name| kept.iter().any(|it| it == name))
}

/// Equal for keys that differ only in letter case, outer spaces or leading zeros.
pub fn likeness_of(secret: &IdSecret, workflow: &Workflow, key: &[String]) -> Digest {
    let folded: Vec<String> = key.iter().map(|part| likeness(part)).collect();
    secret.digest("likeness", std::iter::once(workflow.id.as_str()).chain(folded.iter().map(String::as_str)))
}

pub fn identify(secret: &IdSecret, workflow: &Workflow, key: Option<Vec<String>>, data: &Value) -> Identity {
    let Some(key) = key else { return Identity::Keyless { id: OperationId::fresh(rand::random()) } };
    Identity::Keyed {
        id: OperationId::for_key(secret, &workflow.id, &key),
        likeness: likeness_of(secret, workflow, &key),
        fingerprint: fingerprint(secret, workflow, data),
        key,
    }
}
