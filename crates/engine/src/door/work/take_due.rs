//! Takes the next step of whichever due operation no other server has in hand.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use rules::{Actor, DestinationName, OperationId};

use crate::door::{
    error::DoorError, job::Work, loaded::lock, needs::Needs, renderer::EventData, snapshot::Snapshot,
    transaction::Transaction, waking::RenderedAhead,
};

/// One pass of a worker over its queue.
pub struct Pass {
    pub(in crate::door) queue: Option<DestinationName>,
    /// The workflows that are left to other servers.
    pub(in crate::door) except: Vec<String>,
    pub(crate) ahead: RenderedAhead,
    /// None is taken twice, so that one which stays due holds up no other.
    taken: Mutex<Vec<OperationId>>,
    has_run_dry: AtomicBool,
}

impl Pass {
    pub fn new(queue: Option<DestinationName>, except: Vec<String>, ahead: RenderedAhead) -> Arc<Self> {
        Arc::new(Self { queue, except, ahead, taken: Mutex::default(), has_run_dry: false.into() })
    }

    pub fn taken(&self) -> Vec<OperationId> {
        lock(&self.taken).clone()
    }

    pub fn has_run_dry(&self) -> bool {
        self.has_run_dry.load(Relaxed)
    }
}

pub(in crate::door) struct TakeDue {
    pass: Arc<Pass>,
    took: Mutex<Option<OperationId>>,
}

impl TakeDue {
    pub fn new(pass: &Arc<Pass>) -> Self {
        Self { pass: pass.clone(), took: Mutex::default() }
    }
}

impl Work for TakeDue {
    /// With its data, if that was at hand.
    type Reply = Option<(Snapshot, Option<EventData>)>;

    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>) {
        // It is about to run again, so what it took was rolled back.
        if let Some(id) = lock(&self.took).take() {
            lock(&self.pass.taken).retain(|it| *it != id);
        }
        match needs.passes.iter_mut().find(|(pass, _)| pass.queue == self.pass.queue) {
            Some((_, count)) => *count += 1,
            None => needs.passes.push((&self.pass, 1)),
        }
    }

    fn run(&self, transaction: &mut Transaction) -> Result<Self::Reply, DoorError> {
        let Some(id) = transaction.claimed.get_mut(&self.pass.queue).and_then(Iterator::next) else {
            self.pass.has_run_dry.store(true, Relaxed);
            return Ok(None);
        };
        lock(&self.pass.taken).push(id.clone());
        *lock(&self.took) = Some(id.clone());
        transaction.job.rendering = self.pass.ahead.renderings.get(&id).cloned();
        let left = transaction.finish(&id, &Actor::Worker)?;
        let data = transaction.materials.data.get(left.operation.payload()).cloned();
        Ok(Some((left, data)))
    }
}
