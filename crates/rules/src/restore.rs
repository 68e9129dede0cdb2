//! What follows when the database may have forgotten commits.
//!
//! Each such event raises the restore epoch in one commit. An operation catches up with it whenever it is next looked
//! at, so no pass over the operations has to finish for the installation to be safe.

use serde::{Deserialize, Serialize};

use super::{
    Actor, AttemptKind, Cause, Context, Freed, Operation, Outcome, Protection, Reason, Refusal, Round, Stage,
    decide::Change,
    guard::{Guard, guarded},
    stage::is_default,
};

/// The restores that still count. An epoch stops counting once an admin says that it lost nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Epochs {
    /// The newest, or 0.
    pub current: u32,
    /// The oldest whose forgotten events may still be redelivered.
    pub window: Option<u32>,
}

/// A restore may have forgotten something that was done for an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Suspicion {
    /// The oldest epoch that gives cause for it.
    pub epoch: u32,
    /// What was forgotten would carry another operation's reference, so no protection covers it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub under_other_reference: bool,
}

impl Stage {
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
        self.stages.iter_mut().filter(|stage| !stage.is_settled()).for_each(|stage| stage.suspect = true);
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
        for stage in self.stages.iter_mut().filter(|stage| !stage.is_settled() && !self.cancelled) {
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

impl Change<'_> {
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
