//! Ending the caution that follows a restore from backup before its time.

use actix_web::web;
use store::oversight;

use super::confirm::{Confirm, Why, checked_note};
use crate::{
    auth::Role,
    web::{
        App,
        console::shell::{Form, PageError, PageResult, Viewer},
    },
};

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/after-restore/end", web::get().to(ask)).route("/after-restore/end", web::post().to(end));
}

fn confirm(viewer: &Viewer) -> PageResult {
    let window = viewer.outlook.restore_window.ok_or_else(|| PageError::Conflict(viewer.t("restore-end-already")))?;
    let (name, seen) = (&viewer.time(&window.until).to_string(), window.until.to_rfc3339());
    Confirm { page: viewer, key: "restore-end", name, back: "/", seen, asks_why: true, is_grave: true }.show()
}

async fn ask(viewer: Viewer) -> PageResult {
    viewer.require(&[Role::Admin])?;
    viewer.require_whole()?;
    confirm(&viewer)
}

async fn end(mut viewer: Viewer, why: Form<Why>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    viewer.require_whole()?;
    if viewer.outlook.restore_window.is_some_and(|window| why.seen_state.is_stale(&window.until.to_rfc3339())) {
        let changed = viewer.t("stale-restore");
        viewer.refuse_stale(&why, changed);
        return confirm(&viewer);
    }
    let (by, note) = (viewer.me.actor(), checked_note(&why.note)?);
    match app.db.run(move |connection| oversight::end_restore_window(connection, &by, note)).await? {
        true => Ok(viewer.done("/", viewer.t("restore-end-done"))),
        false => Err(PageError::Conflict(viewer.t("restore-end-already"))),
    }
}
