//! Notices that a destination keeps failing, tries it by one call at a time, and notices that it is back.

use rules::Stage;
use std::time::{Duration, Instant};

use outbound::Wanted;
use rules::{AttemptId, Command, DestinationName, Health, OperationId, Step, next_step};
use store::{
    DbError,
    outages::{self, Turn},
    versions,
};

use super::{Door, DoorError, Slot, Snapshot, job::Extras, resources::Resources, work::apply::Apply};

/// A search can stay broken while sends work, so it holds them back for no longer than this.
const SEND_ANYWAY_AFTER: Duration = Duration::from_secs(3600);

/// Where a call went, and whether it was a try.
pub(super) struct CallSite {
    pub destination: DestinationName,
    pub attempt: AttemptId,
    pub was_resting: bool,
}

/// Call it before the call's room is given back, so that no further call slips into the outage.
pub(super) async fn note_call(resources: &Resources, site: CallSite, ended: &Command) {
    let CallSite { destination, attempt, was_resting } = site;
    let Some(slots) = resources.slots(&destination) else { return };
    let health = Health::shown_by(ended).unwrap_or(Health::Untried);
    if matches!(health, Health::Failing(_) | Health::SearchFailing(_)) {
        slots.slow_down();
    }
    let rest_after = resources.latest().config.destinations.get(&destination).and_then(|it| it.rest_after);
    let begins = match (health, attempt.operation().zip(rest_after)) {
        (Health::Failing(failure), Some((operation, limit))) if !was_resting => {
            slots.count_failure(operation, failure.is_of_read, limit)
        }
        (Health::Working | Health::ReadWorking, _) => {
            slots.forget_failures(matches!(health, Health::ReadWorking));
            false
        }
        _ => false,
    };
    if !begins && !was_resting {
        return;
    }
    let name = destination.clone();
    let keep = move |connection: &mut _| {
        match health {
            Health::Failing(failure) if begins => {
                if outages::begin(connection, &name, &attempt, failure)? {
                    tracing::warn!(destination = %name, kind = %failure.kind, "a destination keeps failing, so it rests");
                }
            }
            Health::Working => {
                if outages::end(connection, &name)? {
                    tracing::info!(destination = %name, "a destination works again");
                }
            }
            Health::Failing(failure) => outages::prolong(connection, &name, Some(&attempt), failure)?,
            Health::SearchFailing(failure) => outages::prolong(connection, &name, None, failure)?,
            Health::ReadWorking if outages::end_if_of_reads(connection, &name)? => {}
            Health::SearchWorking => outages::search_worked(connection, &name)?,
            Health::ReadWorking | Health::Untried => outages::try_now(connection, &name)?,
        }
        Ok::<_, DbError>(())
    };
    if let Err(error) = resources.db.run(keep).await {
        tracing::warn!(%destination, %error, "the state of a destination was not recorded");
    }
    slots.wake.notify_one();
}

impl Door {
    /// How long a try can take: a look-up, and then a send.
    pub(crate) fn try_within(&self, destination: &DestinationName) -> Duration {
        let policy = self.config().destinations.get(destination).map(|it| &it.policy);
        policy.map_or(Duration::ZERO, |it| it.timeout * (1 + u32::from(it.can_look_up())) + it.grace)
    }

    /// Lets one due operation make its call to a resting destination, and waits for the outcome. False if none was made.
    pub(crate) async fn try_resting(
        &self,
        destination: &DestinationName,
        id: &OperationId,
        turn: Turn,
    ) -> Result<bool, DoorError> {
        let name = destination.clone();
        let seen = self.read(&store::Reach::whole(), id).await?;
        if turn.now < turn.failed_at + SEND_ANYWAY_AFTER
            && let Step::Send { stage, .. } = next_step(&seen.operation, &seen.context())
            && self.fails_search(&seen, &seen.operation.stages[stage]).await?
        {
            return Ok(true);
        }
        let extras = Extras { slot: self.room_at(destination).await.map(Slot::for_try), ..Extras::default() };
        let (applied, call) = self.submitter.submit(Apply::new(id, Command::Advance), extras).await?;
        self.submitter.render_in_background(&applied.snapshot, None);
        let Some(call) = call.0 else {
            self.db().run(move |connection| outages::try_now(connection, &name)).await?;
            return Ok(false);
        };
        let _ = call.await;
        Ok(true)
    }

    /// Begins a try with a look-up, which can add no doubt. True if that fails or cannot be made, which ends the try.
    /// What it finds is no evidence for the stage, and is not kept.
    pub(crate) async fn fails_search(&self, seen: &Snapshot, stage: &Stage) -> Result<bool, DbError> {
        let name = stage.destination.clone();
        match self.search_before_sending(seen, stage).await? {
            Some(Health::SearchFailing(failure)) => {
                self.db().run(move |connection| outages::prolong(connection, &name, None, failure)).await?
            }
            Some(Health::Untried) => self.db().run(move |connection| outages::try_now(connection, &name)).await?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn search_before_sending(&self, seen: &Snapshot, stage: &Stage) -> Result<Option<Health>, DbError> {
        let (operation, context) = (&seen.operation, seen.context());
        let policy = context.policy(stage).filter(|policy| policy.lookup.is_some());
        let client =
            self.loaded.clients.get(&stage.destination).and_then(|it| it.for_action(stage.shape.action.as_ref()));
        let Some((policy, client)) = policy.zip(client) else { return Ok(None) };
        let id = operation.id.clone();
        let stored = self.db().run(move |connection| versions::of_operation(connection, &id)).await?;
        let wanted = Wanted {
            references: operation.references(stage),
            keep: Default::default(),
            version: stage.version.as_ref().map_or(1, |version| version.number),
            sent: stored.into_iter().rfind(|version| version.stage == stage.name).and_then(|version| version.content),
            since: operation.earliest_effect(stage),
        };
        let Some(mut slot) = self.room_at(&stage.destination).await else { return Ok(Some(Health::Untried)) };
        let deadline = (Instant::now() + policy.timeout).into();
        if !slot.take_line(deadline).await {
            return Ok(Some(Health::Untried));
        }
        Ok(Some(Health::of_search(&client.lookup(&wanted, deadline).await)))
    }
}
