//! One run of one case: the real door and worker on a new database, with the drill as sender, approver and caller.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use definition::{Config, Workflow};
use engine::{
    configuration::LiveConfig,
    door::{Acted, ActionRequest, Door, Snapshot},
    worker,
};
use intake::Arrival;
use rules::{
    AccountName, Actor, Ask, Cause, Command, Content, DestinationName, EventOutcome, OperationId, Reference,
    SendResult, Step, next_step,
};
use serde_json::Value;
use store::{
    Db,
    embedded::{Scratch, set_clock_ahead},
};
use tokio::task::{JoinHandle, block_in_place};
use tokio_util::sync::CancellationToken;

use super::stand_in::StandIn;
use crate::cli::check::Sample;

const POLL: Duration = Duration::from_millis(20);
const PATIENCE: Duration = Duration::from_secs(120);
const PLAYER: &str = "drill";

pub struct Rehearsal {
    pub workflow: Workflow,
    pub stand_ins: Vec<StandIn>,
    /// What each delivery was answered.
    pub answers: Vec<EventOutcome>,
    engine: Engine,
    operation: Option<OperationId>,
    clock_ahead: Duration,
}

struct Engine {
    door: Door,
    stop: CancellationToken,
    worker: JoinHandle<()>,
}

impl Engine {
    async fn start(config: Arc<Config>, db: Db) -> anyhow::Result<Self> {
        let (config, stop) = (LiveConfig::start(config, db, Vec::new()).await?, CancellationToken::new());
        Ok(Self { door: config.door(), worker: tokio::spawn(worker::run(config, stop.clone())), stop })
    }

    async fn stop(&mut self) {
        self.stop.cancel();
        let _ = (&mut self.worker).await;
        self.door.close().await;
    }
}

impl Rehearsal {
    /// The engine is given nothing of `real` that could reach outside: no destination, callback or notification.
    pub async fn begin(scratch: &Scratch, real: &Config, mut workflow: Workflow) -> anyhow::Result<Self> {
        let (mut stand_ins, mut destinations) = (Vec::new(), BTreeMap::new());
        for stage in &mut workflow.stages {
            let declared = &real.destinations[&stage.plan.destination];
            let stand_in = StandIn::start(&declared.policy)?;
            stage.plan.destination = DestinationName::new(stage.plan.name.as_str());
            destinations.insert(stage.plan.destination.clone(), stand_in.destination(declared)?);
            stand_ins.push(stand_in);
        }
        (workflow.callback, workflow.owner) = (None, None);
        let workflows = BTreeMap::from([(workflow.name.clone(), workflow.clone())]);
        let config = Config { destinations, workflows, ..Config::parse("", "/".as_ref())? };
        let engine = Engine::start(Arc::new(config), block_in_place(|| scratch.database())?).await?;
        let (answers, operation, clock_ahead) = (Vec::new(), None, Duration::ZERO);
        Ok(Self { workflow, stand_ins, answers, engine, operation, clock_ahead })
    }

    /// Gives the operation as it ends, if there is one.
    pub async fn end(&mut self) -> Option<Snapshot> {
        self.stand_ins.iter().for_each(StandIn::cut);
        self.engine.stop().await;
        self.read().await.ok()
    }

    pub async fn restart(&mut self) -> anyhow::Result<()> {
        self.engine.stop().await;
        self.engine = Engine::start(self.engine.door.config().clone(), self.engine.door.db().clone()).await?;
        Ok(())
    }

    pub async fn read(&self) -> anyhow::Result<Snapshot> {
        Ok(self.engine.door.read(self.operation.as_ref().context("no event has been delivered")?).await?)
    }

    fn arrival(&mut self, sample: &Sample) -> anyhow::Result<Arrival> {
        let secret = self.engine.door.secret();
        let arrival =
            Arrival::read(secret, &self.workflow, &sample.headers, None, sample.data.to_string().into_bytes())?;
        let id = arrival.identity.operation().context("the workflow ignores the event")?;
        for (stage, stand_in) in self.workflow.stages.iter().zip(&self.stand_ins) {
            stand_in.expect(&Reference::of(id, &stage.plan.name));
        }
        ensure!(self.operation.get_or_insert_with(|| id.clone()) == id, "the event was taken for another request");
        Ok(arrival)
    }

    pub async fn deliver(&mut self, sample: &Sample) -> anyhow::Result<()> {
        let arrival = self.arrival(sample)?;
        self.answers.push(self.engine.door.admit(arrival).await?.outcome);
        Ok(())
    }

    /// To two servers on the one database.
    pub async fn deliver_twice_at_once(&mut self, sample: &Sample) -> anyhow::Result<()> {
        let (first, second) = (self.arrival(sample)?, self.arrival(sample)?);
        let mut other = Engine::start(self.engine.door.config().clone(), self.engine.door.db().clone()).await?;
        let (first, second) = tokio::join!(self.engine.door.admit(first), other.door.admit(second));
        other.stop().await;
        self.answers.extend([first?.outcome, second?.outcome]);
        self.answers.sort();
        Ok(())
    }

    /// Moves every clock on: the database's and the destinations'.
    pub async fn pass_time(&mut self, time: Duration) -> anyhow::Result<()> {
        self.clock_ahead += time;
        let ahead = self.clock_ahead;
        self.stand_ins.iter().for_each(|stand_in| stand_in.pass_time(time));
        self.engine.door.db().run(move |connection| set_clock_ahead(connection, ahead)).await?;
        let door = &self.engine.door;
        door.config().destinations.keys().map(Some).chain([None]).for_each(|queue| door.wake(queue).notify_one());
        Ok(())
    }

    /// Plays on until nothing more can happen without a person.
    pub async fn play(&mut self) -> anyhow::Result<()> {
        self.play_until(|_, _| false).await
    }

    /// Approves, performs external stages and skips waits, until `enough` or until the operation rests.
    pub async fn play_until(&mut self, enough: impl Fn(&Self, Step) -> bool) -> anyhow::Result<()> {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            let seen = self.read().await?;
            let step = next_step(&seen.operation, &seen.context());
            match step {
                _ if step == Step::Rest || enough(self, step) => return Ok(()),
                Step::AwaitApproval { stage } => self.approve(&seen, stage).await?,
                Step::AwaitCaller { stage, until, .. } if seen.now() < until => self.perform(&seen, stage).await?,
                Step::Send { at, .. } | Step::Lookup { at, .. } if at > seen.now() + POLL => {
                    self.pass_time((at - seen.now()).to_std()?).await?;
                }
                _ => tokio::time::sleep(POLL).await,
            }
        }
        bail!("it had not come to rest after {}", humantime::format_duration(PATIENCE))
    }

    async fn ask(&self, seen: &Snapshot, actor: Actor, ask: Ask) -> anyhow::Result<Acted> {
        let operation = seen.operation.id.clone();
        Ok(self
            .engine
            .door
            .act(ActionRequest { operation, actor, revision: None, ask, note: None, supplied: None })
            .await?)
    }

    async fn approve(&self, seen: &Snapshot, stage: usize) -> anyhow::Result<()> {
        let stage = &seen.operation.stages[stage];
        let digest = stage.version.as_ref().context("an approval is wanted for no content")?.digest.clone();
        let ask = Ask::Approve { stage: stage.name.clone(), digest };
        self.ask(seen, Actor::Person(AccountName::new(PLAYER)), ask).await.map(drop)
    }

    /// As a well-behaved caller does: reserve, act once, report.
    async fn perform(&self, seen: &Snapshot, at: usize) -> anyhow::Result<()> {
        let ask = Ask::Reserve { stage: seen.operation.stages[at].name.clone() };
        let Acted { snapshot, attempt, content, .. } = self.ask(seen, Actor::Token(PLAYER.to_owned()), ask).await?;
        let (Some(attempt), Some(Content::Request(content)), StandIn::Crm(crm)) =
            (attempt, content, &self.stand_ins[at])
        else {
            bail!("the reservation gave nothing to send");
        };
        let (operation, door) = (snapshot.operation, self.engine.door.clone());
        let reference = operation.reference(&operation.stages[at]);
        let (address, target) = (crm.address(), format!("/tasks?ref={reference}"));
        let call = move || -> anyhow::Result<Value> {
            let headers = [("Idempotency-Key", reference.as_str())];
            Ok(serde_json::from_str(&practice::post_locally(address, &target, &headers, &content.body)?.body)?)
        };
        tokio::spawn(async move {
            let result = match async { tokio::task::spawn_blocking(call).await? }.await {
                Ok(Value::Object(task)) if task.contains_key("id") => {
                    SendResult::Confirmed { external_id: task["id"].as_str().map(str::to_owned), reply: None }
                }
                Ok(other) => SendResult::Unknown { cause: Cause::Duplicate, detail: other.to_string() },
                Err(error) => SendResult::Unknown { cause: Cause::NoReply, detail: error.to_string() },
            };
            door.apply(&operation.id, Command::SendEnded { attempt, result }).await.map(drop)
        });
        Ok(())
    }
}
