//! Postgres, child processes, and what Linux says they cost.

use std::{
    fs,
    net::{TcpListener, TcpStream},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use diesel::{connection::SimpleConnection, dsl::sql, prelude::*, sql_types::BigInt};
use store::{embedded::Embedded, fresh_id};
use tempfile::TempDir;

/// Of 16 MB each: about what one run writes.
const LOG_FILES: usize = 20;

/// The product's embedded Postgres, with fsync and synchronous commit on. Every system that needs one gets this.
pub struct Postgres {
    embedded: Embedded,
    folder: TempDir,
}

/// Dropped with its data.
pub struct Database {
    pub url: String,
    name: String,
    admin_url: String,
    postmaster: u32,
}

impl Postgres {
    pub fn start() -> Self {
        let folder = TempDir::with_prefix("constancia-bench-").unwrap();
        let postgres = Self { embedded: Embedded::start(folder.path()).unwrap(), folder };
        let durable =
            "pg_settings WHERE name IN ('fsync', 'synchronous_commit', 'full_page_writes') AND setting = 'on'";
        assert_eq!(postgres.database().count(durable), 3);
        // A new cluster must first make the log's files. Otherwise the first system to run would pay for all the rest.
        for _ in 0..LOG_FILES {
            execute(&postgres.embedded.url(), "SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal()");
        }
        postgres
    }

    pub fn database(&self) -> Database {
        let (admin_url, name) = (self.embedded.url(), fresh_id("bench"));
        execute(&admin_url, &format!("CREATE DATABASE {name}"));
        // No run pays for the writes of the one before.
        execute(&admin_url, "CHECKPOINT");
        let ids = fs::read_to_string(self.folder.path().join("postgres/data/postmaster.pid")).unwrap();
        let postmaster = ids.lines().next().unwrap().parse().unwrap();
        Database { url: format!("{}/{name}", admin_url.rsplit_once('/').unwrap().0), name, admin_url, postmaster }
    }

    /// A new folder on the same disk.
    pub fn folder(&self) -> PathBuf {
        TempDir::new_in(self.folder.path()).unwrap().keep()
    }
}

fn execute(url: &str, sql: &str) {
    PgConnection::establish(url).unwrap().batch_execute(sql).unwrap();
}

impl Database {
    pub fn execute(&self, sql: &str) {
        execute(&self.url, sql);
    }

    /// Takes what follows `FROM`.
    pub fn count(&self, from: &str) -> u64 {
        let count = diesel::select(sql::<BigInt>(&format!("(SELECT count(*) FROM {from})")));
        count.get_result::<i64>(&mut PgConnection::establish(&self.url).unwrap()).unwrap().unsigned_abs()
    }

    pub fn set_clock(&self, time: &str) {
        self.execute(&format!(
            "CREATE OR REPLACE FUNCTION db_now() RETURNS timestamptz LANGUAGE sql VOLATILE AS $$SELECT {time}$$"
        ));
    }

    pub fn dead_rows(&self) -> u64 {
        self.count("generate_series(1, (SELECT sum(n_dead_tup)::bigint FROM pg_stat_user_tables))")
    }

    /// Of all of Postgres. Its first process takes over the time of each child that ends.
    pub fn cpu_time(&self) -> Duration {
        let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.postmaster)).unwrap_or_default();
        children.split_whitespace().map(|id| id.parse().unwrap()).chain([self.postmaster]).map(cpu_time).sum()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        execute(&self.admin_url, &format!("DROP DATABASE {} WITH (FORCE)", self.name));
    }
}

/// Killed when dropped.
pub struct Process(Child);

impl Process {
    pub fn listening_on(port: u16, command: &mut Command) -> Self {
        let mut process = Self(command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap());
        until(|| {
            assert_eq!(process.0.try_wait().unwrap(), None, "{command:?} exited");
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        process
    }

    /// 0 where there is no `/proc`.
    pub fn peak_megabytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        line.map_or(0, |line| line.trim().trim_end_matches(" kB").parse::<u64>().unwrap().div_ceil(1024))
    }

    pub fn cpu_time(&self) -> Duration {
        cpu_time(self.0.id())
    }
}

fn cpu_time(process: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    // User and system time, its own and that of its ended children, in hundredths of a second.
    Duration::from_millis(stat.split(' ').skip(13).take(4).map(|ticks| ticks.parse::<u64>().unwrap() * 10).sum())
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[track_caller]
pub fn until(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < crate::PATIENCE, "waited too long");
        std::thread::sleep(Duration::from_millis(100));
    }
}
