//! Stores the elements of a batch in one commit.

use rules::PayloadId;
use store::DbError;

use super::admit::{Admit, Admitted, Sequel};
use crate::door::{
    error::DoorError,
    job::{Lane, Work},
    needs::Needs,
    transaction::Transaction,
};

/// What each element's rows weigh in a transaction, besides its body.
const ROWS_OF_AN_ELEMENT: usize = 4096;

pub(in crate::door) struct AdmitBatch(pub Vec<Admit>);

pub(in crate::door) enum BatchAdmission {
    Stored(Vec<Admitted>),
    /// Nothing was stored. These elements must first be compared with these events.
    CompareWith(Vec<(usize, PayloadId)>),
}

impl Work for AdmitBatch {
    type Reply = BatchAdmission;
    const LANE: Lane = Lane::Arrivals;

    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>) {
        self.0.iter().for_each(|element| element.add_needs(needs));
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|element| element.bytes() + ROWS_OF_AN_ELEMENT).sum()
    }

    fn run(&self, transaction: &mut Transaction) -> Result<BatchAdmission, DoorError> {
        let mut uncompared = Vec::new();
        for (at, element) in self.0.iter().enumerate() {
            uncompared.extend(element.prepare(transaction)?.map(|first| (at, first)));
        }
        if !uncompared.is_empty() {
            return Ok(BatchAdmission::CompareWith(uncompared));
        }
        let store = |element: &Admit| {
            // The elements before it cannot be taken back, so a refusal must undo the whole transaction.
            let admitted = element.store(transaction, Sequel::LeftToWorker).map_err(|error| match error {
                DoorError::Db(error) => error,
                other => DbError::Unreadable(other.to_string()),
            })?;
            // So that the next element sees this one's likeness and conflict.
            transaction.keep_job();
            Ok(admitted)
        };
        self.0.iter().map(store).collect::<Result<_, _>>().map(BatchAdmission::Stored)
    }
}
