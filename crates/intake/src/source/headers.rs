//! Finding a header under the names that senders give it.

use crate::Headers;

pub(super) fn header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    headers.get(name).map(String::as_str).filter(|value| !value.trim().is_empty())
}

pub(super) fn shopify_header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    family_header(headers, ["shopify-", "x-shopify-"], "hmac-sha256", name)
}

pub(super) fn webhook_header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    family_header(headers, ["webhook-", "svix-"], "signature", name)
}

/// From the family that carries the signature, so that the id read is the id that was signed. The sample event of
/// `check` has no signature.
pub(super) fn family_header<'a>(
    headers: &'a Headers,
    families: [&str; 2],
    signature: &str,
    name: &str,
) -> Option<&'a str> {
    let having = |name: &str| families.into_iter().find(|family| headers.contains_key(&format!("{family}{name}")));
    header(headers, &format!("{}{name}", having(signature).or_else(|| having(name))?))
}
