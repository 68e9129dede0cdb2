//! What an arrival is: new, a repeat, in conflict, keyless or nearly a repeat.

use super::{
    ConflictQueue, Context, Digest, Gap, Opening, Operation, OperationId, PayloadId, Question, Reason, Refusal, Review,
    builder::DecisionBuilder,
    guard::{Guard, guarded},
    lineage::reissues_of,
    named_enum,
    refusal::require,
};

/// Further conflicts wait in the operation's [`ConflictQueue`].
pub const MOST_OPEN_CONFLICTS: usize = 20;

named_enum! {
    /// What intake made of an event.
    pub enum EventOutcome { Created, Duplicate, Conflict, NoKey, Ignored }
}

named_enum! {
    /// What to do with keys that differ only in letter case, outer spaces or leading zeros.
    pub enum SimilarKeys { Review, Distinct }
}

/// The operations that a new key may repeat.
#[derive(Clone, Debug, Default)]
pub struct Twins {
    /// A keyless one into which a person typed this very key.
    pub claimant: Option<OperationId>,
    /// One whose key is nearly this one.
    pub similar: Option<OperationId>,
}

/// Opens the operation for a key that has none, or for a keyless arrival. `gap` is why `when` could not be judged.
pub fn admit_new(
    opening: Opening,
    twins: Twins,
    similar_keys: SimilarKeys,
    gap: Option<Gap>,
    context: &Context,
) -> (EventOutcome, Operation) {
    let mut operation = Operation::open(opening, context.now, context.epochs);
    let twin = twins.claimant.or(twins.similar.filter(|_| similar_keys == SimilarKeys::Review));
    let (outcome, identity) = match operation.key {
        None => (EventOutcome::NoKey, Some(Question::NoKey)),
        Some(_) => (EventOutcome::Created, twin.map(|of| Question::SimilarKey { of })),
    };
    let data = gap.zip(operation.stages.first()).map(|(gap, it)| Question::MissingData { stage: it.name.clone(), gap });
    operation.reviews.extend(identity.into_iter().chain(data).map(|question| Review { question, since: context.now }));
    (outcome, operation)
}

/// What is known of data that arrived under a key that has an operation.
#[derive(Clone, Debug)]
pub struct Redelivery {
    pub fingerprint: Digest,
    /// Whether it is the first event's data by today's `ignore` and `compare`. None until they have been compared.
    pub same_as_first: Option<bool>,
    /// It has been a conflict of the operation, or of one of its reissues.
    pub disputed_before: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repeat {
    Duplicate,
    /// Compare it with the first event, outside the lock, and ask again.
    NotCompared,
    /// The same other data is reviewed once, however often it arrives.
    KnownConflict,
    /// Bring [`Command::Dispute`](super::Command::Dispute) to this operation.
    NewConflict(OperationId),
}

pub fn admit_repeat(operation: &Operation, linked: &[&Operation], arrived: &Redelivery) -> Repeat {
    let line: Vec<_> = std::iter::once(operation).chain(reissues_of(operation, linked)).collect();
    // The unsent stages of a reissued operation now belong to its latest reissue.
    let running = line.last().filter(|_| guarded(Guard::ConflictReachesReissue)).unwrap_or(&operation);
    match arrived.same_as_first {
        _ if line.iter().any(|it| it.accepted.contains(&arrived.fingerprint)) => Repeat::Duplicate,
        None => Repeat::NotCompared,
        Some(true) => Repeat::Duplicate,
        _ if arrived.disputed_before || line.iter().any(|it| it.disputed.contains(&arrived.fingerprint)) => {
            Repeat::KnownConflict
        }
        Some(false) => Repeat::NewConflict(running.id.clone()),
    }
}

impl Operation {
    fn open_conflicts(&self) -> usize {
        self.reviews.iter().filter(|review| review.question.reason() == Reason::Conflict).count()
    }

    /// Those in `reviews`, and those in the queue.
    pub fn undecided_conflicts(&self) -> usize {
        self.open_conflicts() + (self.conflict_queue.added - self.conflict_queue.taken) as usize
    }

    /// The number of the queued conflict to bring as [`Command::NextConflict`](super::Command::NextConflict).
    pub fn conflict_to_take(&self) -> Option<u32> {
        let ConflictQueue { added, taken } = self.conflict_queue;
        (taken < added && self.open_conflicts() < MOST_OPEN_CONFLICTS).then_some(taken)
    }
}

impl DecisionBuilder<'_> {
    pub(super) fn dispute(&mut self, event: PayloadId, fingerprint: Digest) {
        if self.operation().undecided_conflicts() < MOST_OPEN_CONFLICTS {
            self.open_review(Question::Conflict { event, fingerprint });
        } else {
            self.operation().conflict_queue.added += 1;
        }
    }

    pub(super) fn next_conflict(&mut self, event: PayloadId, fingerprint: Digest) -> Result<(), Refusal> {
        require(self.operation().conflict_to_take().is_some(), Refusal::NothingToDecide)?;
        self.operation().conflict_queue.taken += 1;
        self.open_review(Question::Conflict { event, fingerprint });
        Ok(())
    }

    fn open_review(&mut self, question: Question) {
        let since = self.context.now;
        self.operation().reviews.push(Review { question, since });
    }
}
