//! The demo's configuration, and the practice destinations that it names.

use practice::HttpRequest;
use serde_json::json;
use std::{
    collections::{HashMap, HashSet, VecDeque},
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Context;
use definition::{Config, Model};
use practice::{Answer, Crm, CrmMove, MailMove, MailServer, Message, ReportKind, SearchMove, lock, post_locally};
use rules::Reference;
use serde_json::Value;
use tempfile::TempDir;

use super::{history::History, scene::Played};

/// The `visit` workflow has it in place of `subject`.
pub(super) const TYPO: &str = "subjcet";
const FILE: &str = "constancia.toml";
const CONFIGURATION: &str = include_str!("constancia.toml");
/// How long the practice mail server takes to report on a message.
const REPORT_EVERY: Duration = Duration::from_millis(500);
/// What the practice model answers, in turn.
const DRAFTS: [&str; 3] = [
    "Thank you for writing to us. A colleague is looking into it, and will be in touch.",
    "We have your message, and are glad to help. Someone from our team will call you.",
    "Many thanks for your enquiry. We are checking what we can offer, and will write again.",
];

pub struct Demo {
    pub config: Arc<Config>,
    /// For events and delivery reports.
    pub secret: String,
    pub history: History,
    folder: TempDir,
    pub(super) crm: Crm,
    pub(super) mail: MailServer,
    pub(super) script: Arc<Mutex<Script>>,
    pub(super) played: Mutex<Played>,
}

/// What the destinations will do to particular stages, by reference. Any other stage goes well.
#[derive(Default)]
pub(super) struct Script {
    pub(super) writes: Moves<CrmMove>,
    pub(super) searches: Moves<SearchMove>,
    pub(super) mails: Moves<MailMove>,
    pub(super) bounces: HashSet<String>,
    /// Messages whose report waits for a button, since it would settle the doubt that is on show.
    pub(super) unreported: HashSet<String>,
    /// The references for which the helpdesk is down.
    pub(super) unserved: HashSet<String>,
}

#[derive(Default)]
pub(super) struct Moves<Move>(HashMap<String, VecDeque<Move>>);

impl<Move: Default> Moves<Move> {
    pub(super) fn plan(&mut self, stage: &Reference, moves: impl IntoIterator<Item = Move>) {
        self.0.insert(stage.to_string(), moves.into_iter().collect());
    }

    pub(super) fn take(&mut self, reference: Option<String>) -> Move {
        reference.and_then(|it| self.0.get_mut(&it)?.pop_front()).unwrap_or_default()
    }
}

impl Script {
    fn outage_for(&self, request: &HttpRequest) -> Option<Answer> {
        let is_down = request.reference().is_some_and(|it| self.unserved.contains(&it));
        is_down.then(|| Answer::json(503, &json!({ "error": "Down for maintenance" })))
    }
}

impl Demo {
    /// Starts the destinations, for a server that will listen at `listen`.
    pub fn start(listen: SocketAddr) -> anyhow::Result<Self> {
        let (crm, mail, script) = (Crm::start(0)?, MailServer::start(0)?, Arc::<Mutex<Script>>::default());
        let [writes, searches, mails] = [(); 3].map(|()| script.clone());
        let mut drafts = DRAFTS.into_iter().cycle().map(|draft| CrmMove::Refuse(Answer::completion(draft)));
        crm.on_write.by(move |request| match request.path().ends_with(Model::PATH) {
            true => drafts.next().unwrap_or_default(),
            false if request.json().get(TYPO).is_some() => {
                CrmMove::Refuse(Answer::json(422, &json!({ "error": format!("There is no field called {TYPO}") })))
            }
            false => {
                let mut script = lock(&writes);
                script.outage_for(request).map_or_else(|| script.writes.take(request.reference()), CrmMove::Refuse)
            }
        });
        crm.on_search.by(move |request| {
            let mut script = lock(&searches);
            script.outage_for(request).map_or_else(|| script.searches.take(request.reference()), SearchMove::Answer)
        });
        mail.on_message.by(move |message| lock(&mails).mails.take(message.reference()));

        let (secret, history) = (fresh_secret(), History::start()?);
        let folder = TempDir::with_prefix("constancia-demo-")?;
        std::fs::write(folder.path().join("terms.txt"), "A quote holds for thirty days. Delivery is included.\n")?;
        let parse = |origin: &str| {
            let text = (CONFIGURATION.replace("$LISTEN", &listen.to_string()).replace("$ORIGIN", origin))
                .replace("$CRM_URL", &crm.url())
                .replace("\"$MAIL_PORT\"", &mail.port().to_string())
                .replace("$SECRET", &secret);
            let file = folder.path().join(FILE);
            std::fs::write(&file, text + &history.configuration(&secret))?;
            anyhow::Ok(Config::load(&file)?)
        };
        // Links to the practice page need the public address, which only parsing gives.
        let config = parse(&parse("http://localhost")?.server.public_url.origin().ascii_serialization())?;
        Ok(Self { config: Arc::new(config), secret, history, crm, mail, script, played: Mutex::default(), folder })
    }

    /// Its configuration, which people can change and reload.
    pub fn file(&self) -> PathBuf {
        self.folder.path().join(FILE)
    }

    /// With no slash at its end.
    pub fn origin(&self) -> String {
        self.config.server.public_url.origin().ascii_serialization()
    }

    /// Posts to our own server, as any sender would.
    pub(super) async fn post(&self, path: &str, content_type: &str, body: String) -> anyhow::Result<Value> {
        let address = self.config.server.public_url.socket_addrs(|| None)?.pop().context("the demo has no address")?;
        let (target, kind, bearer) = (path.to_owned(), content_type.to_owned(), format!("Bearer {}", self.secret));
        let post =
            move || post_locally(address, &target, &[("Authorization", &bearer), ("Content-Type", &kind)], &body);
        let reply = tokio::task::spawn_blocking(post).await??;
        anyhow::ensure!(matches!(reply.status, 200 | 422), "{path} answered {}", reply.status);
        serde_json::from_str(&reply.body).with_context(|| format!("{path} answered with no JSON"))
    }

    /// Reports on each message as a mail server would, for ever.
    pub async fn report_deliveries(self: Arc<Self>) {
        let mut reported = 0;
        loop {
            for message in self.mail.messages().iter().skip(reported) {
                reported += 1;
                if !self.is_unreported(message)
                    && let Err(error) = self.report(message).await
                {
                    tracing::warn!("a practice delivery report was not taken: {error:#}");
                }
            }
            tokio::time::sleep(REPORT_EVERY).await;
        }
    }

    pub(super) fn is_unreported(&self, message: &Message) -> bool {
        message.reference().is_some_and(|it| lock(&self.script).unreported.contains(&it))
    }

    pub(super) async fn report(&self, message: &Message) -> anyhow::Result<()> {
        let reference = message.reference().unwrap_or_default();
        let report =
            if lock(&self.script).bounces.contains(&reference) { ReportKind::Failed } else { ReportKind::Delivered };
        for recipient in message.recipients() {
            self.post("/receipts/mail", "message/rfc822", message.report(recipient, report)).await?;
        }
        lock(&self.script).unreported.remove(&reference);
        Ok(())
    }
}

/// New each time, since the demo may be told to listen beyond this machine.
pub fn fresh_secret() -> String {
    data_encoding::BASE32_DNSSEC.encode(&rand::random::<[u8; 10]>())
}
