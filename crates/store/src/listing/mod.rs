//! Filtered lists of operations, for the console, the API, exports and bulk actions.

mod filter;
pub mod queues;

use std::{fmt, str::FromStr};

use diesel::{pg::Pg, prelude::*, sql_types};
use rules::{AccountName, OperationId, OperationState, Time};

use super::{DbError, search_terms, storable};
use crate::schema::operations;

pub use filter::{BadFilter, Criteria, Filter, NEEDS_PERSON, NOBODY, Owner, UNRESOLVED, start_of_day};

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

type Query = operations::BoxedQuery<'static, Pg>;
type Condition = Box<dyn BoxableExpression<operations::table, Pg, SqlType = sql_types::Nullable<sql_types::Bool>>>;

/// Newest first.
pub fn page(
    connection: &mut PgConnection,
    filter: &Filter,
    after: Option<&Cursor>,
    limit: usize,
) -> Result<Listed, DbError> {
    // Operations that have not completed come in clumps. Postgres takes them to be spread evenly, and would pass
    // through the whole history in search of a page. For one state at a time, it has an index in the right order.
    let parts = filter.by_state();
    let read = |connection: &mut PgConnection| {
        parts.iter().map(|part| newest(connection, part, after, limit + 1)).collect::<Result<Vec<_>, _>>()
    };
    let mut rows = connection.build_transaction().read_only().repeatable_read().run(read)?.concat();
    rows.sort_unstable_by(|a, b| b.cmp(a));
    Ok(Listed::of(rows, limit))
}

fn newest(
    connection: &mut PgConnection,
    filter: &Filter,
    after: Option<&Cursor>,
    limit: usize,
) -> Result<Vec<(Time, String)>, DbError> {
    let mut query = matching(connection, filter)?;
    if let Some(Cursor { at, id }) = after {
        let earlier = operations::created_at.lt(*at).or(operations::id.lt(id.to_string()));
        query = query.filter(operations::created_at.le(*at).and(earlier));
    }
    let rows = (query.select((operations::created_at, operations::id)))
        .order((operations::created_at.desc(), operations::id.desc()))
        .limit(limit as i64);
    Ok(rows.load(connection)?)
}

pub fn count(connection: &mut PgConnection, filter: &Filter, cap: i64) -> Result<Count, DbError> {
    let query = matching(connection, filter)?;
    count_up_to(connection, query, cap)
}

/// The unfinished operations that a person owns.
pub fn open_cases_of(connection: &mut PgConnection, owner: &AccountName) -> Result<Vec<OperationId>, DbError> {
    let ids = operations::table
        .filter(operations::owner.eq(owner.as_str()).and(operations::part_of.is_null()))
        .filter(operations::state.ne(OperationState::Completed.as_str()))
        .filter(operations::state.ne(OperationState::Cancelled.as_str()))
        .select(operations::id);
    Ok(ids.load::<String>(connection)?.into_iter().map(OperationId::new).collect())
}

fn count_up_to(connection: &mut PgConnection, query: Query, cap: i64) -> Result<Count, DbError> {
    let found = query.select(true.into_sql::<sql_types::Bool>()).limit(cap + 1).execute(connection)? as i64;
    Ok(Count { at_least: found.min(cap), capped: found > cap })
}

fn matching(connection: &mut PgConnection, filter: &Filter) -> Result<Query, DbError> {
    Ok(conditions(connection, filter)?.into_iter().fold(operations::table.into_boxed(), QueryDsl::filter))
}

fn conditions(connection: &mut PgConnection, filter: &Filter) -> Result<Vec<Condition>, DbError> {
    let mut all: Vec<Condition> = vec![Box::new(operations::part_of.is_null().nullable())];
    match filter.states.as_slice() {
        [] => {}
        // Postgres reads an index in order for `=`, but not for a list of one.
        [state] => all.push(Box::new(operations::state.eq(state.as_str()).nullable())),
        states => all.push(Box::new(
            operations::state.eq_any(states.iter().map(|it| it.as_str()).collect::<Vec<_>>()).nullable(),
        )),
    }
    if filter.reason.is_some() || filter.destination.is_some() || filter.incident.is_some() {
        // True of every such row. Saying so lets Postgres use the small index.
        all.push(Box::new(operations::state.ne(OperationState::Completed.as_str()).nullable()));
    }
    if let Some(reason) = filter.reason {
        all.push(Box::new(operations::reason.eq(reason.as_str()).nullable()));
    }
    if let Some(destination) = &filter.destination {
        all.push(Box::new(operations::destination.eq(storable(destination.as_str())).nullable()));
    }
    if let Some(incident) = &filter.incident {
        all.push(Box::new(operations::incident.eq(storable(incident)).nullable()));
    }
    if let Some(workflow) = &filter.workflow {
        all.push(Box::new(operations::workflow.eq(storable(workflow.as_str())).nullable()));
    }
    match &filter.owner {
        None => {}
        Some(Owner::Account(name)) => all.push(Box::new(operations::owner.eq(storable(name.as_str())).nullable())),
        Some(Owner::Nobody) => {
            let absent = operations::owner.eq_any(absent_owners(connection)?);
            all.push(Box::new(operations::owner.is_null().or(absent).nullable()));
        }
    }
    if let Some(from) = filter.created_from {
        all.push(Box::new(operations::created_at.ge(from).nullable()));
    }
    if let Some(before) = filter.created_before {
        all.push(Box::new(operations::created_at.lt(before).nullable()));
    }
    if let Some(text) = &filter.search {
        let found: Vec<_> = search_terms::find(connection, text)?.iter().map(OperationId::to_string).collect();
        all.push(Box::new(operations::id.eq_any(found).nullable()));
    }
    Ok(all)
}

/// Owners who cannot sign in: disabled, or named by the configuration alone. It hops along the index, a name at a time.
fn absent_owners(connection: &mut PgConnection) -> Result<Vec<String>, DbError> {
    let names = diesel::dsl::sql::<sql_types::Array<sql_types::Text>>(
        "ARRAY(WITH RECURSIVE owners (name) AS (
                   SELECT min(owner) FROM operations WHERE part_of IS NULL
                   UNION ALL
                   SELECT (SELECT min(owner) FROM operations WHERE owner > name AND part_of IS NULL)
                 FROM owners WHERE name IS NOT NULL)
               SELECT name FROM owners WHERE name IS NOT NULL
               EXCEPT SELECT name FROM accounts WHERE disabled_at IS NULL)",
    );
    Ok(diesel::select(names).get_result(connection)?)
}
