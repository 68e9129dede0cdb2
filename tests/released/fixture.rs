//! The released database, in a rig.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::*;

/// Each has [`PASSWORD`]. `both` is an operator and an approver, `everything` has every role, `left` is disabled.
pub const ACCOUNTS: [&str; 9] =
    ["ops", "ops2", "approver", "approver2", "manager", "admin", "both", "everything", "left"];

/// What lay outside the database when it was dumped.
#[derive(Default, Deserialize, Serialize)]
pub struct World {
    pub time: String,
    /// Operations' ids, by the names that `recording/history.rs` gives them.
    pub operations: BTreeMap<String, String>,
    pub tokens: BTreeMap<String, String>,
    /// The cookies of a browser in which `everything` is signed in.
    pub cookies: BTreeMap<String, String>,
    /// Each event that had a key and began an operation, with its workflow.
    pub events: Vec<(String, Value)>,
    /// The CRM's tasks, by id.
    pub tasks: BTreeMap<usize, Value>,
    /// The reference of each mail that the mail server kept.
    pub mails: Vec<String>,
    /// A bounce of the mail of `completed`, which has not been posted.
    pub late_bounce: String,
}

/// ```text
/// let released = Released::start();
/// released.rig.operation(released.id("edited-by-two"));
/// ```
///
/// The CRM has the tasks that it had then; the mail server starts empty. `paused-crm` and `paused-mail` are paused.
pub struct Released {
    pub rig: Rig,
    pub world: World,
}

impl Released {
    /// With one server, and the clock running on from the time of the dump.
    pub fn start() -> Self {
        let released = Self::load();
        released.rig.db.set_clock(&released.world.time);
        released.rig.serve();
        released
    }

    /// Today's build has not touched it yet, and the clock stands at the time of the dump.
    pub fn load() -> Self {
        let (rig, world) = (Rig::new(setup()), serde_json::from_str::<World>(&read("world.json")).unwrap());
        rig.db.execute(&read("database.sql"));
        rig.db.freeze_clock(&world.time);
        rig.adopt(&ACCOUNTS, &world.tokens["tests"]);
        for (id, task) in &world.tasks {
            // The CRM counts its ids up, and a deleted task left a gap.
            let insert = || rig.crm.insert(task["ref"].as_str().unwrap(), task.clone()).id;
            std::iter::repeat_with(insert).take_while(|it| *it != id.to_string()).for_each(|it| rig.crm.delete(&it));
        }
        Self { rig, world }
    }

    #[track_caller]
    pub fn id(&self, name: &str) -> &str {
        &self.world.operations[name]
    }

    /// The browser that `everything` signed in with under the release.
    pub fn browser(&self) -> Browser {
        let browser = self.rig.browser();
        browser.cookies.lock().unwrap().clone_from(&self.world.cookies);
        browser
    }
}

pub fn setup() -> Setup {
    Setup::whole(&read("constancia.toml"))
}

/// An event whose contact is `C-KEY`, at `KEY@example.org`.
pub fn request(key: &str) -> Value {
    let contact = json!({ "id": format!("C-{key}"), "name": "Begoña Muñoz", "email": format!("{key}@example.org") });
    json!({ "request_id": key, "contact": contact, "message": "Thank you." })
}

pub fn post_report(rig: &Rig, report: &str) -> Reply {
    let bearer = format!("Bearer {SECRET}");
    rig.browser().request("POST", "/receipts/mail", &[("Authorization", &bearer)], report.as_bytes()).expect(200)
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("Cargo.lock").exists()).unwrap()
}

pub fn path(name: &str) -> PathBuf {
    repository().join(file!()).with_file_name("713bfad").join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
