//! Many at once: a preview, a stored job, and its progress. [`engine::worker::bulk`] does the work.

mod preview;
mod progress;

use actix_web::web;
use askama::Template;
use engine::door::Snapshot;
use rules::OperationId;

use super::{case, shell::Page};

/// How many operations of a group are named.
const EXAMPLES: usize = 12;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/bulk", web::get().to(preview::show)).route("/bulk", web::post().to(preview::start));
    config.route("/bulk/{job}", web::get().to(progress::show));
    config.route("/bulk/{job}/stop", web::get().to(progress::show));
    config.route("/bulk/{job}/stop", web::post().to(progress::stop));
}

/// Links to the first few operations of a group.
#[derive(Template)]
#[template(path = "bulk/examples.html")]
struct Examples<'a> {
    page: &'a Page,
    count: usize,
    named: Vec<(OperationId, String)>,
}

impl askama::filters::HtmlSafe for Examples<'_> {}

impl<'a> Examples<'a> {
    fn new<'s>(page: &'a Page, count: usize, first: impl IntoIterator<Item = &'s Snapshot>) -> Self {
        let name = |it: &Snapshot| (it.operation.id.clone(), case::title(page, &it.operation));
        Self { page, count, named: first.into_iter().take(EXAMPLES).map(name).collect() }
    }
}
