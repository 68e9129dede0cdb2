//! What is kept of an event as it arrived.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Judgement, PayloadId, WorkflowId};

/// Where an event came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The kind of source.
    pub source: String,
    pub peer: Option<String>,
    /// The API token that posted it, in place of the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// Those that describe the event. Never a credential or a signature.
    pub headers: BTreeMap<String, String>,
    /// The workflow's `when`, if it did not hold. Erasure takes it with the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored_by: Option<Judgement>,
}

/// What is kept of an arrival.
#[derive(Debug)]
pub struct Envelope {
    pub id: PayloadId,
    pub workflow: WorkflowId,
    pub delivery_id: Option<String>,
    pub origin: Origin,
    pub body: Vec<u8>,
    /// The body as JSON, unless it is that already.
    pub data: Option<String>,
}

impl Envelope {
    /// The fact of the arrival, and nothing that came with it.
    pub fn emptied(&self) -> Self {
        let origin = Origin { source: self.origin.source.clone(), ..Origin::default() };
        Self {
            id: self.id.clone(),
            workflow: self.workflow.clone(),
            delivery_id: None,
            origin,
            body: Vec::new(),
            data: None,
        }
    }
}
