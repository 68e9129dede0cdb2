//! Many at once: a preview, a stored job, and its progress. [`engine::worker::bulk`] does the work.

mod approving;
mod candidate;
mod conflicts;
mod examples;
mod preview;
mod progress;
mod results;
mod selection;
mod start;

use actix_web::web;

pub use self::candidate::is_worth_offering;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/bulk", web::get().to(preview::show)).route("/bulk", web::post().to(start::start));
    config.route("/bulk/{job}", web::get().to(progress::show));
    config.route("/bulk/{job}/stop", web::get().to(progress::show));
    config.route("/bulk/{job}/stop", web::post().to(progress::stop));
}
