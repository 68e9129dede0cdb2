//! Debian's Redmine on loopback, on a new SQLite database.

use std::{
    fs,
    os::unix::{fs::chown, process::CommandExt},
    process::Command,
};

use nix::unistd::User;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::*;

/// What the package's installer has migrated and filled with the default trackers and statuses.
const INSTALLED: &str = "/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default";

/// The steps that the example's README asks of an administrator. Prints the API key.
const PREPARE: &str = "
Setting.rest_api_enabled = '1'
Setting.notified_events = []
trackers = Tracker.all
Project.create!(identifier: 'follow-ups', name: 'Follow-ups', is_public: false, trackers: trackers)
IssueCustomField.create!(name: 'Reference', field_format: 'string', trackers: trackers, is_for_all: true, is_filter: true)
account = User.active.find_by!(admin: true)
account.update_column(:must_change_passwd, false)
puts account.api_key
";

pub struct Redmine {
    _server: Process,
    pub port: Port,
    pub key: String,
    _folder: TempDir,
}

impl Redmine {
    pub fn start() -> Self {
        let (folder, port) = (real_server_folder(), Port::reserve());
        let (database, log) = (folder.path().join("redmine.sqlite3"), folder.path().join("log"));
        fs::copy(INSTALLED, &database).expect("Debian's redmine-sqlite, which scripts/test installs");
        let account = User::from_name("www-data").unwrap().unwrap();
        for path in [folder.path(), &database] {
            chown(path, Some(account.uid.as_raw()), None).unwrap();
        }
        let as_redmine = |mut command: Command| {
            command.uid(account.uid.as_raw()).gid(account.gid.as_raw()).current_dir("/usr/share/redmine").env_clear();
            command.envs([("PATH", "/usr/bin:/bin"), ("LANG", "C.UTF-8"), ("RAILS_ENV", "production")]);
            command.env("HOME", folder.path()).env("DATABASE_URL", format!("sqlite3:{}", database.display()));
            command
        };
        let said = Ran::of(as_redmine(Command::new("ruby")).args(["bin/rails", "runner", "-"]), PREPARE).ok();
        let mut thin = as_redmine(Process::command("bundle"));
        thin.args(["exec", "thin", "start", "--address", "127.0.0.1", "--port", &port.number.to_string()]);
        let server = Process::spawn(thin.args(["--rackup", "config.ru", "--environment", "production"]), &log);
        await_listening(&server, &port, &log);
        Self { _server: server, port, key: said.lines().last().unwrap().to_owned(), _folder: folder }
    }

    /// Every issue, open or closed.
    pub fn issues(&self) -> Vec<Value> {
        let client = Browser::new(&format!("http://127.0.0.1:{}", self.port.number));
        let reply = client.with_header("X-Redmine-API-Key", &self.key).get("/issues.json?status_id=*").expect(200);
        reply.json()["issues"].as_array().unwrap().clone()
    }
}
