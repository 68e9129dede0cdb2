//! How a sender proves that a request is its own: with the secret itself, or with a signature made from it.

use std::sync::LazyLock;

use regex_lite::Regex;
use rules::named_enum;

use super::sender::header_pattern;
use crate::{ConfigError, Item};

#[derive(Clone, Debug)]
pub enum SenderProof {
    Secret(Vec<SecretPlace>),
    Signature(Signature),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SecretPlace {
    Bearer,
    /// As the password.
    Basic,
    /// The path's last segment, or the parameter `token`.
    Address,
    Header(String),
}

/// An HMAC in a header.
#[derive(Clone, Debug)]
pub struct Signature {
    pub header: String,
    pub algorithm: Algorithm,
    pub encoding: SignatureEncoding,
    /// What comes before each signature.
    pub prefix: String,
    /// What divides the header, if it holds a list.
    pub separator: Option<String>,
    pub signed: Vec<Signed>,
    pub time: Option<TimePlace>,
    pub time_in_milliseconds: bool,
    /// The secret is `whsec_` and then the key in base 64.
    pub secret_is_encoded: bool,
}

named_enum! {
    pub enum Algorithm { Sha256, Sha1, Sha512 }
}

named_enum! {
    pub enum SignatureEncoding { Hex, Base64 }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Signed {
    Text(String),
    Body,
    /// Each name and value of a form, sorted by name.
    Fields,
    Time,
    Url,
    Header(String),
}

#[derive(Clone, Debug)]
pub enum TimePlace {
    Header(String),
    /// In the signature's own header, after this prefix.
    Listed(String),
}

impl SenderProof {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        match item.optional("secret_in", |places| places.each(parse_place))? {
            Some(_) if item.get("header").is_some() => {
                Err(item.error_at("header", "is for a signature, and `secret_in` for a secret: keep one of them"))
            }
            Some(places) if places.is_empty() => Err(item.error_at("secret_in", "is empty: name a place")),
            Some(places) => Ok(Self::Secret(places)),
            None => Signature::parse(item).map(Self::Signature),
        }
    }

    pub fn signature(&self) -> Option<&Signature> {
        if let Self::Signature(signature) = self { Some(signature) } else { None }
    }

    pub fn is_in_address(&self) -> bool {
        matches!(self, Self::Secret(places) if places.contains(&SecretPlace::Address))
    }

    /// Whether this header, in lower case, carries the secret itself.
    pub fn is_in_header(&self, name: &str) -> bool {
        let is_it = |place: &SecretPlace| matches!(place, SecretPlace::Header(it) if it.eq_ignore_ascii_case(name));
        matches!(self, Self::Secret(places) if places.iter().any(is_it))
    }
}

fn parse_place(item: &Item) -> Result<SecretPlace, ConfigError> {
    match item.text()? {
        "bearer" => Ok(SecretPlace::Bearer),
        "basic" => Ok(SecretPlace::Basic),
        "address" => Ok(SecretPlace::Address),
        other => match other.strip_prefix("header:") {
            Some(name) => header_pattern(item, name).map(SecretPlace::Header),
            None => Err(item.error(r#"must be "bearer", "basic", "address" or "header:Name""#)),
        },
    }
}

impl Signature {
    pub(super) const KEYS: &[&str] =
        &["header", "encoding", "prefix", "algorithm", "separator", "signed", "time", "time_in_milliseconds"];

    fn parse(item: &Item) -> Result<Self, ConfigError> {
        let (header, text) = (item.need("header", r#""X-Signature""#)?, |it: &Item| it.text().map(str::to_owned));
        let time = item.optional("time", |time| match time.text()?.strip_prefix("header:") {
            Some(name) => header_pattern(time, name).map(TimePlace::Header),
            None => time.string().map(TimePlace::Listed),
        })?;
        let signed = item.optional("signed", parse_signed)?.unwrap_or(vec![Signed::Body]);
        if signed.contains(&Signed::Time) != time.is_some() {
            return Err(item.error_at("signed", "must hold {time} if `time` says where it is, and only then"));
        }
        Ok(Self {
            header: header_pattern(&header, header.text()?)?,
            algorithm: item.optional("algorithm", Item::choice)?.unwrap_or(Algorithm::Sha256),
            encoding: item.optional("encoding", Item::choice)?.unwrap_or(SignatureEncoding::Hex),
            prefix: item.optional("prefix", text)?.unwrap_or_default(),
            separator: item.optional("separator", text)?.filter(|it| !it.is_empty()),
            signed,
            time,
            time_in_milliseconds: item.optional("time_in_milliseconds", Item::flag)?.unwrap_or(false),
            secret_is_encoded: item.optional("secret_is_encoded", Item::flag)?.unwrap_or(false),
        })
    }
}

fn parse_signed(item: &Item) -> Result<Vec<Signed>, ConfigError> {
    static PIECES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{[^{}]*\}|[^{]+|\{").expect("it is valid"));
    let piece = |piece: &str| match piece.strip_prefix('{').map(|it| it.trim_end_matches('}')) {
        None => Ok(Signed::Text(piece.to_owned())),
        Some("body") => Ok(Signed::Body),
        Some("fields") => Ok(Signed::Fields),
        Some("time") => Ok(Signed::Time),
        Some("url") => Ok(Signed::Url),
        Some("method") => Ok(Signed::Text("POST".to_owned())),
        Some(other) => match other.strip_prefix("header:") {
            Some(name) => header_pattern(item, name).map(Signed::Header),
            None => {
                Err(item.error("can hold only {body}, {fields}, {time}, {method}, {url} and {header:Name} in braces"))
            }
        },
    };
    let signed = PIECES.find_iter(item.text()?).map(|it| piece(it.as_str())).collect::<Result<Vec<_>, _>>()?;
    let covers_body = signed.contains(&Signed::Body) || signed.contains(&Signed::Fields);
    if covers_body { Ok(signed) } else { Err(item.error("must hold {body} or {fields}")) }
}
