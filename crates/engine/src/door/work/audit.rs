//! The audit entry for what a person or a token did.

use rules::{Actor, Ask, OperationId};
use store::audit::Entry;

use crate::door::{error::DoorError, transaction::Transaction};

pub(super) fn note_action(
    transaction: &mut Transaction,
    id: &OperationId,
    actor: &Actor,
    ask: &Ask,
    note: Option<&str>,
) -> Result<(), DoorError> {
    let operation = transaction.operation(id)?;
    let stage = ask.stage().and_then(|name| operation.stages.iter().find(|stage| stage.name == *name));
    let (choice, subject) = ask.particulars();
    let entry = Entry {
        choice: choice.map(str::to_owned),
        subject: subject.map(str::to_owned),
        operation_id: Some(id.to_string()),
        stage: stage.map(|stage| stage.name.to_string()),
        version: stage.and_then(|stage| stage.version.as_ref()?.number.try_into().ok()),
        ..Entry::new(actor, ask.action().as_str(), transaction.circumstances.surroundings.now)
            .of_workflow(&operation.workflow)
    };
    let note = note.map(str::trim).filter(|note| !note.is_empty());
    transaction.job.ledger.audit.push((entry, note.map(str::to_owned)));
    Ok(())
}
