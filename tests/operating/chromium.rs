//! Real Chromium, driven over WebDriver. Elements are found by CSS, or by the words that a person sees.

use std::{cell::Cell, fs, path::Path, time::Duration};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{PASSWORD, Port, Process, until, wait_for};

pub const WIDE: (u32, u32) = (1280, 900);
pub const PHONE: (u32, u32) = (360, 740);

const AXE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/node_modules/axe-core/axe.min.js");
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// One window, wide and light to begin with. Closed when dropped.
pub struct Chromium {
    origin: String,
    session: String,
    agent: ureq::Agent,
    clicks: Cell<usize>,
    _driver: Process,
    _port: Port,
    _profile: TempDir,
}

impl Chromium {
    pub fn start(origin: &str) -> Self {
        Self::launch(origin, true)
    }

    /// Pages' scripts are blocked, as by the browser's own setting. axe-core cannot run here.
    pub fn without_scripts(origin: &str) -> Self {
        Self::launch(origin, false)
    }

    fn launch(origin: &str, scripts: bool) -> Self {
        let (port, profile) = (Port::reserve(), TempDir::with_prefix("constancia-test-").unwrap());
        let mut command = Process::command("chromedriver");
        command.arg(format!("--port={}", port.number)).env("TMPDIR", profile.path());
        let driver = Process::spawn(&mut command, &profile.path().join("log"));
        until("chromedriver to listen", || {
            assert_eq!(driver.exit_status(), None, "chromedriver did not start; scripts/test installs it");
            port.is_open()
        });
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let mut chromium = Self {
            origin: origin.to_owned(),
            session: format!("http://127.0.0.1:{}/session", port.number),
            agent: config.timeout_global(Some(Duration::from_secs(180))).build().new_agent(),
            clicks: Cell::new(0),
            _driver: driver,
            _port: port,
            _profile: profile,
        };
        let session = chromium.post("", capabilities(scripts));
        chromium.session = format!("{}/{}", chromium.session, session["sessionId"].as_str().unwrap());
        chromium.resize(WIDE);
        chromium.colour_scheme("light");
        chromium
    }

    fn try_post(&self, path: &str, body: Value) -> Result<Value, Value> {
        let mut reply = self.agent.post(format!("{}{path}", self.session)).send_json(body).unwrap();
        let mut answer: Value = reply.body_mut().with_config().limit(u64::MAX).read_json().unwrap();
        if reply.status().is_success() { Ok(answer["value"].take()) } else { Err(answer["value"]["message"].take()) }
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        self.try_post(path, body).unwrap()
    }

    #[track_caller]
    pub fn devtools(&self, command: &str, params: Value) -> Value {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": params }))
    }

    /// Evaluates an expression, whatever the page's policy on scripts.
    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.try_evaluate(expression).unwrap()
    }

    fn try_evaluate(&self, expression: &str) -> Result<Value, Value> {
        self.try_post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    pub fn resize(&self, (width, height): (u32, u32)) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// `light` or `dark`, as the system's preference.
    pub fn colour_scheme(&self, scheme: &str) {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.devtools("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    /// The language that the browser asks pages for.
    pub fn language(&self, language: &str) {
        let agent = self.evaluate("navigator.userAgent");
        self.devtools("Emulation.setUserAgentOverride", json!({ "userAgent": agent, "acceptLanguage": language }));
    }

    /// Takes a path, or a whole address.
    #[track_caller]
    pub fn open(&self, path: &str) {
        let origin = if path.starts_with('/') { &self.origin } else { "" };
        self.post("/url", json!({ "url": format!("{origin}{path}") }));
    }

    /// Forgets any earlier sign-in, and lands on `path` by way of the sign-in form.
    #[track_caller]
    pub fn sign_in(&self, name: &str, path: &str) {
        self.devtools("Network.clearBrowserCookies", json!({}));
        self.open(path);
        self.fill("[name=username]", name);
        self.fill("[name=password]", PASSWORD);
        self.leave_by(&self.find("css selector", "main form button"));
        self.clicks.set(0);
    }

    #[track_caller]
    fn find(&self, using: &str, value: &str) -> String {
        let Ok(found) = self.try_post("/element", json!({ "using": using, "value": value })) else {
            panic!("{} has no {value}: {}", self.path(), self.text());
        };
        format!("/element/{}", found[ELEMENT].as_str().unwrap())
    }

    /// Clicks something that stays on the page, such as a radio button.
    #[track_caller]
    pub fn click(&self, css: &str) {
        self.post(&format!("{}/click", self.find("css selector", css)), json!({}));
        self.clicks.set(self.clicks.get() + 1);
    }

    /// Clicks the page's first link or button whose words begin so, and waits for the page that it leads to.
    #[track_caller]
    pub fn press(&self, words: &str) {
        let xpath = format!(r#"//main//*[self::a or self::button][starts-with(normalize-space(), "{words}")]"#);
        self.leave_by(&self.find("xpath", &xpath));
    }

    /// Like [`Self::press`], by CSS.
    #[track_caller]
    pub fn follow(&self, css: &str) {
        self.leave_by(&self.find("css selector", css));
    }

    #[track_caller]
    fn leave_by(&self, element: &str) {
        self.evaluate("document.querySelector('.just-arrived')?.getAnimations()[0].finish()");
        let left = self.evaluate("performance.timeOrigin");
        self.post(&format!("{element}/click"), json!({}));
        self.clicks.set(self.clicks.get() + 1);
        let arrived = format!("performance.timeOrigin !== {left} && document.readyState === 'complete'");
        until("the next page", || self.try_evaluate(&arrived) == Ok(true.into()));
    }

    /// Replaces what a field holds, key by key.
    #[track_caller]
    pub fn fill(&self, css: &str, text: &str) {
        let field = self.find("css selector", css);
        self.post(&format!("{field}/clear"), json!({}));
        self.post(&format!("{field}/value"), json!({ "text": text }));
    }

    /// Since the last sign-in.
    pub fn clicks(&self) -> usize {
        self.clicks.get()
    }

    pub fn path(&self) -> String {
        self.string("location.pathname + location.search")
    }

    /// The words that can be seen, with single spaces.
    pub fn text(&self) -> String {
        self.string("document.body.innerText").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Tries again if the page refreshes itself meanwhile.
    fn string(&self, expression: &str) -> String {
        wait_for(expression, || self.try_evaluate(expression).ok()?.as_str().map(str::to_owned))
    }

    pub fn scrolls_sideways(&self) -> bool {
        self.evaluate("document.documentElement.scrollWidth > innerWidth") == true
    }

    /// The whole page, as a PNG.
    pub fn screenshot(&self, file: impl AsRef<Path>) {
        let size = self.evaluate("[innerWidth, document.documentElement.scrollHeight]");
        let clip = json!({ "x": 0, "y": 0, "width": size[0], "height": size[1], "scale": 1 });
        let shot = self.devtools("Page.captureScreenshot", json!({ "captureBeyondViewport": true, "clip": clip }));
        fs::write(file, data_encoding::BASE64.decode(shot["data"].as_str().unwrap().as_bytes()).unwrap()).unwrap();
    }

    /// What axe-core calls serious or critical on this page, one line for each element.
    #[track_caller]
    pub fn serious_violations(&self) -> Vec<String> {
        let axe = fs::read_to_string(AXE).expect("axe-core is missing; scripts/test installs it");
        // A sandboxed frame holds somebody's mail, and runs no script.
        let script =
            format!("{axe};\nreturn axe.run({{ iframes: false, preload: false, resultTypes: ['violations'] }})");
        let results = self.post("/execute/sync", json!({ "script": script, "args": [] }));
        assert!(!results["passes"].as_array().unwrap().is_empty(), "axe-core checked nothing");
        let violations = results["violations"].as_array().unwrap().iter();
        let serious = violations.filter(|it| it["impact"] == "serious" || it["impact"] == "critical");
        let lines = serious.flat_map(|violation| {
            let nodes = violation["nodes"].as_array().unwrap().iter();
            nodes.map(move |node| format!("{} at {}: {}", violation["id"], node["target"], node["failureSummary"]))
        });
        lines.collect()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // If this fails, the driver's process group is killed all the same.
        let _ = self.agent.delete(&self.session).call();
    }
}

fn capabilities(scripts: bool) -> Value {
    let mut args = vec![
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--hide-scrollbars",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    // Chromium's sandbox refuses to start as root.
    if nix::unistd::Uid::effective().is_root() {
        args.push("--no-sandbox");
    }
    let prefs = json!({
        "profile.managed_default_content_settings.javascript": if scripts { 1 } else { 2 },
        "intl.accept_languages": "en",
        "credentials_enable_service": false,
        "profile.password_manager_leak_detection": false,
    });
    let options = json!({ "args": args, "prefs": prefs });
    json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": options, "timeouts": { "script": 120_000 } } } })
}

#[test]
fn the_driver_blocks_scripts_when_asked_and_axe_finds_a_fault() {
    let page = "data:text/html,<p>off</p><script>document.querySelector('p').textContent='on'</script><input>";
    let chromium = Chromium::start("");
    chromium.open(page);
    assert_eq!(chromium.text(), "on");
    assert!(chromium.serious_violations().iter().any(|line| line.starts_with(r#""label""#)));
    drop(chromium);

    let chromium = Chromium::without_scripts("");
    chromium.open(page);
    assert_eq!(chromium.text(), "off");
}
