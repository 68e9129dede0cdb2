//! The one function that changes an operation.

use super::{
    AccountName, Act, Action, Actor, Ask, Attempt, AttemptId, AttemptKind, Authorship, Cause, Command, Content,
    Context, Delivery, Deviation, Freed, Gap, Hold, LookupResult, Operation, Outcome, Protection, Question, Reason,
    Recipient, Refusal, Review, Round, SendResult, Stage, Step, Version,
    approval::enlist,
    guard::{Guard, guarded},
    next_step,
    permit::may_send,
};
use crate::permit::permit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    pub operation: Operation,
    /// The linked operations that changed with it.
    pub linked: Vec<Operation>,
    /// The attempt that was opened, and its stage. Once this is committed, it buys one call.
    pub call: Option<(usize, AttemptId)>,
    /// A new version's stage and content.
    pub content: Option<(usize, Content)>,
    /// A reissued or split-off operation.
    pub offspring: Option<Operation>,
}

/// What `operation` becomes under `command`, or why it stays as it is.
///
/// `linked` are the other operations that are locked with it: those that [`next_to_lock`](super::next_to_lock) names,
/// and any that hold the command's [`claimed_record`](Command::claimed_record).
pub fn decide(
    operation: &Operation,
    linked: &[&Operation],
    command: Command,
    context: &Context,
) -> Result<Decision, Refusal> {
    let mut change = Change::of(operation, linked, context);
    let before = change.decision.operation.clone();
    let mut asked = None;
    let brings_data = matches!(command, Command::Dispute { .. } | Command::Reported(_) | Command::Ask { .. });
    match command {
        Command::Advance => change.advance()?,
        Command::Rendered { stage, content, deviation } => change.rendered(stage, content, deviation)?,
        Command::Dispute { event, fingerprint } => change.dispute(event, fingerprint),
        Command::NextConflict { event, fingerprint } => change.next_conflict(event, fingerprint)?,
        Command::HeldContact { contact } => change.held_contact(contact),
        Command::NeverMade { attempt } => change.never_made(&attempt)?,
        Command::SendEnded { attempt, result } => change.send_ended(&attempt, result)?,
        Command::LookupEnded { attempt, result } => change.lookup_ended(&attempt, result)?,
        Command::Checked { attempt, result, finding } => {
            asked = Some((change.checked(&attempt, result, finding)?, Action::Resolve));
        }
        Command::Reported(report) => change.reported(&report)?,
        Command::Compare { stage } => change.compare(&stage)?,
        Command::FlagMissing { stage } => change.flag_missing(&stage)?,
        Command::Erase(erasure) => change.erase(erasure)?,
        Command::CatchUp => return Ok(change.decision),
        Command::Disown { account } => change.disown(&account),
        Command::Ask { actor, revision, request } => {
            check_ask(&before, &actor, revision, &request, context)?;
            asked = Some((actor.clone(), request.action()));
            change.ask(&actor, request)?;
        }
    }
    change.stop_reissues_of_proven_stages(&before);
    change.tidy();
    let Change { mut decision, routine, .. } = change;
    decision.operation.data_since_erasure |= decision.operation.erased && brings_data;
    let itself = (!routine && decision.operation != before).then_some(&mut decision.operation);
    for changed in itself.into_iter().chain(&mut decision.linked) {
        changed.revision += 1;
        if let Some((actor, action)) = asked.clone() {
            changed.last_act = Some(Act { actor, action, at: context.now, revision: changed.revision });
        }
    }
    Ok(decision)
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

/// A decision in the making.
pub(super) struct Change<'a> {
    pub decision: Decision,
    pub linked: &'a [&'a Operation],
    pub context: &'a Context<'a>,
    /// Nothing changed that could alter a person's decision, so open forms stay good.
    pub routine: bool,
}

impl<'a> Change<'a> {
    pub fn of(operation: &Operation, linked: &'a [&'a Operation], context: &'a Context<'a>) -> Self {
        let mut operation = operation.clone();
        operation.catch_up(context);
        let decision = Decision { operation, linked: Vec::new(), call: None, content: None, offspring: None };
        Self { decision, linked, context, routine: false }
    }

    pub fn operation(&mut self) -> &mut Operation {
        &mut self.decision.operation
    }

    pub fn stage(&mut self, at: usize) -> &mut Stage {
        &mut self.decision.operation.stages[at]
    }

    pub fn stage_named(&self, name: &str) -> Result<usize, Refusal> {
        self.decision.operation.stage_index(name).ok_or(Refusal::NoSuchStage)
    }

    fn advance(&mut self) -> Result<(), Refusal> {
        let now = self.context.now;
        let step = next_step(&self.decision.operation, self.context);
        let (Some(at), true) = (step.stage(), step.due(now).is_some_and(|due| due <= now)) else { return Ok(()) };
        let paused = self.context.is_paused(&self.decision.operation.stages[at].destination);
        match step {
            Step::Expire { .. } => self.expire(at)?,
            Step::Presume { .. } => self.presume(at)?,
            Step::Hold { reason, .. } => self.hold(at, reason),
            Step::Send { .. } | Step::Lookup { .. } | Step::AwaitCaller { .. } if paused => {}
            Step::Send { .. } => self.open_send(at, &Actor::Worker)?,
            Step::Lookup { .. } => {
                self.routine = true;
                self.stage(at).round.lookups += 1;
                self.open_lookup(at, &Actor::Worker)?;
            }
            Step::AwaitCaller { reason, .. } => self.hold(at, reason),
            Step::Render { .. } | Step::AwaitApproval { .. } | Step::Rest => {}
        }
        Ok(())
    }

    fn expire(&mut self, at: usize) -> Result<(), Refusal> {
        let open = self.stage(at).open_attempt().ok_or(Refusal::NoSuchAttempt)?.clone();
        let detail = String::new();
        match open.kind {
            AttemptKind::Send if guarded(Guard::ExpiryIsUnknown) => {
                self.send_ended(&open.id, SendResult::Unknown { cause: Cause::Expired, detail })
            }
            AttemptKind::Send => {
                self.send_ended(&open.id, SendResult::NotApplied { cause: Cause::Expired, detail, retry_after: None })
            }
            _ => {
                self.routine = true;
                self.close_lookup(at, &open.id, &LookupResult::Inconclusive { detail }, Some(Cause::Expired));
                Ok(())
            }
        }
    }

    fn rendered(&mut self, at: usize, content: Result<Content, Gap>, deviation: Deviation) -> Result<(), Refusal> {
        let now = self.context.now;
        let name = self.operation().stages.get(at).ok_or(Refusal::NoSuchStage)?.name.clone();
        match content {
            Err(gap) => {
                let question = Question::MissingData { stage: name, gap };
                self.operation().reviews.push(Review { question, since: now });
            }
            Ok(_) if next_step(&self.decision.operation, self.context) != (Step::Render { stage: at }) => {
                return Err(Refusal::NotReached);
            }
            Ok(content) => {
                let operation = self.operation();
                let typists: Vec<_> = operation.correction.iter().flat_map(|it| it.authors()).cloned().collect();
                // What one person typed is an edit like any other. So is the address of an event that they split off.
                let is_edit =
                    deviation == Deviation::Recipients || deviation == Deviation::Content && operation.has_typed_data();
                let stage = self.stage(at);
                stage.outdated = false;
                stage.approval_imposed |= is_edit && guarded(Guard::SuppliedDataNeedsApproval);
                self.new_version(at, content, typists.last().cloned().map_or(Actor::Worker, Actor::Person), typists);
            }
        }
        Ok(())
    }

    /// Identical content is no new version. Returns whether there is one. `people` also wrote part of it.
    pub fn new_version(&mut self, at: usize, content: Content, author: Actor, mut people: Vec<AccountName>) -> bool {
        let now = self.context.now;
        let digest = content.digest();
        let stage = self.stage(at);
        if stage.version.as_ref().is_some_and(|version| version.digest == digest) {
            return false;
        }
        let number = stage.version.as_ref().map_or(1, |version| version.number + 1);
        author.person().into_iter().for_each(|person| enlist(&mut people, person));
        let approved = stage.current_approval().map(|_| number - 1);
        let since = approved.or(stage.authorship.as_ref().map(|authorship| authorship.since)).unwrap_or(1);
        stage.authorship = (number > 1 || !people.is_empty()).then_some(Authorship { since, people });
        stage.version = Some(Version { number, digest, author, at: now });
        (stage.approval, stage.voided_approval) = (None, None);
        stage.round = Round { send_at: Some(now), ..Round::default() };
        stage.recipients = (content.recipients().into_iter())
            .map(|address| Recipient { address, delivery: Delivery::Unconfirmed })
            .collect();
        // These holds were about the old content.
        stage.hold.take_if(|hold| matches!(hold.reason, Reason::Rejected | Reason::Refused | Reason::RetriesExhausted));
        self.decision.content = Some((at, content));
        true
    }

    pub fn open_send(&mut self, at: usize, actor: &Actor) -> Result<(), Refusal> {
        let context = self.context;
        may_send(&self.decision.operation, at, context)?;
        let policy = context.policy(self.stage(at)).ok_or(Refusal::DestinationRemoved)?;
        let (protection, resend_of) = (policy.protection_of(self.stage(at)), self.supersede(at));
        let send = self.record(at, AttemptKind::Send, actor, None);
        send.deadline = policy.deadline(context.now);
        send.resend_of = resend_of;
        send.protection = protection;
        self.decision.call = Some((at, send.id.clone()));
        let round = &mut self.stage(at).round;
        *round = Round { sends: round.sends + 1, ..Round::default() };
        Ok(())
    }

    pub fn open_lookup(&mut self, at: usize, actor: &Actor) -> Result<(), Refusal> {
        let context = self.context;
        let policy = context.policy(self.stage(at)).ok_or(Refusal::DestinationRemoved)?;
        let protection = policy.protection_of(self.stage(at));
        let lookup = self.record(at, AttemptKind::Lookup, actor, None);
        lookup.protection = protection;
        lookup.deadline = policy.deadline(context.now);
        self.decision.call = Some((at, lookup.id.clone()));
        Ok(())
    }

    /// Frees the standing send's place for its successor, and returns the chain that the successor continues.
    pub fn supersede(&mut self, at: usize) -> Option<u32> {
        self.free_standing(at, Freed::Superseded).map(Attempt::chain)
    }

    pub fn free_standing(&mut self, at: usize, why: Freed) -> Option<&Attempt> {
        let standing = self.stage(at).attempts.iter_mut().find(|attempt| attempt.stands())?;
        standing.freed = Some(why);
        Some(standing)
    }

    /// Adds an attempt: an open one, or with `outcome` one that is over at once.
    pub fn record(&mut self, at: usize, kind: AttemptKind, actor: &Actor, outcome: Option<Outcome>) -> &mut Attempt {
        let Context { now, entropy, .. } = *self.context;
        let number = self.operation().attempts().map(|attempt| attempt.number).max().unwrap_or(0) + 1;
        let id = AttemptId::of(&self.operation().id, number, entropy);
        let stage = self.stage(at);
        stage.attempts.push_mut(Attempt {
            id,
            number,
            kind,
            actor: actor.clone(),
            version: stage.version.as_ref().map(|version| version.number),
            started_at: now,
            deadline: now,
            ended_at: outcome.map(|_| now),
            outcome,
            cause: None,
            late_outcome: None,
            freed: None,
            resend_of: None,
            protection: Protection::default(),
            external_id: None,
            detail: None,
        })
    }

    /// A possible duplicate is the worst news, so no other hold replaces it.
    pub fn hold(&mut self, at: usize, reason: Reason) {
        let now = self.context.now;
        let stage = self.stage(at);
        if stage.held_for() != Some(Reason::Doubled) {
            stage.hold = Some(Hold { reason, since: stage.hold.map_or(now, |hold| hold.since) });
        }
    }

    /// Draws the consequences that any change can have.
    fn tidy(&mut self) {
        let (context, operation) = (self.context, self.operation());
        if operation.has_ended() && !operation.is_held() {
            operation.handed_off = None;
        }
        if let Some(at) = operation.current_stage().filter(|_| operation.on_probation) {
            operation.stages[at].approval_imposed = true;
        }
        let waits_for_people = operation.is_held() || operation.handed_off.is_some();
        for stage in operation.stages.iter_mut().filter(|_| !operation.cancelled) {
            stage.review_approval(context);
            // People take their time, so the look-up would no longer be just before the send.
            stage.round.last_lookup_at.take_if(|_| waits_for_people);
        }
        let unsent: Vec<_> = operation.stages.iter().filter(|it| !it.is_settled()).map(|it| it.name.clone()).collect();
        operation.reviews.retain(|review| match &review.question {
            Question::MissingData { stage, .. } => unsent.contains(stage),
            _ => true,
        });
    }
}
