//! What Prepare again would give, with nothing changed.

use rules::{Actor, Ask, Command, Gap, Prepared, StageName};

use super::{Door, DoorError, Snapshot};

impl Door {
    /// The stage whose turn it is, as the current workflow would prepare it; or a gap in it or in a later one.
    pub async fn foresee_preparing(
        &self,
        seen: &Snapshot,
        actor: &Actor,
    ) -> Result<Option<(StageName, Result<Prepared, Gap>)>, DoorError> {
        let (operation, workflow) = (&seen.operation, self.config().workflow_by_id(&seen.operation.workflow));
        let Some((at, workflow)) = operation.current_stage().zip(workflow) else { return Ok(None) };
        let request =
            Ask::PrepareAgain { stage: operation.stages[at].name.clone(), plans: workflow.plans(), seen: None };
        let Ok(decision) = seen.try_out(Command::Ask { actor: actor.clone(), revision: None, request }) else {
            return Ok(None);
        };
        Ok(match self.submitter.renderer.render(decision.operation.into(), at, None).await?.command {
            Command::Rendered { stage, prepared } => Some((operation.stages[stage].name.clone(), prepared)),
            _ => None,
        })
    }
}
