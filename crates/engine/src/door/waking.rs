//! Renders stages whose waits have ended before they are claimed, so that a flood of them takes no further commits.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use rules::{DestinationName, OperationId};
use store::{Reach, events};
use tokio::{task::yield_now, time::timeout};

use super::{
    Door, DoorError, Slot,
    renderer::{EventData, TINY_DATA},
    rendering::Rendering,
};

/// With fewer, a commit more costs nothing that anyone would notice.
const FLOOD: usize = 32;
/// For all the renderings, and for a wait for room, since every workflow's timers wait meanwhile.
const PATIENCE: Duration = Duration::from_millis(50);

/// What was rendered for due operations. Any other is rendered once it has been claimed.
#[derive(Default)]
pub struct RenderedAhead {
    pub(super) renderings: HashMap<OperationId, Arc<Rendering>>,
    destinations: HashMap<OperationId, DestinationName>,
    /// After one wait for room in vain, there is no other.
    has_waited_in_vain: AtomicBool,
}

impl Door {
    /// An operation that cannot be read is found when it is claimed.
    pub(crate) async fn render_waking(&self, due: &[OperationId]) -> RenderedAhead {
        if due.len() < FLOOD {
            return RenderedAhead::default();
        }
        self.render_quick_ones(due.to_vec()).await.unwrap_or_default()
    }

    async fn render_quick_ones(&self, due: Vec<OperationId>) -> Result<RenderedAhead, DoorError> {
        let (renderer, read) = (&self.submitter.renderer, self.read_many(&Reach::whole(), due).await?);
        let waking = read.into_iter().filter_map(|it| Some((it.stage_to_render()?, it.operation)));
        let waking = Vec::from_iter(waking.filter(|(_, operation)| renderer.is_quick(operation)));
        let payloads = Vec::from_iter(waking.iter().map(|(_, operation)| operation.payload().clone()));
        let read =
            move |connection: &mut _| events::small_json_of_each(connection, &Vec::from_iter(&payloads), TINY_DATA);
        let mut data: HashMap<_, _> = self.db().run(read).await?.into_iter().collect();
        let (mut ahead, began) = (RenderedAhead::default(), Instant::now());
        for (at, operation) in waking.into_iter().take_while(|_| began.elapsed() < PATIENCE) {
            let Some(json) = data.remove(operation.payload()) else { continue };
            let rendering = renderer.render(operation.clone(), at, Some(EventData::Json(json.into()))).await?;
            // A listing's parts must be locked before the claim.
            if rendering.command.listing().is_none() {
                ahead.destinations.insert(operation.id.clone(), operation.stages[at].destination.clone());
                ahead.renderings.insert(operation.id.clone(), rendering.into());
            }
            yield_now().await;
        }
        Ok(ahead)
    }

    /// Room for the call that `operation` is likely to make, if its destination is fast. Otherwise it will queue.
    pub(crate) async fn room_for_waking(&self, ahead: &RenderedAhead, operation: &OperationId) -> Option<Slot> {
        let slots = self.submitter.resources.slots(ahead.destinations.get(operation)?)?;
        if !slots.is_fast() || ahead.has_waited_in_vain.load(Relaxed) {
            return None;
        }
        timeout(PATIENCE, slots.take()).await.inspect_err(|_| ahead.has_waited_in_vain.store(true, Relaxed)).ok()?
    }
}
