//! The one function that changes an operation.

use super::{
    Action, Actor, Ask, Command, Context, LastAction, Operation, Refusal,
    builder::{Decision, DecisionBuilder},
};
use crate::permit::permit;

/// What `operation` becomes under `command`, or why it stays as it is.
///
/// `linked` are the other operations that are locked with it: those that [`next_to_lock`](super::next_to_lock) names,
/// any that hold the command's [`claimed_record`](Command::claimed_record), and those of its
/// [`listing`](Command::listing).
pub fn decide(
    operation: &Operation,
    linked: &[&Operation],
    command: Command,
    context: &Context,
) -> Result<Decision, Refusal> {
    let mut change = DecisionBuilder::of(operation, linked, context);
    let caught_up = Some(&change.decision.operation).filter(|it| *it != operation).cloned();
    let before = caught_up.as_ref().unwrap_or(operation);
    let mut asked = None;
    let brings_data = matches!(command, Command::Dispute { .. } | Command::Reported(_) | Command::Ask { .. });
    match command {
        Command::Advance => change.advance()?,
        Command::Rendered { stage, prepared } => change.rendered(stage, prepared)?,
        Command::Dispute { event, fingerprint } => change.dispute(event, fingerprint),
        Command::NextConflict { event, fingerprint } => change.next_conflict(event, fingerprint)?,
        Command::HeldContact { contact } => change.held_contact(contact),
        Command::NeverMade { attempt } => change.never_made(&attempt)?,
        Command::SendEnded { attempt, result } => change.send_ended(&attempt, result)?,
        Command::LookupEnded { attempt, result } => change.lookup_ended(&attempt, result)?,
        Command::ReadEnded { attempt, result } => change.read_ended(&attempt, result)?,
        Command::PartsEnded { confirmed, otherwise } => change.parts_ended(confirmed, otherwise),
        Command::Checked { attempt, result, finding } => {
            asked = Some((change.checked(&attempt, result, finding)?, Action::Resolve));
        }
        Command::Reported(report) => change.reported(&report)?,
        Command::Compare { stage } => change.compare(&stage)?,
        Command::FlagMissing { stage } => change.flag_missing(&stage)?,
        Command::Erase(erasure) => change.erase(erasure)?,
        Command::CatchUp => {
            change.report_to_lead(before);
            return Ok(change.decision);
        }
        Command::Disown { account } => change.disown(&account),
        Command::Ask { actor, revision, request } => {
            check_ask(before, &actor, revision, &request, context)?;
            asked = Some((actor.clone(), request.action()));
            change.ask(&actor, request)?;
        }
    }
    change.stop_reissues_of_proven_stages(before);
    change.tidy();
    let (decision, routine) = (&mut change.decision, change.routine);
    decision.operation.data_since_erasure |= decision.operation.erased && brings_data;
    let itself = (!routine && decision.operation != *before).then_some(&mut decision.operation);
    for changed in itself.into_iter().chain(&mut decision.linked) {
        changed.revision += 1;
        if let Some((actor, action)) = asked.clone() {
            changed.last_act = Some(LastAction { actor, action, at: context.now, revision: changed.revision });
        }
    }
    decision.linked.append(&mut decision.former_leads);
    change.report_to_lead(before);
    Ok(change.decision)
}

fn check_ask(
    operation: &Operation,
    actor: &Actor,
    revision: Option<u32>,
    request: &Ask,
    context: &Context,
) -> Result<(), Refusal> {
    if let Some(seen) = revision.filter(|seen| *seen != operation.revision) {
        return Err(Refusal::Stale { by: operation.last_act.clone().filter(|act| act.revision > seen) });
    }
    let stage = request.stage().and_then(|name| operation.stage_index(name.as_str()));
    permit(operation, request.action(), stage, actor, context)
}
