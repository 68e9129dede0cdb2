//! Two pieces of data, field by field.

use std::sync::Arc;

use askama::Template;
use definition::Compare;
use intake::{Difference, Differences, differences};
use rules::{PayloadId, WorkflowId};
use serde_json::Value;

use crate::web::{
    App,
    console::{
        case, content,
        shell::{Page, PageResult},
    },
    room::BodyQueue,
};

const LONGEST_NAME: usize = 500;
const LONGEST_VALUE: usize = 2000;
/// Of a longer value, how many bytes are shown before the first that differs.
const LEAD_IN: usize = 100;

#[derive(Template)]
#[template(path = "parts/comparison.html")]
pub struct Comparison<'a> {
    pub page: &'a Page,
    /// Messages for the two columns.
    pub heads: [&'static str; 2],
    /// None if either side was erased.
    pub differences: Option<Differences>,
}

impl askama::filters::HtmlSafe for Comparison<'_> {}

/// Where two events differ in what the workflow compares, leaving the key aside.
pub async fn compare(
    app: &App,
    workflow: &WorkflowId,
    old: Option<Arc<Value>>,
    new: Option<Arc<Value>>,
) -> PageResult<Option<Differences>> {
    let workflow = app.config.workflow_by_id(workflow);
    let (compare, key) =
        workflow.map_or((Compare::AllBut(Vec::new()), Vec::new()), |it| (it.compare.clone(), it.key.clone()));
    let find = move || old.zip(new).map(|(old, new)| differences(&compare, &key, &old, &new));
    Ok(app.room.run(&BodyQueue::Console, true, find).await?)
}

impl<'a> Comparison<'a> {
    /// An operation's data beside that of a conflicting event.
    pub async fn with_later(
        page: &'a Page,
        app: &App,
        workflow: &WorkflowId,
        data: Option<Arc<Value>>,
        event: &PayloadId,
    ) -> PageResult<Self> {
        let later = case::data(app, event).await?;
        let differences = compare(app, workflow, data, later.map(Arc::new)).await?;
        Ok(Self { page, heads: ["compare-original", "compare-later"], differences })
    }

    fn rows(&self) -> Vec<(String, [Option<String>; 2])> {
        // Quotes are shown only where they are the whole difference, or spaces would hide it.
        let row = |Difference { pointer, old, new }: &Difference| {
            let plain = [old, new].map(|side| side.as_ref().map(|value| self.shown(value)));
            let look_alike = plain[0].as_deref().map(str::trim) == plain[1].as_deref().map(str::trim);
            let sides = if look_alike { [old, new].map(|it| it.as_ref().map(Value::to_string)) } else { plain };
            (content::shortened(&content::label(pointer), LONGEST_NAME), around_difference(sides))
        };
        self.differences.iter().flat_map(|it| &it.listed).map(row).collect()
    }

    fn shown(&self, value: &Value) -> String {
        if value.is_null() || value == "" {
            format!("({})", self.page.t("compare-empty"))
        } else {
            content::plain(value)
        }
    }

    fn unshown(&self) -> usize {
        self.differences.as_ref().map_or(0, |it| it.count - it.listed.len())
    }
}

/// Long values are shown from just before they part.
fn around_difference(sides: [Option<String>; 2]) -> [Option<String>; 2] {
    let from = match &sides {
        [Some(old), Some(new)] if old.len().max(new.len()) > LONGEST_VALUE => {
            old.floor_char_boundary(content::common_start(old, new).saturating_sub(LEAD_IN))
        }
        _ => 0,
    };
    let mark = if from > 0 { "…" } else { "" };
    sides.map(|side| side.map(|text| format!("{mark}{}", content::shortened(&text[from..], LONGEST_VALUE))))
}
