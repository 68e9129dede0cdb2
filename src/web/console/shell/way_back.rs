//! The list that a person came from. The browser names it once, and from there on our links carry it as `back`.

use std::fmt::Display;

use actix_web::{dev::ServiceRequest, http::header};
use messages::Text;

use super::{Page, url};

/// Each list's path, and its section in the navigation.
const LISTS: [(&str, &str); 5] = [
    ("/", "inbox"),
    ("/operations", "operations"),
    ("/approvals", "approvals"),
    ("/events", "events"),
    ("/reports/rows", "reports"),
];

/// `next` if it is a path of ours. Browsers read `//` and `/\` as another host, and skip tabs and line ends.
pub fn local(next: &str) -> &str {
    let plain = next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if plain && next.starts_with('/') && !next.starts_with("//") { next } else { "/" }
}

fn section_of(address: &str) -> Option<&'static str> {
    LISTS.iter().find(|(path, _)| address.split('?').next() == Some(path)).map(|(_, section)| *section)
}

fn back_in(address: &str) -> Option<String> {
    let mut query = form_urlencoded::parse(address.split_once('?')?.1.as_bytes());
    query.find(|(name, _)| name == "back").map(|(_, list)| list.into_owned())
}

/// `address` with only the parameters whose names are kept.
pub(super) fn keeping(address: &str, is_kept: impl Fn(&str) -> bool) -> String {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    url(path, form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| is_kept(name)))
}

/// `address` without the mark of an automatic refresh.
pub(super) fn unrefreshed(address: &str) -> String {
    keeping(address, |name| name != "refresh")
}

/// `address` with one more parameter.
pub(super) fn with(address: &str, name: &str, value: &str) -> String {
    let pair = form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish();
    format!("{address}{}{pair}", if address.contains('?') { '&' } else { '?' })
}

impl Page {
    pub(super) fn find_way_back(&mut self, request: &ServiceRequest, sub_path: &str) {
        let named = request.headers().get(header::REFERER).and_then(|it| ::url::Url::parse(it.to_str().ok()?).ok());
        // A link on another site was not followed from one of our lists.
        let is_ours = request.headers().get("sec-fetch-site").is_none_or(|site| site == "same-origin");
        self.referer = named.filter(|_| is_ours).and_then(|it| {
            Some(it[::url::Position::BeforePath..::url::Position::AfterQuery].strip_prefix(sub_path)?.to_owned())
        });
        if !["/operations/", "/bulk"].iter().any(|start| self.here.starts_with(start)) {
            return;
        }
        let (carried, referer) = (back_in(&self.here), self.referer.as_deref());
        let list = carried.clone().or_else(|| referer.and_then(back_in)).or(referer.map(str::to_owned));
        self.list = list.filter(|list| section_of(list).is_some()).map(|list| unrefreshed(&list));
        if carried.is_none() {
            self.here = self.link(&self.here);
        }
    }

    /// `path`, from where the list can still be reached.
    pub fn link(&self, path: impl Display) -> String {
        let path = path.to_string();
        self.list.as_ref().map(|list| with(&path, "back", list)).unwrap_or(path)
    }

    pub fn list_name(&self, list: &str) -> Text {
        self.word("nav", section_of(list.split('#').next().unwrap_or(list)).unwrap_or("inbox"))
    }

    pub fn list_beside_inbox(&self) -> Option<&str> {
        self.list.as_deref().filter(|list| *list != "/")
    }
}
