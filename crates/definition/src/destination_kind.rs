//! The protocols that a destination can speak.

use rules::Schedule;

use super::{Api, Http, MailApi, Model, Smtp};

#[derive(Clone, Debug)]
pub enum DestinationKind {
    Http(Http),
    Smtp(Smtp),
    MailApi(MailApi),
    External(External),
    Model(Model),
}

/// The caller performs the effect. We can only look it up.
#[derive(Clone, Debug)]
pub struct External {
    pub api: Option<Api>,
    pub idempotency_header: Option<String>,
}

impl DestinationKind {
    pub(super) fn api(&self) -> Option<&Api> {
        match self {
            Self::Http(http) => Some(&http.api),
            Self::Model(model) => Some(&model.api),
            Self::Smtp(smtp) => smtp.search.as_ref(),
            Self::MailApi(mail) => Some(&mail.http.api),
            Self::External(external) => external.api.as_ref(),
        }
    }

    /// None if it has no look-up.
    pub(super) fn lookup_schedule(&self) -> Option<Schedule> {
        match self {
            Self::Smtp(Smtp { sent_folder: Some(folder), .. }) => Some(folder.schedule),
            _ => Some(self.api()?.lookup.as_ref()?.schedule),
        }
    }
}
