//! Renders stages whose waits have ended before they are claimed, so that a flood of them takes no further commits.

use std::{collections::HashMap, sync::Arc, time::Duration};

use rules::{Command, DestinationName, OperationId, Prepared};
use store::{Reach, events};
use tokio::{
    task::yield_now,
    time::{Instant, timeout_at},
};

use super::{
    Door, DoorError, Slot,
    renderer::{EventData, TINY_DATA},
    rendering::Rendering,
};

/// With fewer, a commit more costs nothing that anyone would notice.
const FLOOD: usize = 32;
/// For all the renderings of a pass and all its waits for room, since every workflow's timers wait meanwhile.
const PATIENCE: Duration = Duration::from_millis(100);

/// What was rendered for due operations. Any other is rendered once it has been claimed.
pub struct RenderedAhead {
    pub(super) renderings: HashMap<OperationId, Arc<Rendering>>,
    /// Of those that are likely to make a call.
    destinations: HashMap<OperationId, DestinationName>,
    patient_until: Instant,
}

impl RenderedAhead {
    pub fn nothing() -> Self {
        Self { renderings: HashMap::new(), destinations: HashMap::new(), patient_until: Instant::now() + PATIENCE }
    }
}

impl Door {
    /// An operation that makes this fail is found when it is claimed.
    pub(crate) async fn render_waking(&self, due: &[OperationId]) -> RenderedAhead {
        if due.len() < FLOOD {
            return RenderedAhead::nothing();
        }
        // A task of its own, so that a bug which one operation meets does not stop the worker.
        let rendered = tokio::spawn(self.clone().render_quick_ones(due.to_vec())).await;
        rendered.ok().and_then(Result::ok).unwrap_or_else(RenderedAhead::nothing)
    }

    async fn render_quick_ones(self, due: Vec<OperationId>) -> Result<RenderedAhead, DoorError> {
        let (renderer, read) = (&self.submitter.renderer, self.read_many(&Reach::whole(), due).await?);
        let waking = read.into_iter().filter_map(|it| Some((it.stage_to_render()?, it.operation)));
        let waking = Vec::from_iter(waking.filter(|(_, operation)| renderer.is_quick(operation)));
        let payloads = Vec::from_iter(waking.iter().map(|(_, operation)| operation.payload().clone()));
        let read =
            move |connection: &mut _| events::small_json_of_each(connection, &Vec::from_iter(&payloads), TINY_DATA);
        let mut data: HashMap<_, _> = self.db().run(read).await?.into_iter().collect();
        let mut ahead = RenderedAhead::nothing();
        let until = ahead.patient_until;
        for (at, operation) in waking.into_iter().take_while(|_| Instant::now() < until) {
            let Some(json) = data.remove(operation.payload()) else { continue };
            let rendering = renderer.render(operation.clone(), at, Some(EventData::Json(json.into())));
            let Ok(rendering) = timeout_at(until, rendering).await else { break };
            let rendering = rendering?;
            if matches!(rendering.command, Command::Rendered { prepared: Ok(Prepared::One(_)), .. }) {
                ahead.destinations.insert(operation.id.clone(), operation.stages[at].destination.clone());
            }
            // A listing's parts would have to be locked before the claim.
            if rendering.command.listing().is_none() {
                ahead.renderings.insert(operation.id.clone(), rendering.into());
            }
            yield_now().await;
        }
        Ok(ahead)
    }

    /// Room for the call that `operation` is likely to make, if its destination keeps up. Otherwise it will queue.
    pub(crate) async fn room_for_waking(&self, ahead: &RenderedAhead, operation: &OperationId) -> Option<Slot> {
        let slots = self.submitter.resources.slots(ahead.destinations.get(operation)?).filter(|it| it.is_fast())?;
        if Instant::now() > ahead.patient_until {
            return None;
        }
        timeout_at(ahead.patient_until, slots.take()).await.ok()?
    }
}
