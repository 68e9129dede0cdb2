//! Creates and finds records over HTTP. It never retries a write and never follows a redirect.

mod create;
mod gate;
mod lookup;
mod oauth;
mod probe;
mod reply;
mod search;
mod session;

use definition::{Destination, DestinationKind, Http};
pub use probe::Finding;
use rules::Policy;
use session::Session;

pub struct Client {
    session: Session,
    /// None for a destination that we only look up.
    http: Option<Http>,
    policy: Policy,
}

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("the destination is not reached over HTTP")]
    NotHttp,
    #[error("cannot set up HTTP: {0}")]
    Setup(String),
}

impl Client {
    pub fn new(destination: &Destination) -> Result<Self, ClientError> {
        Ok(Self {
            session: Session::new(destination.api().ok_or(ClientError::NotHttp)?)?,
            http: if let DestinationKind::Http(http) = &destination.kind { Some(http.clone()) } else { None },
            policy: destination.policy.clone(),
        })
    }
}
