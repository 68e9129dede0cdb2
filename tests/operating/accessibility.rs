//! Every page passes axe-core, fits its screen and lacks no message. `SCREENSHOTS=FOLDER` also keeps a picture of each.

use super::chromium::{Chromium, PHONE, WIDE};
use crate::{
    admin::{routes::routes, scene::Scene},
    support::*,
};

struct Inspection {
    chromium: Chromium,
    name: String,
    pages: usize,
    faults: Vec<String>,
}

impl Inspection {
    fn look(&mut self) {
        let (chromium, path) = (&self.chromium, self.chromium.path());
        let mut faults = chromium.serious_violations();
        faults.extend(chromium.scrolls_sideways().then(|| "it scrolls sideways".to_owned()));
        faults.extend(chromium.text().contains('⟦').then(|| "a message is missing".to_owned()));
        self.faults.extend(faults.iter().map(|fault| format!("{path}: {fault}")));
        self.pages += 1;
        if let Ok(folder) = std::env::var("SCREENSHOTS") {
            let words = path.split('?').next().unwrap().split('/').filter(|part| !part.contains('_'));
            chromium.screenshot(format!(
                "{folder}/{}-{:02}{}.png",
                self.name,
                self.pages,
                words.collect::<Vec<_>>().join("-")
            ));
        }
    }

    fn visit(&mut self, path: &str) {
        self.chromium.open(path);
        self.look();
    }
}

fn inspect(language: &str, scheme: &str, size: (u32, u32)) {
    let scene = Scene::new();
    let (rig, fresh) = (&scene.rig, Rig::new(Setup::default()));
    let everything = rig.sign_in("everything");
    everything.submit("/destinations/mail/pause", &[("note", "Changing provider.")]).expect(303);
    let chromium = Chromium::start(&rig.server().origin);
    chromium.language(language);
    chromium.colour_scheme(scheme);
    chromium.resize(size);
    let mut inspection = Inspection { chromium, name: format!("{language}-{scheme}"), pages: 0, faults: Vec::new() };

    fresh.serve();
    inspection.visit(fresh.log().split_whitespace().find(|word| word.contains("/setup?")).unwrap());
    drop(fresh);
    inspection.visit("/login");
    inspection.chromium.sign_in("everything", "/");
    let paths = routes(&scene).into_iter().filter(|route| route.get.is_some()).map(|route| route.path);
    for path in paths.chain(["/api/docs".to_owned()]) {
        let reply = everything.get(&path);
        assert!(!matches!(reply.status, 400 | 403 | 404 | 500..), "{path}: {}", reply.status);
        // Not downloads and redirects, nor the body of a mail, which is its author's.
        if !reply.texts("main").is_empty() {
            inspection.visit(&path);
        }
    }
    inspection.visit("/nowhere");
    assert_eq!(inspection.chromium.evaluate("document.documentElement.lang"), language);
    inspection.chromium.open("/people/tokens");
    for name in ["n8n", "two words"] {
        inspection.chromium.fill("[name=name]", name);
        inspection.chromium.follow("main form button");
        inspection.look();
    }
    rig.run(&["after-restore"]).ok();
    inspection.visit("/after-restore/end");
    assert!(inspection.pages > 50, "only {} pages", inspection.pages);
    assert!(inspection.faults.is_empty(), "{}", inspection.faults.join("\n"));
}

#[test]
fn every_page_in_english_light_and_wide() {
    inspect("en", "light", WIDE);
}

#[test]
fn every_page_in_spanish_dark_and_on_a_phone() {
    inspect("es", "dark", PHONE);
}
