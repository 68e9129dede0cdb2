//! The product with no `DATABASE_URL`: on its private Postgres.

use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::PathBuf,
    process::Command,
};

use diesel::{dsl::sql, prelude::*, sql_types::Text};
use nix::{
    sys::signal::{kill, killpg},
    unistd::{Pid, geteuid},
};
use store::embedded::{Embedded, PROGRAMS_VARIABLE};

use crate::support::*;

/// `daemon`: neither root nor the account that stands in for it.
const ORDINARY_USER: u32 = 1;

/// A folder that only its owner can enter, as a home folder is, with the rig's configuration in it.
struct Home {
    rig: Rig,
    port: Port,
    binary: PathBuf,
    user: Option<u32>,
}

impl Home {
    fn new() -> Self {
        let port = Port::reserve();
        let server = format!("listen = '127.0.0.1:{}'\ndata_dir = 'kept'", port.number);
        let rig = Rig::new(Setup::default().set("server", &server));
        fs::set_permissions(&rig.folder, fs::Permissions::from_mode(0o700)).unwrap();
        Self { rig, port, binary: BINARY.as_str().into(), user: None }
    }

    fn of_ordinary_user() -> Self {
        let mut home = Self::new();
        if geteuid().is_root() {
            home.user = Some(ORDINARY_USER);
            home.binary = home.rig.folder.path().join("constancia");
            // By another process: a file that this one had open for writing could not be run while tests fork.
            Ran::of(Command::new("cp").arg(BINARY.as_str()).arg(&home.binary), "").ok();
            chown(&home.rig.folder, home.user, home.user).unwrap();
        }
        home
    }

    fn at_home(&self, mut command: Command) -> Command {
        command.current_dir(&self.rig.folder).env_remove("DATABASE_URL").env("NO_PROXY", "*");
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    fn add_token(&self, name: &str) -> Command {
        let mut command = self.at_home(Command::new(&self.binary));
        command.args(["token", "add", name]);
        command
    }

    fn serve(&self) -> Process {
        let mut command = self.at_home(Process::command(&self.binary));
        let server = Process::spawn(command.arg("serve"), &self.rig.folder.path().join("log"));
        until("the server to take events", || server.exit_status().is_some() || self.is_healthy());
        assert_eq!(server.exit_status(), None);
        server
    }

    fn client(&self) -> Browser {
        Browser::new(&format!("http://127.0.0.1:{}", self.port.number))
            .with_header("Authorization", &format!("Bearer {SECRET}"))
    }

    fn is_healthy(&self) -> bool {
        self.client().try_request("GET", "/healthz", &[], b"").is_ok_and(|reply| reply.status == 200)
    }

    fn deliver(&self) -> serde_json::Value {
        self.client().post_json("/hooks/campaign", &event("S-100")).expect(200).json()
    }

    fn complete(&self) {
        until("the operation to complete", || self.deliver()["operation"]["state"] == "completed");
    }

    fn data_dir(&self) -> PathBuf {
        self.rig.folder.path().join("kept")
    }

    fn postgres(&self) -> Option<Pid> {
        let file = fs::read_to_string(self.data_dir().join("postgres/data/postmaster.pid")).ok()?;
        Some(Pid::from_raw(file.lines().next()?.parse().ok()?))
    }

    fn keeps_its_data_however_it_is_stopped(&self) {
        let server = self.serve();
        self.complete();
        Ran::of(&mut self.add_token("while-serving"), "").ok();
        assert!(server.terminate().success());
        assert_eq!(self.postgres(), None);

        self.serve().kill();
        let server = self.serve();
        assert_eq!(self.deliver()["outcome"], "duplicate");
        server.kill();
        until("Postgres to stop with its last user", || self.postgres().is_none());
        assert_eq!(self.rig.effects(), (1, 1));
    }
}

#[test]
fn keeps_its_data_for_whoever_runs_the_tests() {
    Home::new().keeps_its_data_however_it_is_stopped();
}

#[test]
fn keeps_its_data_for_an_ordinary_user_and_leaves_it_theirs() {
    let home = Home::of_ordinary_user();
    home.keeps_its_data_however_it_is_stopped();
    drop(Embedded::start(&home.data_dir()).unwrap());
    let owner = home.data_dir().join("postgres/data/global/pg_control").metadata().unwrap().uid();
    assert_eq!(owner, home.user.unwrap_or(geteuid().as_raw()));
    Ran::of(&mut home.add_token("afterwards"), "").ok();
}

#[test]
fn outlives_the_command_that_started_it() {
    let home = Home::new();
    let command = Embedded::start(&home.data_dir()).unwrap();
    let (server, postgres) = (home.serve(), home.postgres().unwrap());
    drop(command);
    home.complete();
    assert_eq!(home.postgres(), Some(postgres));
    assert!(server.terminate().success());
    assert_eq!(home.postgres(), None);
}

#[test]
fn commands_can_all_be_first_at_once() {
    let home = Home::new();
    std::thread::scope(|scope| {
        for mut command in ["a", "b", "c", "d"].map(|name| home.add_token(name)) {
            scope.spawn(move || Ran::of(&mut command, "").ok());
        }
    });
    assert_eq!(home.postgres(), None);
}

#[test]
fn is_started_again_when_it_is_killed() {
    let home = Home::new();
    let server = home.serve();
    home.complete();
    let killed = home.postgres().unwrap();
    kill(killed, Signal::SIGKILL).unwrap();
    until("another Postgres", || home.postgres().is_some_and(|it| it != killed) && home.is_healthy());
    assert_eq!(home.deliver()["outcome"], "duplicate");
    assert!(server.terminate().success());
}

#[test]
fn ctrl_c_leaves_it_running_until_outcomes_are_recorded() {
    let home = Home::new();
    home.rig.crm.on_write.next([CrmMove::HoldReply]);
    let server = home.serve();
    home.deliver();
    until("the task to be saved", || home.rig.crm.task_count() == 1);
    // A terminal signals the whole process group.
    killpg(server.pid(), Signal::SIGINT).unwrap();
    until("the server to begin stopping", || !home.is_healthy());
    home.rig.crm.release();
    assert!(server.wait().success());

    let server = home.serve();
    assert_eq!(attempts(&home.deliver()["operation"], 0), ["send:confirmed"]);
    server.terminate();
}

#[test]
fn sizes_its_memory_unless_the_user_has() {
    let folder = tempfile::tempdir().unwrap();
    let buffers = || {
        let embedded = Embedded::start(folder.path()).unwrap();
        let setting = sql::<Text>("(SELECT source || ' ' || setting FROM pg_settings WHERE name = 'shared_buffers')");
        diesel::select(setting).get_result::<String>(&mut PgConnection::establish(&embedded.url()).unwrap()).unwrap()
    };
    assert!(buffers().starts_with("command line"));
    let file = folder.path().join("postgres/data/postgresql.conf");
    fs::write(&file, fs::read_to_string(&file).unwrap() + "shared_buffers = 80MB\n").unwrap();
    assert_eq!(buffers(), "configuration file 10240");
}

#[test]
fn is_durable_and_private_in_a_folder_with_a_long_odd_name() {
    let folder = tempfile::tempdir().unwrap();
    let data_dir = folder.path().join("año 100%, o'clock ".repeat(8));
    let embedded = Embedded::start(&data_dir).unwrap();
    let mut connection = PgConnection::establish(&embedded.url()).unwrap();
    let settings = ["fsync", "synchronous_commit", "listen_addresses", "server_encoding"].map(|name| {
        diesel::select(sql::<Text>(&format!("current_setting('{name}')")))
            .get_result::<String>(&mut connection)
            .unwrap()
    });
    assert_eq!(settings, ["on", "on", "", "UTF8"]);
    assert_eq!(data_dir.join("postgres").metadata().unwrap().mode() & 0o777, 0o700);
}

#[test]
fn says_what_to_install_and_why_it_cannot_start() {
    let home = Home::new();
    let said = Ran::of(home.add_token("a").env(PROGRAMS_VARIABLE, home.rig.folder.path()), "").failed();
    assert!(said.contains("apt install postgresql") && said.contains("DATABASE_URL"), "{said}");

    Ran::of(&mut home.add_token("a"), "").ok();
    let data = home.data_dir().join("postgres/data");
    fs::write(data.join("postgresql.conf"), "no_such_setting = 1\n").unwrap();
    let said = Ran::of(&mut home.add_token("b"), "").failed();
    assert!(said.contains("no_such_setting"), "{said}");

    fs::write(data.join("PG_VERSION"), "99\n").unwrap();
    let said = Ran::of(&mut home.add_token("b"), "").failed();
    assert!(said.contains("needs Postgres 99"), "{said}");
}
