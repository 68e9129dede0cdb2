//! A service reached over HTTP: its address, its credentials, and the questions that we ask it.

use ::http::{Method, header::HeaderValue};
use data_encoding::BASE64;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::Url;

use super::{
    Authorities, ConfigError, Describe, Item, Lookup, OAuth, Probe, Secret, Verdicts, connection::parse_authorities,
};

const TOKEN_MARK: &str = "{token}";
/// A token may span several segments, and keeps its colons.
const NOT_IN_A_TOKEN: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'?').add(b'\\');

#[derive(Clone, Debug)]
pub struct Api {
    pub base_url: Url,
    /// What goes between `base_url` and each path, since it holds the token.
    secret_path: Option<Secret>,
    /// Names are in lower case. Any value may be a credential.
    pub headers: Vec<(String, Secret)>,
    /// Each credential, in each form in which a service may repeat it.
    pub secrets: Vec<Secret>,
    pub oauth: Option<OAuth>,
    pub authorities: Authorities,
    pub verdicts: Verdicts,
    pub lookup: Option<Lookup>,
    pub describe: Option<Describe>,
    pub probe: Option<Probe>,
}

impl Api {
    /// Those that say how a service is reached.
    pub(super) const ACCESS_KEYS: &[&str] =
        &["base_url", "headers", "token", "token_header", "token_path", "basic", "oauth", "ca_file", "error"];
    const QUESTION_KEYS: &[&str] = &["lookup", "describe", "probe"];

    pub(super) fn keys() -> Vec<&'static str> {
        [Self::ACCESS_KEYS, Self::QUESTION_KEYS].concat()
    }

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let base_url = item.need("base_url", r#""https://crm.example.com""#)?.url()?;
        let mut secrets = Vec::new();
        let (headers, secret_path) = (parse_headers(item, &mut secrets)?, parse_secret_path(item, &mut secrets)?);
        let oauth = item.optional("oauth", |item| OAuth::parse(item, Some(&base_url)))?;
        if oauth.is_some() && headers.iter().any(|(name, _)| name == "authorization") {
            return Err(item.error_at("oauth", "sets the Authorization header, and so does another setting: keep one"));
        }
        Ok(Self {
            authorities: item.optional("ca_file", parse_authorities)?.unwrap_or_default(),
            verdicts: Verdicts::parse(item)?,
            lookup: item.optional("lookup", Lookup::parse)?,
            describe: item.optional("describe", Describe::parse)?,
            probe: item.optional("probe", Probe::parse)?,
            base_url,
            secret_path,
            headers,
            secrets,
            oauth,
        })
    }

    /// Fit to be shown and stored. `path` goes after the base's own path.
    pub fn address(&self, path: &str) -> String {
        under(&self.base_url, path)
    }

    /// Where a request for `path` goes. It can hold a secret.
    pub fn secret_address(&self, path: &str) -> String {
        self.address(&format!("{}{path}", self.secret_path.as_ref().map_or("", Secret::expose)))
    }
}

pub(super) fn under(base: &Url, path: &str) -> String {
    format!("{}{path}", base.as_str().trim_end_matches('/'))
}

fn parse_secret_path(item: &Item, secrets: &mut Vec<Secret>) -> Result<Option<Secret>, ConfigError> {
    let Some(pattern) = item.get("token_path") else { return Ok(None) };
    if !parse_path(&pattern)?.contains(TOKEN_MARK) {
        return Err(pattern.error(r#"must say where the token goes, as in "/bot{token}""#));
    }
    if item.get("token_header").is_some() {
        return Err(pattern.error("puts the token in the address, and `token_header` in a header: keep one"));
    }
    let token = item.need("token", r#"{ env = "BOT_TOKEN" }"#)?.secret()?;
    let encoded = utf8_percent_encode(token.expose(), NOT_IN_A_TOKEN).to_string();
    let escaped_again = utf8_percent_encode(token.expose(), crate::template::RESERVED).to_string();
    secrets.extend([Secret::new(&encoded), Secret::new(escaped_again), token]);
    Ok(Some(Secret::new(pattern.text()?.replace(TOKEN_MARK, &encoded))))
}

fn parse_headers(item: &Item, secrets: &mut Vec<Secret>) -> Result<Vec<(String, Secret)>, ConfigError> {
    let mut written = Vec::new();
    for (name, value) in item.optional("headers", Item::entries)?.unwrap_or_default() {
        written.push((value.header_name(name)?, value.secret()?, value));
    }
    if let Some(token) = item.get("token").filter(|_| item.get("token_path").is_none()) {
        let (name, value) = match item.get("token_header") {
            Some(name) => (name.header_name(name.text()?)?, token.secret()?),
            None => ("authorization".to_owned(), Secret::new(format!("Bearer {}", token.secret()?.expose()))),
        };
        written.push((name, value, token));
    }
    if let Some(basic) = item.get("basic") {
        written.push(("authorization".to_owned(), parse_basic(&basic, secrets)?, basic));
    }
    let mut headers: Vec<(String, Secret)> = Vec::new();
    for (name, value, item) in written {
        if HeaderValue::from_str(value.expose()).is_err() {
            return Err(item.error("holds a line break or a control character: write it on one line"));
        }
        if ["content-length", "transfer-encoding"].contains(&name.as_str())
            || headers.iter().any(|(other, _)| *other == name)
        {
            return Err(item.error(format!("sets the header {name}, which is already set: remove it")));
        }
        secrets.extend(value.expose().split_whitespace().next_back().map(Secret::new));
        headers.push((name, value));
    }
    Ok(headers)
}

/// With no password, the user's name is the key.
fn parse_basic(basic: &Item, secrets: &mut Vec<Secret>) -> Result<Secret, ConfigError> {
    basic.only(&["username", "password"])?;
    let username = basic.need("username", r#""account""#)?.secret()?;
    if username.expose().contains(':') {
        return Err(basic.error_at("username", "cannot hold a colon: give what follows it as `password`"));
    }
    let password = basic.optional("password", Item::secret)?;
    let pair = format!("{}:{}", username.expose(), password.as_ref().map_or("", Secret::expose));
    secrets.push(password.unwrap_or(username));
    Ok(Secret::new(format!("Basic {}", BASE64.encode(pair.as_bytes()))))
}

/// The first of `allowed` is the default.
pub(super) fn parse_method(table: &Item, allowed: &[Method]) -> Result<Method, ConfigError> {
    let written = table.optional("method", Item::text)?;
    let method = allowed.iter().find(|method| written.is_none_or(|name| name.eq_ignore_ascii_case(method.as_str())));
    method.cloned().ok_or_else(|| {
        let names: Vec<_> = allowed.iter().map(|method| format!("\"{method}\"")).collect();
        table.error_at("method", format!("must be one of {}", names.join(", ")))
    })
}

/// The text of a path that follows `base_url`.
pub(super) fn parse_path<'a>(item: &Item<'a>) -> Result<&'a str, ConfigError> {
    let path = item.text()?;
    if path.starts_with('/') || path.is_empty() {
        Ok(path)
    } else {
        Err(item.error(r#"must begin with a slash, as in "/tasks": it follows `base_url`"#))
    }
}
