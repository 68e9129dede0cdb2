//! Debian's Postfix and Dovecot on loopback, with folders of their own. They need root, so a test that uses them has
//! `real_servers` in its path, which `scripts/test` goes by.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, chown},
    path::Path,
    process::Command,
};

use nix::unistd::geteuid;
use tempfile::TempDir;

use super::{PASSWORD, Port, Process, Ran, until};

/// Owns the mailboxes.
const NOBODY: u32 = 65534;

/// A folder that a server's unprivileged account can enter.
#[track_caller]
pub fn real_server_folder() -> TempDir {
    assert!(geteuid().is_root(), "this test starts one of Debian's servers, which takes root: run scripts/test");
    let folder = TempDir::with_prefix_in("constancia-test-", "/tmp").unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    folder
}

/// Waits for a server to listen, and shows its log if it exits instead.
#[track_caller]
pub fn await_listening(process: &Process, port: &Port, log: &Path) {
    until("the server to listen", || {
        assert_eq!(process.exit_status(), None, "{}", fs::read_to_string(log).unwrap_or_default());
        port.is_open()
    });
}

/// Delivers to `contact@example.org` and `hello@example.com`, and nowhere else. It offers DSN.
pub struct Postfix {
    _master: Process,
    /// Accepts an unknown user at either domain, and bounces later.
    pub port: Port,
    /// Refuses an unknown user at `RCPT`.
    pub strict_port: Port,
    pub folder: TempDir,
}

impl Postfix {
    #[track_caller]
    pub fn start() -> Self {
        let (folder, port, strict_port) = (real_server_folder(), Port::reserve(), Port::reserve());
        let at = |name| folder.path().join(name);
        for name in ["etc", "queue", "mail"] {
            fs::create_dir(at(name)).unwrap();
        }
        chown(at("mail"), Some(NOBODY), Some(NOBODY)).unwrap();
        fs::write(at("etc/main.cf"), settings(folder.path())).unwrap();
        fs::write(at("etc/master.cf"), services(&port, &strict_port)).unwrap();
        // `check` makes the queue's folders.
        Ran::of(Command::new("/usr/sbin/postfix").arg("-c").arg(at("etc")).arg("check"), "").ok();
        let mut master = Process::command("/usr/lib/postfix/sbin/master");
        let master = Process::spawn(master.arg("-d").arg("-c").arg(at("etc")), &at("log"));
        await_listening(&master, &strict_port, &at("log"));
        Self { _master: master, port, strict_port, folder }
    }

    /// Every message in an address's mailbox, read or not.
    pub fn mailbox(&self, address: &str) -> Vec<String> {
        let maildir = self.folder.path().join("mail").join(address);
        let files = ["new", "cur"].into_iter().flat_map(|part| fs::read_dir(maildir.join(part))).flatten();
        files.filter_map(|file| fs::read_to_string(file.ok()?.path()).ok()).collect()
    }

    /// Whether everything that was accepted has been delivered or bounced.
    pub fn is_idle(&self) -> bool {
        let mut list = Command::new("/usr/sbin/postqueue");
        Ran::of(list.arg("-c").arg(self.folder.path().join("etc")).arg("-j"), "").ok().is_empty()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }
}

fn settings(folder: &Path) -> String {
    let folder = folder.display();
    format!(
        "compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file = {folder}/log
maillog_file_prefixes = {folder}
myhostname = mail.example.com
inet_interfaces = loopback-only
inet_protocols = ipv4
smtpd_peername_lookup = no
in_flow_delay = 0

mydestination =
alias_maps =
default_transport = error:this server passes nothing on
virtual_mailbox_domains = example.com, example.org
virtual_mailbox_base = {folder}/mail
virtual_mailbox_maps = inline:{{ contact@example.org=contact@example.org/, hello@example.com=hello@example.com/ }}
virtual_uid_maps = static:{NOBODY}
virtual_gid_maps = static:{NOBODY}
"
    )
}

fn services(port: &Port, strict_port: &Port) -> String {
    let listener = |port: &Port, strict| {
        format!("127.0.0.1:{} inet n - n - - smtpd -o smtpd_reject_unlisted_recipient={strict}\n", port.number)
    };
    let inner = "anvil unix - - n - 1 anvil
bounce unix - - n - 0 bounce
cleanup unix n - n - 0 cleanup
defer unix - - n - 0 bounce
error unix - - n - - error
postlog unix-dgram n - n - 1 postlogd
proxymap unix - - n - - proxymap
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
showq unix n - n - - showq
trace unix - - n - 0 bounce
virtual unix - n n - - virtual
";
    listener(port, "no") + &listener(strict_port, "yes") + inner
}

/// Plain IMAP over a [`Postfix`]'s mailboxes. The user name is the address, and the password is [`PASSWORD`].
pub struct Dovecot {
    _master: Process,
    pub port: Port,
    pub folder: TempDir,
}

impl Dovecot {
    #[track_caller]
    pub fn start(postfix: &Postfix) -> Self {
        Self::start_with(postfix, "")
    }

    #[track_caller]
    pub fn start_with(postfix: &Postfix, more_settings: &str) -> Self {
        let (folder, port) = (real_server_folder(), Port::reserve());
        let (config, log) = (folder.path().join("dovecot.conf"), folder.path().join("log"));
        let users = ["contact@example.org", "hello@example.com"].map(|name| format!("{name}:{{PLAIN}}{PASSWORD}\n"));
        fs::write(folder.path().join("users"), users.concat()).unwrap();
        let (here, mail) = (folder.path().display(), postfix.folder.path().join("mail"));
        let text = format!(
            "base_dir = {here}/run\nstate_dir = {here}/state\nlog_path = {here}/log\n\
             protocols = imap\nlisten = 127.0.0.1\nssl = no\nauth_failure_delay = 0\n\
             mail_location = maildir:{mail}/%u\n\
             passdb {{\n driver = passwd-file\n args = {here}/users\n}}\n\
             userdb {{\n driver = static\n args = uid={NOBODY} gid={NOBODY}\n}}\n\
             service imap-login {{\n inet_listener imap {{\n port = {port}\n }}\n}}\n",
            mail = mail.display(),
            port = port.number,
        );
        fs::write(&config, text + more_settings).unwrap();
        let master = Process::spawn(Process::command("/usr/sbin/dovecot").arg("-F").arg("-c").arg(config), &log);
        await_listening(&master, &port, &log);
        Self { _master: master, port, folder }
    }
}
