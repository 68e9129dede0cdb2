//! The restore epochs: one for each time that the database may have forgotten commits.

use std::time::Duration;

use diesel::{dsl::max, prelude::*};
use rules::{Time, named_enum};

use super::catch_up;
use crate::{DbError, operations::named, schema::restore_epochs};

/// For an epoch that nobody declared, and so gave no window.
pub(super) const USUAL_WINDOW: Duration = Duration::from_secs(3 * 24 * 3600);

named_enum! {
    pub enum RestoreCause {
        /// By `restore` or `after-restore`.
        Declared,
        /// The data is in another cluster, another database or other tables.
        Copied,
        /// A standby was promoted, or the database was recovered to a point in time.
        NewTimeline,
        /// A server's own commits are gone.
        LostCommits,
    }
}

#[derive(Clone, Debug)]
pub struct Epoch {
    pub number: i32,
    pub began_at: Time,
    pub cause: RestoreCause,
    pub seen: String,
}

/// The time in which a new operation may be the redelivery of a forgotten one.
#[derive(Clone, Copy, Debug)]
pub struct RestoreWindow {
    pub until: Time,
    /// Of the newest epoch that keeps it open.
    pub cause: RestoreCause,
}

/// Call it holding the identity's lock, like [`clear_latest`].
pub(super) fn raise(
    connection: &mut PgConnection,
    cause: RestoreCause,
    seen: &str,
    now: Time,
    window: Duration,
) -> Result<i32, DbError> {
    use restore_epochs::dsl as it;
    let number = restore_epochs::table.select(max(it::number)).first::<Option<i32>>(connection)?.unwrap_or(0) + 1;
    keep_all(connection)?;
    let why = (it::cause.eq(cause.as_str()), it::seen.eq(seen));
    let row = (it::number.eq(number), it::began_at.eq(now), why, it::window_ends_at.eq(now + window));
    diesel::insert_into(restore_epochs::table).values(row).execute(connection)?;
    catch_up::start_over(connection)?;
    Ok(number)
}

/// From now on, none of the existing epochs can be cleared.
pub(super) fn keep_all(connection: &mut PgConnection) -> Result<(), DbError> {
    diesel::update(restore_epochs::table).set(restore_epochs::clearable.eq(false)).execute(connection)?;
    Ok(())
}

/// Clears the epoch that the latest move began, if it began one.
pub(super) fn clear_latest(connection: &mut PgConnection, now: Time) -> Result<Option<Epoch>, DbError> {
    use restore_epochs::dsl as it;
    let cleared = diesel::update(restore_epochs::table.filter(it::clearable))
        .set((it::cleared_at.eq(now), it::clearable.eq(false)))
        .returning((it::number, it::began_at, it::cause, it::seen))
        .get_result::<(i32, Time, String, String)>(connection);
    let Some((number, began_at, cause, seen)) = cleared.optional()? else { return Ok(None) };
    catch_up::start_over(connection)?;
    Ok(Some(Epoch { number, began_at, cause: named(cause)?, seen }))
}

/// Whether an epoch that still counts began after `time`.
pub(super) fn any_since(connection: &mut PgConnection, time: Time) -> Result<bool, DbError> {
    let since = restore_epochs::cleared_at.is_null().and(restore_epochs::began_at.gt(time));
    Ok(diesel::select(diesel::dsl::exists(restore_epochs::table.filter(since))).get_result(connection)?)
}

pub fn open_window(connection: &mut PgConnection, now: Time) -> Result<Option<RestoreWindow>, DbError> {
    use restore_epochs::dsl as it;
    let open = restore_epochs::table.filter(it::cleared_at.is_null()).filter(it::window_ends_at.gt(now));
    let open: Vec<(Time, String)> = open.order(it::number).select((it::window_ends_at, it::cause)).load(connection)?;
    let latest = open.iter().map(|(until, _)| *until).max().zip(open.last());
    latest.map(|(until, (_, cause))| Ok(RestoreWindow { until, cause: named(cause.clone())? })).transpose()
}

/// Makes every open window end at `until`. False if none is open.
pub fn end_windows(connection: &mut PgConnection, now: Time, until: Time) -> Result<bool, DbError> {
    use restore_epochs::dsl as it;
    let open = restore_epochs::table.filter(it::cleared_at.is_null()).filter(it::window_ends_at.gt(now));
    Ok(diesel::update(open).set(it::window_ends_at.eq(until)).execute(connection)? > 0)
}
