//! Counts of the requests that the hooks turned away.

use diesel::{prelude::*, upsert::excluded};
use rules::{Time, WorkflowId, named_enum};

use super::{DbError, Reach, operations::named, schema::refusals, transaction::WriteDsl};

named_enum! {
    pub enum RefusalCause {
        UnknownWorkflow, NoProof, WrongSecret, WrongSignature, StaleSignature, Unreadable, TooLarge, TooSlow, Busy,
    }
}

pub struct Refusals {
    /// None if there is no such workflow.
    pub workflow: Option<WorkflowId>,
    pub cause: RefusalCause,
    pub count: i64,
    pub last_at: Time,
}

pub fn add(connection: &mut PgConnection, more: &[Refusals]) -> Result<(), DbError> {
    use refusals::{cause, count, last_at, workflow};
    let rows = more.iter().map(|it| {
        let name = it.workflow.as_ref().map_or("", WorkflowId::as_str);
        (workflow.eq(name), cause.eq(it.cause.as_str()), count.eq(it.count), last_at.eq(it.last_at))
    });
    diesel::insert_into(refusals::table)
        .values(rows.collect::<Vec<_>>())
        .on_conflict((workflow, cause))
        .do_update()
        .set((count.eq(count + excluded(count)), last_at.eq(excluded(last_at))))
        .write(connection)
        .map(drop)
}

/// The latest first.
pub fn all(connection: &mut PgConnection, reach: &Reach) -> Result<Vec<Refusals>, DbError> {
    let rows: Vec<(String, String, i64, Time)> = refusals::table.order(refusals::last_at.desc()).load(connection)?;
    let read = |(workflow, cause, count, last_at): (String, _, _, _)| {
        let workflow = (!workflow.is_empty()).then(|| WorkflowId::new(workflow));
        Ok(Refusals { workflow, cause: named(cause)?, count, last_at })
    };
    rows.into_iter().filter(|(workflow, ..)| reach.sees(&WorkflowId::new(workflow))).map(read).collect()
}
