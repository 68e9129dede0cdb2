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

const LONGEST_REST: Duration = Duration::from_secs(10);

pub async fn run(door: &Door, stop: &CancellationToken) {
    let limits = door.config().workflows.values().flat_map(|it| [it.resolve_within, it.quiet_after]).flatten();
    let rest = limits.min().map_or(LONGEST_REST, |shortest| (shortest / 10).clamp(POLL, LONGEST_REST));
    loop {
        let config = door.config().clone();
        let has_more = door.db().run(move |connection| sweep(connection, &config)).await.unwrap_or_else(|error| {
            tracing::warn!(%error, "overdue cases and quiet sources were not looked for");
            false
        });
        if stop.run_until_cancelled(tokio::time::sleep(if has_more { POLL } else { rest })).await.is_none() {
            return;
        }
    }
}

/// True if more is left to prune.
fn sweep(connection: &mut PgConnection, config: &Config) -> Result<bool, DbError> {
    let now = store::now(connection)?;
    if config.notifications.is_some() {
        alarms::clear_resolved(connection)?;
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
