//! What each destination has answered lately, and what waits there.

use crate::{operations::named, schema::events};
use rules::{EventOutcome, WorkflowId};
use std::collections::{BTreeMap, HashMap};

use diesel::{
    dsl::{count_star, max},
    prelude::*,
};
use rules::{AttemptKind, Cause, DestinationName, OperationId, OperationState, Outcome, Time};

use crate::{
    DbError,
    schema::{attempts, operations},
};

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    pub sends: BTreeMap<Outcome, i64>,
    pub lookups: BTreeMap<Outcome, i64>,
    pub reads: BTreeMap<Outcome, i64>,
    /// The latest send that ended as anything but confirmed.
    pub trouble: Option<Trouble>,
    pub last_confirmed_at: Option<Time>,
    /// The operations that stand here, however old.
    pub waiting: BTreeMap<OperationState, i64>,
}

#[derive(Clone, Debug)]
pub struct Trouble {
    pub operation: OperationId,
    pub at: Time,
    pub cause: Option<Cause>,
    /// The destination's words.
    pub detail: Option<String>,
}

/// Of every destination that has any, in one pass over the recent attempts and one over what is not completed.
pub fn since(connection: &mut PgConnection, from: Time) -> Result<HashMap<DestinationName, Traffic>, DbError> {
    let ended: Vec<(String, String, String, i64, Time)> = attempts::table
        .filter(attempts::started_at.ge(from).and(attempts::outcome.is_not_null()))
        .group_by((attempts::destination, attempts::kind, attempts::outcome))
        .select((
            attempts::destination,
            attempts::kind,
            attempts::outcome.assume_not_null(),
            count_star(),
            max(attempts::started_at).assume_not_null(),
        ))
        .load(connection)?;
    let (mut all, mut troubled) = (HashMap::<_, Traffic>::new(), HashMap::new());
    // A newer server may write names that this one does not know.
    for (destination, kind, outcome, count, latest) in ended {
        let (Ok(kind), Ok(outcome)) = (kind.parse(), outcome.parse()) else { continue };
        let destination = DestinationName::new(destination);
        let traffic = all.entry(destination.clone()).or_default();
        match kind {
            AttemptKind::Send => traffic.sends.insert(outcome, count),
            AttemptKind::Lookup => traffic.lookups.insert(outcome, count),
            AttemptKind::Read => traffic.reads.insert(outcome, count),
            AttemptKind::HandOff | AttemptKind::Resolve => None,
        };
        match (kind, outcome) {
            (AttemptKind::Send, Outcome::Confirmed) => traffic.last_confirmed_at = Some(latest),
            (AttemptKind::Send, _) => {
                troubled.entry(destination).and_modify(|at| *at = latest.max(*at)).or_insert(latest);
            }
            _ => {}
        }
    }
    for (destination, at) in troubled {
        let trouble = trouble(connection, &destination, at)?;
        all.entry(destination).or_default().trouble = trouble;
    }

    let waiting: Vec<(String, String, i64)> = operations::table
        .filter(operations::state.ne(OperationState::Completed.as_str()).and(operations::destination.is_not_null()))
        .filter(operations::part_of.is_null())
        .group_by((operations::destination, operations::state))
        .select((operations::destination.assume_not_null(), operations::state, count_star()))
        .load(connection)?;
    for (destination, state, count) in waiting {
        let Ok(state) = state.parse() else { continue };
        all.entry(DestinationName::new(destination)).or_default().waiting.insert(state, count);
    }
    Ok(all)
}

fn trouble(connection: &mut PgConnection, destination: &DestinationName, at: Time) -> Result<Option<Trouble>, DbError> {
    let found = attempts::table
        .filter(attempts::started_at.eq(at).and(attempts::destination.eq(destination.as_str())))
        .filter(attempts::kind.eq(AttemptKind::Send.as_str()).and(attempts::outcome.ne(Outcome::Confirmed.as_str())))
        .select((attempts::operation_id, attempts::cause, attempts::detail))
        .first::<(String, Option<String>, Option<String>)>(connection);
    Ok(found.optional()?.map(|(id, cause, detail)| Trouble {
        operation: OperationId::new(id),
        at,
        cause: cause.and_then(|cause| cause.parse().ok()),
        detail,
    }))
}

/// How many events a workflow has had since `from`, by what became of them.
pub fn arrivals(
    connection: &mut PgConnection,
    workflow: &WorkflowId,
    from: Time,
) -> Result<Vec<(EventOutcome, i64)>, DbError> {
    let recent = events::table.filter(events::workflow.eq(workflow.as_str()).and(events::received_at.ge(from)));
    let counts = recent.group_by(events::outcome).select((events::outcome, count_star())).order(count_star().desc());
    counts.load::<(String, i64)>(connection)?.into_iter().map(|(outcome, count)| Ok((named(outcome)?, count))).collect()
}
