//! The private Postgres that runs when no database is named: fsync on, no TCP port.
//!
//! Every process that uses it holds a named pipe open, and Postgres stops when the last one lets go, even by
//! `kill -9`. So commands can come and go in any order, whichever of them started it.

mod cluster;
mod error;
mod programs;
mod scratch;
mod sizes;

use std::{
    fs::File,
    path::Path,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use cluster::{Cluster, Durability};

pub use self::error::EmbeddedError;
pub use error::PROGRAMS_VARIABLE;
pub use programs::Programs;
pub use scratch::{Scratch, set_clock_ahead};

const CHECK_EVERY: Duration = Duration::from_millis(500);
/// While its process seems to run.
const KNOCK_EVERY: Duration = Duration::from_secs(10);

/// Keeps the private Postgres running until dropped.
pub struct Embedded {
    cluster: Arc<Cluster>,
    claim: Option<File>,
    supervisor: Option<(mpsc::SyncSender<()>, JoinHandle<()>)>,
}

impl Embedded {
    /// Starts Postgres in `data_dir`, or joins the one that runs there. Blocks until it takes connections.
    pub fn start(data_dir: &Path) -> Result<Self, EmbeddedError> {
        Self::start_as(data_dir, Durability::Durable)
    }

    /// Whether `data_dir` holds a database. One that this user may not look into counts.
    pub fn exists(data_dir: &Path) -> bool {
        let home = data_dir.join("postgres");
        home.join("data").try_exists().unwrap_or_else(|_| home.exists())
    }

    fn start_as(data_dir: &Path, durability: Durability) -> Result<Self, EmbeddedError> {
        let in_folder = |cause| EmbeddedError::Folder { folder: data_dir.to_owned(), cause };
        let cluster = Arc::new(Cluster::open(data_dir, durability)?);
        let turn = cluster.take_turn().map_err(in_folder)?;
        let claim = cluster.claim().map_err(in_folder)?;
        cluster.bring_up()?;
        drop(turn);

        let (stop, stopped) = mpsc::sync_channel(1);
        let supervised = cluster.clone();
        let supervisor = thread::spawn(move || supervise(&supervised, &stopped));
        Ok(Self { cluster, claim: Some(claim), supervisor: Some((stop, supervisor)) })
    }

    pub fn url(&self) -> String {
        self.cluster.url(cluster::DATABASE)
    }
}

fn supervise(cluster: &Cluster, stopped: &mpsc::Receiver<()>) {
    let mut heard_at = Instant::now();
    while stopped.recv_timeout(CHECK_EVERY) == Err(RecvTimeoutError::Timeout) {
        if heard_at.elapsed() < KNOCK_EVERY && cluster.seems_to_run() {
            continue;
        }
        if cluster.is_listening() {
            heard_at = Instant::now();
            continue;
        }
        tracing::warn!("the private Postgres has stopped; starting it again");
        let _turn = cluster.take_turn();
        if let Err(error) = cluster.bring_up() {
            tracing::error!("{error}");
        }
    }
}

impl Drop for Embedded {
    /// The last user waits for Postgres to stop, so that the folder can be copied or removed once it has exited.
    fn drop(&mut self) {
        if let Some((stop, supervisor)) = self.supervisor.take() {
            drop(stop);
            let _ = supervisor.join();
        }
        let _turn = self.cluster.take_turn();
        self.claim = None;
        if !self.cluster.is_claimed() {
            self.cluster.await_stop();
        }
    }
}
