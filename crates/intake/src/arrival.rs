//! An authenticated event, read and identified, with all the work done that needs no database.

use std::sync::Arc;

use definition::Workflow;
use rules::{Digest, Envelope, Gap, IdSecret, OperationId, Origin, PayloadId};
use serde_json::Value;

use super::{BodyError, Headers, KeyTooLong, contact_of, fingerprint, key::likeness, key_of, parse_body, source};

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
    pub fn read(
        secret: &IdSecret,
        workflow: &Workflow,
        headers: &Headers,
        peer: Option<String>,
        body: Vec<u8>,
    ) -> Result<Self, Unreadable> {
        let (data, verbatim) = parse_body(headers.get("content-type").map(String::as_str), &body)?;
        let wanted = workflow.when.as_ref().map_or(Ok(true), |condition| condition.holds(&data, headers));
        let identity = match wanted {
            Ok(false) => Identity::Ignored,
            _ => identify(secret, workflow, key_of(workflow, headers, &data)?, &data),
        };
        let descriptive = headers.iter().filter(|(name, _)| DESCRIPTIVE_HEADERS.contains(&name.as_str()));
        let envelope = Envelope {
            id: PayloadId::new(rules::sortable_id("evt", chrono::Utc::now(), rand::random())),
            workflow: workflow.id.clone(),
            delivery_id: source::delivery_id(&workflow.source, headers, &data),
            origin: Origin {
                source: workflow.source.kind.as_str().to_owned(),
                peer,
                headers: descriptive.map(|(name, value)| (name.clone(), value.clone())).collect(),
            },
            body,
            data: (!verbatim).then(|| data.to_string()),
        };
        Ok(Self {
            envelope: Arc::new(envelope),
            contact: contact_of(workflow, &data),
            data: Arc::new(data),
            identity,
            gap: wanted.err().map(|error| Gap::in_when(error.to_string())),
        })
    }
}

pub fn identify(secret: &IdSecret, workflow: &Workflow, key: Option<Vec<String>>, data: &Value) -> Identity {
    let Some(key) = key else { return Identity::Keyless { id: OperationId::fresh(rand::random()) } };
    let folded: Vec<String> = key.iter().map(|part| likeness(part)).collect();
    let parts = std::iter::once(workflow.id.as_str()).chain(folded.iter().map(String::as_str));
    Identity::Keyed {
        id: OperationId::for_key(secret, &workflow.id, &key),
        likeness: secret.digest("likeness", parts),
        fingerprint: fingerprint(secret, workflow, data),
        key,
    }
}
