//! The pages about the installation rather than one operation: destinations, the audit trail, people and tokens.

mod account;
mod audit;
mod configuration;
mod confirm;
mod destinations;
mod people;
mod problems;
mod restore;
mod setup;
mod status;
mod team_choice;
mod tokens;

use actix_web::web;

pub(super) use confirm::checked_note;
pub(super) use destinations::protection_of;
pub(super) use problems::{blame, typed_twice};

pub fn routes(config: &mut web::ServiceConfig) {
    config.configure(account::routes).configure(audit::routes).configure(destinations::routes);
    config.configure(configuration::routes);
    config.configure(people::routes).configure(restore::routes).configure(setup::routes).configure(tokens::routes);
    config.configure(status::routes);
}
