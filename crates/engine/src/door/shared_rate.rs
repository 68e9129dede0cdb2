//! A rate that holds among all servers. The database hands out turns, and a call starts within its turn or not at all.

use std::{collections::VecDeque, time::Duration};

use definition::Rate;
use rules::DestinationName;
use store::{
    Db,
    rate_turns::{self, Offer, Wanted},
};
use tokio::{
    sync::Mutex,
    time::{Instant, sleep, sleep_until},
};

use super::loaded::lock;

/// A turn is given out before it begins, so that its reservation can commit meanwhile. How long before depends on how
/// often turns are missed.
const SHORTEST_LEAD: Duration = Duration::from_millis(30);
const LONGEST_LEAD: Duration = Duration::from_millis(480);
/// The turns of this much time are taken at once, since asking costs a commit.
const TAKEN_TOGETHER: Duration = Duration::from_millis(50);

/// When a call may start, by this server's clock.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    begins: Instant,
    ends: Instant,
}

impl Turn {
    /// False if it has also ended.
    pub async fn begun(self) -> bool {
        if Instant::now() < self.begins {
            sleep_until(self.begins).await;
        }
        Instant::now() <= self.ends
    }
}

pub(super) struct SharedRate {
    destination: DestinationName,
    db: Db,
    taken: Mutex<VecDeque<Turn>>,
    lead: std::sync::Mutex<Duration>,
}

impl SharedRate {
    pub fn new(destination: &DestinationName, db: Db) -> Self {
        Self { destination: destination.clone(), db, taken: Mutex::default(), lead: SHORTEST_LEAD.into() }
    }

    /// Returns shortly before the turn begins. None if the database is away.
    pub async fn next_turn(&self, rate: Rate) -> Option<Turn> {
        let (mut taken, mut are_fresh) = (self.taken.lock().await, false);
        loop {
            taken.retain(|turn| Instant::now() + SHORTEST_LEAD / 2 < turn.ends);
            if let Some(turn) = taken.front().copied() {
                let lead = self.change_lead(|lead| lead - lead / 32);
                if Instant::now() + lead < turn.begins {
                    sleep_until(turn.begins - lead).await;
                }
                return taken.pop_front();
            }
            if are_fresh {
                self.note_miss();
            }
            *taken = self.take_more(rate).await?;
            are_fresh = !taken.is_empty();
        }
    }

    pub fn note_miss(&self) {
        if self.change_lead(|lead| lead * 2) == LONGEST_LEAD {
            tracing::warn!(destination = %self.destination, "calls miss their turns at a shared rate: the database or this server is slow");
        }
    }

    fn change_lead(&self, change: impl FnOnce(Duration) -> Duration) -> Duration {
        let mut lead = lock(&self.lead);
        *lead = change(*lead).clamp(SHORTEST_LEAD, LONGEST_LEAD);
        *lead
    }

    /// Gives none, after a pause, if the next is still far off.
    async fn take_more(&self, rate: Rate) -> Option<VecDeque<Turn>> {
        // A call may start late by one margin, and take another longer than the others to arrive.
        let margin = (rate.per / 32).max(Duration::from_millis(20));
        let gap = (rate.per + 2 * margin) / rate.calls;
        let count = (TAKEN_TOGETHER.div_duration_f64(gap) as u32).clamp(1, 256);
        let (name, wanted) = (self.destination.clone(), Wanted { count, gap, lead: *lock(&self.lead) });
        let offer = self.db.run(move |connection| rate_turns::take(connection, &name, wanted)).await;
        match offer.inspect_err(|error| tracing::debug!(%error, "no turn at a shared rate")).ok()? {
            Offer::Taken { not_before, not_after } => {
                let turn =
                    |at| Turn { begins: (not_after + gap * at).into(), ends: (not_before + gap * at + margin).into() };
                Some((0..count).map(turn).collect())
            }
            Offer::AskAgainIn(pause) => {
                sleep(pause).await;
                Some(VecDeque::new())
            }
        }
    }
}
