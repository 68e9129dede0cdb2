//! A stage's items: a few on the operation's page, and all on pages of their own.

use std::collections::HashSet;

use actix_web::web;
use askama::Template;
use engine::door::Snapshot;
use messages::Text;
use rules::{OperationState, Stage, StageState};
use serde::Deserialize;
use store::parts::{self, StoredItem};

use crate::web::{
    App,
    console::{
        case::{self, Case, Explained},
        content::shortened,
        shell::{Badge, Page, PageError, PageResult, Query, Viewer},
    },
};

const ROWS_A_PAGE: usize = 100;
const LONGEST_WORDS: usize = 160;

pub struct ItemRow {
    item: StoredItem,
    pub part: Option<Snapshot>,
}

impl ItemRow {
    /// What waits for a person comes first, and what is over last.
    fn rank(&self) -> u8 {
        match self.part.as_ref().map(|part| part.status.state) {
            Some(state) if state.needs_person() => 0,
            Some(OperationState::AwaitingApproval | OperationState::Reconciling) => 1,
            _ => 2,
        }
    }

    fn is_dropped(&self) -> bool {
        self.item.part.is_none() && self.part.is_some()
    }
}

/// Those of the latest listing, and then those that were sent before a correction took them out.
pub async fn rows_of(app: &App, reach: &store::Reach, snapshot: &Snapshot, stage: &Stage) -> PageResult<Vec<ItemRow>> {
    let mut rows: Vec<_> =
        app.door.read_items(stage).await?.into_iter().map(|(item, part)| ItemRow { item, part }).collect();
    if stage.parts.as_ref().is_some_and(|parts| parts.listing > 1) {
        let lead = snapshot.operation.clone();
        let mut others = app.db.run(move |connection| parts::led_by(connection, &lead)).await?;
        let listed: HashSet<_> = rows.iter().filter_map(|row| row.item.part.clone()).collect();
        others.retain(|id| !listed.contains(id));
        let was_tried =
            |it: &Snapshot| it.operation.stages.iter().any(|it| it.name == stage.name && !it.attempts.is_empty());
        for part in app.door.read_many(reach, others).await?.into_iter().filter(was_tried) {
            let key = part.operation.key.iter().flatten().next_back().cloned().unwrap_or_default();
            rows.push(ItemRow { item: StoredItem { key, part: None, left_out_by: None }, part: Some(part) });
        }
    }
    rows.sort_by_key(ItemRow::rank);
    Ok(rows)
}

#[derive(Template)]
#[template(path = "operation/item_table.html")]
pub struct ItemTable<'a> {
    pub page: &'a Page,
    pub case: Case<'a>,
    pub rows: &'a [ItemRow],
}

impl askama::filters::HtmlSafe for ItemTable<'_> {}

impl<'a> ItemTable<'a> {
    fn part(&self, row: &'a ItemRow) -> Option<Case<'a>> {
        row.part.as_ref().map(|part| Case::new(self.case.viewer, self.case.config, part))
    }

    fn label(&self, row: &ItemRow) -> String {
        let shared = row.part.as_ref().filter(|it| it.operation.part.as_ref().is_some_and(|part| part.is_shared));
        let key = shared.and_then(|it| it.operation.key.as_ref()?.first()).unwrap_or(&row.item.key);
        if key.is_empty() { self.page.t("item-unnamed").to_string() } else { key.clone() }
    }

    fn badge(&self, part: &Case) -> Badge {
        match part.stage(0).state(part.now()) {
            StageState::Pending | StageState::AwaitingApproval if part.operation.cancelled => {
                self.page.badge_saying("closed", self.page.t("stage-never-sent"))
            }
            state => self.page.badge(state),
        }
    }

    fn last_words(&self, part: &Case) -> Option<String> {
        part.stage(0).sends().next_back()?.detail.as_deref().map(|words| shortened(words, LONGEST_WORDS))
    }

    /// The next step, if it is a person's.
    fn shortcut(&self, part: &Case) -> Option<(String, Text)> {
        let waits = part.status.state.needs_person() || part.status.state == OperationState::AwaitingApproval;
        let best = waits.then(|| part.story())?.buttons.into_iter().next();
        Some(best.map_or_else(|| (part.path(), self.page.t("inbox-open")), |it| (it.path, it.label)))
    }

    fn left_out_by(&self, row: &'a ItemRow) -> Option<Explained<'a>> {
        row.item.left_out_by.as_ref().map(|judgement| Explained { page: self.page, judgement, is_of_event: false })
    }
}

/// "4 of 6 confirmed."
pub fn summary(page: &Page, stage: &Stage) -> Vec<Text> {
    let Some(parts) = stage.parts.as_ref().filter(|_| stage.shape.for_each) else { return Vec::new() };
    let done = match parts.total {
        0 => (parts.left_out == 0).then(|| page.t("items-none")),
        total => Some(page.t("items-done").with("done", parts.done()).with("total", total)),
    };
    let others = [("items-skipped", parts.skipped()), ("items-left-out", parts.left_out)];
    done.into_iter()
        .chain(others.into_iter().filter(|it| it.1 > 0).map(|(key, count)| page.t(key).with("count", count)))
        .collect()
}

#[derive(Template)]
#[template(path = "operation/items.html")]
struct ItemsPage<'a> {
    page: &'a Page,
    case: Case<'a>,
    at: usize,
    table: ItemTable<'a>,
    summary: Vec<Text>,
    offers_bulk: bool,
    number: usize,
    has_more: bool,
}

#[derive(Deserialize)]
pub struct Paging {
    page: Option<usize>,
}

pub async fn show(
    viewer: Viewer,
    path: web::Path<(String, String)>,
    Query(paging): Query<Paging>,
    app: web::Data<App>,
) -> PageResult {
    let snapshot = case::read(&app, &viewer, &path.0).await?;
    let (case, at) = (Case::new(&viewer, &app.config, &snapshot), snapshot.operation.stage_index(&path.1));
    let at = at.ok_or(PageError::NotFound)?;
    let (rows, number) =
        (rows_of(&app, &viewer.reach, &snapshot, case.stage(at)).await?, paging.page.unwrap_or(1).max(1));
    let mut pages = rows.chunks(ROWS_A_PAGE).skip(number - 1);
    viewer.show(&ItemsPage {
        page: &viewer,
        case,
        at,
        table: ItemTable { page: &viewer, case, rows: pages.next().unwrap_or_default() },
        summary: summary(&viewer, case.stage(at)),
        offers_bulk: viewer.has(crate::auth::Role::Operator) && rows.first().is_some_and(|row| row.rank() == 0),
        number,
        has_more: pages.next().is_some(),
    })
}
