//! What the pages about the whole installation read: the audit trail, and each destination's traffic.

pub mod traffic;
pub mod traffic_counts;
pub mod trail;

use diesel::prelude::*;
use rules::{Actor, DestinationName, Time};

use super::{DbError, Reach, audit, restores::epochs, transaction::atomically};
use crate::schema::pauses;

#[derive(Clone, Debug)]
pub struct Paused {
    pub by: String,
    pub since: Time,
    pub note: Option<String>,
}

/// None unless the destination is paused now.
pub fn paused(connection: &mut PgConnection, destination: &DestinationName) -> Result<Option<Paused>, DbError> {
    let pause = pauses::table.find(destination.as_str()).filter(pauses::paused);
    let pause = pause.select((pauses::changed_by, pauses::changed_at)).first::<(String, Time)>(connection);
    let Some((by, since)) = pause.optional()? else { return Ok(None) };
    let entry = trail::AuditFilter {
        action: Some("pause".to_owned()),
        from: Some(since),
        about: Some(destination.to_string()),
        ..trail::AuditFilter::default()
    };
    let note = trail::page(connection, &Reach::whole(), &entry, None, 1)?.pop().and_then(|(_, note)| note);
    Ok(Some(Paused { by, since, note }))
}

/// The `action` of the audit entry that [`end_restore_window`] leaves.
pub const END_RESTORE_WINDOW: &str = "end_restore_window";

/// From now on, a new operation is taken to be new. False if that was so already.
pub fn end_restore_window(connection: &mut PgConnection, by: &Actor, note: Option<String>) -> Result<bool, DbError> {
    atomically(connection, |connection| {
        let now = super::now(connection)?;
        if !epochs::end_windows(connection, now, now)? {
            return Ok(false);
        }
        audit::append(connection, &[(audit::Entry::new(by, END_RESTORE_WINDOW, now), note)])?;
        Ok(true)
    })
}
