//! Showing what is wrong with an account or a token at the field that caused it.

use crate::{
    auth::AuthError,
    web::console::shell::{Form, Page, PageResult},
};

/// Shows `error` at the field that caused it. One that no field caused is passed on.
pub fn blame<T>(page: &mut Page, form: &Form<T>, error: AuthError) -> PageResult<()> {
    let field = match error {
        AuthError::BadName | AuthError::ReservedName | AuthError::NameTaken => "name",
        AuthError::BadEmail => "email",
        AuthError::BeyondOwnTeams => "team",
        AuthError::NoRole | AuthError::LastAdmin | AuthError::RolesFollowFile => "role",
        AuthError::ShortPassword | AuthError::LongPassword => "password",
        AuthError::Throttled => "current",
        _ => return Err(error.into()),
    };
    page.refuse(form, field, page.word("auth", error.code()));
    Ok(())
}

/// Whether a new password was typed the same way twice. If not, the page says so.
pub fn typed_twice<T>(page: &mut Page, form: &Form<T>, password: &str, again: &str) -> bool {
    if password != again {
        page.refuse(form, "again", page.t("account-passwords-differ"));
    }
    password == again
}
