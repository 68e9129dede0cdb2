//! What each destination has answered lately, and what waits there.

use std::collections::{BTreeMap, HashMap};

use diesel::{
    dsl::count_star,
    prelude::*,
    sql_types::{Array, BigInt, Bool, Nullable, Text, Timestamptz},
};
use rules::{
    AttemptKind, Cause, DestinationName, EventOutcome, OperationId, OperationState, Outcome, Time, WorkflowId,
};
use strum::VariantArray;

use super::traffic_counts::EVENT;
use crate::{
    DbError, Reach,
    operations::named,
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

#[derive(QueryableByName)]
struct Sum {
    /// A destination or, for arrivals, a workflow.
    #[diesel(sql_type = Text)]
    place: String,
    #[diesel(sql_type = Text)]
    kind: String,
    #[diesel(sql_type = Text)]
    outcome: String,
    #[diesel(sql_type = BigInt)]
    count: i64,
    #[diesel(sql_type = Timestamptz)]
    latest: Time,
}

/// From the quarter of an hour that `from` is in. The largest first.
fn sums(connection: &mut PgConnection, reach: &Reach, from: Time, of_arrivals: bool) -> Result<Vec<Sum>, DbError> {
    let place = if of_arrivals { "workflow" } else { "destination" };
    let query = diesel::sql_query(format!(
        "SELECT {place} AS place, kind, outcome, sum(count)::bigint AS count, max(latest) AS latest
         FROM (TABLE traffic UNION ALL TABLE fresh_traffic) AS traffic
         WHERE quarter >= quarter_of($1) AND ($2 IS NULL OR workflow = ANY ($2)) AND (kind = '{EVENT}') = $3
         GROUP BY 1, 2, 3 ORDER BY 4 DESC"
    ));
    let query = query.bind::<Timestamptz, _>(from).bind::<Nullable<Array<Text>>, _>(reach.workflows());
    Ok(query.bind::<Bool, _>(of_arrivals).load(connection)?)
}

/// Of every destination that has any. `from` is a day ago at most.
pub fn since(
    connection: &mut PgConnection,
    reach: &Reach,
    from: Time,
) -> Result<HashMap<DestinationName, Traffic>, DbError> {
    let (mut all, mut troubled) = (HashMap::<_, Traffic>::new(), HashMap::new());
    // A newer server may write names that this one does not know.
    for Sum { place: destination, kind, outcome, count, latest } in sums(connection, reach, from, false)? {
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
        let trouble = trouble(connection, reach, &destination, at)?;
        all.entry(destination).or_default().trouble = trouble;
    }

    let unfinished = OperationState::VARIANTS.iter().filter(|state| !state.is_finished()).map(|state| state.as_str());
    let mut waiting = operations::table
        .filter(operations::state.ne(OperationState::Completed.as_str()).and(operations::state.eq_any(unfinished)))
        .filter(operations::part_of.is_null().and(operations::destination.is_not_null()))
        .group_by((operations::destination, operations::state))
        .select((operations::destination.assume_not_null(), operations::state, count_star()))
        .into_boxed();
    if let Some(workflows) = reach.workflows() {
        waiting = waiting.filter(operations::workflow.eq_any(workflows));
    }
    for (destination, state, count) in waiting.load::<(String, String, i64)>(connection)? {
        let Ok(state) = state.parse() else { continue };
        all.entry(DestinationName::new(destination)).or_default().waiting.insert(state, count);
    }
    Ok(all)
}

fn trouble(
    connection: &mut PgConnection,
    reach: &Reach,
    destination: &DestinationName,
    at: Time,
) -> Result<Option<Trouble>, DbError> {
    let found = attempts::table
        .filter(attempts::started_at.eq(at).and(attempts::destination.eq(destination.as_str())))
        .filter(attempts::kind.eq(AttemptKind::Send.as_str()).and(attempts::outcome.ne(Outcome::Confirmed.as_str())))
        .select((attempts::workflow, attempts::operation_id, attempts::cause, attempts::detail))
        .load::<(String, String, Option<String>, Option<String>)>(connection)?;
    let seen = found.into_iter().find(|(workflow, ..)| reach.sees(&WorkflowId::new(workflow)));
    Ok(seen.map(|(_, id, cause, detail)| Trouble {
        operation: OperationId::new(id),
        at,
        cause: cause.and_then(|cause| cause.parse().ok()),
        detail,
    }))
}

/// Whether an operation that `reach` does not see stands at `destination`.
pub fn has_work_beyond(
    connection: &mut PgConnection,
    reach: &Reach,
    destination: &DestinationName,
) -> Result<bool, DbError> {
    let Some(seen) = reach.workflows() else { return Ok(false) };
    let open = operations::table.filter(operations::state.ne(OperationState::Completed.as_str()));
    let beyond = open.filter(operations::destination.eq(destination.as_str()).and(operations::workflow.ne_all(seen)));
    Ok(diesel::select(diesel::dsl::exists(beyond)).get_result(connection)?)
}

/// How many events each workflow has had since `from`, by what became of them.
pub fn arrivals(
    connection: &mut PgConnection,
    reach: &Reach,
    from: Time,
) -> Result<HashMap<WorkflowId, Vec<(EventOutcome, i64)>>, DbError> {
    let mut all = HashMap::<_, Vec<_>>::new();
    for Sum { place, outcome, count, .. } in sums(connection, reach, from, true)? {
        all.entry(WorkflowId::new(place)).or_default().push((named(outcome)?, count));
    }
    Ok(all)
}
