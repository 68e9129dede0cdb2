//! The checkboxes with which an admin gives an account or a token its teams.

use std::collections::BTreeSet;

use askama::Template;
use rules::{TeamName, Teams};

use crate::web::console::shell::{Form, Page};

/// The value of the box for every team.
const EVERY: &str = "*";

#[derive(Template)]
#[template(path = "admin/teams.html")]
pub(super) struct TeamChoice<'a> {
    page: &'a Page,
    offered: BTreeSet<&'a TeamName>,
    /// None for a new one, unless there is only one thing that it could get.
    held: Option<&'a Teams>,
}

impl askama::filters::HtmlSafe for TeamChoice<'_> {}

pub(super) fn team_choice<'a>(page: &'a Page, held: Option<&'a Teams>) -> TeamChoice<'a> {
    let offered = page.reach.known_teams().into_iter().chain(held.into_iter().flat_map(Teams::names)).collect();
    TeamChoice { page, offered, held: held.or(page.team().map(|_| page.focus.teams())) }
}

impl TeamChoice<'_> {
    fn holds(&self, team: &TeamName) -> bool {
        self.held.is_some_and(|held| held.names().any(|name| name == team))
    }

    fn holds_all(&self) -> bool {
        self.held == Some(&Teams::All)
    }
}

/// The problem is on the page.
pub(super) struct Unclear;

/// None if the form had no such boxes, as a script's may not. An empty value only says that it had them.
pub(super) fn chosen_teams<T>(page: &mut Page, form: &Form<T>, values: &[String]) -> Result<Option<Teams>, Unclear> {
    let ticked: Vec<_> = values.iter().map(|value| value.trim()).filter(|value| !value.is_empty()).collect();
    let chosen = match ticked[..] {
        [] if values.is_empty() => return Ok(None),
        [] => None,
        [EVERY] => Some(Teams::All),
        _ => ticked.iter().map(|name| name.parse().ok()).collect(),
    };
    if chosen.is_none() {
        page.refuse(form, "team", page.t("teams-unclear"));
    }
    chosen.map(Some).ok_or(Unclear)
}
