//! What a page shows again of the form that was sent.
//!
//! A refused form keeps everything. A stale one keeps only the text that this person changed: its other fields, and
//! every tick, would put back what a colleague has just undone, or answer a question that has moved.

use std::{
    borrow::Borrow,
    collections::{HashMap, HashSet},
    fmt::Display,
};

use actix_web::http::StatusCode;
use askama::Template;
use messages::Text;
use rules::Digest;
use store::storable;

use super::{Form, Page, PageResult};

/// Starts the name of the hidden field that has the [`fingerprint`] of what an input held at first.
pub(super) const WAS: &str = "was:";
/// Starts the names of the hidden fields in which a form says what it saw.
pub(super) const SEEN: &str = "seen_";

/// The same for a value and for what a browser sends back of it untouched.
pub(super) fn fingerprint(value: &str) -> String {
    let sent = storable(&value.replace("\r\n", "\n").replace('\r', "\n"));
    Digest::of(sent.as_bytes()).as_str().chars().take(12).collect()
}

impl Page {
    /// A field of the form as it came.
    pub fn sent(&self, field: &str) -> Option<&str> {
        self.typed.as_ref()?.iter().find(|(name, _)| name == field).map(|(_, value)| value.as_str())
    }

    /// What an input shows in place of its own value.
    pub fn typed(&self, field: &str) -> Option<&str> {
        self.sent(field).filter(|_| self.only_touched.as_ref().is_none_or(|touched| touched.contains(field)))
    }

    /// ` checked` for a radio button or checkbox that was ticked or, on a fresh or stale form, is ticked `at_first`.
    pub fn checked(&self, field: &str, value: impl Display, at_first: impl Borrow<bool>) -> &'static str {
        let (pair, kept) = ((field.to_owned(), value.to_string()), self.only_touched.is_none());
        let typed = self.typed.as_ref().filter(|_| kept);
        if typed.map_or(*at_first.borrow(), |typed| typed.contains(&pair)) { " checked" } else { "" }
    }

    /// The inputs whose text the person changed. Never a password.
    pub(super) fn touched(&self) -> HashSet<String> {
        let pairs = || self.typed.iter().flatten();
        let at_first: HashMap<_, _> = pairs().filter_map(|(name, was)| Some((name.strip_prefix(WAS)?, was))).collect();
        let changed =
            pairs().filter(|(name, now)| at_first.get(name.as_str()).is_some_and(|was| **was != fingerprint(now)));
        changed.map(|(name, _)| name.clone()).collect()
    }

    /// What the person wrote, in the form's order.
    pub fn touched_texts(&self) -> Vec<&str> {
        let touched = self.touched();
        let written =
            self.typed.iter().flatten().filter(|(name, text)| touched.contains(name) && !text.trim().is_empty());
        written.map(|(_, text)| text.as_str()).collect()
    }

    /// The form is stale.
    pub fn keep_only_touched(&mut self) {
        self.only_touched = Some(self.touched());
    }

    /// Keeps what the person changed in a stale form, and says at the top what others have.
    pub fn refuse_stale<T>(&mut self, form: &Form<T>, what_changed: Text) {
        self.refuse(form, "", what_changed);
        self.keep_only_touched();
    }

    /// 200; or 422 if the form that was sent has problems, and 409 if it was stale.
    pub fn show(&self, template: &impl Template) -> PageResult {
        let status = match (self.problems.is_empty(), &self.only_touched) {
            (true, _) => StatusCode::OK,
            (false, None) => StatusCode::UNPROCESSABLE_ENTITY,
            (false, Some(_)) => StatusCode::CONFLICT,
        };
        Ok(actix_web::HttpResponse::build(status).content_type(mime::TEXT_HTML_UTF_8).body(template.render()?))
    }
}
