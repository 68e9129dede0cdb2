//! Mailboxes that are read over IMAP.

mod folder;
mod sent;

use std::{io, sync::Arc, time::Duration};

use async_imap::{Authenticator, Client, Session, error::Error};
use definition::{Imap, Tls};
use rules::Cause;
use tokio::time::{Instant, timeout_at};

pub use self::folder::Folder;
use crate::{
    GrantStore, ProbeFinding,
    sign_in::{Pass, SignIn},
    tls::{Connector, Stream},
};

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum ImapError {
    #[error("the connection to the IMAP server failed: {0}")]
    Connection(#[from] io::Error),
    #[error("the IMAP server did not answer in time")]
    Silent(#[from] tokio::time::error::Elapsed),
    #[error("the IMAP server refused {0}: {1}")]
    Refused(&'static str, String),
    #[error("{1}")]
    NoToken(Cause, String),
    #[error("the IMAP server marks no folder as Sent: name it in `folder`")]
    NoSentFolder,
}

/// One folder of one account.
pub struct Mailbox {
    settings: Imap,
    connector: Connector,
    sign_in: SignIn,
}

/// The first message, and then nothing: a challenge only explains a refusal.
struct Xoauth2(String);

impl Authenticator for Xoauth2 {
    type Response = String;

    fn process(&mut self, _: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

impl Mailbox {
    pub(crate) fn new(imap: &Imap, grants: Option<&Arc<dyn GrantStore>>) -> Result<Self, String> {
        Ok(Self {
            connector: Connector::new(&imap.host, imap.port, &imap.authorities),
            sign_in: SignIn::new(&imap.login, &imap.authorities, grants)?,
            settings: imap.clone(),
        })
    }

    pub async fn open(&self) -> Result<Folder, ImapError> {
        let deadline = Instant::now() + PATIENCE;
        let opening = async { Folder::open(self.session(deadline).await?, self.settings.folder.as_deref()).await };
        timeout_at(deadline, opening).await?
    }

    /// A token that has served before and is now refused is renewed, once.
    async fn session(&self, deadline: Instant) -> Result<Session<Box<dyn Stream>>, ImapError> {
        let (sign_in, mut has_renewed) = (&self.sign_in, false);
        loop {
            let pass = sign_in.pass(deadline).await.map_err(|(cause, words)| ImapError::NoToken(cause, words))?;
            let client = self.connect().await?;
            let signed_in = match &pass {
                Pass::Password(password) => client.login(sign_in.username.expose(), password.expose()).await,
                Pass::Token(_) => client.authenticate("XOAUTH2", Xoauth2(sign_in.message(&pass))).await,
            };
            match signed_in.map_err(|(error, _)| refusal("the sign-in", error)) {
                Err(ImapError::Refused(..)) if sign_in.may_renew(&pass) && !has_renewed => has_renewed = true,
                Err(ImapError::Refused(what, words)) => {
                    return Err(ImapError::Refused(what, sign_in.hide(&pass, &words)));
                }
                other => return other,
            }
        }
    }

    async fn connect(&self) -> Result<Client<Box<dyn Stream>>, ImapError> {
        let mut client = Client::new(self.connector.connect(self.settings.tls == Tls::Implicit).await?);
        let _greeting = client.read_response().await?;
        if self.settings.tls == Tls::Starttls {
            client.run_command_and_check_ok("STARTTLS", None).await.map_err(|error| refusal("STARTTLS", error))?;
            client = Client::new(self.connector.secure(client.into_inner()).await?);
        }
        Ok(client)
    }

    /// Opens the folder, and reads nothing. `what` is what the folder is for.
    pub(crate) async fn probe(&self, what: &str, deadline: Instant) -> ProbeFinding {
        if self.sign_in.is_out_of_reach() {
            return ProbeFinding::Doubt(format!(
                "{what}: only `serve` signs in, since that may use up the refresh token"
            ));
        }
        match timeout_at(deadline, self.open()).await.unwrap_or_else(|late| Err(late.into())) {
            Ok(folder) => ProbeFinding::Good(format!("{what} can be read: {}", folder.name)),
            Err(error @ (ImapError::Refused(..) | ImapError::NoSentFolder | ImapError::NoToken(Cause::Refused, _))) => {
                ProbeFinding::Fault(format!("{what}: {error}"))
            }
            Err(error) => ProbeFinding::Doubt(format!("{what}: {error}")),
        }
    }
}

fn refusal(what: &'static str, error: Error) -> ImapError {
    let (Error::No(dump) | Error::Bad(dump)) = error else { return io::Error::other(error).into() };
    // The library gives the server's words in quotes, inside a dump of its own types.
    let quoted = dump.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'));
    ImapError::Refused(what, quoted.map_or("", |(words, _)| words).to_owned())
}
