//! API tokens, for admins.

use actix_web::web;
use askama::Template;
use serde::Deserialize;
use strum::VariantArray;

use super::{confirm::Confirm, problems::blame};
use crate::{
    auth::{
        self, Credential, Role,
        tokens::{self, Scope, Token},
    },
    web::{
        App,
        console::shell::{Form, Page, PageError, PageResult, Viewer},
    },
};

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/people/tokens", web::get().to(list)).route("/people/tokens", web::post().to(add));
    config.route("/people/tokens/{name}/revoke", web::get().to(ask_revoke));
    config.route("/people/tokens/{name}/revoke", web::post().to(revoke));
}

#[derive(Deserialize)]
struct Fields {
    name: String,
    scope: Scope,
}

#[derive(Template)]
#[template(path = "admin/tokens.html")]
struct Tokens<'a> {
    page: &'a Page,
    tokens: Vec<Token>,
    /// The token that was just made. It appears only in this answer.
    made: Option<Credential>,
}

async fn show(page: &Page, app: &App, made: Option<Credential>) -> PageResult {
    let mut tokens = tokens::list(&app.db).await?;
    tokens.sort_by_key(|token| token.revoked_at.is_some());
    let shown = Tokens { page, tokens, made };
    if shown.made.is_some() { page.show_result(&shown) } else { page.show(&shown) }
}

async fn list(viewer: Viewer, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    show(&viewer, &app, None).await
}

async fn add(mut viewer: Viewer, form: Form<Fields>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    match tokens::add(&app.db, &form.name, form.scope, &viewer.me.actor()).await {
        Ok(made) => return show(&viewer, &app, Some(made)).await,
        Err(error) => blame(&mut viewer, &form, error)?,
    }
    show(&viewer, &app, None).await
}

async fn ask_revoke(viewer: Viewer, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    let name = auth::fold_name(&name);
    let name = name.as_str();
    if !tokens::list(&app.db).await?.iter().any(|token| token.name == name) {
        return Err(PageError::NotFound);
    }
    // A name is never used again, so the address says which token the form saw.
    Confirm {
        page: &viewer,
        key: "token-revoke",
        name,
        back: "/people/tokens",
        seen: String::new(),
        asks_why: false,
        is_grave: true,
    }
    .show()
}

async fn revoke(viewer: Viewer, _: Form, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    tokens::revoke(&app.db, &name, &viewer.me.actor()).await?;
    Ok(viewer.done("/people/tokens", viewer.t("token-revoke-done").with("name", auth::fold_name(&name))))
}
