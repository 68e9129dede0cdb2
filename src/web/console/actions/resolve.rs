//! Resolve: a person says what they found at the destination.

use askama::Template;
use messages::Text;
use rules::{Ask, Channel, Finding, Reference, Time};

use super::{
    context::{ActionContext, ActionFrame, FieldProblem, Submission},
    kept::{self, KeptInputs},
};
use crate::web::console::{
    case::{Case, is_presumed},
    shell::{Page, PageResult},
};

const LONGEST_ID: usize = 500;

#[derive(Template)]
#[template(path = "actions/resolve.html")]
struct ResolvePage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    context: &'a ActionContext,
    /// What to search the destination for.
    reference: Reference,
    first_sent: Option<Time>,
    /// The latest time at which a send that a restore forgot can have left.
    presumed_at: Option<Time>,
    is_mail: bool,
    can_look: bool,
    /// The operation that has the record which was named.
    holder: Option<Case<'a>>,
    /// Each finding, and why it cannot be chosen.
    findings: Vec<(&'static str, Option<Text>)>,
    kept: KeptInputs<'a>,
}

pub fn show(context: &ActionContext) -> PageResult {
    let (case, stage) = (context.case(), context.stage());
    let lock = |finding| case.would_refuse(Ask::Resolve { stage: stage.name.clone(), finding });
    let findings = [("applied", Finding::applied(None)), ("not_applied", Finding::NotApplied), ("skip", Finding::Skip)];
    let is_offered = |(_, finding): &(_, Finding)| !stage.shape.is_read || *finding == Finding::Skip;
    context.viewer.show(&ResolvePage {
        page: &context.viewer,
        sheet: context.sheet(),
        context,
        reference: case.operation.reference(stage),
        first_sent: stage.sends().find(|send| !is_presumed(send)).map(|send| send.started_at),
        presumed_at: stage.sends().rfind(|send| is_presumed(send)).map(|send| send.started_at),
        is_mail: stage.channel == Channel::Smtp,
        can_look: case.context().policy(stage).is_some_and(|policy| policy.lookup.is_some()),
        holder: context.record_holder.as_ref().map(|holder| Case::new(&context.viewer, &context.app.config, holder)),
        findings: findings.into_iter().filter(is_offered).map(|(name, finding)| (name, lock(finding))).collect(),
        kept: KeptInputs::of(context),
    })
}

pub fn read(context: &ActionContext) -> Result<Submission, FieldProblem> {
    let external_id = context.typed("external_id");
    let finding = match (context.typed("finding"), external_id) {
        (Some("applied"), Some(id)) if id.len() > LONGEST_ID || id.contains(char::is_control) => {
            return Err(context.problem("external_id", "problem-odd-id"));
        }
        // Later stages may quote a record's id. A mail's log may show none, and then the note is the evidence.
        (Some("applied"), None) if context.stage().channel != Channel::Smtp => {
            return Err(context.problem("external_id", "problem-no-id"));
        }
        (Some("applied"), id) => Finding::Applied {
            external_id: id.map(str::to_owned),
            shared: id.is_some() && context.typed("shared") == id,
            fields: kept::typed(context)?,
        },
        (Some("not_applied"), Some(_)) => return Err(context.problem("external_id", "problem-id-of-nothing")),
        (Some("not_applied"), None) => Finding::NotApplied,
        (Some("skip"), _) => Finding::Skip,
        _ => return Err(context.problem("finding", "problem-no-choice")),
    };
    if !matches!(finding, Finding::Applied { external_id: Some(_), .. }) {
        context.required("note", "problem-no-check")?;
    }
    Ok(Submission(Ask::Resolve { stage: context.stage_name(), finding }, None))
}
