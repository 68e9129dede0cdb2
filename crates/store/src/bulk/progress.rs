//! How far a job has come, and where its operations stand now.

use std::collections::{BTreeMap, BTreeSet};

use diesel::{dsl::count_star, prelude::*};
use rules::{DestinationName, OperationId, OperationState, Reason};

use super::{ItemState, JobId, named};
use crate::{
    DbError,
    schema::{bulk_items, operations},
};

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub total: i64,
    pub waiting: i64,
    pub done: i64,
    pub refused: i64,
    pub stopped: i64,
    pub waiting_at: BTreeSet<DestinationName>,
}

pub fn tally(connection: &mut PgConnection, job: &JobId) -> Result<Tally, DbError> {
    let groups: Vec<(String, String, i64)> = bulk_items::table
        .filter(bulk_items::job_id.eq(&job.0))
        .group_by((bulk_items::state, bulk_items::destination))
        .select((bulk_items::state, bulk_items::destination, count_star()))
        .load(connection)?;
    let mut tally = Tally::default();
    for (state, destination, count) in groups {
        tally.total += count;
        match named(&state)? {
            ItemState::Waiting => {
                tally.waiting += count;
                tally.waiting_at.insert(DestinationName::new(destination));
            }
            ItemState::Done => tally.done += count,
            ItemState::Refused => tally.refused += count,
            ItemState::Stopped => tally.stopped += count,
        }
    }
    Ok(tally)
}

/// Where the operations that were acted on stand now.
pub type Standing = BTreeMap<(OperationState, Option<Reason>), Vec<OperationId>>;

pub fn standing(connection: &mut PgConnection, job: &JobId) -> Result<Standing, DbError> {
    let rows: Vec<(String, String, Option<String>)> = bulk_items::table
        .inner_join(operations::table.on(operations::id.eq(bulk_items::operation_id)))
        .filter(bulk_items::job_id.eq(&job.0).and(bulk_items::state.eq(ItemState::Done.as_str())))
        .order(bulk_items::position)
        .select((operations::id, operations::state, operations::reason))
        .load(connection)?;
    let mut standing = Standing::new();
    for (id, state, reason) in rows {
        let place = (named(&state)?, reason.as_deref().map(named).transpose()?);
        standing.entry(place).or_default().push(OperationId::new(id));
    }
    Ok(standing)
}

/// The operations that the door refused, by the refusal's code.
pub fn refusals(connection: &mut PgConnection, job: &JobId) -> Result<BTreeMap<String, Vec<OperationId>>, DbError> {
    let rows: Vec<(String, String)> = bulk_items::table
        .filter(bulk_items::job_id.eq(&job.0).and(bulk_items::refusal.is_not_null()))
        .order(bulk_items::position)
        .select((bulk_items::refusal.assume_not_null(), bulk_items::operation_id))
        .load(connection)?;
    let mut refusals = BTreeMap::<_, Vec<_>>::new();
    for (code, id) in rows {
        refusals.entry(code).or_default().push(OperationId::new(id));
    }
    Ok(refusals)
}
