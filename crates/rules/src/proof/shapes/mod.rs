//! The model of workflows that are more than a straight line: waits, conditions, reads, items and shared effects.
//!
//! The destination has no protection, so every second send that gets through is a second effect.

mod deeds;
mod records;
mod workflow;
mod world;

use self::{Deed::*, Kind::*};
use self::{deeds::Deed, workflow::Kind};

pub struct Shapes {
    stages: &'static [Kind],
    requests: usize,
    deeds: &'static [Deed],
    most_deeds: u8,
    /// The clock may move once, which ends every wait and every attempt.
    time_passes: bool,
}

impl Shapes {
    fn new(stages: &'static [Kind], deeds: &'static [Deed], most_deeds: u8) -> Self {
        Self { stages, requests: 1, deeds, most_deeds, time_passes: false }
    }

    pub fn a_wait_and_an_approval_rule() -> Self {
        Self { time_passes: true, ..Self::new(&[Wait, ApprovedByRule], &[Resume, SendNow, Cancel, Reissue], 2) }
    }

    pub fn either_branch() -> Self {
        Self::new(&[IfCorrected, IfFirst, Plain], &[Dispute, Correct, Resume, Attest], 3)
    }

    pub fn drafts_and_typed_fields() -> Self {
        Self { time_passes: true, ..Self::new(&[Model, Quotes, Quotes], &[Redraft, FillIn, Resume], 2) }
    }

    pub fn items() -> Self {
        Self::new(&[Items, Plain], &[Attest, Resume, Skip, Cancel, Reissue], 2)
    }

    pub fn corrected_items() -> Self {
        Self::new(&[Items, Plain], &[Dispute, Correct], 2)
    }

    pub fn corrected_positions() -> Self {
        Self::new(&[Positions], &[Dispute, Correct, Reissue], 3)
    }

    pub fn items_across_a_restore() -> Self {
        Self::new(&[Items], &[BackUp, Restore], 2)
    }

    pub fn a_shared_effect() -> Self {
        Self { requests: 2, ..Self::new(&[Shared, Plain], &[Attest, Resume, Skip, Cancel, Reissue], 2) }
    }

    pub fn a_shared_effect_across_a_restore() -> Self {
        Self { requests: 2, ..Self::new(&[Shared], &[BackUp, Restore, Cancel], 3) }
    }
}
