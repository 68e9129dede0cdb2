//! One connection, one mail. Until the final dot is written nothing was sent; after that, only a reply proves anything.

use std::{fmt::Display, io, time::Duration};

use data_encoding::BASE64;
use definition::{Smtp, Tls};
use lettre::{
    Address,
    transport::smtp::{
        commands::{Ehlo, Mail, Rcpt},
        extension::{ClientId, MailBodyParameter, MailParameter, RcptParameter},
    },
};
use rules::{Cause, SendResult};
use tokio::time::{Instant, timeout, timeout_at};

use super::wire::{Reply, Wire};
use crate::{
    letter::Letter,
    sign_in::{Pass, SignIn},
    tls::Connector,
};

const CONNECT_WAIT: Duration = Duration::from_secs(30);
/// RFC 5321's wait for each reply before the body.
const STEP_WAIT: Duration = Duration::from_secs(300);
const QUIT_WAIT: Duration = Duration::from_secs(5);

/// The mail server, and how we present ourselves to it.
pub struct Peer {
    pub smtp: Smtp,
    pub name: ClientId,
    pub connector: Connector,
    pub sign_in: Option<SignIn>,
}

/// The delivery reports to ask for, if the server offers them.
pub struct Reports {
    pub envelope_id: String,
    pub notify: &'static str,
}

/// Why the mail was not taken.
pub struct Unsent {
    pub cause: Cause,
    pub detail: String,
    retry_after: Option<Duration>,
}

impl Unsent {
    fn new(cause: Cause, detail: impl Into<String>) -> Self {
        Self { cause, detail: detail.into(), retry_after: None }
    }
}

impl From<Unsent> for SendResult {
    fn from(Unsent { cause, detail, retry_after }: Unsent) -> Self {
        Self::NotApplied { cause, detail, retry_after }
    }
}

pub struct Conversation<'a> {
    peer: &'a Peer,
    wire: Wire,
    /// What the server offers, in capitals.
    extensions: Vec<String>,
    deadline: Instant,
}

impl Peer {
    /// Connects and signs in. A token that has served before and is now refused is renewed, once.
    pub async fn open(&self, deadline: Instant) -> Result<Conversation<'_>, Unsent> {
        let Some(sign_in) = &self.sign_in else { return Conversation::greet(self, deadline).await };
        let mut has_renewed = false;
        loop {
            let pass = sign_in.pass(deadline).await.map_err(|(cause, detail)| Unsent::new(cause, detail))?;
            let mut conversation = Conversation::greet(self, deadline).await?;
            let Err(unsent) = conversation.sign_in(sign_in, &pass).await else { return Ok(conversation) };
            conversation.give_up(&unsent);
            if unsent.cause != Cause::Refused || !sign_in.may_renew(&pass) || std::mem::replace(&mut has_renewed, true)
            {
                return Err(Unsent { detail: sign_in.hide(&pass, &unsent.detail), ..unsent });
            }
        }
    }

    /// None unless it is a 4xx or 5xx reply.
    fn refusal(&self, reply: &Reply) -> Option<Unsent> {
        let (detail, no_json) = (reply.to_string(), serde_json::Value::Null);
        let limit = self.smtp.not_applied.iter().find(|it| it.matches(reply.code, &detail, || &no_json));
        let cause = if reply.code < 500 || limit.is_some() { Cause::Deferred } else { Cause::Refused };
        (reply.code >= 400).then(|| Unsent { cause, retry_after: limit.and_then(|it| it.wait), detail })
    }

    fn expect(&self, what: &str, reply: Reply, is_good: impl Fn(u16) -> bool) -> Result<Reply, Unsent> {
        match self.refusal(&reply) {
            Some(refusal) => Err(Unsent { detail: format!("{} ({what})", refusal.detail), ..refusal }),
            None if is_good(reply.code) => Ok(reply),
            None => Err(Unsent::new(Cause::Unreachable, format!("{what}: unexpected reply {reply}"))),
        }
    }
}

impl<'a> Conversation<'a> {
    async fn greet(peer: &'a Peer, deadline: Instant) -> Result<Self, Unsent> {
        let Peer { smtp, connector, .. } = peer;
        let what = format!("connecting to {}:{}", smtp.host, smtp.port);
        let connecting = connector.connect(smtp.tls == Tls::Implicit);
        let mut wire = Wire::new(step(&what, deadline.min(Instant::now() + CONNECT_WAIT), connecting).await?);
        peer.expect(&what, step(&what, deadline, wire.reply()).await?, is_success)?;
        let mut conversation = Self { peer, wire, extensions: Vec::new(), deadline };
        conversation.introduce().await?;
        if smtp.tls == Tls::Starttls {
            if conversation.offers("STARTTLS").is_none() {
                return Err(Unsent::new(Cause::Unreachable, "the server does not offer STARTTLS"));
            }
            conversation.command("STARTTLS", "STARTTLS\r\n", is_success).await?;
            let plain = conversation.wire.into_stream();
            conversation.wire = Wire::new(step("STARTTLS", deadline, async { connector.secure(plain?).await }).await?);
            conversation.introduce().await?;
        }
        Ok(conversation)
    }

    async fn introduce(&mut self) -> Result<(), Unsent> {
        let reply = self.command("EHLO", Ehlo::new(self.peer.name.clone()), is_success).await?;
        self.extensions = reply.lines.iter().skip(1).map(|line| line.to_ascii_uppercase().replace('=', " ")).collect();
        Ok(())
    }

    /// The extension's parameters, if the server has it.
    pub fn offers(&self, extension: &str) -> Option<Vec<&str>> {
        let lines = self.extensions.iter().map(|line| line.split_whitespace());
        lines.filter_map(|mut words| (words.next()? == extension).then(|| words.collect())).next()
    }

    async fn sign_in(&mut self, sign_in: &SignIn, pass: &Pass) -> Result<(), Unsent> {
        let line = |text: &str| format!("{}\r\n", BASE64.encode(text.as_bytes()));
        let (first, mechanisms) = (line(&sign_in.message(pass)), self.offers("AUTH").unwrap_or_default());
        let lines = match pass {
            // The server may explain a refusal in a challenge, and give its code only after an empty line.
            Pass::Token(_) if mechanisms.contains(&"XOAUTH2") => vec![format!("AUTH XOAUTH2 {first}"), line("")],
            Pass::Password(_) if mechanisms.contains(&"PLAIN") => vec![format!("AUTH PLAIN {first}")],
            Pass::Password(password) if mechanisms.contains(&"LOGIN") => {
                vec!["AUTH LOGIN\r\n".to_owned(), line(sign_in.username.expose()), line(password.expose())]
            }
            Pass::Token(_) => return Err(Unsent::new(Cause::Unreachable, "the server does not offer AUTH XOAUTH2")),
            Pass::Password(_) => {
                return Err(Unsent::new(Cause::Unreachable, "the server offers neither AUTH PLAIN nor AUTH LOGIN"));
            }
        };
        for line in lines {
            if self.command("AUTH", line, |code| is_success(code) || code == 334).await?.code != 334 {
                return Ok(());
            }
        }
        Err(Unsent::new(Cause::Unreachable, "AUTH: the server asks for more than we have"))
    }

    /// `data` is the letter, short of its final dot.
    pub async fn deliver(mut self, letter: &Letter, data: &[u8], reports: Option<Reports>) -> SendResult {
        if let Err(unsent) = self.prepare(letter, reports).await {
            self.give_up(&unsent);
            return unsent.into();
        }
        // A server discards a mail whose connection ends before the dot.
        let written = timeout_at(self.deadline, self.wire.write(data)).await;
        if let Ok(Err(error)) = written {
            return Unsent::new(Cause::Unreachable, format!("writing the mail: {error}")).into();
        }
        // A timer would not do: after a pause, its future is polled once more before it is found to be late.
        if written.is_err() || Instant::now() >= self.deadline {
            return Unsent::new(Cause::Unreachable, "the time ran out before the mail was written").into();
        }
        let unknown = |cause, detail| SendResult::Unknown { cause, detail };
        let reply = match timeout_at(self.deadline, self.wire.ask(b".\r\n")).await {
            Err(_) => return unknown(Cause::NoReply, "the mail was written, and no reply came in time".into()),
            Ok(Err(error)) => {
                return unknown(Cause::NoReply, format!("the mail was written, and no readable reply came: {error}"));
            }
            Ok(Ok(reply)) => reply,
        };
        let result = match self.peer.refusal(&reply) {
            Some(refusal) => refusal.into(),
            None if is_success(reply.code) => {
                SendResult::Confirmed { external_id: None, reply: Some(reply.to_string()), fields: Default::default() }
            }
            None => return unknown(Cause::UnclearReply, reply.to_string()),
        };
        self.quit();
        result
    }

    /// Everything up to the server's 354. One refused recipient stops the mail for all of them.
    async fn prepare(&mut self, letter: &Letter, reports: Option<Reports>) -> Result<(), Unsent> {
        let reports = reports.filter(|_| self.offers("DSN").is_some());
        let sender = self.peer.smtp.return_path.as_ref().unwrap_or(&letter.sender);
        let mut parameters = self.encoding_parameters(sender, letter)?;
        if let Some(reports) = &reports {
            let other = |(keyword, value): (&str, &str)| MailParameter::Other {
                keyword: keyword.into(),
                value: Some(value.into()),
            };
            parameters.extend([("RET", "HDRS"), ("ENVID", &reports.envelope_id)].map(other));
        }
        self.command(&format!("MAIL FROM:<{sender}>"), Mail::new(Some(sender.clone()), parameters), is_success).await?;
        for recipient in &letter.recipients {
            let parameters = reports.as_ref().map(|reports| report_parameters(reports, recipient)).unwrap_or_default();
            self.command(&format!("RCPT TO:<{recipient}>"), Rcpt::new(recipient.clone(), parameters), is_success)
                .await?;
        }
        self.command("DATA", "DATA\r\n", |code| code == 354).await.map(drop)
    }

    /// Only an address can be outside ASCII: all else is encoded.
    fn encoding_parameters(&self, sender: &Address, letter: &Letter) -> Result<Vec<MailParameter>, Unsent> {
        if letter.bytes.is_ascii() && letter.recipients.iter().chain([sender]).all(|it| it.to_string().is_ascii()) {
            return Ok(Vec::new());
        }
        if self.offers("SMTPUTF8").is_none() {
            let detail = "an address has characters outside ASCII, and the server does not offer SMTPUTF8";
            return Err(Unsent::new(Cause::Refused, detail));
        }
        Ok(vec![MailParameter::SmtpUtfEight, MailParameter::Body(MailBodyParameter::EightBitMime)])
    }

    async fn command(&mut self, what: &str, line: impl Display, is_good: fn(u16) -> bool) -> Result<Reply, Unsent> {
        let line = line.to_string();
        self.peer.expect(what, step(what, self.deadline, self.wire.ask(line.as_bytes())).await?, is_good)
    }

    /// Without a refusal, the server may be in the middle of anything: the connection is only dropped.
    fn give_up(self, why: &Unsent) {
        if matches!(why.cause, Cause::Deferred | Cause::Refused) {
            self.quit();
        }
    }

    /// The outcome is known, and does not wait for the server's goodbye.
    pub fn quit(self) {
        let mut wire = self.wire;
        tokio::spawn(timeout(QUIT_WAIT, async move { wire.ask(b"QUIT\r\n").await.map(drop) }));
    }
}

async fn step<T>(what: &str, deadline: Instant, work: impl Future<Output = io::Result<T>>) -> Result<T, Unsent> {
    let problem = match timeout_at(deadline.min(Instant::now() + STEP_WAIT), work).await {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "no reply in time".to_owned(),
    };
    Err(Unsent::new(Cause::Unreachable, format!("{what}: {problem}")))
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

fn is_success(code: u16) -> bool {
    (200..300).contains(&code)
}
