//! One state of the model: our record, the calls under way, and the truth that the record is judged against.

use crate::{Outage, OutageKind, Outages};
use std::collections::BTreeSet;

use super::{
    explore::{Broken, require},
    scenario::{Deed, SECOND, Scenario},
};
use crate::*;

/// A crash needs no move: it is a call that is never moved again. A frozen process is one that is moved late.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    Tick,
    /// Any worker takes the next step. The door's lock puts all of them in some order.
    Advance,
    /// An outside caller asks for the stage.
    Reserve,
    /// The destination acts on this call, even if its sender has given up.
    Arrive(usize),
    /// A look-up reads an index that lags.
    ArriveLagging(usize),
    Refuse(usize, Cause),
    /// The sender stops waiting, or the reply is lost.
    TimeOut(usize),
    Record(usize),
    Do(Deed, usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Progress {
    Travelling,
    Saved,
    Duplicate,
    Seen(bool),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// None once its sender will record nothing more.
    pub attempt: Option<AttemptId>,
    pub stage: usize,
    pub is_send: bool,
    /// The version, if the request carries an idempotency key.
    pub key: Option<u32>,
    pub host: u8,
    /// A look-up that cannot see our reference.
    pub is_blind: bool,
    pub deadline: i64,
    pub progress: Progress,
}

/// What really happened to a stage, and what people really said.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Truth {
    /// The deadline of the send that made the effect.
    pub effect: Option<i64>,
    pub host: u8,
    pub key: Option<(u32, i64)>,
    pub corrected: bool,
    pub skipped: bool,
    pub needs_approval: bool,
    /// What an approver saw, and when.
    pub approved: Option<(Digest, i64)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct World {
    pub operation: Operation,
    pub second: i64,
    pub calls: Vec<Call>,
    pub truth: Vec<Truth>,
    pub deeds: u8,
    pub cancelled: bool,
    pub disputed: bool,
    pub paused: bool,
    pub resting: bool,
    pub declared: bool,
    pub backup: Option<Box<Operation>>,
    pub restores: u32,
    pub epoch: u32,
    pub host: u8,
    pub lookup_changed: bool,
    /// What has made the approver one whose word does not count.
    pub approver_lost: Option<Loss>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    Role,
    Team,
    Name,
}

pub const APPROVAL_SECONDS: i64 = 2;

pub fn content(text: &str) -> Content {
    Content::Request(Request { path: String::new(), body: text.to_owned() })
}

pub fn person(name: &str) -> Actor {
    Actor::Person(AccountName::new(name))
}

impl World {
    pub fn new(scenario: &Scenario) -> Self {
        let plan = |(at, approval): (usize, &bool)| StagePlan {
            name: StageName::new(at.to_string()),
            destination: DestinationName::new("d"),
            channel: scenario.policy.channel,
            template: Digest::new("t"),
            written_for: Some(SettingsId::of(&false.into())),
            planned_under: Some(SettingsId::of(&0.into())),
            approval: *approval,
            shape: Default::default(),
        };
        let opening = Opening {
            id: OperationId::new("op_0"),
            workflow: WorkflowId::new("w"),
            workflow_version: None,
            key: None,
            contact: None,
            owner: None,
            terms: ApprovalTerms { second_person: true, approval_valid_for: SECOND * APPROVAL_SECONDS as u32 },
            event: PayloadId::new("first"),
            fingerprint: None,
            stages: scenario.stages.iter().enumerate().map(plan).collect(),
        };
        let operation = Operation::open(opening, Time::UNIX_EPOCH, Epochs::default());
        Self {
            backup: scenario.deeds.contains(&Deed::Restore).then(|| Box::new(operation.clone())),
            operation,
            second: 0,
            calls: Vec::new(),
            truth: scenario.stages.iter().map(|it| Truth { needs_approval: *it, ..Truth::default() }).collect(),
            deeds: 0,
            cancelled: false,
            disputed: false,
            resting: false,
            paused: false,
            declared: !scenario.declared_later,
            restores: 0,
            epoch: 0,
            host: 0,
            lookup_changed: false,
            approver_lost: None,
        }
    }

    pub fn moves(&self, scenario: &Scenario) -> Vec<Move> {
        let mut moves = vec![Move::Advance];
        moves.extend((self.second < scenario.horizon).then_some(Move::Tick));
        moves.extend((scenario.policy.channel == Channel::External).then_some(Move::Reserve));
        for (at, call) in self.calls.iter().enumerate() {
            let awaited = call.attempt.is_some();
            match (&call.progress, call.is_send) {
                (Progress::Travelling, true) => {
                    moves.extend(self.can_arrive(call, scenario).then_some(Move::Arrive(at)));
                    let refusals = [Move::Refuse(at, Cause::Unreachable), Move::Refuse(at, Cause::Refused)];
                    moves.extend(refusals.into_iter().chain([Move::TimeOut(at)]).filter(|_| awaited));
                }
                (Progress::Travelling, false) => {
                    moves.push(Move::Arrive(at));
                    let lags =
                        |deadline| scenario.policy.protection.settles_within.is_none() || self.second <= deadline;
                    let may_lag = self.truth[call.stage].effect.is_some_and(lags) && !scenario.search_is_current;
                    moves.extend(may_lag.then_some(Move::ArriveLagging(at)));
                }
                (_, is_send) => {
                    moves.extend([Move::Record(at)].into_iter().chain(is_send.then_some(Move::TimeOut(at))))
                }
            }
        }
        for deed in scenario.deeds.iter().filter(|_| self.deeds < scenario.most_deeds) {
            moves.extend((0..self.truth.len()).map(|stage| Move::Do(*deed, stage)));
        }
        moves
    }

    /// The assumptions about time. With no protection, or a unique reference, a request may arrive whenever it likes.
    pub fn can_arrive(&self, call: &Call, scenario: &Scenario) -> bool {
        let Protection { idempotency_window, settles_within, .. } = scenario.policy.protection;
        idempotency_window.is_none() && settles_within.is_none() || self.second <= call.deadline
    }

    pub fn with_context<T>(&self, scenario: &Scenario, ask: impl FnOnce(&Context) -> T) -> T {
        let name = DestinationName::new("d");
        let protection = if self.declared { scenario.policy.protection } else { Protection::default() };
        let settings = SettingsIds {
            address: SettingsId::of(&self.host.into()),
            lookup: SettingsId::of(&self.lookup_changed.into()),
            protection: SettingsId::of(&(self.host * 2 + u8::from(self.lookup_changed)).into()),
        };
        let policies = Policies::from([(name.clone(), Policy { protection, settings, ..scenario.policy.clone() })]);
        let pauses =
            Pauses::from_iter(self.paused.then_some((name, Pause { paused: true, changed_at: Time::UNIX_EPOCH })));
        let outage = Outage { kind: OutageKind::Down, since: Time::UNIX_EPOCH, next_try_at: Time::UNIX_EPOCH };
        // A rest excuses hundreds of tries, of which the first few are enough to explore.
        let is_resting = self.resting && self.operation.attempts().count() < 3;
        let outages = Outages::from_iter(is_resting.then(|| (DestinationName::new("d"), outage)));
        let now = Time::UNIX_EPOCH + SECOND * self.second as u32;
        let mut access = Access { team: Some(TeamName::new("north")), ..Access::default() };
        if self.approver_lost == Some(Loss::Name) {
            access.approvers.insert(StageName::new("0"), [AccountName::new("anyone")].into());
        }
        let approver = match self.approver_lost {
            Some(Loss::Role) => Approver::Former,
            Some(Loss::Team) => Approver::Of(Teams::from_iter([TeamName::new("south")])),
            _ => Approver::Of(Teams::from_iter(access.team.clone())),
        };
        ask(&Context {
            outages: &outages,
            now,
            entropy: self.restores,
            policies: &policies,
            pauses: &pauses,
            epochs: Epochs { current: self.epoch, window: None },
            access: &access,
            approvers: &Approvers::from([(AccountName::new("approver"), approver)]),
            workflow_configured: true,
        })
    }

    /// The next state, or None if the rules refuse the move.
    pub fn after(&self, step: Move, scenario: &Scenario) -> Result<Option<Self>, Broken> {
        let mut next = self.clone();
        let command = match step {
            Move::Tick => {
                next.second += 1;
                None
            }
            Move::Advance => Some(next.next_command(scenario)),
            Move::Reserve => {
                let request = Ask::Reserve { stage: StageName::new("0") };
                Some(Command::Ask { actor: Actor::Token("caller".to_owned()), revision: None, request })
            }
            Move::Arrive(at) => next.arrive(at, scenario).map(|()| None)?,
            Move::ArriveLagging(at) => {
                next.calls[at].progress = Progress::Seen(false);
                None
            }
            Move::Refuse(..) | Move::TimeOut(_) | Move::Record(_) => next.answer(step),
            Move::Do(deed, stage) => match next.attempt_deed(deed, stage, scenario) {
                Some(command) => command,
                None => return Ok(None),
            },
        };
        if let Some(command) = command {
            let Ok(decision) = next.with_context(scenario, |context| decide(&next.operation, &[], command, context))
            else {
                return Ok(None);
            };
            let is_prepared = matches!(step, Move::Do(Deed::PrepareAgain | Deed::PrepareAlike, _));
            let has_unseen_effect = self
                .operation
                .stages
                .iter()
                .zip(&self.truth)
                .any(|(stage, truth)| truth.effect.is_some() && !stage.is_settled());
            require(!is_prepared || !has_unseen_effect, "a stage prepared again after it took effect")?;
            next.operation = decision.operation;
            if let Some((stage, attempt)) = decision.call {
                next.begin_call(stage, attempt)?;
            }
        }
        let calls = std::mem::take(&mut next.calls).into_iter();
        let matters = |it: &Call| {
            it.attempt.is_some() || it.is_send && it.progress == Progress::Travelling && next.can_arrive(it, scenario)
        };
        next.calls = calls.filter(matters).collect();
        next.check().map(|()| Some(next))
    }

    fn next_command(&self, scenario: &Scenario) -> Command {
        match self.with_context(scenario, |context| next_step(&self.operation, context)) {
            Step::Render { stage } if self.operation.stages[stage].template.as_str() == "mended" => {
                Command::Rendered { stage, prepared: Ok(Prepared::One(Draft::plain(content("mended")))) }
            }
            Step::Render { stage } => Command::Rendered {
                stage,
                prepared: Ok(Prepared::One(Draft::plain(content(self.operation.payload().as_str())))),
            },
            _ => Command::Advance,
        }
    }

    fn arrive(&mut self, at: usize, scenario: &Scenario) -> Result<(), Broken> {
        let (call, protection) = (&mut self.calls[at], scenario.policy.protection);
        let truth = &mut self.truth[call.stage];
        let window = protection.idempotency_window.unwrap_or_default().as_secs() as i64;
        let is_there = truth.effect.is_some() && truth.host == call.host;
        let replayed = truth.key.is_some_and(|(key, since)| Some(key) == call.key && self.second < since + window);
        call.progress = match truth.effect {
            _ if !call.is_send => Progress::Seen(is_there && !call.is_blind),
            Some(_) if is_there && replayed => Progress::Saved,
            Some(_) if is_there && protection.unique_reference => Progress::Duplicate,
            Some(_) => return Err("a second effect for one stage"),
            None => {
                (truth.effect, truth.key) = (Some(call.deadline), call.key.map(|key| (key, self.second)));
                truth.host = call.host;
                Progress::Saved
            }
        };
        Ok(())
    }

    fn answer(&mut self, step: Move) -> Option<Command> {
        let (Move::Refuse(at, _) | Move::TimeOut(at) | Move::Record(at)) = step else { return None };
        let call = &mut self.calls[at];
        let (attempt, detail, external_id) = (call.attempt.take()?, String::new(), "1".to_owned());
        let result = match (step, &call.progress) {
            (_, Progress::Seen(found)) => {
                let result = if *found { LookupResult::found(external_id) } else { LookupResult::Absent };
                return Some(Command::LookupEnded { attempt, result });
            }
            (Move::Refuse(_, cause), _) => {
                self.calls.remove(at);
                SendResult::NotApplied { cause, detail, retry_after: None }
            }
            (Move::TimeOut(_), _) => SendResult::Unknown { cause: Cause::NoReply, detail },
            (_, Progress::Duplicate) => SendResult::Unknown { cause: Cause::Duplicate, detail },
            _ => SendResult::confirmed(Some(external_id)),
        };
        Some(Command::SendEnded { attempt, result })
    }

    fn begin_call(&mut self, at: usize, id: AttemptId) -> Result<(), Broken> {
        let stage = &self.operation.stages[at];
        let attempt = stage.attempt(&id).ok_or("a call with no attempt")?;
        if attempt.is_send() {
            let truth = &self.truth[at];
            let is_done = |earlier: &Truth| earlier.effect.is_some() || earlier.skipped;
            require(self.truth[..at].iter().all(is_done), "a stage sent before its predecessor")?;
            let approved = truth.approved.as_ref().filter(|(_, second)| self.second < second + APPROVAL_SECONDS);
            let is_approved =
                approved.is_some_and(|(seen, _)| stage.version.as_ref().is_some_and(|it| it.digest == *seen));
            require(is_approved || !truth.needs_approval, "content sent without a valid approval")?;
            let is_outdated =
                truth.corrected && stage.version.as_ref().is_some_and(|it| it.digest == content("first").digest());
            require(!is_outdated || attempt.resend_of.is_some(), "content sent from data that was corrected")?;
            require(!self.cancelled && !truth.skipped, "a send after a cancel or a skip")?;
            require(!self.disputed, "a send while a conflict is undecided")?;
            require(!self.paused, "a send to a paused destination")?;
        }
        self.calls.push(Call {
            stage: at,
            is_send: attempt.is_send(),
            key: attempt.protection.idempotency_window.and(attempt.version),
            host: self.host,
            is_blind: self.lookup_changed,
            deadline: attempt.deadline.timestamp(),
            progress: Progress::Travelling,
            attempt: Some(id),
        });
        Ok(())
    }

    fn check(&self) -> Result<(), Broken> {
        for (stage, truth) in self.operation.stages.iter().zip(&self.truth) {
            require(stage.attempts.iter().filter(|it| it.is_open()).count() <= 1, "two open attempts")?;
            require(stage.sends().filter(|it| it.stands()).count() <= 1, "two standing sends")?;
            require(!stage.is_confirmed() || truth.effect.is_some(), "a stage confirmed with no effect")?;
            let is_alarm = stage.held_for().is_some_and(Reason::is_acknowledgeable);
            require(!is_alarm, "a false alarm of a duplicate or a contradiction")?;
        }
        Ok(())
    }

    /// Every process has crashed, and the pause is over: only a fresh worker is left.
    pub fn abandoned(mut self) -> Self {
        self.calls.clear();
        Self { paused: false, resting: false, deeds: 0, backup: None, ..self }
    }

    /// The same for states that differ only in what no rule reads.
    pub fn essence(&self) -> Self {
        let mut essence = self.clone();
        let awaited: BTreeSet<_> = self.calls.iter().filter_map(|call| call.attempt.as_ref()).collect();
        for operation in [&mut essence.operation].into_iter().chain(essence.backup.as_deref_mut()) {
            (operation.revision, operation.last_act) = (0, None);
            operation.handed_off = operation.handed_off.and(Some(Time::UNIX_EPOCH));
            operation.reviews.iter_mut().for_each(|review| review.since = Time::UNIX_EPOCH);
            operation.stages.iter_mut().for_each(|stage| forget_history(stage, &awaited));
        }
        essence
    }
}

fn forget_history(stage: &mut Stage, awaited: &BTreeSet<&AttemptId>) {
    let zero = Time::UNIX_EPOCH;
    stage.version.iter_mut().for_each(|version| version.at = zero);
    stage.hold.iter_mut().for_each(|hold| hold.since = zero);
    if let crate::Settlement::Confirmed { confirmation, .. } = &mut stage.settlement {
        confirmation.at = zero;
    }
    // Unless the destination asked for a wait, these are in the past. Only a caller's `claim_within` counts from one.
    let was_deferred = stage.attempts.iter().any(|it| it.cause == Some(Cause::Deferred));
    stage.round.lookup_at = stage.round.lookup_at.filter(|_| was_deferred);
    // So does a last look-up.
    let counts = was_deferred || stage.channel == Channel::External || stage.attested_by.is_some();
    stage.round.send_at = stage.round.send_at.filter(|_| counts);
    stage.voided_approval = None;
    for attempt in &mut stage.attempts {
        (attempt.ended_at, attempt.actor) = (None, Actor::Worker);
        attempt.cause = attempt
            .cause
            .filter(|cause| matches!(cause, Cause::Duplicate | Cause::Refused | Cause::Restored | Cause::NeverMade));
        if attempt.freed == Some(Freed::NotApplied) && !awaited.contains(&attempt.id) {
            (attempt.started_at, attempt.deadline, attempt.cause) = (zero, zero, None);
        }
        if !attempt.is_send() && !attempt.is_open() {
            attempt.outcome = Some(Outcome::Inconclusive);
        }
    }
}
