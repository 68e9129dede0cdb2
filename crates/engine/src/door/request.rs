//! What a person or a token asks for, and the slow work that it needs before the lock is taken.

use rules::Action;
use std::sync::Arc;

use definition::Workflow;
use intake::{Headers, Identity, claim_on, contact_of, identify, key_of};
use rules::{Actor, Ask, Command, Content, Finding, OperationId, PayloadId, Refusal, Ruling, Stage};
use serde_json::Value;
use store::{Reach, events, fresh_id, versions};

use super::{
    error::DoorError,
    resources::Resources,
    snapshot::Snapshot,
    work::{
        act::{Act, TypedData},
        admit::lock_for_key,
    },
};

#[derive(Clone, Debug)]
pub struct ActionRequest {
    pub operation: OperationId,
    pub actor: Actor,
    /// The actor's. It is checked under the lock.
    pub reach: Reach,
    /// The revision that the asker saw, if the request depends on it.
    pub revision: Option<u32>,
    pub ask: Ask,
    pub note: Option<String>,
    /// The whole corrected data, for a Supply or a Reissue.
    pub supplied: Option<Value>,
}

impl ActionRequest {
    /// Whether it must go through [`Self::prepare`].
    pub(super) fn needs_preparing(&self) -> bool {
        use Ask::*;
        matches!(
            self.ask,
            Verify { .. }
                | Resume { .. }
                | Resolve { .. }
                | Edit { .. }
                | Decide(_)
                | Reissue { .. }
                | PrepareAgain { .. }
        )
    }

    pub(super) fn into_act(self) -> Act {
        let Self { operation, actor, reach, revision, ask, note, .. } = self;
        Act { operation, actor, teams: reach.teams().clone(), revision, ask, note, typed: None, finding: None }
    }

    /// What is prepared from an outdated definition could differ from what the current one would give.
    fn check_current(&self, seen: &Snapshot) -> Result<(), DoorError> {
        let (definitions, operation) = (&seen.circumstances.definitions, &seen.operation);
        let is_current = match operation
            .stages
            .iter()
            .find(|stage| Some(&stage.name) == self.ask.stage())
            .filter(|_| self.ask.action() != Action::PrepareAgain)
        {
            Some(stage) => definitions.allow_call(&operation.workflow, &stage.destination),
            None => !definitions.outdated_workflows.contains(&operation.workflow),
        };
        if is_current { Ok(()) } else { Err(DoorError::OutOfDate) }
    }

    /// Blocks. What it concludes from `seen` counts only at that revision, which the rules check under the lock.
    pub(super) fn prepare(mut self, seen: &Snapshot, resources: &Resources) -> Result<Act, DoorError> {
        if let Ask::PrepareAgain { plans, .. } = &mut self.ask {
            *plans = seen
                .circumstances
                .loaded
                .config
                .workflow_by_id(&seen.operation.workflow)
                .map(Workflow::plans)
                .unwrap_or_default();
        }
        // A refusal need not wait for room. Only a copy cannot be judged without another operation.
        let command = Command::Ask { actor: self.actor.clone(), revision: self.revision, request: self.ask.clone() };
        if command.named_original().is_none() {
            seen.try_out(command)?;
        }
        self.check_current(seen)?;
        let (workflow, supplied) =
            (seen.circumstances.loaded.config.workflow_by_id(&seen.operation.workflow), self.supplied.take());
        let mut act = self.into_act();
        let stage = act.ask.stage().and_then(|name| seen.operation.stages.iter().find(|stage| stage.name == *name));
        let can_look = stage.and_then(|stage| seen.context().policy(stage)).is_some_and(|it| it.lookup.is_some());
        let mut rests_on_seen = true;
        match (&mut act.ask, stage) {
            (Ask::Resolve { stage, finding }, Some(it))
                if can_look && !it.shape.is_read && *finding != Finding::Skip =>
            {
                act.finding = Some(finding.clone());
                act.ask = Ask::Verify { stage: stage.clone() };
            }
            (Ask::Edit { content, .. }, Some(stage)) => check_reference(seen, stage, content, resources)?,
            (Ask::Decide(Ruling::Supply { plans, .. }), _) => {
                *plans = workflow.map(Workflow::plans).unwrap_or_default();
                check_when(seen, workflow, supplied.as_ref(), resources)?;
            }
            (Ask::Decide(Ruling::Split { event, contact, .. } | Ruling::Correct { event, contact }), _) => {
                let data = events::data(&mut *resources.db.connection()?, event)?;
                *contact = workflow.zip(data).and_then(|(workflow, data)| contact_of(workflow, &data));
            }
            _ => rests_on_seen = false,
        }
        act.revision = act.revision.or(rests_on_seen.then_some(seen.operation.revision));
        act.typed = supplied.map(|data| read_typed(data, seen, workflow, resources));
        Ok(act)
    }
}

fn read_typed(data: Value, seen: &Snapshot, workflow: Option<&Workflow>, resources: &Resources) -> TypedData {
    let parts = workflow.and_then(|workflow| key_of(workflow, &Headers::new(), &data).ok().flatten());
    let mut terms = store::search_terms::addresses_in(&data);
    terms.extend(parts.iter().flatten().cloned());
    let key = workflow.filter(|_| seen.operation.key.is_none()).and_then(|workflow| {
        let Identity::Keyed { id, likeness, .. } = identify(&resources.secret, workflow, parts, &data) else {
            return None;
        };
        Some([likeness, claim_on(&id)])
    });
    let contact = workflow.and_then(|workflow| contact_of(workflow, &data));
    let key_lock = key.as_ref().and_then(|[likeness, _]| lock_for_key(workflow, likeness));
    TypedData { id: PayloadId::new(fresh_id("cor")), data: Arc::new(data), contact, key, key_lock, terms }
}

/// An edit must leave the reference where a look-up reads it.
fn check_reference(seen: &Snapshot, stage: &Stage, content: &Content, resources: &Resources) -> Result<(), DoorError> {
    if seen.context().policy(stage).is_some_and(|policy| policy.lookup.is_none()) {
        return Ok(());
    }
    let number = stage.version.as_ref().map(|version| version.number);
    let mut stored = versions::of_operation(&mut *resources.db.connection()?, &seen.operation.id)?.into_iter();
    let earlier = stored.find(|it| it.stage == stage.name && Some(it.number) == number).and_then(|it| it.content);
    match content.keeps_reference_of(&earlier.ok_or(Refusal::Erased)?, &seen.operation.reference(stage)) {
        true => Ok(()),
        false => Err(Refusal::ReferenceDropped.into()),
    }
}

/// Where the workflow's `when` could not be judged, it must hold for the data that the operation goes on with.
fn check_when(
    seen: &Snapshot,
    workflow: Option<&Workflow>,
    supplied: Option<&Value>,
    resources: &Resources,
) -> Result<(), DoorError> {
    let is_asked = seen.operation.reviews.iter().any(|review| review.question.is_about_when());
    let Some(when) = workflow.and_then(|workflow| workflow.when.as_ref()).filter(|_| is_asked) else { return Ok(()) };
    let (first, stored) = {
        let connection = &mut *resources.db.connection()?;
        (
            events::summary(connection, &Reach::whole(), &seen.operation.first_event)?,
            events::data(connection, seen.operation.payload())?,
        )
    };
    let data = supplied.or(stored.as_ref()).ok_or(Refusal::Erased)?;
    match when.holds(data, &first.map(|event| event.origin.headers).unwrap_or_default()) {
        Ok(true) => Ok(()),
        _ => Err(Refusal::Unwanted.into()),
    }
}
