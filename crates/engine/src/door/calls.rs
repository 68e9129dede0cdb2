//! The one call that a committed attempt buys, and the recording of its outcome.

use super::outages::{self, CallSite};
use std::{sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use outbound::Wanted;
use rules::{AttemptId, Cause, Command, Content, Keep, Refusal, SendResult, Step, next_step};
use tokio::{sync::oneshot, time::Instant};

use super::{
    error::DoorError,
    job::{Call, Extras},
    order::{CallKind, CallOrder, PendingFinding},
    renderer::EventData,
    rendering::Rendering,
    reservation::{Committed, Reservation},
    snapshot::Snapshot,
    submitter::Submitter,
    work::apply::Apply,
};

const RECORD_AGAIN_AFTER: Duration = Duration::from_millis(250);
/// While stopping, an outcome that cannot be recorded is given up after this long. Its attempt then expires.
const LAST_CHANCE: Duration = Duration::from_secs(10);
/// A commit whose reply was lost may still be on its way. Postgres ends a transaction that idles for less than this.
const COMMIT_LANDS_WITHIN: Duration = Duration::from_secs(15);

enum Ready {
    Send(Reservation),
    Lookup(Wanted, Option<PendingFinding>),
    Read(Content, Keep),
}

pub(super) fn start(submitter: &Arc<Submitter>, committed: &Committed, order: CallOrder) -> Call {
    let CallOrder { operation, attempt, client, mut slot, deadline, kind, sequel, was_resting, as_written } = order;
    let site = CallSite { destination: slot.destination().clone(), attempt: attempt.clone(), was_resting };
    let ready = match kind {
        CallKind::Send(send) => Ready::Send(Reservation::new(committed, send, deadline)),
        CallKind::Lookup { wanted, checks } => Ready::Lookup(wanted, checks),
        CallKind::Read { question, keep } => Ready::Read(question, keep),
    };
    let (finished, call) = oneshot::channel();
    let own = submitter.clone();
    let task = async move {
        let (mut files, may_start) = (Vec::new(), slot.take_line(deadline).await);
        let is_unanswered = !may_start && matches!(ready, Ready::Lookup(_, Some(_)));
        let (command, finder) = match ready {
            _ if !may_start => (Command::NeverMade { attempt }, None),
            Ready::Send(reservation) => {
                (Command::SendEnded { attempt, result: reservation.send(&client, &own.resources.db).await }, None)
            }
            Ready::Read(question, keep) => {
                let result;
                (result, files) = client.read(&question, &keep, deadline).await;
                (Command::ReadEnded { attempt, result }, None)
            }
            Ready::Lookup(wanted, checks) => match (client.lookup(&wanted, deadline).await, checks) {
                (result, Some(it)) => {
                    (Command::Checked { attempt, result, finding: Some(it.finding) }, Some((it.note, it.teams)))
                }
                (result, None) => (Command::LookupEnded { attempt, result }, None),
            },
        };
        outages::note_call(&own.resources, site, &command).await;
        let spent = Some(if was_unreachable(&command) { slot.cool_down() } else { slot.spend() });
        let data = sequel.as_ref().and_then(|(seen, data)| Some((seen.operation.payload().clone(), data.clone()?)));
        // What comes next may attach these files, and would not find them yet.
        let rendering = render_sequel(&own, sequel.filter(|_| files.is_empty()), &command).await;
        let (note, teams) = finder.unwrap_or_default();
        let outcome = Apply { operation, command, note, teams, data, files, as_written };
        let recorded = record_outcome(&own, outcome, Extras { spent, rendering, ..Extras::default() }).await;
        // A person's finding was not checked, so they must give it again.
        let _ = finished.send(if is_unanswered { Err(DoorError::Busy) } else { recorded });
    };
    submitter.resources.calls.spawn_on(task, &submitter.resources.runtime);
    Call(Some(call))
}

fn was_unreachable(command: &Command) -> bool {
    matches!(command, Command::SendEnded { result: SendResult::NotApplied { cause: Cause::Unreachable, .. }, .. })
}

async fn render_sequel(
    submitter: &Submitter,
    sequel: Option<(Snapshot, Option<EventData>)>,
    outcome: &Command,
) -> Option<Arc<Rendering>> {
    let (reserved, data) = sequel?;
    let expected = reserved.try_out(outcome.clone()).ok()?.operation;
    let Step::Render { stage } = next_step(&expected, &reserved.context()) else { return None };
    submitter.render_ahead(expected.into(), stage, data).await
}

async fn record_outcome(submitter: &Arc<Submitter>, outcome: Apply, extras: Extras) -> Result<Snapshot, DoorError> {
    super::call_log::ended(&outcome.operation, &outcome.command);
    let outcome = Arc::new(outcome);
    match (record(submitter, &outcome, extras).await, &outcome.command) {
        // The person is asked again, and the look-up must not stay open meanwhile.
        (Err(DoorError::Refused(refusal @ Refusal::RecordTaken { .. })), Command::Checked { attempt, result, .. }) => {
            let ended = Command::Checked { attempt: attempt.clone(), result: result.clone(), finding: None };
            record(submitter, &Arc::new(Apply::new(&outcome.operation, ended)), Extras::default()).await?;
            Err(refusal.into())
        }
        (recorded, _) => Ok(submitter.render_rest(recorded?).await),
    }
}

fn pauses_up_to(longest: Duration) -> impl Iterator<Item = Duration> {
    ExponentialBuilder::new().with_min_delay(RECORD_AGAIN_AFTER).with_max_delay(longest).without_max_times().build()
}

/// An outcome is worth keeping through a database outage: recorded late, it still counts as proof.
async fn record(submitter: &Submitter, outcome: &Arc<Apply>, mut extras: Extras) -> Result<Snapshot, DoorError> {
    let (mut pauses, mut give_up_at) = (pauses_up_to(LAST_CHANCE / 2), None);
    loop {
        match submitter.queues.submit(outcome.clone(), std::mem::take(&mut extras)).await {
            Err(DoorError::Db(error)) if give_up_at.is_none_or(|at| Instant::now() < at) => {
                tracing::warn!(operation = %outcome.operation, %error, "an outcome is not recorded yet");
            }
            result => return result.map(|(applied, _)| applied.snapshot),
        }
        if submitter.resources.calls.is_closed() {
            give_up_at.get_or_insert(Instant::now() + LAST_CHANCE);
        }
        tokio::time::sleep(pauses.next().unwrap_or(LAST_CHANCE)).await;
    }
}

/// The commit that would have reserved `attempt` gave no clear answer, so no call is made. If it did commit, the record
/// must say so, or the attempt would expire and need a person.
pub(super) fn withdraw(submitter: &Arc<Submitter>, attempt: AttemptId) {
    let Some(operation) = attempt.operation() else { return };
    let (own, never_made) = (submitter.clone(), Arc::new(Apply::new(&operation, Command::NeverMade { attempt })));
    let task = async move {
        let (until, mut pauses) = (Instant::now() + COMMIT_LANDS_WITHIN, pauses_up_to(LAST_CHANCE / 5));
        while record(&own, &never_made, Extras::default()).await.is_err()
            && Instant::now() < until
            && !own.resources.calls.is_closed()
            && let Some(pause) = pauses.next()
        {
            tokio::time::sleep(pause).await;
        }
    };
    submitter.resources.calls.spawn_on(task, &submitter.resources.runtime);
}
