//! Filtered lists of operations, for the console, the API, exports and bulk actions.

mod filter;
mod matcher;
pub mod queues;

use std::{collections::HashMap, fmt, str::FromStr};

use diesel::{
    prelude::*,
    sql_types::{Array, BigInt, Text},
};
use rules::{AccountName, OperationId, OperationState, Time, WorkflowId};
use strum::VariantArray;

use super::{DbError, Reach};
use crate::schema::operations;

pub use filter::{BadFilter, Criteria, Filter, NEEDS_PERSON, NOBODY, Owner, UNRESOLVED, start_of_day};
pub use matcher::Matcher;

/// Counting stops here, so that a count costs the same at any size.
pub const COUNT_CAP: i64 = 1000;

/// The last row of a page. The next page starts after it, whatever has arrived since.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cursor {
    at: Time,
    id: OperationId,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.at.timestamp_micros(), self.id)
    }
}

impl FromStr for Cursor {
    type Err = BadFilter;

    fn from_str(text: &str) -> Result<Self, BadFilter> {
        let parts = text.split_once('.').and_then(|(micros, id)| {
            let at = Time::from_timestamp_micros(micros.parse().ok().filter(|micros| *micros >= 0)?)?;
            Some(Self { at, id: OperationId::parse(id)? })
        });
        parts.ok_or_else(|| BadFilter { parameter: "cursor", expected: "the one that a page gave".to_owned() })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Listed {
    pub ids: Vec<OperationId>,
    pub next: Option<Cursor>,
}

impl Listed {
    /// `rows` has more than `limit` if there is a next page.
    fn of(mut rows: Vec<(Time, String)>, limit: usize) -> Self {
        let more = rows.len() > limit;
        rows.truncate(limit);
        let next = rows.last().filter(|_| more).map(|(at, id)| Cursor { at: *at, id: OperationId::new(id) });
        Self { ids: rows.into_iter().map(|(_, id)| OperationId::new(id)).collect(), next }
    }
}

/// Exact up to a cap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub at_least: i64,
    pub capped: bool,
}

impl Count {
    pub(crate) fn up_to(cap: i64, found: usize) -> Self {
        Self { at_least: cap.min(found as i64), capped: found as i64 > cap }
    }
}

/// Newest first.
pub fn page(
    connection: &mut PgConnection,
    reach: &Reach,
    filter: &Filter,
    after: Option<&Cursor>,
    limit: usize,
) -> Result<Listed, DbError> {
    let read = |connection: &mut PgConnection| Matcher::new(connection, reach, filter)?.page(connection, after, limit);
    crate::reports::at_one_moment(connection, read)
}

pub fn count(connection: &mut PgConnection, reach: &Reach, filter: &Filter, cap: i64) -> Result<Count, DbError> {
    Matcher::new(connection, reach, filter)?.count(connection, &filter.states, cap)
}

/// How many requests each of `workflows` has in each unfinished state that has any.
pub fn open_by_workflow(
    connection: &mut PgConnection,
    reach: &Reach,
    workflows: &[WorkflowId],
) -> Result<HashMap<WorkflowId, Vec<(OperationState, Count)>>, DbError> {
    #[derive(QueryableByName)]
    struct Row {
        #[diesel(sql_type = Text)]
        workflow: String,
        #[diesel(sql_type = BigInt)]
        count: i64,
    }
    let seen: Vec<_> = workflows.iter().filter(|id| reach.sees(id)).map(WorkflowId::as_str).collect();
    let mut open = HashMap::<_, Vec<_>>::new();
    for &state in OperationState::VARIANTS.iter().filter(|state| !state.is_finished()) {
        let query = diesel::sql_query(
            "SELECT step.workflow, count(*) FROM unnest($1) AS step (workflow), LATERAL (
                 SELECT FROM operations WHERE state = $2 AND workflow BETWEEN step.workflow AND step.workflow
                 AND part_of IS NULL ORDER BY workflow, created_at, id LIMIT $3) AS found GROUP BY 1",
        );
        let query =
            query.bind::<Array<Text>, _>(&seen).bind::<Text, _>(state.as_str()).bind::<BigInt, _>(COUNT_CAP + 1);
        for Row { workflow, count } in query.load(connection)? {
            open.entry(WorkflowId::new(workflow)).or_default().push((state, Count::up_to(COUNT_CAP, count as usize)));
        }
    }
    Ok(open)
}

/// The unfinished operations that a person owns, each with its workflow.
pub fn open_cases_of(
    connection: &mut PgConnection,
    owner: &AccountName,
) -> Result<Vec<(OperationId, WorkflowId)>, DbError> {
    let cases = operations::table
        .filter(operations::owner.eq(owner.as_str()).and(operations::part_of.is_null()))
        .filter(operations::state.ne(OperationState::Completed.as_str()))
        .filter(operations::state.ne(OperationState::Cancelled.as_str()))
        .select((operations::id, operations::workflow));
    let cases = cases.load::<(String, String)>(connection)?.into_iter();
    Ok(cases.map(|(id, workflow)| (OperationId::new(id), WorkflowId::new(workflow))).collect())
}
