//! What the periodic jobs and the commands that walk many operations need.

use std::time::Duration;

use diesel::{
    prelude::*,
    sql_types::{Bool, Double, Text},
};
use rules::{AttemptKind, DestinationName, OperationId, OperationState, StageName, Time, WorkflowId};

use super::{
    DbError,
    schema::{attempts, operations},
    transaction::WriteDsl,
};

/// True for one caller in each `interval`, among all servers.
pub fn take_turn(connection: &mut PgConnection, job: &str, interval: Duration) -> Result<bool, DbError> {
    let taken = diesel::sql_query(
        "INSERT INTO chores VALUES ($1, db_now()) ON CONFLICT (name) DO UPDATE SET began_at = excluded.began_at \
         WHERE chores.began_at <= excluded.began_at - make_interval(secs => $2)",
    );
    Ok(taken.bind::<Text, _>(job).bind::<Double, _>(interval.as_secs_f64()).write(connection)? == 1)
}

/// Gives a turn back, so that an interrupted job runs again soon.
pub fn give_up_turn(connection: &mut PgConnection, job: &str) -> Result<(), DbError> {
    diesel::sql_query("DELETE FROM chores WHERE name = $1").bind::<Text, _>(job).write(connection)?;
    Ok(())
}

/// The next operations, by id, that have not finished.
pub fn unfinished(
    connection: &mut PgConnection,
    after: Option<&OperationId>,
    limit: i64,
) -> Result<Vec<OperationId>, DbError> {
    let ids: Vec<String> = operations::table
        .filter(operations::state.ne(OperationState::Completed.as_str()))
        .filter(operations::state.ne(OperationState::Cancelled.as_str()))
        .filter(operations::id.gt(after.map_or("", OperationId::as_str)))
        .order(operations::id)
        .limit(limit)
        .select(operations::id)
        .load(connection)?;
    Ok(ids.into_iter().map(OperationId::new).collect())
}

pub fn count_unfinished(connection: &mut PgConnection) -> Result<i64, DbError> {
    Ok(operations::table
        .filter(operations::state.ne(OperationState::Completed.as_str()))
        .filter(operations::state.ne(OperationState::Cancelled.as_str()))
        .filter(operations::part_of.is_null())
        .count()
        .get_result(connection)?)
}

/// A send that is confirmed or unknown.
#[derive(Clone, Debug)]
pub struct StandingSend {
    pub started_at: Time,
    pub operation: OperationId,
    pub stage: StageName,
}

/// Which sends to compare with their destination.
#[derive(Clone, Debug)]
pub struct ComparedPeriod {
    pub from: Time,
    pub to: Time,
    pub workflow: Option<WorkflowId>,
}

/// The next standing sends to `destination`, oldest first.
pub fn standing_sends(
    connection: &mut PgConnection,
    destination: &DestinationName,
    period: &ComparedPeriod,
    after: Option<&StandingSend>,
    limit: i64,
) -> Result<Vec<StandingSend>, DbError> {
    let mut query = attempts::table
        .filter(attempts::kind.eq(AttemptKind::Send.as_str()).and(attempts::freed.is_null()))
        .filter(attempts::destination.eq(destination.as_str()))
        .filter(attempts::started_at.between(after.map_or(period.from, |last| last.started_at), period.to))
        .into_boxed();
    if let Some(workflow) = &period.workflow {
        query = query.filter(attempts::workflow.eq(workflow.as_str()));
    }
    if let Some(last) = after {
        let row = diesel::dsl::sql::<Bool>("(operation_id, stage) > (").bind::<Text, _>(last.operation.as_str());
        let later = row.sql(", ").bind::<Text, _>(last.stage.as_str()).sql(")");
        query = query.filter(attempts::started_at.gt(last.started_at).or(later));
    }
    let key = (attempts::started_at, attempts::operation_id, attempts::stage);
    let rows: Vec<(Time, String, String)> = query.order(key).limit(limit).select(key).load(connection)?;
    let send = |(started_at, id, stage)| StandingSend {
        started_at,
        operation: OperationId::new(id),
        stage: StageName::new(stage),
    };
    Ok(rows.into_iter().map(send).collect())
}
