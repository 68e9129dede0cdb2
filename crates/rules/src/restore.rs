//! What follows when the database may have forgotten commits.
//!
//! Each such event raises the restore epoch in one commit. An operation catches up with it whenever it is next looked
//! at, so no pass over the operations has to finish for the installation to be safe.

use super::{
    Actor, AttemptKind, Cause, Context, Epochs, Freed, Operation, Outcome, Protection, Reason, Refusal, Round, Stage,
    Time,
    builder::DecisionBuilder,
    epochs::Suspicion,
    guard::{Guard, guarded},
    operation::{ConflictQueue, Opening},
};

impl Stage {
    /// A read has nothing to forget, and parts answer for themselves.
    fn may_be_forgotten(&self) -> bool {
        !self.is_settled() && !self.shape.is_read && self.parts.is_none()
    }

    /// Suspect, or presumed sent.
    pub(super) fn met_restore(&self) -> bool {
        self.suspect || self.sends().any(|send| send.cause == Some(Cause::Restored))
    }
}

impl Operation {
    /// Records from before epochs were stored show a restore only in their stages.
    pub(super) fn suspicion(&self) -> Option<Suspicion> {
        let from_before_epochs =
            || self.stages.iter().any(|stage| stage.suspect || stage.doubt().is_some() && stage.met_restore());
        self.suspicion.or_else(|| from_before_epochs().then_some(Suspicion { epoch: 0, under_other_reference: false }))
    }

    pub(super) fn suspect(&mut self, suspicion: Suspicion) {
        self.suspicion = Some(suspicion);
        self.stages.iter_mut().filter(|stage| stage.may_be_forgotten()).for_each(|stage| stage.suspect = true);
    }

    /// Returns whether that changes what a person would decide.
    pub(super) fn enter_epoch(&mut self, context: &Context) -> bool {
        let (before, current) = (self.epoch, context.epochs.current);
        self.epoch = current;
        if before < current && guarded(Guard::OlderEpochIsSuspect) {
            self.distrust(before + 1);
        } else if self.suspicion.is_some_and(|suspicion| suspicion.epoch > current) {
            self.trust_again();
        }
        before != current
    }

    /// Even a finished operation may have had a reissue that is now forgotten.
    fn distrust(&mut self, epoch: u32) {
        self.suspicion = self.suspicion().or(Some(Suspicion { epoch, under_other_reference: false }));
        for stage in self.stages.iter_mut().filter(|stage| stage.may_be_forgotten() && !self.cancelled) {
            stage.suspect = true;
            // Since the backup, the approval may have been withdrawn, and a held stage resumed or reissued.
            stage.approval = None;
            stage.approval_imposed |= stage.hold.take_if(|hold| !hold.reason.is_acknowledgeable()).is_some();
        }
    }

    /// A presumed send that took over a real send's doubt keeps it.
    fn trust_again(&mut self) {
        self.suspicion = None;
        for stage in &mut self.stages {
            stage.suspect = false;
            let doubt = stage.doubt().filter(|send| send.cause == Some(Cause::Restored) && send.resend_of.is_none());
            let Some(number) = doubt.map(|send| send.number) else { continue };
            for presumed in stage.attempts.iter_mut().filter(|attempt| attempt.number == number) {
                (presumed.late_outcome, presumed.freed) = (Some(Outcome::NotApplied), Some(Freed::NotApplied));
            }
            stage.hold.take_if(|hold| hold.reason == Reason::OutcomeUnknown);
        }
    }
}

impl DecisionBuilder<'_> {
    /// Its time and version are forgotten, so no idempotency key covers the presumed send.
    pub(super) fn presume(&mut self, at: usize) -> Result<(), Refusal> {
        let (context, now) = (self.context, self.context.now);
        let policy = context.policy(self.stage(at)).ok_or(Refusal::DestinationRemoved)?;
        let suspicion = self.operation().suspicion;
        // The forgotten send may have gone to where the destination pointed before.
        let has_moved = self.stage(at).planned_under != Some(policy.settings.protection);
        let protection = match suspicion {
            _ if has_moved && guarded(Guard::SameSettings) => Protection::default(),
            Some(Suspicion { under_other_reference: true, .. }) => Protection::default(),
            _ => Protection { idempotency_window: None, ..policy.protection_of(self.stage(at)) },
        };
        let resend_of = self.supersede(at);
        let presumed = self.record(at, AttemptKind::Send, &Actor::Restore, Some(Outcome::Unknown));
        presumed.deadline = policy.deadline(now);
        presumed.cause = Some(Cause::Restored);
        presumed.resend_of = resend_of;
        presumed.protection = protection;
        let stage = self.stage(at);
        stage.suspect = false;
        stage.hold.take_if(|hold| matches!(hold.reason, Reason::DestinationRemoved | Reason::WorkflowRemoved));
        stage.round = Round { send_at: Some(now), ..Round::default() };
        Ok(())
    }
}

impl Operation {
    pub fn open(opening: Opening, now: Time, epochs: Epochs) -> Self {
        let mut operation = Self {
            id: opening.id,
            workflow: opening.workflow,
            workflow_version: opening.workflow_version,
            key: opening.key,
            contact: opening.contact,
            former_contacts: Vec::new(),
            owner: opening.owner,
            created_at: now,
            revision: 1,
            last_act: None,
            terms: opening.terms,
            first_event: opening.event,
            correction: None,
            departs_from: None,
            accepted: opening.fingerprint.into_iter().collect(),
            disputed: Vec::new(),
            reviews: Vec::new(),
            conflict_queue: ConflictQueue::default(),
            sponsors: Vec::new(),
            on_probation: false,
            handed_off: None,
            cancelled: false,
            links: Vec::new(),
            erased: false,
            data_since_erasure: false,
            epoch: epochs.current,
            suspicion: None,
            part: None,
            stages: opening.stages.into_iter().map(Stage::planned).collect(),
        };
        if let Some(epoch) = epochs.window {
            // It may have run before the restore. Without a key, it had another id then.
            operation.suspect(Suspicion { epoch, under_other_reference: operation.key.is_none() });
        }
        operation
    }

    /// Takes in what has changed outside the record since it was written: restores, addresses and approvers.
    /// [`decide`](super::decide) does it first. Do it before asking anything else of a stored record.
    pub fn catch_up(&mut self, context: &Context) {
        let mut matters = self.enter_epoch(context);
        for stage in self.stages.iter_mut().filter(|stage| !stage.is_settled() && !self.cancelled) {
            // Older records do not say, so it is the settings that they are first seen with.
            let settings = context.policy(stage).map(|policy| policy.settings);
            stage.written_for = stage.written_for.or(settings.map(|it| it.lookup));
            stage.planned_under = stage.planned_under.or(settings.map(|it| it.protection));
            matters |= stage.review_approval(context);
        }
        self.revision += u32::from(matters);
    }
}
