//! Records the contacts that operations took over in the first release, so that search and erasure find them.

use intake::contact_of;
use rules::{Command, Relation, WorkflowId};
use store::{events, older_records};

use crate::door::{Door, DoorError};

/// Returns the workflows for which some are left, since only their configuration says where data names its contact.
pub async fn record(door: &Door) -> Result<Vec<WorkflowId>, DoorError> {
    let mut left = Vec::new();
    for unread in door.db().run(older_records::unread_contacts).await? {
        let (first, payload) =
            (door.read(&store::Reach::whole(), &unread.operation).await?.operation, unread.payload.clone());
        let data = door.db().run(move |connection| events::data(connection, &payload)).await?;
        let contact = match (unread.contact.clone(), data, door.config().workflow_by_id(&first.workflow)) {
            (None, Some(data), Some(workflow)) => contact_of(workflow, &data),
            (None, Some(_), None) => {
                left.push(first.workflow.clone());
                continue;
            }
            (contact, ..) => contact,
        };
        // A reissue's data was filed under its original, and later reissues inherit it.
        let mut next = Some(first.id.clone());
        while let Some((id, contact)) = next.zip(contact.clone()) {
            next = door
                .apply(&id, Command::HeldContact { contact })
                .await?
                .operation
                .linked(Relation::ReissuedAs)
                .cloned();
        }
        door.db().run(move |connection| older_records::mark_read(connection, &unread)).await?;
    }
    Ok(left)
}

/// `erase` does the same first, so nothing rests on this having finished.
pub(super) async fn record_at_start(door: Door, stop: tokio_util::sync::CancellationToken) {
    if let Some(Err(error)) = stop.run_until_cancelled(record(&door)).await {
        tracing::warn!(%error, "corrected contacts of older operations cannot be searched for until the next start");
    }
}
