//! The console and the hooks under a sub-path, behind nginx.

use std::{collections::BTreeSet, fs, path::PathBuf};

use tempfile::TempDir;
use url::Url;

use super::DEPLOY;
use crate::{
    admin::{routes::routes, scene::Scene},
    operating::chromium::Chromium,
    support::*,
};

struct Nginx {
    origin: String,
    log: PathBuf,
    _running: (Process, Port, TempDir),
}

impl Nginx {
    /// With deploy/nginx.conf, and 404 for everything else. `proxy_path` "/" makes it take the sub-path off.
    fn before(rig: &Rig, proxy_path: &str) -> Self {
        let (folder, port) = (real_server_folder(), Port::reserve());
        let ours = fs::read_to_string(format!("{DEPLOY}/nginx.conf")).unwrap();
        let ours = ours.replace("http://127.0.0.1:8080", &format!("{}{proxy_path}", rig.server().origin));
        let temporary =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|it| format!("{it}_temp_path {it};")).concat();
        let settings = format!(
            "daemon off; master_process off; pid pid; error_log stderr; events {{}}\nhttp {{ {temporary} access_log off;\n\
             server {{ listen 127.0.0.1:{};\n{ours}\nlocation / {{ return 404; }} }} }}",
            port.number
        );
        let (file, log) = (folder.path().join("nginx.conf"), folder.path().join("log"));
        fs::write(&file, settings).unwrap();
        let mut command = Process::command("/usr/sbin/nginx");
        let nginx = Process::spawn(command.args(["-e", "stderr", "-p"]).arg(folder.path()).arg("-c").arg(file), &log);
        await_listening(&nginx, &port, &log);
        let origin = format!("http://127.0.0.1:{}", port.number);
        rig.reload(|it| {
            it.set("server", &format!("public_url = '{origin}/constancia/'\ntrusted_proxies = '127.0.0.1'"))
        });
        Self { origin, log, _running: (nginx, port, folder) }
    }

    fn sign_in(&self, name: &str) -> Browser {
        let browser = Browser::new(&self.origin);
        let login = browser.follow(browser.get("/constancia/audit?q=a%2Fb"));
        let entered = browser.send(&login.forms()[0], &[("username", name), ("password", PASSWORD)]).expect(303);
        assert_eq!(entered.header("location"), Some("/constancia/audit?q=a%2Fb"));
        assert!(entered.header("set-cookie").unwrap().contains("Path=/constancia;"));
        browser
    }
}

/// Every address that a browser could go to from this reply, however it is written.
fn addresses(reply: &Reply) -> Vec<String> {
    let names = ["href", "src", "action", "formaction", "srcset", "data", "poster"];
    let in_page = names.into_iter().flat_map(|name| reply.attributes(&format!("[{name}]"), name));
    let refresh = reply.header("refresh").and_then(|it| Some(it.split_once("url=")?.1));
    in_page.chain(reply.header("location").into_iter().chain(refresh).map(str::to_owned)).collect()
}

#[test]
fn no_link_of_the_console_leaves_the_sub_path() {
    let scene = Scene::new();
    let nginx = Nginx::before(&scene.rig, "");
    let (browser, root) = (nginx.sign_in("everything"), Url::parse(&nginx.origin).unwrap());
    let listed = routes(&scene).into_iter().filter(|route| route.get.is_some()).map(|route| route.path);
    let listed = listed.chain(["/api/docs".to_owned()]).map(|path| format!("/constancia{path}"));
    let mut left: Vec<_> = listed.collect();
    // Each page once, with whichever query first leads to it.
    let mut seen = BTreeSet::new();
    while let Some(path) = left.pop() {
        let reply = browser.get(&path);
        assert!(!matches!(reply.status, 404 | 500), "{path}: {}", reply.status);
        if reply.header("content-type").is_some_and(|kind| kind.starts_with("text/css")) {
            assert!(
                !reply.body.contains("url(/") && !reply.body.contains("url(\"/"),
                "the stylesheet names an address"
            );
        }
        let posted_to = reply.attributes("[formaction]", "formaction");
        for written in addresses(&reply) {
            let target = root.join(&path).unwrap().join(&written).unwrap();
            assert!(!written.contains(&scene.rig.server().origin), "{path} links past the proxy: {written}");
            if target.origin() == root.origin() {
                let rest = target.path().strip_prefix("/constancia/");
                assert!(rest.is_some_and(|rest| !rest.starts_with("constancia")), "{path} links to {written}");
                // A form may post to an address that has no page.
                if !posted_to.contains(&written) && seen.insert(target.path().to_owned()) {
                    left.push(target[url::Position::BeforePath..url::Position::AfterQuery].to_owned());
                }
            }
        }
    }
    assert!(seen.len() > 100, "only {} pages", seen.len());
}

#[test]
fn an_event_is_taken_and_approved_whether_or_not_the_proxy_takes_the_sub_path_off() {
    const HTML: &str = r#"<img src="/as-written">"#;
    let rig = Rig::start(Setup::default().approval().stage(1, &format!("html = '{HTML}'")));
    rig.account("approver");
    for (number, proxy_path) in ["", "/"].into_iter().enumerate() {
        let nginx = Nginx::before(&rig, proxy_path);
        let sender = Browser::new(&nginx.origin).with_header("Authorization", &format!("Bearer {SECRET}"));
        let mut event = event(format!("S-{number}"));
        event["message"] = HTML.into();
        let taken = sender.post_json("/constancia/hooks/campaign", &event).expect(200).json();
        let id = taken["operation"]["id"].as_str().unwrap();
        rig.reach(id, "awaiting_approval");
        let mail = nginx.sign_in("approver").get(&format!("/constancia/operations/{id}/stages/mail/versions/1/html"));
        assert!(mail.expect(200).body.contains(r#"src="/as-written""#));

        let chromium = Chromium::start(&nginx.origin);
        chromium.sign_in("approver", &format!("/constancia{}", action(id, "mail", "approve")));
        assert!(chromium.text().contains(HTML) && !chromium.text().contains("/constancia/as-written"));
        assert_eq!(
            chromium.evaluate("[document.styleSheets[0].cssRules.length > 0, document.images[0].naturalWidth > 0]"),
            serde_json::json!([true, true])
        );
        chromium.follow("main form button.primary");
        assert!(chromium.path().starts_with("/constancia/"), "{}", chromium.path());
        rig.reach(id, "completed");
        assert!(rig.run(&["user", "link", "ops"]).ok().starts_with(&format!("{}/constancia/welcome?", nginx.origin)));
    }
    assert_eq!(rig.effects(), (2, 2));
    rig.browser().get("/healthz").expect(200);
    // Where the sub-path is also how a route begins, a proxy that takes it off goes on working.
    rig.reload(|setup| setup.set("server", "public_url = 'https://example.com/hooks'"));
    rig.deliver(&event("S-9")).expect(200);
}

#[test]
fn nginx_logs_no_address_while_the_server_is_away() {
    let rig = Rig::start(Setup::default());
    let nginx = Nginx::before(&rig, "");
    rig.kill();
    Browser::new(&nginx.origin).get("/constancia/welcome?token=hidden").expect(502);
    let logged = fs::read_to_string(&nginx.log).unwrap();
    assert!(!logged.contains("hidden"), "{logged}");
}
