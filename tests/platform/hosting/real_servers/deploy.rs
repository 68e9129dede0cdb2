//! Each file in deploy/, checked by its own tool. No container and no unit is started.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

use super::DEPLOY;
use crate::support::*;

fn copy_of_deploy() -> TempDir {
    let folder = real_server_folder();
    Ran::of(Command::new("cp").args(["-r", &format!("{DEPLOY}/.")]).arg(folder.path()), "").ok();
    folder
}

fn run(folder: &TempDir, line: &str) -> Ran {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    Ran::of(command.args(words).current_dir(folder.path()), "")
}

#[test]
fn the_alerts_are_valid_read_only_real_metrics_and_fire_when_they_should() {
    let (folder, rig) = (copy_of_deploy(), Rig::start(Setup::default()));
    fs::write(folder.path().join("constancia-token"), rig.token()).unwrap();
    fs::write(folder.path().join("cases.yml"), include_str!("alert_cases.yml")).unwrap();
    run(&folder, "promtool check config prometheus.yml").ok();
    run(&folder, "promtool test rules cases.yml").ok();

    let metrics = rig.browser().with_header("Authorization", &format!("Bearer {}", rig.token())).get("/metrics").body;
    let rules = fs::read_to_string(folder.path().join("constancia-alerts.yml")).unwrap();
    let names: Vec<_> = rules.split_whitespace().filter(|word| word.starts_with("constancia_")).collect();
    assert!(names.len() > 5 && names.iter().all(|name| metrics.contains(&format!("# TYPE {name} "))), "{names:?}");
}

#[test]
fn systemd_accepts_the_units_and_rates_them_as_confined() {
    let folder = copy_of_deploy();
    for unit in ["constancia.service", "constancia-backup.service"] {
        // `verify` wants the program to exist.
        let text = fs::read_to_string(folder.path().join(unit)).unwrap();
        let text = text.replace("/usr/local/bin/constancia-backup", &format!("{DEPLOY}/backup.sh"));
        fs::write(folder.path().join(unit), text.replace("/usr/local/bin/constancia", BINARY.as_str())).unwrap();
        run(&folder, &format!("systemd-analyze security --offline=true --threshold=25 ./{unit}")).ok();
    }
    let verified = run(&folder, "systemd-analyze verify ./constancia.service ./constancia-backup.timer");
    assert!(verified.code == Some(0) && !verified.stderr.contains("constancia"), "{verified:?}");
}

#[test]
fn compose_accepts_its_file_and_the_server_starts_on_its_configuration() {
    let folder = copy_of_deploy();
    fs::write(folder.path().join(".env"), "DOMAIN=constancia.example\nPOSTGRES_PASSWORD=a-password\n").unwrap();
    let resolved = run(&folder, "docker-compose --file compose.yaml config").ok();
    let value = |name: &str| resolved.lines().find_map(|line| line.trim().strip_prefix(&format!("{name}: "))).unwrap();
    let file = fs::read_to_string(folder.path().join("config/constancia.toml")).unwrap();
    let setup = Setup::whole(&file).set("server", "listen = '$LISTEN'\ndata_dir = 'data'");
    let rig = Rig::new(["PUBLIC_URL", "TRUSTED_PROXIES"].into_iter().fold(setup, |it, name| it.env(name, value(name))));
    rig.serve();
    assert!(rig.log().contains("https://constancia.example/setup?token="), "{}", rig.log());
}

#[test]
fn caddy_serves_the_console_over_tls_and_logs_no_secret() {
    let (folder, port) = (copy_of_deploy(), Port::reserve());
    let domain = format!("127.0.0.1:{}", port.number);
    let rig = Rig::start(Setup::default().set("server", &format!("public_url = 'https://{domain}'")));
    // For an IP address Caddy is its own authority. It must not touch this machine's trust or its usual ports.
    let private = "{\n admin off\n skip_install_trust\n auto_https disable_redirects\n default_bind 127.0.0.1\n servers {\n protocols h1 h2\n }\n";
    let ours = fs::read_to_string(folder.path().join("Caddyfile")).unwrap();
    fs::write(folder.path().join("private"), format!("{private}{}", ours.strip_prefix("{\n").unwrap())).unwrap();
    let mut command = Process::command("caddy");
    command.args(["run", "--adapter", "caddyfile", "--config", "private"]).current_dir(folder.path());
    command.envs(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, folder.path())));
    command.env("DOMAIN", &domain).env("UPSTREAM", rig.server().origin.trim_start_matches("http://"));
    let log = folder.path().join("log");
    let caddy = Process::spawn(&mut command, &log);
    await_listening(&caddy, &port, &log);
    let curl = format!(
        "curl --silent --noproxy * --include --cacert caddy/pki/authorities/local/root.crt https://{domain}/login"
    );
    let page = wait_for("a certificate", || Some(run(&folder, &curl)).filter(|ran| ran.code == Some(0))).stdout;
    assert!(
        ["strict-transport-security", "; secure", "sign in"].iter().all(|it| page.to_lowercase().contains(it)),
        "{page}"
    );

    rig.kill();
    let failed = run(&folder, &format!("{curl}/hidden?token=hidden --header X-Key:hidden")).ok();
    assert!(failed.lines().next().unwrap().contains("502"), "{failed}");
    let logged = wait_for("the error", || fs::read_to_string(&log).ok().filter(|it| it.contains("http.log.error")));
    assert!(!logged.contains("hidden"), "{logged}");
}

#[test]
fn the_backup_script_deletes_old_backups_only_after_a_new_one() {
    let rig = Rig::start(Setup::default());
    let folder = rig.folder.path().join("backups");
    fs::create_dir(&folder).unwrap();
    for (name, days) in [("constancia-old.dump", 15), ("constancia-recent.dump", 12), ("other.dump", 15)] {
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(days * 86_400);
        fs::File::create(folder.join(name)).unwrap().set_modified(then).unwrap();
    }
    let path = format!("{}:{}", Path::new(BINARY.as_str()).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut script = Command::new(format!("{DEPLOY}/backup.sh"));
    script.arg(&folder).current_dir(rig.folder.path()).env("PATH", path);
    Ran::of(script.env("DATABASE_URL", ""), "").failed();
    assert!(folder.join("constancia-old.dump").exists());
    Ran::of(script.env("DATABASE_URL", &rig.db.url), "").ok();
    assert_eq!((folder.join("constancia-old.dump").exists(), fs::read_dir(&folder).unwrap().count()), (false, 3));
}
