//! What replies and look-ups prove, whenever they come.

use std::{collections::BTreeSet, time::Duration};

use super::{
    Acceptance, Actor, Attempt, AttemptId, AttemptKind, Cause, Channel, Confirmation, Freed, KeptFields, LookupResult,
    Outcome, Proof, ReadResult, Reason, Refusal, Relation, SendResult, Settlement, Stage,
    builder::DecisionBuilder,
    guard::{Guard, guarded},
    quota::LONGEST_RETRY_AFTER,
};

impl DecisionBuilder<'_> {
    pub(super) fn find(&self, id: &AttemptId, kind: AttemptKind) -> Result<(usize, Attempt), Refusal> {
        let mut stages = self.decision.operation.stages.iter().enumerate();
        let found = stages.find_map(|(at, stage)| Some((at, stage.attempt(id)?.clone())));
        found.filter(|(_, attempt)| attempt.kind == kind).ok_or(Refusal::NoSuchAttempt)
    }

    pub(super) fn amend(&mut self, at: usize, id: &AttemptId, change: impl FnOnce(&mut Attempt)) {
        if let Some(attempt) = self.stage(at).attempts.iter_mut().find(|attempt| attempt.id == *id) {
            change(attempt);
        }
    }

    pub(super) fn send_ended(&mut self, id: &AttemptId, result: SendResult) -> Result<(), Refusal> {
        let now = self.context.now;
        let (at, send) = self.find(id, AttemptKind::Send)?;
        let outcome = result.outcome();
        let (external_id, cause, detail) = match &result {
            SendResult::Confirmed { external_id, reply, .. } => (external_id.clone(), None, reply.clone()),
            SendResult::NotApplied { cause, detail, .. } | SendResult::Unknown { cause, detail } => {
                (None, Some(*cause), Some(detail.clone()).filter(|detail| !detail.is_empty()))
            }
        };
        let said_before = [send.outcome, send.late_outcome].contains(&Some(outcome));
        let names_another = external_id.is_some() && external_id != send.external_id;
        if !send.is_open() && (outcome == Outcome::Unknown || said_before && !names_another) {
            return Ok(());
        }
        self.amend(at, id, |send| {
            if send.is_open() {
                (send.outcome, send.ended_at, send.cause) = (Some(outcome), Some(now), cause);
            } else if !said_before {
                send.late_outcome = Some(outcome);
            }
            send.external_id = send.external_id.take().or(external_id);
            send.detail = detail.or(send.detail.take());
        });
        match result {
            SendResult::Confirmed { external_id, reply, fields } => {
                self.send_confirmed(at, &send, external_id.clone(), reply);
                self.take_fields_of(at, external_id.as_deref(), fields);
            }
            SendResult::NotApplied { cause, retry_after, detail } => {
                let is_excused = send.is_open() && self.is_excused(at, cause, &detail);
                self.send_not_applied(at, &send, cause == Cause::Refused && !is_excused, retry_after, is_excused);
            }
            SendResult::Unknown { .. } => self.schedule_send(at, None, false),
        }
        Ok(())
    }

    /// It costs none of the destination's tries.
    pub(super) fn never_made(&mut self, id: &AttemptId) -> Result<(), Refusal> {
        if let Ok((at, read)) = self.find(id, AttemptKind::Read) {
            let round = &mut self.stage(at).round;
            round.sends = round.sends.saturating_sub(read.is_open().into());
            return self.read_ended(
                id,
                ReadResult::Failed { cause: Cause::NeverMade, detail: String::new(), retry_after: None },
            );
        }
        let (at, attempt) = self.find(id, AttemptKind::Send).or_else(|_| self.find(id, AttemptKind::Lookup))?;
        let (round, detail) = (&mut self.stage(at).round, String::new());
        if attempt.is_send() {
            round.sends = round.sends.saturating_sub(attempt.is_open().into());
            return self.send_ended(id, SendResult::NotApplied { cause: Cause::NeverMade, detail, retry_after: None });
        }
        if attempt.is_open() {
            round.lookups = round.lookups.saturating_sub(1);
            self.routine = true;
            self.close_lookup(at, id, &LookupResult::Inconclusive { detail }, Some(Cause::NeverMade));
        }
        Ok(())
    }

    /// Of two records, only the one that later stages quote gives its fields.
    fn take_fields_of(&mut self, at: usize, record: Option<&str>, fields: KeptFields) {
        // A later look-up must not bring back what was erased.
        let operation = &self.decision.operation;
        let may_keep = !operation.erased || operation.is_shared() && operation.key.is_some();
        if may_keep && record.is_none_or(|id| !self.stage(at).names_another_record(id)) {
            self.take_fields(at, fields);
        }
    }

    /// `send` is the attempt as it was before this answer.
    fn send_confirmed(&mut self, at: usize, send: &Attempt, external_id: Option<String>, reply: Option<String>) {
        let now = self.context.now;
        let stage = self.stage(at);
        if stage.channel == Channel::Smtp && stage.acceptance.is_none() {
            stage.acceptance = reply.map(|reply| Acceptance { reply, at: now });
        }
        self.confirm(at, if send.is_open() { Proof::Reply } else { Proof::LateReply }, external_id, Some(send));
        if send.final_outcome() == Some(Outcome::NotApplied) {
            self.hold(at, Reason::Contradicted);
        }
    }

    fn send_not_applied(
        &mut self,
        at: usize,
        send: &Attempt,
        is_lasting: bool,
        retry_after: Option<Duration>,
        is_excused: bool,
    ) {
        let stage = self.stage(at);
        let only_chance = stage.sends().all(|other| other.id == send.id || other.freed == Some(Freed::NotApplied));
        if send.final_outcome() == Some(Outcome::Confirmed) || stage.is_confirmed() && only_chance {
            return self.hold(at, Reason::Contradicted);
        }
        if stage.is_confirmed() || !send.stands() {
            return;
        }
        // The refusal of a resend says nothing about the first send.
        if send.resend_of.is_none() || !guarded(Guard::ResendInheritsDoubt) {
            self.lift_doubt(at, Freed::NotApplied);
            let still_wanted = !self.operation().cancelled && !self.stage(at).is_settled();
            if is_lasting && still_wanted {
                self.hold(at, Reason::Refused);
            }
        }
        self.schedule_send(at, retry_after, is_excused);
    }

    pub(super) fn lift_doubt(&mut self, at: usize, why: Freed) {
        self.free_standing(at, why);
        self.stage(at).hold.take_if(|hold| hold.reason == Reason::OutcomeUnknown);
    }

    pub(super) fn schedule_send(&mut self, at: usize, retry_after: Option<Duration>, is_excused: bool) {
        let context = self.context;
        let stage = self.stage(at);
        // An outside caller sets its own pace.
        let policy = context.policy(stage).filter(|policy| policy.channel != Channel::External);
        let wait = policy.map(|policy| policy.retry.wait(stage.round.sends, context.entropy));
        let asked = retry_after.map(|wait| wait.min(LONGEST_RETRY_AFTER));
        stage.round.send_at = Some(context.now + wait.max(asked).unwrap_or_default());
        let kind = if stage.shape.is_read { AttemptKind::Read } else { AttemptKind::Send };
        if is_excused
            || policy
                .zip(asked)
                .is_some_and(|(policy, asked)| stage.is_waiting_out(kind, asked, policy.retry, context.now))
        {
            stage.round.sends = stage.round.sends.saturating_sub(1);
        }
    }

    pub(super) fn lookup_ended(&mut self, id: &AttemptId, result: LookupResult) -> Result<(), Refusal> {
        let context = self.context;
        let (at, lookup) = self.find(id, AttemptKind::Lookup)?;
        if lookup.is_open() {
            self.close_lookup(at, id, &result, None);
        }
        let stage = self.stage(at);
        let same_finding = |it: &Attempt| (it.outcome, it.external_id.clone(), it.detail.clone());
        let finding = stage.attempt(id).filter(|_| lookup.is_open()).map(same_finding);
        let is_old_news = stage.attempts.iter().any(|it| it.id != *id && Some(same_finding(it)) == finding);
        match result {
            // What a person has acknowledged does not come back with each later look-up.
            LookupResult::Several { .. } if is_old_news && stage.is_confirmed() => {}
            LookupResult::Found { external_id, fields } if is_old_news && stage.is_confirmed() => {
                self.take_fields_of(at, Some(&external_id), fields);
            }
            LookupResult::Found { external_id, fields } => {
                let never_sent =
                    stage.sends().all(|send| send.actor == Actor::Restore || send.freed == Some(Freed::NotApplied));
                // The record is then the original's, made from data that this reissue may have corrected.
                let is_originals = !stage.is_confirmed() && !stage.tried_by.is_empty() && never_sent;
                self.confirm(at, Proof::Lookup, Some(external_id.clone()), None);
                self.take_fields_of(at, Some(&external_id), fields);
                if is_originals {
                    self.hold(at, Reason::Contradicted);
                }
            }
            LookupResult::Several { external_ids } => {
                let known = stage.external_id().map(str::to_owned);
                self.confirm(at, Proof::Lookup, known.or(external_ids.into_iter().next()), None);
                self.hold(at, Reason::Doubled);
            }
            LookupResult::Absent if lookup.is_open() && stage.doubt().is_some() => {
                if context.policy(stage).is_some_and(|policy| stage.is_settled_by(&lookup, policy))
                    || !guarded(Guard::AbsenceMustSettle)
                {
                    self.lift_doubt(at, Freed::Settled);
                    self.stage(at).round.send_at = Some(context.now);
                } else {
                    self.routine = true;
                }
            }
            LookupResult::Absent | LookupResult::Inconclusive { .. } | LookupResult::Deferred { .. } => {
                self.routine = true
            }
        }
        Ok(())
    }

    pub(super) fn close_lookup(&mut self, at: usize, id: &AttemptId, result: &LookupResult, cause: Option<Cause>) {
        let context = self.context;
        let (outcome, external_id, detail) = match result {
            LookupResult::Found { external_id, .. } => (Outcome::Found, Some(external_id.clone()), None),
            LookupResult::Several { external_ids } => {
                let ids: BTreeSet<_> = external_ids.iter().map(String::as_str).collect();
                (Outcome::Several, None, Some(Vec::from_iter(ids).join(", ")))
            }
            LookupResult::Absent => (Outcome::Absent, None, None),
            LookupResult::Inconclusive { detail } | LookupResult::Deferred { detail, .. } => {
                (Outcome::Inconclusive, None, Some(detail.clone()).filter(|detail| !detail.is_empty()))
            }
        };
        let asked = if let LookupResult::Deferred { retry_after, .. } = result { Some(*retry_after) } else { None };
        let (asked, cause) =
            (asked.map(|wait| wait.min(LONGEST_RETRY_AFTER)), asked.map(|_| Cause::Deferred).or(cause));
        self.amend(at, id, |lookup| {
            (lookup.outcome, lookup.ended_at, lookup.cause) = (Some(outcome), Some(context.now), cause);
            (lookup.external_id, lookup.detail) = (external_id, detail);
        });
        let stage = self.stage(at);
        if let Some(schedule) = context.policy(stage).and_then(|policy| policy.lookup) {
            let wait = schedule.wait(stage.round.lookups, context.entropy).max(asked.unwrap_or_default());
            stage.round.lookup_at = Some(context.now + wait);
            let is_excused =
                outcome == Outcome::Inconclusive && cause != Some(Cause::NeverMade) && context.excuses(stage);
            if is_excused
                || asked.is_some_and(|asked| stage.is_waiting_out(AttemptKind::Lookup, asked, schedule, context.now))
            {
                stage.round.lookups = stage.round.lookups.saturating_sub(1);
            }
            // A search that stays broken cannot hold up for ever what two people decided.
            let is_used_up = stage.round.lookups >= schedule.attempts && cause != Some(Cause::NeverMade);
            let is_last = outcome == Outcome::Absent || is_used_up;
            let began = stage.attempt(id).map(|lookup| lookup.started_at);
            stage.round.last_lookup_at = began.filter(|_| is_last && stage.rests_on_attestation());
        }
    }

    /// Proof always counts, whatever the stage's state. `send` is the send that it is about, if it names one.
    pub(super) fn confirm(&mut self, at: usize, proof: Proof, external_id: Option<String>, send: Option<&Attempt>) {
        let now = self.context.now;
        let reissued = self.operation().linked(Relation::ReissuedAs).is_some();
        // A stage that a person confirmed by hand was nobody's approved effect.
        let was_approved = self.stage(at).current_approval().is_some();
        self.operation().on_probation &= !was_approved;
        let stage = self.stage(at);
        let mut doubled = false;
        match &mut stage.settlement {
            Settlement::Open | Settlement::Skipped | Settlement::LeftOut { .. } => {
                stage.settlement = Settlement::confirmed(Confirmation { proof, external_id, at: now });
                (stage.suspect, stage.hold) = (false, None);
                // The reissue was made in the belief that this had not happened.
                doubled = reissued;
            }
            // The destination knows its own ids better than a person who typed one.
            Settlement::Confirmed { confirmation: known, .. }
                if known.external_id.is_none() || known.proof == Proof::Person && proof == Proof::Lookup =>
            {
                known.external_id = external_id.or(known.external_id.take());
            }
            Settlement::Confirmed { .. } => doubled = external_id.is_some_and(|id| stage.names_another_record(&id)),
        }
        let is_news = send.is_some_and(|send| send.final_outcome() != Some(Outcome::Confirmed));
        if let Some(send) = send.filter(|_| is_news) {
            doubled |= stage.sends().any(|later| later.number > send.number && could_double(stage, send, later));
            if !send.is_open() {
                self.amend(at, &send.id, |send| send.late_outcome = Some(Outcome::Confirmed));
            }
        }
        self.restore_standing(at, send);
        if doubled {
            self.hold(at, Reason::Doubled);
        }
    }

    /// A confirmed stage keeps a standing send, so that Postgres itself refuses another.
    fn restore_standing(&mut self, at: usize, send: Option<&Attempt>) {
        let stage = self.stage(at);
        if stage.standing_send().is_none() {
            let last_possible = stage.sends().rfind(|send| send.freed != Some(Freed::NotApplied));
            if let Some(id) = send.or(last_possible).map(|send| send.id.clone()) {
                self.amend(at, &id, |send| send.freed = None);
            }
        }
    }
}

/// Whether `later` may have made a second effect, now that `proven` is known to have made one.
fn could_double(stage: &Stage, proven: &Attempt, later: &Attempt) -> bool {
    let protection = proven.protection.weakest(later.protection);
    let first_sent = stage.chain(proven).next().map_or(proven.started_at, |first| first.started_at);
    let same_key = later.version == proven.version
        && protection.idempotency_window.is_some_and(|window| later.deadline < first_sent + window);
    let protected = later.chain() == proven.chain() || protection.unique_reference || same_key;
    !protected && later.final_outcome() != Some(Outcome::NotApplied)
}
