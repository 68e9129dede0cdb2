//! What is known about an operation, and the next safe step, in a sentence each.

use crate::web::console::shell::Page;
use chrono::TimeDelta;
use definition::MOST_ITEMS;
use messages::Text;
use rules::{
    Action::{self, *},
    Attempt, AttemptKind, Cause, Channel, Delivery, Gap, Outcome, Parts, Question, Reason, Relation, Stage, Standing,
    Step, next_step,
};

use super::{Button, Case};
use crate::web::console::shell::{Badged, Tone};

pub struct Story<'a> {
    pub tone: Tone,
    pub what: Text,
    pub next: Option<Text>,
    /// The destination's own words.
    pub quote: Option<&'a str>,
    /// What this person can press, the best first.
    pub buttons: Vec<Button<'a>>,
    /// Where the buttons are instead: with a stage's items, its shared effect, or a part's request.
    pub link: Option<(String, Text)>,
}

/// The keys of the two sentences, after `story-` and `next-`, and the actions that they speak of.
struct StoryKeys(&'static str, &'static str, &'static [Action]);

const NOTHING: &str = "";
/// From this on, a wait that the destination asked for is told with its end.
const LONG_WAIT: TimeDelta = TimeDelta::minutes(1);

impl<'a> Case<'a> {
    pub fn story(&self) -> Story<'a> {
        let step = next_step(&self.operation, &self.context());
        let doubted = self.operation.stages.iter().position(|stage| stage.doubt().is_some());
        let at = self.status.stage.or(step.stage()).or(doubted);
        let in_parts = at.filter(|at| self.stage(*at).parts.is_some() && self.stage(*at).hold.is_none());
        let in_parts = in_parts.filter(|_| self.status.stage.is_some());
        let StoryKeys(what, next, actions) = match (self.status.reason, at) {
            (Some(_), Some(at)) if in_parts.is_some() => self.plot_of_held_parts(at),
            (Some(reason), _) => self.plot_of_hold(reason, at),
            (None, Some(at)) if !self.operation.has_ended() => self.plot_under_way(at, step),
            (None, _) => self.plot_of_ending(),
        };
        let may_be_mended = self.may_be_mended();
        let next = if may_be_mended { "prepare-again" } else { next };
        let actions = may_be_mended.then_some(&Action::PrepareAgain).into_iter().chain(actions);
        let on_stage = |action: &Action| match action {
            Decide | Reissue | Cancel | Release | Acknowledge => None,
            Redraft => self.models_behind(at?).next_back(),
            Action::PrepareAgain => self.operation.current_stage(),
            _ => self.stage_lacking_field().filter(|_| self.status.stage.is_none()).or(at),
        };
        let offered = actions.map(|action| self.button(*action, on_stage(action)));
        let mut buttons: Vec<_> = offered.filter(|button| button.locked.is_none()).collect();
        if let Some(best) = buttons.first_mut().filter(|_| !self.status.state.is_finished()) {
            best.primary = true;
        }
        let tone = match self.status.reason {
            Some(Reason::Doubled | Reason::Contradicted | Reason::Bounced) => Tone::Bad,
            None if doubted.is_some() && self.operation.has_ended() => Tone::Doubt,
            _ => self.status.state.look().2,
        };
        let stage = at.map(|at| self.stage(at));
        let quoted = stage.filter(|it| !it.is_confirmed() && !matches!(self.status.reason, Some(Reason::Rejected)));
        let is_call = |it: &&Attempt| it.is_send() || it.kind == AttemptKind::Read;
        let answer =
            quoted.and_then(|stage| stage.attempts.iter().rfind(is_call).filter(|it| is_of_current(stage, it)));
        let answer = answer.filter(|send| {
            matches!(send.cause, Some(Cause::Refused | Cause::Deferred | Cause::Unreachable | Cause::UnfitAnswer))
        });
        Story {
            tone,
            what: self.fill(self.viewer.word("story", what), stage, step),
            next: (next != NOTHING).then(|| self.fill(self.viewer.word("next", next), stage, step)),
            quote: answer.filter(|_| self.operation.reviews.is_empty()).and_then(|send| send.detail.as_deref()),
            buttons,
            link: in_parts.map(|at| self.link_to_parts(at)).or_else(|| self.link_to_stopped_lead()),
        }
    }

    fn link_to_parts(&self, at: usize) -> (String, Text) {
        match self.stage(at).shared_part() {
            Some(part) => (format!("/operations/{part}"), self.viewer.t("shared-open")),
            None => (self.items_path(at), self.viewer.t("items-open")),
        }
    }

    fn link_to_stopped_lead(&self) -> Option<(String, Text)> {
        let part = self.operation.part.as_ref().filter(|part| part.stop.is_some() && !self.operation.has_ended())?;
        Some((format!("/operations/{}", part.lead), self.viewer.t("part-open-request")))
    }

    /// The stages of this operation that ask a model, and on whose answers the stage rests.
    pub fn models_behind(&self, at: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.stage(at).shape.models.iter().filter_map(|name| self.operation.stage_index(name.as_str()))
    }

    /// The stage that should have kept the field which the operation is held for.
    pub fn stage_lacking_field(&self) -> Option<usize> {
        let Gap::Absent { field } = self.gap()? else { return None };
        let mut steps = field.split(['.', '[', ']', '"', '\'']).filter(|step| !step.is_empty());
        let (root, name) = steps.next().zip(steps.next())?;
        self.operation.stage_index(name).filter(|at| root == "stages" && self.allows(FillIn, Some(*at)))
    }

    fn plot_of_held_parts(&self, at: usize) -> StoryKeys {
        match self.stage(at).shared_part() {
            Some(_) => StoryKeys("shared-held", "shared-held", &[]),
            None => StoryKeys("items-held", "items-held", &[]),
        }
    }

    fn plot_of_parts(&self, stage: &Stage) -> StoryKeys {
        match () {
            () if stage.has_part(Standing::AwaitingApproval) => StoryKeys("parts-await-approval", "approve", &[]),
            () if stage.shared_part().is_none() => StoryKeys("items-under-way", "wait", &[]),
            () if stage.has_part(Standing::Open) => StoryKeys("shared-under-way", "wait", &[]),
            () => StoryKeys("shared-awaited", "shared-awaited", &[]),
        }
    }

    fn plot_of_hold(&self, reason: Reason, at: Option<usize>) -> StoryKeys {
        let can = |action| self.allows(action, at);
        match (reason, at) {
            (Reason::OutcomeUnknown, Some(at)) => self.plot_of_doubt(at),
            (Reason::Doubled, Some(at)) if kept_record(self.stage(at)).is_some() => {
                StoryKeys("doubled", "keep-record", &[Acknowledge])
            }
            (Reason::Doubled, _) => StoryKeys("doubled", "doubled", &[Acknowledge]),
            (Reason::Contradicted, Some(at)) if self.stage(at).delivery() == Delivery::Unsent => {
                StoryKeys("unsent", "unsent", &[Reissue, Acknowledge])
            }
            (Reason::Contradicted, _) => StoryKeys("contradicted", "contradicted", &[Acknowledge, Verify]),
            (Reason::Refused | Reason::RetriesExhausted, Some(at)) if self.stage(at).shape.is_read => {
                StoryKeys("read-failed", "read-failed", &[Resume, FillIn, Resolve])
            }
            (Reason::Rejected, _) if self.operation.part.is_some() => {
                StoryKeys("rejected", "part-rejected", &[Edit, Resolve])
            }
            (Reason::Rejected, _) => StoryKeys("rejected", "rejected", &[Edit, Redraft, Cancel]),
            (Reason::Bounced, Some(at)) if self.stage(at).channel != Channel::Smtp => {
                StoryKeys("undelivered", "undelivered", &[Acknowledge, Reissue])
            }
            (Reason::Bounced, _) if self.operation.part.is_some() => {
                StoryKeys("bounced", "part-bounced", &[Acknowledge])
            }
            (Reason::MissingData, _) if self.stage_lacking_field().is_some() => {
                StoryKeys("lacks-field", "lacks-field", &[FillIn, Verify, Decide])
            }
            (Reason::Bounced, _) => StoryKeys("bounced", "bounced", &[Reissue, Acknowledge]),
            (Reason::Unclaimed, _) => StoryKeys("unclaimed", "unclaimed", &[Release]),
            (Reason::Refused, _) if can(Approve) => StoryKeys("refused", "approve-again", &[Approve, Edit]),
            (Reason::Refused, _) => StoryKeys("refused", "refused", &[Resume, Edit]),
            (Reason::RetriesExhausted, _) if can(Approve) => StoryKeys("exhausted", "approve-again", &[Approve]),
            (Reason::RetriesExhausted, _) => StoryKeys("exhausted", "exhausted", &[Resume]),
            (Reason::DestinationRemoved | Reason::WorkflowRemoved, _) if can(Resume) => {
                StoryKeys("configured-again", "resume", &[Resume])
            }
            (Reason::DestinationRemoved, _) => StoryKeys("destination-removed", "removed", &[Resolve, Cancel]),
            (Reason::WorkflowRemoved, _) => StoryKeys("workflow-removed", "removed", &[Resolve, Cancel]),
            (Reason::MissingData, _) if self.operation.undecided_conflicts() > 0 => StoryKeys(
                self.operation.reviews.first().map_or("queued", |it| plot_of_question(&it.question).0),
                "sent-since",
                &[Decide],
            ),
            _ => self
                .operation
                .reviews
                .first()
                .map_or(StoryKeys("queued", "wait", &[]), |it| plot_of_question(&it.question)),
        }
    }

    /// What a question at intake is about.
    pub fn question(&self, question: &Question) -> Text {
        self.fill(self.viewer.word("story", plot_of_question(question).0), None, Step::Rest)
    }

    fn plot_of_doubt(&self, at: usize) -> StoryKeys {
        let stage = self.stage(at);
        let is_answered_search =
            |it: &Attempt| it.kind == AttemptKind::Lookup && it.outcome != Some(Outcome::Inconclusive);
        let looked = stage.attempts.last().is_some_and(|it| is_answered_search(it) && it.actor.person().is_some());
        let (next, actions): (_, &[_]) = match stage.channel {
            _ if self.allows(Resume, Some(at)) => ("protected", &[Resume, Verify]),
            _ if self.allows(Verify, Some(at)) && !looked => ("verify", &[Verify, Resolve]),
            Channel::Smtp => ("mail-log", &[Resolve]),
            _ if self.destination_of(stage).is_some_and(|it| it.message_receipts().is_some()) => ("report", &[Resolve]),
            _ => ("look-yourself", &[Resolve]),
        };
        StoryKeys(doubt_of(stage), next, actions)
    }

    fn plot_under_way(&self, at: usize, step: Step) -> StoryKeys {
        let stage = self.stage(at);
        let (handed_off, in_doubt) = (self.operation.handed_off.is_some(), stage.doubt().is_some());
        let calls = step.makes_call() || matches!(step, Step::AwaitCaller { .. });
        match step {
            Step::Expire { .. } if stage.open_attempt().is_some_and(|it| it.is_send()) => {
                StoryKeys("sending", "wait", &[])
            }
            Step::Expire { .. } if stage.shape.is_read => StoryKeys("reading", "wait", &[]),
            Step::Expire { .. } => StoryKeys("looking", "wait", &[]),
            _ if handed_off && in_doubt => self.plot_of_doubt(at),
            _ if handed_off => StoryKeys("handed-off", "release", &[Release]),
            Step::Rest if self.operation.stop().is_some() => StoryKeys("request-stopped", "request-stopped", &[]),
            Step::Wait { .. } => StoryKeys("waiting", "waiting", &[SendNow, Cancel]),
            Step::AwaitParts { .. } => self.plot_of_parts(stage),
            _ if calls && self.context().is_paused(&stage.destination) => StoryKeys("paused", "paused", &[]),
            _ if step.makes_call() && self.context().is_resting(&stage.destination) => {
                StoryKeys(if in_doubt { doubt_of(stage) } else { "resting" }, "resting", &[])
            }
            Step::AwaitApproval { .. } if stage.current_approval().is_some() => {
                StoryKeys("lapsed", "approve", &[Approve])
            }
            Step::AwaitApproval { .. } if stage.voided_approval.is_some() => StoryKeys("voided", "approve", &[Approve]),
            Step::AwaitApproval { .. } => StoryKeys("awaiting-approval", "approve", &[Approve]),
            _ if step.makes_call()
                && !in_doubt
                && stage.was_deferred()
                && step.due(self.now()) > Some(self.now() + LONG_WAIT) =>
            {
                StoryKeys("put-off", "put-off", &[])
            }
            Step::Lookup { .. } if !in_doubt => StoryKeys("last-lookup", "will-look", &[]),
            Step::Lookup { .. } => StoryKeys(doubt_of(stage), "will-look", &[]),
            Step::Send { .. } if in_doubt => StoryKeys(doubt_of(stage), "will-resend", &[]),
            Step::Send { .. } if stage.round.sends > 0 => StoryKeys("retrying", "will-retry", &[]),
            Step::Read { .. } if stage.round.sends > 0 => StoryKeys("read-retrying", "will-retry", &[]),
            Step::AwaitCaller { .. } => StoryKeys("awaiting-caller", "caller", &[]),
            _ => StoryKeys("queued", "wait", &[]),
        }
    }

    fn plot_of_ending(&self) -> StoryKeys {
        let operation = &self.operation;
        let mails = || operation.stages.iter().filter(|it| it.channel == Channel::Smtp && !it.recipients.is_empty());
        let what = match () {
            () if operation.stages.iter().any(|stage| stage.has_part(Standing::InDoubt)) => "ended-with-part-in-doubt",
            () if operation.part.as_ref().is_some_and(|part| part.is_dropped) && operation.cancelled => "dropped",
            () if operation.has_doubt() => return StoryKeys("ended-in-doubt", "ended-in-doubt", &[Resolve, Verify]),
            () if operation.linked(Relation::ReissuedAs).is_some() => "reissued",
            () if operation.linked(Relation::CopyOf).is_some() => "copy",
            () if operation.cancelled => "cancelled",
            () if operation.stages.iter().any(|it| it.is_skipped() || it.has_part(Standing::Skipped)) => {
                "completed-skipping"
            }
            () if mails().any(|mail| mail.delivery() == Delivery::Bounced) => "completed-bounced",
            () if operation.stages.iter().any(|it| it.delivery().is_failure()) => "completed-failing",
            () if mails().any(is_on_word_alone) => "completed-on-word",
            () if mails().any(|mail| mail.delivery() != Delivery::Delivered) => "completed-undelivered",
            () if operation.stages.iter().any(Stage::is_left_out) => "completed-leaving-out",
            () => "completed",
        };
        StoryKeys(what, NOTHING, &[])
    }

    fn gap(&self) -> Option<&'a Gap> {
        self.snapshot.operation.reviews.iter().find_map(|review| match &review.question {
            Question::MissingData { gap, .. } => Some(gap),
            _ => None,
        })
    }

    /// Every sentence is offered every fact, and uses those that it needs.
    fn fill(&self, text: Text, stage: Option<&Stage>, step: Step) -> Text {
        let page = self.viewer;
        let due = step.due(self.now()).filter(|due| (*due - page.now).num_seconds() > 0);
        let text = text.with("when", due.map_or_else(|| page.t("time-soon"), |due| page.relative(&due)));
        let text = text.with("until", due.map_or_else(|| page.t("time-soon"), |due| page.time(&due)));
        let text =
            text.with("owner", self.owner()).with("field", self.gap().map_or("", field_of)).with("limit", MOST_ITEMS);
        let Some(stage) = stage else { return text };
        let bounced = stage.recipients.iter().filter(|it| it.delivery == Delivery::Bounced);
        let parts = stage.parts.as_deref();
        text.with("stage", &stage.name)
            .with("time", stage.wait.map_or_else(|| page.t("time-soon"), |wait| page.time(&wait.until)))
            .with("total", parts.map_or(0, |parts| parts.total))
            .with("done", parts.map_or(0, Parts::done))
            .with("count", parts.iter().flat_map(|parts| parts.counts.held()).map(|(_, count)| count).sum::<u32>())
            .with("destination", &stage.destination)
            .with("record", kept_record(stage).unwrap_or_default())
            .with(
                "tries",
                stage
                    .sends()
                    .filter(|it| it.final_outcome() == Some(Outcome::NotApplied) && is_of_current(stage, it))
                    .count(),
            )
            .with("addresses", bounced.map(|it| it.address.as_str()).collect::<Vec<_>>().join(", "))
    }
}

fn plot_of_question(question: &Question) -> StoryKeys {
    match question {
        Question::Conflict { .. } => StoryKeys("conflict", "conflict", &[Decide]),
        Question::NoKey => StoryKeys("no-key", "twins", &[Decide]),
        Question::SimilarKey { .. } => StoryKeys("similar-key", "twins", &[Decide]),
        Question::MissingData { gap: Gap::Absent { field }, .. } if field.starts_with("stages") => {
            StoryKeys("needs-earlier", "needs-earlier", &[Cancel, Decide])
        }
        Question::MissingData { gap: Gap::Absent { .. }, .. } => StoryKeys("absent", "supply", &[Decide]),
        Question::MissingData { gap: Gap::InvalidAddress { .. }, .. } => {
            StoryKeys("invalid-address", "supply", &[Decide])
        }
        Question::MissingData { gap: Gap::NotANumber { .. }, .. } => StoryKeys("not-a-number", "supply", &[Decide]),
        Question::MissingData { gap: Gap::NotATime { .. }, .. } => StoryKeys("not-a-time", "supply", &[Decide]),
        Question::MissingData { gap: Gap::SameKey { .. }, .. } => StoryKeys("same-key", "supply", &[Decide]),
        Question::MissingData { gap: Gap::TooManyItems { .. }, .. } => {
            StoryKeys("too-many-items", "too-many-items", &[Cancel])
        }
        Question::MissingData { gap: Gap::ItemsMoved, .. } => {
            StoryKeys("items-moved", "items-moved", &[Decide, Cancel])
        }
        Question::MissingData { gap: Gap::SharedElsewhere { .. }, .. } => {
            StoryKeys("shared-elsewhere", "shared-elsewhere", &[Decide])
        }
        Question::MissingData { gap, .. } if gap.field() == Some("attachments") => {
            StoryKeys("attachments", "mend", &[Decide])
        }
        Question::MissingData { .. } => StoryKeys("unrenderable", "mend", &[Decide]),
    }
}

/// Of a doubled stage's records, the one that later stages quote. A mail leaves none to keep or remove.
pub fn kept_record(stage: &Stage) -> Option<&str> {
    stage.external_id().filter(|_| stage.held_for() == Some(Reason::Doubled) && stage.channel != Channel::Smtp)
}

/// What was said of an older version is not about the content that is there now.
pub fn is_of_current(stage: &Stage, call: &Attempt) -> bool {
    call.version == stage.version.as_ref().map(|version| version.number)
}

/// Of a mail: a person said that it was sent, and no server has.
pub fn is_on_word_alone(stage: &Stage) -> bool {
    let is_attested = stage.confirmation().is_some_and(|it| it.proof == rules::Proof::Person);
    is_attested && stage.acceptance.is_none() && stage.recipients.iter().all(|it| it.delivery == Delivery::Unconfirmed)
}

fn doubt_of(stage: &Stage) -> &'static str {
    match (stage.doubt().and_then(|send| send.cause), stage.channel) {
        (Some(Cause::Restored), _) => "unknown-restored",
        (Some(Cause::Duplicate), _) => "unknown-duplicate",
        (_, Channel::External) => "unknown-caller",
        (Some(Cause::Expired), _) => "unknown-interrupted",
        (_, Channel::Smtp) => "unknown-mail",
        (_, Channel::Http | Channel::Model) => "unknown-request",
    }
}

/// The field as it is named in the event, where a template says `event.contact.email`.
pub fn field_of(gap: &Gap) -> &str {
    let field = gap.field().unwrap_or_default();
    field.strip_prefix("event.").unwrap_or(field)
}

/// What a template cannot do with some data, without saying whether the template or the data is at fault.
pub fn gap_in_words(page: &Page, gap: &Gap) -> Text {
    let field = gap.field().unwrap_or_default();
    match gap {
        Gap::Absent { .. } => page.t("gap-absent"),
        Gap::InvalidAddress { .. } => page.t("gap-address"),
        Gap::NotANumber { .. } => page.t("gap-number"),
        Gap::NotATime { .. } => page.t("gap-time"),
        Gap::SameKey { .. } => page.t("gap-same-key"),
        Gap::TooManyItems { limit, .. } => page.t("gap-too-many").with("limit", limit),
        Gap::Unrenderable { problem, .. } => page.t("gap-unrenderable").with("problem", problem),
        Gap::ItemsMoved => page.t("gap-items-moved"),
        Gap::SharedElsewhere { destination } => page.t("gap-shared-elsewhere").with("destination", destination),
    }
    .with("field", field)
}
