//! Child processes that cannot outlive the tests, and ports that nobody else is given.

use std::{
    ffi::OsStr,
    fs::File,
    io::Write,
    net::{TcpStream, UdpSocket},
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, ChildStdin, Command, ExitStatus, Stdio},
    sync::Mutex,
};

use nix::{
    sys::wait::{WaitPidFlag, WaitStatus, waitpid},
    unistd::Pid,
};

use super::wait_for;

pub use nix::sys::signal::Signal;

/// `TESTED_BINARY` names another build, such as a release one.
pub static BINARY: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
    std::env::var("TESTED_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_constancia").to_owned())
});

/// A TCP port of loopback, reserved until dropped: against other tests by holding its UDP twin, and against outgoing
/// connections by lying below their range.
pub struct Port {
    pub number: u16,
    _twin: UdpSocket,
}

impl Port {
    pub fn reserve() -> Self {
        wait_for("a free port", || {
            let number = rand::random_range(10_000..20_000);
            let port = Self { number, _twin: UdpSocket::bind(("127.0.0.1", number)).ok()? };
            (!port.is_open()).then_some(port)
        })
    }

    pub fn is_open(&self) -> bool {
        TcpStream::connect(("127.0.0.1", self.number)).is_ok()
    }
}

/// Killed, with its process group, when dropped or when the test program dies.
pub struct Process {
    child: Mutex<Child>,
    _lifeline: ChildStdin,
}

impl Process {
    /// A command for [`Self::spawn`]. Add arguments and environment as usual.
    pub fn command(program: impl AsRef<OsStr>) -> Command {
        let watched = r#"exec 9<&0 </dev/null; (trap '' INT TERM; read -r _ <&9; kill -KILL 0) & exec "$@" 9<&-"#;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", watched, "sh"]).arg(program).process_group(0);
        command
    }

    /// Appends both outputs to `log`.
    pub fn spawn(command: &mut Command, log: &Path) -> Self {
        let log = File::options().create(true).append(true).open(log).unwrap();
        command.stdin(Stdio::piped()).stdout(log.try_clone().unwrap()).stderr(log);
        let mut child = command.spawn().unwrap();
        Self { _lifeline: child.stdin.take().unwrap(), child: Mutex::new(child) }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.child.lock().unwrap().id().try_into().unwrap())
    }

    /// None while it runs.
    pub fn exit_status(&self) -> Option<ExitStatus> {
        self.child.lock().unwrap().try_wait().unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        if self.exit_status().is_none() {
            nix::sys::signal::kill(self.pid(), signal).unwrap();
        }
    }

    /// Returns when every thread has stopped. On a busy machine they run on for a while after the signal.
    pub fn freeze(&self) {
        self.signal(Signal::SIGSTOP);
        let stopped = waitpid(self.pid(), Some(WaitPidFlag::WUNTRACED)).unwrap();
        assert!(matches!(stopped, WaitStatus::Stopped(..)), "{stopped:?}");
    }

    #[track_caller]
    pub fn wait(&self) -> ExitStatus {
        wait_for("the process to exit", || self.exit_status())
    }

    /// `kill -9`.
    pub fn kill(&self) {
        let mut child = self.child.lock().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
    }

    /// SIGTERM, then waits.
    #[track_caller]
    pub fn terminate(&self) -> ExitStatus {
        self.signal(Signal::SIGTERM);
        self.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A command that has finished.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn of(command: &mut Command, stdin: &str) -> Self {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs the tools"));
        // A command may exit without reading.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// Asserts success, and gives the standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Asserts failure, and gives the standard error.
    #[track_caller]
    pub fn failed(self) -> String {
        assert!(self.code.is_some_and(|code| code != 0), "{self:?}");
        self.stderr
    }
}
