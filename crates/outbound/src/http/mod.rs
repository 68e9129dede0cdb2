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
use rules::Policy;
use session::Session;

use self::session::ClientError;

pub use probe::ProbeFinding;

pub struct Client {
    session: Session,
    /// None for a destination that we only look up.
    http: Option<Http>,
    policy: Policy,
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
