//! Everything that a template may ask about its reader and its request.

use std::{
    cell::Cell,
    collections::HashSet,
    fmt::Display,
    future::{Ready, ready},
    ops::Deref,
};

use actix_web::{FromRequest, HttpMessage, HttpRequest, HttpResponse, dev::Payload, http::header};
use askama::{Template, filters::Safe};
use chrono_tz::Tz;
use messages::{Argument, Clock, Text, Translate};
use rules::{Actor, Language, Refusal, Time};
use store::{
    Reach,
    listing::{Count, queues::Outlook},
};

use super::{
    Badge, Badged, PageError, PageResult, Tone, assets::STYLESHEET, cookies::leave_notice, drafts::FORM_PAGE,
    repeats::FORM_ID, way_back,
};
use crate::auth::{Account, Credential, Role, Theme};

/// It derefs to the reader's [`Clock`]: `page.time(at)`, `page.zone`, `page.now`.
#[derive(Clone)]
pub struct Page {
    pub clock: Clock,
    pub account: Option<Account>,
    /// All that they may open.
    pub reach: Reach,
    /// What lists and figures show: the same, or one team of it.
    pub focus: Reach,
    pub credential: Credential,
    /// The path and query.
    pub here: String,
    /// A refresh, a prefetch or a HEAD: no person asked for it.
    pub is_automatic: bool,
    pub is_practice: bool,
    pub outlook: Outlook,
    pub notice: Option<String>,
    /// What is wrong with the form that was sent, by field.
    pub problems: Vec<(String, String)>,
    /// Our own page whose link or form led here.
    pub referer: Option<String>,
    /// The list that the person came from, with its filters and its page.
    pub list: Option<String>,
    pub(super) typed: Option<Pairs>,
    /// Set if that form was stale: the inputs that keep what was typed.
    pub(super) only_touched: Option<HashSet<String>>,
    refreshes: Cell<bool>,
}

impl Deref for Page {
    type Target = Clock;

    fn deref(&self) -> &Clock {
        &self.clock
    }
}

impl FromRequest for Page {
    type Error = PageError;
    type Future = Ready<PageResult<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Self::of(request))
    }
}

/// As app data, it adds the demo's practice page to the navigation.
pub struct Practice;

pub struct NavLink {
    pub path: &'static str,
    pub name: &'static str,
    pub count: Option<Text>,
    pub is_current: bool,
}

/// Answering.
impl Page {
    pub(super) fn new(language: Language, credential: Credential) -> Self {
        Self {
            clock: Clock { language, zone: Tz::UTC, now: chrono::Utc::now() },
            account: None,
            reach: Reach::default(),
            focus: Reach::default(),
            credential,
            here: String::new(),
            is_automatic: false,
            is_practice: false,
            outlook: Outlook::default(),
            notice: None,
            problems: Vec::new(),
            referer: None,
            list: None,
            typed: None,
            only_touched: None,
            refreshes: Cell::new(false),
        }
    }

    pub(super) fn of(request: &HttpRequest) -> PageResult<Self> {
        request.extensions().get::<Self>().cloned().ok_or(PageError::NotFound)
    }

    /// Like [`Self::show`], and the browser asks again after `seconds`. Never for a page with something to fill in.
    pub fn show_refreshing(&self, template: &impl Template, seconds: u32) -> PageResult {
        let again = way_back::with(&way_back::unrefreshed(&self.here), "refresh", "1");
        self.refreshes.set(true);
        let mut response = self.show(template)?;
        if let Ok(value) = format!("{seconds}; url={again}").parse() {
            response.headers_mut().insert(header::REFRESH, value);
        }
        Ok(response)
    }

    /// A 303 to `path`, whose page shows `notice` once.
    pub fn done(&self, path: impl Display, notice: Text) -> HttpResponse {
        let mut response = see_other(path);
        leave_notice(&mut response, &notice.to_string());
        response
    }
}

/// For templates.
impl Page {
    pub fn t(&self, key: impl Display) -> Text {
        self.language.t(key)
    }

    /// The message for one of an enum's values: `word("reason", reason)`.
    pub fn word(&self, family: &str, value: impl Display) -> Text {
        self.language.word(family, value)
    }

    pub fn number(&self, number: impl Argument) -> Text {
        self.t("number").with("count", number)
    }

    /// "12" or "1,000+"
    pub fn count(&self, count: &Count) -> Text {
        self.t(if count.capped { "number-capped" } else { "number" }).with("count", count.at_least)
    }

    /// "14 min ago", with the exact time on hover.
    pub fn ago(&self, at: &Time) -> Safe<String> {
        Safe(format!(r#"<time datetime="{}" title="{}">{}</time>"#, rfc3339(at), self.exact(at), self.relative(at)))
    }

    pub fn badge(&self, state: impl Badged) -> Badge {
        let (family, name, tone) = state.look();
        Badge { tone, text: self.word(family, name) }
    }

    /// `tone` is a [`Tone`]'s name.
    pub fn badge_saying(&self, tone: &str, text: Text) -> Badge {
        Badge { tone: tone.parse().unwrap_or(Tone::Idle), text }
    }

    /// One of `parts/icons.html`.
    pub fn icon(&self, name: impl Display) -> Safe<String> {
        Safe(format!(r##"<svg class="icon" aria-hidden="true"><use href="#i-{name}"/></svg>"##))
    }

    /// Says which words are software's, so that a token cannot pass for a person.
    pub fn actor(&self, actor: &Actor) -> Text {
        self.word("actor", actor.kind()).with("name", actor.name())
    }

    pub fn refusal(&self, refusal: &Refusal) -> Text {
        let text = self.word("refusal", refusal.code());
        match refusal {
            Refusal::Stale { by: Some(act) } => (self.t("refusal-stale-by").with("name", self.actor(&act.actor)))
                .with("action", self.word("action", act.action))
                .with("time", self.exact(&act.at)),
            Refusal::Held(reason) | Refusal::HeldAtIntake(reason) => text.with("reason", self.word("reason", reason)),
            _ => text,
        }
    }

    pub fn needs_role(&self, roles: &[Role]) -> Text {
        let names: Vec<_> = roles.iter().map(|role| self.word("role", role).to_string()).collect();
        self.t("error-forbidden").with("roles", names.join(&format!(" {} ", self.t("or"))))
    }

    pub fn has(&self, role: Role) -> bool {
        self.account.as_ref().is_some_and(|account| account.has(role))
    }

    /// An admin without teams. Nobody else sees what concerns every team.
    pub fn runs_installation(&self) -> bool {
        self.has(Role::Admin) && self.reach.is_whole()
    }

    /// The hidden fields that every POST form needs.
    pub fn csrf(&self) -> Safe<String> {
        let id = format!("{:032x}", rand::random::<u128>());
        let fields = [("csrf", self.credential.csrf_token()), (FORM_ID, id), (FORM_PAGE, self.form_page())];
        Safe(fields.map(|(name, value)| format!(r#"<input type="hidden" name="{name}" value="{value}">"#)).concat())
    }

    /// It reloads itself, which would wipe anything typed into it.
    pub fn refreshes(&self) -> bool {
        self.refreshes.get()
    }

    pub fn problem(&self, field: &str) -> Option<&str> {
        self.problems.iter().find(|(name, _)| name == field).map(|(_, problem)| problem.as_str())
    }

    pub fn theme(&self) -> Theme {
        self.account.as_ref().map_or(Theme::System, |account| account.preferences.theme)
    }

    pub fn stylesheet(&self) -> &'static str {
        &STYLESHEET.path
    }

    pub fn navigation(&self) -> Vec<NavLink> {
        let section = self.here.split(['/', '?']).nth(1).unwrap_or_default();
        let link = |path: &'static str, name, count: Count| NavLink {
            path,
            name,
            count: (count.at_least > 0).then(|| self.count(&count)),
            is_current: path[1..] == *section,
        };
        let mut links = vec![
            link("/", "inbox", self.outlook.needing_person),
            link("/operations", "operations", Count::default()),
            link("/approvals", "approvals", self.outlook.wanting_approval),
            link("/events", "events", Count::default()),
            link("/reports", "reports", Count::default()),
            link("/workflows", "workflows", Count::default()),
            link("/destinations", "destinations", Count::default()),
            link("/audit", "audit", Count::default()),
        ];
        links.extend(self.has(Role::Admin).then(|| link("/people", "people", Count::default())));
        links.extend(self.runs_installation().then(|| link("/configuration", "configuration", Count::default())));
        links.extend(self.has(Role::Admin).then(|| link("/status", "status", Count::default())));
        links.extend(
            (self.is_practice && self.reach.is_whole()).then(|| link("/practice", "practice", Count::default())),
        );
        links
    }
}

fn rfc3339(at: &Time) -> String {
    at.to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}

pub fn see_other(path: impl Display) -> HttpResponse {
    HttpResponse::SeeOther().insert_header((header::LOCATION, path.to_string())).finish()
}

/// `path` with a query. Empty values are left out.
pub fn url(path: &str, pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let given = pairs.into_iter().filter(|(_, value)| !value.as_ref().is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

pub(super) type Pairs = Vec<(String, String)>;
