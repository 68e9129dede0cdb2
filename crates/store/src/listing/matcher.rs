//! Finds the operations that a filter matches, along whichever index has them in order.

use diesel::{
    dsl::sql,
    pg::Pg,
    prelude::*,
    sql_types::{Array, Bool, Nullable, Text},
};
use rules::{OperationState, Time};
use strum::VariantArray;

use super::{Count, Cursor, Filter, Listed, Owner};
use crate::{
    DbError, Reach, accounts, definitions,
    schema::operations,
    search_terms::{self, Found},
    storable,
    walk::{Walk, in_step},
};

pub(super) type Query = operations::BoxedQuery<'static, Pg>;
pub(super) type Condition = Box<dyn BoxableExpression<operations::table, Pg, SqlType = Nullable<Bool>>>;

/// A filter, with all that it refers to looked up once.
pub struct Matcher {
    filter: Filter,
    /// None for all.
    workflows: Option<Vec<String>>,
    found: Option<Found>,
    /// For [`Owner::Nobody`]: workflows, and beside each an owner who cannot work there.
    absent: (Vec<String>, Vec<String>),
}

/// One of the queries that together find all that matches.
enum Search {
    Plain(Query),
    /// With the workflows and owners of a [`Walk`].
    Walked(Query, Vec<String>, Vec<String>),
}

impl Matcher {
    pub fn new(connection: &mut PgConnection, reach: &Reach, filter: &Filter) -> Result<Self, DbError> {
        let workflows = reach.workflows_within(filter.workflow.as_ref());
        let mut absent = if filter.owner == Some(Owner::Nobody) { absent_owners(connection)? } else { Vec::new() };
        absent.retain(|(workflow, _)| workflows.as_ref().is_none_or(|seen| seen.contains(workflow)));
        let found = filter.search.as_ref().map(|text| search_terms::search(connection, reach, text)).transpose()?;
        Ok(Self { filter: filter.clone(), workflows, found, absent: absent.into_iter().unzip() })
    }

    /// More match the filter's text than a search reads.
    pub fn is_cut_short(&self) -> bool {
        self.found.as_ref().is_some_and(|found| found.is_cut_short)
    }

    /// Newest first. For a consistent view, call it in a repeatable-read transaction.
    pub fn page(&self, connection: &mut PgConnection, after: Option<&Cursor>, limit: usize) -> Result<Listed, DbError> {
        let (most, mut rows) = (limit as i64 + 1, Vec::<(Time, String)>::new());
        let (columns, order) =
            ((operations::created_at, operations::id), (operations::created_at.desc(), operations::id.desc()));
        let from_cursor = |query: Query| match after {
            Some(Cursor { at, id }) => {
                let earlier = operations::created_at.lt(*at).or(operations::id.lt(id.to_string()));
                query.filter(operations::created_at.le(*at).and(earlier))
            }
            None => query,
        };
        for search in self.searches(connection, &self.filter.states)? {
            rows.extend(match search {
                Search::Plain(query) => from_cursor(query).select(columns).order(order).limit(most).load(connection)?,
                Search::Walked(query, workflows, owners) => {
                    let query = from_cursor(query).select(columns).limit(most);
                    Walk { workflows: &workflows, owners: &owners, query, is_newest_first: true, limit: most }.load::<(
                        Time,
                        String,
                    )>(
                        connection,
                    )?
                }
            });
        }
        rows.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Listed::of(rows, limit))
    }

    /// With `states` in place of the filter's own.
    pub fn count(&self, connection: &mut PgConnection, states: &[OperationState], cap: i64) -> Result<Count, DbError> {
        let searches = match (&self.workflows, &self.filter.owner) {
            // In no order, the indexes serve as they are.
            (None, None) => vec![Search::Plain(self.query(states))],
            _ => self.searches(connection, states)?,
        };
        let (mut found, any) = (0, || true.into_sql::<Bool>());
        for search in searches {
            let limit = cap + 1 - found as i64;
            found += match search {
                _ if limit <= 0 => break,
                Search::Plain(query) => query.select(any()).limit(limit).execute(connection)?,
                Search::Walked(query, workflows, owners) => {
                    let query = query.select(any()).limit(limit);
                    Walk { workflows: &workflows, owners: &owners, query, is_newest_first: false, limit }
                        .execute(connection)?
                }
            };
        }
        Ok(Count::up_to(cap, found))
    }

    /// Operations that have not completed come in clumps, so each state is searched by itself, like each workflow.
    fn searches(&self, connection: &mut PgConnection, states: &[OperationState]) -> Result<Vec<Search>, DbError> {
        let filter = &self.filter;
        let is_of_history = matches!(states, [] | [OperationState::Completed]) && !filter.is_about_open_work();
        let is_few = self.found.is_some() || filter.incident.is_some();
        if is_few || is_of_history && self.workflows.is_none() && filter.owner.is_none() {
            return Ok(vec![Search::Plain(self.query(states))]);
        }
        let open = OperationState::VARIANTS.iter().filter(|state| **state != OperationState::Completed);
        let each_state: Vec<&[OperationState]> = match states {
            [] if is_of_history => vec![&[]],
            [] => open.map(std::slice::from_ref).collect(),
            states => states.chunks(1).collect(),
        };
        let workflows = self.workflows.clone().map_or_else(|| workflows_with_requests(connection), Ok)?;
        let mut searches = Vec::new();
        for states in each_state {
            let walked = |owner: Option<Condition>, workflows: &[String], owners: &[String]| {
                let query = self.apart_from_people(states).into_iter().chain(owner).fold(all(), QueryDsl::filter);
                let order = (operations::workflow.desc(), operations::created_at.desc(), operations::id.desc());
                // Postgres reads an index in order under `owner = `, but under `IS NULL` only if the order names it.
                let query = match is_of_history && filter.owner.is_some() {
                    true => query.order((operations::owner.desc(), order.0, order.1, order.2)),
                    false => query.order(order),
                };
                Search::Walked(query.filter(in_step("operations.workflow")), workflows.to_vec(), owners.to_vec())
            };
            if filter.owner != Some(Owner::Nobody) {
                searches.push(walked(self.owner(), &workflows, &[]));
                continue;
            }
            searches.push(walked(Some(Box::new(operations::owner.is_null().nullable())), &workflows, &[]));
            let (workflows, owners) = &self.absent;
            searches.extend(
                (!owners.is_empty())
                    .then(|| walked(Some(Box::new(sql("operations.owner = step.owner"))), workflows, owners)),
            );
        }
        Ok(searches)
    }

    /// One query for all that matches, in whatever way Postgres finds best.
    pub(super) fn query(&self, states: &[OperationState]) -> Query {
        self.conditions(states).into_iter().fold(all(), QueryDsl::filter)
    }

    pub(super) fn conditions(&self, states: &[OperationState]) -> Vec<Condition> {
        let workflows =
            self.workflows.clone().map(|seen| -> Condition { Box::new(operations::workflow.eq_any(seen).nullable()) });
        self.apart_from_people(states).into_iter().chain(workflows).chain(self.owner()).collect()
    }

    fn owner(&self) -> Option<Condition> {
        Some(match self.filter.owner.as_ref()? {
            Owner::Account(name) => Box::new(operations::owner.eq(storable(name.as_str()))),
            Owner::Nobody => {
                let (workflows, owners) = self.absent.clone();
                let absent = sql::<Nullable<Bool>>("(owner IS NULL OR (workflow, owner) IN (SELECT * FROM unnest(");
                Box::new(absent.bind::<Array<Text>, _>(workflows).sql(", ").bind::<Array<Text>, _>(owners).sql(")))"))
            }
        })
    }

    /// All but whose they are: the workflows and the owner.
    fn apart_from_people(&self, states: &[OperationState]) -> Vec<Condition> {
        let filter = &self.filter;
        let mut all: Vec<Condition> = vec![Box::new(operations::part_of.is_null().nullable())];
        match states {
            [] => {}
            // Postgres reads an index in order for `=`, but not for a list of one.
            [state] => all.push(Box::new(operations::state.eq(state.as_str()).nullable())),
            states => all.push(Box::new(
                operations::state.eq_any(Vec::from_iter(states.iter().map(|it| it.as_str()))).nullable(),
            )),
        }
        if filter.is_about_open_work() {
            // True of every such row. Saying so lets Postgres use the small index.
            all.push(Box::new(operations::state.ne(OperationState::Completed.as_str()).nullable()));
        }
        if let Some(reason) = filter.reason {
            all.push(Box::new(operations::reason.eq(reason.as_str())));
        }
        if let Some(destination) = &filter.destination {
            all.push(Box::new(operations::destination.eq(storable(destination.as_str()))));
        }
        if let Some(incident) = &filter.incident {
            all.push(Box::new(operations::incident.eq(storable(incident))));
        }
        if let Some(from) = filter.created_from {
            all.push(Box::new(operations::created_at.ge(from).nullable()));
        }
        if let Some(before) = filter.created_before {
            all.push(Box::new(operations::created_at.lt(before).nullable()));
        }
        if let Some(found) = &self.found {
            all.push(Box::new(
                operations::id.eq_any(Vec::from_iter(found.ids.iter().map(ToString::to_string))).nullable(),
            ));
        }
        all
    }
}

fn all() -> Query {
    operations::table.into_boxed()
}

/// It hops along the index, so that it misses none, whatever the configuration says.
fn workflows_with_requests(connection: &mut PgConnection) -> Result<Vec<String>, DbError> {
    let ids = sql::<Array<Text>>(
        "ARRAY(WITH RECURSIVE seen (found) AS (
             SELECT min(workflow) FROM operations WHERE part_of IS NULL
             UNION ALL SELECT (SELECT min(workflow) FROM operations WHERE workflow > found AND part_of IS NULL)
             FROM seen WHERE found IS NOT NULL)
         SELECT found FROM seen WHERE found IS NOT NULL)",
    );
    Ok(diesel::select(ids).get_result(connection)?)
}

/// Each workflow with each of its owners who is disabled, has no account, or does not see it.
fn absent_owners(connection: &mut PgConnection) -> Result<Vec<(String, String)>, DbError> {
    #[derive(QueryableByName)]
    struct Row {
        #[diesel(sql_type = Text)]
        workflow: String,
        #[diesel(sql_type = Text)]
        owner: String,
    }
    let pairs: Vec<Row> = diesel::sql_query(
        "WITH RECURSIVE seen AS (
             (SELECT owner, workflow FROM operations WHERE owner IS NOT NULL AND part_of IS NULL ORDER BY 1, 2 LIMIT 1)
             UNION ALL SELECT next.* FROM seen, LATERAL (
                 SELECT owner, workflow FROM operations
                 WHERE (owner, workflow, created_at) > (seen.owner, seen.workflow, 'infinity') AND part_of IS NULL
                 ORDER BY 1, 2 LIMIT 1) AS next)
         TABLE seen",
    )
    .load(connection)?;
    let (staff, access) = (accounts::active(connection)?, definitions::access(connection)?);
    let is_absent = |Row { workflow, owner }: &Row| {
        let team = access.get(workflow.as_str()).and_then(|access| access.team.as_ref());
        !staff.iter().any(|account| account.name.as_str() == owner && account.teams.see(team))
    };
    Ok(pairs.into_iter().filter(is_absent).map(|row| (row.workflow, row.owner)).collect())
}
