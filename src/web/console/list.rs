//! The list of operations, with its filters and its page in the URL.

use super::bulk::is_worth_offering;
use actix_web::web;
use askama::Template;
use rules::{OperationState, Reason};
use serde::Deserialize;
use std::sync::Arc;
use store::bulk::BulkAction;
use store::{
    DbError,
    listing::{COUNT_CAP, Count, Criteria, Cursor, Filter, Matcher, NEEDS_PERSON, NOBODY, UNRESOLVED},
    reports::at_one_moment,
};
use strum::VariantArray;

use super::{
    case::Case,
    shell::{Page, PageResult, Query, Viewer},
};
use crate::{auth::Role, web::App};

const ROWS_A_PAGE: usize = 50;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/operations", web::get().to(show));
}

#[derive(Deserialize)]
pub struct Paging {
    cursor: Option<String>,
}

impl Paging {
    pub fn cursor(&self) -> PageResult<Option<Cursor>> {
        Ok(self.cursor.as_deref().filter(|text| !text.is_empty()).map(str::parse).transpose()?)
    }
}

struct Tab {
    /// Empty for every state.
    state: &'static str,
    query: String,
    count: Count,
    is_current: bool,
}

/// A drop-down filter.
struct Menu {
    name: &'static str,
    chosen: String,
    options: Vec<(String, String)>,
}

impl Menu {
    /// A value from a link stays chosen even if it is no longer on offer.
    fn new(name: &'static str, chosen: &str, options: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut options: Vec<_> = options.into_iter().collect();
        if !chosen.is_empty() && options.iter().all(|(value, _)| value != chosen) {
            options.push(named(chosen));
        }
        Self { name, chosen: chosen.to_owned(), options }
    }

    fn is_chosen(&self, value: &str) -> bool {
        self.chosen == value
    }
}

fn named(name: impl ToString) -> (String, String) {
    (name.to_string(), name.to_string())
}

#[derive(Template)]
#[template(path = "list.html")]
struct ListPage<'a> {
    page: &'a Page,
    criteria: &'a Criteria,
    query: String,
    tabs: Vec<Tab>,
    menus: [Menu; 4],
    cases: Vec<Case<'a>>,
    is_first_page: bool,
    next: Option<Cursor>,
    is_cut_short: bool,
}

impl ListPage<'_> {
    fn offers_bulk(&self) -> bool {
        !self.bulk_actions().is_empty() && self.cases.iter().any(|case| !case.status.state.is_finished())
    }

    /// Those that suit some case on this page.
    fn bulk_actions(&self) -> Vec<BulkAction> {
        let suits = |action: &BulkAction| {
            self.page.has(action.role()) && self.cases.iter().any(|case| is_worth_offering(*case, *action))
        };
        BulkAction::VARIANTS.iter().copied().filter(suits).collect()
    }

    fn is_narrowed(&self) -> bool {
        *self.criteria
            != Criteria { state: self.criteria.state.clone(), q: self.criteria.q.clone(), ..Criteria::default() }
    }

    /// A bulk action on "all" is about those that are unresolved, unless a state was chosen.
    fn bulk_query(&self) -> String {
        let state = Some(self.criteria.state.as_str()).filter(|state| !state.is_empty()).unwrap_or(UNRESOLVED);
        Criteria { state: state.to_owned(), ..self.criteria.clone() }.to_query()
    }

    /// A link from a report may give a time, which a date input would drop.
    fn date_input(&self, value: &str) -> &'static str {
        if value.is_empty() || value.parse::<chrono::NaiveDate>().is_ok() { "date" } else { "text" }
    }
}

async fn show(
    viewer: Viewer,
    Query(criteria): Query<Criteria>,
    paging: Query<Paging>,
    app: web::Data<App>,
) -> PageResult {
    let (filter, after) = (criteria.filter(&app.config.workflow_ids(), viewer.zone)?, paging.0.cursor()?);
    let is_first_page = after.is_none();
    let groups = ["", UNRESOLVED].into_iter().chain((criteria.state == NEEDS_PERSON).then_some(NEEDS_PERSON));
    let mut tabs: Vec<(Tab, Filter)> = Vec::new();
    for state in groups.chain(OperationState::VARIANTS.iter().map(|state| state.as_str())) {
        let own = Criteria { state: state.to_owned(), ..criteria.clone() };
        let its_filter = own.filter(&app.config.workflow_ids(), viewer.zone)?;
        let is_current = its_filter.states == filter.states;
        tabs.push((Tab { state, query: own.to_query(), count: Count::default(), is_current }, its_filter));
    }
    let focus = viewer.focus.clone();
    let matcher = Arc::new(app.db.run(move |connection| Matcher::new(connection, &focus, &filter)).await?);
    let (is_cut_short, same) = (matcher.is_cut_short(), matcher.clone());
    let counted = app.db.run(move |connection| {
        let counted = tabs
            .into_iter()
            .map(|(tab, its)| Ok(Tab { count: same.count(connection, &its.states, COUNT_CAP)?, ..tab }));
        counted.collect::<Result<Vec<_>, DbError>>()
    });
    let read = app.db.run(move |connection| {
        let listed = at_one_moment(connection, |connection| matcher.page(connection, after.as_ref(), ROWS_A_PAGE))?;
        Ok((listed, store::accounts::all(connection)?))
    });
    let (mut tabs, (listed, mut accounts)) = tokio::try_join!(counted, read)?;
    accounts.retain(|account| account.teams.meet(viewer.focus.teams()));
    tabs.retain(|tab| tab.is_current || tab.state.is_empty() || tab.count.at_least > 0);
    let snapshots = app.door.read_many(&viewer.reach, listed.ids).await?;
    let reasons = Reason::VARIANTS.iter().map(|it| (it.to_string(), viewer.word("reason", it).to_string()));
    let nobody = (NOBODY.to_owned(), viewer.t("case-unowned").to_string());
    viewer.show(&ListPage {
        page: &viewer,
        criteria: &criteria,
        query: criteria.to_query(),
        tabs,
        menus: [
            Menu::new("workflow", &criteria.workflow, app.workflows(&viewer.focus).iter().map(|it| named(&it.name))),
            Menu::new("reason", &criteria.reason, reasons),
            Menu::new("owner", &criteria.owner, [nobody].into_iter().chain(accounts.iter().map(|it| named(&it.name)))),
            Menu::new(
                "destination",
                &criteria.destination,
                app.destinations(&viewer.focus).iter().map(|(name, _)| named(name)),
            ),
        ],
        cases: Case::each(&viewer, &app.config, &snapshots),
        is_first_page,
        next: listed.next,
        is_cut_short,
    })
}
