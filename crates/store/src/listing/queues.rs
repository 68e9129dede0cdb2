//! The work that waits for people: the inbox and the approvals.

use diesel::{
    dsl::{count_star, max, min},
    prelude::*,
};
use rules::{OperationId, OperationState, Reason, Time};

use super::{COUNT_CAP, Count, Cursor, Filter, Listed, Matcher, matcher::Query};
use crate::{
    DbError, Reach,
    reports::at_one_moment,
    restores::epochs::{self, RestoreWindow},
    schema::operations,
};

/// From this many cases with one cause at one destination, they are one incident.
const INCIDENT_FROM: i64 = 3;
/// The largest are grouped. The cases of any other are listed singly.
const MOST_INCIDENTS: i64 = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incident {
    pub id: String,
    pub reason: Reason,
    pub cases: i64,
    pub since: Time,
    /// When the first protection that still holds runs out.
    pub protected_until: Option<Time>,
    /// The case that was held last, whose words from the destination are the freshest.
    pub latest: OperationId,
}

#[derive(Clone, Debug, Default)]
pub struct Inbox {
    pub incidents: Vec<Incident>,
    /// Cases outside any incident: protection about to lapse first, then the oldest.
    pub cases: Vec<OperationId>,
    pub has_more: bool,
}

/// `filter` narrows [`Filter::needing_person`]. A case that was handed to someone is never folded into an incident.
pub fn inbox(
    connection: &mut PgConnection,
    reach: &Reach,
    filter: &Filter,
    now: Time,
    limit: usize,
) -> Result<Inbox, DbError> {
    at_one_moment(connection, |connection| {
        let matcher = Matcher::new(connection, reach, filter)?;
        let incidents = incidents(connection, &matcher, now)?;
        let mut query = matcher.query(&filter.states);
        if !incidents.is_empty() {
            let is_apart = operations::incident
                .is_null()
                .or(operations::incident.ne_all(Vec::from_iter(incidents.iter().map(|it| it.id.clone()))));
            query = query.filter(operations::state.eq(OperationState::HandedOff.as_str()).or(is_apart));
        }
        let ids = query.select(operations::id).order((lapse(now).asc(), operations::state_since, operations::id));
        let ids: Vec<String> = ids.limit(limit as i64 + 1).load(connection)?;
        Ok(Inbox {
            incidents,
            has_more: ids.len() > limit,
            cases: ids.iter().take(limit).map(OperationId::new).collect(),
        })
    })
}

/// When an operation's protection runs out, if it still holds.
#[diesel::dsl::auto_type(no_type_alias)]
fn lapse(now: Time) -> _ {
    diesel::dsl::case_when(operations::protected_until.gt(now).assume_not_null(), operations::protected_until)
}

fn incidents(connection: &mut PgConnection, matcher: &Matcher, now: Time) -> Result<Vec<Incident>, DbError> {
    let held = [OperationState::NeedsReview];
    let groups = operations::table
        .group_by((operations::reason, operations::incident))
        .having(count_star().ge(INCIDENT_FROM))
        .select((
            operations::reason,
            operations::incident,
            count_star(),
            (min(operations::state_since), max(operations::state_since)),
            min(lapse(now)),
        ))
        .order(count_star().desc())
        .limit(MOST_INCIDENTS)
        .into_boxed();
    let groups = matcher.conditions(&held).into_iter().fold(groups, QueryDsl::filter);
    let groups =
        groups.load::<(Option<String>, Option<String>, i64, (Option<Time>, Option<Time>), Option<Time>)>(connection)?;
    let mut incidents = Vec::new();
    for (reason, id, cases, (since, last), protected_until) in groups {
        let reason = reason.and_then(|reason| reason.parse::<Reason>().ok());
        let (Some(reason), Some(id), Some(since), Some(last)) = (reason, id, since, last) else { continue };

        let members = operations::incident.eq(id.clone()).and(operations::reason.eq(reason.as_str()));
        // With the time, no plan reads all the members.
        let newest = matcher.query(&held).filter(members.and(operations::state_since.eq(last))).select(operations::id);
        let Some(latest) = newest.first::<String>(connection).optional()?.map(OperationId::new) else { continue };
        incidents.push(Incident { id, reason, cases, since, protected_until, latest });
    }
    Ok(incidents)
}

fn wanting_approval(reach: &Reach, now: Time) -> Query {
    let waiting = operations::table.filter(operations::approval_wanted_at.le(now)).into_boxed();
    reach.workflows().into_iter().fold(waiting, |waiting, seen| waiting.filter(operations::workflow.eq_any(seen)))
}

/// The longest wait first. A lapsed approval is wanted again.
pub fn approvals(
    connection: &mut PgConnection,
    reach: &Reach,
    now: Time,
    after: Option<&Cursor>,
    limit: usize,
) -> Result<Listed, DbError> {
    let wanted_at = operations::approval_wanted_at.assume_not_null();
    let mut query = wanting_approval(reach, now);
    if let Some(Cursor { at, id }) = after {
        query = query.filter(wanted_at.ge(*at).and(wanted_at.gt(*at).or(operations::id.gt(id.to_string()))));
    }
    let rows = query.select((wanted_at, operations::id)).order((wanted_at, operations::id)).limit(limit as i64 + 1);
    Ok(Listed::of(rows.load(connection)?, limit))
}

/// What every page shows around its own content.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    pub needing_person: Count,
    pub wanting_approval: Count,
    pub restore_window: Option<RestoreWindow>,
    /// A server could not read its configuration again.
    pub configuration_refused: bool,
}

pub fn outlook(connection: &mut PgConnection, reach: &Reach, now: Time) -> Result<Outlook, DbError> {
    let approvals =
        wanting_approval(reach, now).select(operations::approval_wanted_at).order(operations::approval_wanted_at);
    Ok(Outlook {
        needing_person: super::count(connection, reach, &Filter::needing_person(), COUNT_CAP)?,
        wanting_approval: Count::up_to(COUNT_CAP, approvals.limit(COUNT_CAP + 1).execute(connection)?),
        restore_window: epochs::open_window(connection, now)?,
        configuration_refused: crate::server_configurations::any_refused(connection)?,
    })
}
