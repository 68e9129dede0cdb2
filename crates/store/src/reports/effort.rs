//! Operator time: measured on the pages of a hold, or declared by them.

use chrono::TimeDelta;
use diesel::{prelude::*, sql_types::Text};
use rules::{AccountName, OperationId, Time};

use crate::{
    DbError, fresh_id,
    ledger::WaitKind,
    now,
    schema::{efforts, spells, stretches, whereabouts},
    storable,
    transaction::{WriteDsl, atomically},
};

/// After a longer silence, the person was probably doing something else.
const LONGEST_GAP: TimeDelta = TimeDelta::minutes(5);
/// Stands for a hold on the preview of many.
const PREVIEW: HoldId = HoldId(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HoldId(i64);

/// What a page is about.
#[derive(Clone, Debug)]
pub enum Topic {
    Case(OperationId),
    /// Of an action on many. The text tells one selection from another. None stands for the person's latest.
    Preview(Option<String>),
    Other,
}

/// How a person came to a page, which says where they were until then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// They sent its form, so they were on it.
    Form,
    /// By a link on a page about the same case, which may have waited in another tab.
    FromSameCase,
    Unknown,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = spells)]
struct HeldPeriod {
    id: i64,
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
        let Self { operation_id, workflow, reason, destination, .. } = self;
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

fn open_hold(connection: &mut PgConnection, operation: &OperationId) -> Result<Option<HoldId>, DbError> {
    let theirs = holds().filter(spells::operation_id.eq(request_of(operation.as_str())));
    Ok(theirs.filter(spells::ended_at.is_null()).select(spells::id).first(connection).optional()?.map(HoldId))
}

/// Gives the time since the person's last request to the page that they were on, and notes the one that they are on.
fn step(
    connection: &mut PgConnection,
    account: &AccountName,
    (topic, approach): (&Topic, Approach),
    now: Time,
) -> Result<Option<HoldId>, DbError> {
    let here = match topic {
        Topic::Case(operation) => open_hold(connection, operation)?,
        Topic::Preview(_) => Some(PREVIEW),
        Topic::Other => None,
    };
    let columns = (whereabouts::spell_id, whereabouts::seen_at, whereabouts::preview);
    let last = whereabouts::table.find(account.as_str()).select(columns).first(connection).optional()?;
    let (last, seen_at, mut preview): (Option<i64>, Time, String) = last.unwrap_or((None, now, String::new()));
    let spent_on = match (approach, last.map(HoldId)) {
        (Approach::Form, _) | (Approach::FromSameCase, Some(_)) => here,
        (_, last) => last,
    };
    let millis = (now - seen_at).min(LONGEST_GAP).num_milliseconds();
    if let Some(hold) = spent_on.filter(|_| millis > 0) {
        let whose = (stretches::account.eq(account.as_str()), stretches::spell_id.eq(hold.0));
        let stretch = (whose, stretches::ended_at.eq(now), stretches::millis.eq(millis));
        diesel::insert_into(stretches::table).values(stretch).write(connection)?;
    }
    if let Topic::Preview(Some(selection)) = topic
        && *selection != preview
    {
        forget_preview(connection, account)?;
        preview = selection.clone();
    }
    let hold = whereabouts::spell_id.eq(here.map(|hold| hold.0));
    let place = (hold, whereabouts::seen_at.eq(now), whereabouts::preview.eq(&preview));
    let first = diesel::insert_into(whereabouts::table).values((whereabouts::account.eq(account.as_str()), place));
    first.on_conflict(whereabouts::account).do_update().set(place).write(connection)?;
    Ok(here)
}

/// Gives the time that was spent there.
fn forget_preview(connection: &mut PgConnection, account: &AccountName) -> Result<i64, DbError> {
    let theirs = stretches::account.eq(account.as_str()).and(stretches::spell_id.eq(PREVIEW.0));
    let gone = diesel::delete(stretches::table.filter(theirs)).returning(stretches::millis);
    Ok(gone.load::<i64>(connection)?.into_iter().sum())
}

/// Adds to `effort` the time that its person has spent on the hold since they last acted on it.
fn collect(connection: &mut PgConnection, hold: HoldId, mut effort: Effort) -> Result<Effort, DbError> {
    let theirs = stretches::account.eq(&effort.account).and(stretches::spell_id.eq(hold.0));
    let unclaimed = stretches::table.filter(theirs).filter(stretches::effort_id.is_null());
    let claimed = diesel::update(unclaimed).set(stretches::effort_id.eq(&effort.id)).returning(stretches::millis);
    let millis: i64 = claimed.load::<i64>(connection)?.into_iter().sum();
    effort.millis += millis;
    Ok(effort)
}

fn keep(connection: &mut PgConnection, mut spent: Vec<Effort>) -> Result<(), DbError> {
    spent.retain(|effort| effort.millis > 0);
    // A statement takes at most 65,535 parameters.
    for some in spent.chunks(5000) {
        diesel::insert_into(efforts::table).values(some).on_conflict_do_nothing().write(connection)?;
    }
    Ok(())
}

/// A person asked for a page. Gives the hold that it is about.
pub fn opened(
    connection: &mut PgConnection,
    account: &AccountName,
    topic: &Topic,
    approach: Approach,
) -> Result<Option<HoldId>, DbError> {
    let here = in_turn(connection, account, |connection, now| step(connection, account, (topic, approach), now))?;
    Ok(here.filter(|hold| *hold != PREVIEW))
}

/// The request that [`opened`] was told of was an action, and was carried out.
pub fn acted(connection: &mut PgConnection, account: &AccountName, hold: HoldId) -> Result<(), DbError> {
    in_turn(connection, account, |connection, now| {
        let period = spells::table.filter(spells::id.eq(hold.0)).select(HeldPeriod::as_select()).first(connection)?;
        let effort = collect(connection, hold, period.effort(account, 0, now))?;
        keep(connection, vec![effort])
    })
}

/// Shares the time on the preview among those of `operations` that are held, and adds to each the time on its own
/// pages. Call it before acting on any.
pub fn acted_on_many(
    connection: &mut PgConnection,
    account: &AccountName,
    operations: &[OperationId],
) -> Result<(), DbError> {
    in_turn(connection, account, |connection, now| {
        step(connection, account, (&Topic::Preview(None), Approach::Form), now)?;
        let millis = forget_preview(connection, account)?;
        let chosen = spells::operation_id.eq_any(operations.iter().map(OperationId::as_str));
        let held = holds().filter(chosen).filter(spells::ended_at.is_null());
        let held: Vec<HeldPeriod> = held.select(HeldPeriod::as_select()).load(connection)?;
        let theirs = stretches::table.filter(stretches::account.eq(account.as_str()));
        let opened: Vec<i64> = theirs.select(stretches::spell_id).distinct().load(connection)?;
        let (cases, mut spent) = (held.len() as i64, Vec::new());
        for (period, at) in held.into_iter().zip(0..) {
            let hold = HoldId(period.id);
            let share = period.effort(account, millis / cases + i64::from(at < millis % cases), now);
            spent.push(if opened.contains(&hold.0) { collect(connection, hold, share)? } else { share });
        }
        keep(connection, spent)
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
    in_turn(connection, account, |connection, now| {
        let Some(period) = latest_hold(connection, operation)? else { return Ok(false) };
        let hold = HoldId(period.id);
        let effort =
            Effort { id: storable(id), declared: true, ..period.effort(account, time.num_milliseconds(), now) };
        if diesel::insert_into(efforts::table).values(effort).on_conflict_do_nothing().write(connection)? == 1 {
            unmeasure(connection, account, hold, time)?;
        }
        Ok(true)
    })
}

/// Time spent elsewhere was measured too, if the case's page stayed open meanwhile. It is taken off the longest stretch
/// there, unless that is under half as long, and so cannot have been it.
fn unmeasure(
    connection: &mut PgConnection,
    account: &AccountName,
    hold: HoldId,
    declared: TimeDelta,
) -> Result<(), DbError> {
    let declared = declared.min(LONGEST_GAP).num_milliseconds();
    let theirs = stretches::account.eq(account.as_str()).and(stretches::spell_id.eq(hold.0));
    let longest = stretches::table.filter(theirs).filter(stretches::millis.ge(declared / 2));
    let longest =
        longest.order(stretches::millis.desc()).select((stretches::id, stretches::millis, stretches::effort_id));
    let Some((id, millis, effort)) = longest.first::<(i64, i64, Option<String>)>(connection).optional()? else {
        return Ok(());
    };
    let overlap = millis.min(declared);
    diesel::update(stretches::table.find(id)).set(stretches::millis.eq(millis - overlap)).write(connection)?;
    if let Some(effort) = &effort {
        diesel::delete(efforts::table.find(effort).filter(efforts::millis.le(overlap))).write(connection)?;
        let shorter = efforts::millis.eq(efforts::millis - overlap);
        diesel::update(efforts::table.find(effort)).set(shorter).write(connection)?;
    }
    Ok(())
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

/// Drops the time on holds that ended a day ago, and on previews that were left an hour ago.
pub fn forget_stretches(connection: &mut PgConnection) -> Result<(), DbError> {
    let sql = "DELETE FROM stretches WHERE spell_id = 0 AND ended_at < db_now() - interval '1 hour' \
               OR (SELECT spells.ended_at FROM spells WHERE spells.id = spell_id) < db_now() - interval '1 day'";
    diesel::sql_query(sql).write(connection).map(drop)
}
