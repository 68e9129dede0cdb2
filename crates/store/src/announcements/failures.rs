//! Callbacks and notifications that did not arrive, or may not have, and sending them again.

use diesel::{
    dsl::sql,
    prelude::*,
    sql_types::{Bool, Nullable, Text, Timestamptz},
};
use rules::{Actor, Time, named_enum};

use super::{Announcement, DispatchOutcome, LOCK_PATIENCE, Route, Row};
use crate::{
    DbError, Reach, audit,
    schema::{announcements, dispatches, routes},
    transaction::in_transaction,
};

pub const AUDIT_ACTION: &str = "send_again";

/// A notification is unknown from its claim on. Without a problem it is under way, until no send can last that long.
const HAS_FAILED: &str = "(problem IS NOT NULL OR outcome IN ('given_up', 'unknown')) \
    AND (problem IS NOT NULL OR outcome = 'given_up' OR coalesce(tried_at < db_now() - interval '2 minutes', true))";

named_enum! {
    pub enum FailureState { Retrying, GivenUp, Unknown }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub announcement: Announcement,
    pub state: FailureState,
    pub tries: i32,
    pub tried_at: Time,
    pub problem: Option<String>,
}

#[derive(Clone, Debug)]
pub struct FailedRoute {
    pub route: Route,
    pub count: i64,
    /// Newest first.
    pub latest: Vec<Failure>,
}

pub fn by_route(connection: &mut PgConnection, reach: &Reach, listed: i64) -> Result<Vec<FailedRoute>, DbError> {
    let counts = dispatches::table.filter(sql::<Bool>(HAS_FAILED)).group_by(dispatches::route);
    let counts: Vec<(String, i64)> =
        counts.select((dispatches::route, diesel::dsl::count_star())).order(dispatches::route).load(connection)?;
    let mut failed = Vec::new();
    for (name, count) in counts {
        let Some(route) = Route::parse(&name).filter(|route| route.is_within(reach)) else { continue };
        failed.push(FailedRoute { route, count, latest: latest(connection, &name, listed)? });
    }
    Ok(failed)
}

fn latest(connection: &mut PgConnection, route: &str, limit: i64) -> Result<Vec<Failure>, DbError> {
    type Columns = (Row, Option<String>, i32, Option<Time>, Option<String>);
    let rows: Vec<Columns> = (dispatches::table.inner_join(announcements::table))
        .filter(dispatches::route.eq(route).and(sql::<Bool>(HAS_FAILED)))
        .select((Row::as_select(), dispatches::outcome, dispatches::tries, dispatches::tried_at, dispatches::problem))
        .order(dispatches::announcement_id.desc())
        .limit(limit)
        .load(connection)?;
    let read = |(row, outcome, tries, tried_at, problem): Columns| {
        let state = match outcome.and_then(|outcome| outcome.parse().ok()) {
            None => FailureState::Retrying,
            Some(DispatchOutcome::Unknown) => FailureState::Unknown,
            Some(_) => FailureState::GivenUp,
        };
        let announcement = row.read()?;
        Ok(Failure { tried_at: tried_at.unwrap_or(announcement.created_at), announcement, state, tries, problem })
    };
    rows.into_iter().map(read).collect()
}

/// How many failed in the last day.
pub fn count_recent(connection: &mut PgConnection) -> Result<i64, DbError> {
    let is_recent = dispatches::tried_at.gt(crate::now(connection)? - chrono::TimeDelta::days(1));
    Ok(dispatches::table.filter(sql::<Bool>(HAS_FAILED)).filter(is_recent).count().get_result(connection)?)
}

/// Makes one failure of `route` due, or all of them, with every try ahead of it. Returns how many.
///
/// `seen` is when the person read the list. What has been tried since is left alone, so a second click repeats nothing.
pub fn send_again(
    connection: &mut PgConnection,
    route: &Route,
    only: Option<&str>,
    seen: Time,
    by: &Actor,
) -> Result<usize, DbError> {
    in_transaction(connection, LOCK_PATIENCE, |connection| {
        let (name, now) = (route.to_string(), crate::now(connection)?);
        // First, as in a claim.
        routes::table.find(&name).select(routes::name).for_update().execute(connection)?;
        let count = diesel::sql_query(format!(
            "UPDATE dispatches SET due_at = $4, outcome = NULL, problem = NULL, tries = 0
             WHERE route = $1 AND coalesce(announcement_id = $2, true) AND coalesce(tried_at <= $3, true) AND {HAS_FAILED}"
        ))
        .bind::<Text, _>(&name)
        .bind::<Nullable<Text>, _>(only)
        .bind::<Timestamptz, _>(seen)
        .bind::<Timestamptz, _>(now)
        .execute(connection)?;
        if count > 0 {
            diesel::update(routes::table.find(&name)).set(routes::free_at.eq(now)).execute(connection)?;
            let entry = audit::Entry::new(by, AUDIT_ACTION, now).about(&name);
            let entry = if let Route::Callback(workflow) = route { entry.of_workflow(workflow) } else { entry };
            audit::append(connection, &[(audit::Entry { choice: Some(count.to_string()), ..entry }, None)])?;
        }
        Ok(count)
    })
}
