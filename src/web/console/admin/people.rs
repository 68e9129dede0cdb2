//! Accounts, for admins: inviting people, their roles and links, and disabling them.

use actix_web::web;
use askama::Template;
use messages::Text;
use serde::Deserialize;
use strum::VariantArray;

use super::{
    confirm::{Confirm, Seen, Why},
    problems::blame,
    team_choice::{chosen_teams, team_choice},
};
use crate::{
    auth::{
        self, Account, AuthError, Preferences, Role,
        accounts::{self, Changes, NewAccount, WaysIn},
        links,
    },
    web::{
        App,
        console::{
            login::require_passwords,
            shell::{Form, Page, PageError, PageResult, Viewer},
        },
    },
};

pub fn routes(config: &mut web::ServiceConfig) {
    config
        .route("/people", web::get().to(list))
        .service(web::resource("/people/new").get(ask_new).post(add))
        .service(web::resource("/people/accounts/{name}").get(show).post(change))
        .service(web::resource("/people/accounts/{name}/password").get(ask_reset).post(reset))
        .service(web::resource("/people/accounts/{name}/disable").get(ask_disable).post(disable))
        .service(web::resource("/people/accounts/{name}/enable").get(ask_enable).post(enable));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    name: String,
    email: String,
    role: Vec<Role>,
    team: Vec<String>,
    seen_state: Seen,
    /// No page asks for it. A script may set one in place of making a link.
    password: String,
}

#[derive(Template)]
#[template(path = "admin/people.html")]
struct People<'a> {
    page: &'a Page,
    accounts: Vec<Account>,
}

#[derive(Template)]
#[template(path = "admin/new_person.html")]
struct NewPerson<'a> {
    page: &'a Page,
}

#[derive(Template)]
#[template(path = "admin/person.html")]
struct Person<'a> {
    page: &'a Page,
    app: &'a App,
    account: &'a Account,
    ways_in: WaysIn,
}

#[derive(Template)]
#[template(path = "admin/link.html")]
struct ShownLink<'a> {
    page: &'a Page,
    account: &'a Account,
    address: String,
}

/// "Password, Google". Only those that work with today's settings.
pub(super) fn ways_in_words(page: &Page, app: &App, ways_in: &WaysIn) -> String {
    let settings = &app.config.sign_in;
    let password = (ways_in.has_password && settings.passwords).then(|| page.t("login-password").to_string());
    let connected = settings.providers.iter().filter(|it| ways_in.identities.iter().any(|own| own.issuer == it.issuer));
    let words: Vec<_> = password.into_iter().chain(connected.map(|provider| provider.label.clone())).collect();
    if words.is_empty() { page.t("ways-in-none").to_string() } else { words.join(", ") }
}

/// A checkbox for each role, with what it allows.
#[derive(Template)]
#[template(path = "admin/roles.html")]
struct Roles<'a> {
    page: &'a Page,
    held: &'a [Role],
}

impl askama::filters::HtmlSafe for Roles<'_> {}

fn roles<'a>(page: &'a Page, held: &'a [Role]) -> Roles<'a> {
    Roles { page, held }
}

async fn list(viewer: Viewer, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    let mut accounts = accounts::list(&app.db).await?;
    accounts.retain(|it| viewer.reach.teams().cover(&it.teams) && it.teams.meet(viewer.focus.teams()));
    accounts.sort_by_key(|account| !account.is_active());
    viewer.show(&People { page: &viewer, accounts })
}

async fn ask_new(viewer: Viewer) -> PageResult {
    viewer.require(&[Role::Admin])?;
    viewer.show(&NewPerson { page: &viewer })
}

async fn add(mut viewer: Viewer, form: Form<Fields>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    let Ok(teams) = chosen_teams(&mut viewer, &form, &form.team) else {
        return viewer.show(&NewPerson { page: &viewer });
    };
    let new = NewAccount {
        teams: teams.unwrap_or_else(|| viewer.me.teams.clone()),
        name: form.name.clone(),
        email: form.email.clone(),
        roles: form.role.clone(),
        password: Some(form.password.clone()).filter(|it| !it.is_empty()),
        // A colleague's time zone is a better first guess than UTC.
        preferences: Preferences { time_zone: viewer.me.preferences.time_zone, ..Preferences::default() },
    };
    if new.password.is_some() {
        require_passwords(&app)?;
        match accounts::add(&app.db, new, &viewer.me.actor()).await {
            Ok(account) => return Ok(viewer.done("/people", about(&viewer, "person-added", &account))),
            Err(error) => blame(&mut viewer, &form, error)?,
        }
        return viewer.show(&NewPerson { page: &viewer });
    }
    match links::invite(&app.db, new, &viewer.me.actor()).await {
        Ok((account, token)) => {
            let address = links::address(&app.config.server, &token);
            return viewer.show_result(&ShownLink { page: &viewer, account: &account, address });
        }
        Err(error) => blame(&mut viewer, &form, error)?,
    }
    viewer.show(&NewPerson { page: &viewer })
}

/// The account that an address names, for an admin who manages it.
async fn find(viewer: &Viewer, app: &App, name: &str) -> PageResult<Account> {
    viewer.require(&[Role::Admin])?;
    let name = auth::fold_name(name);
    let account = app.db.run(move |connection| store::accounts::get(connection, &name)).await?;
    account.filter(|account| viewer.me.teams.cover(&account.teams)).ok_or(PageError::NotFound)
}

fn about(page: &Page, key: &str, account: &Account) -> Text {
    page.t(key).with("name", &account.name)
}

async fn show(viewer: Viewer, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    show_person(&viewer, &app, &find(&viewer, &app, &name).await?).await
}

async fn show_person(page: &Page, app: &App, account: &Account) -> PageResult {
    page.show(&Person { page, app, account, ways_in: accounts::ways_in(&app.db, &account.name).await? })
}

async fn change(mut viewer: Viewer, form: Form<Fields>, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    let (account, by) = (find(&viewer, &app, &name).await?, viewer.me.actor());
    // The form offers no roles to someone whose roles follow the file.
    let keeps_roles = form.role.is_empty() && accounts::ways_in(&app.db, &account.name).await?.follows_file();
    let Ok(teams) = chosen_teams(&mut viewer, &form, &form.team) else {
        return show_person(&viewer, &app, &account).await;
    };
    let (email, roles) = (Some(form.email.clone()), (!keeps_roles).then(|| form.role.clone()));
    let changes = Changes { email, roles, teams, seen: form.seen_state.named().map(str::to_owned) };
    let saved = accounts::update(&app.door, &account.name, changes, &by);
    let stays_admin = keeps_roles || account.name != viewer.me.name || form.role.contains(&Role::Admin);
    let next = if stays_admin { "/people" } else { "/" };
    match saved.await {
        Ok(()) => return Ok(viewer.done(next, about(&viewer, "person-saved", &account))),
        Err(AuthError::Stale) => {
            let account = find(&viewer, &app, &name).await?;
            let changed = what_changed(&viewer, &account);
            viewer.refuse_stale(&form, changed);
            return show_person(&viewer, &app, &account).await;
        }
        Err(error) => blame(&mut viewer, &form, error)?,
    }
    show_person(&viewer, &app, &account).await
}

fn what_changed(page: &Page, account: &Account) -> Text {
    let roles = Vec::from_iter(account.roles.iter().map(|role| page.word("role", role).to_string())).join(", ");
    let state = page.t(if account.is_active() { "person-active" } else { "person-disabled" });
    about(page, "stale-person", account)
        .with("email", &account.email)
        .with("roles", roles)
        .with("teams", page.teams_in_words(&account.teams))
        .with("state", state)
}

/// The account, if it stands as the form saw it.
async fn find_unchanged(viewer: &Viewer, app: &App, name: &str, seen: &Seen) -> PageResult<Account> {
    let account = find(viewer, app, name).await?;
    let is_stale = seen.is_stale(&accounts::standing(&account));
    if is_stale { Err(PageError::Conflict(what_changed(viewer, &account))) } else { Ok(account) }
}

fn confirm<'a>(page: &'a Page, key: &'a str, account: &'a Account) -> Confirm<'a> {
    let (name, seen) = (account.name.as_str(), accounts::standing(account));
    Confirm { page, key, name, back: "/people", seen, asks_why: false, is_grave: false }
}

async fn ask_reset(viewer: Viewer, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    confirm(&viewer, "person-link", &find(&viewer, &app, &name).await?).show()
}

async fn reset(mut viewer: Viewer, form: Form<Fields>, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    let account = find_unchanged(&viewer, &app, &name, &form.seen_state).await?;
    if !form.password.is_empty() {
        require_passwords(&app)?;
        match accounts::reset_password(&app.db, &account.name, &form.password, &viewer.me.actor()).await {
            Ok(()) => return Ok(viewer.done("/people", about(&viewer, "person-password-done", &account))),
            Err(error) => blame(&mut viewer, &form, error)?,
        }
        return show_person(&viewer, &app, &account).await;
    }
    let address = links::address(&app.config.server, &links::make(&app.db, &account.name, &viewer.me.actor()).await?);
    viewer.show_result(&ShownLink { page: &viewer, account: &account, address })
}

async fn ask_disable(viewer: Viewer, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    let account = find(&viewer, &app, &name).await?;
    Confirm { is_grave: true, ..confirm(&viewer, "person-disable", &account) }.show()
}

async fn disable(viewer: Viewer, form: Form<Why>, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    let account = find_unchanged(&viewer, &app, &name, &form.seen_state).await?;
    accounts::disable(&app.door, &account.name, &viewer.me.actor()).await?;
    Ok(viewer.done("/people", about(&viewer, "person-disable-done", &account)))
}

async fn ask_enable(viewer: Viewer, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    confirm(&viewer, "person-enable", &find(&viewer, &app, &name).await?).show()
}

async fn enable(viewer: Viewer, form: Form<Why>, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    let account = find_unchanged(&viewer, &app, &name, &form.seen_state).await?;
    accounts::enable(&app.db, &account.name, &viewer.me.actor()).await?;
    Ok(viewer.done("/people", about(&viewer, "person-enable-done", &account)))
}
