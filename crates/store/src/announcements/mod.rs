//! The way of an announcement from the door's queue to a person or a program.
//!
//! It becomes one dispatch for each of its routes. A dispatch is claimed, and the claim committed, before it is sent.

pub mod alarms;
mod dispatches;
pub mod failures;

use std::{collections::BTreeMap, fmt, time::Duration};

use chrono::TimeDelta;
use diesel::{prelude::*, sql_types};
use rules::{Access, AccountName, OperationId, OperationState, Reason, TeamName, Time, WorkflowId, named_enum};

use super::{
    DbError, accounts,
    ledger::Audience,
    restores::epochs::RestoreCause,
    transaction::{WriteDsl, in_transaction},
};
use crate::schema::{announcements, routes};

pub use dispatches::{DispatchClaim, DispatchOutcome, claim_callbacks, claim_notices, note_problem, put_back, settle};

const LOCK_PATIENCE: Duration = Duration::from_secs(5);
const BATCH: i64 = 500;
const KEPT_FOR: TimeDelta = TimeDelta::days(30);

named_enum! {
    /// The door's [`News`](super::ledger::News), the two that time alone brings, and a restore that was noticed.
    pub enum AnnouncementKind { RestoreNoticed, Resting, Overdue, HandedOff, Held, Quiet, ApprovalWaiting, Approved, Finished }
}

#[derive(Clone, Debug)]
pub struct Announcement {
    pub id: String,
    pub audience: Audience,
    pub kind: AnnouncementKind,
    /// Empty for [`AnnouncementKind::RestoreNoticed`], which concerns them all.
    pub workflow: WorkflowId,
    /// None for that, and for [`AnnouncementKind::Quiet`].
    pub operation: Option<OperationId>,
    pub stage: Option<String>,
    pub state: Option<OperationState>,
    pub reason: Option<Reason>,
    pub owner: Option<AccountName>,
    pub restore_cause: Option<RestoreCause>,
    /// The one that rests.
    pub destination: Option<String>,
    pub created_at: Time,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = announcements)]
struct Row {
    id: String,
    audience: String,
    kind: String,
    workflow: String,
    operation_id: Option<String>,
    stage: Option<String>,
    state: Option<String>,
    reason: Option<String>,
    owner: Option<String>,
    restore_cause: Option<String>,
    destination: Option<String>,
    created_at: Time,
}

impl Row {
    fn read(self) -> Result<Announcement, DbError> {
        let unreadable = |_| DbError::Unreadable(format!("the announcement {}", self.id));
        Ok(Announcement {
            audience: self.audience.parse().map_err(unreadable)?,
            kind: self.kind.parse().map_err(unreadable)?,
            workflow: WorkflowId::new(self.workflow),
            operation: self.operation_id.map(OperationId::new),
            stage: self.stage,
            destination: self.destination,
            state: self.state.as_deref().map(str::parse).transpose().map_err(unreadable)?,
            reason: self.reason.as_deref().map(str::parse).transpose().map_err(unreadable)?,
            owner: self.owner.map(AccountName::new),
            restore_cause: self.restore_cause.as_deref().map(str::parse).transpose().map_err(unreadable)?,
            created_at: self.created_at,
            id: self.id,
        })
    }
}

/// Each is served by itself, so that a dead one delays no other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    Webhook,
    TeamWebhook(TeamName),
    Mail(AccountName),
    Callback(WorkflowId),
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Webhook => f.write_str("webhook"),
            Self::TeamWebhook(team) => write!(f, "webhook:{team}"),
            Self::Mail(account) => write!(f, "mail:{account}"),
            Self::Callback(workflow) => write!(f, "callback:{workflow}"),
        }
    }
}

impl Route {
    pub fn is_within(&self, reach: &crate::Reach) -> bool {
        match self {
            Self::Callback(workflow) => reach.sees(workflow),
            Self::TeamWebhook(team) => reach.teams().see(Some(team)),
            // These can carry the news of several teams.
            Self::Webhook | Self::Mail(_) => reach.is_whole(),
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        match name.split_once(':') {
            Some(("webhook", team)) => Some(Self::TeamWebhook(TeamName::new(team))),
            Some(("mail", account)) => Some(Self::Mail(AccountName::new(account))),
            Some(("callback", workflow)) => Some(Self::Callback(WorkflowId::new(workflow))),
            _ => (name == "webhook").then_some(Self::Webhook),
        }
    }
}

/// Who could be told, and who may know of what.
pub struct Staff {
    pub accounts: Vec<accounts::Account>,
    pub access: BTreeMap<WorkflowId, Access>,
}

impl Staff {
    pub fn read(connection: &mut PgConnection) -> Result<Self, DbError> {
        Ok(Self { accounts: accounts::active(connection)?, access: crate::definitions::access(connection)? })
    }
}

/// Gives new announcements their dispatches. True if more are waiting.
pub fn route_new(
    connection: &mut PgConnection,
    audiences: &[Audience],
    routes_of: impl Fn(&Announcement, &Staff) -> Vec<Route>,
) -> Result<bool, DbError> {
    let audiences: Vec<_> = audiences.iter().map(|audience| audience.as_str()).collect();
    let new = announcements::table.filter(diesel::dsl::not(announcements::routed));
    let new = new.filter(announcements::audience.eq_any(&audiences));
    if !diesel::select(diesel::dsl::exists(new.clone())).get_result::<bool>(connection)? {
        return Ok(false);
    }
    in_transaction(connection, LOCK_PATIENCE, |connection| {
        let rows: Vec<Row> = new.select(Row::as_select()).limit(BATCH).for_update().skip_locked().load(connection)?;
        let taken = rows.into_iter().map(Row::read).collect::<Result<Vec<_>, _>>()?;
        let staff = Staff::read(connection)?;
        let (ids, names): (Vec<_>, Vec<_>) = (taken.iter())
            .flat_map(|it| routes_of(it, &staff).into_iter().map(|route| (it.id.as_str(), route.to_string())))
            .unzip();
        diesel::sql_query(
            "WITH named AS (INSERT INTO routes (name) SELECT DISTINCT name FROM unnest($2) AS given (name)
                            WHERE name NOT IN (SELECT name FROM routes) ORDER BY name ON CONFLICT DO NOTHING)
             INSERT INTO dispatches (announcement_id, route, due_at)
             SELECT id, route, created_at FROM unnest($1, $2) AS given (id, route) JOIN announcements USING (id)
             ON CONFLICT DO NOTHING",
        )
        .bind::<sql_types::Array<sql_types::Text>, _>(ids)
        .bind::<sql_types::Array<sql_types::Text>, _>(names)
        .execute(connection)?;
        let routed = announcements::table.filter(announcements::id.eq_any(taken.iter().map(|it| &it.id)));
        diesel::update(routed).set(announcements::routed.eq(true)).execute(connection)?;
        Ok(taken.len() as i64 == BATCH)
    })
}

/// The routes that have something to send now.
pub fn due_routes(connection: &mut PgConnection, now: Time) -> Result<Vec<Route>, DbError> {
    let earliest = "(SELECT min(due_at) FROM dispatches WHERE route = routes.name)";
    let earliest = diesel::dsl::sql::<sql_types::Timestamptz>(earliest);
    let due = routes::table.filter(routes::free_at.le(now)).filter(earliest.le(now)).order(routes::free_at);
    Ok(due.select(routes::name).load::<String>(connection)?.iter().filter_map(|name| Route::parse(name)).collect())
}

/// Forgets one batch of old announcements, with their dispatches. True if more are left.
pub fn prune(connection: &mut PgConnection, now: Time) -> Result<bool, DbError> {
    let old = announcements::table.filter(announcements::created_at.lt(now - KEPT_FOR)).select(announcements::id);
    let old: Vec<String> = old.limit(BATCH).load(connection)?;
    let pruned = diesel::delete(announcements::table.filter(announcements::id.eq_any(old))).write(connection)?;
    Ok(pruned as i64 == BATCH)
}
