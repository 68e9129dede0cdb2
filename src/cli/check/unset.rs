//! The variables and the secrets' files that `serve` would miss.

use definition::UNREAD_FILE;

/// "set these environment variables", "make these files readable", or both. Each comes with its list.
pub fn to_do(unset: &[String]) -> Vec<(&'static str, String)> {
    let variables = Vec::from_iter(unset.iter().map(String::as_str).filter(|name| !name.starts_with(UNREAD_FILE)));
    let files = Vec::from_iter(unset.iter().filter_map(|name| name.strip_prefix(UNREAD_FILE)));
    let lists = [
        ("set these environment variables", variables),
        ("put a secret in each of these files, and make it readable", files),
    ];
    lists.into_iter().filter(|(_, names)| !names.is_empty()).map(|(what, names)| (what, names.join(", "))).collect()
}
