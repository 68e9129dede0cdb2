//! Running counts of the last day's calls and arrivals, by quarter of an hour.

use std::collections::BTreeMap;

use chrono::{DurationRound, TimeDelta};
use diesel::{connection::SimpleConnection, prelude::*};
use rules::Time;

use crate::{DbError, columns::Columns, ledger::Ledger, schema::fresh_traffic as fresh, transaction::atomically};

/// The `kind` of an arrival, which has no destination.
pub(super) const EVENT: &str = "event";

/// The quarter, the workflow, the destination, the kind and the outcome; then how many, and when the latest began.
type Counted<'a> = ((Time, [&'a str; 4]), (i64, Time));

/// What one transaction adds.
pub(crate) fn of(ledger: &Ledger, now: Time) -> Vec<Counted<'_>> {
    let ended = ledger.new_attempts.iter().chain(ledger.ended_attempts.iter().map(|at| &ledger.changed_attempts[*at]));
    let calls = ended.filter_map(|(place, it)| {
        Some((it.started_at, [place.workflow.as_str(), place.destination()?, it.kind.as_str(), it.outcome?.as_str()]))
    });
    let arrivals =
        ledger.events.iter().map(|it| (now, [it.envelope.workflow.as_str(), "", EVENT, it.outcome.as_str()]));
    let mut counted = BTreeMap::new();
    for (at, what) in calls.chain(arrivals) {
        let quarter = at.duration_trunc(TimeDelta::minutes(15)).unwrap_or(at);
        let (count, latest) = counted.entry((quarter, what)).or_insert((0, at));
        (*count, *latest) = (*count + 1, at.max(*latest));
    }
    counted.into_iter().collect()
}

pub(crate) fn columns<'a>(counted: &'a [Counted<'a>]) -> Columns<'a, fresh::table, Counted<'a>> {
    Columns::of(fresh::table, counted)
        .time(fresh::quarter, |((quarter, _), _)| *quarter)
        .text(fresh::workflow, |((_, what), _)| what[0])
        .text(fresh::destination, |((_, what), _)| what[1])
        .text(fresh::kind, |((_, what), _)| what[2])
        .text(fresh::outcome, |((_, what), _)| what[3])
        .big_int(fresh::count, |(_, (count, _))| *count)
        .time(fresh::latest, |(_, (_, latest))| *latest)
}

/// Moves the fresh counts into one row a quarter, and forgets old ones. Of several servers, one does it.
pub fn fold(connection: &mut PgConnection) -> Result<(), DbError> {
    atomically(connection, |connection| {
        Ok(connection.batch_execute(
            "WITH turn AS (SELECT pg_try_advisory_xact_lock(hashtext('constancia.traffic'), 0) AS is_ours),
             old AS (DELETE FROM traffic WHERE quarter < (SELECT db_now()) - interval '2 days' AND (TABLE turn)),
             moved AS (DELETE FROM fresh_traffic WHERE (TABLE turn) RETURNING *)
             INSERT INTO traffic SELECT quarter, workflow, destination, kind, outcome, sum(count), max(latest) FROM moved
             WHERE quarter > (SELECT db_now()) - interval '25 hours' GROUP BY 1, 2, 3, 4, 5
             ON CONFLICT (quarter, workflow, destination, kind, outcome)
             DO UPDATE SET count = traffic.count + excluded.count, latest = greatest(traffic.latest, excluded.latest)",
        )?)
    })
}
