//! Asks the live service whether the configuration's claims hold. It only reads.

use std::fmt;

use definition::{Describe, Lookup, Probe, Selector};
use reqwest::{Method, StatusCode};
use rules::{Keep, Reference};
use serde_json::Value;
use tokio::time::Instant;

use super::{Client, lookup::variables, reply::Failure, search::SearchRequest};
use crate::Wanted;

/// Shaped like a reference, and no operation's.
const UNUSED_REFERENCE: &str = "cst-000000000000000000000000-check";
const UNUSED_ADDRESS: &str = "nobody@example.com";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProbeFinding {
    Good(String),
    /// We could not tell.
    Doubt(String),
    /// The service contradicts the configuration.
    Fault(String),
}

impl ProbeFinding {
    pub fn fault(&self) -> Option<&str> {
        if let Self::Fault(text) = self { Some(text) } else { None }
    }
}

impl fmt::Display for ProbeFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Good(text) => write!(f, "ok: {text}"),
            Self::Doubt(text) => write!(f, "not checked: {text}"),
            Self::Fault(text) => write!(f, "PROBLEM: {text}"),
        }
    }
}

impl Client {
    pub async fn probe(&self) -> Vec<ProbeFinding> {
        if !self.session.can_sign_in() {
            return vec![ProbeFinding::Doubt(
                "only `serve` signs in, since that may use up the refresh token".to_owned(),
            )];
        }
        if let Err(failure) = self.session.token(self.probe_deadline()).await {
            return vec![self.failed("signing in", &failure)];
        }
        if self.model.is_some() {
            return vec![ProbeFinding::Doubt("the model is not asked, since that may cost money".to_owned())];
        }
        if let Some(probe) = &self.api.probe
            && let Err(failure) = self.probe_credentials(probe).await
        {
            let step = if matches!(failure, Failure::Silence(_)) { "reaching the service" } else { "signing in" };
            return vec![self.failed(step, &failure)];
        }
        let signed_in = ProbeFinding::Good("the service answers, and accepts the credentials".to_owned());
        let Some(lookup) = self.api.lookup.as_ref().filter(|lookup| !lookup.reads_sent()) else {
            let unasked = "without a look-up or a `probe`, there is nothing to ask that creates nothing";
            return vec![self.api.probe.as_ref().map_or(ProbeFinding::Doubt(unasked.to_owned()), |_| signed_in)];
        };
        let mut findings = match self.probe_lookup(lookup).await {
            Ok(finding) => vec![signed_in, finding],
            Err(failure) if failure.status() == Some(StatusCode::UNAUTHORIZED) => {
                return vec![self.failed("signing in", &failure)];
            }
            Err(failure @ Failure::Silence(_)) => return vec![self.failed("reaching the service", &failure)],
            Err(failure) => vec![self.failed("searching by reference", &failure)],
        };
        match &self.api.describe {
            Some(describe) => match self.probe_field(describe).await {
                Ok(found) => findings.extend(found),
                // Some services answer a search with a wrong key as they would a visitor's, and object only here.
                Err(failure) if failure.status() == Some(StatusCode::UNAUTHORIZED) => {
                    return vec![self.failed("signing in", &failure)];
                }
                Err(failure) => {
                    let problem = format!("reading the field's definition failed: {}", self.explain(&failure));
                    findings.push(ProbeFinding::Doubt(self.session.detail(&problem)));
                }
            },
            None if self.policy.protection.unique_reference => {
                findings
                    .push(ProbeFinding::Doubt("whether the reference is unique: there is no `describe`".to_owned()));
            }
            None => {}
        }
        if let Some(contacts) = self.http.as_ref().and_then(|http| http.contacts.as_ref()) {
            findings.push(match self.contact_link(contacts, UNUSED_ADDRESS, self.probe_deadline()).await {
                Ok(_) => ProbeFinding::Good("contacts can be found by address".to_owned()),
                Err(failure) => self.failed("searching for a contact", &failure),
            });
        }
        findings
    }

    fn probe_deadline(&self) -> Instant {
        Instant::now() + self.policy.timeout.min(std::time::Duration::from_secs(20))
    }

    fn failed(&self, step: &str, failure: &Failure) -> ProbeFinding {
        let text = self.session.detail(&format!("{step} failed: {}", self.explain(failure)));
        match failure {
            Failure::Silence(_) => ProbeFinding::Doubt(text),
            Failure::Refusal(reply) if self.is_deferral(reply) || reply.status.is_server_error() => {
                ProbeFinding::Doubt(text)
            }
            Failure::Refusal(_) | Failure::Unusable(_) => ProbeFinding::Fault(text),
        }
    }

    async fn probe_credentials(&self, Probe { path, succeeded }: &Probe) -> Result<(), Failure> {
        let examine = |reply| self.document(reply, succeeded.as_ref()).map(drop);
        self.session.read(&Method::GET, &self.api.secret_address(path), None, self.probe_deadline(), examine).await
    }

    async fn probe_lookup(&self, lookup: &Lookup) -> Result<ProbeFinding, Failure> {
        let wanted =
            Wanted { references: Vec::new(), keep: Keep::new(), sent: None, version: 1, since: chrono::Utc::now() };
        let variables = variables(&Reference::new(UNUSED_REFERENCE), &wanted);
        let question = SearchRequest::new(&self.api, &lookup.search, &variables)?;
        let is_empty =
            self.search(&question, &lookup.search, self.probe_deadline(), |page| Ok(page.records.is_empty())).await?;
        Ok(if lookup.scans {
            ProbeFinding::Good("the list in which a record is looked for can be read".to_owned())
        } else if is_empty {
            ProbeFinding::Good("a search by reference is accepted, and finds nothing for an unused one".to_owned())
        } else {
            let problem =
                "a search for an unused reference returns records, so its filter is ignored: make the field searchable";
            ProbeFinding::Fault(problem.to_owned())
        })
    }

    async fn probe_field(&self, describe: &Describe) -> Result<Vec<ProbeFinding>, Failure> {
        let field = &describe.field;
        let missing = || {
            vec![ProbeFinding::Fault(format!("the reference field {field} does not exist, or this user cannot see it"))]
        };
        let url = self.api.secret_address(&describe.path);
        // Not ignoring case: a look-up reads the field from each record by its exact name.
        let is_ours = |definition: &&Value| describe.name.text(definition).as_ref() == Some(field);
        let find = |reply| Ok(describe.fields.all(&self.document(reply, None)?).into_iter().find(is_ours).cloned());
        let definition = match self.session.read(&Method::GET, &url, None, self.probe_deadline(), find).await {
            Err(failure) if failure.status() == Some(StatusCode::NOT_FOUND) => None,
            read => read?,
        };
        let Some(definition) = &definition else { return Ok(missing()) };
        let flag = |at: &Option<Selector>| at.as_ref().map(|at| at.first(definition) == Some(&Value::Bool(true)));

        let mut findings = vec![ProbeFinding::Good(format!("the reference field {field} exists"))];
        findings.extend(flag(&describe.searchable).map(|searchable| match searchable {
            true => ProbeFinding::Good("it is searchable".to_owned()),
            false => ProbeFinding::Fault("it is not searchable: allow it to be used as a filter".to_owned()),
        }));
        findings.extend(uniqueness(flag(&describe.unique), self.policy.protection.unique_reference));
        Ok(findings)
    }
}

fn uniqueness(is_unique: Option<bool>, declared: bool) -> Option<ProbeFinding> {
    Some(match (is_unique, declared) {
        (Some(true), true) => ProbeFinding::Good("it is unique, as declared".to_owned()),
        (Some(true), false) => {
            ProbeFinding::Good("it is unique: declare `unique_reference` to allow safe resends".to_owned())
        }
        (Some(false), true) => ProbeFinding::Fault(
            "it is not unique, so a resend could make a second record: make it unique, or remove `unique_reference`"
                .to_owned(),
        ),
        (Some(false), false) => ProbeFinding::Good("it is not unique, and nothing here relies on that".to_owned()),
        (None, true) => ProbeFinding::Doubt("whether it is unique: `describe` has no `unique`".to_owned()),
        (None, false) => return None,
    })
}
