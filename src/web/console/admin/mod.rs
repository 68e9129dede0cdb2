//! The pages about the installation rather than one operation: destinations, the audit trail, people and tokens.

mod account;
mod audit;
mod configuration;
mod confirm;
mod destinations;
mod people;
mod restore;
mod setup;
mod tokens;

use actix_web::web;

use super::shell::{Form, Page, PageResult};
use crate::auth::AuthError;

pub(super) use confirm::checked_note;

pub fn routes(config: &mut web::ServiceConfig) {
    config.configure(account::routes).configure(audit::routes).configure(destinations::routes);
    config.configure(configuration::routes);
    config.configure(people::routes).configure(restore::routes).configure(setup::routes).configure(tokens::routes);
}

/// Shows `error` at the field that caused it. One that no field caused is passed on.
fn blame<T>(page: &mut Page, form: &Form<T>, error: AuthError) -> PageResult<()> {
    let field = match error {
        AuthError::BadName | AuthError::ReservedName | AuthError::NameTaken => "name",
        AuthError::BadEmail => "email",
        AuthError::NoRole | AuthError::LastAdmin => "role",
        AuthError::ShortPassword | AuthError::LongPassword => "password",
        AuthError::Throttled => "current",
        _ => return Err(error.into()),
    };
    page.refuse(form, field, page.word("auth", error.code()));
    Ok(())
}

/// Whether a new password was typed the same way twice. If not, the page says so.
fn typed_twice<T>(page: &mut Page, form: &Form<T>, password: &str, again: &str) -> bool {
    if password != again {
        page.refuse(form, "again", page.t("account-passwords-differ"));
    }
    password == again
}
