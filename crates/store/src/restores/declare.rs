//! An admin's word on a database that was restored or moved.

use std::time::Duration;

use diesel::prelude::*;
use rules::{Actor, Time};

use super::{
    epochs::{self, Epoch, RestoreCause},
    identity, unfinished,
};
use crate::{DbError, audit, migrations, schema::servers, upkeep};

#[derive(Clone, Copy, Debug)]
pub enum RestoreClaim {
    /// Sources may redeliver forgotten events for this long.
    Restored {
        window: Duration,
    },
    NothingLost,
}

#[derive(Debug)]
pub enum Declared {
    Raised {
        unfinished: i64,
        until: Time,
    },
    /// No server had noticed the move, and now none will.
    Adopted,
    Cleared(Epoch),
    NothingToClear,
}

/// Migrates, records the claim and ends an unfinished `restore`, all in one commit.
pub fn declare(connection: &mut PgConnection, claim: RestoreClaim, by: &Actor) -> Result<Declared, DbError> {
    if !unfinished::exists(connection)? {
        migrations::outwait_older_servers(connection)?;
    }
    crate::installed::exclusively(connection, |connection| {
        let was_loaded = unfinished::exists(connection)?;
        if was_loaded {
            if !migrations::is_installed(connection)? {
                return Err(migrations::Unfit::RestoreNotLoaded.into());
            }
            unfinished::end(connection)?;
            // Their heartbeats came with the backup.
            diesel::delete(servers::table).execute(connection)?;
        }
        migrations::run_pending(connection)?;
        identity::lock(connection)?;
        let (now, identity) = (crate::now(connection)?, identity::compare(connection)?);
        identity::adopt(connection, &identity, now)?;
        let (action, declared) = match claim {
            RestoreClaim::Restored { window } => {
                let seen = identity.copied().or_else(|| identity.new_timeline()).unwrap_or_default();
                epochs::end_windows(connection, now, now + window)?;
                epochs::raise(connection, RestoreCause::Declared, &seen, now, window)?;
                let unfinished = upkeep::count_unfinished(connection)?;
                ("after_restore", Declared::Raised { unfinished, until: now + window })
            }
            RestoreClaim::NothingLost if was_loaded || identity.has_moved() => {
                epochs::keep_all(connection)?;
                ("nothing_lost", Declared::Adopted)
            }
            RestoreClaim::NothingLost => match epochs::clear_latest(connection, now)? {
                Some(epoch) => ("nothing_lost", Declared::Cleared(epoch)),
                None => return Ok(Declared::NothingToClear),
            },
        };
        audit::append(connection, &[(audit::Entry::new(by, action, now), None)])?;
        Ok(declared)
    })
}
