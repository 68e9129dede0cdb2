//! One destination's client, whichever protocols it speaks.

use std::{collections::BTreeMap, sync::Arc};

use definition::{Destination, DestinationKind};
use rules::{ActionName, Cause, Content, Keep, LookupResult, ReadResult, SendResult};
use tokio::time::Instant;

use crate::{
    GrantStore, Outgoing, Wanted,
    http::{self, ProbeFinding},
    smtp,
};

pub struct Client {
    /// Creates, looks up, or both.
    http: Option<http::Client>,
    smtp: Option<smtp::Client>,
    actions: BTreeMap<ActionName, Arc<Client>>,
}

impl Client {
    pub fn new(destination: &Destination, grants: Option<&Arc<dyn GrantStore>>) -> Result<Self, String> {
        let speaks_http = matches!(destination.kind, DestinationKind::Http(_) | DestinationKind::Model(_))
            || destination.policy.lookup.is_some();
        let connect =
            |destination, shared| http::Client::new(destination, shared, grants).map_err(|error| error.to_string());
        let http = speaks_http.then(|| connect(destination, None)).transpose()?;
        let mut actions = BTreeMap::new();
        for (name, action) in &destination.actions {
            let client = Self { http: Some(connect(action, http.as_ref())?), smtp: None, actions: BTreeMap::new() };
            actions.insert(name.clone(), Arc::new(client));
        }
        let smtp = match &destination.kind {
            DestinationKind::Smtp(settings) => Some(smtp::Client::new(settings).map_err(|error| error.to_string())?),
            _ => None,
        };
        Ok(Self { http, smtp, actions })
    }

    /// Itself, or its action's.
    pub fn for_action<'a>(self: &'a Arc<Self>, action: Option<&ActionName>) -> Option<&'a Arc<Self>> {
        action.map_or(Some(self), |action| self.actions.get(action))
    }

    pub async fn read(&self, question: &Content, keep: &Keep, deadline: Instant) -> ReadResult {
        let Some(http) = &self.http else {
            let detail = "the destination cannot be read".to_owned();
            return ReadResult::Failed { cause: Cause::Refused, detail, retry_after: None };
        };
        Box::pin(http.read(question, keep, deadline)).await
    }

    pub async fn send(&self, outgoing: Outgoing) -> SendResult {
        match (&outgoing.content, &self.http, &self.smtp) {
            (Content::Mail(_), _, Some(smtp)) => Box::pin(smtp.send(outgoing)).await,
            (Content::Request(_), Some(http), None) => http.send(outgoing).await,
            _ => {
                let detail = "the destination cannot send this kind of content".to_owned();
                SendResult::NotApplied { cause: Cause::Refused, detail, retry_after: None }
            }
        }
    }

    /// Whether its look-up narrows the search by what was sent.
    pub fn looks_by_content(&self) -> bool {
        self.http.as_ref().is_some_and(http::Client::looks_by_content)
    }

    /// Searches for each reference in turn. Absence needs every search to say so.
    pub async fn lookup(&self, wanted: &Wanted, deadline: Instant) -> LookupResult {
        let Some(http) = &self.http else {
            return LookupResult::Inconclusive { detail: "the destination has no look-up".to_owned() };
        };
        let mut result = LookupResult::Absent;
        for reference in &wanted.references {
            result = result.and(Box::pin(http.lookup(reference, wanted, deadline)).await);
        }
        result
    }
}

/// Reads the live account behind a destination, and creates nothing.
pub async fn probe(destination: &Destination) -> Result<Vec<ProbeFinding>, String> {
    Ok(match Client::new(destination, None)?.http {
        Some(http) => http.probe().await,
        None => Vec::new(),
    })
}
