//! The way to an OpenID Connect provider, and back. What is under way is kept in a cookie, so any server can finish it.

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header},
    web,
};
use askama::Template;
use data_encoding::BASE64URL_NOPAD;
use definition::IdentityProvider;
use messages::Text;
use oidc::{Discovered, FlowSecrets, OidcError, Person};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use super::{Login, home_of, local};
use crate::{
    auth::{self, AuthError, Credential, providers::Purpose},
    web::{
        App,
        console::{
            admin::blame,
            shell::{
                FLOW_COOKIE, Form, Page, PageError, PageResult, Query, Viewer, flow_cookie, see_other, sign_in_cookie,
                url,
            },
        },
    },
};

/// Anyone can make us ask a provider, so only this many do at once.
static ASKING: Semaphore = Semaphore::const_new(32);
/// A browser drops a cookie of more than 4 KiB.
const LONGEST_NEXT: usize = 2000;
const CONNECT: &str = "connect";
const ACCEPT: &str = "accept";

pub fn routes(config: &mut web::ServiceConfig) {
    config
        .route("/login/{provider}", web::get().to(leave))
        .route("/login/{provider}", web::post().to(leave_with_password))
        .route("/login/{provider}/callback", web::get().to(come_back));
}

/// Adds `provider` to the account that is signed in. Only a page of that sign-in knows this address.
pub fn connect_address(page: &Page, provider: &str) -> String {
    url(&format!("/login/{provider}"), [(CONNECT, page.credential.derive(CONNECT))])
}

/// Uses an invitation or a reset at `provider`. Only this browser's own page knows this address, so another site
/// cannot tie its visitor to an account of its choosing.
pub fn accept_address(page: &Page, provider: &str, token: &str) -> String {
    url(&format!("/login/{provider}"), [("token", token.to_owned()), (ACCEPT, page.credential.derive(ACCEPT))])
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Flow {
    /// What the state, the nonce and PKCE's verifier are made from.
    seed: String,
    next: String,
    /// Of an invitation or a reset.
    token: String,
    accept: String,
    connect: String,
    /// That the person who connects knew their password.
    proof: String,
}

impl Flow {
    fn of(request: &HttpRequest) -> Option<Self> {
        let bytes = BASE64URL_NOPAD.decode(request.cookie(FLOW_COOKIE)?.value().as_bytes()).ok()?;
        serde_json::from_slice(&bytes).ok().filter(|flow: &Self| !flow.seed.is_empty())
    }

    /// They differ for each provider, so one's answer is of no use at another's address.
    fn seed_for(&self, provider: &IdentityProvider) -> Credential {
        Credential::presented(&format!("{} {}", provider.name, self.seed))
    }

    fn secrets(&self, provider: &IdentityProvider) -> FlowSecrets {
        let [state, nonce, verifier] = ["state", "nonce", "verifier"].map(|it| self.seed_for(provider).derive(it));
        FlowSecrets { state, nonce, verifier }
    }

    fn purpose(&self, page: &Page) -> PageResult<Purpose> {
        let is_own = |purpose, value| page.credential.accepts(purpose, value);
        match (self.token.is_empty(), self.connect.is_empty()) {
            (true, true) => Ok(Purpose::SignIn),
            (false, _) if is_own(ACCEPT, &self.accept) => Ok(Purpose::Accept(Credential::presented(&self.token))),
            (true, false) if page.account.is_some() && is_own(CONNECT, &self.connect) => {
                Ok(Purpose::Connect { sign_in: page.credential.clone(), proof: self.proof.clone() })
            }
            _ => Err(PageError::Forged),
        }
    }
}

/// Runs `then` on what the provider publishes now, so that a change of its keys needs no restart.
async fn ask<T>(
    app: &App,
    provider: &IdentityProvider,
    then: impl AsyncFnOnce(Discovered) -> Result<T, OidcError>,
) -> Option<T> {
    let _turn = ASKING.try_acquire().ok()?;
    let callback = app.config.server.callback_of(provider);
    let answer = async { then(Discovered::ask(provider, callback).await?).await }.await;
    answer.inspect_err(|error| tracing::warn!(provider = provider.name, %error, "a sign-in provider failed")).ok()
}

async fn leave(page: Page, name: web::Path<String>, Query(mut flow): Query<Flow>, app: web::Data<App>) -> PageResult {
    let Some(provider) = app.config.sign_in.provider(&name) else { return Ok(not_offered(&page)) };
    flow.seed = Credential::fresh("").expose().to_owned();
    flow.next = if flow.next.len() > LONGEST_NEXT { "/" } else { local(&flow.next) }.to_owned();
    match (flow.purpose(&page)?, &page.account) {
        (Purpose::Accept(token), _) => drop(auth::links::look_at(&app.db, &token).await?),
        (Purpose::Connect { .. }, Some(me)) if auth::accounts::ways_in(&app.db, &me.name).await?.has_password => {
            return page.show(&Connect { page: &page, provider, onward: None });
        }
        _ => {}
    }
    match ask(&app, provider, async |it| Ok(it.sign_in_address(flow.secrets(provider)))).await {
        Some(address) => Ok(flow_cookie(see_other(address), &app.config, &serde_json::json!(flow).to_string())),
        None => failed(page, &app, &flow, provider),
    }
}

#[derive(Template)]
#[template(path = "connect.html")]
struct Connect<'a> {
    page: &'a Page,
    provider: &'a IdentityProvider,
    /// The provider's address, once the password has been given.
    onward: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Password {
    current: String,
}

/// A connection outlasts the sign-in that made it, so holding a sign-in is not enough.
async fn leave_with_password(
    viewer: Viewer,
    form: Form<Password>,
    name: web::Path<String>,
    app: web::Data<App>,
) -> PageResult {
    let Viewer { me, mut page } = viewer;
    let Some(provider) = app.config.sign_in.provider(&name) else { return Ok(not_offered(&page)) };
    let proof = match auth::providers::prove_password(&app.db, &me.name, &form.current, &page.credential).await {
        Ok(proof) => proof,
        Err(error) => {
            match error {
                AuthError::WrongPassword => page.refuse(&form, "current", page.t("account-password-wrong")),
                error => blame(&mut page, &form, error)?,
            }
            return page.show(&Connect { page: &page, provider, onward: None });
        }
    };
    let (seed, connect) = (Credential::fresh("").expose().to_owned(), page.credential.derive(CONNECT));
    let flow = Flow { seed, connect, proof, ..Flow::default() };
    let Some(address) =
        ask(&app, provider, async |it| Ok(it.sign_in_address(flow.secrets(provider)).to_string())).await
    else {
        return failed(page, &app, &flow, provider);
    };
    // Our `form-action` policy stops a browser from following a form's redirect to another site.
    let mut response = page.show(&Connect { page: &page, provider, onward: Some(&address) })?;
    if let Ok(refresh) = format!("0; url={address}").parse() {
        response.headers_mut().insert(header::REFRESH, refresh);
    }
    Ok(flow_cookie(response, &app.config, &serde_json::json!(flow).to_string()))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    state: String,
    code: String,
    error: String,
}

async fn come_back(
    page: Page,
    name: web::Path<String>,
    Query(answer): Query<Answer>,
    request: HttpRequest,
    app: web::Data<App>,
) -> PageResult {
    let Some(provider) = app.config.sign_in.provider(&name) else { return Ok(not_offered(&page)) };
    let Some(flow) = Flow::of(&request).filter(|flow| flow.seed_for(provider).accepts("state", &answer.state)) else {
        let problem = page.t("provider-expired");
        return refuse(page, &app, &Flow::default(), StatusCode::FORBIDDEN, problem);
    };
    if !answer.error.is_empty() {
        let error: String = answer.error.chars().take(100).collect();
        tracing::info!(provider = provider.name, error, "a provider did not sign someone in");
        let problem = page.t("provider-declined").with("provider", &provider.label);
        return refuse(page, &app, &flow, StatusCode::FORBIDDEN, problem);
    }
    let response = match ask(&app, provider, async |it| it.identify(&answer.code, flow.secrets(provider)).await).await {
        Some(person) => admit(page, &app, &flow, provider, person).await?,
        None => failed(page, &app, &flow, provider)?,
    };
    Ok(flow_cookie(response, &app.config, ""))
}

async fn admit(page: Page, app: &App, flow: &Flow, provider: &IdentityProvider, person: Person) -> PageResult {
    let (subject, membership) = (person.subject.clone(), person.membership.clone());
    let problem = match auth::providers::sign_in(&app.db, provider, person, flow.purpose(&page)?).await {
        Ok((account, credential)) => {
            auth::sign_in::sign_out(&app.db, &page.credential).await?;
            let response = match local(&flow.next) {
                _ if !flow.connect.is_empty() => {
                    page.done("/account", page.t("provider-connected").with("provider", &provider.label))
                }
                "/" => see_other(home_of(&account)),
                next => see_other(next),
            };
            return Ok(sign_in_cookie(response, &app.config, &credential));
        }
        Err(AuthError::BadEmail) => page.t("provider-no-address").with("provider", &provider.label),
        Err(error @ AuthError::Db(_)) => return Err(error.into()),
        Err(error) => page.word("auth", error.code()),
    };
    let (domain, groups) = (membership.domain, membership.groups.join(", "));
    tracing::info!(provider = provider.name, subject, domain, groups, "someone was not let in");
    refuse(page, app, flow, StatusCode::FORBIDDEN, problem)
}

/// As from a bookmark, once the provider has left the configuration.
fn not_offered(page: &Page) -> HttpResponse {
    page.done("/login", page.t("provider-not-offered"))
}

fn failed(page: Page, app: &App, flow: &Flow, provider: &IdentityProvider) -> PageResult {
    let problem = page.t("provider-failed").with("provider", &provider.label);
    refuse(page, app, flow, StatusCode::BAD_GATEWAY, problem)
}

/// Back where the person can try again.
fn refuse(mut page: Page, app: &App, flow: &Flow, status: StatusCode, problem: Text) -> PageResult {
    if !flow.token.is_empty() {
        return Ok(page.done(url("/welcome", [("token", &flow.token)]), problem));
    }
    if page.account.is_some() {
        return Ok(page.done("/account", problem));
    }
    page.problems.push((String::new(), problem.to_string()));
    let mut response = page.show(&Login { page: &page, settings: &app.config.sign_in, next: local(&flow.next) })?;
    *response.status_mut() = status;
    Ok(response)
}
