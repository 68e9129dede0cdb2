//! One operation of a bulk action: which stage it is about, and whether the rules would allow it.

use rules::{Ask, Command, DestinationName, Refusal, Stage, Stop, templates_id};
use store::bulk::{BulkAction, BulkChoice};

use super::selection::reaches_parts;
use crate::web::console::case::Case;

#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub case: Case<'a>,
    pub action: BulkAction,
    pub choice: Option<BulkChoice>,
}

/// Whether a button for doing it to all the cases like this one would lead anywhere.
pub fn is_worth_offering(case: Case, action: BulkAction) -> bool {
    let has_held_parts = case.status.stage.is_some_and(|at| case.operation.parts_held_for(at).is_some());
    let choices = action.choices().iter().copied().map(Some).chain(action.choices().is_empty().then_some(None));
    has_held_parts && reaches_parts(action) && action.role() == crate::auth::Role::Operator
        || choices.into_iter().any(|choice| Candidate { case, action, choice }.check().is_ok())
}

impl<'a> Candidate<'a> {
    /// For a search or a finding, the stage in doubt. Else the one whose turn it is, else the last.
    pub fn stage(&self) -> &'a Stage {
        self.case.stage(self.stage_index())
    }

    fn stage_index(&self) -> usize {
        let operation = &self.case.operation;
        let seeks_doubt =
            matches!(self.action, BulkAction::Verify | BulkAction::Resolve) && self.choice != Some(BulkChoice::Skip);
        let in_doubt = operation.stages.iter().position(|stage| seeks_doubt && stage.doubt().is_some());
        in_doubt.or(operation.current_stage()).unwrap_or(operation.stages.len() - 1)
    }

    /// Where the action itself makes a call.
    pub fn calls(&self) -> Option<&'a DestinationName> {
        let stage = self.stage();
        let can_look = || self.case.context().policy(stage).is_some_and(|policy| policy.lookup.is_some());
        let calls = match self.action {
            BulkAction::Verify | BulkAction::Resume => true,
            BulkAction::Resolve => self.choice != Some(BulkChoice::Skip) && can_look(),
            _ => false,
        };
        calls.then_some(&stage.destination)
    }

    /// What the form names of it, besides its revision.
    pub fn subject(&self) -> Option<String> {
        match self.action {
            BulkAction::Approve => self.stage().version.as_ref().map(|version| version.number.to_string()),
            BulkAction::PrepareAgain => Some(templates_id(&self.case.plans()).to_string()),
            _ => None,
        }
    }

    /// The rules' answer, except that a pause is waited out, and that no case is swept up that needs a closer look.
    pub fn check(&self) -> Result<(), Refusal> {
        let (case, operation, actor) = (self.case, &self.case.operation, self.case.viewer.me.actor());
        if matches!(self.action, BulkAction::Verify | BulkAction::Resume)
            && operation.has_ended()
            && !operation.has_doubt()
        {
            let ended = if operation.cancelled { Refusal::Cancelled } else { Refusal::Finished };
            return Err(case.status.reason.map_or(ended, Refusal::Held));
        }
        let is_anothers =
            operation.handed_off.is_some() && operation.owner.as_ref().is_some_and(|it| *it != case.viewer.me.name);
        if is_anothers
            && !matches!(
                self.action,
                BulkAction::Verify | BulkAction::HandOff | BulkAction::Approve | BulkAction::Reject
            )
        {
            return Err(Refusal::HandedOff);
        }
        if self.action == BulkAction::Resume {
            if operation.stop() == Some(Stop::Attended) {
                return Err(Refusal::RequestAttended);
            }
            if let Some(reason) = operation.stages.iter().filter_map(Stage::held_for).find(|it| it.is_acknowledgeable())
            {
                return Err(Refusal::Held(reason));
            }
        }
        match case.permit(self.action.action(), Some(self.stage_index()), &actor) {
            Err(Refusal::Paused) => return Ok(()),
            verdict => verdict?,
        }
        let choice = self.choice.map(BulkChoice::as_str);
        match self.action.ask(operation, self.stage(), choice, self.subject().as_deref())? {
            Ask::PrepareAgain { .. } if case.stages_behind().is_empty() => Err(Refusal::NothingToPrepare),
            // These can be refused for what is chosen. A copy is judged with its original, when its turn comes.
            request @ (Ask::Resolve { .. } | Ask::Decide(_)) if self.choice != Some(BulkChoice::Copy) => {
                case.try_out(Command::Ask { actor, revision: None, request }).map(drop)
            }
            _ => Ok(()),
        }
    }
}
