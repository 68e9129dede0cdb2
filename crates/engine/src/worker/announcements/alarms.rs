//! What the clock sets off: alarms, and forgetting old announcements.

use std::time::Duration;

use definition::Config;
use diesel::PgConnection;
use store::{
    DbError,
    announcements::{self, alarms},
};
use tokio_util::sync::CancellationToken;

use crate::door::{Door, POLL};

const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// A destination that rests for less than this troubles nobody.
const LONG_REST: Duration = Duration::from_secs(15 * 60);

pub async fn run(door: &Door, stop: &CancellationToken) {
    let limits = door.config().workflows.values().flat_map(|it| [it.resolve_within, it.quiet_after]).flatten();
    let pause = limits.min().map_or(LONGEST_PAUSE, |shortest| (shortest / 10).clamp(POLL, LONGEST_PAUSE));
    loop {
        let config = door.config().clone();
        let has_more = door.db().run(move |connection| sweep(connection, &config)).await.unwrap_or_else(|error| {
            tracing::warn!(%error, "overdue cases and quiet sources were not looked for");
            false
        });
        if stop.run_until_cancelled(tokio::time::sleep(if has_more { POLL } else { pause })).await.is_none() {
            return;
        }
    }
}

/// True if more is left to prune.
fn sweep(connection: &mut PgConnection, config: &Config) -> Result<bool, DbError> {
    let now = store::now(connection)?;
    if config.notifications.is_some() {
        alarms::clear_resolved(connection)?;
        alarms::raise_resting(connection, now - LONG_REST, now)?;
        for workflow in config.workflows.values() {
            if let Some(limit) = workflow.resolve_within {
                alarms::raise_overdue(connection, &workflow.id, now - limit, now)?;
            }
            if let Some(limit) = workflow.quiet_after {
                alarms::raise_quiet(connection, &workflow.id, workflow.owner.as_ref(), now - limit, now)?;
            }
        }
    }
    announcements::prune(connection, now)
}
