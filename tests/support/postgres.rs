//! A throw-away Postgres on loopback, and a database in it for each test.

use std::{
    os::unix::{fs::chown, process::CommandExt},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{
        Arc, LazyLock, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use diesel::{connection::SimpleConnection, prelude::*, sql_types::Text};
use rules::Time;
use serde_json::Value;
use store::embedded::Programs;

use super::{Port, Ran};

/// Removed when dropped, or when the test program dies.
pub struct Postgres {
    pub port: Port,
    /// Holds `data` and `log`.
    pub folder: PathBuf,
    programs: Programs,
    janitor: Option<Child>,
    databases: AtomicUsize,
    template: OnceLock<String>,
}

impl Postgres {
    /// The one that most tests share. Never stop it.
    pub fn shared() -> Arc<Self> {
        static SHARED: LazyLock<Arc<Postgres>> = LazyLock::new(Postgres::private);
        SHARED.clone()
    }

    pub fn private() -> Arc<Self> {
        let postgres = Self::empty();
        let mut initdb = postgres.tool("initdb");
        Ran::of(initdb.args(["-D", "data", "-U", "postgres", "-A", "trust", "-N"]).args(Programs::LOCALE), "").ok();
        postgres.start();
        postgres
    }

    /// With no data yet: fill `data` (with `pg_basebackup`, say), then start it.
    pub fn empty() -> Arc<Self> {
        let folder = tempfile::TempDir::with_prefix_in("constancia-test-", "/tmp").unwrap().keep();
        chown(&folder, Programs::stand_in().unwrap().map(|user| user.uid.as_raw()), None).unwrap();
        let programs = Programs::newest().unwrap_or_else(|error| panic!("{error}"));
        let mut postgres = Self {
            port: Port::reserve(),
            folder,
            programs,
            janitor: None,
            databases: 0.into(),
            template: OnceLock::new(),
        };
        let mut janitor = postgres.as_owner(Command::new("/bin/sh"));
        janitor.args(["-c", r#"read -r _; "$1/pg_ctl" -D data -m immediate stop; rm -rf "$2""#, "sh"]);
        janitor.args([&postgres.programs.folder, &postgres.folder]).process_group(0);
        postgres.janitor =
            Some(janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        Arc::new(postgres)
    }

    fn as_owner(&self, mut command: Command) -> Command {
        if let Some(user) = Programs::stand_in().unwrap() {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command.current_dir(&self.folder).env("LC_ALL", "C").env("HOME", &self.folder);
        command
    }

    /// One of Postgres's programs, run in `folder` as its owner.
    pub fn tool(&self, name: &str) -> Command {
        self.as_owner(Command::new(self.programs.folder.join(name)))
    }

    /// Without fsync, commits still survive a crash of Postgres, though not one of the machine.
    pub fn start(&self) {
        let options = format!("-h 127.0.0.1 -p {} -k . -N 500 -F", self.port.number);
        Ran::of(self.tool("pg_ctl").args(["-D", "data", "-l", "log", "-o", &options, "-w", "start"]), "").ok();
    }

    /// Stops it with no checkpoint, so that the next start has to recover.
    pub fn crash(&self) {
        Ran::of(self.tool("pg_ctl").args(["-D", "data", "-m", "immediate", "stop"]), "").ok();
    }

    pub fn url(&self, database: &str) -> String {
        format!("postgres://postgres@127.0.0.1:{}/{database}", self.port.number)
    }

    /// Empty: the product migrates it.
    pub fn database(self: &Arc<Self>) -> Database {
        self.copy_of("template1")
    }

    /// A copy of one that was migrated once, which is quicker. It is an installation of its own.
    pub fn migrated_database(self: &Arc<Self>) -> Database {
        let template = self.template.get_or_init(|| {
            let template = self.database();
            store::migrations::migrate(&mut template.connect()).unwrap();
            template.name
        });
        let copy = self.copy_of(template);
        copy.execute(
            "UPDATE installation SET secret = uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid());
             UPDATE database_identity SET checked_at = db_now(),
                 database_oid = (SELECT oid::bigint FROM pg_database WHERE datname = current_database())",
        );
        copy
    }

    fn copy_of(self: &Arc<Self>, template: &str) -> Database {
        let name = format!("test{}", self.databases.fetch_add(1, Ordering::Relaxed));
        let mut connection = PgConnection::establish(&self.url("postgres")).unwrap();
        connection.batch_execute(&format!("CREATE DATABASE {name} TEMPLATE {template}")).unwrap();
        Database { url: self.url(&name), name, postgres: self.clone() }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // Waiting closes the janitor's input, which is its cue.
        let _ = self.janitor.as_mut().map(Child::wait);
    }
}

pub struct Database {
    pub name: String,
    pub url: String,
    pub postgres: Arc<Postgres>,
}

impl Database {
    pub fn connect(&self) -> PgConnection {
        PgConnection::establish(&self.url).unwrap()
    }

    #[track_caller]
    pub fn execute(&self, sql: &str) {
        assert_eq!(self.try_execute(sql), Ok(()), "{sql}");
    }

    /// The error is Postgres's message.
    pub fn try_execute(&self, sql: &str) -> Result<(), String> {
        self.connect().batch_execute(sql).map_err(|error| error.to_string())
    }

    /// Each row as a JSON object.
    #[track_caller]
    pub fn rows(&self, query: &str) -> Vec<Value> {
        #[derive(QueryableByName)]
        struct Row {
            #[diesel(sql_type = Text)]
            json: String,
        }
        let query = format!("WITH found AS ({query}) SELECT row_to_json(found)::text AS json FROM found");
        let rows: Vec<Row> = diesel::sql_query(query).load(&mut self.connect()).unwrap();
        rows.iter().map(|row| serde_json::from_str(&row.json).unwrap()).collect()
    }

    /// The first column of the first row, or null.
    #[track_caller]
    pub fn value(&self, query: &str) -> Value {
        let rows = self.rows(query);
        rows.first().and_then(|row| row.as_object()?.values().next().cloned()).unwrap_or_default()
    }

    /// Takes what follows `FROM`.
    #[track_caller]
    pub fn count(&self, from: &str) -> i64 {
        self.value(&format!("SELECT count(*) FROM {from}")).as_i64().unwrap()
    }

    pub fn now(&self) -> Time {
        store::now(&mut self.connect()).unwrap()
    }

    /// Moves the clock on by a Postgres interval, such as `25 hours`. It keeps running.
    pub fn shift_clock(&self, interval: &str) {
        self.run_clock_from(&format!("db_now() + interval '{interval}'"));
    }

    /// Sets the clock to a time such as `2026-01-15T10:00:00Z`. It keeps running.
    pub fn set_clock(&self, time: &str) {
        self.run_clock_from(&format!("timestamptz '{time}'"));
    }

    /// Sets the clock, and stops it there.
    pub fn freeze_clock(&self, time: &str) {
        self.replace_clock(&format!("timestamptz '{time}'"));
    }

    fn run_clock_from(&self, time: &str) {
        let ahead = self.value(&format!("SELECT extract(epoch FROM {time} - clock_timestamp())"));
        self.replace_clock(&format!("clock_timestamp() + interval '{ahead} seconds'"));
    }

    fn replace_clock(&self, time: &str) {
        self.execute(&format!(
            "CREATE OR REPLACE FUNCTION db_now() RETURNS timestamptz LANGUAGE sql VOLATILE AS $$SELECT {time}$$"
        ));
    }
}
