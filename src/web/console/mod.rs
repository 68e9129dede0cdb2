//! The pages that people use. They are rendered on the server and run no script.

mod actions;
pub mod admin;
mod approvals;
pub mod bulk;
pub mod case;
pub mod content;
mod events;
mod inbox;
mod incident;
mod list;
mod login;
mod operation;
pub mod reports;
pub mod shell;
mod workflows;

use actix_web::{middleware::from_fn, web};

use self::shell::{PageError, PageResult};

/// Mount it last: it answers every address that nothing else has claimed.
pub fn routes(config: &mut web::ServiceConfig) {
    let pages = web::scope("")
        .wrap(from_fn(reports::time_requests))
        .wrap(from_fn(shell::frame))
        .configure(login::routes)
        .configure(admin::routes)
        .configure(bulk::routes)
        .configure(reports::routes)
        .configure(inbox::routes)
        .configure(list::routes)
        .configure(events::routes)
        .configure(workflows::routes)
        .configure(approvals::routes)
        .configure(operation::routes)
        // Last, since an action's address matches any word after an operation's.
        .configure(actions::routes)
        .default_service(web::to(async || -> PageResult { Err(PageError::NotFound) }));
    config.configure(shell::assets::routes).service(pages);
}
