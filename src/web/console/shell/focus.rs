//! Narrowing the console to one team. `?team=NAME` on any page chooses it, and the browser remembers.

use actix_web::{HttpResponse, dev::ServiceRequest, http::Method};
use data_encoding::BASE64URL_NOPAD;
use messages::Text;
use rules::{TeamName, Teams};

use super::{
    Page,
    cookies::{cookie, set},
};
use crate::auth::sign_in::SIGN_IN_LASTS;

const COOKIE: &str = "constancia_team";
/// The sections that have a page for each team.
const SECTIONS: [&str; 8] =
    ["/operations", "/approvals", "/events", "/reports", "/workflows", "/destinations", "/audit", "/people"];

#[derive(Clone)]
pub(super) enum Wish {
    /// In the address. Empty for every team.
    Named(String),
    Remembered(String),
}

impl Wish {
    pub fn of(request: &ServiceRequest) -> Self {
        let mut query = form_urlencoded::parse(request.query_string().as_bytes());
        if let Some((_, team)) = query.find(|(name, _)| name == "team").filter(|_| request.method() == Method::GET) {
            return Self::Named(team.trim().to_owned());
        }
        let remembered = request.cookie(COOKIE).and_then(|it| BASE64URL_NOPAD.decode(it.value().as_bytes()).ok());
        Self::Remembered(remembered.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default())
    }

    /// None if the address names a team that is not the reader's: every team's figures would pass for that one's.
    pub fn grant(&self, reach: &store::Reach) -> Option<store::Reach> {
        let (Self::Named(team) | Self::Remembered(team)) = self;
        let narrowed = team.parse().ok().and_then(|team| reach.narrowed_to(&team));
        narrowed.or_else(|| (team.is_empty() || matches!(self, Self::Remembered(_))).then(|| reach.clone()))
    }

    pub fn remember(&self, page: &Page, response: &mut HttpResponse) {
        if let Self::Named(team) = self
            && response.status().is_success()
            && !page.is_automatic
        {
            let seconds = if team.is_empty() { 0 } else { SIGN_IN_LASTS.num_seconds() };
            set(response, cookie(COOKIE, BASE64URL_NOPAD.encode(team.as_bytes()), seconds));
        }
    }
}

impl Page {
    /// The one team whose work the lists and figures show.
    pub fn team(&self) -> Option<&TeamName> {
        self.focus.teams().sole()
    }

    /// Each choice of the sidebar's menu: its words, its address, and whether it is in force. Empty if there is no choice.
    pub fn team_menu(&self) -> Vec<(String, String, bool)> {
        let teams = self.reach.known_teams();
        if teams.is_empty() || self.reach.teams().sole().is_some() {
            return Vec::new();
        }
        let section = SECTIONS.into_iter().find(|section| self.here.starts_with(section)).unwrap_or("/");
        let address = |team: &str| super::way_back::with(section, "team", team);
        let all = (self.t("teams-all").to_string(), address(""), self.team().is_none());
        let each = teams.into_iter().map(|team| (team.to_string(), address(team.as_str()), self.team() == Some(team)));
        [all].into_iter().chain(each).collect()
    }

    /// "All workflows", or those of which teams.
    pub fn every_workflow(&self) -> Text {
        match self.focus.teams() {
            Teams::All => self.t("report-all-workflows"),
            teams => self.t("report-workflows-of").with("teams", self.teams_in_words(teams)),
        }
    }

    /// "north, south", or the words for every team.
    pub fn teams_in_words(&self, teams: &Teams) -> String {
        match teams {
            Teams::All => self.t("teams-all").to_string(),
            Teams::Only(names) => Vec::from_iter(names.iter().map(TeamName::as_str)).join(", "),
        }
    }
}
