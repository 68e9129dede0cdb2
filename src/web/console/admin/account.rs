//! A person's own language, time zone, theme and password.

use actix_web::web;
use askama::Template;
use chrono_tz::{TZ_VARIANTS, Tz};
use messages::Translate;
use rules::Language;
use serde::Deserialize;
use strum::VariantArray;

use super::{
    confirm::Seen,
    people::ways_in_words,
    problems::{blame, typed_twice},
};
use crate::{
    auth::{Account, AuthError, Preferences, Theme, accounts},
    web::{
        App,
        console::{
            login,
            shell::{Field, Form, Page, PageError, PageResult, Viewer},
        },
    },
};

/// The other zones are old aliases, or offsets whose sign misleads.
const REGIONS: [&str; 9] =
    ["Africa/", "America/", "Antarctica/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/"];
const FOLLOW_BROWSER: &str = "browser";

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/account", web::get().to(show)).route("/account", web::post().to(save));
    config.route("/account/password", web::get().to(ask_password));
    config.route("/account/password", web::post().to(change_password));
}

#[derive(Deserialize)]
struct Chosen {
    language: String,
    time_zone: String,
    theme: Theme,
    #[serde(default)]
    seen_state: Seen,
}

/// What the form saw of the preferences.
fn standing(Preferences { language, time_zone, theme }: &Preferences) -> String {
    format!("{} {} {theme}", language.map_or("", Language::as_str), time_zone.map_or("", |zone| zone.name()))
}

pub fn time_zone(name: &str) -> PageResult<Tz> {
    name.parse().map_err(|_| PageError::Unreadable("time_zone".to_owned()))
}

pub fn time_zone_field(page: &Page) -> Field<'_> {
    let offered = |zone: &&Tz| **zone == page.zone || REGIONS.iter().any(|region| zone.name().starts_with(region));
    let others = TZ_VARIANTS.iter().filter(offered).filter(|zone| **zone != Tz::UTC);
    let option = |zone: &Tz| (zone.name().to_owned(), zone.name().replace('_', " ").replace('/', " / "));
    let options: Vec<_> = [&Tz::UTC].into_iter().chain(others).map(option).collect();
    let field = page.field("time_zone", page.t("account-time-zone")).hint(page.t("account-time-zone-hint"));
    field.options(&options).value(page.zone.name())
}

#[derive(Template)]
#[template(path = "admin/account.html")]
struct MyAccount<'a> {
    page: &'a Page,
    app: &'a App,
    me: &'a Account,
    ways_in: accounts::WaysIn,
}

impl MyAccount<'_> {
    /// The label and the address of each provider that this person could add.
    fn unconnected(&self) -> Vec<(&str, String)> {
        let is_connected = |issuer: &str| self.ways_in.identities.iter().any(|own| own.issuer == issuer);
        let providers = self.app.config.sign_in.providers.iter();
        let open = providers.filter(|provider| !self.ways_in.follows_file() && !is_connected(&provider.issuer));
        open.map(|provider| (provider.label.as_str(), login::provider::connect_address(self.page, &provider.name)))
            .collect()
    }

    fn language_field(&self) -> Field<'_> {
        let own_name = |language: &Language| (language.to_string(), language.t("account-own-language").to_string());
        let automatic = (FOLLOW_BROWSER.to_owned(), self.page.t("account-language-browser").to_string());
        let options: Vec<_> = [automatic].into_iter().chain(Language::VARIANTS.iter().map(own_name)).collect();
        let chosen = self.me.preferences.language.map_or(FOLLOW_BROWSER, Language::as_str);
        self.page.field("language", self.page.t("account-language")).options(&options).value(chosen)
    }

    fn theme_field(&self) -> Field<'_> {
        let option = |theme: &Theme| (theme.to_string(), self.page.word("account-theme", theme).to_string());
        let options: Vec<_> = Theme::VARIANTS.iter().map(option).collect();
        self.page.field("theme", self.page.t("account-theme")).options(&options).value(self.me.preferences.theme)
    }
}

async fn show(viewer: Viewer, app: web::Data<App>) -> PageResult {
    let ways_in = accounts::ways_in(&app.db, &viewer.me.name).await?;
    viewer.show(&MyAccount { page: &viewer, app: &app, me: &viewer.me, ways_in })
}

async fn save(mut viewer: Viewer, chosen: Form<Chosen>, app: web::Data<App>) -> PageResult {
    if chosen.seen_state.is_stale(&standing(&viewer.me.preferences)) {
        let changed = viewer.t("stale-preferences");
        viewer.refuse_stale(&chosen, changed);
        return show(viewer, app).await;
    }
    let preferences = Preferences {
        language: match chosen.language.as_str() {
            FOLLOW_BROWSER => None,
            name => Some(name.parse().map_err(|_| PageError::Unreadable("language".to_owned()))?),
        },
        time_zone: Some(time_zone(&chosen.time_zone)?),
        theme: chosen.theme,
    };
    accounts::set_preferences(&app.db, &viewer.me.name, preferences).await?;
    Ok(viewer.done("/account", preferences.language.unwrap_or(viewer.language).t("account-saved")))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Passwords {
    current: String,
    password: String,
    again: String,
}

#[derive(Template)]
#[template(path = "admin/password.html")]
struct MyPassword<'a> {
    page: &'a Page,
}

async fn ask_password(viewer: Viewer, app: web::Data<App>) -> PageResult {
    login::require_passwords(&app)?;
    viewer.show(&MyPassword { page: &viewer })
}

async fn change_password(mut viewer: Viewer, form: Form<Passwords>, app: web::Data<App>) -> PageResult {
    login::require_passwords(&app)?;
    let Viewer { me, page } = &mut viewer;
    if typed_twice(page, &form, &form.password, &form.again) {
        match accounts::change_password(&app.db, &me.name, &form.current, &form.password, &page.credential).await {
            Ok(()) => return Ok(page.done("/account", page.t("account-password-done"))),
            Err(AuthError::WrongPassword) => page.refuse(&form, "current", page.t("account-password-wrong")),
            Err(error) => blame(page, &form, error)?,
        }
    }
    page.show(&MyPassword { page })
}
