//! Finding an installation in a database, and bringing its tables up to this version.

use std::{
    sync::LazyLock,
    thread::sleep,
    time::{Duration, Instant},
};

use diesel::{
    connection::SimpleConnection,
    dsl::sql,
    migration::MigrationSource,
    pg::Pg,
    prelude::*,
    sql_types::{Array, Nullable, Text},
};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::{DbError, installed::exclusively, now, restores::unfinished, servers};

pub use super::error::Unfit;
pub use super::installed::is_installed;

const MIGRATIONS: EmbeddedMigrations = embed_migrations!("../../migrations");
/// Servers from this migration on stop by themselves when they meet a newer one.
const STOPS_BY_ITSELF: &str = "0007";
/// One heartbeat, and half as much again.
const SILENCE: Duration = Duration::from_secs(15);
const LISTEN_EVERY: Duration = Duration::from_millis(250);

/// The versions of the migrations that this binary has.
pub(super) static KNOWN: LazyLock<Vec<String>> = LazyLock::new(|| {
    let migrations = MigrationSource::<Pg>::migrations(&MIGRATIONS).expect("embedded migrations are always listed");
    migrations.iter().map(|migration| migration.name().version().to_string()).collect()
});

/// Makes the tables, or brings them up to date.
pub fn migrate(connection: &mut PgConnection) -> Result<(), DbError> {
    unfinished::refuse(connection)?;
    outwait_older_servers(connection)?;
    exclusively(connection, |connection| {
        unfinished::refuse(connection)?;
        run_pending(connection)
    })
}

/// Call it inside [`exclusively`].
pub(super) fn run_pending(connection: &mut PgConnection) -> Result<(), DbError> {
    if is_installed(connection)? {
        let applied = applied(connection)?;
        if let Some(newer) = applied.iter().find(|version| !KNOWN.contains(version)) {
            return Err(Unfit::Newer(newer.clone()).into());
        }
        if applied.len() == KNOWN.len() {
            return Ok(());
        }
        // Each transaction of the door reads both, in this order. So it ends before we begin, or sees what we did.
        connection.batch_execute("LOCK TABLE operations, __diesel_schema_migrations")?;
    }
    connection.run_pending_migrations(MIGRATIONS).map(drop).map_err(|error| DbError::Migration(error.to_string()))
}

fn applied(connection: &mut PgConnection) -> Result<Vec<String>, DbError> {
    Ok(diesel::select(sql::<Array<Text>>("ARRAY(SELECT version::text FROM __diesel_schema_migrations)"))
        .get_result(connection)?)
}

/// A migration in the database that this binary does not have.
pub(super) fn unknown(connection: &mut PgConnection) -> Result<Option<String>, DbError> {
    let newest = sql::<Nullable<Text>>("(SELECT max(version) FROM __diesel_schema_migrations WHERE version <> ALL (");
    Ok(diesel::select(newest.bind::<Array<Text>, _>(&*KNOWN).sql("))")).get_result(connection)?)
}

/// A killed server leaves its last heartbeat behind, so only a further one shows that a server is alive.
pub(super) fn outwait_older_servers(connection: &mut PgConnection) -> Result<(), DbError> {
    if !is_installed(connection)? {
        return Ok(());
    }
    let (began, mut first) = (Instant::now(), None);
    loop {
        // In this order: the heartbeat may be that of a new server, which has just migrated.
        let Some(last) = servers::last_seen(connection)? else { return Ok(()) };
        if applied(connection)?.iter().any(|version| version.as_str() >= STOPS_BY_ITSELF) {
            return Ok(());
        }
        if first.is_some_and(|first| last > first) {
            return Err(Unfit::OlderServerRuns.into());
        }
        if now(connection)? > last + SILENCE || began.elapsed() > SILENCE {
            return Ok(());
        }
        if first.replace(last).is_none() {
            tracing::info!("before upgrading the database, waiting up to {SILENCE:?} to see that no older server runs");
        }
        sleep(LISTEN_EVERY);
    }
}
