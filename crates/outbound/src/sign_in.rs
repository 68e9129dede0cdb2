//! What a mail server is given at sign-in: a password, or a token for XOAUTH2.

use std::sync::Arc;

use data_encoding::BASE64;
use definition::{Authorities, Credential, Login, Secret};
use rules::Cause;
use tokio::time::Instant;

use crate::{
    GrantStore,
    http::{Failure, client_for},
    oauth::{Token, Tokens},
};

pub struct SignIn {
    pub username: Secret,
    means: Means,
}

enum Means {
    Password(Secret),
    Tokens(Box<Tokens>),
}

/// For one sign-in.
pub enum Pass {
    Password(Secret),
    Token(Token),
}

impl SignIn {
    pub fn new(login: &Login, trusted: &Authorities, grants: Option<&Arc<dyn GrantStore>>) -> Result<Self, String> {
        let means = match &login.credential {
            Credential::Password(password) => Means::Password(password.clone()),
            Credential::Token(oauth) => {
                let http = client_for(&oauth.token_url, trusted)?;
                Means::Tokens(Tokens::new((**oauth).clone(), http, grants.cloned()).into())
            }
        };
        Ok(Self { username: login.username.clone(), means })
    }

    /// It would use up a refresh token that only a running server can store.
    pub fn is_out_of_reach(&self) -> bool {
        matches!(&self.means, Means::Tokens(tokens) if tokens.is_out_of_reach())
    }

    pub async fn pass(&self, deadline: Instant) -> Result<Pass, (Cause, String)> {
        let tokens = match &self.means {
            Means::Password(password) => return Ok(Pass::Password(password.clone())),
            Means::Tokens(tokens) => tokens,
        };
        tokens.get(deadline).await.map(Pass::Token).map_err(|failure| {
            let (cause, words) = match failure {
                Failure::Silence(problem) | Failure::Unusable(problem) => (Cause::Unreachable, problem),
                Failure::Refusal(reply) => match reply.status.as_u16() {
                    408 | 429 | 500.. => (Cause::Deferred, reply.words(&[])),
                    _ => (Cause::Refused, reply.words(&[])),
                },
            };
            (cause, format!("getting an access token failed: {words}"))
        })
    }

    /// Takes note that the server refused `pass`, and says whether a new one may do better.
    pub fn may_renew(&self, pass: &Pass) -> bool {
        let (Means::Tokens(tokens), Pass::Token(token)) = (&self.means, pass) else { return false };
        tokens.forget(token);
        !token.is_new
    }

    /// The first message of PLAIN for a password, and of XOAUTH2 for a token.
    pub fn message(&self, pass: &Pass) -> String {
        let user = self.username.expose();
        match pass {
            Pass::Password(password) => format!("\0{user}\0{}", password.expose()),
            Pass::Token(token) => format!("user={user}\x01auth=Bearer {}\x01\x01", token.value.expose()),
        }
    }

    /// A server may quote the command that it refuses.
    pub fn hide(&self, pass: &Pass, words: &str) -> String {
        let (Pass::Password(secret) | Pass::Token(Token { value: secret, .. })) = pass;
        let (secret, message) = (secret.expose(), self.message(pass));
        let forms = [BASE64.encode(message.as_bytes()), BASE64.encode(secret.as_bytes()), secret.to_owned()];
        forms.iter().fold(words.to_owned(), |words, form| words.replace(form, "[secret]"))
    }
}
