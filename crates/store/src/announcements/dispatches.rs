//! Claiming dispatches, and recording how they ended.

use std::time::Duration;

use diesel::{prelude::*, sql_types};
use rules::{OperationState, Time, named_enum};

use super::{Announcement, AnnouncementKind, LOCK_PATIENCE, Route, Row, alarms::unresolved_states};
use crate::{
    DbError,
    schema::{announcements, dispatches, routes},
    transaction::{WriteDsl, in_transaction},
};

named_enum! {
    pub enum DispatchOutcome {
        Sent,
        /// It may have arrived. A notification has this outcome from its claim on, so a crash cannot repeat it.
        Unknown,
        /// Nobody needed telling any more.
        Overtaken,
        GivenUp,
    }
}

#[derive(Clone, Debug)]
pub struct DispatchClaim {
    pub announcement: Announcement,
    /// Counts this one.
    pub tries: u32,
}

/// Takes all that waits for one recipient, and leaves that recipient in peace for `quiet_for`.
pub fn claim_notices(
    connection: &mut PgConnection,
    route: &Route,
    quiet_for: Duration,
) -> Result<Vec<DispatchClaim>, DbError> {
    in_transaction(connection, LOCK_PATIENCE, |connection| {
        let (name, now) = (route.to_string(), crate::now(connection)?);
        let free = routes::table.find(&name).filter(routes::free_at.le(now));
        if free.select(routes::name).for_update().skip_locked().execute(connection)? == 0 {
            return Ok(Vec::new());
        }
        settle_overtaken(connection, &name)?;
        let waiting = dispatches::table.filter(dispatches::route.eq(&name)).filter(dispatches::due_at.is_not_null());
        let claimed = (dispatches::tries.eq(dispatches::tries + 1), tried(now), settled(DispatchOutcome::Unknown));
        let ids = diesel::update(waiting).set(claimed).returning(dispatches::announcement_id).load(connection)?;
        if !ids.is_empty() {
            diesel::update(routes::table.find(&name)).set(routes::free_at.eq(now + quiet_for)).write_one(connection)?;
        }
        claims(connection, &name, &ids)
    })
}

/// Drops what has been dealt with while it waited.
fn settle_overtaken(connection: &mut PgConnection, route: &str) -> Result<(), DbError> {
    diesel::sql_query(
        "UPDATE dispatches SET due_at = NULL, outcome = $2, problem = NULL
         FROM announcements news JOIN operations ON operations.id = news.operation_id
         WHERE route = $1 AND dispatches.due_at IS NOT NULL AND news.id = announcement_id
           AND CASE news.kind WHEN $3 THEN operations.state <> $4 ELSE operations.state <> ALL ($5) END",
    )
    .bind::<sql_types::Text, _>(route)
    .bind::<sql_types::Text, _>(DispatchOutcome::Overtaken.as_str())
    .bind::<sql_types::Text, _>(AnnouncementKind::ApprovalWaiting.as_str())
    .bind::<sql_types::Text, _>(OperationState::AwaitingApproval.as_str())
    .bind::<sql_types::Array<sql_types::Text>, _>(unresolved_states())
    .execute(connection)?;
    Ok(())
}

/// Takes up to `limit` callbacks, oldest first. One with no outcome after `lease` is due again.
pub fn claim_callbacks(
    connection: &mut PgConnection,
    route: &Route,
    limit: usize,
    lease: Duration,
) -> Result<Vec<DispatchClaim>, DbError> {
    in_transaction(connection, LOCK_PATIENCE, |connection| {
        let (name, now) = (route.to_string(), crate::now(connection)?);
        let due = dispatches::table.filter(dispatches::route.eq(&name)).filter(dispatches::due_at.le(now));
        let due = due.select(dispatches::announcement_id).order(dispatches::due_at).limit(limit as i64);
        let ids: Vec<String> = due.for_update().skip_locked().load(connection)?;
        let claimed = (dispatches::tries.eq(dispatches::tries + 1), tried(now), dispatches::due_at.eq(now + lease));
        diesel::update(of(&name, &ids)).set(claimed).execute(connection)?;
        claims(connection, &name, &ids)
    })
}

fn claims(connection: &mut PgConnection, route: &str, ids: &[String]) -> Result<Vec<DispatchClaim>, DbError> {
    let claimed = of(route, ids).inner_join(announcements::table).order(announcements::id);
    let rows: Vec<(Row, i32)> = claimed.select((Row::as_select(), dispatches::tries)).load(connection)?;
    rows.into_iter()
        .map(|(row, tries)| Ok(DispatchClaim { announcement: row.read()?, tries: tries.unsigned_abs() }))
        .collect()
}

pub fn settle(
    connection: &mut PgConnection,
    route: &Route,
    claims: &[DispatchClaim],
    outcome: DispatchOutcome,
) -> Result<(), DbError> {
    let ended = (settled(outcome), dispatches::problem.eq(None::<&str>));
    diesel::update(of(&route.to_string(), &ids_of(claims))).set(ended).write(connection)?;
    Ok(())
}

/// Keeps why a try failed, for the status page. Call it last, since an admin can send these again from then on.
pub fn note_problem(
    connection: &mut PgConnection,
    route: &Route,
    claims: &[DispatchClaim],
    problem: &str,
) -> Result<(), DbError> {
    let tries: Vec<_> = claims.iter().map(|claim| i64::from(claim.tries)).collect();
    // Only the try that failed: another server may have claimed the next already.
    diesel::sql_query(
        "UPDATE dispatches SET problem = $4 FROM unnest($2, $3) AS failed (id, tries)
         WHERE route = $1 AND announcement_id = failed.id AND dispatches.tries = failed.tries
           AND coalesce(outcome IN ('given_up', 'unknown'), true)",
    )
    .bind::<sql_types::Text, _>(route.to_string())
    .bind::<sql_types::Array<sql_types::Text>, _>(ids_of(claims))
    .bind::<sql_types::Array<sql_types::BigInt>, _>(tries)
    .bind::<sql_types::Text, _>(crate::storable(problem))
    .write(connection)
    .map(drop)
}

/// After a failure: tries again after `wait`, except for what has had its `attempts`.
pub fn put_back(
    connection: &mut PgConnection,
    route: &Route,
    claims: &[DispatchClaim],
    wait: Duration,
    attempts: u32,
) -> Result<(), DbError> {
    let (spent, left): (Vec<_>, Vec<_>) = claims.iter().cloned().partition(|claim| claim.tries >= attempts);
    in_transaction(connection, LOCK_PATIENCE, |connection| {
        let (name, again_at) = (route.to_string(), crate::now(connection)? + wait);
        if !matches!(route, Route::Callback(_)) {
            diesel::update(routes::table.find(&name)).set(routes::free_at.eq(again_at)).write_one(connection)?;
        }
        settle(connection, route, &spent, DispatchOutcome::GivenUp)?;
        let waiting = (dispatches::due_at.eq(again_at), dispatches::outcome.eq(None::<&str>));
        diesel::update(of(&name, &ids_of(&left))).set(waiting).execute(connection)?;
        Ok(())
    })
}

fn ids_of(claims: &[DispatchClaim]) -> Vec<String> {
    claims.iter().map(|claim| claim.announcement.id.clone()).collect()
}

type Of<'a> = diesel::dsl::Filter<
    dispatches::table,
    diesel::dsl::And<
        diesel::dsl::Eq<dispatches::route, &'a str>,
        diesel::dsl::EqAny<dispatches::announcement_id, &'a [String]>,
    >,
>;

fn of<'a>(route: &'a str, ids: &'a [String]) -> Of<'a> {
    dispatches::table.filter(dispatches::route.eq(route).and(dispatches::announcement_id.eq_any(ids)))
}

type Settled = (diesel::dsl::Eq<dispatches::due_at, Option<Time>>, diesel::dsl::Eq<dispatches::outcome, &'static str>);

fn settled(outcome: DispatchOutcome) -> Settled {
    (dispatches::due_at.eq(None), dispatches::outcome.eq(outcome.as_str()))
}

type Tried = (diesel::dsl::Eq<dispatches::tried_at, Time>, diesel::dsl::Eq<dispatches::problem, Option<String>>);

/// A try that is under way has no problem yet, which keeps an admin from sending it again meanwhile.
fn tried(now: Time) -> Tried {
    (dispatches::tried_at.eq(now), dispatches::problem.eq(None))
}
