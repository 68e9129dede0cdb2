//! Idempotency keys, as a destination remembers them.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

pub(super) struct Keys<T> {
    /// What each key's first use made, and when by [`Self::now`].
    known: HashMap<String, (T, Instant)>,
    skipped: Duration,
}

impl<T> Default for Keys<T> {
    fn default() -> Self {
        Self { known: HashMap::new(), skipped: Duration::ZERO }
    }
}

impl<T> Keys<T> {
    fn now(&self) -> Instant {
        Instant::now() + self.skipped
    }

    pub fn pass_time(&mut self, time: Duration) {
        self.skipped += time;
    }

    pub fn remember(&mut self, key: &str, made: T) {
        self.known.insert(key.to_owned(), (made, self.now()));
    }

    pub fn recall(&self, key: &str, window: Duration) -> Option<&T> {
        self.known.get(key).filter(|(_, first_used)| self.now() - *first_used < window).map(|(made, _)| made)
    }
}
