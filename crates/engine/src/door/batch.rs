//! The jobs that will share a lane's next transaction.

use std::{
    sync::mpsc::Receiver,
    time::{Duration, Instant},
};

use super::job::Job;

const MOST_JOBS: usize = 256;
const MOST_BYTES: usize = 16 * 1024 * 1024;

#[derive(Default)]
pub(super) struct Batch {
    jobs: Vec<Job>,
    bytes: usize,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.jobs.len()
    }

    pub fn is_full(&self) -> bool {
        self.jobs.len() >= MOST_JOBS || self.bytes >= MOST_BYTES
    }

    pub fn add(&mut self, job: Job) {
        self.bytes += job.work.bytes() + job.extras.rendering.as_ref().map_or(0, |rendering| rendering.weight);
        self.jobs.push(job);
    }

    pub fn add_waiting(&mut self, queue: &Receiver<Job>) {
        while !self.is_full()
            && let Ok(job) = queue.try_recv()
        {
            self.add(job);
        }
    }

    /// Waits until it has `count` jobs, but no longer than `patience`.
    pub fn fill_to(&mut self, count: usize, queue: &Receiver<Job>, patience: Duration) {
        let deadline = Instant::now() + patience;
        while self.len() < count
            && !self.is_full()
            && let Ok(job) = queue.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            self.add(job);
        }
    }

    /// Leaves it empty.
    pub fn take(&mut self) -> Vec<Job> {
        std::mem::take(self).jobs
    }
}
