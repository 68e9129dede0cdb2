//! Compares our record with the destinations', one look-up a stage, each through the door.

use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use rules::{Command, DestinationName, OperationId, Outcome, Reference, Refusal, StageName, named_enum};
use serde::Serialize;
use store::upkeep::{self, ComparedPeriod, StandingSend};

use crate::door::{Door, DoorError};

const PAGE: i64 = 500;
/// Leaves most of a destination's room to today's work.
const AT_ONCE: usize = 4;

named_enum! {
    pub enum Agreement {
        /// We hold it confirmed, and the destination shows no record.
        Missing,
        /// The destination has several records, or another than the one that we hold confirmed.
        Doubled,
        /// We hold it unknown, and the destination shows no record.
        StillUnknown,
        /// The look-up could not be made, or proved nothing.
        Unchecked,
    }
}

#[derive(Debug, Serialize)]
pub struct Discrepancy {
    pub operation: OperationId,
    pub stage: StageName,
    pub destination: DestinationName,
    pub reference: Reference,
    pub verdict: Agreement,
    pub detail: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    pub looked_up: u64,
    pub discrepancies: Vec<Discrepancy>,
    /// The destinations that have no look-up.
    pub not_compared: Vec<DestinationName>,
}

/// A doubled record always holds its operation. With `hold_missing`, so does a missing one.
pub async fn compare(door: &Door, period: &ComparedPeriod, hold_missing: bool) -> Result<Comparison, DoorError> {
    let (able, unable): (Vec<_>, Vec<_>) =
        door.config().destinations.iter().partition(|(_, it)| it.policy.can_look_up() && !it.looks_in_mailbox());
    let mut whole =
        Comparison { not_compared: unable.into_iter().map(|(name, _)| name.clone()).collect(), ..<_>::default() };
    for part in try_join_all(able.into_iter().map(|(name, _)| compare_at(door, name, period, hold_missing))).await? {
        whole.looked_up += part.looked_up;
        whole.discrepancies.extend(part.discrepancies);
    }
    Ok(whole)
}

async fn compare_at(
    door: &Door,
    destination: &DestinationName,
    period: &ComparedPeriod,
    hold_missing: bool,
) -> Result<Comparison, DoorError> {
    let (mut comparison, mut after) = (Comparison::default(), None);
    loop {
        let (name, period, last) = (destination.clone(), period.clone(), after.take());
        let page = door.db().run(move |it| upkeep::standing_sends(it, &name, &period, last.as_ref(), PAGE)).await?;
        after = page.last().cloned();
        if after.is_none() {
            return Ok(comparison);
        }
        let mut judged = stream::iter(page).map(|send| judge(door, destination, send)).buffered(AT_ONCE);
        while let Some(judgement) = judged.try_next().await? {
            let Some((send, finding)) = judgement else { continue };
            comparison.looked_up += 1;
            let Some((verdict, detail)) = finding else { continue };
            let StandingSend { operation, stage, .. } = send;
            if verdict == Agreement::Missing && hold_missing {
                door.apply(&operation, Command::FlagMissing { stage: stage.clone() }).await?;
            }
            let (reference, destination) = (Reference::of(&operation, &stage), destination.clone());
            comparison.discrepancies.push(Discrepancy { operation, stage, destination, reference, verdict, detail });
        }
    }
}

type StageComparison = Option<(Agreement, String)>;

/// None if the stage is in flight, its action has no look-up, or it was confirmed by hand and so has no record to find.
async fn judge(
    door: &Door,
    destination: &DestinationName,
    send: StandingSend,
) -> Result<Option<(StandingSend, StageComparison)>, DoorError> {
    let (snapshot, attempt) = match door.compare(&send.operation, &send.stage, destination).await {
        Err(DoorError::Refused(Refusal::AttemptOpen | Refusal::NotReached | Refusal::NoLookup)) => return Ok(None),
        Err(DoorError::Refused(why)) => return Ok(Some((send, Some((Agreement::Unchecked, why.to_string()))))),
        Err(why @ DoorError::OutOfDate) => return Ok(Some((send, Some((Agreement::Unchecked, why.to_string()))))),
        other => other?,
    };
    let mut stages = snapshot.operation.stages.iter();
    let (stage, lookup) =
        stages.find_map(|stage| Some((stage, stage.attempt(&attempt)?))).ok_or(Refusal::NoSuchAttempt)?;
    let (ours, detail) = (stage.external_id().unwrap_or("no id"), lookup.detail.clone().unwrap_or_default());
    let finding = match (lookup.outcome, lookup.external_id.as_deref()) {
        (Some(Outcome::Found), Some(theirs)) if stage.names_another_record(theirs) => {
            Some((Agreement::Doubled, format!("confirmed as {ours}, but the destination has {theirs}")))
        }
        (Some(Outcome::Found), _) => None,
        (Some(Outcome::Several), _) => Some((Agreement::Doubled, format!("the destination has {detail}"))),
        (Some(Outcome::Absent), _) if stage.is_confirmed() => {
            Some((Agreement::Missing, format!("confirmed as {ours}")))
        }
        (Some(Outcome::Absent), _) if stage.doubt().is_none() => None,
        (Some(Outcome::Absent), _) => Some((Agreement::StillUnknown, "no record found".to_owned())),
        _ => Some((Agreement::Unchecked, detail)),
    };
    Ok(Some((send, finding)))
}
