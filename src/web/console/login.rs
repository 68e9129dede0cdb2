//! Signing in and out.

use actix_web::{HttpRequest, http::StatusCode, web};
use askama::Template;
use serde::Deserialize;

use super::shell::{Form, Page, PageResult, Query, see_other, sign_in_cookie};
use crate::{
    auth::{self, AuthError, Role},
    web::App,
};

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/login", web::get().to(show)).route("/login", web::post().to(sign_in));
    config.route("/logout", web::get().to(async || see_other("/"))).route("/logout", web::post().to(sign_out));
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
    next: &'a str,
}

async fn show(page: Page, Query(fields): Query<Fields>) -> PageResult {
    let next = local(&fields.next);
    if page.account.is_some() { Ok(see_other(next)) } else { page.show(&Login { page: &page, next }) }
}

async fn sign_in(mut page: Page, form: Form<Fields>, request: HttpRequest, app: web::Data<App>) -> PageResult {
    let next = local(&form.next);
    let address = request.peer_addr().map(|peer| peer.ip().to_string()).unwrap_or_default();
    let error = match auth::sign_in::sign_in(&app.db, &form.username, &form.password, &address).await {
        Ok(credential) => {
            let landing = if next == "/" { home_of(&app, &form.username).await? } else { next };
            return Ok(sign_in_cookie(see_other(landing), &app.config, &credential));
        }
        Err(error @ (AuthError::WrongPassword | AuthError::Throttled)) => error,
        Err(error) => return Err(error.into()),
    };
    page.refuse(&form, "password", page.word("auth", error.code()));
    let mut response = page.show(&Login { page: &page, next })?;
    if matches!(error, AuthError::Throttled) {
        *response.status_mut() = StatusCode::TOO_MANY_REQUESTS;
    }
    Ok(response)
}

/// Where this person's work is.
async fn home_of(app: &App, username: &str) -> PageResult<&'static str> {
    let name = auth::fold_name(username);
    let account = app.db.run(move |connection| store::accounts::get(connection, &name)).await?;
    let has = |role| account.as_ref().is_some_and(|account| account.has(role));
    Ok(match () {
        () if has(Role::Operator) => "/",
        () if has(Role::Approver) => "/approvals",
        () if has(Role::Manager) && !has(Role::Admin) => "/reports",
        () => "/",
    })
}

async fn sign_out(page: Page, _: Form, app: web::Data<App>) -> PageResult {
    auth::sign_in::sign_out(&app.db, &page.credential).await?;
    Ok(page.done("/login", page.t("login-signed-out")))
}

/// `next` if it is a path of ours. Browsers read `//` and `/\` as another host, and skip tabs and line ends.
fn local(next: &str) -> &str {
    let plain = next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if plain && next.starts_with('/') && !next.starts_with("//") { next } else { "/" }
}
