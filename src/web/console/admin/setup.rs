//! The page behind the one-time link, which makes the first account.

use actix_web::web;
use askama::Template;
use serde::Deserialize;
use strum::VariantArray;

use super::{
    account::{time_zone, time_zone_field},
    problems::{blame, typed_twice},
};
use crate::{
    auth::{AuthError, Preferences, Role, accounts::NewAccount, setup},
    web::{
        App,
        console::shell::{Form, Page, PageResult, Query, sign_in_cookie},
    },
};

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/setup", web::get().to(show)).route("/setup", web::post().to(complete));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    token: String,
    name: String,
    email: String,
    password: String,
    again: String,
    time_zone: String,
}

#[derive(Template)]
#[template(path = "admin/setup.html")]
struct Setup<'a> {
    page: &'a Page,
    token: &'a str,
    asks_password: bool,
}

async fn require_open(app: &App, token: &str) -> PageResult<()> {
    if setup::is_open(&app.db, token).await? { Ok(()) } else { Err(AuthError::SpentLink.into()) }
}

async fn show(page: Page, Query(fields): Query<Fields>, app: web::Data<App>) -> PageResult {
    require_open(&app, &fields.token).await?;
    page.show(&Setup { page: &page, token: &fields.token, asks_password: app.config.sign_in.passwords })
}

async fn complete(mut page: Page, form: Form<Fields>, app: web::Data<App>) -> PageResult {
    require_open(&app, &form.token).await?;
    let asks_password = app.config.sign_in.passwords;
    let new = NewAccount {
        teams: rules::Teams::All,
        name: form.name.clone(),
        email: form.email.clone(),
        // Whoever is alone in an installation must be able to do everything.
        roles: Role::VARIANTS.to_vec(),
        password: asks_password.then(|| form.password.clone()),
        preferences: Preferences { time_zone: Some(time_zone(&form.time_zone)?), ..Preferences::default() },
    };
    if typed_twice(&mut page, &form, &form.password, &form.again) {
        match setup::complete(&app.db, &form.token, new).await {
            Ok(sign_in) => {
                let done = match asks_password {
                    true => page.done("/people", page.t("setup-done")),
                    false => page.done("/account", page.t("setup-connect-next")),
                };
                return Ok(sign_in_cookie(done, &app.config, &sign_in));
            }
            Err(error) => blame(&mut page, &form, error)?,
        }
    }
    page.show(&Setup { page: &page, token: &form.token, asks_password })
}
