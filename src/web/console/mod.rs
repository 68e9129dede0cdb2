//! The pages that people use. They are rendered on the server and run no script.

pub mod admin;
pub mod bulk;
mod login;
pub mod reports;
pub mod shell;

use actix_web::{middleware::from_fn, web};

use self::shell::{PageError, PageResult};

/// Mount it last: it answers every address that nothing else has claimed.
pub fn routes(config: &mut web::ServiceConfig) {
    let pages = web::scope("")
        .wrap(from_fn(shell::frame))
        .configure(login::routes)
        .configure(admin::routes)
        .configure(bulk::routes)
        .configure(reports::routes)
        .default_service(web::to(async || -> PageResult { Err(PageError::NotFound) }));
    config.configure(shell::assets::routes).service(pages);
}
