//! One connection, one mail. Until the body is written nothing was sent; after that, only a reply proves anything.

use std::{error::Error as _, time::Duration};

use definition::{Smtp, Tls};
use lettre::{
    Address,
    transport::smtp::{
        self,
        authentication::{Credentials, Mechanism},
        client::{AsyncSmtpConnection, TlsParameters},
        commands::{Data, Ehlo, Mail, Rcpt},
        extension::{ClientId, Extension, MailBodyParameter, MailParameter, RcptParameter},
        response::{Response, Severity},
    },
};
use rules::{Cause, SendResult};
use tokio::time::{Instant, timeout, timeout_at};

use super::message::Letter;

const CONNECT_WAIT: Duration = Duration::from_secs(30);
/// RFC 5321's wait for each reply before the body.
const STEP_WAIT: Duration = Duration::from_secs(300);
const QUIT_WAIT: Duration = Duration::from_secs(5);

/// The mail server, and how we present ourselves to it.
pub struct Peer {
    pub smtp: Smtp,
    pub name: ClientId,
    pub tls: Option<TlsParameters>,
}

/// The delivery reports to ask for, if the server offers them.
pub struct Reports {
    pub envelope_id: String,
    pub notify: &'static str,
}

/// Why the body was never written.
struct Unsent(Cause, String);

impl From<Unsent> for SendResult {
    fn from(Unsent(cause, detail): Unsent) -> Self {
        Self::NotApplied { cause, detail, retry_after: None }
    }
}

pub async fn deliver(peer: &Peer, letter: &Letter, reports: Option<Reports>, deadline: Instant) -> SendResult {
    let mut conversation = match Conversation::open(peer, deadline).await {
        Ok(conversation) => conversation,
        Err(unsent) => return unsent.into(),
    };
    if let Err(unsent) = conversation.prepare(peer, letter, reports).await {
        // Without a refusal, the server may be in the middle of anything: the connection is only dropped.
        if matches!(unsent.0, Cause::Deferred | Cause::Refused) {
            conversation.quit();
        }
        return unsent.into();
    }
    conversation.hand_over(&letter.bytes).await
}

struct Conversation {
    connection: AsyncSmtpConnection,
    deadline: Instant,
}

impl Conversation {
    async fn open(peer: &Peer, deadline: Instant) -> Result<Self, Unsent> {
        let Peer { smtp, name, tls } = peer;
        let implicit = tls.clone().filter(|_| smtp.tls == Tls::Implicit);
        let server = (smtp.host.as_str(), smtp.port);
        let connecting = AsyncSmtpConnection::connect_tokio1(server, Some(CONNECT_WAIT), name, implicit, None);
        let mut connection = step(&format!("connecting to {}:{}", smtp.host, smtp.port), deadline, connecting).await?;
        if let Some(tls) = tls.as_ref().filter(|_| smtp.tls == Tls::Starttls) {
            if !connection.can_starttls() {
                return Err(Unsent(Cause::Unreachable, "the server does not offer STARTTLS".into()));
            }
            step("STARTTLS", deadline, connection.starttls(tls.clone(), name)).await?;
        }
        Ok(Self { connection, deadline })
    }

    /// Everything up to the server's 354. One refused recipient stops the mail for all of them.
    async fn prepare(&mut self, peer: &Peer, letter: &Letter, reports: Option<Reports>) -> Result<(), Unsent> {
        let reports = match reports {
            Some(reports) if self.offers_dsn(&peer.name).await? => Some(reports),
            _ => None,
        };
        if let Some(login) = &peer.smtp.login {
            let credentials = Credentials::new(login.username.expose().into(), login.password.expose().into());
            let signing_in = self.connection.auth(&[Mechanism::Plain, Mechanism::Login], &credentials);
            step("AUTH", self.deadline, signing_in).await?;
        }
        let sender = peer.smtp.return_path.as_ref().unwrap_or(&letter.sender);
        let mut parameters = self.encoding_parameters(sender, letter)?;
        if let Some(reports) = &reports {
            let other = |(keyword, value): (&str, &str)| MailParameter::Other {
                keyword: keyword.into(),
                value: Some(value.into()),
            };
            parameters.extend([("RET", "HDRS"), ("ENVID", &reports.envelope_id)].map(other));
        }
        self.expect(&format!("MAIL FROM:<{sender}>"), Mail::new(Some(sender.clone()), parameters)).await?;
        for recipient in &letter.recipients {
            let parameters = reports.as_ref().map(|reports| report_parameters(reports, recipient)).unwrap_or_default();
            self.expect(&format!("RCPT TO:<{recipient}>"), Rcpt::new(recipient.clone(), parameters)).await?;
        }
        let reply = step("DATA", self.deadline, self.connection.command(Data)).await?;
        if reply.has_code(354) { Ok(()) } else { Err(unexpected("DATA", &reply)) }
    }

    /// lettre forgets the extensions that it does not know, so the server is asked again.
    async fn offers_dsn(&mut self, name: &ClientId) -> Result<bool, Unsent> {
        let reply = self.expect("EHLO", Ehlo::new(name.clone())).await?;
        Ok(reply.message().skip(1).any(|line| line.trim().eq_ignore_ascii_case("DSN")))
    }

    /// Only an address can be outside ASCII: all else is encoded.
    fn encoding_parameters(&self, sender: &Address, letter: &Letter) -> Result<Vec<MailParameter>, Unsent> {
        if letter.bytes.is_ascii() && sender.to_string().is_ascii() {
            return Ok(Vec::new());
        }
        if !self.connection.server_info().supports_feature(Extension::SmtpUtfEight) {
            let detail = "an address has characters outside ASCII, and the server does not offer SMTPUTF8";
            return Err(Unsent(Cause::Refused, detail.into()));
        }
        Ok(vec![MailParameter::SmtpUtfEight, MailParameter::Body(MailBodyParameter::EightBitMime)])
    }

    async fn expect(&mut self, what: &str, command: impl std::fmt::Display) -> Result<Response, Unsent> {
        let reply = step(what, self.deadline, self.connection.command(command)).await?;
        if is_success(&reply) { Ok(reply) } else { Err(unexpected(what, &reply)) }
    }

    async fn hand_over(mut self, bytes: &[u8]) -> SendResult {
        // A timer would not do: after a pause, its future is polled once more before it is found to be late.
        if Instant::now() >= self.deadline {
            return Unsent(Cause::Unreachable, "the time ran out before the mail was written".into()).into();
        }
        let unknown = |cause, detail| SendResult::Unknown { cause, detail };
        let result = match timeout_at(self.deadline, self.connection.message(bytes)).await {
            Err(_) => return unknown(Cause::NoReply, "the mail was written, and no reply came in time".into()),
            Ok(Ok(reply)) if is_success(&reply) => {
                SendResult::Confirmed { external_id: None, reply: Some(text(&reply)), fields: Default::default() }
            }
            Ok(Ok(reply)) => return unknown(Cause::UnclearReply, text(&reply)),
            Ok(Err(error)) => match refusal(&error) {
                Some(refusal) => refusal.into(),
                None => {
                    let detail = format!("the mail was written, and no readable reply came: {}", words(&error));
                    return unknown(Cause::NoReply, detail);
                }
            },
        };
        self.quit();
        result
    }

    /// The outcome is known, and does not wait for the server's goodbye.
    fn quit(mut self) {
        tokio::spawn(timeout(QUIT_WAIT, async move { self.connection.abort().await }));
    }
}

/// lettre's own timeout covers only the TCP connection.
async fn step<T>(
    what: &str,
    deadline: Instant,
    work: impl Future<Output = Result<T, smtp::Error>>,
) -> Result<T, Unsent> {
    match timeout_at(deadline.min(Instant::now() + STEP_WAIT), work).await {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(error)) => Err(match refusal(&error) {
            Some(Unsent(cause, reply)) => Unsent(cause, format!("{reply} ({what})")),
            None => Unsent(Cause::Unreachable, format!("{what}: {}", words(&error))),
        }),
        Err(_) => Err(Unsent(Cause::Unreachable, format!("{what}: no reply in time"))),
    }
}

fn report_parameters(reports: &Reports, recipient: &Address) -> Vec<RcptParameter> {
    let other = |keyword: &str, value: String| RcptParameter::Other { keyword: keyword.into(), value: Some(value) };
    let mut parameters = vec![other("NOTIFY", reports.notify.into())];
    // It lets a report name the address that we wrote to, after an alias. The rfc822 type holds only ASCII.
    if recipient.to_string().is_ascii() {
        parameters.push(other("ORCPT", format!("rfc822;{recipient}")));
    }
    parameters
}

/// A 4xx or 5xx reply.
fn refusal(error: &smtp::Error) -> Option<Unsent> {
    let cause = if error.is_permanent() { Cause::Refused } else { Cause::Deferred };
    error.status().map(|code| Unsent(cause, format!("{code} {}", words(error))))
}

fn unexpected(what: &str, reply: &Response) -> Unsent {
    Unsent(Cause::Unreachable, format!("{what}: unexpected reply {}", text(reply)))
}

/// lettre takes a 3xx for success too.
fn is_success(reply: &Response) -> bool {
    reply.code().severity == Severity::PositiveCompletion
}

fn text(reply: &Response) -> String {
    format!("{} {}", reply.code(), reply.message().collect::<Vec<_>>().join(" "))
}

fn words(error: &smtp::Error) -> String {
    error.source().map_or_else(|| error.to_string(), ToString::to_string)
}
