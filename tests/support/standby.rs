//! A streaming standby of a rig's private Postgres. Later servers and commands use whichever of the two is writable.

use super::{Database, Postgres, Ran, Rig, until};

pub struct Standby {
    /// The rig's database, as the standby has it.
    pub db: Database,
}

impl Standby {
    pub fn asynchronous(rig: &Rig) -> Self {
        let (primary, standby, name) = (&rig.db.postgres, Postgres::empty(), &rig.db.name);
        let copy = ["-D", "data", "-R", "-N", "-c", "fast", "-d", &primary.url("postgres")];
        Ran::of(standby.tool("pg_basebackup").args(copy), "").ok();
        standby.start();
        let hosts = [primary, &standby].map(|postgres| format!("127.0.0.1:{}", postgres.port.number)).join(",");
        let url = format!("postgres://postgres@{hosts}/{name}?target_session_attrs=read-write");
        rig.reconfigure(|setup| setup.env("DATABASE_URL", &url));
        Self { db: Database { name: name.clone(), url: standby.url(name), postgres: standby } }
    }

    pub fn synchronous(rig: &Rig) -> Self {
        let standby = Self::asynchronous(rig);
        set(&rig.db, "synchronous_standby_names = '*'");
        until("the standby to be synchronous", || rig.db.count("pg_stat_replication WHERE sync_state = 'sync'") == 1);
        standby
    }

    /// It keeps what has been committed so far, and gets nothing more. The primary goes on without it.
    pub fn fall_behind(&self, rig: &Rig) {
        let written = rig.db.value("SELECT pg_current_wal_lsn()");
        let has_it = format!("SELECT pg_last_wal_replay_lsn() >= '{}'", written.as_str().unwrap());
        until("the standby to catch up", || self.db.value(&has_it) == true);
        set(&self.db, "primary_conninfo = ''");
        until("the standby to be cut off", || rig.db.count("pg_stat_replication") == 0);
        set(&rig.db, "synchronous_standby_names = ''");
    }

    /// Crashes the primary, and promotes the standby.
    pub fn take_over(&self, rig: &Rig) {
        rig.db.postgres.crash();
        Ran::of(self.db.postgres.tool("pg_ctl").args(["-D", "data", "-w", "promote"]), "").ok();
    }
}

fn set(db: &Database, setting: &str) {
    db.execute(&format!("ALTER SYSTEM SET {setting}"));
    db.execute("SELECT pg_reload_conf()");
}
