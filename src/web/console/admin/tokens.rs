//! API tokens, for admins.

use actix_web::web;
use askama::Template;
use serde::Deserialize;
use strum::VariantArray;

use super::{
    confirm::Confirm,
    problems::blame,
    team_choice::{chosen_teams, team_choice},
};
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
    #[serde(default)]
    team: Vec<String>,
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
    tokens.retain(|it| page.reach.teams().cover(&it.teams) && it.teams.meet(page.focus.teams()));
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
    let Ok(teams) = chosen_teams(&mut viewer, &form, &form.team) else { return show(&viewer, &app, None).await };
    let teams = teams.unwrap_or_else(|| viewer.me.teams.clone());
    match tokens::add(&app.db, &form.name, form.scope, teams, &viewer.me.actor()).await {
        Ok(made) => return show(&viewer, &app, Some(made)).await,
        Err(error) => blame(&mut viewer, &form, error)?,
    }
    show(&viewer, &app, None).await
}

/// The token that an address names, for an admin who manages it.
async fn find(viewer: &Viewer, app: &App, name: &str) -> PageResult<Token> {
    viewer.require(&[Role::Admin])?;
    let (name, mut tokens) = (auth::fold_name(name), tokens::list(&app.db).await?.into_iter());
    tokens.find(|it| it.name == name.as_str() && viewer.me.teams.cover(&it.teams)).ok_or(PageError::NotFound)
}

async fn ask_revoke(viewer: Viewer, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    let name = &find(&viewer, &app, &name).await?.name;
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
    let name = find(&viewer, &app, &name).await?.name;
    tokens::revoke(&app.db, &name, &viewer.me.actor()).await?;
    Ok(viewer.done("/people/tokens", viewer.t("token-revoke-done").with("name", name)))
}
