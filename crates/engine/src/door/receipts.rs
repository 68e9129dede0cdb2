//! Delivery reports, told to the operations that they name and kept whether or not they name one.

use futures_util::{StreamExt, TryStreamExt, stream};
use intake::receipts::RecipientOutcome;
use rules::{Command, Delivery, DeliveryReport, DestinationName, Digest, Operation, Stage, StageName};
use serde::Serialize;
use store::{
    receipts::{self, NewReceipt},
    search_terms,
};

use super::{error::DoorError, handle::Door, snapshot::Snapshot};

/// A provider may post thousands of events at once, and waits only seconds for its answer.
const AT_ONCE: usize = 8;

/// What a report said of one recipient, and whether it named a mail or a message of ours.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Taken {
    pub recipient: String,
    pub delivery: Delivery,
    pub matched: bool,
}

impl Door {
    /// Safe to repeat, in whole or in part: after an error, the reporter sends it all again.
    pub async fn take_receipts(
        &self,
        name: &DestinationName,
        readings: Vec<RecipientOutcome>,
    ) -> Result<Vec<Taken>, DoorError> {
        let telling: Vec<_> = readings.iter().map(|reading| self.tell_reading(name, reading)).collect();
        let told: Vec<_> = stream::iter(telling).buffered(AT_ONCE).try_collect().await?;
        let (mut taken, mut kept) = (Vec::new(), Vec::new());
        for (reading, told) in readings.into_iter().zip(told) {
            let recipient = told.as_ref().map_or(reading.recipient, |(_, report)| report.recipient.clone());
            taken.push(Taken { recipient: recipient.clone(), delivery: reading.delivery, matched: told.is_some() });
            // Keeping it would bring back the address of someone who was erased.
            if told.as_ref().is_some_and(|(operation, _)| operation.erased) {
                continue;
            }
            kept.push(NewReceipt {
                fingerprint: Digest::of(format!("{name}\n{}", reading.fingerprint).as_bytes()),
                about: told.map(|(operation, report)| (operation.id, report.stage)),
                recipient,
                delivery: reading.delivery,
                detail: reading.detail,
                evidence: reading.evidence,
            });
        }
        let name = name.clone();
        self.db().run(move |connection| receipts::keep(connection, &name, kept)).await?;
        Ok(taken)
    }

    /// None unless it names a send to this destination.
    async fn tell_reading(
        &self,
        name: &DestinationName,
        reading: &RecipientOutcome,
    ) -> Result<Option<(Operation, DeliveryReport)>, DoorError> {
        let Some((operation, stage)) = self.subject_of(name, reading).await? else { return Ok(None) };
        let Some(stage) = operation.stages.iter().find(|it| it.name == stage && it.destination == *name) else {
            return Ok(None);
        };
        let written_to = |address: &&String| stage.recipients.iter().any(|it| it.address.eq_ignore_ascii_case(address));
        let report = DeliveryReport {
            stage: stage.name.clone(),
            version: reading.tag.as_ref().map(|tag| tag.version),
            attempt: reading.tag.as_ref().and_then(|tag| tag.attempt),
            external_id: reading.external_id.clone(),
            recipient: reading.original_recipient.as_ref().filter(written_to).unwrap_or(&reading.recipient).clone(),
            delivery: reading.delivery,
        };
        let told = known(self.apply(&operation.id, Command::Reported(report.clone())).await)?;
        Ok(told.map(|operation| (operation, report)))
    }

    /// By its tag or reference, or else by the id that the destination gave for it.
    async fn subject_of(
        &self,
        name: &DestinationName,
        reading: &RecipientOutcome,
    ) -> Result<Option<(Operation, StageName)>, DoorError> {
        let tagged = reading.tag.as_ref().map(|tag| (tag.operation.clone(), tag.stage.clone()));
        if let Some((id, stage)) = tagged.or_else(|| reading.reference.as_ref()?.parts()) {
            return Ok(known(self.read(&store::Reach::whole(), &id).await)?.map(|operation| (operation, stage)));
        }
        let Some(record) = reading.external_id.clone() else { return Ok(None) };
        let is_it = |stage: &&Stage| {
            stage.destination == *name && stage.sends().any(|send| send.external_id == reading.external_id)
        };
        for id in self.db().run(move |connection| search_terms::holders_of_record(connection, &record)).await? {
            let Some(operation) = known(self.read(&store::Reach::whole(), &id).await)? else { continue };
            if let Some(stage) = operation.stages.iter().find(is_it).map(|stage| stage.name.clone()) {
                return Ok(Some((operation, stage)));
            }
        }
        Ok(None)
    }
}

fn known(answer: Result<Snapshot, DoorError>) -> Result<Option<Operation>, DoorError> {
    match answer {
        Ok(snapshot) => Ok(Some(std::sync::Arc::unwrap_or_clone(snapshot.operation))),
        Err(DoorError::NoSuchOperation | DoorError::Refused(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
