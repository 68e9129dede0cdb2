//! `team`, `teams` and `approvers`.

use std::collections::BTreeSet;

use rules::{AccountName, TeamName, Teams};
use unicode_normalization::UnicodeNormalization;

use super::{ConfigError, Item};

pub(crate) fn parse_team(item: &Item) -> Result<TeamName, ConfigError> {
    item.string()?.parse().map_err(|problem| item.error(format!("is not valid: {problem}")))
}

pub(crate) fn parse_teams(item: &Item) -> Result<Teams, ConfigError> {
    match item.each(parse_team)? {
        names if names.is_empty() => Err(item.error("is an empty list: name a team, or remove it to give every team")),
        names => Ok(names.into_iter().collect()),
    }
}

pub(crate) fn parse_account(item: &Item) -> Result<AccountName, ConfigError> {
    Ok(AccountName::new(item.string()?.to_lowercase().nfc().to_string()))
}

pub(crate) fn parse_approvers(item: &Item) -> Result<BTreeSet<AccountName>, ConfigError> {
    let names = item.each(parse_account)?;
    if names.is_empty() {
        return Err(item.error("is an empty list, so nobody could approve: name an account, or remove it"));
    }
    if names.iter().any(|name| name.as_str().contains([',', ' '])) {
        return Err(item.error(r#"must give each account's name by itself, as in ["ana", "luis"]"#));
    }
    Ok(names.into_iter().collect())
}
