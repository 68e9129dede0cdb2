//! Reports and exports.

mod chart;
mod effort;
mod evidence;
mod exports;
mod filter;
mod overview;
mod remedy;
mod rows;
pub mod sheet;

use actix_web::web;

pub use self::effort::time_requests;

pub fn routes(config: &mut web::ServiceConfig) {
    config
        .route("/reports", web::get().to(overview::show))
        .route("/reports/definitions", web::get().to(overview::definitions))
        .route("/reports/rows", web::get().to(rows::show))
        .route("/reports/rows.csv", web::get().to(rows::download))
        .route("/reports/{table}.csv", web::get().to(exports::table))
        .route("/operations.csv", web::get().to(exports::operations))
        .route("/operations/{id}/evidence", web::get().to(evidence::show))
        .route("/operations/{id}/evidence.json", web::get().to(evidence::download))
        .service(web::resource("/operations/{id}/time").get(effort::show).post(effort::change));
}
