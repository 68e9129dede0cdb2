//! Who sent an event, and which request the sender says it is.

mod headers;
pub(super) mod signature;

use definition::{Source, SourceKind};
use rules::Time;
use serde_json::Value;

use self::headers::{header, shopify_header, webhook_header};
use super::Headers;

pub use self::signature::Unauthenticated;

pub fn authenticate(source: &Source, headers: &Headers, body: &[u8], now: Time) -> Result<(), Unauthenticated> {
    verify(source, headers, body, now).map_err(|error| error.or_blame(source.unusable_secret()))
}

/// Refuses what no body could put right. It does not replace [`authenticate`].
pub fn check_headers(source: &Source, headers: &Headers, now: Time) -> Result<(), Unauthenticated> {
    verify(source, headers, &[], now).or_else(Unauthenticated::unless_about_body)
}

fn verify(source: &Source, headers: &Headers, body: &[u8], now: Time) -> Result<(), Unauthenticated> {
    let (secrets, window) = (&source.secrets, signature::Window { now, tolerance: source.tolerance });
    match source.kind {
        SourceKind::Bearer => signature::bearer(secrets, headers),
        SourceKind::Shopify | SourceKind::ShopifyFlow => signature::shopify(secrets, headers, body),
        SourceKind::StandardWebhooks => signature::standard_webhooks(secrets, headers, body, window),
        SourceKind::Stripe => signature::stripe(secrets, headers, body, window),
        SourceKind::Github => signature::github(secrets, headers, body),
    }
}

/// The key of a workflow that names none. None makes the arrival keyless.
pub fn identity(source: &Source, headers: &Headers, data: &Value) -> Option<Vec<String>> {
    let parts = match source.kind {
        SourceKind::Bearer => return None,
        // Not the webhook id: two subscriptions announce one action under different ones.
        SourceKind::Shopify => ["shop-domain", "topic", "event-id"].map(|name| shopify_header(headers, name)).into(),
        SourceKind::ShopifyFlow => vec![flow_shop(data), field(data, "action_run_id")],
        SourceKind::StandardWebhooks | SourceKind::Stripe | SourceKind::Github => {
            return delivery_id(source, headers, data).map(|id| vec![id]);
        }
    };
    parts.into_iter().map(|part| part.map(str::to_owned)).collect()
}

/// What the sender's own log calls this delivery.
pub fn delivery_id(source: &Source, headers: &Headers, data: &Value) -> Option<String> {
    let id = match source.kind {
        SourceKind::Bearer => header(headers, "x-request-id"),
        SourceKind::Shopify => shopify_header(headers, "webhook-id"),
        SourceKind::ShopifyFlow => field(data, "action_run_id"),
        SourceKind::StandardWebhooks => webhook_header(headers, "id"),
        SourceKind::Stripe => field(data, "id"),
        SourceKind::Github => header(headers, "x-github-delivery"),
    };
    id.map(str::to_owned)
}

fn field<'a>(data: &'a Value, name: &str) -> Option<&'a str> {
    match data.get(name)? {
        Value::String(text) if !text.trim().is_empty() => Some(text),
        Value::Number(number) => Some(number.as_str()),
        _ => None,
    }
}

/// Flow writes a shop's id as a number or as a global id.
fn flow_shop(data: &Value) -> Option<&str> {
    let id = field(data, "shop_id").map(|id| id.strip_prefix("gid://shopify/Shop/").unwrap_or(id));
    id.or(field(data, "shopify_domain"))
}
