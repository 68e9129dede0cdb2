//! What people do to a request or a part. They tell the truth.

use super::{
    workflow::{KEPT, stage_name},
    world::World,
};
use crate::*;

pub const TYPED: &str = "typed";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Attest,
    Resume,
    Skip,
    Cancel,
    Reissue,
    SendNow,
    Redraft,
    FillIn,
    /// Other data arrives under the key.
    Dispute,
    Correct,
    KeepOriginal,
    BackUp,
    Restore,
}

/// The operator does every deed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Person {
    Operator,
    Approver,
}

impl World {
    fn ask(&mut self, at: usize, person: Person, request: Ask) -> Option<Decision> {
        let actor = Actor::Person(AccountName::new(format!("{person:?}")));
        self.records.decide(at, Command::Ask { actor, revision: None, request })
    }

    pub fn approve(&mut self, at: usize, person: Person) -> Option<()> {
        let operation = &self.records.all[at].operation;
        let stage = &operation.stages[operation.current_stage()?];
        let (stage, digest) = (stage.name.clone(), stage.version.clone()?.digest);
        self.ask(at, person, Ask::Approve { stage, digest: digest.clone() })?;
        self.approved.extend((person == Person::Approver).then_some(digest));
        Some(())
    }

    /// None if the deed makes no sense here, or is refused.
    pub fn perform(&mut self, deed: Deed, at: usize) -> Option<Decision> {
        let record = &self.records.all[at];
        let current = record.operation.current_stage().unwrap_or(0);
        let (stage, event) = (record.operation.stages[current].name.clone(), PayloadId::new("other"));
        let thing = record.contents.get(&current).map(|(thing, _)| thing.clone());
        let request = match deed {
            Deed::Attest if self.calls.iter().any(|call| call.thing == thing) => return None,
            Deed::Attest if self.made.contains(&thing.clone()?) => {
                Ask::Resolve { stage, finding: Finding::applied(None) }
            }
            Deed::Attest => Ask::Resolve { stage, finding: Finding::NotApplied },
            Deed::Resume => Ask::Resume { stage },
            Deed::Skip => Ask::Resolve { stage, finding: Finding::Skip },
            Deed::Cancel => Ask::Cancel,
            Deed::Reissue => {
                let id = OperationId::new(format!("{}_again", record.operation.id));
                Ask::Reissue { id, again: Vec::new(), correction: None }
            }
            Deed::SendNow => Ask::SendNow { stage },
            Deed::Redraft => Ask::Redraft { stage: stage_name(0) },
            Deed::FillIn => Ask::FillIn { stage, fields: [(KEPT.to_owned(), TYPED.into())].into_iter().collect() },
            Deed::Correct => Ask::Decide(Ruling::Correct { event, contact: None }),
            Deed::KeepOriginal => Ask::Decide(Ruling::KeepOriginal { event: None }),
            Deed::Dispute | Deed::BackUp | Deed::Restore if at > 0 => return None,
            Deed::Dispute if !record.operation.disputed.is_empty() || record.operation.cancelled => return None,
            Deed::Dispute => return self.records.decide(0, Command::Dispute { event, fingerprint: Digest::new("x") }),
            Deed::BackUp | Deed::Restore => return self.back_up_or_restore(deed),
        };
        let decision = self.ask(at, Person::Operator, request)?;
        self.skipped.extend(thing.filter(|_| deed == Deed::Skip));
        self.was_sent_now |= deed == Deed::SendNow;
        Some(decision)
    }

    fn back_up_or_restore(&mut self, deed: Deed) -> Option<Decision> {
        if deed == Deed::BackUp {
            self.backup = Some(self.records.all.clone());
        } else {
            self.records.all = self.backup.take().filter(|_| self.calls.is_empty())?;
            self.records.epoch += 1;
            self.records.all.iter_mut().for_each(|record| record.is_due = true);
        }
        self.records.decide(0, Command::CatchUp)
    }
}
