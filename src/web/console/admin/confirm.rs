//! The page that names an action's consequence, above the button that takes it.

use askama::Template;
use messages::Text;
use serde::Deserialize;

use crate::web::console::shell::{Page, PageError, PageResult};

const LONGEST_NOTE: usize = 2000;

/// Its form posts to its own address. Its messages are `KEY-title`, `KEY-effect`, `KEY-detail` and `KEY-button`.
#[derive(Template)]
#[template(path = "admin/confirm.html")]
pub struct Confirm<'a> {
    pub page: &'a Page,
    pub key: &'a str,
    /// What the messages call `$name`.
    pub name: &'a str,
    pub back: &'static str,
    /// How what it acts on stands now, which its form carries.
    pub seen: String,
    pub asks_why: bool,
    /// It takes something away.
    pub is_grave: bool,
}

impl Confirm<'_> {
    pub fn show(&self) -> PageResult {
        self.page.show(self)
    }

    fn say(&self, part: &str) -> Text {
        self.page.word(self.key, part).with("name", self.name)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Why {
    pub note: String,
    pub seen_state: Seen,
}

/// How a form saw the thing that it changes. Every page names that. A script need not, and then takes it as it is.
#[derive(Clone, Default, Deserialize)]
pub struct Seen(String);

impl Seen {
    pub fn named(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|it| !it.is_empty())
    }

    pub fn is_stale(&self, now: &str) -> bool {
        self.named().is_some_and(|seen| seen != now)
    }
}

/// None if it is blank.
pub fn checked_note(typed: &str) -> PageResult<Option<String>> {
    match typed.trim() {
        "" => Ok(None),
        note if note.chars().count() > LONGEST_NOTE => Err(PageError::TooLarge),
        note => Ok(Some(note.to_owned())),
    }
}
