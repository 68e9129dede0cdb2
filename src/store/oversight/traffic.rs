//! What one destination has answered lately, and what waits there.

use std::{collections::BTreeMap, str::FromStr};

use diesel::{dsl::count_star, prelude::*};

use crate::{
    rules::{AttemptKind, Cause, DestinationName, OperationId, OperationState, Outcome, Time},
    store::{
        DbError,
        schema::{attempts, operations},
    },
};

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    pub sends: BTreeMap<Outcome, i64>,
    pub lookups: BTreeMap<Outcome, i64>,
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

pub fn since(connection: &mut PgConnection, destination: &DestinationName, from: Time) -> Result<Traffic, DbError> {
    let ended = attempts::table
        .filter(attempts::started_at.ge(from).and(attempts::destination.eq(destination.as_str())))
        .filter(attempts::outcome.is_not_null());
    let mut outcomes = |kind: AttemptKind| {
        let groups = ended.filter(attempts::kind.eq(kind.as_str())).group_by(attempts::outcome);
        groups.select((attempts::outcome.assume_not_null(), count_star())).load(connection).map(by_name)
    };
    let (sends, lookups) = (outcomes(AttemptKind::Send)?, outcomes(AttemptKind::Lookup)?);

    let newest = ended.filter(attempts::kind.eq(AttemptKind::Send.as_str())).order(attempts::started_at.desc());
    let confirmed = attempts::outcome.eq(Outcome::Confirmed.as_str());
    let last_confirmed_at = newest.filter(confirmed).select(attempts::started_at).first(connection).optional()?;
    let trouble = (newest.filter(diesel::dsl::not(confirmed)))
        .select((attempts::operation_id, attempts::started_at, attempts::cause, attempts::detail))
        .first::<(String, Time, Option<String>, Option<String>)>(connection)
        .optional()?
        .map(|(id, at, cause, detail)| Trouble {
            operation: OperationId::new(id),
            at,
            cause: cause.and_then(|cause| cause.parse().ok()),
            detail,
        });

    let waiting = operations::table
        .filter(operations::state.ne(OperationState::Completed.as_str()))
        .filter(operations::destination.eq(destination.as_str()))
        .group_by(operations::state)
        .select((operations::state, count_star()));
    Ok(Traffic { sends, lookups, trouble, last_confirmed_at, waiting: by_name(waiting.load(connection)?) })
}

fn by_name<T: FromStr + Ord>(counts: Vec<(String, i64)>) -> BTreeMap<T, i64> {
    counts.into_iter().filter_map(|(name, count)| Some((name.parse().ok()?, count))).collect()
}
