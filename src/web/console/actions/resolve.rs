//! Resolve: a person says what they found at the destination.

use askama::Template;
use definition::Destination;
use messages::Text;
use rules::Stage;
use rules::{Ask, Channel, Command, Decision, Finding, Reference, Time};

use super::{
    context::{ActionContext, ActionFrame, FieldProblem, Submission},
    kept::{self, KeptInputs},
    reissue::first_gap_of,
};
use crate::web::console::{
    case::{Case, gap_in_words, is_presumed},
    content::{Preview, sent},
    shell::{Page, PageResult},
};

const LONGEST_ID: usize = 500;

#[derive(Template)]
#[template(path = "actions/resolve.html")]
struct ResolvePage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    context: &'a ActionContext,
    /// What to search the destination for, unless what was sent does not carry it.
    reference: Option<Reference>,
    first_sent: Option<Time>,
    /// The latest time at which a send that a restore forgot can have left.
    presumed_at: Option<Time>,
    is_mail: bool,
    can_look: bool,
    needs_id: bool,
    where_to_look: Option<String>,
    link: Option<String>,
    /// For a destination at which only the content tells the record from others.
    preview: Option<Preview<'a>>,
    /// The operation that has the record which was named.
    holder: Option<Case<'a>>,
    /// Each finding, what follows from it, and why it cannot be chosen.
    findings: Vec<(&'static str, Text, Option<Text>)>,
    kept: KeptInputs<'a>,
}

impl ResolvePage<'_> {
    fn id_hint(&self) -> Text {
        self.page.t(if self.needs_id { "resolve-id-hint" } else { "resolve-id-optional" })
    }
}

/// What follows from skipping the stage, by trying the later ones without it.
async fn after_skipping(context: &ActionContext) -> PageResult<Text> {
    let (page, request) = (&context.viewer, Ask::Resolve { stage: context.stage_name(), finding: Finding::Skip });
    let skipped = context.snapshot.try_out(Command::Ask { actor: page.me.actor(), revision: None, request });
    let (Ok(Decision { operation, .. }), Some(data), None) =
        (skipped, context.data().await?, &context.snapshot.operation.part)
    else {
        return Ok(page.t("finding-hint-skip-part"));
    };
    if operation.has_ended() {
        return Ok(page.t("finding-hint-skip-last"));
    }
    Ok(match first_gap_of(context, operation, data, |stage| !stage.is_settled()).await?.1 {
        Some(gap) => page.t("finding-hint-skip-needed").with("gap", gap_in_words(page, &gap)),
        None => page.t("finding-hint-skip"),
    })
}

pub async fn show(context: &ActionContext) -> PageResult {
    let (case, stage) = (context.case(), context.stage());
    let lock = |finding| case.would_refuse(Ask::Resolve { stage: stage.name.clone(), finding });
    let findings = [("applied", Finding::applied(None)), ("not_applied", Finding::NotApplied), ("skip", Finding::Skip)];
    let after_skipping = after_skipping(context).await?;
    let hint = |name| match name {
        "skip" => after_skipping.clone(),
        "not_applied" if case.operation.cancelled || stage.is_skipped() => {
            context.say("finding-hint-not_applied-ended")
        }
        _ => context.viewer.word("finding-hint", name),
    };
    let is_offered = |(_, finding): &(_, Finding)| !stage.shape.is_read || *finding == Finding::Skip;
    let (destination, version) = (case.destination_of(stage), context.current_version());
    let (sent, reference) = (sent(version), case.operation.reference(stage));
    let where_to_look =
        destination.and_then(|it| it.presentation.where_to_look(context.viewer.language, reference.as_str(), &sent));
    let can_look = case.context().policy(stage).is_some_and(|policy| policy.lookup.is_some());
    context.viewer.show(&ResolvePage {
        page: &context.viewer,
        sheet: context.sheet(),
        context,
        reference: Some(reference).filter(|it| where_to_look.is_none() || sent.to_string().contains(it.as_str())),
        first_sent: stage.sends().find(|send| !is_presumed(send)).map(|send| send.started_at),
        presumed_at: stage.sends().rfind(|send| is_presumed(send)).map(|send| send.started_at),
        is_mail: stage.channel == Channel::Smtp,
        can_look,
        needs_id: needs_id(context.case(), context.stage()),
        preview: version.filter(|_| !can_look && where_to_look.is_some()).map(|it| Preview::new(case, it)),
        where_to_look,
        link: destination.and_then(|it| it.link(None, &sent)),
        holder: context.record_holder.as_ref().map(|holder| Case::new(&context.viewer, &context.app.config, holder)),
        findings: findings
            .into_iter()
            .filter(is_offered)
            .map(|(name, finding)| (name, hint(name), lock(finding)))
            .collect(),
        kept: KeptInputs::of(context),
    })
}

/// Later stages may quote a record's id. Where a person may see none, the note is the evidence.
pub fn needs_id(case: Case, stage: &Stage) -> bool {
    let hides_ids =
        |it: &Destination| !it.gives_ids() || it.policy.lookup.is_none() && it.presentation.says_where_to_look();
    stage.channel != Channel::Smtp && !case.destination_of(stage).is_some_and(hides_ids)
}

pub fn is_odd_id(id: &str) -> bool {
    id.len() > LONGEST_ID || id.contains(char::is_control)
}

pub fn read(context: &ActionContext) -> Result<Submission, FieldProblem> {
    let external_id = context.typed("external_id");
    let finding = match (context.typed("finding"), external_id) {
        (Some("applied"), Some(id)) if is_odd_id(id) => {
            return Err(context.problem("external_id", "problem-odd-id"));
        }
        (Some("applied"), None) if needs_id(context.case(), context.stage()) => {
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
