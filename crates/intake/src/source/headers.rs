//! Finding a header under the names that senders give it.

use definition::Sender;

use crate::Headers;

pub(crate) fn header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    headers.get(&name.to_ascii_lowercase()).map(String::as_str).filter(|value| !value.trim().is_empty())
}

/// From the family that carries the signature, so that the id read is the id that was signed. The sample event of
/// `check` has no signature.
pub(super) fn header_of<'a>(sender: &Sender, headers: &'a Headers, pattern: &str) -> Option<&'a str> {
    let Some(name) = pattern.strip_prefix('*') else { return header(headers, pattern) };
    let having = |name: &str| {
        sender.families.iter().find(|family| headers.contains_key(&format!("{family}{name}").to_ascii_lowercase()))
    };
    let signed = sender.proof.signature().and_then(|it| having(it.header.strip_prefix('*')?));
    header(headers, &format!("{}{name}", signed.or_else(|| having(name))?))
}
