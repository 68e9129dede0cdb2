//! Rendering an operation's unsent stages from the workflow as it is now.

use super::{
    Context, Digest, Operation, Refusal, Stage, StagePlan,
    builder::DecisionBuilder,
    guard::{Guard, guarded},
    part::Standing,
    refusal::require,
};

/// Names the templates of one version of a workflow.
pub fn templates_id(plans: &[StagePlan]) -> Digest {
    Digest::of(plans.iter().map(|plan| plan.template.as_str()).collect::<String>().as_bytes())
}

impl Stage {
    /// Its plan among `plans`, unless the stage there has another destination or is of another kind.
    pub fn plan_among<'a>(&self, plans: &'a [StagePlan]) -> Option<&'a StagePlan> {
        plans.iter().find(|plan| {
            // Other keys would give the items other references, and so second effects.
            let keeps_keys =
                plan.shape.keyed_by == self.shape.keyed_by || self.parts.is_none() && self.items_of.is_none();
            (&plan.name, &plan.destination, plan.channel) == (&self.name, &self.destination, self.channel)
                && plan.shape.is_same_kind(&self.shape)
                && keeps_keys
        })
    }
}

impl Operation {
    /// The unsent stages that `plans` would prepare from another template, each with its plan.
    pub fn stages_behind<'a>(&'a self, plans: &'a [StagePlan]) -> impl Iterator<Item = (&'a Stage, &'a StagePlan)> {
        let unsent = self.stages.iter().filter(|stage| !stage.is_settled() && !self.cancelled);
        unsent
            .filter_map(|stage| Some((stage, stage.plan_among(plans).filter(|plan| plan.template != stage.template)?)))
    }
}

pub(super) fn may_prepare_again(operation: &Operation, at: usize, context: &Context) -> Result<(), Refusal> {
    let stage = &operation.stages[at];
    require(!stage.is_confirmed(), Refusal::AlreadyConfirmed)?;
    require(!stage.is_skipped(), Refusal::Skipped)?;
    require(!stage.is_left_out(), Refusal::LeftOut)?;
    require(!operation.cancelled, Refusal::Cancelled)?;
    require(!operation.erased, Refusal::Erased)?;
    require(context.workflow_configured, Refusal::WorkflowRemoved)?;
    require(!operation.has_open_attempt(), Refusal::AttemptOpen)?;
    let is_unsure =
        |it: &Stage| it.doubt().is_some() || it.has_part(Standing::InDoubt) || it.has_part(Standing::Unsure);
    // After a restore, a look-up may need the content that a forgotten send carried.
    let maybe_forgotten = operation.current_stage().is_some_and(|at| operation.stages[at].suspect);
    let in_doubt = maybe_forgotten || operation.stages.iter().any(|it| !it.is_settled() && is_unsure(it));
    require(!in_doubt || !guarded(Guard::NoPreparingInDoubt), Refusal::InDoubt)
}

impl DecisionBuilder<'_> {
    pub(super) fn prepare_again(&mut self, plans: &[StagePlan], seen: Option<&Digest>) -> Result<(), Refusal> {
        require(seen.is_none_or(|seen| *seen == templates_id(plans)), Refusal::WorkflowChanged)?;
        let behind: Vec<_> = self.operation().stages_behind(plans).map(|(stage, _)| stage.name.clone()).collect();
        require(!behind.is_empty(), Refusal::NothingToPrepare)?;
        self.adopt_templates(plans);
        self.look_for_gaps_again();
        for stage in self.operation().stages.iter_mut().filter(|stage| behind.contains(&stage.name)) {
            stage.outdate();
            if let Some(approved) = stage.current_approval().and(stage.version.as_ref()).map(|version| version.number) {
                // The next approver is shown what has changed since then.
                stage.authorship.iter_mut().for_each(|authorship| authorship.since = approved);
            }
            stage.approval.take_if(|_| guarded(Guard::PreparingVoidsApproval));
        }
        Ok(())
    }
}
