//! A decision in the making, and the small changes that every rule is made of.

use super::{
    AccountName, Actor, Attempt, AttemptId, AttemptKind, Authorship, Content, Context, Delivery, Freed, Hold,
    Operation, Outcome, Protection, Reason, Recipient, Refusal, Round, Stage, Version, approving::enlist,
    permit::may_send,
};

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
    /// The parts that a listing made or changed, each with the content of its new version.
    pub parts: Vec<(Operation, Option<(usize, Content)>)>,
    /// The requests that it took parts over from. They end up in `linked`.
    pub(super) former_leads: Vec<Operation>,
}

/// A decision in the making.
pub(super) struct DecisionBuilder<'a> {
    pub decision: Decision,
    pub linked: &'a [&'a Operation],
    pub context: &'a Context<'a>,
    /// Nothing changed that could alter a person's decision, so open forms stay good.
    pub routine: bool,
}

impl<'a> DecisionBuilder<'a> {
    pub fn of(operation: &Operation, linked: &'a [&'a Operation], context: &'a Context<'a>) -> Self {
        let mut operation = operation.clone();
        operation.catch_up(context);
        let decision = Decision {
            operation,
            linked: Vec::new(),
            call: None,
            content: None,
            offspring: None,
            parts: Vec::new(),
            former_leads: Vec::new(),
        };
        let mut change = Self { decision, linked, context, routine: false };
        if let Some(orders) = change.lead().and_then(|(lead, at)| lead.orders(at)) {
            change.follow(&orders);
        }
        change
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
}
