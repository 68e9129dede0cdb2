//! The announcements that no operation brings. Whichever server records the alarm queues its announcement.

use diesel::{
    prelude::*,
    sql_types::{Array, Text, Timestamptz},
};
use rules::{AccountName, OperationState, Time, WorkflowId};
use strum::VariantArray;

use super::AnnouncementKind;
use crate::{
    DbError, events, fresh_id, ledger::Audience, restores::epochs::RestoreCause, schema::announcements,
    transaction::WriteDsl,
};

pub(super) fn unresolved_states() -> Vec<&'static str> {
    OperationState::VARIANTS.iter().filter(|state| state.is_unresolved()).map(|state| state.as_str()).collect()
}

/// Announces each operation that has been unresolved since before `limit`, once until it is resolved.
pub fn raise_overdue(
    connection: &mut PgConnection,
    workflow: &WorkflowId,
    limit: Time,
    now: Time,
) -> Result<(), DbError> {
    diesel::sql_query(
        "WITH raised AS (
             INSERT INTO alarms (kind, subject, since)
             SELECT $1, id, state_since FROM operations
             WHERE state <> 'completed' AND state = ANY ($2) AND workflow = $3 AND state_since <= $4
               AND part_of IS NULL
               AND NOT EXISTS (SELECT FROM alarms WHERE kind = $1 AND subject = operations.id)
             ORDER BY id ON CONFLICT DO NOTHING RETURNING subject)
         INSERT INTO announcements (id, audience, kind, workflow, operation_id, stage, state, reason, owner, created_at)
         SELECT $5 || '_' || row_number() OVER (), $6, $1, workflow, id, stage, state, reason, owner, $7
         FROM raised JOIN operations ON id = subject",
    )
    .bind::<Text, _>(AnnouncementKind::Overdue.as_str())
    .bind::<Array<Text>, _>(unresolved_states())
    .bind::<Text, _>(workflow.as_str())
    .bind::<Timestamptz, _>(limit)
    .bind::<Text, _>(fresh_id("ann"))
    .bind::<Text, _>(Audience::People.as_str())
    .bind::<Timestamptz, _>(now)
    .write(connection)?;
    Ok(())
}

/// An operation that has been resolved can become overdue again.
pub fn clear_resolved(connection: &mut PgConnection) -> Result<(), DbError> {
    diesel::sql_query("DELETE FROM alarms USING operations WHERE kind = $1 AND id = subject AND state <> ALL ($2)")
        .bind::<Text, _>(AnnouncementKind::Overdue.as_str())
        .bind::<Array<Text>, _>(unresolved_states())
        .write(connection)?;
    Ok(())
}

/// Announces a source whose last event came before `limit`, once for each silence.
pub fn raise_quiet(
    connection: &mut PgConnection,
    workflow: &WorkflowId,
    owner: Option<&AccountName>,
    limit: Time,
    now: Time,
) -> Result<(), DbError> {
    let heard = events::last_heard_of_each(connection, std::slice::from_ref(workflow))?.pop().flatten();
    let Some(last) = heard.filter(|last| *last <= limit) else { return Ok(()) };
    diesel::sql_query(
        "WITH raised AS (
             INSERT INTO alarms (kind, subject, since) SELECT $1, $2, $3
             WHERE NOT EXISTS (SELECT FROM alarms WHERE kind = $1 AND subject = $2 AND since >= $3)
             ON CONFLICT (kind, subject) DO UPDATE SET since = $3 WHERE alarms.since < $3 RETURNING subject)
         INSERT INTO announcements (id, audience, kind, workflow, owner, created_at)
         SELECT $4, $5, $1, subject, $6, $7 FROM raised",
    )
    .bind::<Text, _>(AnnouncementKind::Quiet.as_str())
    .bind::<Text, _>(workflow.as_str())
    .bind::<Timestamptz, _>(last)
    .bind::<Text, _>(fresh_id("ann"))
    .bind::<Text, _>(Audience::People.as_str())
    .bind::<diesel::sql_types::Nullable<Text>, _>(owner.map(AccountName::as_str))
    .bind::<Timestamptz, _>(now)
    .write(connection)?;
    Ok(())
}

/// Call it in the transaction that raises the epoch.
pub fn raise_restore(connection: &mut PgConnection, cause: RestoreCause, now: Time) -> Result<(), DbError> {
    let row = (
        announcements::id.eq(fresh_id("ann")),
        announcements::audience.eq(Audience::People.as_str()),
        announcements::kind.eq(AnnouncementKind::RestoreNoticed.as_str()),
        announcements::workflow.eq(""),
        announcements::restore_cause.eq(cause.as_str()),
        announcements::created_at.eq(now),
    );
    diesel::insert_into(announcements::table).values(row).execute(connection)?;
    Ok(())
}

/// Announces, once for each rest, the destinations that have rested since before `limit` and keep work waiting.
pub fn raise_resting(connection: &mut PgConnection, limit: Time, now: Time) -> Result<(), DbError> {
    diesel::sql_query(
        "WITH raised AS (
           INSERT INTO alarms (kind, subject, since)
           SELECT $1, destination, since FROM outages
           WHERE since <= $2 AND EXISTS (SELECT FROM operations WHERE queue = outages.destination AND due_at IS NOT NULL)
             AND NOT EXISTS (SELECT FROM alarms WHERE kind = $1 AND subject = destination AND alarms.since >= outages.since)
           ORDER BY destination
           ON CONFLICT (kind, subject) DO UPDATE SET since = excluded.since WHERE alarms.since < excluded.since
           RETURNING subject)
         INSERT INTO announcements (id, audience, kind, workflow, destination, created_at)
         SELECT $3 || '_' || row_number() OVER (), $4, $1, '', subject, $5 FROM raised",
    )
    .bind::<Text, _>(AnnouncementKind::Resting.as_str())
    .bind::<Timestamptz, _>(limit)
    .bind::<Text, _>(fresh_id("ann"))
    .bind::<Text, _>(Audience::People.as_str())
    .bind::<Timestamptz, _>(now)
    .write(connection)?;
    Ok(())
}
