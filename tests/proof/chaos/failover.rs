//! Once, near the end, a replica that has missed the latest commits takes over under the running servers.

use std::{fs, sync::atomic::Ordering::SeqCst};

use super::{Chaos, destinations::PROTECTIONS};
use crate::support::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Failover {
    #[default]
    Ahead,
    /// What is committed now will be forgotten.
    Lagging,
    /// With the requests that each destination got meanwhile.
    Done([usize; PROTECTIONS.len()]),
}

impl Failover {
    pub fn is_due(self, chaos: &Chaos) -> bool {
        self == Self::Ahead && chaos.acknowledged.lock().unwrap().len() >= before_the_end(chaos.operations, 15)
    }

    /// Some events are kept back for while the replica lags, and some for after it has taken over.
    pub fn lets_through(self, key: usize, operations: usize) -> bool {
        match self {
            Self::Ahead => key < before_the_end(operations, 10),
            Self::Lagging => key < before_the_end(operations, 3),
            Self::Done(_) => true,
        }
    }
}

/// Whatever is unfinished at the failover, or comes after it, is in doubt. In a long run, that would drown all else.
fn before_the_end(operations: usize, percent: usize) -> usize {
    operations - operations.min(4000) * percent / 100
}

pub fn promote_a_lagging_replica(chaos: &Chaos) {
    let Chaos { rig, destinations, .. } = chaos;
    let (postgres, writes) = (&rig.db.postgres, || std::array::from_fn(|at| destinations.writes_to(at)));
    let before: [usize; PROTECTIONS.len()] = writes();
    chaos.at_risk.store(true, SeqCst);
    let copy = ["-D", "replica", "-R", "-N", "-c", "fast", "-d", &postgres.url("postgres")];
    Ran::of(postgres.tool("pg_basebackup").args(copy), "").ok();
    let tasks = destinations.task_count();
    *chaos.failover.lock().unwrap() = Failover::Lagging;
    until("effects that the replica has missed", || destinations.task_count() >= tasks + 10);
    postgres.crash();
    fs::rename(postgres.folder.join("data"), postgres.folder.join("old-primary")).unwrap();
    fs::rename(postgres.folder.join("replica"), postgres.folder.join("data")).unwrap();
    // The copy includes the old primary's claim on the socket.
    fs::remove_file(postgres.folder.join(format!("data/.s.PGSQL.{}.lock", postgres.port.number))).unwrap();
    postgres.start();
    Ran::of(postgres.tool("pg_ctl").args(["-D", "data", "-w", "promote"]), "").ok();
    let after = writes();
    *chaos.failover.lock().unwrap() = Failover::Done(std::array::from_fn(|at| after[at] - before[at]));
    chaos.at_risk.store(false, SeqCst);
}
