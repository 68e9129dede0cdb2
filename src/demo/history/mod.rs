//! Four weeks of sample history for `demo`. Its events go through the real door, under a clock that is set back.

mod calendar;
mod past;
mod people;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use anyhow::Context;
use definition::Config;
use engine::door::{Door, Snapshot};
use futures_util::future::try_join_all;
use intake::{Arrival, Headers};
use practice::{Answer, Crm, CrmMove, MailMove, MailServer, lock};
use rules::{Command, Delivery, DeliveryReport, OperationId, Reference, StageName};
use serde_json::json;
use store::{Db, reports::sample};

use self::{
    calendar::{Arriving, Fate},
    past::Past,
};

const CONFIGURATION: &str = include_str!("constancia.toml");
const ADDRESS: &str = "sample@example.org";

/// The destinations of the sample workflows. Keep it while the demo runs: some sample cases stay open.
pub struct History {
    crm: Crm,
    mail: MailServer,
    /// The faults still to come, by reference.
    fates: Arc<Mutex<HashMap<String, Fate>>>,
}

impl History {
    pub fn start() -> std::io::Result<Self> {
        let history = Self { crm: Crm::start(0)?, mail: MailServer::start(0)?, fates: Arc::default() };
        let [writes, mails] = [(); 2].map(|()| history.fates.clone());
        history.crm.on_write.by(move |request| match request.reference().and_then(|it| lock(&writes).remove(&it)) {
            Some(Fate::TaskReplyLost) => CrmMove::LoseReply,
            Some(Fate::TaskRefused) => CrmMove::Refuse(Answer::text(401, "The access token has expired.")),
            _ => CrmMove::Ok,
        });
        history.mail.on_message.by(move |message| match message.reference().and_then(|it| lock(&mails).remove(&it)) {
            Some(Fate::MailReplyLost) => MailMove::LoseReply,
            _ => MailMove::Ok,
        });
        Ok(history)
    }

    /// The sample destinations and workflows, to append to a configuration.
    pub fn configuration(&self, secret: &str) -> String {
        let mail_port = self.mail.port().to_string();
        CONFIGURATION
            .replace("$CRM_URL", &self.crm.url())
            .replace("\"$MAIL_PORT\"", &mail_port)
            .replace("$SECRET", secret)
    }

    /// Call it on a database that no server is using. The sample's people are named `operator` and `approver`.
    pub async fn write(&self, config: Arc<Config>, db: Db) -> anyhow::Result<()> {
        let today = db.run(|connection| sample::begin(connection).and_then(|()| store::now(connection))).await?;
        let past = Past { door: Door::open(config, db).await?, today };
        let written = self.play(&past).await;
        past.door.close().await;
        past.door.db().run(|connection| sample::set_clock(connection, None)).await?;
        written.context("the sample history could not be written")
    }

    /// The machines' part of every day, and then people's, which must come in order of time.
    async fn play(&self, past: &Past) -> anyhow::Result<()> {
        let mut sittings = Vec::new();
        for (at, arrivals) in calendar::days(past.today) {
            past.set_clock(at).await?;
            let ids = try_join_all(arrivals.iter().map(|arriving| self.admit(&past.door, arriving, 1))).await?;
            let snapshots = past.settle(&ids).await?;
            try_join_all(arrivals.iter().zip(&snapshots).map(|(it, snapshot)| self.follow(&past.door, it, snapshot)))
                .await?;
            sittings.extend(people::plan(at, arrivals.into_iter().zip(ids)));
        }
        people::attend(past, sittings).await
    }

    async fn admit(&self, door: &Door, arriving: &Arriving, quantity: u32) -> anyhow::Result<OperationId> {
        let name = if arriving.fate == Fate::NeedsApproval { "sample-refunds" } else { "sample-orders" };
        let workflow = door.config().workflows.get(name).context("the sample workflows are not configured")?;
        let event =
            json!({ "request_id": format!("SAMPLE-{}", arriving.serial), "email": ADDRESS, "quantity": quantity });
        let headers = Headers::from([("content-type".to_owned(), "application/json".to_owned())]);
        let arrival = Arrival::read(door.secret(), workflow, &headers, None, event.to_string().into_bytes())?;
        let id = arrival.identity.operation().context("a sample event was ignored")?.clone();
        let stage = StageName::new(if arriving.fate == Fate::MailReplyLost { "mail" } else { "task" });
        lock(&self.fates).insert(Reference::of(&id, &stage).to_string(), arriving.fate);
        door.admit(arrival).await?;
        Ok(id)
    }

    /// What comes after the sends: a report on the mail, and perhaps the event again.
    async fn follow(&self, door: &Door, arriving: &Arriving, snapshot: &Snapshot) -> anyhow::Result<()> {
        if snapshot.operation.stages.iter().any(|stage| stage.acceptance.is_some()) {
            let delivery = if arriving.fate == Fate::Bounced { Delivery::Bounced } else { Delivery::Delivered };
            let (stage, recipient) = (StageName::new("mail"), ADDRESS.to_owned());
            let report = DeliveryReport { stage, version: None, attempt: None, external_id: None, recipient, delivery };
            door.apply(&snapshot.operation.id, Command::Reported(report)).await?;
        }
        match arriving.fate {
            Fate::Repeated => self.admit(door, arriving, 1).await.map(drop),
            Fate::Conflicting => self.admit(door, arriving, 2).await.map(drop),
            _ => Ok(()),
        }
    }
}
