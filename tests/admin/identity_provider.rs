//! A server that trusts a real `oidc-provider`.

use std::{fs, path::PathBuf};

use serde_json::Value;

use crate::support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct WithProvider {
    pub rig: Rig,
    pub issuer: String,
    pub process: Process,
    people: PathBuf,
    _port: Port,
}

impl WithProvider {
    /// `settings` are further ones of `[sign_in.providers.acme]`, and `people` the claims of each subject.
    pub fn start(settings: &str, people: &Value) -> Self {
        let port = Port::reserve();
        let issuer = format!("http://127.0.0.1:{}", port.number);
        let usual = format!("issuer = '{issuer}'\nclient_id = 'constancia'\nclient_secret = \"the client's secret\"");
        let rig =
            Rig::start(Setup::default().set("sign_in.providers.acme", &usual).set("sign_in.providers.acme", settings));
        let (people, log) = (rig.write("people.json", people.to_string()), rig.folder.path().join("provider.log"));
        let script = rig.write("provider.mjs", include_str!("../tools/provider.mjs"));
        let modules = rig.folder.path().join("node_modules");
        std::os::unix::fs::symlink(format!("{ROOT}/target/tools/node_modules"), modules).unwrap();
        let mut node = Process::command("node");
        node.arg(script).arg(port.number.to_string()).arg(format!("{}/login/acme/callback", rig.server().origin));
        let process = Process::spawn(node.arg(&people), &log);
        await_listening(&process, &port, &log);
        Self { rig, issuer, process, people, _port: port }
    }

    pub fn set_people(&self, people: &Value) {
        fs::write(&self.people, people.to_string()).unwrap();
    }

    /// Signs in at the provider, and gives the address of ours that it sends the browser back to.
    pub fn vouch(&self, address: &str, subject: &str) -> String {
        let (there, ours) = (Browser::new(""), self.rig.server().origin.clone());
        let absolute = |to: &str| if to.starts_with('/') { format!("{}{to}", self.issuer) } else { to.to_owned() };
        let mut reply = there.get(address);
        for _ in 0..12 {
            reply = match reply.header("location").map(absolute) {
                Some(to) if to.starts_with(&ours) => return to[ours.len()..].to_owned(),
                Some(to) => there.get(&to),
                None => {
                    let form = reply.expect(200).forms().remove(0);
                    there.send(
                        &Form { action: absolute(&form.action), ..form },
                        &[("login", subject), ("password", "any")],
                    )
                }
            };
        }
        panic!("the provider never sent the browser back");
    }

    /// The whole way, from `path` to the answer of our callback.
    pub fn go(&self, browser: &Browser, path: &str, subject: &str) -> Reply {
        browser.get(&self.vouch(browser.get(path).expect(303).header("location").unwrap(), subject))
    }

    pub fn sign_in(&self, subject: &str) -> (Browser, Reply) {
        let browser = self.rig.browser();
        let reply = self.go(&browser, "/login/acme", subject);
        (browser, reply)
    }
}
