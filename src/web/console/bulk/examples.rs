//! Links to the first few operations of a group.

use askama::Template;
use engine::door::Snapshot;
use rules::OperationId;

use crate::web::console::{case, shell::Page};

/// How many operations of a group are named.
pub(super) const EXAMPLES: usize = 12;

/// Links to the first few operations of a group.
#[derive(Template)]
#[template(path = "bulk/examples.html")]
pub(super) struct Examples<'a> {
    pub page: &'a Page,
    pub count: usize,
    pub named: Vec<(OperationId, String)>,
}

impl askama::filters::HtmlSafe for Examples<'_> {}

impl<'a> Examples<'a> {
    pub(super) fn new<'s>(page: &'a Page, count: usize, first: impl IntoIterator<Item = &'s Snapshot>) -> Self {
        let name = |it: &Snapshot| (it.operation.id.clone(), case::title(page, &it.operation));
        Self { page, count, named: first.into_iter().take(EXAMPLES).map(name).collect() }
    }
}
