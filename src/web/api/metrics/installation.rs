//! What the status page shows, for Prometheus to alert on. These belong to no workflow.

use definition::Config;
use diesel::PgConnection;
use prometheus::{IntGauge, Registry, TextEncoder};
use store::{DbError, announcements::failures, receipts::mailboxes, servers, status};

pub fn read(connection: &mut PgConnection, config: &Config) -> Result<String, DbError> {
    let is_configured = |name: &str| config.destinations.keys().any(|known| known.as_str() == name);
    let failing =
        mailboxes::health(connection)?.into_iter().filter(|it| it.problem.is_some() && is_configured(&it.destination));
    let backup = status::last_backup(connection)?.map_or(0, |backup| backup.made_at.timestamp());
    let gauges = [
        ("servers", "Servers whose workers have a recent heartbeat.", servers::alive(connection)?),
        ("database_bytes", "The size of the database.", status::database(connection)?.bytes),
        ("last_backup_timestamp_seconds", "When `constancia backup` last finished, or 0.", backup),
        ("failing_mailboxes", "Mailboxes of delivery reports whose last reading failed.", failing.count() as i64),
        (
            "failed_announcements",
            "Callbacks and notifications whose last try, within a day, failed.",
            failures::count_recent(connection)?,
        ),
    ];
    encode(&gauges).map_err(|error| DbError::Unreadable(error.to_string()))
}

fn encode(gauges: &[(&str, &str, i64)]) -> prometheus::Result<String> {
    let registry = Registry::new_custom(Some("constancia".to_owned()), None)?;
    for (name, help, value) in gauges {
        let gauge = IntGauge::new(*name, *help)?;
        gauge.set(*value);
        registry.register(Box::new(gauge))?;
    }
    TextEncoder::new().encode_to_string(&registry.gather())
}
