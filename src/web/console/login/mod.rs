//! Signing in and out.

pub mod provider;
mod welcome;

use actix_web::{HttpRequest, http::StatusCode, web};
use askama::Template;
use definition::SignIn;
use serde::Deserialize;

use super::shell::{Form, Page, PageResult, Query, local, see_other, sign_in_cookie, url};
use crate::{
    auth::{self, Account, AuthError, Role},
    web::{App, client_address::client_address},
};

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/login", web::get().to(show)).route("/login", web::post().to(sign_in));
    config.route("/logout", web::get().to(async || see_other("/"))).route("/logout", web::post().to(sign_out));
    config.configure(provider::routes).configure(welcome::routes);
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    username: String,
    password: String,
    next: String,
}

#[derive(Template)]
#[template(path = "login.html")]
struct Login<'a> {
    page: &'a Page,
    settings: &'a SignIn,
    next: &'a str,
}

impl Login<'_> {
    fn address_of(&self, provider: &str) -> String {
        url(&format!("/login/{provider}"), [("next", self.next)])
    }
}

async fn show(page: Page, Query(fields): Query<Fields>, app: web::Data<App>) -> PageResult {
    let (next, settings) = (local(&fields.next), &app.config.sign_in);
    if page.account.is_some() { Ok(see_other(next)) } else { page.show(&Login { page: &page, settings, next }) }
}

pub fn require_passwords(app: &App) -> PageResult<()> {
    if app.config.sign_in.passwords { Ok(()) } else { Err(AuthError::PasswordsOff.into()) }
}

async fn sign_in(mut page: Page, form: Form<Fields>, request: HttpRequest, app: web::Data<App>) -> PageResult {
    let next = local(&form.next);
    require_passwords(&app)?;
    let address = client_address(&app.config.server, &request).map(|it| it.to_string()).unwrap_or_default();
    let error = match auth::sign_in::sign_in(&app.db, &form.username, &form.password, &address).await {
        Ok(credential) => {
            let landing = if next == "/" { home_by_name(&app, &form.username).await? } else { next };
            return Ok(sign_in_cookie(see_other(landing), &app.config, &credential));
        }
        Err(error @ (AuthError::WrongPassword | AuthError::Throttled)) => error,
        Err(error) => return Err(error.into()),
    };
    page.refuse(&form, "password", page.word("auth", error.code()));
    let mut response = page.show(&Login { page: &page, settings: &app.config.sign_in, next })?;
    if matches!(error, AuthError::Throttled) {
        *response.status_mut() = StatusCode::TOO_MANY_REQUESTS;
    }
    Ok(response)
}

async fn home_by_name(app: &App, username: &str) -> PageResult<&'static str> {
    let name = auth::fold_name(username);
    Ok(app.db.run(move |connection| store::accounts::get(connection, &name)).await?.as_ref().map_or("/", home_of))
}

/// Where this person's work is.
fn home_of(account: &Account) -> &'static str {
    match () {
        () if account.has(Role::Operator) => "/",
        () if account.has(Role::Approver) => "/approvals",
        () if account.has(Role::Manager) && !account.has(Role::Admin) => "/reports",
        () => "/",
    }
}

async fn sign_out(page: Page, _: Form, app: web::Data<App>) -> PageResult {
    auth::sign_in::sign_out(&app.db, &page.credential).await?;
    Ok(page.done("/login", page.t("login-signed-out")))
}
