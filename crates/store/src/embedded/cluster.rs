//! The folder `postgres` in `data_dir`: the data, the socket, the log, and what its users coordinate through.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Read},
    os::unix::{
        fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, chown, fchown, symlink},
        net::UnixStream,
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, Command},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use diesel::{Connection, PgConnection};
use nix::{
    fcntl::OFlag,
    sys::{signal::kill, stat::Mode},
    unistd::{Pid, mkfifo},
};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use tempfile::TempDir;

use super::{Programs, error::EmbeddedError, sizes};

pub const DATABASE: &str = "postgres";
const SOCKET: &str = ".s.PGSQL.5432";
/// The shorter of Linux's and macOS's limits.
const LONGEST_SOCKET_PATH: usize = 103;
const POLL: Duration = Duration::from_millis(25);
/// Recovery after a crash, or a last checkpoint, can take minutes on a slow disk.
const PATIENCE: Duration = Duration::from_secs(300);
/// A killed Postgres's backends block a new one until they notice.
const STARTS: u32 = 10;
const BETWEEN_STARTS: Duration = Duration::from_millis(300);

/// Runs Postgres beside a watcher that asks for a fast shutdown once nobody holds the pipe. The watcher shares
/// Postgres's process group, so the id that it signals cannot have passed to another process. It outlasts a
/// SIGTERM to the whole service, on which Postgres itself would wait for every connection to close.
const WATCHED: &str = r#"exec 8<"$HOME/users"; (trap '' TERM; read -r _ <&8; kill -INT $$) & exec "$@" 8<&-"#;

/// The socket goes beside the data folder. Statements and their details stay out of the log: they hold customers' data.
const SETTINGS: [&str; 6] = [
    "--listen_addresses=",
    "--port=5432",
    "--unix_socket_directories=..",
    "--log_checkpoints=off",
    "--log_error_verbosity=terse",
    "--log_min_error_statement=panic",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    Durable,
    /// For data that is thrown away: nothing waits for the disk.
    Disposable,
}

pub struct Cluster {
    durability: Durability,
    home: PathBuf,
    /// The user and group to run as, when we are root.
    account: Option<(u32, u32)>,
    /// Holds a link to `home`, when libpq could not use that path itself.
    shortcut: Option<TempDir>,
}

impl Cluster {
    pub fn open(data_dir: &Path, durability: Durability) -> Result<Self, EmbeddedError> {
        let stand_in = Programs::stand_in()?.map(|user| (user.uid.as_raw(), user.gid.as_raw()));
        Self::prepare(data_dir, durability, stand_in)
            .map_err(|cause| EmbeddedError::Folder { folder: data_dir.to_owned(), cause })
    }

    fn prepare(data_dir: &Path, durability: Durability, stand_in: Option<(u32, u32)>) -> io::Result<Self> {
        fs::create_dir_all(data_dir)?;
        let home = data_dir.canonicalize()?.join("postgres");
        // Whoever can enter this folder can connect.
        DirBuilder::new().recursive(true).mode(0o700).create(&home)?;
        let found = home.metadata()?;
        // Under sudo, an ordinary user's data stays theirs.
        let account = stand_in.map(|stand_in| if found.uid() == 0 { stand_in } else { (found.uid(), found.gid()) });
        chown(&home, account.map(|it| it.0), account.map(|it| it.1))?;

        let mut shortcut = None;
        if home.join(SOCKET).as_os_str().len() > LONGEST_SOCKET_PATH || home.to_string_lossy().contains(',') {
            symlink(&home, shortcut.insert(TempDir::with_prefix_in("constancia-", "/tmp")?).path().join("postgres"))?;
        }
        Ok(Self { durability, home, account, shortcut })
    }

    fn socket_folder(&self) -> PathBuf {
        self.shortcut.as_ref().map_or_else(|| self.home.clone(), |folder| folder.path().join("postgres"))
    }

    pub fn url(&self, database: &str) -> String {
        let folder = self.socket_folder();
        let host = percent_encode(folder.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        format!("postgres://constancia@{host}:5432/{database}")
    }

    fn open_file(&self, name: &str, options: &mut fs::OpenOptions) -> io::Result<File> {
        let file = options.custom_flags(OFlag::O_NOFOLLOW.bits()).open(self.home.join(name))?;
        fchown(&file, self.account.map(|it| it.0), self.account.map(|it| it.1))?;
        Ok(file)
    }

    /// One process at a time starts, joins or leaves. The turn ends when the file is dropped.
    pub fn take_turn(&self) -> io::Result<File> {
        let file = self.open_file("lock", File::options().create(true).append(true))?;
        file.lock()?;
        Ok(file)
    }

    /// Postgres keeps running while any process has this file open.
    pub fn claim(&self) -> io::Result<File> {
        let pipe = self.home.join("users");
        if !pipe.exists() {
            mkfifo(&pipe, Mode::S_IRUSR | Mode::S_IWUSR)?;
        }
        self.open_file("users", File::options().read(true).write(true))
    }

    /// A pipe that nobody can write to reads as ended.
    pub fn is_claimed(&self) -> bool {
        let pipe = File::options().read(true).custom_flags(OFlag::O_NONBLOCK.bits()).open(self.home.join("users"));
        !matches!(pipe.and_then(|mut pipe| pipe.read(&mut [0])), Ok(0))
    }

    /// Cheap, but an id can outlive its process or pass to another.
    pub fn seems_to_run(&self) -> bool {
        let file = fs::read_to_string(self.home.join("data/postmaster.pid")).unwrap_or_default();
        let id = file.lines().next().and_then(|line| line.parse().ok());
        id.is_some_and(|id| kill(Pid::from_raw(id), None).is_ok())
    }

    /// Postgres starts a process for each such knock.
    pub fn is_listening(&self) -> bool {
        UnixStream::connect(self.socket_folder().join(SOCKET)).is_ok()
    }

    pub fn await_stop(&self) {
        let deadline = Instant::now() + PATIENCE;
        while self.is_listening() && Instant::now() < deadline {
            thread::sleep(POLL);
        }
        // Postgres closes its socket a moment before it removes this file, unless it was killed.
        let deadline = Instant::now() + Duration::from_secs(2);
        while self.home.join("data/postmaster.pid").exists() && Instant::now() < deadline {
            thread::sleep(POLL);
        }
    }

    /// Returns once Postgres takes connections. One that is starting or stopping is waited for.
    pub fn bring_up(&self) -> Result<(), EmbeddedError> {
        let deadline = Instant::now() + PATIENCE;
        let mut running: Option<JoinHandle<_>> = None;
        let mut starts = 0;
        while let Err(refusal) = PgConnection::establish(&self.url(DATABASE)) {
            let is_down = running.as_ref().is_none_or(JoinHandle::is_finished) && !self.is_listening();
            if Instant::now() > deadline {
                return Err(EmbeddedError::Failed(refusal.to_string()));
            } else if is_down && starts == STARTS {
                return Err(EmbeddedError::Failed(self.last_words()));
            } else if is_down {
                thread::sleep(BETWEEN_STARTS * starts.min(1));
                starts += 1;
                let mut child = self.spawn(&self.programs()?).map_err(|cause| self.unusable(cause))?;
                running = Some(thread::spawn(move || child.wait()));
            }
            thread::sleep(POLL);
        }
        Ok(())
    }

    fn unusable(&self, cause: io::Error) -> EmbeddedError {
        EmbeddedError::Folder { folder: self.home.clone(), cause }
    }

    fn last_words(&self) -> String {
        let path = self.home.join("log");
        let log = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
        let lines: Vec<_> = log.lines().collect();
        format!("{} ends with:\n{}", path.display(), lines[lines.len().saturating_sub(4)..].join("\n"))
    }

    /// The version that can read the data, which is created first if there is none.
    fn programs(&self) -> Result<Programs, EmbeddedError> {
        let data = self.home.join("data");
        if !data.exists() {
            let programs = Programs::newest()?;
            self.create(&programs)?;
            return Ok(programs);
        }
        let needed = fs::read_to_string(data.join("PG_VERSION")).map_err(|cause| self.unusable(cause))?;
        let needed = needed.trim().to_owned();
        let found = Programs::installed().find(|it| it.major.to_string() == needed);
        found.ok_or(EmbeddedError::OtherVersion { folder: data, needed })
    }

    /// Under another name until it is whole, so that an interrupted first start leaves nothing in the way.
    fn create(&self, programs: &Programs) -> Result<(), EmbeddedError> {
        let draft = format!("new-{:08x}", rand::random::<u32>());
        let made = self.command(r#"exec "$@""#, &programs.folder.join("initdb"), &draft).and_then(|mut initdb| {
            initdb.args((self.durability == Durability::Disposable).then_some("--no-sync"));
            initdb.args(["--username=constancia", "--auth=trust", "--data-checksums"]).args(Programs::LOCALE).output()
        });
        let made = made.map_err(|cause| self.unusable(cause))?;
        if !made.status.success() {
            return Err(EmbeddedError::Failed(String::from_utf8_lossy(&made.stderr).trim().to_owned()));
        }
        let named = fs::rename(self.home.join(draft), self.home.join("data"));
        named.and_then(|()| File::open(&self.home)?.sync_all()).map_err(|cause| self.unusable(cause))
    }

    /// In a process group of its own, so that Ctrl-C reaches only us, and outcomes can still be recorded.
    fn spawn(&self, programs: &Programs) -> io::Result<Child> {
        let log = self.open_file("log", File::options().create(true).append(true))?;
        let mut postgres = self.command(WATCHED, &programs.folder.join("postgres"), "data")?;
        postgres.arg(if self.durability == Durability::Durable { "--fsync=on" } else { "--fsync=off" });
        for size in sizes::fitting().into_iter().filter(|_| self.durability == Durability::Durable) {
            let mut ask = self.command(r#"exec "$@""#, &programs.folder.join("postgres"), "data")?;
            if ask.args(["-C", size.setting]).output()?.stdout.trim_ascii() == size.untouched.as_bytes() {
                postgres.arg(format!("--{}={}MB", size.setting, size.megabytes));
            }
        }
        postgres.args(SETTINGS).stdout(log.try_clone()?).stderr(log).process_group(0).spawn()
    }

    /// Runs `script` with `program` as its arguments, `$HOME` at our folder and none of our environment's secrets.
    fn command(&self, script: &str, program: &Path, data: &str) -> io::Result<Command> {
        // Root's stand-in may be unable to walk to the folder (under /root, say), so it inherits it, open.
        let inherited = self.account.is_some() && cfg!(target_os = "linux");
        let home = if inherited { Path::new("/proc/self/fd/9") } else { &self.home };
        let mut command = Command::new("/bin/sh");
        command.arg("-c").arg(format!("exec 9<&0 </dev/null; {script}")).arg("sh").arg(program);
        command.stdin(File::open(&self.home)?).current_dir("/").env_clear();
        command.env("LC_ALL", "C").env("HOME", home).env("PGDATA", home.join(data));
        if let Some((user, group)) = self.account {
            command.uid(user).gid(group);
        }
        Ok(command)
    }
}
