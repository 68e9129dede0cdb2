//! What a practice server does with each request.

use std::{collections::VecDeque, sync::Mutex};

use super::lock;

type Chooser<Request, Move> = Box<dyn FnMut(&Request) -> Move + Send>;

/// The queued moves come first, in order; then the usual one.
pub struct Cues<Request, Move> {
    queued: Mutex<VecDeque<Move>>,
    usual: Mutex<Chooser<Request, Move>>,
}

impl<Request, Move: Default> Default for Cues<Request, Move> {
    fn default() -> Self {
        Self { queued: Mutex::default(), usual: Mutex::new(Box::new(|_| Move::default())) }
    }
}

impl<Request, Move: Clone + Send + 'static> Cues<Request, Move> {
    /// Queues a move for each of the next requests.
    pub fn next(&self, moves: impl IntoIterator<Item = Move>) {
        lock(&self.queued).extend(moves);
    }

    pub fn usually(&self, usual: Move) {
        self.by(move |_| usual.clone());
    }

    /// Chooses the usual move from the request. Calls come one at a time, so `choose` must not block.
    pub fn by(&self, choose: impl FnMut(&Request) -> Move + Send + 'static) {
        *lock(&self.usual) = Box::new(choose);
    }

    pub(super) fn take(&self, request: &Request) -> Move {
        let queued = lock(&self.queued).pop_front();
        queued.unwrap_or_else(|| lock(&self.usual)(request))
    }
}
