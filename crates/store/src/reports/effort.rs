//! Operator time: measured between a person's requests on a hold, or declared by them.

use chrono::TimeDelta;
use diesel::{dsl::max, prelude::*, sql_types::Text};
use rules::{AccountName, OperationId, Time};

use crate::{
    DbError, fresh_id,
    ledger::WaitKind,
    now,
    schema::{efforts, spells, visits},
    storable,
    transaction::{WriteDsl, atomically},
};

/// After a longer silence, the person was probably doing something else.
const LONGEST_GAP: TimeDelta = TimeDelta::minutes(5);
/// Stands for a hold in the visit to a preview of many.
const PREVIEW: HoldId = HoldId(0);

#[derive(Clone, Copy, Debug)]
pub struct HoldId(i64);

#[derive(Queryable, Selectable)]
#[diesel(table_name = spells)]
struct HeldPeriod {
    operation_id: String,
    workflow: String,
    reason: Option<String>,
    destination: Option<String>,
}

#[derive(Clone, Debug, Insertable, Queryable)]
#[diesel(table_name = efforts, treat_none_as_default_value = false)]
pub struct Effort {
    pub id: String,
    pub at: Time,
    pub account: String,
    pub declared: bool,
    pub millis: i64,
    operation_id: String,
    workflow: String,
    reason: Option<String>,
    destination: Option<String>,
}

impl HeldPeriod {
    fn effort(self, account: &AccountName, millis: i64, at: Time) -> Effort {
        let Self { operation_id, workflow, reason, destination } = self;
        let (id, account) = (fresh_id("eff"), account.to_string());
        Effort { id, at, account, declared: false, millis, operation_id, workflow, reason, destination }
    }
}

diesel::define_sql_function! {
    /// A part's hold is its request's.
    fn request_of(operation: Text) -> Text;
}

fn holds<'a>() -> spells::BoxedQuery<'a, diesel::pg::Pg> {
    spells::table.filter(spells::kind.eq(WaitKind::Held.as_str())).into_boxed()
}

/// One person's requests take turns, so that two tabs cannot claim the same seconds.
fn in_turn<T>(
    connection: &mut PgConnection,
    account: &AccountName,
    work: impl FnOnce(&mut PgConnection, Time) -> Result<T, DbError>,
) -> Result<T, DbError> {
    atomically(connection, |connection| {
        let lock = diesel::sql_query("SELECT pg_advisory_xact_lock(hashtext('constancia.visits'), hashtext($1))");
        lock.bind::<Text, _>(account.as_str()).execute(connection)?;
        let now = now(connection)?;
        work(connection, now)
    })
}

/// Adds the gap since the person's last request on this hold, less what their other visits have counted of it.
fn visit(connection: &mut PgConnection, account: &AccountName, hold: HoldId, now: Time) -> Result<(), DbError> {
    let theirs = visits::table.filter(visits::account.eq(account.as_str()));
    let this = theirs.filter(visits::spell_id.eq(hold.0));
    let Some(seen_at) = this.select(visits::seen_at).first::<Time>(connection).optional()? else {
        let first = (visits::account.eq(account.as_str()), visits::spell_id.eq(hold.0));
        diesel::insert_into(visits::table)
            .values((first, visits::seen_at.eq(now), visits::millis.eq(0)))
            .execute(connection)?;
        return Ok(());
    };
    let counted_until: Option<Time> = theirs.select(max(visits::counted_until)).get_result(connection)?;
    let since = seen_at.max(counted_until.unwrap_or(seen_at));
    let gap = (now - since).clamp(TimeDelta::zero(), LONGEST_GAP).num_milliseconds();
    let change = (visits::seen_at.eq(now), visits::counted_until.eq(now), visits::millis.eq(visits::millis + gap));
    diesel::update(this).set(change).write_one(connection)?;
    Ok(())
}

/// The time that a visit has gathered. It starts again from nothing.
fn collect(connection: &mut PgConnection, account: &AccountName, hold: HoldId) -> Result<i64, DbError> {
    let this = visits::table.find((account.as_str(), hold.0));
    let millis = this.select(visits::millis).first(connection).optional()?;
    diesel::update(this).set(visits::millis.eq(0)).execute(connection)?;
    Ok(millis.unwrap_or(0))
}

fn keep(connection: &mut PgConnection, mut spent: Vec<Effort>) -> Result<(), DbError> {
    spent.retain(|effort| effort.millis > 0);
    // A statement takes at most 65,535 parameters.
    for some in spent.chunks(5000) {
        diesel::insert_into(efforts::table).values(some).on_conflict_do_nothing().write(connection)?;
    }
    Ok(())
}

/// A person made a request about an operation. None if it is not held.
pub fn looked(
    connection: &mut PgConnection,
    account: &AccountName,
    operation: &OperationId,
) -> Result<Option<HoldId>, DbError> {
    let open =
        holds().filter(spells::operation_id.eq(request_of(operation.as_str()))).filter(spells::ended_at.is_null());
    let Some(hold) = open.select(spells::id).first(connection).optional()?.map(HoldId) else { return Ok(None) };
    in_turn(connection, account, |connection, now| visit(connection, account, hold, now))?;
    Ok(Some(hold))
}

/// The request that [`looked`] was told of was an action, and was carried out.
pub fn acted(connection: &mut PgConnection, account: &AccountName, hold: HoldId) -> Result<(), DbError> {
    in_turn(connection, account, |connection, now| {
        let millis = collect(connection, account, hold)?;
        let hold = spells::table.filter(spells::id.eq(hold.0)).select(HeldPeriod::as_select()).first(connection)?;
        keep(connection, vec![hold.effort(account, millis, now)])
    })
}

/// A person opened the preview of an action on many operations. The time on any preview that they left is dropped.
pub fn previewed(connection: &mut PgConnection, account: &AccountName) -> Result<(), DbError> {
    in_turn(connection, account, |connection, now| {
        let this = visits::table.find((account.as_str(), PREVIEW.0));
        match diesel::update(this).set((visits::seen_at.eq(now), visits::millis.eq(0))).execute(connection)? {
            0 => visit(connection, account, PREVIEW, now),
            _ => Ok(()),
        }
    })
}

/// Shares the time since [`previewed`] among those of `operations` that are held. Call it before acting on any.
pub fn acted_on_many(
    connection: &mut PgConnection,
    account: &AccountName,
    operations: &[OperationId],
) -> Result<(), DbError> {
    in_turn(connection, account, |connection, now| {
        visit(connection, account, PREVIEW, now)?;
        let millis = collect(connection, account, PREVIEW)?;
        let chosen = spells::operation_id.eq_any(operations.iter().map(OperationId::as_str));
        let held = holds()
            .filter(chosen)
            .filter(spells::ended_at.is_null())
            .select(HeldPeriod::as_select())
            .load(connection)?;
        let cases = held.len() as i64;
        let share =
            |(hold, at): (HeldPeriod, i64)| hold.effort(account, millis / cases + i64::from(at < millis % cases), now);
        keep(connection, held.into_iter().zip(0..).map(share).collect())
    })
}

fn latest_hold(connection: &mut PgConnection, operation: &OperationId) -> Result<Option<HeldPeriod>, DbError> {
    let theirs = holds().filter(spells::operation_id.eq(request_of(operation.as_str())));
    Ok(theirs.order(spells::id.desc()).select(HeldPeriod::as_select()).first(connection).optional()?)
}

pub fn was_held(connection: &mut PgConnection, operation: &OperationId) -> Result<bool, DbError> {
    Ok(latest_hold(connection, operation)?.is_some())
}

/// Adds time spent elsewhere to the operation's latest hold. A repeat of `id` adds nothing. False if it was never held.
pub fn declare(
    connection: &mut PgConnection,
    account: &AccountName,
    operation: &OperationId,
    id: &str,
    time: TimeDelta,
) -> Result<bool, DbError> {
    let Some(hold) = latest_hold(connection, operation)? else { return Ok(false) };
    let effort = hold.effort(account, time.num_milliseconds(), now(connection)?);
    keep(connection, vec![Effort { id: storable(id), declared: true, ..effort }])?;
    Ok(true)
}

/// Removes one of the person's own declarations.
pub fn retract(connection: &mut PgConnection, account: &AccountName, id: &str) -> Result<(), DbError> {
    let theirs = efforts::account.eq(account.as_str()).and(efforts::declared);
    diesel::delete(efforts::table.find(storable(id)).filter(theirs)).write(connection)?;
    Ok(())
}

/// Oldest first.
pub fn of_operation(connection: &mut PgConnection, operation: &OperationId) -> Result<Vec<Effort>, DbError> {
    let theirs = efforts::table.filter(efforts::operation_id.eq(operation.as_str()));
    Ok(theirs.order((efforts::at, efforts::id)).load(connection)?)
}

/// Drops the visits to holds that ended too long ago to overlap with any gap.
pub fn forget_visits(connection: &mut PgConnection) -> Result<(), DbError> {
    let sql = "DELETE FROM visits USING spells WHERE spells.id = spell_id AND ended_at < db_now() - interval '1 hour'";
    diesel::sql_query(sql).write(connection).map(drop)
}
