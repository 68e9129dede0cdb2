//! The page behind an invitation or a reset. Opening it changes nothing.

use actix_web::web;
use askama::Template;
use definition::SignIn;
use serde::Deserialize;
use store::accounts::links::Link;

use super::{home_by_name, provider::accept_address};
use crate::{
    auth::{Credential, links},
    web::{
        App,
        console::{
            admin::{blame, typed_twice},
            shell::{Form, Page, PageResult, Query, see_other, sign_in_cookie},
        },
    },
};

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/welcome", web::get().to(show)).route("/welcome", web::post().to(accept));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    token: String,
    password: String,
    again: String,
}

#[derive(Template)]
#[template(path = "welcome.html")]
struct Welcome<'a> {
    page: &'a Page,
    settings: &'a SignIn,
    link: Link,
    token: &'a str,
}

async fn show(page: Page, Query(fields): Query<Fields>, app: web::Data<App>) -> PageResult {
    let link = links::look_at(&app.db, &Credential::presented(&fields.token)).await?;
    page.show(&Welcome { page: &page, settings: &app.config.sign_in, link, token: &fields.token })
}

async fn accept(mut page: Page, form: Form<Fields>, app: web::Data<App>) -> PageResult {
    let (token, settings) = (Credential::presented(&form.token), &app.config.sign_in);
    let link = links::look_at(&app.db, &token).await?;
    let home = home_by_name(&app, &link.account).await?;
    if !settings.passwords {
        return Ok(sign_in_cookie(see_other(home), &app.config, &links::rescue(&app.db, token).await?));
    }
    if typed_twice(&mut page, &form, &form.password, &form.again) {
        match links::choose_password(&app.db, token, &form.password).await {
            Ok(sign_in) => {
                let done = page.done(home, page.t("welcome-done").with("name", &link.account));
                return Ok(sign_in_cookie(done, &app.config, &sign_in));
            }
            Err(error) => blame(&mut page, &form, error)?,
        }
    }
    page.show(&Welcome { page: &page, settings, link, token: &form.token })
}
