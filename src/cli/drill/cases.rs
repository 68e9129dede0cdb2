//! The cases: what is done to the workflow, and what must come of it.

use std::time::Duration;

use anyhow::{bail, ensure};
use chrono::Utc;
use definition::Workflow;
use engine::door::Snapshot;
use rules::{
    EventOutcome::{self, Conflict, Created, Duplicate},
    OperationState, Question, Reason, StagePlan, Step, named_enum,
};

use super::{plan::Plan, rehearsal::Rehearsal, sample};
use crate::cli::check::{Sample, StageForecast};

/// How long after a protection ends the repeat comes.
const WELL_AFTER: Duration = Duration::from_secs(30 * 24 * 3600);

/// A time that is nearer may have come before its case is played.
const SOON: Duration = Duration::from_secs(600);

named_enum! {
    pub enum Case { Normal, Repeat, AtOnce, LostReply, ChangedData, Approval, Lapsed, LostAnswer, Wait, Shared }
}

/// What a reader should know about a run that held.
pub type Remark = Option<String>;

impl Case {
    pub fn title(self) -> &'static str {
        match self {
            Self::Normal => "A normal run",
            Self::Repeat => "A repeated event",
            Self::AtOnce => "Two copies at once",
            Self::LostReply => "A reply lost after the write",
            Self::ChangedData => "The same key, changed data",
            Self::Approval => "Resuming after approval",
            Self::Lapsed => "A repeat after protection lapsed",
            Self::LostAnswer => "A read's answer lost",
            Self::Wait => "A restart during a wait",
            Self::Shared => "Two requests, one effect",
        }
    }

    /// The stage that each run is about. A case that fits no stage has no run.
    pub fn runs(self, workflow: &Workflow, plan: &Plan) -> Vec<Option<usize>> {
        let those = |fits: &dyn Fn(&StagePlan, &StageForecast) -> bool| -> Vec<_> {
            (0..plan.stages.len()).filter(|at| fits(&workflow.stages[*at].plan, &plan.stages[*at])).map(Some).collect()
        };
        let mut with_effects = those(&|_, it| it.effects() > 0);
        let approved = those(&|stage, it| it.effects() > 0 && (stage.approval || it.wants_approval()));
        match self {
            Self::LostReply | Self::Lapsed => with_effects,
            Self::Approval if approved.is_empty() => Vec::from_iter(with_effects.pop()),
            Self::Approval => approved,
            Self::LostAnswer => those(&|stage, it| stage.shape.is_read && it.runs()),
            Self::Wait => those(&|stage, it| stage.shape.after.is_some() || it.not_before > Some(Utc::now() + SOON)),
            Self::Shared => those(&|stage, it| stage.shape.once_per && it.runs()),
            _ => vec![None],
        }
    }

    /// The workflow to run, which is the user's unless the case needs an approval that it lacks.
    pub fn cast(self, workflow: &Workflow, plan: &Plan, stage: Option<usize>) -> (Workflow, Remark) {
        let mut workflow = workflow.clone();
        if self == Self::Normal {
            let idle = workflow.stages.iter().zip(&plan.stages).filter(|(_, it)| !it.runs());
            let idle = idle.map(|(stage, _)| stage.plan.name.as_str()).collect::<Vec<_>>().join(", ");
            let remark =
                format!("Not rehearsed, since this event does not run them: {idle}. Try another event, or --field.");
            return (workflow, Some(remark).filter(|_| !idle.is_empty()));
        }
        let lacks_approval = |at: &usize| self == Self::Approval && !plan.stages[*at].wants_approval();
        let plan = stage.filter(lacks_approval).map(|at| &mut workflow.stages[at].plan).filter(|plan| !plan.approval);
        let remark = plan.map(|plan| {
            plan.approval = true;
            "No stage asks for approval, so this one was made to.".to_owned()
        });
        (workflow, remark)
    }

    /// An error says what went wrong.
    pub async fn play(self, run: &mut Rehearsal, sample: &Sample, stage: usize) -> anyhow::Result<Remark> {
        match self {
            Self::Normal => repeated(run, sample, 0).await,
            Self::Repeat => repeated(run, sample, 1).await,
            Self::AtOnce => at_once(run, sample).await,
            Self::LostReply => lost_reply(run, sample, stage).await,
            Self::ChangedData => changed_data(run, sample).await,
            Self::Approval => interrupted(run, sample, stage, |step| matches!(step, Step::AwaitApproval { .. })).await,
            Self::Lapsed => lapsed(run, sample, stage).await,
            Self::LostAnswer => {
                run.stand_ins[stage].lose_answer();
                repeated(run, sample, 0).await
            }
            Self::Wait => interrupted(run, sample, stage, |step| matches!(step, Step::Wait { .. })).await,
            Self::Shared => shared(run, sample, stage).await,
        }
    }
}

async fn repeated(run: &mut Rehearsal, sample: &Sample, repeats: usize) -> anyhow::Result<Remark> {
    for _ in 0..=repeats {
        run.deliver(sample).await?;
        run.play().await?;
    }
    answered(run, &[Created, Duplicate][..=repeats])?;
    completed(run).await
}

async fn at_once(run: &mut Rehearsal, sample: &Sample) -> anyhow::Result<Remark> {
    run.deliver_twice_at_once(sample, false).await?;
    run.play().await?;
    answered(run, &[Created, Duplicate])?;
    completed(run).await
}

async fn lost_reply(run: &mut Rehearsal, sample: &Sample, stage: usize) -> anyhow::Result<Remark> {
    write_unanswered(run, sample, stage).await?;
    run.stand_ins[stage].cut();
    run.play().await?;
    recovered(run, stage).await
}

/// The reply is lost and nothing runs until the destination has forgotten the key. Then the event comes again.
async fn lapsed(run: &mut Rehearsal, sample: &Sample, stage: usize) -> anyhow::Result<Remark> {
    write_unanswered(run, sample, stage).await?;
    let seen = run.read().await?;
    let window = seen.context().policy(&seen.operation.stages[stage]).and_then(|it| it.protection.idempotency_window);
    run.pass_time(window.unwrap_or_default() + WELL_AFTER).await?;
    run.stand_ins[stage].cut();
    run.deliver(sample).await?;
    run.play().await?;
    answered(run, &[Created, Duplicate])?;
    recovered(run, stage).await
}

async fn changed_data(run: &mut Rehearsal, sample: &Sample) -> anyhow::Result<Remark> {
    let Some((changed, field)) = sample::changed(sample, &run.workflow) else {
        repeated(run, sample, 1).await?;
        return Ok(Some(
            "Nothing that this workflow compares can change under one key, so it was a repeat.".to_owned(),
        ));
    };
    for event in [sample, &changed] {
        run.deliver(event).await?;
        run.play().await?;
    }
    answered(run, &[Created, Conflict])?;
    let seen = run.read().await?;
    ensure!(seen.status.reason == Some(Reason::Conflict), "it was not held as a conflict: {}", ending(&seen));
    took_effect(run, run.stand_ins.len())?;
    Ok(Some(format!("With {field} changed, both events were kept for a person to decide.")))
}

/// The server restarts and the event repeats while the stage waits.
async fn interrupted(
    run: &mut Rehearsal,
    sample: &Sample,
    stage: usize,
    is_wait: fn(&Step) -> bool,
) -> anyhow::Result<Remark> {
    let waits = |_: &Rehearsal, steps: &[(usize, Step)]| steps.iter().any(|(at, step)| *at == stage && is_wait(step));
    run.deliver(sample).await?;
    run.play_until(waits).await?;
    run.restart().await?;
    run.deliver(sample).await?;
    run.play_until(waits).await?;
    // Of a list, the items that need no approval go ahead.
    let is_list = run.read().await?.operation.stages[stage].parts.is_some() && run.expected[stage] > 1;
    if is_list {
        ensure!(run.stand_ins[stage].effects() < run.expected[stage], "an item was sent before its approval");
    } else {
        took_effect(run, stage)?;
    }
    run.play().await?;
    answered(run, &[Created, Duplicate])?;
    completed(run).await
}

async fn shared(run: &mut Rehearsal, sample: &Sample, stage: usize) -> anyhow::Result<Remark> {
    run.deliver_twice_at_once(sample, true).await?;
    run.play().await?;
    answered(run, &[Created, Created])?;
    for seen in run.read_all().await? {
        ensure!(seen.status.state == OperationState::Completed, "one did not complete: {}", ending(&seen));
    }
    let (counted, expected) = (run.stand_ins[stage].effects(), run.expected[stage]);
    ensure!(counted == expected, "the stage had {counted} effects for the two requests, not {expected}");
    Ok(None)
}

/// Of a list, one item's write. Its siblings end as usual.
async fn write_unanswered(run: &mut Rehearsal, sample: &Sample, stage: usize) -> anyhow::Result<()> {
    run.stand_ins[stage].withhold_reply();
    run.deliver(sample).await?;
    let calls =
        |steps: &[(usize, Step)]| steps.iter().filter(|(_, step)| !matches!(step, Step::AwaitParts { .. })).count();
    run.play_until(|run, steps| run.stand_ins[stage].effects() >= run.expected[stage] && calls(steps) <= 1).await
}

/// Finished by itself or, only where there is no look-up, held with nothing sent after the stage in doubt.
async fn recovered(run: &Rehearsal, at: usize) -> anyhow::Result<Remark> {
    let seen = run.read().await?;
    let can_look = seen.context().policy(&seen.operation.stages[at]).is_some_and(|policy| policy.lookup.is_some());
    if can_look || (seen.status.reason, seen.status.stage) != (Some(Reason::OutcomeUnknown), Some(at)) {
        return completed(run).await;
    }
    took_effect(run, at + 1)?;
    let awaited = if run.is_reported[at] {
        "the service's report, which the drill does not send, or for a person"
    } else {
        "a person"
    };
    Ok(Some(format!("No look-up, and nothing to make a resend safe: it waits for {awaited}.")))
}

async fn completed(run: &Rehearsal) -> anyhow::Result<Remark> {
    let seen = run.read().await?;
    ensure!(seen.status.state == OperationState::Completed, "it did not complete: {}", ending(&seen));
    took_effect(run, run.stand_ins.len()).map(|()| None)
}

/// The first `stages` had their effects, and the others none.
fn took_effect(run: &Rehearsal, stages: usize) -> anyhow::Result<()> {
    for (at, (stage, stand_in)) in run.workflow.stages.iter().zip(&run.stand_ins).enumerate() {
        let (counted, expected) = (stand_in.effects(), if at < stages { run.expected[at] } else { 0 });
        ensure!(counted == expected, "the stage {} had {counted} effects, not {expected}", stage.plan.name);
    }
    Ok(())
}

fn answered(run: &Rehearsal, expected: &[EventOutcome]) -> anyhow::Result<()> {
    if run.answers != expected {
        let words = |outcomes: &[EventOutcome]| outcomes.iter().map(|it| it.as_str()).collect::<Vec<_>>().join(", ");
        bail!("the events were answered {}, not {}", words(&run.answers), words(expected));
    }
    Ok(())
}

fn ending(seen: &Snapshot) -> String {
    match (seen.operation.reviews.first().map(|review| &review.question), seen.status.reason) {
        (Some(Question::MissingData { stage, gap }), _) if gap.field().is_some_and(|it| it.starts_with("stages")) => {
            format!("in the stage {stage}, {gap}. Give it a value with --field")
        }
        (Some(Question::MissingData { stage, gap }), _) => format!("in the stage {stage}, {gap}"),
        (_, Some(reason)) => format!("it is held as {reason}"),
        (_, None) => format!("it is {}", seen.status.state),
    }
}
