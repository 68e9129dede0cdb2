//! Debian's PgBouncer in transaction mode. It takes root.

use tempfile::TempDir;

use super::{Port, Process, Rig, await_listening, real_server_folder};

/// Stops when dropped.
pub struct PgBouncer {
    pub url: String,
    _running: (Process, Port, TempDir),
}

impl PgBouncer {
    /// The rig's later commands and servers go through it.
    pub fn before(rig: &Rig) -> Self {
        let (folder, port, name) = (real_server_folder(), Port::reserve(), &rig.db.name);
        let settings = format!(
            "[databases]\n{name} = host=127.0.0.1 port={} user=postgres\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 3\n\
             server_round_robin = 1\nuser = nobody\n",
            rig.db.postgres.port.number, port.number
        );
        let (ini, log) = (folder.path().join("pgbouncer.ini"), folder.path().join("log"));
        std::fs::write(&ini, settings).unwrap();
        let pooler = Process::spawn(Process::command("/usr/sbin/pgbouncer").arg(&ini), &log);
        await_listening(&pooler, &port, &log);
        let url = format!("postgres://postgres@127.0.0.1:{}/{name}", port.number);
        rig.reconfigure(|setup| setup.env("DATABASE_URL", &url));
        Self { url, _running: (pooler, port, folder) }
    }
}
