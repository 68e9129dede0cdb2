//! All that is stored about an operation, beside the operation itself.

use engine::door::Snapshot;
use store::{DbError, audit::Noted, events::Event, receipts::Receipt, versions::StoredVersion};

use crate::web::App;

/// What is stored beside an operation.
pub struct OperationHistory {
    /// The first event, and the latest few.
    pub events: Vec<Event>,
    pub versions: Vec<StoredVersion>,
    pub audit: Vec<Noted>,
    pub receipts: Vec<Receipt>,
}

impl OperationHistory {
    pub async fn of(app: &App, reach: &store::Reach, snapshot: &Snapshot) -> Result<Self, DbError> {
        let (id, first) = (snapshot.operation.id.clone(), snapshot.operation.first_event.clone());
        let reach = reach.clone();
        let read = move |connection: &mut _| {
            let mut events = store::events::page_of(connection, &reach, &id, None, EVENTS_SHOWN)?;
            if events.iter().all(|event| event.id != first) {
                events.extend(store::events::summary(connection, &reach, &first)?);
            }
            Ok(Self {
                events,
                versions: store::versions::of_operation(connection, &id)?,
                audit: store::audit::of_operation(connection, &id)?,
                receipts: store::receipts::of_operation(connection, &id)?,
            })
        };
        app.db.run(read).await
    }
}

pub(super) const EVENTS_SHOWN: i64 = 5;
