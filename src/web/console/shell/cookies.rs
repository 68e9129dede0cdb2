//! The sign-in, and the notice for the next page.

use actix_web::{
    HttpResponse,
    cookie::{Cookie, SameSite, time},
};
use data_encoding::BASE64URL_NOPAD;
use definition::Config;

use crate::auth::{Credential, sign_in::SIGN_IN_LASTS};

/// Holds a sign-in or, before one, a random value that the sign-in form's CSRF token is made from.
pub(super) const CREDENTIAL_COOKIE: &str = "constancia";

pub(super) const NOTICE_COOKIE: &str = "constancia_notice";

/// Gives the browser a new sign-in.
pub fn sign_in_cookie(mut response: HttpResponse, config: &Config, credential: &Credential) -> HttpResponse {
    set(&mut response, credential_cookie(config, credential));
    response
}

/// The next page shows `notice`, once.
pub(super) fn leave_notice(response: &mut HttpResponse, notice: &str) {
    let short: String = notice.chars().take(600).collect();
    set(response, cookie(NOTICE_COOKIE, BASE64URL_NOPAD.encode(short.as_bytes()), 60));
}

pub(super) fn credential_cookie(config: &Config, credential: &Credential) -> Cookie<'static> {
    let mut cookie = cookie(CREDENTIAL_COOKIE, credential.expose().to_owned(), SIGN_IN_LASTS.num_seconds());
    cookie.set_secure(config.server.public_url.scheme() == "https");
    cookie
}

/// Lax, so that a link in a notification opens signed in.
pub(super) fn cookie(name: &'static str, value: String, seconds: i64) -> Cookie<'static> {
    let cookie = Cookie::build(name, value).path("/").http_only(true).same_site(SameSite::Lax);
    cookie.max_age(time::Duration::seconds(seconds)).finish()
}

pub(super) fn set(response: &mut HttpResponse, cookie: Cookie) {
    response.add_cookie(&cookie).expect("our cookies are ASCII");
}
