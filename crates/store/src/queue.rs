//! Which operations the worker should advance.

use crate::outages::Turn;
use std::time::Duration;

use diesel::{
    connection::SimpleConnection,
    prelude::*,
    sql_types::{Array, BigInt, Bool, Double, Text},
};
use rules::{DestinationName, OperationId, OperationState};

use super::{DbError, now, prepared::Prepared, schema::operations, transaction::WriteDsl};

/// The operations of `queue` that are due within `horizon`, soonest first, each with the wait until then.
/// Those of the workflows `except` are left out.
pub fn upcoming(
    connection: &mut PgConnection,
    queue: Option<&DestinationName>,
    except: &[String],
    horizon: Duration,
    limit: i64,
) -> Result<Vec<(OperationId, Duration)>, DbError> {
    #[derive(QueryableByName)]
    struct Row {
        #[diesel(sql_type = Text)]
        id: String,
        #[diesel(sql_type = Double)]
        wait: f64,
    }
    let rows: Vec<Row> = diesel::sql_query(
        "SELECT id, greatest(extract(epoch FROM due_at - (SELECT db_now())), 0)::float8 AS wait FROM operations \
         WHERE queue = $1 AND due_at <= (SELECT db_now() + make_interval(secs => $2)) AND workflow <> ALL ($4) \
           AND NOT EXISTS (SELECT FROM pauses WHERE destination = $1 AND paused) \
         ORDER BY due_at LIMIT $3",
    )
    .bind::<Text, _>(queue.map_or("", DestinationName::as_str))
    .bind::<Double, _>(horizon.as_secs_f64())
    .bind::<BigInt, _>(limit)
    .bind::<Array<Text>, _>(except)
    .load(connection)?;
    Ok(rows.into_iter().map(|row| (OperationId::new(row.id), Duration::from_secs_f64(row.wait))).collect())
}

/// What there is to do, for all of a server's loops.
#[derive(QueryableByName)]
pub struct Pending {
    #[diesel(sql_type = Array<Text>)]
    queues: Vec<String>,
    #[diesel(sql_type = Bool)]
    has_wakeups: bool,
    #[diesel(sql_type = Bool)]
    pub has_bulk_items: bool,
    #[diesel(sql_type = Bool)]
    pub must_catch_up: bool,
}

impl Pending {
    /// Those with work. None is that of the steps which make no call.
    pub fn queues(&self) -> impl Iterator<Item = Option<DestinationName>> {
        let named = self.queues.iter().map(|name| (!name.is_empty()).then(|| DestinationName::new(name)));
        named.chain(self.has_wakeups.then_some(None))
    }
}

/// A queue has work if anything in it is due within `horizon`.
pub fn pending(
    connection: &mut PgConnection,
    destinations: &[DestinationName],
    horizon: Duration,
) -> Result<Pending, DbError> {
    let query = diesel::sql_query(
        "SELECT ARRAY(SELECT name FROM unnest($1) AS name, LATERAL (SELECT FROM operations WHERE queue = name \
                 AND due_at <= (SELECT db_now() + make_interval(secs => $2)) ORDER BY due_at LIMIT 1) AS first) AS queues, \
             EXISTS (SELECT FROM wakeups) AS has_wakeups, \
             EXISTS (SELECT FROM bulk_items WHERE state = 'waiting') AS has_bulk_items, \
             EXISTS (SELECT FROM catch_up) AS must_catch_up",
    );
    let query =
        query.bind::<Array<Text>, _>(Vec::from_iter(destinations.iter().map(DestinationName::as_str).chain([""])));
    Ok(query.bind::<Double, _>(horizon.as_secs_f64()).get_result(connection)?)
}

#[derive(QueryableByName)]
#[diesel(table_name = operations)]
struct ClaimedRow {
    id: String,
    part_of: Option<String>,
}

pub struct Claimed {
    pub id: OperationId,
    pub lead: Option<OperationId>,
}

/// Locks up to `count` due operations of `queue`, soonest first, with the lead of each part. It waits for no lock.
pub fn claim(
    connection: &mut PgConnection,
    queue: Option<&DestinationName>,
    except: &[String],
    passed_over: &[OperationId],
    count: usize,
) -> Result<Vec<Claimed>, DbError> {
    // Whatever Postgres estimates, it must go along the index. To sort, it would read the whole queue and lock every lead.
    connection.batch_execute("SET LOCAL enable_sort = off")?;
    let rows: Vec<ClaimedRow> = Prepared::new(
        "SELECT id, part_of FROM operations AS due \
         WHERE queue = $1 AND due_at <= (SELECT db_now()) AND workflow <> ALL ($2) AND id NOT IN (SELECT unnest($3)) \
           AND NOT EXISTS (SELECT FROM pauses WHERE destination = $1 AND paused) \
           AND NOT EXISTS (SELECT FROM outages WHERE destination = $1) \
           AND (part_of IS NULL OR EXISTS (SELECT FROM operations WHERE id = due.part_of FOR NO KEY UPDATE SKIP LOCKED)) \
         ORDER BY due_at LIMIT $4 FOR NO KEY UPDATE SKIP LOCKED",
    )
    .bind::<Text, _>(queue.map_or("", DestinationName::as_str))
    .bind::<Array<Text>, _>(except)
    .bind::<Array<Text>, _>(Vec::from_iter(passed_over.iter().map(OperationId::as_str)))
    .bind::<BigInt, _>(count as i64)
    .load(connection)?;
    connection.batch_execute("SET LOCAL enable_sort TO DEFAULT")?;
    let claimed = |row: ClaimedRow| Claimed { id: OperationId::new(row.id), lead: row.part_of.map(OperationId::new) };
    Ok(rows.into_iter().map(claimed).collect())
}

/// Those of `ids` that are no longer under way.
pub fn with_result(connection: &mut PgConnection, ids: &[OperationId]) -> Result<Vec<OperationId>, DbError> {
    let named = operations::table.filter(operations::id.eq_any(ids.iter().map(OperationId::as_str)));
    let rows: Vec<(String, String)> = named.select((operations::id, operations::state)).load(connection)?;
    let has_result = |(_, state): &(String, String)| !state.parse().is_ok_and(OperationState::is_under_way);
    Ok(rows.into_iter().filter(has_result).map(|(id, _)| OperationId::new(id)).collect())
}

/// Moves an operation that the door cannot process out of the others' way.
pub fn postpone(connection: &mut PgConnection, id: &OperationId, by: Duration) -> Result<(), DbError> {
    let until = now(connection)? + by;
    let due = operations::table.find(id.as_str()).filter(operations::due_at.is_not_null());
    diesel::update(due).set(operations::due_at.eq(until)).write(connection)?;
    Ok(())
}

/// Makes due at once each running operation whose workflow or destination is not among these, so that it gets held.
pub fn recall_strays(
    connection: &mut PgConnection,
    workflows: &[&str],
    destinations: &[&str],
) -> Result<usize, DbError> {
    use OperationState::{AwaitingApproval, InProgress, Received, Reconciling};
    let running = [Received, InProgress, AwaitingApproval, Reconciling].map(OperationState::as_str);
    // A locked one is passed over: the door is looking at it, and this runs more than once.
    let recall = |which: &str| {
        let sql = format!(
            "UPDATE operations SET queue = '', due_at = (SELECT db_now()) WHERE id IN \
               (SELECT id FROM operations WHERE {which} FOR NO KEY UPDATE SKIP LOCKED)"
        );
        diesel::sql_query(sql).bind::<Array<Text>, _>(destinations)
    };
    let unconfigured =
        recall("state <> 'completed' AND state = ANY ($2) AND (workflow <> ALL ($3) OR destination <> ALL ($1))");
    let unconfigured = unconfigured.bind::<Array<Text>, _>(&running[..]).bind::<Array<Text>, _>(workflows);
    let unserved = recall("due_at IS NOT NULL AND queue <> '' AND queue <> ALL ($1)");
    Ok(unconfigured.write(connection)? + unserved.write(connection)?)
}

/// Makes due at once each operation that has an unused approval, so that one which no longer counts is asked for again.
pub fn recall_approved(connection: &mut PgConnection) -> Result<(), DbError> {
    // The door is looking at a locked one anyway.
    diesel::sql_query(
        "UPDATE operations SET queue = '', due_at = (SELECT db_now()) WHERE id IN \
           (SELECT id FROM operations WHERE approval_wanted_at > (SELECT db_now()) FOR NO KEY UPDATE SKIP LOCKED)",
    )
    .write(connection)?;
    Ok(())
}

/// Makes due at once each operation that an earlier release held, so that its row comes to name its incident.
pub fn recall_without_incident(connection: &mut PgConnection) -> Result<(), DbError> {
    diesel::sql_query(
        "UPDATE operations SET queue = '', due_at = (SELECT db_now()) WHERE id IN \
           (SELECT id FROM operations WHERE state = 'needs_review' AND incident IS NULL FOR NO KEY UPDATE SKIP LOCKED)",
    )
    .write(connection)?;
    Ok(())
}

/// A due operation for a resting destination's try, if there is a better one than the oldest. Tries take turns: a
/// doubt, whose look-up or protected resend adds no other, and the newest of the others, so that neither bad
/// requests nor look-ups hold up the rest.
pub fn for_try(
    connection: &mut PgConnection,
    destination: &DestinationName,
    except: &[String],
    turn: &Turn,
) -> Result<Option<OperationId>, DbError> {
    let is_due = operations::queue.eq(destination.as_str()).and(operations::due_at.le(turn.now));
    let due = operations::table.filter(is_due.and(operations::workflow.ne_all(except))).select(operations::id);
    let chosen: QueryResult<String> = if turn.tries % 2 == 0 {
        let others = due.filter(operations::state.ne(OperationState::Reconciling.as_str()));
        others.order(operations::due_at.desc()).first(connection)
    } else {
        let doubts = due.filter(operations::state.eq(OperationState::Reconciling.as_str()));
        doubts.order((operations::protected_until, operations::due_at)).first(connection)
    };
    Ok(chosen.optional()?.map(OperationId::new))
}

/// So that a doubt whose protection ran out while its destination rested reaches the inbox without waiting its turn.
pub fn recall_lapsed(connection: &mut PgConnection, destination: &DestinationName) -> Result<(), DbError> {
    diesel::sql_query(
        "UPDATE operations SET queue = '' WHERE id IN (SELECT id FROM operations WHERE queue = $1 \
         AND due_at <= (SELECT db_now()) AND protected_until <= (SELECT db_now()) FOR NO KEY UPDATE SKIP LOCKED)",
    )
    .bind::<Text, _>(destination.as_str())
    .write(connection)
    .map(drop)
}
