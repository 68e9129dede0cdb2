//! One run of one case: the real door and worker on a new database, with the drill as sender, approver and caller.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};
use store::Reach;

use anyhow::{Context, bail, ensure};
use definition::{Config, Workflow, kept_fields};
use engine::{
    configuration::LiveConfig,
    door::{Acted, ActionRequest, Door, Snapshot},
    worker,
};
use intake::Arrival;
use rules::{
    AccountName, Actor, Ask, Cause, Command, Content, DestinationName, EventOutcome, OperationId, SendResult, Step,
    Time, next_step,
};
use serde_json::Value;
use store::{
    Db,
    embedded::{Scratch, set_clock_ahead},
};
use tokio::task::{JoinHandle, block_in_place};
use tokio_util::sync::CancellationToken;

use super::{
    plan::Plan,
    stand_in::{KEPT, StandIn},
};
use crate::cli::check::{Sample, StageForecast};

const POLL: Duration = Duration::from_millis(20);
const PATIENCE: Duration = Duration::from_secs(120);
const PLAYER: &str = "drill";

pub struct Rehearsal {
    pub workflow: Workflow,
    pub stand_ins: Vec<StandIn>,
    /// How many effects each stage has for one request.
    pub expected: Vec<usize>,
    /// Whether each stage's real destination reports on what it was sent.
    pub is_reported: Vec<bool>,
    /// What each delivery was answered.
    pub answers: Vec<EventOutcome>,
    engine: Engine,
    /// The first is the sample's.
    requests: Vec<OperationId>,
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
    pub async fn begin(scratch: &Scratch, real: &Config, mut workflow: Workflow, plan: &Plan) -> anyhow::Result<Self> {
        let (mut stand_ins, mut is_reported, mut destinations) = (Vec::new(), Vec::new(), BTreeMap::new());
        for stage in &mut workflow.stages {
            let shape = Arc::make_mut(&mut stage.plan.shape);
            let declared = real.destinations[&stage.plan.destination].for_action(shape.action.take().as_ref());
            let declared = declared.context("the stage's action is missing")?;
            shape.keep.iter_mut().for_each(|(name, pointer)| *pointer = format!("/{KEPT}/{name}"));
            let stand_in = StandIn::start(&stage.plan, &declared.policy, &plan.answers.0[&stage.plan.name])?;
            stage.plan.destination = DestinationName::new(stage.plan.name.as_str());
            destinations.insert(stage.plan.destination.clone(), stand_in.destination(declared)?);
            stand_ins.push(stand_in);
            let has_mail_reports = declared.mail_receipts().is_some();
            is_reported.push(has_mail_reports || declared.message_receipts().is_some());
        }
        (workflow.callback, workflow.owner, workflow.access) = (None, None, Default::default());
        let workflows = BTreeMap::from([(workflow.name.clone(), workflow.clone())]);
        let config = Config { destinations, workflows, ..Config::parse("", "/".as_ref())? };
        let engine = Engine::start(Arc::new(config), block_in_place(|| scratch.database())?).await?;
        for file in plan.blank_files() {
            engine.door.db().run(move |connection| store::files::keep_made_up(connection, &file)).await?;
        }
        let expected = plan.stages.iter().map(StageForecast::effects).collect();
        let (answers, requests, clock_ahead) = Default::default();
        Ok(Self { workflow, stand_ins, expected, is_reported, answers, engine, requests, clock_ahead })
    }

    /// Gives the requests and their parts as they end.
    pub async fn end(&mut self) -> Vec<Snapshot> {
        self.stand_ins.iter().for_each(StandIn::cut);
        self.engine.stop().await;
        self.read_all().await.unwrap_or_default()
    }

    pub async fn restart(&mut self) -> anyhow::Result<()> {
        self.engine.stop().await;
        self.engine = Engine::start(self.engine.door.config().clone(), self.engine.door.db().clone()).await?;
        Ok(())
    }

    pub async fn read(&self) -> anyhow::Result<Snapshot> {
        Ok(self
            .engine
            .door
            .read(&Reach::whole(), self.requests.first().context("no event has been delivered")?)
            .await?)
    }

    /// Each request, and then the parts that they lead.
    pub async fn read_all(&self) -> anyhow::Result<Vec<Snapshot>> {
        let (door, requests) = (&self.engine.door, self.requests.clone());
        let mut seen = door.read_many(&Reach::whole(), requests).await?;
        for lead in seen.clone() {
            let parts = door.db().run(move |connection| store::parts::led_by(connection, &lead.operation)).await?;
            seen.extend(door.read_many(&Reach::whole(), parts).await?);
        }
        Ok(seen)
    }

    fn arrival(&mut self, sample: &Sample) -> anyhow::Result<Arrival> {
        let secret = self.engine.door.secret();
        let arrival =
            Arrival::read(secret, &self.workflow, &sample.headers, None, sample.data.to_string().into_bytes())?;
        let id = arrival.identity.operation().context("the workflow ignores the event")?;
        self.requests.extend(self.requests.is_empty().then(|| id.clone()));
        ensure!(self.requests[0] == *id, "the event was taken for another request");
        Ok(arrival)
    }

    pub async fn deliver(&mut self, sample: &Sample) -> anyhow::Result<()> {
        let arrival = self.arrival(sample)?;
        self.answers.push(self.engine.door.admit(arrival).await?.outcome);
        Ok(())
    }

    /// To two servers on the one database. With `as_two_requests`, the second has the same data under another key.
    pub async fn deliver_twice_at_once(&mut self, sample: &Sample, as_two_requests: bool) -> anyhow::Result<()> {
        let (first, mut second) = (self.arrival(sample)?, self.arrival(sample)?);
        if as_two_requests {
            let key = Some(vec![format!("{PLAYER}, a second request")]);
            second.identity = intake::identify(self.engine.door.secret(), &self.workflow, key, &sample.data);
            self.requests.extend(second.identity.operation().cloned());
        }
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

    /// Approves, performs external stages and skips waits, until `enough` or until everything rests.
    /// `enough` is shown each next step, with the number of its stage in the workflow.
    pub async fn play_until(&mut self, enough: impl Fn(&Self, &[(usize, Step)]) -> bool) -> anyhow::Result<()> {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            let all = self.read_all().await?;
            let next: Vec<_> = all.iter().map(|seen| (seen, next_step(&seen.operation, &seen.context()))).collect();
            let number =
                |seen: &Snapshot, at: usize| all[0].operation.stage_index(seen.operation.stages[at].name.as_str());
            let steps: Vec<_> =
                next.iter().filter_map(|(seen, step)| Some((number(seen, step.stage()?)?, *step))).collect();
            let rests = |(seen, step): &(&Snapshot, Step)| {
                *step == Step::Rest || matches!(step, Step::AwaitParts { .. }) && seen.status.state.needs_person()
            };
            if next.iter().all(rests) || enough(self, &steps) {
                return Ok(());
            }
            if !self.step_in(&next).await? {
                self.skip_ahead(&steps, all[0].now()).await?;
            }
        }
        bail!("it had not come to rest after {}", humantime::format_duration(PATIENCE))
    }

    /// As an approver or an outside caller, once. False if neither is wanted.
    async fn step_in(&self, next: &[(&Snapshot, Step)]) -> anyhow::Result<bool> {
        for (seen, step) in next {
            match *step {
                Step::AwaitApproval { stage } => self.approve(seen, stage).await?,
                Step::AwaitCaller { stage, until, .. } if seen.now() < until => self.perform(seen, stage).await?,
                _ => continue,
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Moves the clocks to the next step, unless something is under way.
    async fn skip_ahead(&mut self, steps: &[(usize, Step)], now: Time) -> anyhow::Result<()> {
        let due =
            steps.iter().filter_map(|(_, step)| if let Step::Expire { .. } = step { Some(now) } else { step.due(now) });
        match due.min().filter(|due| *due > now + POLL) {
            Some(due) => self.pass_time((due - now).to_std()?).await?,
            None => tokio::time::sleep(POLL).await,
        }
        Ok(())
    }

    async fn ask(&self, seen: &Snapshot, actor: Actor, ask: Ask) -> anyhow::Result<Acted> {
        let operation = seen.operation.id.clone();
        Ok(self
            .engine
            .door
            .act(ActionRequest {
                operation,
                actor,
                reach: Reach::whole(),
                revision: None,
                ask,
                note: None,
                supplied: None,
            })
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
        let (reference, keep) = (operation.reference(&operation.stages[at]), operation.stages[at].shape.keep.clone());
        let (address, target) = (crm.address(), format!("/tasks?ref={reference}"));
        let call = move || -> anyhow::Result<Value> {
            let headers = [("Idempotency-Key", reference.as_str())];
            Ok(serde_json::from_str(&practice::post_locally(address, &target, &headers, &content.body)?.body)?)
        };
        tokio::spawn(async move {
            let result = match async { tokio::task::spawn_blocking(call).await? }.await {
                Ok(task) if task.get("id").is_some() => {
                    let (external_id, fields) = (task["id"].as_str().map(str::to_owned), kept_fields(&keep, &task));
                    SendResult::Confirmed { external_id, reply: None, fields }
                }
                Ok(other) => SendResult::Unknown { cause: Cause::Duplicate, detail: other.to_string() },
                Err(error) => SendResult::Unknown { cause: Cause::NoReply, detail: error.to_string() },
            };
            door.apply(&operation.id, Command::SendEnded { attempt, result }).await.map(drop)
        });
        Ok(())
    }
}
