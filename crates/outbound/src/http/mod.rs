//! Creates, finds and reads records over HTTP, and asks models. It never retries a write, and follows a redirect only to a file.

mod create;
mod download;
mod form;
mod gate;
mod judge;
mod lookup;
mod mail;
mod model;
mod probe;
mod read;
mod reply;
mod search;
mod session;

use std::sync::Arc;

use definition::{Api, Destination, DestinationKind, Http, Model};
use rules::Policy;
use session::Session;

use self::session::ClientError;
use crate::GrantStore;

pub use self::{
    probe::ProbeFinding,
    reply::{Failure, Reader, Reply, unshared},
    session::{client_for, without_secrets},
};

pub struct Client {
    /// A destination and its actions have one, and so one access token.
    session: Arc<Session>,
    api: Api,
    /// None for a destination that we only look up.
    http: Option<Http>,
    model: Option<Model>,
    policy: Policy,
}

impl Client {
    /// `shared` is the destination's own client, if this is for one of its actions.
    pub fn new(
        destination: &Destination,
        shared: Option<&Self>,
        grants: Option<&Arc<dyn GrantStore>>,
    ) -> Result<Self, ClientError> {
        let api = destination.api().ok_or(ClientError::NotHttp)?;
        Ok(Self {
            session: shared.map_or_else(|| Session::new(api, grants).map(Arc::new), |it| Ok(it.session.clone()))?,
            api: api.clone(),
            http: if let DestinationKind::MailApi(it) = &destination.kind {
                Some(it.http.clone())
            } else {
                destination.http().cloned()
            },
            model: if let DestinationKind::Model(model) = &destination.kind { Some(model.clone()) } else { None },
            policy: destination.policy.clone(),
        })
    }
}
