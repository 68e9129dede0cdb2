//! What a batch's jobs want locked and read together, before the first of them runs.

use rules::{AccountName, Digest, Listing, OperationId};
use store::{locking::ToLock, transaction::Locks};

use super::work::take_due::Pass;

#[derive(Default)]
pub(super) struct Needs<'a> {
    pub operations: ToLock<'a>,
    /// Those of `operations` that come with room for a call.
    pub calling: Vec<&'a OperationId>,
    pub locks: Locks,
    pub likenesses: Vec<Digest>,
    pub approvers: Vec<&'a AccountName>,
    /// With how many due operations each wants.
    pub passes: Vec<(&'a Pass, usize)>,
}

impl<'a> Needs<'a> {
    /// A shared part may not have its row yet, so two requests that would make it take turns.
    pub fn add_listing(&mut self, listing: &'a Listing) {
        listing.parts().for_each(|part| self.operations.add(&part.id));
        let shared = listing.parts().filter(|part| part.shared_key.is_some());
        self.locks.crowd.extend(shared.filter_map(|part| lock_for(&Digest::of(part.id.as_str().as_bytes()))));
    }
}

/// Equal digests take turns, so that two jobs about one thing see each other even when they come together.
pub(super) fn lock_for(digest: &Digest) -> Option<i64> {
    i64::from_str_radix(digest.as_str().get(..12)?, 32).ok()
}
