//! What people, and the world outside the automation, do in the model.

use super::{
    scenario::{Deed, SECOND, Scenario},
    world::{Progress, World, content, person},
};
use crate::*;

impl World {
    /// None if the deed makes no sense here. It changes the truth at once: a refusal discards the whole state.
    pub(super) fn attempt_deed(&mut self, deed: Deed, at: usize, scenario: &Scenario) -> Option<Option<Command>> {
        self.deeds += 1;
        let stage = self.operation.stages[at].name.clone();
        let could_arrive = self.calls.iter().any(|it| {
            it.stage == at && it.is_send && it.progress == Progress::Travelling && self.can_arrive(it, scenario)
        });
        let (event, truth) = (PayloadId::new("other"), &mut self.truth[at]);
        let request = match deed {
            Deed::Verify => Ask::Verify { stage },
            Deed::Resume => Ask::Resume { stage },
            Deed::HandOff => Ask::HandOff { stage, to: AccountName::new("operator") },
            Deed::Release => Ask::Release,
            Deed::Attest if truth.effect.is_some() => Ask::Resolve { stage, finding: Finding::applied(None) },
            Deed::Attest if could_arrive => return None,
            Deed::AttestWrongly if truth.effect.is_none() => return None,
            Deed::Attest | Deed::AttestWrongly => {
                (truth.needs_approval, truth.approved) = (true, None);
                Ask::Resolve { stage, finding: Finding::NotApplied }
            }
            Deed::Skip => {
                truth.skipped = true;
                Ask::Resolve { stage, finding: Finding::Skip }
            }
            Deed::Cancel => {
                self.cancelled = true;
                Ask::Cancel
            }
            Deed::Approve | Deed::ApproveFirstVersion => {
                let current = self.operation.stages[at].version.as_ref()?.digest.clone();
                let digest = if deed == Deed::Approve { current } else { content("first").digest() };
                truth.approved = self.approver_lost.is_none().then(|| (digest.clone(), self.second));
                let request = Ask::Approve { stage, digest };
                return Some(Some(Command::Ask { actor: person("approver"), revision: None, request }));
            }
            Deed::Withdraw => {
                truth.approved = None;
                Ask::Withdraw { stage }
            }
            Deed::Edit => {
                truth.needs_approval = true;
                Ask::Edit { stage, content: content("edited") }
            }
            Deed::PrepareAgain | Deed::PrepareAlike => {
                truth.approved = None;
                let template = Digest::new(if deed == Deed::PrepareAgain { "mended" } else { "alike" });
                let plans = vec![crate::StagePlan { template, ..self.operation.stages[at].plan() }];
                Ask::PrepareAgain { stage, plans, seen: None }
            }
            Deed::Correct => {
                self.disputed = false;
                self.truth.iter_mut().for_each(|truth| truth.corrected = true);
                Ask::Decide(Ruling::Correct { event, contact: None })
            }
            Deed::Dispute if self.disputed || truth.corrected => return None,
            Deed::Dispute => {
                self.disputed = true;
                return Some(Some(Command::Dispute { event, fingerprint: Digest::new("other") }));
            }
            Deed::LoseCommit => {
                let unmade = self.unanswered_call()?;
                return Some(Some(Command::NeverMade { attempt: self.calls.remove(unmade).attempt? }));
            }
            Deed::Report => {
                let (external_id, recipient) = (truth.effect.map(|_| "1".to_owned())?.into(), String::new());
                let delivery = Delivery::Delivered;
                let report = DeliveryReport { stage, version: None, attempt: None, external_id, recipient, delivery };
                return Some(Some(Command::Reported(report)));
            }
            Deed::PutOff => {
                let call = self.calls.remove(self.unanswered_call()?);
                let (attempt, detail, retry_after) = (call.attempt?, String::new(), SECOND);
                return Some(Some(if call.is_send {
                    let result =
                        SendResult::NotApplied { cause: Cause::Deferred, detail, retry_after: Some(retry_after) };
                    Command::SendEnded { attempt, result }
                } else {
                    Command::LookupEnded { attempt, result: LookupResult::Deferred { detail, retry_after } }
                }));
            }
            Deed::NothingLost if self.epoch == 0 => return None,
            _ => return Some(self.administer(deed).map(|()| Command::CatchUp)),
        };
        Some(Some(Command::Ask { actor: person("operator"), revision: None, request }))
    }

    fn unanswered_call(&self) -> Option<usize> {
        self.calls.iter().position(|it| it.progress == Progress::Travelling && it.attempt.is_some())
    }

    pub(super) fn administer(&mut self, deed: Deed) -> Option<()> {
        match deed {
            Deed::Pause => self.paused = !self.paused,
            Deed::Rest => self.resting = !self.resting,
            Deed::Declare => self.declared = true,
            Deed::BackUp => self.backup = Some(Box::new(self.operation.clone())),
            Deed::PlannedMove => self.epoch = 1,
            Deed::NothingLost => self.epoch = 0,
            Deed::ChangeLookup => self.lookup_changed = true,
            Deed::Repoint | Deed::Lose(_) => {
                self.host += u8::from(deed == Deed::Repoint);
                if let Deed::Lose(loss) = deed {
                    self.approver_lost = Some(loss);
                }
                self.truth.iter_mut().for_each(|truth| truth.approved = None);
            }
            _ => {
                self.operation = *self.backup.take()?;
                self.restores += 1;
                self.epoch = self.restores;
                // The requests of the servers that were running may still be on their way.
                self.calls.iter_mut().for_each(|call| call.attempt = None);
            }
        }
        Some(())
    }
}
