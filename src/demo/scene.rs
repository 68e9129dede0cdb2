//! The scenes that can be played, and those that have been.

use rules::{OperationId, OperationState, named_enum};
use strum::VariantArray;

named_enum! {
    /// In the order in which the demo plays them.
    pub enum Scene {
        Normal, Repeat, LostCrmReply, LostMailReply, ChangedData, Approval, Bounce, CrmRefuses, Order, Draft, Wait,
        CrmBusy, CrmOverloaded, SearchDown, Doubled, NoKey, SimilarKey, MissingData, Approved, Rejected, HandedOff,
        Cancelled, AwaitsCaller, Outage, Typo,
    }
}

impl Scene {
    /// An incident takes several requests.
    pub(super) fn requests(self) -> usize {
        match self {
            Self::Outage => 8,
            Self::Typo => 4,
            _ => 1,
        }
    }

    /// Those that the practice page offers.
    pub const OFFERED: &[Self] = Self::VARIANTS.split_at(Self::CrmBusy as usize).0;

    pub(super) fn workflow(self) -> &'static str {
        match self {
            Self::Approval | Self::Approved | Self::Rejected | Self::Cancelled => "quote",
            Self::AwaitsCaller => "invoice",
            Self::Order => "order",
            Self::Draft => "enquiry",
            Self::Wait => "reminder",
            Self::Outage => "support",
            Self::Typo => "visit",
            _ => "follow-up",
        }
    }

    /// Where it comes to rest.
    pub(super) fn ending(self) -> OperationState {
        match self {
            Self::Normal | Self::Repeat | Self::LostCrmReply | Self::Approved => OperationState::Completed,
            Self::Approval | Self::Order | Self::Draft => OperationState::AwaitingApproval,
            Self::Wait => OperationState::Waiting,
            Self::CrmBusy => OperationState::InProgress,
            Self::SearchDown => OperationState::Reconciling,
            Self::HandedOff => OperationState::HandedOff,
            Self::Cancelled => OperationState::Cancelled,
            Self::AwaitsCaller => OperationState::Received,
            _ => OperationState::NeedsReview,
        }
    }
}

#[derive(Default)]
pub(super) struct Played {
    pub keys_used: usize,
    /// Oldest first.
    pub operations: Vec<(Scene, OperationId)>,
}
