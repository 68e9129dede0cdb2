//! One action on many operations: a stored job, so that it outlives the request and the server.

mod action;
pub mod progress;
pub mod queue;

use std::{collections::BTreeSet, fmt, str::FromStr};

pub use self::action::{BulkAction, BulkChoice};
use diesel::prelude::*;
use rules::{AccountName, Actor, DestinationName, OperationId, StageName, Teams, Time, WorkflowId, named_enum};

use super::{DbError, Reach, audit, fresh_id, now, transaction::atomically};
use crate::{
    schema::{bulk_items, bulk_jobs, notes},
    transaction::WriteDsl,
};

/// The most operations in one job. Their rows fit in one statement.
pub const LARGEST_JOB: usize = 5000;

named_enum! {
    pub enum ItemState { Waiting, Done, Refused, Stopped }
}

named_enum! {
    /// The `action` of an audit entry about a job, which is its `subject`.
    pub enum JobChange { StartBulk, StopBulk }
}

/// Made when the preview is shown, so that its form stores one job however often it is sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JobId(String);

impl JobId {
    pub fn fresh() -> Self {
        Self(fresh_id("job"))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let code = text.strip_prefix("job_")?;
        (code.len() == 24 && code.bytes().all(|byte| byte.is_ascii_alphanumeric())).then(|| Self(text.to_owned()))
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone, Debug)]
pub struct BulkJob {
    pub id: JobId,
    pub action: BulkAction,
    /// A [`BulkChoice`], or for a hand-off the account.
    pub choice: Option<String>,
    pub account: AccountName,
    /// Those of its items.
    pub workflows: BTreeSet<WorkflowId>,
    pub created_at: Time,
    pub note: Option<String>,
    pub stopped_at: Option<Time>,
    /// None if it stopped because its account may no longer act.
    pub stopped_by: Option<AccountName>,
}

#[derive(Clone, Debug)]
pub struct BulkItem {
    pub operation: OperationId,
    pub stage: StageName,
    /// Where it makes a call, if it does.
    pub destination: Option<DestinationName>,
    /// The one that the person saw.
    pub revision: u32,
    /// What else the form named: the version to approve, the templates to prepare from, or the record that was found.
    pub subject: Option<String>,
}

#[derive(Queryable, Insertable)]
#[diesel(table_name = bulk_jobs)]
struct JobRow {
    id: String,
    action: String,
    account: String,
    created_at: Time,
    audit_id: String,
    stopped_at: Option<Time>,
    stopped_by: Option<String>,
    choice: Option<String>,
    workflows: Vec<String>,
}

impl JobRow {
    fn read(self, connection: &mut PgConnection) -> Result<BulkJob, DbError> {
        Ok(BulkJob {
            id: JobId(self.id),
            action: named(&self.action)?,
            choice: self.choice,
            workflows: self.workflows.into_iter().map(WorkflowId::new).collect(),
            account: AccountName::new(self.account),
            created_at: self.created_at,
            note: notes::table.find(self.audit_id).select(notes::text).first(connection).optional()?,
            stopped_at: self.stopped_at,
            stopped_by: self.stopped_by.map(AccountName::new),
        })
    }
}

fn named<T: FromStr>(name: &str) -> Result<T, DbError> {
    name.parse().map_err(|_| DbError::Unreadable(format!("{name} in a bulk job")))
}

/// Call it in a transaction. False, with nothing changed, if the job is stored already. `items` run in their order.
pub fn start(connection: &mut PgConnection, job: &BulkJob, items: &[BulkItem]) -> Result<bool, DbError> {
    let entry = job_entry(connection, job, JobChange::StartBulk, &Actor::Person(job.account.clone()), job.created_at)?;
    let row = JobRow {
        id: job.id.to_string(),
        action: job.action.to_string(),
        choice: job.choice.clone(),
        workflows: job.workflows.iter().map(ToString::to_string).collect(),
        account: job.account.to_string(),
        created_at: job.created_at,
        audit_id: entry.id.clone(),
        stopped_at: None,
        stopped_by: None,
    };
    if diesel::insert_into(bulk_jobs::table).values(row).on_conflict_do_nothing().execute(connection)? == 0 {
        return Ok(false);
    }
    let rows = items.iter().zip(0..).map(|(item, position)| {
        (
            bulk_items::job_id.eq(&job.id.0),
            bulk_items::operation_id.eq(item.operation.as_str()),
            bulk_items::position.eq::<i32>(position),
            bulk_items::stage.eq(item.stage.as_str()),
            bulk_items::destination.eq(item.destination.as_ref().map_or("", DestinationName::as_str)),
            bulk_items::subject.eq(item.subject.as_deref()),
            bulk_items::revision.eq(i64::from(item.revision)),
            bulk_items::state.eq(ItemState::Waiting.as_str()),
            bulk_items::due_at.eq(job.created_at),
        )
    });
    diesel::insert_into(bulk_items::table).values(rows.collect::<Vec<_>>()).execute(connection)?;
    audit::append(connection, &[(entry, job.note.clone())])?;
    Ok(true)
}

/// Leaves alone every item that still waits. False if none did.
pub fn stop(connection: &mut PgConnection, job: &BulkJob, by: &Actor) -> Result<bool, DbError> {
    atomically(connection, |connection| {
        let row = bulk_jobs::table.find(&job.id.0);
        // Two stops at once would otherwise lock the items in different orders.
        row.select(bulk_jobs::id).for_no_key_update().execute(connection)?;
        let waiting = bulk_items::job_id.eq(&job.id.0).and(bulk_items::state.eq(ItemState::Waiting.as_str()));
        let stopping = diesel::update(bulk_items::table.filter(waiting));
        if stopping.set(bulk_items::state.eq(ItemState::Stopped.as_str())).execute(connection)? == 0 {
            return Ok(false);
        }
        let now = now(connection)?;
        let stopped = (bulk_jobs::stopped_at.eq(now), bulk_jobs::stopped_by.eq(by.person().map(AccountName::as_str)));
        diesel::update(row).set(stopped).write_one(connection)?;
        let entry = job_entry(connection, job, JobChange::StopBulk, by, now)?;
        audit::append(connection, &[(entry, None)])?;
        Ok(true)
    })
}

fn job_entry(
    connection: &mut PgConnection,
    job: &BulkJob,
    change: JobChange,
    by: &Actor,
    at: Time,
) -> Result<audit::Entry, DbError> {
    let entry = audit::Entry::new(by, change.as_str(), at).about(&job.id.0);
    let entry = entry.of_team(Reach::of(connection, &Teams::All)?.common_team(&job.workflows));
    Ok(audit::Entry { choice: Some(job.action.to_string()), ..entry })
}

impl BulkJob {
    pub fn is_within(&self, reach: &Reach) -> bool {
        self.workflows.iter().all(|workflow| reach.sees(workflow))
    }
}

pub fn get(connection: &mut PgConnection, reach: &Reach, id: &JobId) -> Result<Option<BulkJob>, DbError> {
    let row: Option<JobRow> = bulk_jobs::table.find(&id.0).first(connection).optional()?;
    Ok(row.map(|row| row.read(connection)).transpose()?.filter(|job| job.is_within(reach)))
}

/// Newest first.
pub fn latest(connection: &mut PgConnection, reach: &Reach, limit: i64) -> Result<Vec<BulkJob>, DbError> {
    let mut jobs = bulk_jobs::table.order(bulk_jobs::created_at.desc()).limit(limit).into_boxed();
    if let Some(seen) = reach.workflows() {
        jobs = jobs.filter(bulk_jobs::workflows.is_contained_by(seen));
    }
    jobs.load::<JobRow>(connection)?.into_iter().map(|row| row.read(connection)).collect()
}
