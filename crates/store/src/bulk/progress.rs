//! How far a job has come, what its calls brought, and where its operations stand now.

use diesel::{
    prelude::*,
    sql_types::{Array, BigInt, Integer, Nullable, Text},
};
use rules::{AttemptKind, Cause, DestinationName, OperationId, OperationState, Outcome, Reason};

use super::{ItemState, JobId, named};
use crate::DbError;

/// The items of a job that fared alike.
#[derive(Clone, Debug)]
pub struct ItemGroup {
    pub state: ItemState,
    /// Where they make their call.
    pub destination: Option<DestinationName>,
    /// The code of the door's refusal.
    pub refusal: Option<String>,
    pub call: Option<CallResult>,
    /// What the destination said to one of those calls.
    pub complaint: Option<String>,
    pub standing: (OperationState, Option<Reason>),
    pub incident: Option<String>,
    pub count: usize,
    pub first: Vec<OperationId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallResult {
    pub kind: AttemptKind,
    /// None while it is under way.
    pub outcome: Option<Outcome>,
    pub cause: Option<Cause>,
}

#[derive(QueryableByName)]
struct Row {
    #[diesel(sql_type = Text)]
    item_state: String,
    #[diesel(sql_type = Text)]
    destination: String,
    #[diesel(sql_type = Nullable<Text>)]
    refusal: Option<String>,
    #[diesel(sql_type = Nullable<Text>)]
    kind: Option<String>,
    #[diesel(sql_type = Nullable<Text>)]
    outcome: Option<String>,
    #[diesel(sql_type = Nullable<Text>)]
    cause: Option<String>,
    #[diesel(sql_type = Text)]
    state: String,
    #[diesel(sql_type = Nullable<Text>)]
    reason: Option<String>,
    #[diesel(sql_type = Nullable<Text>)]
    incident: Option<String>,
    #[diesel(sql_type = Nullable<Text>)]
    complaint: Option<String>,
    #[diesel(sql_type = BigInt)]
    count: i64,
    #[diesel(sql_type = Array<Text>)]
    first: Vec<String>,
}

/// The largest first, each with up to `examples` of its operations.
pub fn groups(connection: &mut PgConnection, job: &JobId, examples: usize) -> Result<Vec<ItemGroup>, DbError> {
    let query = diesel::sql_query(
        "SELECT item.state AS item_state, item.destination, refusal, call.kind, call.outcome, call.cause,
                operations.state, reason, incident, min(call.detail) FILTER (WHERE call.outcome <> ALL ($3)) AS complaint,
                count(*), (array_agg(operations.id ORDER BY position))[:$2] AS first
         FROM bulk_items AS item JOIN operations ON operations.id = item.operation_id
           LEFT JOIN attempts AS call ON call.operation_id = item.operation_id AND call.number = item.attempt
         WHERE job_id = $1 GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9 ORDER BY count(*) DESC, min(position)",
    );
    let rows: Vec<Row> = (query.bind::<Text, _>(&job.0).bind::<Integer, _>(examples as i32))
        .bind::<Array<Text>, _>([Outcome::Confirmed, Outcome::Answered, Outcome::Several].map(Outcome::as_str).to_vec())
        .load(connection)?;
    rows.into_iter().map(Row::read).collect()
}

impl Row {
    fn read(self) -> Result<ItemGroup, DbError> {
        let outcome = self.outcome.as_deref().map(named).transpose()?;
        let cause = self.cause.as_deref().map(named).transpose()?;
        Ok(ItemGroup {
            state: named(&self.item_state)?,
            destination: (!self.destination.is_empty()).then(|| DestinationName::new(self.destination)),
            refusal: self.refusal,
            call: self.kind.as_deref().map(named).transpose()?.map(|kind| CallResult { kind, outcome, cause }),
            complaint: self.complaint,
            standing: (named(&self.state)?, self.reason.as_deref().map(named).transpose()?),
            incident: self.incident,
            count: self.count as usize,
            first: self.first.into_iter().map(OperationId::new).collect(),
        })
    }
}
