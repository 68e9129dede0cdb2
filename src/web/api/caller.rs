//! Who is calling: a token, with the scope that the route needs.

use actix_web::{
    FromRequest, HttpRequest,
    dev::Payload,
    http::{StatusCode, header},
    web::Data,
};
use futures_util::future::LocalBoxFuture;
use store::Reach;

use super::problems::bad_query;
use crate::{
    auth::tokens::{self, Scope, Token},
    web::{App, problem::Problem},
};

/// Any token that is in use.
pub struct AnyToken(pub Token, pub Reach);

/// A token with the scope `automate`.
pub struct AutomateToken(pub Token, pub Reach);

impl AnyToken {
    /// Its reach, within the team that a query names, if it names one.
    pub fn narrowed(self, team: &str) -> Result<Reach, Problem> {
        if team.trim().is_empty() {
            return Ok(self.1);
        }
        team.parse()
            .ok()
            .and_then(|team| self.1.narrowed_to(&team))
            .ok_or_else(|| bad_query("`team` must be one of the teams that this token sees"))
    }
}

impl FromRequest for AnyToken {
    type Error = Problem;
    type Future = LocalBoxFuture<'static, Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let request = request.clone();
        Box::pin(async move { token_of(&request, Scope::Read).await.map(|(token, reach)| Self(token, reach)) })
    }
}

impl FromRequest for AutomateToken {
    type Error = Problem;
    type Future = LocalBoxFuture<'static, Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let request = request.clone();
        Box::pin(async move { token_of(&request, Scope::Automate).await.map(|(token, reach)| Self(token, reach)) })
    }
}

async fn token_of(request: &HttpRequest, needed: Scope) -> Result<(Token, Reach), Problem> {
    let refuse = |detail| Problem::new(StatusCode::UNAUTHORIZED, "unauthenticated", detail);
    let bearer = (request.headers().get(header::AUTHORIZATION))
        .and_then(|value| value.to_str().ok()?.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .ok_or_else(|| refuse("send the header `Authorization: Bearer TOKEN`; `constancia token add` makes a token"))?;
    let app = request.app_data::<Data<App>>().expect("the server gives every route the app");
    let token = tokens::authenticate(&app.db, bearer.1.trim()).await?;
    let (token, reach) = token.ok_or_else(|| refuse("that is no API token, or it was revoked"))?;
    if !token.allows(needed) {
        let detail = format!("the token {} has the scope `{}`, and this needs `{needed}`", token.name, token.scope);
        return Err(Problem::new(StatusCode::FORBIDDEN, "scope_too_narrow", detail));
    }
    Ok((token, reach))
}
